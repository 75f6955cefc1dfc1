#include "report/table.h"

#include <string.h>

#include "report/columns.h"
#include "report/words.h"

enum { LEADERS = 10, SHORT_PROBLEM = 20, MOST_FAILURES = 20, MOST_NAMED = 3, MOST_SENTENCES = 6 };

typedef struct report {
    jb_arena arena;
    jb_terminal terminal;
    const jb_results *results;
    jb_groups groups;
    bool all;
} report;

static void say(const report *out, jb_tone tone, const char *text)
{
    if (text)
        jb_terminal_paragraph(&out->terminal, tone, 0, text);
}

static void blank_line(const report *out)
{
    fputc('\n', out->terminal.stream);
}

static void print_heading(report *out, const jb_spec_group *spec)
{
    jb_text text = {.arena = &out->arena};
    jb_text_printf(&text, "%s: %zu point%s", spec->name, spec->points.count,
                   spec->points.count == 1 ? "" : "s");
    const char *lead = "; ";
    JB_EACH (axis, spec->axes) {
        jb_value value = jb_result_axis(spec->points.items[0], axis);
        if (axis->varies || value.kind == JB_VALUE_NONE ||
            jb_value_equal(value, jb_value_word("default")))
            continue;
        jb_text_printf(&text, "%s%s=%s", lead, axis->name, jb_value_label(&out->arena, value));
        lead = " ";
    }
    say(out, JB_TONE_BOLD, text.data);
}

static void add_columns(jb_grid *grid, const jb_spec_group *spec, jb_table_kind kind)
{
    JB_PUSH(grid->arena, grid->columns, (jb_grid_column){.title = ""});
    JB_EACH (axis, spec->axes)
        if (axis->varies)
            JB_PUSH(grid->arena, grid->columns,
                    (jb_grid_column){.title = axis->name, .left = true});
    for (const jb_point_column *column = jb_point_columns; column->cell; column++)
        if (column->kinds & kind)
            JB_PUSH(grid->arena, grid->columns, column->grid);
}

static void add_row(jb_grid *grid, const jb_spec_group *spec, jb_table_kind kind,
                    const jb_result *point, bool contested, bool is_baseline)
{
    jb_grid_cell *cell = jb_grid_add_row(grid);
    bool marked = point->best && contested;
    *cell++ = (jb_grid_cell){marked ? "*" : NULL, JB_TONE_GOOD};
    JB_EACH (axis, spec->axes) {
        jb_value value = jb_result_axis(point, axis);
        if (axis->varies)
            *cell++ = (jb_grid_cell){
                value.kind == JB_VALUE_NONE ? "-" : jb_value_label(grid->arena, value),
                marked ? JB_TONE_BOLD : JB_TONE_PLAIN};
    }
    for (const jb_point_column *column = jb_point_columns; column->cell; column++) {
        if (!(column->kinds & kind))
            continue;
        *cell = column->cell(grid->arena, point);
        if (is_baseline && !point->versus && strcmp(column->grid.title, "vs baseline") == 0)
            *cell = (jb_grid_cell){"baseline", JB_TONE_DIM};
        cell++;
    }
}

// Returns how many points it left out.
static size_t add_problem(report *out, jb_grid *grid, const jb_spec_group *spec,
                          const jb_problem_group *problem, jb_table_kind kind)
{
    jb_map baselines = {0};
    JB_EACH (point, problem->points)
        if ((*point)->versus)
            jb_map_put(&out->arena, &baselines, jb_hash_of_string((*point)->versus->baseline),
                       *point);
    const jb_versus_record *leading = problem->points.items[0]->versus;
    bool cut = kind == JB_TABLE_TIMES && !out->all && problem->points.count > SHORT_PROBLEM;
    bool contested = problem->points.count > 1 && problem->points.items[1]->time_us;
    size_t hidden = 0;
    for (size_t i = 0; i < problem->points.count; i++) {
        const jb_result *point = problem->points.items[i];
        bool is_baseline = jb_map_get(&baselines, jb_hash_of_string(point->id));
        bool unfinished = kind == JB_TABLE_TIMES && point->status < JB_STATUS_OK;
        bool shown = !cut || i < LEADERS || (is_baseline && !point->versus) ||
                     (leading && strcmp(leading->baseline, point->id) == 0);
        if (shown && !unfinished)
            add_row(grid, spec, kind, point, contested, is_baseline);
        hidden += !shown && !unfinished;
    }
    return hidden;
}

