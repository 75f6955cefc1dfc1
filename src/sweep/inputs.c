// The files that a sweep reads, so that none of its outputs replaces one.
#include "base/file.h"
#include "compile/scan.h"
#include "plan/build_axes.h"
#include "sweep/state.h"

static void add_headers(jb_sweep *sweep, jb_task *task, const jb_point *point, bool of_reference)
{
    jb_arena scratch = {0};
    jb_work work;
    jb_error reported_later;
    if ((of_reference ? jb_plan_reference_work : jb_plan_work)(task->plan, &scratch, point, &work,
                                                               &reported_later)) {
        jb_strings own = jb_request_headers(&scratch, &work.request);
        JB_EACH (path, own)
            JB_PUSH(&sweep->arena, sweep->inputs, jb_string_copy(&sweep->arena, *path));
    }
    jb_arena_free(&scratch);
}

// The scan follows every #include whatever the defines say, so one point speaks for many.
static void add_all_headers(jb_sweep *sweep)
{
    jb_arena scratch = {0};
    jb_map seen = {0};
    JB_EACH (task, sweep->tasks) {
        JB_EACH (point, task->problem->points) {
            const jb_work_choice *choice = &(*point)->choice;
            jb_hash kind = jb_hash_of(&choice->variant, sizeof(const jb_variant *));
            jb_choice_hash_build(&kind, choice);
            if (jb_map_get(&seen, kind))
                continue;
            jb_map_put(&scratch, &seen, kind, sweep);
            add_headers(sweep, task, *point, false);
            if (choice->variant->reference)
                add_headers(sweep, task, *point, true);
        }
    }
    jb_arena_free(&scratch);
}

jb_strings jb_sweep_inputs(jb_sweep *sweep)
{
    if (sweep->inputs.count > 0)
        return sweep->inputs;
    add_all_headers(sweep);
    JB_EACH (plan, sweep->plans)
        JB_EACH (path, (*plan)->inputs.paths)
            JB_PUSH(&sweep->arena, sweep->inputs, *path);
    return sweep->inputs;
}

bool jb_sweep_spare_inputs(const jb_sweep *sweep, const char *output, jb_error *error)
{
    JB_EACH (input, sweep->inputs) {
        if (jb_file_same(output, *input)) {
            jb_error_set(error, JB_EXIT_USAGE,
                         "the output %s is also an input, which it would overwrite", output);
            return JB_HINT(error, "name another folder");
        }
    }
    return true;
}
