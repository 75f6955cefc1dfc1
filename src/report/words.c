#include "report/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_NAMED = 4 };

const char *jb_words_figure(jb_arena *arena, double value)
{
    if (!isfinite(value))
        return "";
    double size = fabs(value);
    return jb_string_printf(arena, "%.*f",
                            size >= 999.95 || size == 0 ? 0
                            : size >= 99.995            ? 1
                            : size >= 0.1               ? 2
                            : size >= 1e-3              ? 4
                                                        : 6,
                            value);
}

const char *jb_words_time(jb_arena *arena, double microseconds)
{
    if (isnan(microseconds))
        return "";
    if (microseconds < 1e3)
        return jb_string_printf(arena, "%s us", jb_words_figure(arena, microseconds));
    double scaled = microseconds / (microseconds < 1e6 ? 1e3 : 1e6);
    return jb_string_printf(arena, "%.*f %s",
                            scaled < 10    ? 3
                            : scaled < 100 ? 2
                                           : 1,
                            scaled, microseconds < 1e6 ? "ms" : "s");
}

const char *jb_words_prefixed(jb_arena *arena, double value)
{
    const char *prefix = " kMGTP";
    for (; value >= 1e3 && prefix[1]; prefix++)
        value /= 1e3;
    return isfinite(value) ? jb_string_printf(arena, "%s%.*s", jb_words_figure(arena, value),
                                              *prefix != ' ', prefix)
                           : "";
}

const char *jb_words_count(jb_arena *arena, int64_t count)
{
    return count < 0 ? "" : jb_string_printf(arena, "%" PRId64, count);
}

const char *jb_words_change(jb_arena *arena, double ratio)
{
    double percent = 100 * (ratio - 1), size = fabs(percent);
    if (!isfinite(ratio))
        return "";
    return ratio >= 2 ? jb_string_printf(arena, "%.*fx",
                                         ratio < 10    ? 2
                                         : ratio < 100 ? 1
                                                       : 0,
                                         ratio)
                      : jb_string_printf(arena, "%+.*f%%", size < 1 ? 2 : 1, percent);
}

static const char *describe_interval(jb_arena *arena, double low, double high)
{
    if (!isfinite(low) || !isfinite(high))
        return "too few samples for an interval";
    return jb_string_printf(arena, "99%% interval %s to %s", jb_words_change(arena, low),
                            jb_words_change(arena, high));
}

static const char *describe_cost(jb_arena *arena, const jb_result *point)
{
    const jb_rates_record *rates = point->rates;
    if (rates && jb_string_equal(point->rank, "bytes"))
        return jb_string_printf(arena, "%s GB/s", jb_words_figure(arena, rates->gb_per_s));
    if (rates && jb_string_equal(point->rank, "flops"))
        return jb_string_printf(arena, "%s GFLOP/s", jb_words_figure(arena, rates->gflop_per_s));
    if (rates && jb_string_equal(point->rank, "items"))
        return jb_string_printf(arena, "%s items/s", jb_words_prefixed(arena, rates->items_per_s));
    return jb_words_time(arena, point->time_us->median);
}

// "a, b and 3 more".
static const char *list_names(jb_arena *arena, jb_strings names)
{
    size_t named = names.count > MOST_NAMED + 1 ? MOST_NAMED : names.count - 1;
    const char *last = names.count > MOST_NAMED + 1
                           ? jb_string_printf(arena, "%zu more", names.count - named)
                           : *JB_LAST(names);
    return named == 0
               ? last
               : jb_string_printf(arena, "%s and %s",
                                  jb_strings_join(arena, (jb_strings){names.items, named, 0}, ", "),
                                  last);
}

static void add_ties(jb_text *text, const jb_spec_group *spec, const jb_problem_group *problem)
{
    jb_arena *arena = text->arena;
    jb_strings same = {0}, unclear = {0};
    JB_EACH (each, problem->points) {
        if (!(*each)->best || *each == problem->leader)
            continue;
        jb_strings *names =
            (*each)->versus_leader && (*each)->versus_leader->verdict == JB_VERDICT_SAME ? &same
                                                                                         : &unclear;
        JB_PUSH(arena, *names, jb_result_label(arena, spec, *each, false));
    }
    jb_value margin = jb_settings_get(problem->leader->measure, "margin");
    if (same.count > 0)
        jb_text_printf(text, " It ties with %s, within the %g%% margin.", list_names(arena, same),
                       100 * jb_value_to_real(margin));
    if (unclear.count > 0)
        jb_text_printf(text, " It could not be told apart from %s in the time allowed.",
                       list_names(arena, unclear));
}

// The nearest point that is not tied, and was measured against the leader.
static void add_lead(jb_text *text, const jb_spec_group *spec, const jb_problem_group *problem)
{
    JB_EACH (each, problem->points) {
        const jb_versus_record *versus = (*each)->versus_leader;
        if ((*each)->best || !versus)
            continue;
        jb_text_printf(text, " The next, %s, costs %s (%s).",
                       jb_result_label(text->arena, spec, *each, false),
                       jb_words_change(text->arena, versus->ratio),
                       describe_interval(text->arena, versus->low, versus->high));
        return;
    }
}

