#include "measure/contest.h"

#include <math.h>

enum { FEWEST_ROUNDS = 3, FEWEST_SUSTAINED_ROUNDS = 6, LARGEST_BATCH = 8, MOST_FIXED_BATCHES = 32 };
enum { SCREENING_LOOKS = 3 };
static const double SCREENING_BATCH_SECONDS = 100e-6, WANDERING = 0.02;

void jb_contest_enter(jb_contest *contest, jb_contender *contender)
{
    JB_PUSH(contest->arena, contest->entered, contender);
}

void jb_contest_keep_samples(jb_contest *contest, jb_contender *contender)
{
    jb_reals times = contender->member->times;
    contender->samples =
        (jb_reals){jb_arena_copy(contest->arena, times.items, times.count * sizeof *times.items),
                   times.count, 0};
    contender->restored = false;
}

jb_pace jb_contest_pace(const jb_heat *heat, double batch_seconds)
{
    double total = 0, max_time = 0;
    size_t fixed = 0, fewest = FEWEST_ROUNDS;
    JB_EACH (member, heat->members) {
        size_t own = (size_t)(*member)->measure.samples;
        total += jb_contender_sample_seconds(*member);
        max_time = fmax(max_time, (*member)->measure.max_time);
        fixed = own > fixed ? own : fixed;
        // Settling alone outlasts max_time, and three rounds would settle no verdict.
        if ((*member)->measure.load == JB_LOAD_SUSTAINED)
            fewest = FEWEST_SUSTAINED_ROUNDS;
    }
    if (fixed)
        return (jb_pace){fixed, (fixed + MOST_FIXED_BATCHES - 1) / MOST_FIXED_BATCHES, true};
    double sample_seconds = total / (double)heat->members.count;
    size_t batch = (size_t)fmax(1, fmin(round(batch_seconds / sample_seconds), LARGEST_BATCH));
    // A slow kernel gets a shorter first look, and so a wider interval, to keep near max_time.
    double affordable = max_time / (2 * sample_seconds);
    return (jb_pace){
        (size_t)fmax((double)fewest, fmin(affordable, (double)(JB_FIRST_LOOK_BATCHES * batch))),
        batch, false};
}

static void line_up(jb_contest *contest, jb_heat *heat, jb_contenders group)
{
    JB_EACH (each, group) {
        jb_contender *contender = *each;
        if (contender->failed)
            continue;
        jb_heat_add(heat, contender);
        contender->member->contending = !contender->yardstick;
        contender->member->baseline = contest->baseline_of(contender);
        if (contender->member->baseline)
            jb_heat_add(heat, contender->member->baseline);
    }
    if (heat->members.count > 0 && contest->leader && !contest->leader->failed) {
        jb_heat_add(heat, contest->leader);
        contest->leader->member->contending = true;
    }
}

// Screening is too short to see noise that wanders, and sees code in one place only. This is the
// share of the time that those may come to.
static double blind_share(const jb_contender *a, const jb_contender *b)
{
    const double placement_us = 1.5, most_for_placement = 0.15;
    bool is_placed = a->has_large_code || b->has_large_code;
    return WANDERING + (is_placed ? fmin(placement_us / b->estimate_us, most_for_placement) : 0);
}

// It leaves every close call to the race.
static jb_comparison screen(const jb_heat *heat, const jb_contender *a, const jb_contender *b,
                            size_t batch)
{
    double close_call = blind_share(a, b);
    jb_comparison comparison =
        jb_heat_compare(heat, a, b, batch, JB_SCREENING_ALPHA / SCREENING_LOOKS);
    bool is_clear =
        comparison.verdict != JB_VERDICT_SAME &&
        comparison.verdict == jb_ratio_judge(comparison.ratio, a->measure.margin + close_call);
    // A fixed number of samples leaves no race to settle it, unless that would vary the placement.
    bool is_last_word = a->measure.samples && close_call == WANDERING;
    if (!is_clear && !is_last_word) {
        comparison.verdict = JB_VERDICT_UNCLEAR;
        comparison.ratio.low /= 1 + close_call;
        comparison.ratio.high *= 1 + close_call;
    }
    return comparison;
}

