// The one step of a Python reference.
#include <string.h>

#include "base/file.h"
#include "plan/work.h"

static bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; (at = strstr(at, word)); at += length)
        if ((at == text || !jb_is_name_part(at[-1])) && !jb_is_name_part(at[length]))
            return true;
    return false;
}

// Points that differ only in what the file never mentions share one call.
static bool pass_names(jb_evaluator *evaluator, const char *text, jb_work_step *step)
{
    const jb_scope *scope = &evaluator->variant->scope;
    JB_EACH (name, scope->names) {
        if (name->kind == JB_NAME_STEP ||
            (name->kind != JB_NAME_SIZE && !has_word(text, name->name)))
            continue;
        jb_passed passed = {.text = name->name};
        if (jb_evaluate_slot(evaluator, (int)(name - scope->names.items), name->place,
                             &passed.value))
            JB_PUSH(evaluator->environment.arena, step->pass, passed);
        else if (name->kind != JB_NAME_LET) // which may be meant for a repeated step
            return false;
    }
    return true;
}

bool jb_work_resolve_python(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                            jb_work *work)
{
    jb_arena *arena = evaluator->environment.arena;
    const jb_node *named = work->variant->python;
    const char *colon = strrchr(named->text, ':'),
               *file = jb_string_slice(arena, named->text, (size_t)(colon - named->text));
    work->python_function = colon + 1;
    JB_PUSH(arena, work->steps, (jb_work_step){.kind = JB_STEP_PYTHON, .kernel = -1});
    return jb_inputs_source(inputs, jb_path_join(arena, spec->folder, file), named->place,
                            &work->python, evaluator->error) &&
           pass_names(evaluator, work->python->text, JB_LAST(work->steps));
}
