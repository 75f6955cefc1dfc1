#include "report/verdict.h"

#include <math.h>
#include <string.h>

#include "report/checks.h"
#include "report/words.h"
#include "results/parity.h"

// A verdict under construction.
typedef struct speech {
    jb_text text;
    const jb_spec_group *spec;
    const jb_problem_group *problem;
} speech;

static const char *name(const speech *out, const jb_result *point)
{
    return jb_result_label(out->text.arena, out->spec, point, false);
}

static const char *signed_interval(jb_arena *arena, double low, double high)
{
    if (!(low > 0) || !isfinite(high))
        return "too few samples for an interval";
    return jb_string_printf(arena, "99%% interval %s to %s", jb_words_change(arena, low),
                            jb_words_change(arena, high));
}

// In the terms that describe_gap uses for the ratio itself.
static const char *describe_interval(jb_arena *arena, double ratio, double low, double high)
{
    if (!(low > 0 && isfinite(high) && (low > 1 || high < 1)))
        return signed_interval(arena, low, high);
    double near = ratio < 1 ? high : low, far = ratio < 1 ? low : high;
    if (!jb_words_is_factor(ratio))
        return jb_string_printf(arena, "99%% interval %.2f%% to %.2f%%", 100 * fabs(near - 1),
                                100 * fabs(far - 1));
    int decimals = ratio > 0.5 && ratio < 2 ? 3 : 2;
    return jb_string_printf(arena, "99%% interval %.*fx to %.*fx", decimals, fmax(near, 1 / near),
                            decimals, fmax(far, 1 / far));
}

static const char *interval_of(jb_arena *arena, const jb_versus_record *versus)
{
    return describe_interval(arena, versus->ratio, versus->low, versus->high);
}

// "is 3.0% slower", "is 5.00x faster per byte".
static const char *describe_gap(jb_arena *arena, const jb_result *point, double ratio)
{
    const jb_rate *rate = jb_result_ranking_rate(point);
    return jb_string_printf(arena, "is %s %s%s%s", jb_words_gap(arena, ratio),
                            ratio < 1 ? "faster" : "slower", rate ? " per " : "",
                            rate ? rate->per : "");
}

static const char *describe_cost(jb_arena *arena, const jb_result *point)
{
    const jb_rate *rate = jb_result_ranking_rate(point);
    if (!rate || !point->rates)
        return jb_words_time(arena, point->time_us->median);
    bool has_prefix = *rate->unit == 'G';
    return jb_string_printf(
        arena, "%s %s",
        (has_prefix ? jb_words_figure : jb_words_prefixed)(arena, jb_rate_of(rate, point->rates)),
        rate->unit);
}

// The other points marked best: those found the same as the leader, or else the rest.
static jb_strings list_ties(const speech *out, bool same)
{
    jb_strings names = {0};
    JB_EACH (each, out->problem->points) {
        const jb_versus_record *versus = (*each)->versus_leader;
        if ((*each)->best && *each != out->problem->leader &&
            (versus && versus->verdict == JB_VERDICT_SAME) == same)
            JB_PUSH(out->text.arena, names, name(out, *each));
    }
    return names;
}

static void add_ties(speech *out)
{
    jb_arena *arena = out->text.arena;
    jb_strings same = list_ties(out, true), unclear = list_ties(out, false);
    double margin = jb_value_to_real(jb_settings_get(out->problem->leader->measure, "margin"));
    if (same.count > 0)
        jb_text_printf(&out->text, " It ties with %s, within the %smargin.",
                       jb_words_list(arena, same),
                       isnan(margin) ? "" : jb_string_printf(arena, "%g%% ", 100 * margin));
    if (unclear.count > 0)
        jb_text_printf(&out->text, " It could not be told apart from %s.",
                       jb_words_list(arena, unclear));
}

// The nearest point that is not tied.
static const jb_result *find_next(const jb_problem_group *problem)
{
    for (size_t i = 1; i < problem->rivals; i++)
        if (!problem->points.items[i]->best)
            return problem->points.items[i];
    return NULL;
}

// Only a point that was measured against the leader gets a ratio.
static const char *describe_next(jb_arena *arena, const jb_result *next, const jb_result *leader)
{
    const jb_versus_record *versus = next->versus_leader ? next->versus_leader : next->versus;
    if (!versus || !(versus->ratio > 0) || strcmp(versus->baseline, leader->id) != 0)
        return jb_string_printf(arena, "runs at %s", describe_cost(arena, next));
    return jb_string_printf(arena, "%s (%s)", describe_gap(arena, next, versus->ratio),
                            interval_of(arena, versus));
}

