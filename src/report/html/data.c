#include "report/html/data.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "report/columns.h"
#include "report/plain.h"
#include "report/words.h"
#include "results/parity.h"
#include "stats/summary.h"

// A long sweep keeps fewer of each point's samples, so that the page stays small.
enum { MOST_QUANTILES = 101, FEWEST_QUANTILES = 21, LONG_SWEEP = 1000, DIGITS = 7 };

static void print_json(FILE *stream, json_t *json)
{
    jb_arena scratch = {0};
    jb_text text = {.arena = &scratch};
    jb_json_print(&text, json, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    for (const char *at = jb_plain_text(&scratch, text.data); *at;) {
        size_t length = strcspn(at, "<");
        fprintf(stream, "%.*s%s", (int)length, at, at[length] ? "\\u003c" : "");
        at += length + (at[length] != '\0');
    }
    jb_arena_free(&scratch);
}

// Samples at even steps of rank, from the least to the greatest.
static json_t *make_quantiles(jb_arena *arena, jb_reals samples, size_t most)
{
    json_t *list = jb_memory_checked(json_array());
    const double *sorted = jb_samples_sorted(arena, samples.items, samples.count);
    size_t count = samples.count < most ? samples.count : most;
    for (size_t i = 0; i < count; i++)
        jb_json_append(list, jb_json_real(sorted[i ? i * (samples.count - 1) / (count - 1) : 0]));
    return list;
}

static json_t *make_time(jb_arena *arena, const jb_spec_group *spec, const jb_result *point)
{
    const jb_time_record *time = point->time_us;
    size_t most = spec->points.count > LONG_SWEEP ? FEWEST_QUANTILES : MOST_QUANTILES;
    return json_pack("{s:o, s:s, s:I, s:o, s:o}", "median", jb_json_real(time->median), "text",
                     jb_words_time(arena, time->median), "count", (json_int_t)time->samples.count,
                     "quantiles", make_quantiles(arena, time->samples, most), "cost",
                     jb_json_real(jb_result_cost(point)));
}

static json_t *make_comparison(jb_arena *arena, const jb_versus_record *versus)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:s, s:s}", "other", jb_json_string(versus->baseline),
                     "ratio", jb_json_real(versus->ratio), "low", jb_json_real(versus->low), "high",
                     jb_json_real(versus->high), "verdict", jb_verdict_names[versus->verdict],
                     "text", jb_words_comparison(arena, versus));
}

// [text, tone, figure], or null if it is empty.
static json_t *make_cell(jb_grid_cell cell)
{
    if (!cell.text || !*cell.text)
        return json_null();
    return json_pack("[o, i, o]", jb_json_string(cell.text), (int)cell.tone,
                     jb_json_real(cell.figure));
}

static json_t *make_cells(jb_arena *arena, jb_table_kind kind, const jb_spec_group *spec,
                          const jb_result *point)
{
    json_t *cells = jb_memory_checked(json_array());
    JB_EACH (axis, spec->axes) {
        jb_value value = jb_result_axis(point, axis);
        if (axis->varies)
            jb_json_append(cells,
                           make_cell((jb_grid_cell){
                               value.kind == JB_VALUE_NONE ? NULL : jb_value_label(arena, value),
                               JB_TONE_PLAIN, jb_value_to_real(value)}));
    }
    JB_EACH_POINT_COLUMN (column, kind)
        jb_json_append(cells, make_cell(jb_point_cell(arena, column, spec, point)));
    return cells;
}

static void add_measurements(jb_arena *arena, json_t *json, const jb_spec_group *spec,
                             const jb_result *point)
{
    const jb_rates_record *rates = point->rates;
    jb_json_set(json, "time", make_time(arena, spec, point));
    if (rates)
        jb_json_set(json, "rates",
                    json_pack("{s:o, s:o, s:o}", "GB/s", jb_json_real(rates->gb_per_s), "GFLOP/s",
                              jb_json_real(rates->gflop_per_s), "items/s",
                              jb_json_real(rates->items_per_s)));
    if (point->versus)
        jb_json_set(json, "baseline", make_comparison(arena, point->versus));
    if (point->versus_leader)
        jb_json_set(json, "leader", make_comparison(arena, point->versus_leader));
}

