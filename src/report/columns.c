#include "report/columns.h"

#include <math.h>
#include <string.h>

#include "report/words.h"
#include "results/parity.h"

#define CELL(name) static jb_grid_cell name(jb_arena *arena, const jb_result *point)

// These columns are empty where the part that holds them is missing.
#define TEXT(name, part, text)                                                                     \
    CELL(name)                                                                                     \
    {                                                                                              \
        return (jb_grid_cell){point->part ? (text) : NULL};                                        \
    }
#define FIGURE(name, part, number, words)                                                          \
    CELL(name)                                                                                     \
    {                                                                                              \
        return point->part ? (jb_grid_cell){words(arena, number), JB_TONE_PLAIN, (double)(number)} \
                           : (jb_grid_cell){0};                                                    \
    }

static const char *percent(jb_arena *arena, double value)
{
    return isfinite(value) ? jb_string_printf(arena, "%.0f%%", value) : NULL;
}

static const char *fine_percent(jb_arena *arena, double value)
{
    return isfinite(value) ? jb_string_printf(arena, "%.1f%%", value) : NULL;
}

static const char *dimensions(jb_arena *arena, const int64_t *extents)
{
    jb_text text = {.arena = arena};
    int count = 3;
    while (count > 1 && extents[count - 1] == 1)
        count--;
    for (int i = 0; i < count; i++)
        jb_text_printf(&text, "%s%s", i > 0 ? "x" : "",
                       extents[i] < 0 ? "?" : jb_words_count(arena, extents[i]));
    return text.data;
}

// clang-format off
TEXT(id, id, jb_string_copy(arena, point->id))
TEXT(grid, launch, dimensions(arena, point->launch->grid))
TEXT(block, launch, dimensions(arena, point->launch->block))
TEXT(dynamic_shared, launch, point->launch->shared < 0 ? "?" : point->launch->shared ? jb_words_count(arena, point->launch->shared) : NULL)
TEXT(code_hash, build, point->build->code_hash ? jb_string_printf(arena, "%.8s", point->build->code_hash) : NULL)
TEXT(built_by, build, point->build->compiler && point->build->compiler_version ? jb_string_printf(arena, "%s %s", point->build->compiler, point->build->compiler_version) : NULL)
TEXT(compile_time, build, point->build->cached ? "cached" : isnan(point->build->compile_ms) ? NULL : jb_string_printf(arena, "%.0f ms", point->build->compile_ms))
FIGURE(spread, time_us, 100 * point->time_us->stddev / point->time_us->median, fine_percent)
FIGURE(error, verify, point->verify->rms_rel, jb_words_error)
FIGURE(registers, build, point->build->registers, jb_words_count)
FIGURE(shared, build, point->build->shared_bytes, jb_words_count)
FIGURE(stack, build, point->build->stack_bytes, jb_words_count)
FIGURE(code_bytes, build, point->build->code_bytes, jb_words_count)
FIGURE(occupancy, build, 100 * point->build->occupancy, percent)
// clang-format on

CELL(spills)
{
    int64_t bytes = point->build ? point->build->spill_bytes : -1;
    return (jb_grid_cell){jb_words_count(arena, bytes),
                          bytes > 0 ? JB_TONE_DOUBTFUL : JB_TONE_PLAIN, (double)bytes};
}

CELL(peak)
{
    const jb_rates_record *rates = point->rates;
    if (!rates || !isfinite(rates->percent_of_peak))
        return (jb_grid_cell){0};
    return (jb_grid_cell){jb_string_printf(arena, "%s%s", rates->near_l2 ? "~" : "",
                                           percent(arena, rates->percent_of_peak)),
                          JB_TONE_PLAIN, rates->percent_of_peak};
}

CELL(versus)
{
    static const jb_tone tones[] = {[JB_VERDICT_UNCLEAR] = JB_TONE_DOUBTFUL,
                                    [JB_VERDICT_FASTER] = JB_TONE_GOOD,
                                    [JB_VERDICT_SLOWER] = JB_TONE_BAD};
    if (!point->versus)
        return (jb_grid_cell){0};
    // Padded to the length of "faster", so that the figures line up.
    jb_verdict verdict = point->versus->verdict;
    return (jb_grid_cell){jb_string_printf(arena, "%s%s", jb_words_comparison(arena, point->versus),
                                           verdict == JB_VERDICT_SAME ? "  " : ""),
                          tones[verdict], point->versus->ratio};
}

CELL(parity)
{
    const jb_parity_record *record = point->parity;
    if (!record || !record->verdict)
        return (jb_grid_cell){0};
    return (jb_grid_cell){
        record->code ? jb_string_printf(arena, "%s, %s code", record->verdict, record->code)
                     : record->verdict,
        jb_string_equal(record->verdict, "pass") ? JB_TONE_PLAIN : JB_TONE_BAD};
}

