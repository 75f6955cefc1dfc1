// T4 1.0.0, the autotuning community's results format. Its times are in milliseconds.
#include <math.h>

#include "base/json.h"
#include "report/formats.h"

// T4 has no word for a point that was not run, so those are left out.
static const char *const invalidities[JB_STATUS_COUNT] = {[JB_STATUS_OK] = "correct",
                                                          [JB_STATUS_WRONG] = "correctness",
                                                          [JB_STATUS_COMPILE_ERROR] = "compile",
                                                          [JB_STATUS_BAD_ARGUMENTS] = "runtime",
                                                          [JB_STATUS_SKIPPED] = "constraints",
                                                          [JB_STATUS_CRASHED] = "runtime",
                                                          [JB_STATUS_TIMEOUT] = "timeout"};

static json_t *new_object(void)
{
    return jb_memory_checked(json_object());
}

static json_t *new_array(void)
{
    return jb_memory_checked(json_array());
}

static json_t *make_configuration(const jb_result *point)
{
    const char *const words[][2] = {{"spec", point->spec},
                                    {"variant", point->variant},
                                    {"flag_set", point->flag_set},
                                    {"arch", point->arch}};
    json_t *configuration = jb_json_from(&jb_shape_settings, &point->sizes);
    if (json_object_update_new(configuration, jb_json_from(&jb_shape_settings, &point->params)) !=
        0)
        jb_memory_exhausted();
    for (size_t i = 0; i < JB_COUNT(words); i++)
        if (words[i][1] && !json_object_get(configuration, words[i][0]))
            jb_json_set(configuration, words[i][0], jb_json_string(words[i][1]));
    return configuration;
}

static json_t *make_times(const jb_result *point)
{
    json_t *times = new_object(), *runtimes = new_array();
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

static json_t *make_measurements(const jb_result *point)
{
    json_t *list = new_array();
    if (point->time_us)
        add_measurement(list, "time", point->time_us->median / 1e3, "ms");
    if (point->rates) {
        add_measurement(list, "gb_per_s", point->rates->gb_per_s, "GB/s");
        add_measurement(list, "gflop_per_s", point->rates->gflop_per_s, "GFLOP/s");
        add_measurement(list, "items_per_s", point->rates->items_per_s, "1/s");
    }
    if (point->energy) {
        add_measurement(list, "energy", point->energy->joules, "J");
        add_measurement(list, "power", point->energy->watts, "W");
    }
    if (point->build && point->build->registers >= 0)
        add_measurement(list, "registers", (double)point->build->registers, "");
    return list;
}

static json_t *make_result(const jb_results *results, const jb_result *point)
{
    const char *objective = jb_string_equal(point->rank, "bytes")   ? "gb_per_s"
                            : jb_string_equal(point->rank, "flops") ? "gflop_per_s"
                            : jb_string_equal(point->rank, "items") ? "items_per_s"
                                                                    : "time";
    // A yardstick is unverified, and no reader may pick it as the best.
    jb_status status =
        point->status == JB_STATUS_OK && point->yardstick ? JB_STATUS_SKIPPED : point->status;
    json_t *result = new_object();
    if (results->environment.started)
        jb_json_set(result, "timestamp", jb_json_string(results->environment.started));
    jb_json_set(result, "configuration", make_configuration(point));
    jb_json_set(result, "times", make_times(point));
    jb_json_set(result, "invalidity", jb_json_string(invalidities[status]));
    jb_json_set(result, "correctness", json_integer(status == JB_STATUS_OK));
    jb_json_set(result, "measurements", make_measurements(point));
    jb_json_set(result, "objectives", json_pack("[s]", objective));
    return result;
}

static void print(FILE *stream, json_t *json)
{
    jb_arena scratch = {0};
    jb_text text = {.arena = &scratch};
    jb_json_print(&text, json, JB_JSON_FLAGS);
    fputs(text.data, stream);
    jb_arena_free(&scratch);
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
    print(stream, metadata);
    fputs(",\n \"results\": [", stream);
    const char *separator = "\n  ";
    JB_EACH (point, results->points) {
        if (!invalidities[(*point)->status])
            continue;
        fputs(separator, stream);
        print(stream, make_result(results, *point));
        separator = ",\n  ";
    }
    fputs("\n]}\n", stream);
}
