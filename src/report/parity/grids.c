#include "report/parity/grids.h"

#include <math.h>
#include <string.h>

#include "report/words.h"

#define CELL(name) static jb_grid_cell name(jb_arena *arena, const jb_result *point)

static jb_grid_cell plain(const char *text)
{
    return (jb_grid_cell){text, JB_TONE_PLAIN};
}

static jb_grid_cell pair(jb_arena *arena, const char *ours, const char *theirs)
{
    return plain(*ours || *theirs ? jb_string_printf(arena, "%s / %s", *ours ? ours : "-",
                                                     *theirs ? theirs : "-")
                                  : NULL);
}

static jb_grid_cell resource(jb_arena *arena, int64_t ours, int64_t theirs)
{
    jb_grid_cell cell = pair(arena, jb_words_count(arena, ours), jb_words_count(arena, theirs));
    cell.tone = ours >= 0 && theirs >= 0 && ours != theirs ? JB_TONE_DOUBTFUL : JB_TONE_PLAIN;
    return cell;
}

static jb_grid_cell duration(jb_arena *arena, double our_ms, double their_ms)
{
    return pair(arena, jb_words_time(arena, 1e3 * our_ms), jb_words_time(arena, 1e3 * their_ms));
}

// A column of one member of both sides' builds.
#define BOTH(member, show)                                                                         \
    CELL(member)                                                                                   \
    {                                                                                              \
        const jb_build_record *ours = point->build, *theirs = point->parity->nvcc_build;           \
        return ours && theirs ? show(arena, ours->member, theirs->member) : plain(NULL);           \
    }

BOTH(registers, resource)
BOTH(shared_bytes, resource)
BOTH(stack_bytes, resource)
BOTH(spill_bytes, resource)
BOTH(code_bytes, resource)
BOTH(compile_ms, duration)
BOTH(load_ms, duration)
BOTH(first_launch_ms, duration)

static jb_grid_cell judged(const char *word, const char *good, const char *bad)
{
    return (jb_grid_cell){word, jb_string_equal(word, good)  ? JB_TONE_GOOD
                                : jb_string_equal(word, bad) ? JB_TONE_BAD
                                                             : JB_TONE_DOUBTFUL};
}

CELL(verdict)
{
    (void)arena;
    return judged(point->parity->verdict, "pass", "fail");
}

CELL(code)
{
    (void)arena;
    return judged(point->parity->code, "identical", "");
}

CELL(outputs)
{
    (void)arena;
    const char *word = point->parity->outputs;
    return judged(jb_string_equal(word, "within_tolerance") ? "within tolerance" : word,
                  "identical", "different");
}

CELL(differing)
{
    int64_t count = point->parity->differing_values;
    return plain(count > 0 ? jb_words_count(arena, count) : NULL);
}

CELL(ulp)
{
    double most = point->parity->max_ulp;
    return plain(isnan(most) ? NULL : jb_string_printf(arena, "%.6g", most));
}

CELL(medians)
{
    return point->time_us
               ? duration(arena, point->time_us->median / 1e3, point->parity->nvcc_median_us / 1e3)
               : plain(NULL);
}

CELL(ratio)
{
    double value = point->parity->ratio;
    return plain(isfinite(value) ? jb_string_printf(arena, "%.4f", value) : NULL);
}

CELL(interval)
{
    const jb_parity_record *record = point->parity;
    return plain(isfinite(record->high)
                     ? jb_string_printf(arena, "%.4f to %.4f", record->low, record->high)
                     : NULL);
}

CELL(overhead)
{
    return plain(jb_words_time(arena, 1e3 * point->parity->jit_ms));
}

CELL(launches)
{
    double count = point->parity->jit_launches;
    return plain(count >= 0 ? jb_string_printf(arena, "%.0f", count) : NULL);
}

static const struct column {
    jb_parity_topic topic;
    jb_grid_column grid;
    jb_grid_cell (*cell)(jb_arena *arena, const jb_result *point);
} columns[] = {
    {JB_PARITY_CODE, {.title = "parity", .left = true}, verdict},
    {JB_PARITY_CODE, {.title = "code", .left = true}, code},
    {JB_PARITY_CODE, {.title = "registers"}, registers},
    {JB_PARITY_CODE, {.title = "shared", .expendable = 1}, shared_bytes},
    {JB_PARITY_CODE, {.title = "stack", .expendable = 3}, stack_bytes},
    {JB_PARITY_CODE, {.title = "spills", .expendable = 2}, spill_bytes},
    {JB_PARITY_CODE, {.title = "code bytes"}, code_bytes},
    {JB_PARITY_RUN, {.title = "outputs", .left = true}, outputs},
    {JB_PARITY_RUN, {.title = "differing", .expendable = 2}, differing},
    {JB_PARITY_RUN, {.title = "max ULP"}, ulp},
    {JB_PARITY_RUN, {.title = "time", .expendable = 1}, medians},
    {JB_PARITY_RUN, {.title = "ratio"}, ratio},
    {JB_PARITY_RUN, {.title = "99% interval"}, interval},
    {JB_PARITY_OVERHEAD, {.title = "compile"}, compile_ms},
    {JB_PARITY_OVERHEAD, {.title = "load", .expendable = 1}, load_ms},
    {JB_PARITY_OVERHEAD, {.title = "first launch", .expendable = 2}, first_launch_ms},
    {JB_PARITY_OVERHEAD, {.title = "JIT cost"}, overhead},
    {JB_PARITY_OVERHEAD, {.title = "in launches"}, launches},
};

