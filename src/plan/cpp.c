#include "plan/cpp.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *spell_number(jb_arena *arena, jb_value value)
{
    if (value.kind == JB_VALUE_INT)
        return jb_string_printf(arena, "(%" PRId64 "LL)", value.integer);
    if (value.kind != JB_VALUE_REAL)
        return jb_value_text(arena, value);
    if (isnan(value.real))
        return "__builtin_nan(\"\")";
    return isinf(value.real)
               ? jb_string_printf(arena, "(%s__builtin_huge_val())", value.real < 0 ? "-" : "")
               : jb_string_printf(arena, "(%.17e)", value.real);
}

// *type stays as it is for a name that has none.
static bool find_type(jb_evaluator *evaluator, const jb_arg *arg, const char **type)
{
    const char *name = NULL;
    if (arg && !jb_evaluate_text(evaluator, arg->type, &name))
        return false;
    if (name)
        *type = jb_type_find(evaluator->environment.arena, name).name;
    return true;
}

static bool spell_name(jb_evaluator *evaluator, const jb_term *term, jb_arg_indices *reached,
                       const char **code)
{
    jb_arena *arena = evaluator->environment.arena;
    const jb_variant *variant = evaluator->variant;
    const jb_name *name = &variant->scope.names.items[term->slot];
    const char *type = NULL;
    jb_value value;
    if (!jb_evaluate_slot(evaluator, term->slot, term->place, &value))
        return false;
    const jb_arg *arg = name->kind == JB_NAME_ARG ? &variant->args.items[name->index] : NULL;
    if (value.kind == JB_VALUE_BUFFER || value.kind == JB_VALUE_OBJECT)
        arg = &variant->args.items[value.arg];
    if (!find_type(evaluator, arg, &type))
        return false;
    switch (value.kind) {
    case JB_VALUE_UNRESOLVED: *code = NULL; return true;
    case JB_VALUE_NULL: *code = "nullptr"; break;
    case JB_VALUE_BUFFER:
        JB_PUSH(arena, *reached, value.arg);
        *code = jb_string_printf(arena, "((%s *)" JB_CPP_ADDRESS "(%d) + %" PRId64 ")", type,
                                 value.arg, value.integer);
        return true;
    case JB_VALUE_OBJECT:
        if (!arg || !jb_arg_is_cpp(arg))
            return JB_REFUSE(evaluator->error, term->place,
                             "use numbers, words, buffers and other {cpp: ...} values",
                             "'%s' cannot be used in 'cpp'", name->name);
        if (!jb_cpp_write(evaluator, arg->value.items[0].lanes.items[0], reached, code))
            return false;
        break;
    case JB_VALUE_WORD: {
        jb_type named = jb_type_find(arena, value.word);
        *code = named.scalar ? jb_type_for_casts(arena, named) : value.word;
        break;
    }
    default: *code = spell_number(arena, value);
    }
    if (type && *code)
        *code = jb_string_printf(arena, "((%s)%s)", type, *code);
    return true;
}

bool jb_cpp_write(jb_evaluator *evaluator, const jb_expr *expr, jb_arg_indices *reached,
                  const char **code)
{
    enum { LONGEST = 1 << 20 };
    jb_text text = {.arena = evaluator->environment.arena};
    const char *copied = expr->text;
    jb_text_add(&text, "(");
    JB_EACH (name, expr->names) {
        if ((*name)->op != JB_OP_NAME)
            continue;
        const char *at = expr->text + (*name)->offset;
        if (!spell_name(evaluator, *name, reached, code))
            return false;
        if (!*code)
            return true;
        jb_text_printf(&text, "%.*s%s", (int)(at - copied), copied, *code);
        copied = at + jb_name_length(at);
        if (text.length > LONGEST)
            return JB_REFUSE(evaluator->error, expr->place, "move it into a function of the source",
                             "this 'cpp' is over 1 MiB long, with its names written out");
    }
    jb_text_printf(&text, "%s%s)", copied, strstr(expr->text, "//") ? "\n" : "");
    *code = text.data;
    return true;
}

