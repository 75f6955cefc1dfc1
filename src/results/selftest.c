#include "results/selftest.h"

#include "base/text.h"

static const struct {
    const char *suffix;
    bool by_time;
    const char *outcomes[2]; // that are right
} kinds[JB_PLANTED_COUNT] = {
    [JB_PLANTED_FAULT] = {"-wrong", false, {"wrong"}},
    [JB_PLANTED_WEAK] = {"-weak", false, {"weak"}},
    [JB_PLANTED_TWIN] = {"-twin", true, {"same", "unclear"}},
    [JB_PLANTED_SLOWER] = {"-slower", true, {"slower"}},
    [JB_PLANTED_FASTER] = {"-faster", true, {"faster"}},
    [JB_PLANTED_RIGHT] = {"-ok", false, {"ok"}},
};

bool jb_results_are_selftest(const jb_results *results)
{
    return jb_string_equal(results->environment.command, "selftest");
}

jb_planted jb_planted_in(const jb_result *point)
{
    for (jb_planted kind = 0; point->variant && kind < JB_PLANTED_COUNT; kind++)
        if (jb_string_ends(point->variant, kinds[kind].suffix))
            return kind;
    return JB_PLANTED_RIGHT;
}

const char *jb_planted_outcome(const jb_result *point)
{
    if (jb_result_is_weak(point))
        return "weak";
    if (point->status != JB_STATUS_OK || !kinds[jb_planted_in(point)].by_time)
        return jb_status_names[point->status];
    return point->versus ? jb_verdict_names[point->versus->verdict] : "not compared";
}

bool jb_planted_is_missed(const jb_result *point)
{
    const char *const *right = kinds[jb_planted_in(point)].outcomes;
    const char *outcome = jb_planted_outcome(point);
    return point->status >= JB_STATUS_OK && !jb_string_equal(outcome, right[0]) &&
           !jb_string_equal(outcome, right[1]);
}
