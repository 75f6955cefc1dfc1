// `{cpp: ...}` and `sizeof` of the source's types: what a spec leaves to the compiler. Private to
// plan/.
#pragma once

#include "plan/work.h"

// The expression's code in parentheses, with the spec's names written as their values. It adds the
// buffers that it names to `reached`. *code is NULL if a value is unresolved.
bool jb_cpp_write(jb_evaluator *evaluator, const jb_expr *expr, jb_arg_indices *reached,
                  const char **code);

// The query's place among the request's layouts, to which it is added if it is new.
int jb_layout_ask(jb_arena *arena, jb_request *request, const char *type, const char *path);

// False only if the name surely is no type of the request's source.
bool jb_source_may_have(const jb_request *request, const char *name);

// From here on, the evaluator puts such questions to the work's build, and takes any `answers`.
void jb_cpp_allow_questions(jb_evaluator *evaluator, jb_work *work, const jb_answers *answers);

// Refuses answers that would change the build which gives them.
bool jb_cpp_check_questions(const jb_work *work, const jb_answers *answers, jb_error *error);