static void print_points(report *out, const jb_spec_group *spec, jb_table_kind kind)
{
    jb_grid grid = {.arena = &out->arena};
    add_columns(&grid, spec, kind);
    size_t hidden = 0;
    JB_EACH (problem, spec->problems) {
        if (grid.rows.count > 0 && *JB_LAST(grid.rows) && kind == JB_TABLE_TIMES &&
            spec->points.count > spec->problems.count)
            jb_grid_add_gap(&grid);
        hidden += add_problem(out, &grid, spec, problem, kind);
    }
    if (grid.rows.count == 0)
        return;
    blank_line(out);
    jb_grid_print(&grid, &out->terminal);
    if (hidden > 0)
        say(out, JB_TONE_DIM,
            jb_string_printf(&out->arena, "... and %zu more; --all shows them", hidden));
}

// Points that have one thing to say, so that it is said once.
typedef struct gathering {
    const char *text;
    jb_status status;
    jb_strings names; // the first few
    size_t count;
} gathering;

typedef struct gatherings {
    jb_map by_text;
    JB_LIST(gathering *) all;
} gatherings;

static void gather(jb_arena *arena, gatherings *list, const char *text, jb_status status,
                   const jb_spec_group *spec, const jb_result *point)
{
    jb_hash key = jb_hash_of_string(text);
    jb_hash_add_int(&key, status);
    gathering *group = jb_map_get(&list->by_text, key);
    if (!group) {
        group = JB_NEW(arena, gathering);
        *group = (gathering){.text = text, .status = status};
        jb_map_put(arena, &list->by_text, key, group);
        JB_PUSH(arena, list->all, group);
    }
    if (group->count++ < MOST_NAMED)
        JB_PUSH(arena, group->names, jb_result_label(arena, spec, point, true));
}

static const char *name_gathering(jb_arena *arena, const gathering *group)
{
    const char *names = jb_strings_join(arena, group->names, "; ");
    return group->count > MOST_NAMED
               ? jb_string_printf(arena, "%s; and %zu more", names, group->count - MOST_NAMED)
               : names;
}

static void print_failures(report *out, const jb_spec_group *spec)
{
    jb_arena *arena = &out->arena;
    gatherings failures = {0};
    for (int findings = 1; findings >= 0; findings--)
        JB_EACH (point, spec->points)
            if ((*point)->status > JB_STATUS_OK &&
                jb_status_is_finding((*point)->status) == findings)
                gather(arena, &failures, (*point)->message ? (*point)->message : "",
                       (*point)->status, spec, *point);
    if (failures.all.count > 0)
        blank_line(out);
    for (size_t i = 0; i < failures.all.count; i++) {
        const gathering *group = failures.all.items[i];
        if (i == MOST_FAILURES && !out->all) {
            say(out, JB_TONE_DIM,
                jb_string_printf(arena, "... and %zu more messages; --all shows them",
                                 failures.all.count - i));
            break;
        }
        say(out, jb_status_is_finding(group->status) ? JB_TONE_BAD : JB_TONE_DOUBTFUL,
            jb_string_printf(arena, "%s: %s", jb_status_names[group->status],
                             name_gathering(arena, group)));
        jb_terminal_paragraph(&out->terminal, JB_TONE_PLAIN, 2, group->text);
    }
}

static void print_unresolved(report *out, const jb_spec_group *spec)
{
    jb_strings facts = {0};
    JB_EACH (point, spec->points)
        JB_EACH (fact, (*point)->unresolved)
            if (jb_strings_find(facts, *fact) < 0)
                JB_PUSH(&out->arena, facts, *fact);
    if (facts.count > 0)
        say(out, JB_TONE_DOUBTFUL,
            jb_string_printf(&out->arena, "Unresolved without a GPU: %s. --set %s=N gives a value.",
                             jb_strings_join(&out->arena, facts, ", "), facts.items[0]));
}

