#include "report/section.h"

#include <string.h>

#include "report/calls.h"
#include "report/checks.h"
#include "report/identical.h"
#include "report/selftest.h"
#include "report/verdict.h"
#include "report/words.h"
#include "results/parity.h"
#include "results/selftest.h"

enum { MOST_LEADERS = 10, SHORT_PROBLEM = 20, MOST_FULL_VERDICTS = 3, MESSAGES_A_SENTENCE = 4 };

const jb_detail jb_detail_all = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};

typedef struct builder {
    jb_arena *arena;
    const jb_spec_group *spec;
    const jb_detail *detail;
    jb_section *section;
    size_t rows, hidden;
    bool has_marks;
} builder;

const char *jb_report_left_out(jb_arena *arena, size_t count, const char *what)
{
    return jb_string_printf(arena, "... and %s; --all shows %s.",
                            jb_words_plural(arena, count, what), count == 1 ? "it" : "them");
}

static void add_columns(builder *out)
{
    jb_grid *grid = &out->section->grid;
    JB_PUSH(out->arena, grid->columns, (jb_grid_column){.title = ""});
    JB_EACH (axis, out->spec->axes)
        if (axis->varies)
            JB_PUSH(out->arena, grid->columns, (jb_grid_column){.title = axis->name, .left = true});
    JB_EACH_POINT_COLUMN (column, out->section->kind)
        JB_PUSH(out->arena, grid->columns, column->grid);
}

// The point that a problem's comparisons all go back to.
static bool is_first_baseline(const builder *out, const jb_result *point)
{
    return !point->versus && jb_result_is_baseline(out->spec, point);
}

static void add_row(builder *out, const jb_result *point, bool marked)
{
    jb_grid_cell *cell = jb_grid_add_row(&out->section->grid);
    out->rows++;
    out->has_marks |= marked;
    *cell++ = (jb_grid_cell){marked ? "*" : NULL, JB_TONE_GOOD};
    JB_EACH (axis, out->spec->axes) {
        jb_value value = jb_result_axis(point, axis);
        if (axis->varies)
            *cell++ = (jb_grid_cell){
                value.kind == JB_VALUE_NONE ? "-" : jb_value_label(out->arena, value),
                marked ? JB_TONE_BOLD : JB_TONE_PLAIN};
    }
    JB_EACH_POINT_COLUMN (column, out->section->kind)
        *cell++ = jb_point_cell(out->arena, column, out->spec, point);
}

static size_t count_leaders(const builder *out, const jb_problem_group *problem)
{
    size_t budget = out->detail->ranked_rows, share = budget / out->spec->problems.count;
    size_t leaders = share > MOST_LEADERS ? MOST_LEADERS : share < 1 ? 1 : share;
    bool is_short = problem->points.count <= SHORT_PROBLEM && out->spec->points.count <= budget;
    // Hiding a row or two would save nothing.
    return budget == SIZE_MAX || is_short || problem->points.count <= leaders + 2
               ? problem->points.count
               : leaders;
}

static void add_ranked(builder *out, const jb_problem_group *problem)
{
    const jb_versus_record *leading = problem->points.items[0]->versus;
    size_t leaders = count_leaders(out, problem);
    for (size_t i = 0; i < problem->points.count; i++) {
        const jb_result *point = problem->points.items[i];
        if (point->status < JB_STATUS_OK && !point->parity)
            continue;
        bool is_landmark = point->regression || is_first_baseline(out, point) ||
                           (i == problem->rivals && point->time_us) ||
                           (leading && strcmp(leading->baseline, point->id) == 0);
        if ((i < leaders || is_landmark) && out->rows < out->detail->listed_rows)
            add_row(out, point, point->best && problem->rivals > 1);
        else
            out->hidden++;
    }
}

static void add_rows(builder *out)
{
    const jb_spec_group *spec = out->spec;
    jb_grid *grid = &out->section->grid;
    if (out->section->kind != JB_TABLE_TIMES) {
        for (size_t i = 0; i < spec->points.count && i < out->detail->listed_rows; i++)
            add_row(out, spec->points.items[i], false);
        out->hidden = spec->points.count - out->rows;
        return;
    }
    JB_EACH (problem, spec->problems) {
        if (grid->rows.count > 0 && *JB_LAST(grid->rows) &&
            spec->points.count > spec->problems.count)
            jb_grid_add_gap(grid);
        add_ranked(out, problem);
    }
    if (grid->rows.count > 0 && !*JB_LAST(grid->rows))
        grid->rows.count--;
}