static void print_point(FILE *stream, jb_table_kind kind, const jb_spec_group *spec,
                        const jb_problem_group *problem, const jb_result *point)
{
    jb_arena arena = {0};
    json_t *json = jb_memory_checked(
        json_pack("{s:o, s:o, s:s, s:o}", "id", jb_json_string(point->id), "label",
                  jb_json_string(jb_result_label(&arena, spec, point, false)), "status",
                  jb_status_names[point->status], "cells", make_cells(&arena, kind, spec, point)));
    if (point->best && problem->rivals > 1)
        jb_json_set(json, "best", json_true());
    if (point->yardstick)
        jb_json_set(json, "yardstick", json_true());
    if (point->status == JB_STATUS_OK && point->time_us && point->time_us->median > 0)
        add_measurements(&arena, json, spec, point);
    if (point->parity)
        jb_json_set(json, "parity", jb_json_from(&jb_parity_record_shape, point->parity));
    if (point->parity && point->build)
        jb_json_set(json, "build", jb_json_from(&jb_build_record_shape, point->build));
    print_json(stream, json);
    jb_arena_free(&arena);
}

// The axes that vary, then the figures: the order of each point's cells.
static json_t *make_columns(jb_table_kind kind, const jb_spec_group *spec)
{
    static const char *const kinds[] = {[JB_COLUMN_SIZE] = "size",
                                        [JB_COLUMN_VARIANT] = "variant",
                                        [JB_COLUMN_PARAM] = "param",
                                        [JB_COLUMN_BUILD] = "build"};
    json_t *columns = jb_memory_checked(json_array());
    JB_EACH (axis, spec->axes)
        if (axis->varies)
            jb_json_append(columns,
                           json_pack("{s:o, s:b, s:s}", "title", jb_json_string(axis->name), "left",
                                     true, "axis", kinds[axis->kind]));
    JB_EACH_POINT_COLUMN (column, kind)
        jb_json_append(columns, json_pack("{s:s, s:b}", "title", column->grid.title, "left",
                                          column->grid.left));
    return columns;
}

static json_t *make_facts(jb_arena *arena, const jb_spec_group *spec,
                          const jb_problem_group *problem)
{
    jb_value margin = jb_settings_get(problem->points.items[0]->measure, "margin");
    return json_pack("{s:o, s:o}", "label", jb_json_string(jb_problem_label(arena, spec, problem)),
                     "margin", jb_json_real(jb_value_to_real(margin)));
}

// A copy over PCIe has a rate too, but DRAM is not its ceiling.
static json_t *make_peaks(const jb_environment_record *environment, const jb_spec_group *spec)
{
    double bandwidth = NAN;
    JB_EACH (point, spec->points)
        if ((*point)->rates && isfinite((*point)->rates->percent_of_peak))
            bandwidth = environment->peak_gb_per_s;
    return json_pack("{s:o, s:o}", "GB/s", jb_json_real(bandwidth), "GFLOP/s",
                     jb_json_real(environment->peak_gflop_per_s));
}

void jb_html_data_print(FILE *stream, const jb_results *results, const jb_spec_group *spec)
{
    jb_arena arena = {0};
    jb_table_kind kind = jb_table_kind_of(results, spec);
    fputs("{\"peaks\":", stream);
    print_json(stream, make_peaks(&results->environment, spec));
    fputs(",\n\"columns\":", stream);
    print_json(stream, make_columns(kind, spec));
    fputs(",\n\"problems\":[", stream);
    JB_EACH (problem, spec->problems) {
        fputs(problem > spec->problems.items ? ",\n{\"facts\":" : "\n{\"facts\":", stream);
        print_json(stream, make_facts(&arena, spec, problem));
        fputs(",\"points\":[", stream);
        JB_EACH (point, problem->points) {
            fputs(point > problem->points.items ? ",\n" : "\n", stream);
            print_point(stream, kind, spec, problem, *point);
        }
        fputs("]}", stream);
    }
    fputs("]}", stream);
    jb_arena_free(&arena);
}
