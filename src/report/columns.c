#include "report/columns.h"

#include <math.h>

#include "report/words.h"
#include "results/parity.h"

#define CELL(name) static jb_grid_cell name(jb_arena *arena, const jb_result *point)

// A column that is one figure, and is empty where the part that holds it is missing.
#define FIGURE(name, part, text)                                                                   \
    CELL(name)                                                                                     \
    {                                                                                              \
        return (jb_grid_cell){point->part ? (text) : NULL, JB_TONE_PLAIN};                         \
    }

static const char *percent(jb_arena *arena, double value, int decimals)
{
    return isfinite(value) ? jb_string_printf(arena, "%.*f%%", decimals, value) : NULL;
}

static const char *dimensions(jb_arena *arena, const int64_t *extents)
{
    jb_text text = {.arena = arena};
    for (int i = 0; i < (extents[2] != 1 ? 3 : extents[1] != 1 ? 2 : 1); i++)
        jb_text_printf(&text, "%s%s", i > 0 ? "x" : "",
                       extents[i] < 0 ? "?" : jb_words_count(arena, extents[i]));
    return text.data;
}

// clang-format off
FIGURE(id, id, jb_string_copy(arena, point->id))
FIGURE(grid, launch, dimensions(arena, point->launch->grid))
FIGURE(block, launch, dimensions(arena, point->launch->block))
FIGURE(dynamic_shared, launch, point->launch->shared < 0 ? "?" : point->launch->shared ? jb_words_count(arena, point->launch->shared) : NULL)
FIGURE(median, time_us, jb_words_time(arena, point->time_us->median))
FIGURE(spread, time_us, percent(arena, 100 * point->time_us->stddev / point->time_us->median, 1))
FIGURE(gb_per_s, rates, jb_words_figure(arena, point->rates->gb_per_s))
FIGURE(of_peak, rates, percent(arena, point->rates->percent_of_peak, 0))
FIGURE(gflop_per_s, rates, jb_words_figure(arena, point->rates->gflop_per_s))
FIGURE(items_per_s, rates, jb_words_prefixed(arena, point->rates->items_per_s))
FIGURE(energy, energy, jb_words_energy(arena, point->energy->joules))
FIGURE(registers, build, jb_words_count(arena, point->build->registers))
FIGURE(shared, build, jb_words_count(arena, point->build->shared_bytes))
FIGURE(stack, build, jb_words_count(arena, point->build->stack_bytes))
FIGURE(code_bytes, build, jb_words_count(arena, point->build->code_bytes))
FIGURE(code_hash, build, point->build->code_hash ? jb_string_printf(arena, "%.8s", point->build->code_hash) : NULL)
FIGURE(occupancy, build, percent(arena, 100 * point->build->occupancy, 0))
FIGURE(compile_time, build, point->build->cached ? "cached" : isnan(point->build->compile_ms) ? NULL : jb_string_printf(arena, "%.0f ms", point->build->compile_ms))
// clang-format on

CELL(spills)
{
    int64_t bytes = point->build ? point->build->spill_bytes : -1;
    return (jb_grid_cell){jb_words_count(arena, bytes),
                          bytes > 0 ? JB_TONE_DOUBTFUL : JB_TONE_PLAIN};
}

CELL(versus)
{
    static const jb_tone tones[] = {[JB_VERDICT_UNCLEAR] = JB_TONE_DOUBTFUL,
                                    [JB_VERDICT_FASTER] = JB_TONE_GOOD,
                                    [JB_VERDICT_SLOWER] = JB_TONE_BAD};
    if (!point->versus)
        return (jb_grid_cell){0};
    jb_verdict verdict = point->versus->verdict;
    double ratio = point->versus->ratio;
    bool has_direction = verdict == JB_VERDICT_FASTER || verdict == JB_VERDICT_SLOWER;
    const char *amount = (has_direction ? jb_words_gap : jb_words_change)(arena, ratio);
    return (jb_grid_cell){jb_string_printf(arena, "%s %-6s", amount, jb_verdict_names[verdict]),
                          tones[verdict]};
}

CELL(parity)
{
    const jb_parity_record *record = point->parity;
    if (!record || !record->verdict)
        return (jb_grid_cell){0};
    return (jb_grid_cell){
        record->code ? jb_string_printf(arena, "%s, %s code", record->verdict, record->code)
                     : record->verdict,
        jb_string_equal(record->verdict, "fail") ? JB_TONE_BAD : JB_TONE_PLAIN};
}

// Only what is out of the ordinary.
CELL(remark)
{
    (void)arena;
    if (point->status > JB_STATUS_OK)
        return (jb_grid_cell){jb_status_names[point->status],
                              jb_status_is_finding(point->status) ? JB_TONE_BAD : JB_TONE_DOUBTFUL};
    if (point->status == JB_STATUS_OK && point->yardstick)
        return (jb_grid_cell){"yardstick", JB_TONE_DIM};
    if (point->status == JB_STATUS_OK && !point->time_us)
        return (jb_grid_cell){"ok, no time", JB_TONE_DIM};
    return (jb_grid_cell){0};
}

enum { PLAN = JB_TABLE_PLAN, BUILDS = JB_TABLE_BUILDS, TIMES = JB_TABLE_TIMES };

const jb_point_column jb_point_columns[] = {
    {{.title = "grid"}, PLAN, grid},
    {{.title = "block"}, PLAN, block},
    {{.title = "shared", .expendable = 1}, PLAN, dynamic_shared},
    {{.title = "id"}, PLAN, id},
    {{.title = "median"}, TIMES, median},
    {{.title = "spread", .expendable = 3}, TIMES, spread},
    {{.title = JB_VERSUS_TITLE}, TIMES, versus},
    {{.title = "GB/s", .expendable = 1}, TIMES, gb_per_s},
    {{.title = "peak", .expendable = 4}, TIMES, of_peak},
    {{.title = "GFLOP/s", .expendable = 2}, TIMES, gflop_per_s},
    {{.title = "items/s", .expendable = 2}, TIMES, items_per_s},
    {{.title = "energy"}, TIMES, energy},
    {{.title = "regs", .expendable = 5}, BUILDS | TIMES, registers},
    {{.title = "shared", .expendable = 6}, BUILDS, shared},
    {{.title = "stack", .expendable = 9}, BUILDS, stack},
    {{.title = "spills", .expendable = 7}, BUILDS | TIMES, spills},
    {{.title = "occ.", .expendable = 8}, TIMES, occupancy},
    {{.title = "code", .expendable = 8}, BUILDS, code_bytes},
    {{.title = "hash", .expendable = 10}, BUILDS, code_hash},
    {{.title = "compile", .expendable = 11}, BUILDS, compile_time},
    {{.title = "parity", .left = true}, BUILDS | TIMES, parity},
    {{.title = "status", .left = true}, BUILDS | TIMES, remark},
    {{0}, 0, NULL},
};

jb_table_kind jb_table_kind_of(const jb_results *results, const jb_spec_group *spec)
{
    jb_table_kind kind =
        jb_string_equal(results->environment.command, "run") ? JB_TABLE_TIMES : JB_TABLE_PLAN;
    JB_EACH (point, spec->points) {
        jb_table_kind own = (*point)->time_us                       ? JB_TABLE_TIMES
                            : (*point)->status != JB_STATUS_PLANNED ? JB_TABLE_BUILDS
                                                                    : JB_TABLE_PLAN;
        kind = own > kind ? own : kind;
    }
    return kind;
}