static void add_row(jb_grid *grid, const jb_spec_group *spec, const jb_result *point,
                    jb_parity_topic topic)
{
    jb_grid_cell *cell = jb_grid_add_row(grid);
    bool has_figure = false;
    *cell++ = plain(jb_result_label(grid->arena, spec, point, true));
    for (const struct column *column = columns; column < columns + JB_COUNT(columns); column++) {
        if (column->topic != topic)
            continue;
        *cell = column->cell(grid->arena, point);
        has_figure |= cell->text && *cell->text;
        cell++;
    }
    grid->rows.count -= !has_figure;
}

jb_grid jb_parity_grid(jb_arena *arena, const jb_spec_group *spec, jb_result_list points,
                       jb_parity_topic topic)
{
    jb_grid grid = {.arena = arena};
    JB_PUSH(arena, grid.columns, (jb_grid_column){.title = "NVRTC / nvcc", .left = true});
    for (size_t i = 0; i < JB_COUNT(columns); i++)
        if (columns[i].topic == topic)
            JB_PUSH(arena, grid.columns, columns[i].grid);
    JB_EACH (point, points)
        if ((*point)->parity)
            add_row(&grid, spec, *point, topic);
    return grid;
}

// These come first in every record, and get a column each.
enum { MAIN_FLAGS = 8, FIRST_FLAG_COLUMN = 2 };

static const char *value_of(const jb_parity_flag_record *flag, bool of_nvcc)
{
    const char *value = of_nvcc ? flag->nvcc : flag->nvrtc;
    return value ? value : "?";
}

static void add_flag_row(jb_grid *grid, const char *label, const jb_parity_record *record,
                         bool of_nvcc)
{
    jb_grid_cell *row = jb_grid_add_row(grid);
    row[0] = plain(label);
    row[1] = plain(of_nvcc ? "nvcc" : "NVRTC");
    for (size_t i = 0; i < MAIN_FLAGS; i++) {
        const jb_parity_flag_record *flag = &record->flags.items[i];
        bool differs = flag->nvcc && !jb_string_equal(flag->nvrtc, flag->nvcc);
        row[FIRST_FLAG_COLUMN + i] =
            (jb_grid_cell){value_of(flag, of_nvcc), differs ? JB_TONE_DOUBTFUL : JB_TONE_PLAIN};
    }
}

const char *jb_parity_other_flags(jb_arena *arena, const jb_parity_record *record)
{
    jb_text text = {.arena = arena};
    for (size_t i = MAIN_FLAGS; i < record->flags.count; i++) {
        const jb_parity_flag_record *flag = &record->flags.items[i];
        jb_text_separate(&text, "; ");
        jb_text_printf(&text, "%s: %s / %s", flag->name, value_of(flag, false),
                       value_of(flag, true));
    }
    return text.data;
}

static jb_hash hash_flags(const jb_parity_record *record)
{
    jb_hash hash = {0};
    for (size_t i = 0; i < MAIN_FLAGS; i++) {
        jb_hash_add_string(&hash, record->flags.items[i].nvrtc);
        jb_hash_add_string(&hash, record->flags.items[i].nvcc);
    }
    return hash;
}

typedef struct flag_group {
    const jb_result *first;
    size_t count;
} flag_group;

jb_grid jb_parity_flags_grid(jb_arena *arena, const jb_spec_group *spec, jb_result_list points)
{
    jb_grid grid = {.arena = arena};
    jb_map by_flags = {0};
    JB_LIST(flag_group *) groups = {0};
    JB_EACH (point, points) {
        if (!(*point)->parity || (*point)->parity->flags.count < MAIN_FLAGS)
            continue;
        jb_hash key = hash_flags((*point)->parity);
        flag_group *group = jb_map_get(&by_flags, key);
        if (!group) {
            group = JB_CLONE(arena, &((flag_group){*point, 0}));
            jb_map_put(arena, &by_flags, key, group);
            JB_PUSH(arena, groups, group);
        }
        group->count++;
    }
    if (!groups.items)
        return grid;
    JB_PUSH(arena, grid.columns, (jb_grid_column){.title = "", .left = true});
    JB_PUSH(arena, grid.columns, (jb_grid_column){.title = "flags", .left = true});
    for (size_t i = 0; i < MAIN_FLAGS; i++) {
        const char *name = groups.items[0]->first->parity->flags.items[i].name;
        JB_PUSH(arena, grid.columns,
                (jb_grid_column){.title = name + strspn(name, "-"), .left = true});
    }
    JB_EACH (each, groups) {
        const flag_group *group = *each;
        bool named = groups.count > 1;
        add_flag_row(&grid, named ? jb_result_label(arena, spec, group->first, true) : NULL,
                     group->first->parity, false);
        add_flag_row(&grid,
                     named && group->count > 1
                         ? jb_string_printf(arena, "and %zu more", group->count - 1)
                         : NULL,
                     group->first->parity, true);
    }
    return grid;
}