// The point that the leader was compared with or, failing that, one that others were.
static const jb_result *find_own_baseline(const speech *out)
{
    const jb_result *leader = out->problem->leader;
    JB_EACH (each, out->problem->points)
        if (leader->versus ? strcmp((*each)->id, leader->versus->baseline) == 0
                           : jb_result_is_baseline(out->spec, *each))
            return *each;
    return NULL;
}

// What the leader's win is stated over.
typedef struct baseline {
    const jb_result *point; // NULL if there is none
    bool is_best_of_many;
} baseline;

// A win over another variant is over that variant at its best. One within the baseline's own
// variant is over its first point.
static baseline find_baseline(const speech *out)
{
    const jb_result *own = find_own_baseline(out), *leader = out->problem->leader;
    if (!own || jb_string_equal(own->variant, leader->variant))
        return (baseline){leader->versus && isfinite(leader->versus->ratio) ? own : NULL};
    baseline found = {0};
    JB_EACH (each, out->problem->points) {
        if (!jb_string_equal((*each)->variant, own->variant) || isnan(jb_result_cost(*each)))
            continue;
        found.is_best_of_many = found.point != NULL;
        found.point = found.point ? found.point : *each;
    }
    return found;
}

static bool is_versus(const jb_versus_record *versus, const jb_result *other)
{
    return versus && versus->ratio > 0 && isfinite(versus->ratio) &&
           strcmp(versus->baseline, other->id) == 0;
}

// The leader against `other`, from whichever of the two holds their paired samples.
static bool find_pairing(const jb_result *leader, const jb_result *other, jb_versus_record *versus)
{
    static const jb_verdict opposites[] = {[JB_VERDICT_UNCLEAR] = JB_VERDICT_UNCLEAR,
                                           [JB_VERDICT_SAME] = JB_VERDICT_SAME,
                                           [JB_VERDICT_FASTER] = JB_VERDICT_SLOWER,
                                           [JB_VERDICT_SLOWER] = JB_VERDICT_FASTER};
    const jb_versus_record *back = other->versus_leader;
    if (is_versus(leader->versus, other))
        *versus = *leader->versus;
    else if (is_versus(back, leader))
        *versus = (jb_versus_record){other->id, 1 / back->ratio, 1 / back->high, 1 / back->low,
                                     opposites[back->verdict]};
    else
        return false;
    return true;
}

static void add_baseline(speech *out, baseline found)
{
    jb_arena *arena = out->text.arena;
    const jb_result *leader = out->problem->leader;
    const char *whom =
        jb_string_printf(arena, "the baseline%s, %s", found.is_best_of_many ? "'s best" : "",
                         name(out, found.point));
    jb_versus_record versus;
    if (!find_pairing(leader, found.point, &versus))
        jb_text_printf(
            &out->text, " It %s than %s (by medians, as the two were not paired).",
            describe_gap(arena, leader, jb_result_cost(leader) / jb_result_cost(found.point)),
            whom);
    else if (versus.verdict == JB_VERDICT_FASTER || versus.verdict == JB_VERDICT_SLOWER)
        jb_text_printf(&out->text, " It %s than %s (%s).",
                       describe_gap(arena, leader, versus.ratio), whom,
                       interval_of(arena, &versus));
    else
        jb_text_printf(&out->text, " It is %s %s (%s).",
                       versus.verdict == JB_VERDICT_SAME ? "the same as"
                                                         : "not clearly different from",
                       whom, signed_interval(arena, versus.low, versus.high));
}

static void add_accuracy(speech *out)
{
    const char *accuracy = jb_checks_of_accuracy(out->text.arena, out->spec, out->problem);
    if (accuracy)
        jb_text_printf(&out->text, " %s", accuracy);
}

// In bytes a second where both have that, since a yardstick may move another amount.
static double share_of_yardstick(const jb_result *leader, const jb_result *yardstick)
{
    double share = leader->rates && yardstick->rates
                       ? leader->rates->gb_per_s / yardstick->rates->gb_per_s
                       : NAN;
    return isnan(share) ? jb_result_cost(yardstick) / jb_result_cost(leader) : share;
}

// The card also draws power between executions, which matters where they are short.
static void add_energy(jb_text *text, const jb_result *point)
{
    const jb_energy_record *energy = point->energy;
    double busy = point->time_us->median / (1e6 * energy->joules / energy->watts);
    jb_text_printf(text, " Run back to back, it takes %s an execution, with the card at %.0f W",
                   jb_words_energy(text->arena, energy->joules), energy->watts);
    if (busy < 0.9)
        jb_text_printf(text, "; about %.0f%% of that time was between executions",
                       100 * (1 - busy));
    jb_text_add(text, ".");
}

