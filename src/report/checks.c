#include "report/checks.h"

#include <math.h>

#include "report/words.h"

typedef struct span {
    int64_t least, most;
} span;

static void widen(span *counts, int64_t count)
{
    counts->least = count < counts->least ? count : counts->least;
    counts->most = count > counts->most ? count : counts->most;
}

// "200 executions", "8 to 200 executions".
static const char *describe_span(jb_arena *arena, span counts, const char *noun)
{
    const char *most = jb_words_plural(arena, (size_t)counts.most, noun);
    if (counts.least == counts.most)
        return most;
    return jb_string_printf(arena, "%s to %s", jb_words_count(arena, counts.least), most);
}

const char *jb_checks_of_leaders(jb_arena *arena, const jb_spec_group *spec)
{
    span launches = {INT64_MAX, 0}, inputs = {INT64_MAX, 0};
    JB_EACH (problem, spec->problems) {
        const jb_verify_record *verify = problem->leader ? problem->leader->verify : NULL;
        if (!verify || verify->launches < 1 || verify->inputs < 1 ||
            jb_string_equal(verify->against, "none"))
            continue;
        widen(&launches, verify->launches);
        widen(&inputs, verify->inputs);
    }
    if (launches.most == 0)
        return NULL;
    const char *whom = spec->problems.count > 1 ? "The leaders were" : "The leader was";
    return jb_string_printf(
        arena, "%s checked in %s, on %s of inputs.", spec->points.count == 1 ? "It was" : whom,
        describe_span(arena, launches, "execution"),
        inputs.most == 1 ? "only one set" : describe_span(arena, inputs, "set"));
}

static double error_of(const jb_result *point)
{
    return point->verify ? point->verify->rms_rel : NAN;
}

static bool is_against_baseline(const jb_result *point)
{
    return jb_string_equal(point->verify->against, "baseline");
}

// Names the fastest rival that is not less accurate.
static const char *describe_poor_leader(jb_arena *arena, const jb_spec_group *spec,
                                        const jb_problem_group *problem)
{
    const char *own = jb_words_error(arena, error_of(problem->leader));
    if (is_against_baseline(problem->leader))
        return jb_string_printf(
            arena, "Its output differs from the baseline's by %s rms, more than rounding explains.",
            own);
    for (size_t i = 1; i < problem->rivals; i++) {
        const jb_result *rival = problem->points.items[i];
        if (!isnan(error_of(rival)) && !jb_result_is_less_accurate(problem, rival))
            return jb_string_printf(arena,
                                    "It is less accurate than %s: its rms error is %s, against %s.",
                                    jb_result_label(arena, spec, rival, false), own,
                                    jb_words_error(arena, error_of(rival)));
    }
    return NULL;
}

const char *jb_checks_of_accuracy(jb_arena *arena, const jb_spec_group *spec,
                                  const jb_problem_group *problem)
{
    if (jb_result_is_less_accurate(problem, problem->leader))
        return describe_poor_leader(arena, spec, problem);
    jb_strings names = {0};
    const jb_result *worst = NULL;
    for (size_t i = 1; i < problem->rivals; i++) {
        const jb_result *rival = problem->points.items[i];
        if (!jb_result_is_less_accurate(problem, rival))
            continue;
        JB_PUSH(arena, names, jb_result_label(arena, spec, rival, false));
        if (!worst || error_of(rival) > error_of(worst))
            worst = rival;
    }
    if (!worst)
        return NULL;
    const char *whom = jb_words_list(arena, names), *error = jb_words_error(arena, error_of(worst));
    const char *bound = names.count > 1 ? "up to " : "";
    if (is_against_baseline(worst))
        return jb_string_printf(arena, "The output of %s differs from the baseline's by %s%s rms.",
                                whom, bound, error);
    return jb_string_printf(arena, "It is more accurate than %s, whose rms error is %s%s.", whom,
                            bound, error);
}
