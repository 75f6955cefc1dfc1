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

// An unverified point is not correct, so that no reader picks it as the best.
static jb_status status_of(const jb_result *point)
{
    bool unverified = point->yardstick || jb_result_is_weak(point);
    return point->status == JB_STATUS_OK && unverified ? JB_STATUS_SKIPPED : point->status;
}

static bool has_valid_time(const jb_result *point)
{
    return status_of(point) == JB_STATUS_OK && point->time_us;
}

// The schema says `compilation_time`, and its readers `compilation`. They also want each of the
// other kinds of time, which jitbench does not divide among points.
static json_t *make_times(const jb_result *point)
{
    json_t *times =
               json_pack("{s:i, s:i, s:i}", "framework", 0, "search_algorithm", 0, "validation", 0),
           *runtimes = json_array();
    if (point->build && isfinite(point->build->compile_ms)) {
        jb_json_set(times, "compilation_time", jb_json_real(point->build->compile_ms));
        jb_json_set(times, "compilation", jb_json_real(point->build->compile_ms));
    }
    if (point->time_us)
        JB_EACH (sample, point->time_us->samples)
            jb_json_append(runtimes, jb_json_real(*sample / 1e3));
    jb_json_set(times, "runtimes", runtimes);
    return times;
}

// NaN if the point lacks it.
static double figure_of(const jb_point_column *column, const jb_result *point)
{
    jb_arena scratch = {0};
    jb_grid_cell cell = jb_point_cell(&scratch, column, NULL, point);
    double figure = cell.text && *cell.text ? cell.figure : NAN;
    jb_arena_free(&scratch);
    return figure;
}

typedef JB_LIST(const jb_point_column *) column_list;

// Readers want every result to have each measurement that any has.
static column_list find_measured(jb_arena *arena, const jb_results *results)
{
    column_list measured = {0};
    JB_EACH_POINT_COLUMN (column, ~0U) {
        bool any = false;
        for (size_t i = 0; column->name && !any && i < results->points.count; i++)
            any = isfinite(figure_of(column, results->points.items[i]));
        if (any)
            JB_PUSH(arena, measured, column);
    }
    return measured;
}

// Readers take a word in place of a value as an invalid configuration.
static json_t *make_measurement(const jb_result *point, const char *name, double value,
                                const char *unit)
{
    bool valid = status_of(point) == JB_STATUS_OK && isfinite(value);
    return json_pack("{s:s, s:o, s:s}", "name", name, "value",
                     valid ? jb_json_real(value) : json_string("InvalidConfig"), "unit", unit);
}

static void print_result(FILE *stream, const jb_results *results, column_list measured,
                         const jb_result *point)
{
    jb_arena scratch = {0};
    jb_settings choices = jb_result_choices(&scratch, point);
    const jb_rate *rate = jb_result_ranking_rate(point);
    json_t *result = json_object(), *measurements = json_array();
    jb_json_append(
        measurements,
        make_measurement(point, "time", point->time_us ? point->time_us->median / 1e3 : NAN, "ms"));
    JB_EACH (column, measured)
        jb_json_append(measurements, make_measurement(point, (*column)->name,
                                                      figure_of(*column, point), (*column)->unit));
    if (results->environment.started)
        jb_json_set(result, "timestamp", jb_json_string(results->environment.started));
    jb_json_set(result, "configuration", jb_json_from(&jb_shape_settings, &choices));
    jb_json_set(result, "times", make_times(point));
    jb_json_set(result, "invalidity", jb_json_string(invalidities[status_of(point)]));
    jb_json_set(result, "correctness", json_integer(status_of(point) == JB_STATUS_OK));
    jb_json_set(result, "measurements", measurements);
    jb_json_set(result, "objectives", json_pack("[s]", rate ? rate->name : "time"));
    jb_json_print_to(stream, result, JB_JSON_FLAGS);
    jb_arena_free(&scratch);
}

// autotuning_methodology cannot load a file whose first result is invalid.
static jb_result_list list_results(jb_arena *arena, const jb_results *results)
{
    jb_result_list listed = {0};
    JB_EACH (point, results->points) {
        if (!invalidities[(*point)->status])
            continue;
        JB_PUSH(arena, listed, *point);
        if (has_valid_time(*point) && !has_valid_time(listed.items[0])) {
            *JB_LAST(listed) = listed.items[0];
            listed.items[0] = *point;
        }
    }
    return listed;
}

void jb_t4_write(FILE *stream, const jb_results *results, bool all)
{
    (void)all;
    jb_arena arena = {0};
    jb_result_list listed = list_results(&arena, results);
    column_list measured = find_measured(&arena, results);
    json_t *metadata = jb_json_from(&jb_results_shape, results);
    jb_json_set(metadata, "timeunit", jb_json_string("milliseconds"));
    jb_json_set(metadata, "not_run",
                json_integer((json_int_t)(results->points.count - listed.count)));
    fputs("{\"schema_version\": \"1.0.0\",\n \"metadata\": ", stream);
    jb_json_print_to(stream, metadata, JB_JSON_FLAGS);
    fputs(",\n \"results\": [", stream);
    JB_EACH (point, listed) {
        fputs(point == listed.items ? "\n  " : ",\n  ", stream);
        print_result(stream, results, measured, *point);
    }
    fputs("\n]}\n", stream);
    jb_arena_free(&arena);
}
