#include "report/compare/render.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "report/junit.h"
#include "report/markdown.h"
#include "report/verdict.h"
#include "report/words.h"

enum { MOST_OF_A_KIND = 30, MOST_LOGS = 10, MOST_LOG_BYTES = 1500 };

typedef struct account {
    jb_grid grid;
    JB_LIST(const jb_change *) broken; // those whose messages are shown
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
    return point->status == JB_STATUS_OK && point->time_us
               ? jb_words_time(arena, point->time_us->median)
               : jb_status_names[point->status];
}

static const char *why_broken(jb_arena *arena, const jb_change *change)
{
    return jb_status_is_finding(change->point->status) ? change->point->message
                                                       : jb_verdict_of_parity(arena, change->point);
}

// A time that moved with the same code points to the machine, or to the launch or the data.
static const char *code_change(jb_arena *arena, const jb_change *change)
{
    const jb_build_record *before = change->before ? change->before->build : NULL,
                          *after = change->after ? change->after->build : NULL;
    if (!before || !after || !before->code_hash || !after->code_hash)
        return NULL;
    if (strcmp(before->code_hash, after->code_hash) == 0)
        return "same";
    return before->registers == after->registers || before->registers < 0 || after->registers < 0
               ? "changed"
               : jb_string_printf(arena, "regs %s to %s", jb_words_count(arena, before->registers),
                                  jb_words_count(arena, after->registers));
}

static void add_row(jb_grid *grid, const jb_change *change)
{
    jb_arena *arena = grid->arena;
    jb_tone tone = jb_change_is_regression(change) ? JB_TONE_BAD
                   : change->kind == JB_CHANGE_FASTER || change->kind == JB_CHANGE_FIXED
                       ? JB_TONE_GOOD
                   : change->kind >= JB_CHANGE_ADDED ? JB_TONE_PLAIN
                                                     : JB_TONE_DOUBTFUL;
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
    jb_paragraphs_add(
        arena, &out->verdict, changes->regressions ? JB_TONE_BAD : JB_TONE_GOOD,
        jb_string_printf(arena, "%s at a threshold of %g%%: %s.%s", opening,
                         100 * changes->threshold, counts.data ? counts.data : "no points",
                         changes->timed ? "" : " No point has a time in both files."));
}

static account make_account(jb_arena *arena, const jb_changes *changes, bool all)
{
    static const jb_grid_column columns[] = {{.title = "", .left = true},
                                             {.title = "point", .left = true},
                                             {.title = "old"},
                                             {.title = "new"},
                                             {.title = "change"},
                                             {.title = "code"}};
    account out = {.grid = {.arena = arena}};
    for (size_t i = 0; i < JB_COUNT(columns); i++)
        JB_PUSH(arena, out.grid.columns, columns[i]);
    size_t seen[JB_CHANGE_COUNT] = {0}, hidden = 0;
    JB_EACH (change, changes->all) {
        if (all || (change->kind != JB_CHANGE_NONE && seen[change->kind]++ < MOST_OF_A_KIND))
            add_row(&out.grid, change);
        else
            hidden += change->kind != JB_CHANGE_NONE;
        if (change->kind == JB_CHANGE_BROKEN && (all || out.broken.count < MOST_LOGS))
            JB_PUSH(arena, out.broken, change);
    }
    if (hidden > 0)
        jb_paragraphs_add(arena, &out.legend, JB_TONE_DIM,
                          jb_string_printf(arena, "... and %zu more; --all shows them.", hidden));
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
    JB_EACH (change, out.broken) {
        jb_terminal_paragraph(&terminal, JB_TONE_BAD, 0,
                              jb_string_printf(&arena, "%s: %s", state_of(&arena, (*change)->point),
                                               name_of(&arena, *change)));
        jb_terminal_paragraph(&terminal, JB_TONE_PLAIN, 2, why_broken(&arena, *change));
    }
    fputs(out.broken.count ? "\n" : "", stream);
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
    JB_EACH (change, out.broken)
        jb_markdown_log(&page, name_of(&arena, *change), why_broken(&arena, *change),
                        all ? SIZE_MAX : MOST_LOG_BYTES);
    jb_paragraphs_add(&arena, &out.notes, JB_TONE_DIM,
                      jb_words_environment(&arena, changes->after));
    jb_markdown_paragraphs(&page, out.notes);
    fputs(page.data, stream);
    jb_arena_free(&arena);
}

static jb_test_case make_case(jb_arena *arena, const jb_change *change)
{
    const char *why = change->kind == JB_CHANGE_BROKEN ? why_broken(arena, change) : NULL;
    const char *story =
        jb_string_printf(arena, "%s: %s to %s%s%s%s%s", jb_change_names[change->kind],
                         state_of(arena, change->before), state_of(arena, change->after),
                         isnan(change->ratio) ? "" : ", ", jb_words_change(arena, change->ratio),
                         why ? "\n" : "", why ? why : "");
    bool unjudged = change->kind == JB_CHANGE_UNTIMED ||
                    (change->kind >= JB_CHANGE_FAILING && change->kind != JB_CHANGE_NONE);
    jb_test_case test = jb_test_case_of(arena, change->spec, change->point);
    test.outcome = jb_change_is_regression(change) ? JB_CASE_FAILED
                   : unjudged                      ? JB_CASE_SKIPPED
                                                   : JB_CASE_PASSED;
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
                      "change", jb_change_names[change->kind], "regression",
                      jb_change_is_regression(change), "ratio", jb_json_real(change->ratio), "old",
                      side_json(change->before), "new", side_json(change->after)));
    json_t *json = jb_memory_checked(json_pack(
        "{s:s, s:i, s:f, s:I, s:o, s:o, s:o}", "format", "jitbench-comparison", "version", 1,
        "threshold", changes->threshold, "regressions", (json_int_t)changes->regressions, "forced",
        strings_json(changes->obstacles), "notes", strings_json(changes->notes), "points", points));
    jb_json_print_to(stream, json, JB_JSON_FLAGS | JSON_INDENT(1));
    fputc('\n', stream);
    jb_arena_free(&arena);
}
