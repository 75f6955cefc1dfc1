// The race looks at its intervals only after 8, 16, 32... batches, and gives each look its share
// of the risk. That keeps them valid although it stops as soon as every verdict is settled.
#include <math.h>

#include "measure/contest.h"
#include "stats/summary.h"

static const double BATCH_SECONDS = 500e-6, LEAST_GROWTH = 0.2;

// Open comparisons share their rounds, so together they get at most this many times max_time.
enum { MOST_TIME_SHARES = 5 };

// A long sweep's baseline is just one of its points, and some of the others are bound to land on
// its margin. Where those cannot win either, they get only this share of max_time between them.
enum { MOST_FOLLOWERS_SERVED_IN_FULL = 16 };
static const double ALSO_RAN_TIME_SHARE = 0.05;

// A lone point's time is refined to this precision, within this share of max_time.
static const double LONE_PRECISION = 0.01, LONE_TIME_SHARE = 0.05;

static bool has_many_followers(const jb_contender *baseline)
{
    return baseline->followers > MOST_FOLLOWERS_SERVED_IN_FULL;
}

static double median_cost(const jb_contender *contender)
{
    return contender->samples.count
               ? jb_summarise(contender->samples.items, contender->samples.count).median /
                     contender->work
               : 0;
}

static bool can_lead(const jb_contender *contender)
{
    return !contender->failed && !contender->yardstick;
}

// The two lowest costs so far. The runner-up always races, so that the winner's lead is measured.
static void find_front(const jb_contest *contest, double *lowest, double *second)
{
    *lowest = *second = INFINITY;
    JB_EACH (each, contest->entered) {
        double cost = can_lead(*each) && (*each)->samples.count ? median_cost(*each) : INFINITY;
        *second = fmin(*second, fmax(*lowest, cost));
        *lowest = fmin(*lowest, cost);
    }
}

static bool still_contends(const jb_contender *contender, double lowest, double second)
{
    if (!can_lead(contender))
        return false;
    double cost = median_cost(contender);
    if (cost <= second)
        return true;
    if (contender->dropped_by)
        return contender->dropped_by->failed;
    return !contender->restored || cost <= lowest * (JB_UNPAIRED_SLACK + contender->measure.margin);
}

static void count_followers(jb_contest *contest)
{
    JB_EACH (each, contest->entered)
        (*each)->followers = 0;
    JB_EACH (each, contest->entered) {
        jb_contender *baseline = (*each)->failed ? NULL : contest->baseline_of(*each);
        if (baseline)
            baseline->followers++;
    }
}

static void add_member(jb_heat *heat, jb_contender *contender, jb_contender *baseline,
                       bool contending)
{
    jb_heat_add(heat, contender);
    contender->member->contending = contending;
    contender->member->baseline = baseline;
    if (baseline)
        jb_heat_add(heat, baseline);
}

// They race only if their share of the time pays for a first look at all of them.
static void admit_also_rans(jb_contest *contest, jb_heat *heat, jb_contenders also_rans)
{
    double need = 0, get = 0;
    JB_EACH (each, also_rans) {
        need += JB_FIRST_LOOK_BATCHES * fmax(jb_contender_sample_seconds(*each), BATCH_SECONDS);
        get = fmax(get, ALSO_RAN_TIME_SHARE * (*each)->measure.max_time);
    }
    JB_EACH (each, also_rans)
        if (need <= get)
            add_member(heat, *each, contest->baseline_of(*each), false);
}

