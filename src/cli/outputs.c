#include "cli/outputs.h"

#include <string.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "report/parity/table.h"
#include "report/table.h"
#include "results/file.h"

static void (*const renderers[JB_FORMAT_COUNT])(FILE *stream, const jb_results *results) = {
    [JB_FORMAT_JSON] = jb_results_write,
};

static bool check_distinct(const char *path, const char *other, const char *what, jb_error *error)
{
    bool both_stdout = strcmp(path, "-") == 0 && strcmp(other, "-") == 0;
    if (!both_stdout && (jb_file_is_special(path) || !jb_file_same(path, other)))
        return true;
    jb_error_set(error, JB_EXIT_USAGE, "the output %s is also %s", path, what);
    return JB_HINT(error, "give it another name");
}

bool jb_outputs_check(const jb_invocation *invocation, jb_strings inputs, jb_error *error)
{
    for (int format = 0; format < JB_FORMAT_COUNT; format++) {
        const char *path = invocation->outputs[format];
        if (!path)
            continue;
        if (!renderers[format])
            return JB_FAIL(error, JB_EXIT_USAGE, "only --json is available in this version");
        JB_EACH (input, inputs)
            if (!check_distinct(path, *input, "an input, which it would overwrite", error))
                return false;
        for (int earlier = 0; earlier < format; earlier++)
            if (invocation->outputs[earlier] &&
                !check_distinct(path, invocation->outputs[earlier], "another output", error))
                return false;
        if (!jb_output_check(path, error))
            return false;
    }
    return true;
}

static bool write_format(jb_format format, const char *path, const jb_results *results,
                         jb_error *error)
{
    jb_output output;
    if (!jb_output_open(&output, path, error))
        return false;
    renderers[format](output.stream, results);
    return jb_output_commit(&output, true, error);
}

bool jb_outputs_write(const jb_invocation *invocation, const jb_results *results, jb_error *error)
{
    bool ok = true, stdout_taken = false;
    for (int format = 0; format < JB_FORMAT_COUNT; format++) {
        const char *path = invocation->outputs[format];
        jb_error later;
        if (path)
            ok &= write_format((jb_format)format, path, results, ok ? error : &later);
        stdout_taken |= jb_string_equal(path, "-") || jb_string_equal(path, "/dev/stdout");
    }
    jb_warnings_print(results);
    if (!stdout_taken && jb_string_equal(results->environment.command, "parity"))
        jb_parity_table_write(stdout, results, invocation->all);
    else if (!stdout_taken)
        jb_table_write(stdout, results, invocation->all);
    return ok;
}

static bool has_finished_point(const jb_results *results)
{
    JB_EACH (point, results->points)
        if ((*point)->status >= JB_STATUS_OK ||
            ((*point)->status == JB_STATUS_COMPILED &&
             !jb_string_equal(results->environment.command, "run")))
            return true;
    return false;
}

// Work that is cut short still shows and saves what it finished, and keeps its own error.
static bool work_and_report(jb_invocation *invocation, jb_sweep *sweep, jb_sweep_work_fn *work,
                            jb_error *error)
{
    bool complete = !work || (jb_interrupt_catch(error) && work(sweep, error));
    jb_sweep_finish(sweep, complete);
    if (complete)
        return jb_outputs_write(invocation, &sweep->results, error);
    jb_error later;
    if (has_finished_point(&sweep->results) &&
        !jb_outputs_write(invocation, &sweep->results, &later))
        jb_warn("%s", later.message);
    return error->code == JB_EXIT_INTERRUPTED && sweep->journal &&
           JB_HINT(error, "the same command with --resume goes on from here");
}

bool jb_outputs_of_sweep(jb_invocation *invocation, jb_gpu_need need, jb_sweep_work_fn *work,
                         bool *finding, jb_error *error)
{
    invocation->sweep.specs = invocation->operands;
    if (!jb_shard_name_outputs(invocation, error))
        return false;
    invocation->sweep.json = invocation->outputs[JB_FORMAT_JSON];
    jb_sweep sweep = {.options = &invocation->sweep};
    bool ok = jb_sweep_open(&sweep, need, error) &&
              jb_outputs_check(invocation, jb_sweep_inputs(&sweep), error) &&
              work_and_report(invocation, &sweep, work, error);
    *finding = jb_results_have_finding(&sweep.results);
    jb_sweep_close(&sweep, ok);
    return ok;
}