// Whether it is unclear, and yet far enough from a close call for screening's other rounds to show.
static bool needs_more_screening(const jb_heat *heat, const jb_contender *a, const jb_contender *b,
                                 size_t batch)
{
    jb_comparison comparison = screen(heat, a, b, batch);
    return comparison.verdict == JB_VERDICT_UNCLEAR &&
           fabs(log(comparison.ratio.ratio)) > 2 * (a->measure.margin + blind_share(a, b));
}

static void judge(jb_contest *contest, const jb_heat *heat, jb_contenders group, size_t batch)
{
    jb_heat_estimate(heat);
    JB_EACH (each, group) {
        jb_contender *contender = *each;
        if (contender->failed)
            continue;
        const jb_contender *baseline = contender->member->baseline;
        jb_contest_keep_samples(contest, contender);
        contender->versus =
            baseline ? screen(heat, contender, baseline, batch) : (jb_comparison){0};
    }
    contest->leader = jb_heat_leader(heat);
    JB_EACH (member, heat->members)
        if ((*member)->member->contending &&
            screen(heat, *member, contest->leader, batch).verdict == JB_VERDICT_SLOWER)
            (*member)->dropped_by = contest->leader;
}

// Most points of a sweep are far behind, and a few rounds show that. Others are compared with the
// leader and with baselines, so those stay. One that has rested is no longer paired.
static void rest_stragglers(const jb_heat *heat, jb_contenders group, size_t batch)
{
    jb_heat_estimate(heat);
    const jb_contender *leader = jb_heat_leader(heat);
    JB_EACH (each, group) {
        jb_member_state *member = (*each)->member;
        if (!member || member->resting || !leader || *each == leader || (*each)->measure.samples)
            continue;
        member->resting =
            screen(heat, *each, leader, batch).verdict == JB_VERDICT_SLOWER &&
            !(member->baseline && needs_more_screening(heat, *each, member->baseline, batch));
    }
    JB_EACH (each, heat->members)
        if ((*each)->member->baseline)
            (*each)->member->baseline->member->resting = false;
}

static bool run_screening(jb_contest *contest, jb_heat *heat, jb_contenders group, jb_error *error)
{
    line_up(contest, heat, group);
    if (heat->members.count == 0)
        return true;
    if (!jb_heat_warm_up(heat, error))
        return false;
    jb_pace pace = jb_contest_pace(heat, SCREENING_BATCH_SECONDS);
    for (size_t early = 0; early < SCREENING_LOOKS - 1; early++) {
        if (pace.fixed || JB_EARLY_ROUNDS + early >= pace.rounds)
            break;
        if (!jb_heat_run(heat, JB_EARLY_ROUNDS + early, error))
            return false;
        if (!heat->spoiled)
            rest_stragglers(heat, group, pace.batch);
    }
    if (!jb_heat_run(heat, pace.rounds, error))
        return false;
    if (!heat->spoiled)
        judge(contest, heat, group, pace.batch);
    return true;
}

// A failure costs the whole heat, and seldom comes alone, so a large group is then halved.
bool jb_contest_screen(jb_contest *contest, jb_contenders group, jb_error *error)
{
    bool ok = true;
    for (bool again = true; ok && again;) {
        jb_heat heat = {
            .stopwatch = contest->stopwatch, .random = &contest->random, .is_rough = true};
        ok = run_screening(contest, &heat, group, error);
        again = heat.spoiled;
        jb_heat_end(&heat);
        size_t half = group.count / 2;
        if (ok && again && group.count > JB_USUAL_GROUP)
            return jb_contest_screen(contest, (jb_contenders){group.items, half, 0}, error) &&
                   jb_contest_screen(
                       contest, (jb_contenders){group.items + half, group.count - half, 0}, error);
    }
    return ok;
}