static void line_up(jb_contest *contest, jb_heat *heat)
{
    double lowest, second;
    jb_contenders also_rans = {0};
    find_front(contest, &lowest, &second);
    count_followers(contest);
    JB_EACH (each, contest->entered) {
        jb_contender *contender = *each;
        contender->best = false;
        contender->versus_leader = (jb_comparison){0};
        if (contender->failed)
            continue;
        jb_contender *baseline = contest->baseline_of(contender);
        if (contender->versus.rival != baseline)
            contender->versus = (jb_comparison){0};
        bool contending = still_contends(contender, lowest, second);
        // A fixed number of samples leaves nothing more to take for an unclear verdict.
        bool is_spent = contender->versus.rival && contender->measure.samples &&
                        !contender->has_large_code && !contender->versus.rival->has_large_code;
        bool open = baseline && contender->versus.verdict == JB_VERDICT_UNCLEAR && !is_spent;
        if (!contending && !open && contender->samples.count > 0)
            continue;
        if (!contending && open && contender->versus.rival && has_many_followers(baseline))
            JB_PUSH(&heat->arena, also_rans, contender);
        else
            add_member(heat, contender, baseline, contending);
    }
    admit_also_rans(contest, heat, also_rans);
}

// What is still open after a look.
typedef struct standing {
    size_t comparisons;
    double max_time;
} standing;

static void keep_open(standing *open, jb_contender *a, jb_contender *b)
{
    a->member->resting = b->member->resting = false;
    open->comparisons++;
    open->max_time = fmax(open->max_time, a->measure.max_time);
}

// Of the next look, which doubles the rounds.
static double next_seconds(const jb_heat *heat, const jb_contender *contender)
{
    return (double)heat->rounds * jb_contender_sample_seconds(contender);
}

static bool may_yet_settle(const jb_comparison *comparison)
{
    return comparison->verdict == JB_VERDICT_UNCLEAR && !comparison->is_stuck;
}

static bool is_open(const jb_member_state *member)
{
    return member->baseline && may_yet_settle(&member->versus);
}

static bool is_also_ran(const jb_member_state *member)
{
    return !member->contending && has_many_followers(member->baseline);
}

static void look_at_baselines(jb_heat *heat, size_t batch, double spent, standing *open)
{
    double also_rans_need = spent, also_rans_get = 0;
    JB_EACH (each, heat->members) {
        jb_member_state *member = (*each)->member;
        if (is_open(member))
            member->versus = jb_heat_compare(heat, *each, member->baseline, batch, JB_LOOK_ALPHA);
        if (is_open(member) && is_also_ran(member)) {
            also_rans_need += next_seconds(heat, *each);
            also_rans_get = fmax(also_rans_get, ALSO_RAN_TIME_SHARE * (*each)->measure.max_time);
        }
    }
    // One that has sat out some rounds is no longer paired, so it never comes back.
    heat->also_rans_out |= also_rans_get > 0 && also_rans_need > also_rans_get;
    JB_EACH (each, heat->members) {
        const jb_member_state *member = (*each)->member;
        if (is_open(member) && !(is_also_ran(member) && heat->also_rans_out))
            keep_open(open, *each, member->baseline);
    }
}

static void look_at_leader(jb_heat *heat, jb_contender *leader, size_t batch, standing *open)
{
    size_t before = open->comparisons;
    JB_EACH (each, heat->members) {
        if (!(*each)->member->contending || *each == leader)
            continue;
        (*each)->versus_leader = jb_heat_compare(heat, *each, leader, batch, JB_LOOK_ALPHA);
        (*each)->member->contending = (*each)->versus_leader.verdict != JB_VERDICT_SLOWER;
        if (may_yet_settle(&(*each)->versus_leader))
            keep_open(open, *each, leader);
    }
    // The lead may yet change hands, so while it is open, all who contend stay paired. Once it
    // is settled it stays so.
    JB_EACH (each, heat->members)
        if ((*each)->member->contending && open->comparisons > before)
            (*each)->member->resting = false;
    heat->lead_settled = open->comparisons == before;
}