// With several baselines in a problem, the column needs explaining.
static const char *explain_baselines(const builder *out)
{
    const char *revision = out->spec->points.items[0]->revision;
    if (revision && out->section->kind == JB_TABLE_TIMES)
        return jb_string_printf(out->arena,
                                "A point's baseline is itself at %s; theirs is the first of those.",
                                revision);
    JB_EACH (point, out->spec->points)
        if ((*point)->versus && (*point)->variant && jb_result_is_baseline(out->spec, *point))
            return jb_string_printf(out->arena,
                                    "A point's baseline is %s with the same choices; %s's own is "
                                    "its first point.",
                                    (*point)->variant, (*point)->variant);
    return NULL;
}

static void add_table(builder *out)
{
    add_columns(out);
    add_rows(out);
    jb_paragraphs *legend = &out->section->legend;
    const char *baselines = explain_baselines(out);
    if (out->hidden > 0)
        jb_paragraphs_add(out->arena, legend, JB_TONE_DIM,
                          jb_report_left_out(out->arena, out->hidden, "more point"));
    if (out->has_marks || baselines)
        jb_paragraphs_add(out->arena, legend, JB_TONE_DIM,
                          jb_string_printf(out->arena, "%s%s%s",
                                           out->has_marks ? "* is the best, or tied with it." : "",
                                           out->has_marks && baselines ? " " : "",
                                           baselines ? baselines : ""));
}

static void add_verdicts(builder *out)
{
    const jb_spec_group *spec = out->spec;
    jb_paragraphs *verdicts = &out->section->verdicts;
    bool brief = spec->problems.count > MOST_FULL_VERDICTS && out->detail->verdicts != SIZE_MAX;
    JB_EACH (problem, spec->problems)
        jb_paragraphs_add(
            out->arena, verdicts, JB_TONE_BOLD,
            (brief ? jb_verdict_in_brief : jb_verdict_of_problem)(out->arena, spec, problem));
    if (verdicts->count <= out->detail->verdicts)
        return;
    size_t more = verdicts->count - out->detail->verdicts;
    verdicts->count -= more;
    jb_paragraphs_add(out->arena, verdicts, JB_TONE_DIM,
                      jb_report_left_out(out->arena, more, "more verdict"));
}

static const char *describe_unresolved(jb_arena *arena, const jb_spec_group *spec)
{
    jb_strings facts = {0};
    JB_EACH (point, spec->points)
        JB_EACH (fact, (*point)->unresolved)
            jb_strings_add_once(arena, &facts, *fact);
    return facts.count == 0
               ? NULL
               : jb_string_printf(arena, "Unresolved without a GPU: %s. --set %s=N gives a value.",
                                  jb_strings_join(arena, facts, ", "), facts.items[0]);
}

static void add_parity_counts(jb_arena *arena, jb_paragraphs *summary, const jb_spec_group *spec)
{
    static const char *const verdicts[] = {"pass", "fail", "unavailable"};
    jb_text text = {.arena = arena};
    jb_tone tone = JB_TONE_BOLD;
    for (size_t i = 0; i < JB_COUNT(verdicts); i++) {
        size_t count = 0;
        JB_EACH (point, spec->points)
            count += (*point)->parity && jb_string_equal((*point)->parity->verdict, verdicts[i]);
        if (count == 0)
            continue;
        jb_text_printf(&text, "%s%zu %s", text.data ? ", " : "Parity: ", count, verdicts[i]);
        tone = strcmp(verdicts[i], "pass") == 0 ? tone : JB_TONE_BAD;
    }
    if (text.data)
        jb_paragraphs_add(arena, summary, tone, jb_string_printf(arena, "%s.", text.data));
}

jb_paragraphs jb_section_counts(jb_arena *arena, const jb_spec_group *spec, jb_table_kind kind)
{
    jb_paragraphs summary = {0};
    bool ran = false, failed = false;
    JB_EACH (point, spec->points) {
        ran |= (*point)->status == JB_STATUS_OK || (*point)->verify;
        failed |= jb_status_is_finding((*point)->status) || jb_result_is_weak(*point);
    }
    jb_paragraphs_add(
        arena, &summary, failed ? JB_TONE_BAD : JB_TONE_PLAIN,
        jb_string_printf(arena, "%s.%s", jb_words_statuses(arena, spec->points),
                         kind == JB_TABLE_BUILDS && !ran ? " Nothing was run or timed." : ""));
    jb_paragraphs_add(arena, &summary, JB_TONE_DOUBTFUL, describe_unresolved(arena, spec));
    add_parity_counts(arena, &summary, spec);
    return summary;
}

