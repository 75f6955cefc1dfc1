#include "report/selftest.h"

#include "report/words.h"
#include "results/selftest.h"

static const struct {
    const char *one;
    const char *tally; // follows "3 of 4"
} words[JB_PLANTED_COUNT] = {
    [JB_PLANTED_FAULT] = {"a planted fault", "planted faults were caught"},
    [JB_PLANTED_WEAK] = {"a check that cannot fail", "checks that cannot fail were called weak"},
    [JB_PLANTED_TWIN] = {"a twin", "twins were called neither faster nor slower"},
    [JB_PLANTED_SLOWER] = {"more work", "steps up in work were called slower"},
    [JB_PLANTED_FASTER] = {"less work", "steps down in work were called faster"},
    [JB_PLANTED_RIGHT] = {"a right kernel", "right kernels were accepted"},
};

const char *jb_selftest_outcome(jb_arena *arena, const jb_result *point)
{
    const char *outcome = jb_planted_outcome(point);
    bool is_verdict = point->versus && outcome == jb_verdict_names[point->versus->verdict];
    return is_verdict ? jb_words_comparison(arena, point->versus) : outcome;
}

const char *jb_selftest_describe(jb_arena *arena, const jb_result *point)
{
    const char *why = jb_result_is_weak(point) ? point->verify->weak : point->message;
    return jb_string_printf(arena, "%s, which came out as %s%s%s", words[jb_planted_in(point)].one,
                            jb_selftest_outcome(arena, point), why ? ": " : "", why ? why : "");
}

static void add_tally(jb_arena *arena, jb_paragraphs *summary, const jb_results *results,
                      jb_planted kind)
{
    size_t cases = 0, missed = 0;
    JB_EACH (point, results->points) {
        if ((*point)->status < JB_STATUS_OK || jb_planted_in(*point) != kind)
            continue;
        cases++;
        missed += jb_planted_is_missed(*point);
    }
    if (cases > 0)
        jb_paragraphs_add(
            arena, summary, missed ? JB_TONE_BAD : JB_TONE_PLAIN,
            jb_string_printf(arena, "%zu of %zu %s.", cases - missed, cases, words[kind].tally));
}

jb_paragraphs jb_selftest_summary(jb_arena *arena, const jb_results *results)
{
    jb_paragraphs summary = {0};
    jb_groups groups = jb_results_group(arena, results);
    JB_EACH (spec, groups.specs)
        JB_EACH (point, spec->points)
            if (jb_planted_is_missed(*point))
                jb_paragraphs_add(arena, &summary, JB_TONE_BAD,
                                  jb_string_printf(arena, "Missed: %s %s is %s", spec->name,
                                                   jb_result_label(arena, spec, *point, true),
                                                   jb_selftest_describe(arena, *point)));
    for (jb_planted kind = 0; kind < JB_PLANTED_COUNT; kind++)
        add_tally(arena, &summary, results, kind);
    bool failed = jb_results_have_finding(results);
    if (results->complete)
        jb_paragraphs_add(arena, &summary, failed ? JB_TONE_BAD : JB_TONE_GOOD,
                          failed ? "The self-test failed." : "The self-test passed.");
    return summary;
}
