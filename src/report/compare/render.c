#include "report/compare/render.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "report/junit.h"
#include "report/markdown.h"
#include "report/section.h"
#include "report/verdict.h"
#include "report/words.h"

enum { MOST_OF_A_KIND = 30, MOST_LOGS = 10, MOST_LOG_BYTES = 1500 };

typedef struct account {
    jb_grid grid;
    JB_LIST(const jb_change *) explained;
    jb_paragraphs legend, notes, verdict;
} account;

static const char *name_of(jb_arena *arena, const jb_change *change)
{
    const char *label = jb_result_label(arena, change->spec, change->point, true);
    return label == change->spec->name
               ? label
               : jb_string_printf(arena, "%s %s", change->spec->name, label);
}

static const char *state_of(jb_arena *arena, const jb_result *point)
{
    if (!point)
        return "-";
    if (jb_result_fails_parity(point))
        return "parity fail";
    if (jb_result_lacks_parity(point))
        return "parity unavailable";
    if (jb_result_is_weak(point))
        return "weak";
    return point->status == JB_STATUS_OK && point->time_us
               ? jb_words_time(arena, point->time_us->median)
               : jb_status_names[point->status];
}

static const char *check_of(const jb_result *point)
{
    if (point->yardstick)
        return "'verify: false'";
    return point->verify && point->verify->against ? point->verify->against : "a check";
}

// NULL unless the row leaves something to say.
static const char *why_regressed(jb_arena *arena, const jb_change *change)
{
    const jb_result *point = change->point;
    if (change->kind == JB_CHANGE_UNCHECKED)
        return jb_string_printf(arena, "What its outputs are checked against went from %s to %s.",
                                check_of(change->before), check_of(point));
    if (change->kind == JB_CHANGE_UNTIMED)
        return point->message ? point->message
                              : "It launches nothing that is timed; is its grid empty?";
    if (change->kind != JB_CHANGE_BROKEN)
        return NULL;
    if (jb_status_is_finding(point->status))
        return point->message ? point->message : "";
    if (point->regression)
        return point->regression;
    return jb_result_is_weak(point) ? point->verify->weak : jb_verdict_of_parity(arena, point);
}

// A time that moved with the same code points to the machine, or to the launch or the data.
static const char *code_change(jb_arena *arena, const jb_change *change)
{
    const jb_build_record *before = change->before ? change->before->build : NULL,
                          *after = change->after ? change->after->build : NULL;
    if (!before || !after)
        return NULL;
    jb_strings resources = jb_resources_changes(arena, before, after);
    if (resources.count > 0)
        return jb_strings_join(arena, resources, ", ");
    if (!before->code_hash || !after->code_hash)
        return NULL;
    return strcmp(before->code_hash, after->code_hash) == 0 ? "same" : "changed";
}

static jb_tone tone_of(const jb_change *change)
{
    if (change->regression)
        return JB_TONE_BAD;
    if (change->kind == JB_CHANGE_FASTER || change->kind == JB_CHANGE_FIXED)
        return JB_TONE_GOOD;
    return change->kind >= JB_CHANGE_RESOURCES ? JB_TONE_PLAIN : JB_TONE_DOUBTFUL;
}

static void add_row(jb_grid *grid, const jb_change *change)
{
    jb_arena *arena = grid->arena;
    jb_tone tone = tone_of(change);
    const jb_grid_cell cells[] = {{jb_change_names[change->kind], tone},
                                  {name_of(arena, change)},
                                  {state_of(arena, change->before)},
                                  {state_of(arena, change->after)},
                                  {jb_words_change(arena, change->ratio), tone},
                                  {code_change(arena, change)}};
    memcpy(jb_grid_add_row(grid), cells, sizeof cells);
}