static void print_summary(report *out, const jb_spec_group *spec, jb_table_kind kind)
{
    jb_arena *arena = &out->arena;
    const char *verification = jb_words_verification(arena, spec);
    blank_line(out);
    say(out, JB_TONE_PLAIN,
        jb_string_printf(arena, "%s%s%s%s.%s", jb_words_statuses(arena, spec->points),
                         verification ? " (" : "", verification ? verification : "",
                         verification ? ")" : "",
                         kind == JB_TABLE_BUILDS ? " Nothing was run or timed." : ""));
    print_unresolved(out, spec);
    jb_strings identical = jb_words_identical(arena, &out->groups, spec);
    for (size_t i = 0; i < identical.count && (out->all || i < MOST_SENTENCES); i++)
        say(out, JB_TONE_PLAIN, identical.items[i]);
    if (!out->all && identical.count > MOST_SENTENCES)
        say(out, JB_TONE_DIM,
            jb_string_printf(arena, "... and %zu more identical groups; --all shows them",
                             identical.count - MOST_SENTENCES));
    JB_EACH (problem, spec->problems)
        say(out, JB_TONE_BOLD, jb_words_verdict(arena, spec, problem));
}

static void print_environment(report *out)
{
    const jb_environment_record *environment = &out->results->environment;
    const char *timer = jb_string_equal(environment->timer, "events")
                            ? "events (times include the events' overhead)"
                            : environment->timer;
    const char *const parts[][2] = {{"", environment->gpu},
                                    {"driver ", environment->driver},
                                    {"NVRTC ", environment->nvrtc},
                                    {"nvcc ", environment->nvcc},
                                    {"timer: ", timer}};
    jb_text text = {.arena = &out->arena};
    for (size_t i = 0; i < JB_COUNT(parts); i++) {
        if (parts[i][1]) {
            jb_text_separate(&text, ", ");
            jb_text_printf(&text, "%s%s", parts[i][0], parts[i][1]);
        }
    }
    say(out, JB_TONE_DIM, text.data);
    if (text.data)
        blank_line(out);
}

void jb_table_write(FILE *stream, const jb_results *results, bool all)
{
    report out = {.terminal = jb_terminal_for(stream), .results = results, .all = all};
    out.groups = jb_results_group(&out.arena, results);
    print_environment(&out);
    JB_EACH (spec, out.groups.specs) {
        jb_table_kind kind = jb_table_kind_of(results, spec);
        if (spec > out.groups.specs.items)
            blank_line(&out);
        print_heading(&out, spec);
        print_points(&out, spec, kind);
        print_failures(&out, spec);
        print_summary(&out, spec, kind);
    }
    JB_EACH (note, results->notes)
        say(&out, JB_TONE_PLAIN, *note);
    if (!results->complete)
        say(&out, JB_TONE_DOUBTFUL,
            "Incomplete: only finished points are shown, and a problem that was cut short has no "
            "winner.");
    jb_arena_free(&out.arena);
}

void jb_warnings_print(const jb_results *results)
{
    jb_arena arena = {0};
    jb_groups groups = jb_results_group(&arena, results);
    JB_EACH (warning, results->warnings)
        jb_warn("%s", jb_string_printable(&arena, *warning));
    JB_EACH (spec, groups.specs) {
        gatherings warnings = {0};
        JB_EACH (point, spec->points)
            JB_EACH (warning, (*point)->warnings)
                gather(&arena, &warnings, *warning, JB_STATUS_OK, spec, *point);
        for (size_t i = 0; i < warnings.all.count && i < MOST_FAILURES; i++) {
            const gathering *group = warnings.all.items[i];
            const char *whom =
                group->count == spec->points.count
                    ? ""
                    : jb_string_printf(&arena, " (%s)", name_gathering(&arena, group));
            jb_warn("%s",
                    jb_string_printable(&arena, jb_string_printf(&arena, "%s%s: %s", spec->name,
                                                                 whom, group->text)));
        }
    }
    jb_arena_free(&arena);
}