static void add_baseline(jb_text *text, const jb_spec_group *spec, const jb_problem_group *problem)
{
    const jb_versus_record *versus = problem->leader->versus;
    JB_EACH (each, problem->points)
        if (versus && strcmp((*each)->id, versus->baseline) == 0)
            jb_text_printf(text, " Against the baseline, %s, it is %s: %s (%s).",
                           jb_result_label(text->arena, spec, *each, false),
                           versus->verdict == JB_VERDICT_SAME ? "the same"
                                                              : jb_verdict_names[versus->verdict],
                           jb_words_change(text->arena, versus->ratio),
                           describe_interval(text->arena, versus->low, versus->high));
}

const char *jb_words_verdict(jb_arena *arena, const jb_spec_group *spec,
                             const jb_problem_group *problem)
{
    const jb_result *leader = problem->leader;
    if (!leader || problem->points.count < 2 || !problem->points.items[1]->time_us)
        return NULL;
    jb_text text = {.arena = arena};
    const char *sizes = jb_problem_label(arena, spec, problem);
    jb_text_printf(&text, "%s%s%s %s at %s.", sizes, *sizes ? ": " : "",
                   jb_result_label(arena, spec, leader, false),
                   problem->points.items[1]->best ? "leads" : "wins", describe_cost(arena, leader));
    add_ties(&text, spec, problem);
    add_lead(&text, spec, problem);
    add_baseline(&text, spec, problem);
    return text.data;
}

jb_strings jb_words_identical(jb_arena *arena, const jb_groups *groups, const jb_spec_group *spec)
{
    jb_map twins = {0};
    jb_strings sentences = {0};
    JB_EACH (point, spec->points) {
        const jb_result *first =
            (*point)->identical_to ? jb_groups_find(groups, (*point)->identical_to) : NULL;
        if (!first || (*point)->status != JB_STATUS_OK)
            continue;
        jb_strings *names = jb_map_get(&twins, jb_hash_of_string(first->id));
        if (!names) {
            names = JB_NEW(arena, jb_strings);
            JB_PUSH(arena, *names, jb_result_label(arena, spec, first, false));
            jb_map_put(arena, &twins, jb_hash_of_string(first->id), names);
        }
        JB_PUSH(arena, *names, jb_result_label(arena, spec, *point, false));
    }
    jb_map said = {0};
    JB_EACH (point, spec->points) {
        const jb_strings *names = jb_map_get(&twins, jb_hash_of_string((*point)->id));
        const char *sentence = names
                                   ? jb_string_printf(arena,
                                                      "%s have identical machine code and launch: "
                                                      "what differs between them does nothing.",
                                                      list_names(arena, *names))
                                   : NULL;
        if (!sentence || jb_map_get(&said, jb_hash_of_string(sentence)))
            continue;
        jb_map_put(arena, &said, jb_hash_of_string(sentence), *point);
        JB_PUSH(arena, sentences, sentence);
    }
    return sentences;
}

const char *jb_words_verification(jb_arena *arena, const jb_spec_group *spec)
{
    static const char *const kinds[] = {"expect", "file", "reference", "baseline", "none", NULL};
    static const char *const phrases[] = {
        "verified against 'expect'",      "verified against a file",
        "verified against the reference", "compared only with the baseline's output",
        "with no values checked",         "timed as a yardstick, unverified"};
    size_t counts[JB_COUNT(phrases)] = {0};
    JB_EACH (point, spec->points) {
        int kind = (*point)->status == JB_STATUS_OK && (*point)->verify
                       ? jb_strings_find(jb_strings_of(kinds), (*point)->verify->against)
                       : -1;
        if (kind >= 0)
            counts[(*point)->yardstick ? JB_COUNT(phrases) - 1 : (size_t)kind]++;
    }
    jb_text text = {.arena = arena};
    for (size_t i = 0; i < JB_COUNT(phrases); i++) {
        if (counts[i] > 0) {
            jb_text_separate(&text, "; ");
            jb_text_printf(&text, "%zu %s", counts[i], phrases[i]);
        }
    }
    return text.data;
}

const char *jb_words_statuses(jb_arena *arena, jb_result_list points)
{
    size_t counts[JB_STATUS_COUNT] = {0};
    JB_EACH (point, points)
        counts[(*point)->status]++;
    jb_text text = {.arena = arena};
    for (int status = 0; status < JB_STATUS_COUNT; status++) {
        if (counts[status] > 0) {
            jb_text_separate(&text, ", ");
            jb_text_printf(&text, "%zu %s", counts[status], jb_status_names[status]);
        }
    }
    return jb_text_string(&text);
}
