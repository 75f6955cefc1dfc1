#include "cli/outputs.h"

#include <string.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "report/formats.h"
#include "report/parity/table.h"
#include "report/table.h"
#include "results/file.h"
#include "results/selftest.h"

static jb_renderer *const renderers[JB_FORMAT_COUNT] = {
    [JB_FORMAT_CSV] = jb_csv_write,   [JB_FORMAT_MARKDOWN] = jb_markdown_write,
    [JB_FORMAT_HTML] = jb_html_write, [JB_FORMAT_JUNIT] = jb_junit_write,
    [JB_FORMAT_T4] = jb_t4_write,     [JB_FORMAT_HEADER] = jb_header_write,
};

static bool check_distinct(const char *path, const char *other, const char *what, jb_error *error)
{
    bool both_stdout = jb_file_is_stdout(path) && jb_file_is_stdout(other);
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

static bool save(const jb_invocation *invocation, jb_format format, jb_render_fn *render,
                 const void *subject, jb_error *error)
{
    jb_output output;
    if (!jb_output_open(&output, invocation->outputs[format], error))
        return false;
    render(output.stream, format, subject, invocation->all);
    return jb_output_commit(&output, true, error);
}

bool jb_outputs_save(const jb_invocation *invocation, jb_render_fn *render, const void *subject,
                     jb_error *error)
{
    bool ok = true;
    jb_error later;
    for (int format = 0; format < JB_FORMAT_COUNT; format++)
        if (invocation->outputs[format])
            ok &= save(invocation, (jb_format)format, render, subject, ok ? error : &later);
    return ok;
}

bool jb_outputs_take_stdout(const jb_invocation *invocation)
{
    for (int format = 0; format < JB_FORMAT_COUNT; format++)
        if (invocation->outputs[format] && jb_file_is_stdout(invocation->outputs[format]))
            return true;
    return false;
}

// The results file may hold more points than the reports of one run.
typedef struct report {
    const jb_results *shown, *saved;
} report;

static void render_results(FILE *stream, jb_format format, const void *subject, bool all)
{
    const report *both = subject;
    if (format == JB_FORMAT_JSON)
        jb_results_write(stream, both->saved);
    else
        renderers[format](stream, both->shown, all);
}

bool jb_outputs_write(const jb_invocation *invocation, const jb_results *results,
                      const jb_results *saved, jb_error *error)
{
    bool ok = jb_outputs_save(invocation, render_results, &(report){results, saved}, error);
    jb_warnings_print(results);
    if (jb_outputs_take_stdout(invocation))
        return ok;
    if (jb_string_equal(results->environment.command, "parity"))
        jb_parity_table_write(stdout, results, invocation->all);
    else if (jb_results_are_selftest(results))
        jb_selftest_table_write(stdout, results, invocation->all);
    else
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

bool jb_outputs_open_sweep(jb_invocation *invocation, jb_gpu_need need, jb_sweep **sweep,
                           jb_error *error)
{
    invocation->sweep.specs = invocation->operands;
    if (!jb_shard_name_outputs(invocation, error))
        return false;
    invocation->sweep.json = invocation->outputs[JB_FORMAT_JSON];
    if (jb_sweep_open(&invocation->sweep, need, sweep, error) &&
        jb_outputs_check(invocation, jb_sweep_inputs(*sweep), error) &&
        (need == JB_GPU_FOR_FACTS || jb_interrupt_catch(error)))
        return true;
    jb_sweep_close(*sweep, false);
    return false;
}

// Work that is cut short still shows and saves what it finished, and keeps its own error.
bool jb_outputs_close_sweep(const jb_invocation *invocation, jb_sweep *sweep, bool complete,
                            bool *finding, jb_error *error)
{
    const jb_results *results = jb_sweep_finish(sweep, complete);
    jb_results whole = jb_sweep_results_to_save(sweep);
    bool saved = complete && jb_outputs_write(invocation, results, &whole, error);
    jb_error later;
    if (!complete && has_finished_point(results) &&
        !jb_outputs_write(invocation, results, &whole, &later))
        jb_warn("%s", later.message);
    if (!complete && error->code == JB_EXIT_INTERRUPTED && jb_sweep_has_journal(sweep))
        jb_error_hint(error, "the same command with --resume goes on from here");
    *finding = jb_results_have_finding(results);
    jb_sweep_close(sweep, saved);
    return saved;
}