static void add_sentences(jb_arena *arena, jb_paragraphs *summary, jb_strings sentences,
                          size_t most, const char *what)
{
    for (size_t i = 0; i < sentences.count && i < most; i++)
        jb_paragraphs_add(arena, summary, JB_TONE_PLAIN, sentences.items[i]);
    if (sentences.count > most)
        jb_paragraphs_add(arena, summary, JB_TONE_DIM,
                          jb_report_left_out(arena, sentences.count - most, what));
}

jb_paragraphs jb_section_summary(jb_arena *arena, const jb_spec_group *spec, jb_table_kind kind,
                                 size_t most_sentences)
{
    jb_paragraphs summary = jb_section_counts(arena, spec, kind);
    jb_paragraphs_add(arena, &summary, JB_TONE_PLAIN, jb_checks_of_leaders(arena, spec));
    add_sentences(arena, &summary, jb_identical_sentences(arena, spec), most_sentences,
                  "more identical set");
    add_sentences(arena, &summary, jb_call_sentences(arena, spec), most_sentences,
                  "more host function");
    return summary;
}

const char *jb_section_title(jb_arena *arena, const jb_spec_group *spec)
{
    const char *constants = jb_words_constants(arena, spec);
    return jb_string_printf(arena, "%s: %s%s%s", spec->name,
                            jb_words_plural(arena, spec->points.count, "point"),
                            constants ? "; " : "", constants ? constants : "");
}

jb_section jb_section_make(jb_arena *arena, const jb_results *results, const jb_spec_group *spec,
                           const jb_detail *detail)
{
    jb_section section = {
        .kind = jb_table_kind_of(results, spec),
        .title = jb_section_title(arena, spec),
        .grid = {.arena = arena},
        .failures = jb_messages_of_failures(arena, spec),
    };
    builder out = {.arena = arena, .spec = spec, .detail = detail, .section = &section};
    add_table(&out);
    add_verdicts(&out);
    section.summary =
        jb_section_summary(arena, spec, section.kind, detail->messages / MESSAGES_A_SENTENCE);
    if (section.failures.count > detail->messages) {
        section.more_failures =
            jb_report_left_out(arena, section.failures.count - detail->messages, "more message");
        section.failures.count = detail->messages;
    }
    return section;
}

static const char *explain_near_l2(jb_arena *arena, const jb_results *results)
{
    JB_EACH (point, results->points)
        if ((*point)->rates && (*point)->rates->near_l2)
            return jb_string_printf(arena,
                                    "~ marks a working set under 10 times the L2's %d MiB: that "
                                    "share of peak is not DRAM bandwidth alone.",
                                    (int)(results->environment.l2_bytes >> 20));
    return NULL;
}

jb_paragraphs jb_report_notes(jb_arena *arena, const jb_results *results)
{
    jb_paragraphs notes = {0};
    jb_paragraphs_add(arena, &notes, JB_TONE_DIM, explain_near_l2(arena, results));
    JB_EACH (note, results->notes)
        jb_paragraphs_add(arena, &notes, JB_TONE_PLAIN, *note);
    jb_paragraphs selftest =
        jb_results_are_selftest(results) ? jb_selftest_summary(arena, results) : (jb_paragraphs){0};
    JB_EACH (paragraph, selftest)
        JB_PUSH(arena, notes, *paragraph);
    if (results->points.count == 0)
        jb_paragraphs_add(arena, &notes, JB_TONE_DOUBTFUL, "There are no points.");
    if (!results->complete)
        jb_paragraphs_add(arena, &notes, JB_TONE_DOUBTFUL,
                          "Incomplete: some points were not finished, and a problem that was cut "
                          "short has no winner.");
    return notes;
}

jb_strings jb_report_warnings(jb_arena *arena, const jb_results *results, const jb_groups *groups,
                              size_t most)
{
    jb_strings all = {0};
    JB_EACH (warning, results->warnings)
        JB_PUSH(arena, all, *warning);
    jb_strings own = jb_messages_of_warnings(arena, groups);
    for (size_t i = 0; i < own.count && i < most; i++)
        JB_PUSH(arena, all, own.items[i]);
    if (own.count > most)
        JB_PUSH(arena, all,
                jb_string_printf(arena, "%s, which --json lists for each point",
                                 jb_words_plural(arena, own.count - most, "more warning")));
    return all;
}