static void add_verdict(jb_arena *arena, account *out, const jb_changes *changes)
{
    jb_text counts = {.arena = arena};
    for (int kind = 0; kind < JB_CHANGE_COUNT; kind++)
        if (changes->counts[kind] > 0)
            jb_text_printf(&counts, "%s%zu %s", counts.data ? ", " : "", changes->counts[kind],
                           jb_change_names[kind]);
    const char *opening = changes->regressions
                              ? jb_words_plural(arena, changes->regressions, "regression")
                              : "No regression";
    jb_paragraphs_add(arena, &out->verdict, changes->regressions ? JB_TONE_BAD : JB_TONE_GOOD,
                      jb_string_printf(arena, "%s at a threshold of %g%%: %s.%s", opening,
                                       100 * changes->gate.threshold,
                                       counts.data ? counts.data : "no points",
                                       changes->timed ? "" : " No times were compared."));
}

static account make_account(jb_arena *arena, const jb_changes *changes, bool all)
{
    static const jb_grid_column columns[] = {{.title = "", .left = true},
                                             {.title = "point", .left = true},
                                             {.title = "old"},
                                             {.title = "new"},
                                             {.title = "change"},
                                             {.title = "code", .left = true}};
    account out = {.grid = {.arena = arena}};
    for (size_t i = 0; i < JB_COUNT(columns); i++)
        JB_PUSH(arena, out.grid.columns, columns[i]);
    size_t seen[JB_CHANGE_COUNT] = {0}, hidden = 0;
    JB_EACH (change, changes->all) {
        if (all || (change->kind != JB_CHANGE_NONE && seen[change->kind]++ < MOST_OF_A_KIND))
            add_row(&out.grid, change);
        else
            hidden += change->kind != JB_CHANGE_NONE;
        if ((all || out.explained.count < MOST_LOGS) && why_regressed(arena, change))
            JB_PUSH(arena, out.explained, change);
    }
    if (hidden > 0)
        jb_paragraphs_add(arena, &out.legend, JB_TONE_DIM,
                          jb_report_left_out(arena, hidden, "more point"));
    if (changes->counts[JB_CHANGE_MISSING] > 0 && !changes->gate.allow_missing)
        jb_paragraphs_add(arena, &out.legend, JB_TONE_DIM,
                          "--allow-missing accepts points that were taken out on purpose.");
    JB_EACH (obstacle, changes->obstacles)
        jb_paragraphs_add(arena, &out.notes, JB_TONE_DOUBTFUL,
                          jb_string_printf(arena, "Compared by force, though %s.", *obstacle));
    JB_EACH (note, changes->notes)
        jb_paragraphs_add(arena, &out.notes, JB_TONE_PLAIN,
                          jb_string_printf(arena, "Note: %s.", *note));
    add_verdict(arena, &out, changes);
    return out;
}

void jb_changes_write_table(FILE *stream, const jb_changes *changes, bool all)
{
    jb_arena arena = {0};
    jb_terminal terminal = jb_terminal_for(stream);
    account out = make_account(&arena, changes, all);
    if (out.grid.rows.count > 0) {
        jb_grid_print(&out.grid, &terminal);
        jb_terminal_paragraphs(&terminal, out.legend);
        fputc('\n', stream);
    }
    JB_EACH (change, out.explained) {
        jb_terminal_paragraph(&terminal, JB_TONE_BAD, 0,
                              jb_string_printf(&arena, "%s: %s",
                                               (*change)->kind == JB_CHANGE_BROKEN
                                                   ? state_of(&arena, (*change)->point)
                                                   : jb_change_names[(*change)->kind],
                                               name_of(&arena, *change)));
        jb_terminal_paragraph(&terminal, JB_TONE_PLAIN, 2, why_regressed(&arena, *change));
    }
    fputs(out.explained.count ? "\n" : "", stream);
    jb_terminal_paragraphs(&terminal, out.notes);
    jb_terminal_paragraphs(&terminal, out.verdict);
    jb_arena_free(&arena);
}