// Only what is out of the ordinary.
CELL(remark)
{
    (void)arena;
    if (point->status > JB_STATUS_OK)
        return (jb_grid_cell){jb_status_names[point->status],
                              jb_status_is_finding(point->status) ? JB_TONE_BAD : JB_TONE_DOUBTFUL};
    if (point->regression)
        return (jb_grid_cell){"regression", JB_TONE_BAD};
    if (jb_result_is_weak(point))
        return (jb_grid_cell){"weak", JB_TONE_BAD};
    if (point->status == JB_STATUS_OK && point->yardstick)
        return (jb_grid_cell){"yardstick", JB_TONE_DIM};
    if (point->status == JB_STATUS_OK && !point->time_us)
        return (jb_grid_cell){"ok, no time", JB_TONE_DIM};
    return (jb_grid_cell){0};
}

enum { PLAN = JB_TABLE_PLAN, BUILDS = JB_TABLE_BUILDS, TIMES = JB_TABLE_TIMES };

#define REAL(record, member, words)                                                                \
    NULL, offsetof(jb_result, record), offsetof(__typeof__(*(jb_result){0}.record), member), words

// clang-format off
const jb_point_column jb_point_columns[] = {
    {{.title = "grid"}, PLAN, grid},
    {{.title = "block"}, PLAN, block},
    {{.title = "shared", .expendable = 1}, PLAN, dynamic_shared},
    {{.title = "id"}, PLAN, id},
    {{.title = "median"}, TIMES, REAL(time_us, median, jb_words_time)},
    {{.title = "spread", .expendable = 3}, TIMES, spread},
    {{.title = "vs baseline"}, TIMES, versus},
    {{.title = "rms error"}, TIMES, error},
    {{.title = "GB/s", .expendable = 1}, TIMES, REAL(rates, gb_per_s, jb_words_figure), "gb_per_s", "GB/s"},
    {{.title = "peak", .expendable = 4}, TIMES, peak},
    {{.title = "GFLOP/s", .expendable = 2}, TIMES, REAL(rates, gflop_per_s, jb_words_figure), "gflop_per_s", "GFLOP/s"},
    {{.title = "items/s", .expendable = 2}, TIMES, REAL(rates, items_per_s, jb_words_prefixed), "items_per_s", "1/s"},
    {{.title = "energy"}, TIMES, REAL(energy, joules, jb_words_energy), "energy", "J"},
    {{.title = "power"}, JB_TABLE_NONE, REAL(energy, watts, jb_words_figure), "power", "W"},
    {{.title = "regs", .expendable = 5}, BUILDS | TIMES, registers, .name = "registers", ""},
    {{.title = "shared", .expendable = 6}, BUILDS, shared},
    {{.title = "stack", .expendable = 9}, BUILDS, stack},
    {{.title = "spills", .expendable = 7}, BUILDS | TIMES, spills},
    {{.title = "occ.", .expendable = 8}, TIMES, occupancy},
    {{.title = "code", .expendable = 8}, BUILDS, code_bytes},
    {{.title = "hash", .expendable = 10}, BUILDS, code_hash},
    {{.title = "compile", .expendable = 11}, BUILDS, compile_time},
    {{.title = "built by", .left = true, .expendable = 3}, BUILDS | TIMES, built_by},
    {{.title = "parity", .left = true}, BUILDS | TIMES, parity},
    {{.title = "status", .left = true}, BUILDS | TIMES, remark},
    {{0}},
};
// clang-format on

jb_grid_cell jb_point_cell(jb_arena *arena, const jb_point_column *column,
                           const jb_spec_group *spec, const jb_result *point)
{
    if (column->cell == versus && !point->versus && spec && jb_result_is_baseline(spec, point))
        return (jb_grid_cell){"baseline", JB_TONE_DIM, 1};
    if (column->cell == error && spec && !spec->accuracy_differs)
        return (jb_grid_cell){0};
    if (column->cell == built_by && spec && !spec->compilers_vary)
        return (jb_grid_cell){0};
    if (column->cell)
        return column->cell(arena, point);
    const char *record;
    memcpy(&record, (const char *)point + column->part, sizeof record);
    double value = record ? *(const double *)(record + column->field) : NAN;
    return (jb_grid_cell){record ? column->words(arena, value) : NULL, JB_TONE_PLAIN, value};
}

jb_table_kind jb_table_kind_of(const jb_results *results, const jb_spec_group *spec)
{
    bool timed = jb_string_equal(results->environment.command, "run"), built = false;
    JB_EACH (point, spec->points) {
        timed |= (*point)->time_us != NULL;
        built |= (*point)->status != JB_STATUS_PLANNED;
    }
    if (timed)
        return JB_TABLE_TIMES;
    return built ? JB_TABLE_BUILDS : JB_TABLE_PLAN;
}
