// T4 1.0.0, the autotuning community's results format. Its times are in milliseconds.
#include <math.h>

#include "base/json.h"
#include "report/columns.h"
#include "report/formats.h"

// T4 has no word for a point that was not run, so those are left out.
static const char *const invalidities[JB_STATUS_COUNT] = {[JB_STATUS_OK] = "correct",
                                                          [JB_STATUS_WRONG] = "correctness",
                                                          [JB_STATUS_COMPILE_ERROR] = "compile",
                                                          [JB_STATUS_BAD_ARGUMENTS] = "runtime",
                                                          [JB_STATUS_SKIPPED] = "constraints",
                                                          [JB_STATUS_CRASHED] = "runtime",
                                                          [JB_STATUS_TIMEOUT] = "timeout"};

static json_t *make_times(const jb_result *point)
{
    json_t *times = json_object(), *runtimes = json_array();
    if (point->build && isfinite(point->build->compile_ms))
        jb_json_set(times, "compilation_time", jb_json_real(point->build->compile_ms));
    if (point->time_us)
        JB_EACH (sample, point->time_us->samples)
            jb_json_append(runtimes, jb_json_real(*sample / 1e3));
    jb_json_set(times, "runtimes", runtimes);
    return times;
}

static void add_measurement(json_t *list, const char *name, double value, const char *unit)
{
    if (isfinite(value))
        jb_json_append(list,
                       json_pack("{s:s, s:f, s:s}", "name", name, "value", value, "unit", unit));
}

static json_t *make_measurements(jb_arena *arena, const jb_result *point)
{
    json_t *list = json_array();
    if (point->time_us)
        add_measurement(list, "time", point->time_us->median / 1e3, "ms");
    JB_EACH_POINT_COLUMN (column, ~0U) {
        jb_grid_cell cell =
            column->name ? jb_point_cell(arena, column, NULL, point) : (jb_grid_cell){0};
        if (cell.text && *cell.text)
            add_measurement(list, column->name, cell.figure, column->unit);
    }
    return list;
}

static json_t *make_result(jb_arena *arena, const jb_results *results, const jb_result *point)
{
    jb_settings choices = jb_result_choices(arena, point);
    const jb_rate *rate = jb_result_ranking_rate(point);
    // A yardstick is unverified, and no reader may pick it as the best.
    jb_status status =
        point->status == JB_STATUS_OK && point->yardstick ? JB_STATUS_SKIPPED : point->status;
    json_t *result = json_object();
    if (results->environment.started)
        jb_json_set(result, "timestamp", jb_json_string(results->environment.started));
    jb_json_set(result, "configuration", jb_json_from(&jb_shape_settings, &choices));
    jb_json_set(result, "times", make_times(point));
    jb_json_set(result, "invalidity", jb_json_string(invalidities[status]));
    jb_json_set(result, "correctness", json_integer(status == JB_STATUS_OK));
    jb_json_set(result, "measurements", make_measurements(arena, point));
    jb_json_set(result, "objectives", json_pack("[s]", rate ? rate->name : "time"));
    return result;
}

void jb_t4_write(FILE *stream, const jb_results *results, bool all)
{
    (void)all;
    json_int_t not_run = 0;
    JB_EACH (point, results->points)
        not_run += !invalidities[(*point)->status];
    json_t *metadata = jb_json_from(&jb_results_shape, results);
    jb_json_set(metadata, "timeunit", jb_json_string("milliseconds"));
    jb_json_set(metadata, "not_run", json_integer(not_run));
    fputs("{\"schema_version\": \"1.0.0\",\n \"metadata\": ", stream);
    jb_json_print_to(stream, metadata, JB_JSON_FLAGS);
    fputs(",\n \"results\": [", stream);
    const char *separator = "\n  ";
    JB_EACH (point, results->points) {
        if (!invalidities[(*point)->status])
            continue;
        fputs(separator, stream);
        jb_arena scratch = {0};
        jb_json_print_to(stream, make_result(&scratch, results, *point), JB_JSON_FLAGS);
        jb_arena_free(&scratch);
        separator = ",\n  ";
    }
    fputs("\n]}\n", stream);
}