void jb_changes_write_markdown(FILE *stream, const jb_changes *changes, bool all)
{
    jb_arena arena = {0};
    jb_text page = {.arena = &arena};
    account out = make_account(&arena, changes, all);
    jb_markdown_paragraphs(&page, out.verdict);
    jb_markdown_table(&page, &out.grid, JB_TONE_BAD);
    jb_markdown_paragraphs(&page, out.legend);
    JB_EACH (change, out.explained)
        jb_markdown_log(&page, name_of(&arena, *change), why_regressed(&arena, *change),
                        all ? SIZE_MAX : MOST_LOG_BYTES);
    jb_paragraphs_add(&arena, &out.notes, JB_TONE_DIM,
                      jb_words_environment(&arena, changes->after));
    jb_markdown_paragraphs(&page, out.notes);
    fputs(page.data, stream);
    jb_arena_free(&arena);
}

static jb_test_case make_case(jb_arena *arena, const jb_change *change)
{
    const char *why = change->kind == JB_CHANGE_SPILLING || change->kind == JB_CHANGE_RESOURCES
                          ? code_change(arena, change)
                          : why_regressed(arena, change);
    const char *story =
        jb_string_printf(arena, "%s: %s to %s%s%s%s%s", jb_change_names[change->kind],
                         state_of(arena, change->before), state_of(arena, change->after),
                         isnan(change->ratio) ? "" : ", ", jb_words_change(arena, change->ratio),
                         why ? "\n" : "", why ? why : "");
    bool unjudged = tone_of(change) == JB_TONE_DOUBTFUL || !change->before || !change->after;
    jb_test_case test = jb_test_case_of(arena, change->spec, change->point);
    test.outcome = unjudged ? JB_CASE_SKIPPED : JB_CASE_PASSED;
    if (change->regression)
        test.outcome = JB_CASE_FAILED;
    test.type = jb_change_names[change->kind];
    test.message = story;
    test.output = test.outcome == JB_CASE_PASSED ? story : NULL;
    return test;
}

void jb_changes_write_junit(FILE *stream, const jb_changes *changes, bool all)
{
    (void)all;
    jb_arena arena = {0};
    jb_test_suites suites = {0};
    JB_EACH (change, changes->all) {
        size_t at = 0;
        while (at < suites.count && suites.items[at].name != change->spec->name)
            at++;
        if (at == suites.count)
            JB_PUSH(&arena, suites, (jb_test_suite){.name = change->spec->name});
        JB_PUSH(&arena, suites.items[at].cases, make_case(&arena, change));
    }
    jb_junit_print(stream, suites);
    jb_arena_free(&arena);
}

static json_t *side_json(const jb_result *point)
{
    return !point ? json_null()
                  : json_pack("{s:s, s:o}", "status", jb_status_names[point->status], "median_us",
                              jb_json_real(point->time_us ? point->time_us->median : NAN));
}

static json_t *strings_json(jb_strings strings)
{
    json_t *list = jb_memory_checked(json_array());
    JB_EACH (string, strings)
        jb_json_append(list, jb_json_string(*string));
    return list;
}

void jb_changes_write_json(FILE *stream, const jb_changes *changes, bool all)
{
    (void)all;
    jb_arena arena = {0};
    json_t *points = jb_memory_checked(json_array());
    JB_EACH (change, changes->all)
        jb_json_append(
            points,
            json_pack("{s:o, s:o, s:o, s:s, s:b, s:o, s:o, s:o}", "id",
                      jb_json_string(change->point->id), "spec", jb_json_string(change->spec->name),
                      "label",
                      jb_json_string(jb_result_full_label(&arena, change->spec, change->point)),
                      "change", jb_change_names[change->kind], "regression", change->regression,
                      "ratio", jb_json_real(change->ratio), "old", side_json(change->before), "new",
                      side_json(change->after)));
    json_t *json = jb_memory_checked(
        json_pack("{s:s, s:i, s:f, s:I, s:o, s:o, s:o}", "format", "jitbench-comparison", "version",
                  1, "threshold", changes->gate.threshold, "regressions",
                  (json_int_t)changes->regressions, "forced", strings_json(changes->obstacles),
                  "notes", strings_json(changes->notes), "points", points));
    jb_json_print_to(stream, json, JB_JSON_FLAGS | JSON_INDENT(1));
    fputc('\n', stream);
    jb_arena_free(&arena);
}
