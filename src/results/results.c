#include "results/results.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "plan/build_axes.h"
#include "plan/workload.h"
#include "results/parity.h"
#include "stats/summary.h"

const char *const jb_method_names[] = {"traced", "serial",   "events",
                                       "host",   "activity", "serial_activity"};

bool jb_status_is_finding(jb_status status)
{
    return status > JB_STATUS_OK && status != JB_STATUS_SKIPPED;
}

jb_results jb_results_make(void)
{
    return (jb_results){.environment = {.method = JB_METHOD_REVISION,
                                        .compute_capability = -1,
                                        .sm_count = -1,
                                        .l2_bytes = -1,
                                        .peak_gb_per_s = NAN,
                                        .peak_gflop_per_s = NAN}};
}

jb_time_record *jb_time_record_make(jb_arena *arena, jb_reals samples)
{
    jb_summary summary = jb_summarise(samples.items, samples.count);
    jb_time_record *time = JB_NEW(arena, jb_time_record);
    *time = (jb_time_record){
        round(summary.median * 1e6) / 1e6, // as its file gives it back, so both print alike
        summary.mean,
        summary.min,
        summary.max,
        summary.stddev,
        {jb_arena_copy(arena, samples.items, samples.count * sizeof *samples.items), samples.count,
         0},
        NULL,
        NAN,
        JB_METHOD_REVISION};
    return time;
}

jb_map jb_index_make(jb_arena *arena, jb_result_list points)
{
    jb_map index = {0};
    JB_EACH (point, points)
        jb_map_put(arena, &index, jb_hash_of_string((*point)->id), *point);
    return index;
}

jb_result *jb_index_find(const jb_map *index, const char *id)
{
    return jb_map_get(index, jb_hash_of_string(id));
}

size_t jb_result_offset_of(const char *name)
{
    const jb_member *member = jb_result_shape.members;
    while (strcmp(member->name, name) != 0)
        member++;
    return member->offset;
}

void jb_result_set_build_axes(jb_arena *arena, jb_result *result, const jb_work_choice *choice,
                              const jb_device_facts *device)
{
    JB_EACH_BUILD_AXIS (axis)
        *(const char **)((char *)result + jb_result_offset_of(axis->name)) =
            jb_build_axis_shown(arena, axis, choice, device);
}

const char *jb_result_build_axis(const jb_result *result, const char *name)
{
    return *(const char *const *)((const char *)result + jb_result_offset_of(name));
}

static void add_word(jb_arena *arena, jb_settings *choices, const char *name, const char *word)
{
    if (word && jb_settings_get(*choices, name).kind == JB_VALUE_NONE)
        JB_PUSH(arena, *choices, (jb_setting){name, jb_value_word(word)});
}

jb_settings jb_result_choices(jb_arena *arena, const jb_result *result)
{
    jb_settings choices = {0};
    JB_EACH (size, result->sizes)
        JB_PUSH(arena, choices, *size);
    JB_EACH (param, result->params)
        JB_PUSH(arena, choices, *param);
    add_word(arena, &choices, "spec", result->spec);
    add_word(arena, &choices, "variant", result->variant);
    JB_EACH_BUILD_AXIS (axis)
        add_word(arena, &choices, axis->name, jb_result_build_axis(result, axis->name));
    return choices;
}

const jb_rate *jb_result_ranking_rate(const jb_result *result)
{
    static const jb_rate rates[] = {
        {"bytes", "gb_per_s", "GB/s", "byte", offsetof(jb_rates_record, gb_per_s)},
        {"flops", "gflop_per_s", "GFLOP/s", "flop", offsetof(jb_rates_record, gflop_per_s)},
        {"items", "items_per_s", "items/s", "item", offsetof(jb_rates_record, items_per_s)}};
    for (size_t i = 0; i < JB_COUNT(rates); i++)
        if (jb_string_equal(result->rank, rates[i].rank))
            return &rates[i];
    return NULL;
}

double jb_rate_of(const jb_rate *rate, const jb_rates_record *rates)
{
    return *(const double *)((const char *)rates + rate->offset);
}

double jb_result_cost(const jb_result *result)
{
    if (result->status != JB_STATUS_OK || !result->time_us)
        return NAN;
    const jb_rate *rate = jb_result_ranking_rate(result);
    return rate && result->rates ? 1 / jb_rate_of(rate, result->rates) : result->time_us->median;
}

const char *jb_result_other_work(jb_arena *arena, const jb_result *before, const jb_result *after)
{
    if (!before->time_us || !after->time_us)
        return NULL;
    if (before->time_us->revision != after->time_us->revision)
        return jb_string_printf(
            arena, "jitbench's measuring method was revision %" PRId64 " and is now %" PRId64,
            before->time_us->revision, after->time_us->revision);
    for (const char *const *name = jb_workload_settings; *name; name++) {
        jb_value was = jb_settings_get(before->measure, *name),
                 is = jb_settings_get(after->measure, *name);
        if (was.kind != JB_VALUE_NONE && is.kind != JB_VALUE_NONE && !jb_value_equal(was, is))
            return jb_string_printf(arena, "the '%s' of %s was %s and is now %s", *name,
                                    after->spec, jb_value_text(arena, was),
                                    jb_value_text(arena, is));
    }
    if (before->workload && after->workload && strcmp(before->workload, after->workload) != 0)
        return jb_string_printf(arena, "%s has other buffer sizes or metrics behind the same ids",
                                after->spec);
    return NULL;
}

bool jb_result_fails_parity(const jb_result *result)
{
    return result->parity && jb_string_equal(result->parity->verdict, "fail");
}

bool jb_result_lacks_parity(const jb_result *result)
{
    return result->parity && jb_string_equal(result->parity->verdict, "unavailable");
}

bool jb_result_is_weak(const jb_result *result)
{
    return result->status == JB_STATUS_OK && result->verify && result->verify->weak;
}

bool jb_result_fails(const jb_result *result)
{
    return jb_status_is_finding(result->status) || jb_result_fails_parity(result);
}

bool jb_result_is_finding(const jb_result *result)
{
    return jb_result_fails(result) || jb_result_is_weak(result) || jb_result_lacks_parity(result) ||
           result->regression;
}