static bool wants_precision(const jb_contender *lone, size_t batch, double spent)
{
    const jb_reals *times = &lone->member->times;
    if (times->count < 2 * batch || 2 * spent > LONE_TIME_SHARE * lone->measure.max_time)
        return false;
    jb_ratio own =
        jb_ratio_estimate(times->items, NULL, times->count, times->count / batch, JB_LOOK_ALPHA);
    return own.high > own.ratio * (1 + LONE_PRECISION);
}

// Returns the share of a doubling of the rounds that is both needed and affordable.
static double look(jb_contest *contest, jb_heat *heat, size_t batch, double spent)
{
    standing open = {0};
    jb_heat_estimate(heat);
    JB_EACH (each, heat->members)
        (*each)->member->resting = true;
    if (!heat->lead_settled) {
        contest->leader = jb_heat_leader(heat);
        if (contest->leader)
            look_at_leader(heat, contest->leader, batch, &open);
    }
    look_at_baselines(heat, batch, spent, &open);
    if (heat->members.count == 1 && wants_precision(heat->members.items[0], batch, spent)) {
        heat->members.items[0]->member->resting = false;
        return 1;
    }
    double next = 0, running = 0;
    JB_EACH (each, heat->members) {
        next += (*each)->member->resting ? 0 : next_seconds(heat, *each);
        running += !(*each)->member->resting;
    }
    // A pair may be open twice over, as baseline and as leader, and still gets one share.
    double shares = fmin(fmin((double)open.comparisons, running - 1), MOST_TIME_SHARES);
    double pace = spent / heat->estimated_seconds; // the real one, over the estimated
    return open.comparisons > 0 ? fmin((open.max_time * shares - spent) / (next * pace), 1) : 0;
}

static void announce(jb_contest *contest, const jb_heat *heat, size_t batch, jb_contenders *raced)
{
    JB_EACH (each, heat->members) {
        jb_contender *contender = *each;
        const jb_member_state *member = contender->member;
        jb_contest_keep_samples(contest, contender);
        if (member->baseline)
            contender->versus = member->versus;
        contender->best = member->contending;
        if (contender == contest->leader)
            contender->versus_leader = (jb_comparison){0};
        else if (contender->versus_leader.rival &&
                 contender->versus_leader.rival != contest->leader)
            contender->versus_leader =
                jb_heat_compare(heat, contender, contest->leader, batch, JB_LOOK_ALPHA);
        JB_PUSH(contest->arena, *raced, contender);
    }
}

static bool run_race(jb_contest *contest, jb_heat *heat, jb_contenders *raced, jb_error *error)
{
    line_up(contest, heat);
    contest->leader = NULL;
    if (heat->members.count == 0)
        return true;
    if (!jb_heat_warm_up(heat, error))
        return false;
    jb_pace pace = jb_contest_pace(heat, BATCH_SECONDS);
    double start = contest->stopwatch->seconds(contest->stopwatch);
    size_t rounds = pace.rounds;
    // The last look takes what time is left, unless that adds little.
    for (int looks = 0, is_last = pace.fixed; looks < JB_RACE_LOOKS; looks++) {
        if (!jb_heat_run(heat, rounds, error))
            return false;
        if (heat->spoiled)
            return true;
        double growth = look(contest, heat, pace.batch,
                             contest->stopwatch->seconds(contest->stopwatch) - start);
        if (is_last || !(growth >= LEAST_GROWTH) || growth * (double)rounds < 1)
            break;
        rounds += (size_t)(growth * (double)rounds);
        is_last = growth < 1;
    }
    announce(contest, heat, pace.batch, raced);
    return true;
}

bool jb_contest_race(jb_contest *contest, jb_contenders *raced, jb_error *error)
{
    bool ok = true;
    *raced = (jb_contenders){0};
    for (bool again = true; ok && again;) {
        jb_heat heat = {
            .stopwatch = contest->stopwatch, .random = &contest->random, .varies_placement = true};
        ok = run_race(contest, &heat, raced, error);
        again = heat.spoiled;
        jb_heat_end(&heat);
    }
    return ok;
}