int jb_layout_ask(jb_arena *arena, jb_request *request, const char *type, const char *path)
{
    JB_EACH (query, request->layouts)
        if (strcmp(query->type, type) == 0 && strcmp(query->path, path) == 0)
            return (int)(query - request->layouts.items);
    JB_PUSH(arena, request->layouts, (jb_layout_query){type, path});
    return (int)request->layouts.count - 1;
}

bool jb_source_may_have(const jb_request *request, const char *name)
{
    const char *text = request->source.text;
    bool may_exist = !jb_is_name(name) || jb_string_starts(name, "__int128");
    JB_EACH (macro, request->defines)
        may_exist |= strcmp(macro->name, name) == 0;
    JB_EACH (flag, request->flags)
        may_exist |= strstr(*flag, name) || strstr(*flag, "include");
    return may_exist || !text || strstr(text, name) || strstr(text, "##") ||
           strstr(text, "include");
}

typedef struct questioner {
    jb_questioner base;
    jb_evaluator *evaluator;
    jb_work *work;
    const jb_answers *answers;
} questioner;

static jb_value ask_size(const questioner *self, const char *type)
{
    size_t index =
        (size_t)jb_layout_ask(self->evaluator->environment.arena, &self->work->request, type, "");
    self->work->asks = true;
    if (self->answers && index < self->answers->facts.count)
        return jb_value_int(self->answers->facts.items[index].size);
    return (jb_value){.kind = JB_VALUE_UNRESOLVED, .word = "what the compiler says"};
}

static bool measure_type(jb_questioner *base, const char *type, jb_value *value)
{
    const questioner *self = (questioner *)base;
    if (!jb_source_may_have(&self->work->request, type))
        return false;
    *value = ask_size(self, type);
    return true;
}

static bool compute(jb_questioner *base, const jb_expr *expr, jb_value *value, jb_error *error)
{
    const questioner *self = (questioner *)base;
    jb_evaluator *evaluator = self->evaluator;
    jb_arg_indices reached = {0};
    const char *code;
    jb_error *outer = evaluator->error;
    evaluator->error = error;
    bool ok = jb_cpp_write(evaluator, expr, &reached, &code);
    evaluator->error = outer;
    if (!ok)
        return false;
    if (reached.count > 0)
        return JB_REFUSE(error, expr->place, "only an arg's 'value' can use a buffer",
                         "this 'cpp' must be a constant whole number");
    *value = code ? ask_size(self, jb_string_printf(evaluator->environment.arena,
                                                    "jitbench_one_more<%s>", code))
                  : (jb_value){.kind = JB_VALUE_UNRESOLVED, .word = "what the compiler says"};
    if (value->kind == JB_VALUE_INT)
        value->integer--;
    return true;
}

void jb_cpp_allow_questions(jb_evaluator *evaluator, jb_work *work, const jb_answers *answers)
{
    jb_arena *arena = evaluator->environment.arena;
    questioner self = {{measure_type, compute}, evaluator, work, answers};
    evaluator->environment.questioner = &((questioner *)JB_CLONE(arena, &self))->base;
    // The answers go by position, and may lead to the same questions in another order.
    for (size_t i = 0; answers && i < answers->asked.layouts.count; i++)
        JB_PUSH(arena, work->request.layouts, answers->asked.layouts.items[i]);
}

bool jb_cpp_check_questions(const jb_work *work, const jb_answers *answers, jb_error *error)
{
    bool changes_build = answers ? !jb_hash_equal(jb_request_identity(&work->request),
                                                  jb_request_identity(&answers->asked))
                                 : work->asks && !work->buildable && work->unresolved.count == 0;
    return !changes_build || JB_REFUSE(error, work->variant->place,
                                       "write that part in the source, or in one {cpp: ...}",
                                       "a kernel, a type or another 'cpp' cannot depend on 'cpp' "
                                       "or on the size of a type from the source");
}