static void add_extras(speech *out)
{
    const jb_problem_group *problem = out->problem;
    const jb_result *leader = problem->leader;
    const jb_result *yardstick =
        problem->rivals < problem->points.count ? problem->points.items[problem->rivals] : NULL;
    if (yardstick && yardstick->yardstick && isfinite(jb_result_cost(yardstick)) &&
        isfinite(share_of_yardstick(leader, yardstick)))
        jb_text_printf(&out->text, " It reaches %.1f%% of the speed of the yardstick, %s.",
                       100 * share_of_yardstick(leader, yardstick), name(out, yardstick));
    if (leader->energy && leader->energy->joules > 0 && leader->energy->watts > 0)
        add_energy(&out->text, leader);
}

static const char *standing_of_leader(const jb_problem_group *problem)
{
    if (problem->rivals < 2)
        return "runs";
    if (problem->leader->unraced)
        return "leads, unraced,";
    return problem->points.items[1]->best ? "leads" : "wins";
}

static bool open_speech(speech *out)
{
    jb_arena *arena = out->text.arena;
    const jb_problem_group *problem = out->problem;
    if (!problem->leader || problem->points.count < 2 ||
        isnan(jb_result_cost(problem->points.items[1])))
        return false;
    const char *sizes = jb_problem_label(arena, out->spec, problem);
    jb_text_printf(&out->text, "%s%s%s %s at %s", sizes, *sizes ? ": " : "",
                   name(out, problem->leader), standing_of_leader(problem),
                   describe_cost(arena, problem->leader));
    return true;
}

const char *jb_verdict_of_problem(jb_arena *arena, const jb_spec_group *spec,
                                  const jb_problem_group *problem)
{
    speech out = {{.arena = arena}, spec, problem};
    if (!open_speech(&out))
        return NULL;
    jb_text_add(&out.text, ".");
    add_ties(&out);
    const jb_result *next = find_next(problem);
    baseline found = find_baseline(&out);
    if (found.point && (!found.point->best || found.is_best_of_many))
        add_baseline(&out, found);
    if (next && next != found.point)
        jb_text_printf(&out.text, " The next, %s, %s.", name(&out, next),
                       describe_next(arena, next, problem->leader));
    add_accuracy(&out);
    add_extras(&out);
    return out.text.data;
}

const char *jb_verdict_in_brief(jb_arena *arena, const jb_spec_group *spec,
                                const jb_problem_group *problem)
{
    speech out = {{.arena = arena}, spec, problem};
    if (!open_speech(&out))
        return NULL;
    jb_strings same = list_ties(&out, true), unclear = list_ties(&out, false);
    const jb_result *next = find_next(problem);
    if (same.count > 0)
        jb_text_printf(&out.text, "; tied with %s", jb_words_list(arena, same));
    if (unclear.count > 0)
        jb_text_printf(&out.text, "; not told apart from %s", jb_words_list(arena, unclear));
    if (next && same.count + unclear.count == 0)
        jb_text_printf(&out.text, "; %s %s", name(&out, next),
                       describe_next(arena, next, problem->leader));
    jb_text_add(&out.text, ".");
    add_accuracy(&out);
    if (problem->rivals < 2)
        add_extras(&out);
    return out.text.data;
}

static void add_parity_line(jb_text *text, const char *line)
{
    if (line && !strstr(text->data, line))
        jb_text_printf(text, "\n%s", line);
}

const char *jb_verdict_of_parity(jb_arena *arena, const jb_result *point)
{
    const jb_parity_record *parity = point->parity;
    if (!parity || !parity->verdict)
        return NULL;
    jb_text text = {.arena = arena};
    jb_text_printf(&text, "Parity%s%s: %s.", parity->against ? " against " : "",
                   parity->against ? parity->against : "", parity->verdict);
    if (parity->code)
        jb_text_printf(&text, " The code is %s.", parity->code);
    if (parity->outputs)
        jb_text_printf(&text, " The outputs are %s.",
                       jb_string_equal(parity->outputs, "within_tolerance") ? "within tolerance"
                                                                            : parity->outputs);
    if (parity->ratio > 0)
        jb_text_printf(&text, " NVRTC's time is %s against nvcc's (%s).",
                       jb_words_change(arena, parity->ratio),
                       signed_interval(arena, parity->low, parity->high));
    JB_EACH (reason, parity->reasons)
        add_parity_line(&text, *reason);
    add_parity_line(&text, parity->cause);
    add_parity_line(&text, parity->fix);
    JB_EACH (note, parity->notes)
        add_parity_line(&text, *note);
    add_parity_line(&text, parity->diff);
    return text.data;
}
