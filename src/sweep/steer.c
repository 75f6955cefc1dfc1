#include "sweep/steer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/process.h"

bool jb_sweep_is_steered(const jb_sweep *sweep)
{
    return jb_string_equal(sweep->options->command, "run") && !sweep->options->once;
}

static size_t count_workers(const jb_sweep *sweep)
{
    return (size_t)(sweep->options->jobs ? sweep->options->jobs : jb_processor_count());
}

// Otherwise all its picks are made at the start, and are measured in that order.
static bool is_paced(const jb_sweep *sweep, const jb_task *task)
{
    return task->exploration && jb_sweep_is_steered(sweep) &&
           (task->exploration->adaptive || sweep->options->time_limit > 0);
}

static bool plan_pick(jb_exploration *exploration, const jb_pick *pick, jb_error *error)
{
    jb_plan *plan = exploration->plan;
    size_t builds = exploration->builds.count;
    JB_EACH (choice, pick->choices) {
        jb_point *point;
        if (!jb_plan_add(plan, exploration->problem, choice, &point, error))
            return false;
        point->borrowed = pick->borrowed;
        jb_map_put(plan->arena, &exploration->builds, point->build, point);
    }
    if (pick->choices.count == 0)
        return true;
    if (exploration->builds.count == builds)
        jb_search_refund(exploration->search);
    jb_pick_place place = {exploration->picks.count, pick->choices.count};
    JB_PUSH(plan->arena, exploration->picks, place);
    return true;
}

bool jb_steer_add_pick(jb_sweep *sweep, jb_exploration *exploration, const jb_result *earlier,
                       jb_error *error)
{
    jb_arena scratch = {0};
    jb_pick pick;
    bool ok = earlier ? jb_search_recall(exploration->search, &scratch, earlier, &pick, error)
                      : jb_search_next(exploration->search, &scratch, &pick, error);
    jb_mutex_lock(&sweep->lock);
    ok = ok && plan_pick(exploration, &pick, error);
    jb_mutex_unlock(&sweep->lock);
    jb_search_extent extent = jb_search_measure(exploration->search);
    bool has_budget = exploration->picks.count < extent.picks;
    exploration->finished = (!earlier && pick.choices.count == 0) || !has_budget;
    jb_arena_free(&scratch);
    if (ok && exploration->finished && extent.points < 0 && has_budget)
        jb_logbook_warn(&sweep->logbook,
                        "a search ended early, as it found no more points that 'where' keeps. "
                        "There may be more; narrower axes help it");
    return ok;
}

static bool submit(jb_sweep *sweep, jb_task *task, jb_error *error)
{
    jb_mutex_lock(&sweep->lock);
    bool ok = jb_task_add_results(sweep, task, error);
    jb_mutex_unlock(&sweep->lock);
    return ok && (!sweep->pool || jb_task_submit(sweep, task, error));
}

static bool is_built(const jb_sweep *sweep, const jb_task *task, size_t point)
{
    return sweep->pool && jb_pool_peek(sweep->pool, task->builds.items[point]);
}

static bool is_due(const jb_sweep *sweep, const jb_task *task)
{
    const jb_exploration *exploration = task->exploration;
    jb_search_backlog backlog = {0};
    size_t point = exploration->told_points, workers = count_workers(sweep);
    for (size_t i = exploration->told; i < exploration->picks.count; i++) {
        bool built = is_built(sweep, task, point);
        backlog.built += built;
        backlog.building += !built;
        if (!jb_search_is_due(exploration->search, workers, backlog))
            return false;
        point += exploration->picks.items[i].points;
    }
    return true;
}

static bool add_due_picks(jb_sweep *sweep, jb_task *task, jb_error *error)
{
    jb_exploration *exploration = task->exploration;
    while (!exploration->finished && (!is_paced(sweep, task) || is_due(sweep, task)))
        if (!jb_steer_add_pick(sweep, exploration, NULL, error) || !submit(sweep, task, error))
            return false;
    return true;
}

// Whether a problem of its spec will have concluded by the time that it begins.
static bool can_learn(const jb_sweep *sweep, const jb_task *task)
{
    size_t at = (size_t)(task - sweep->tasks.items), stations = sweep->stations.count;
    return task->exploration->adaptive && at >= stations &&
           sweep->tasks.items[at - stations].plan == task->plan;
}

bool jb_steer_prepare(jb_sweep *sweep, jb_error *error)
{
    JB_EACH (task, sweep->tasks) {
        if (!task->exploration || !jb_sweep_is_steered(sweep))
            continue;
        JB_EACH (earlier, sweep->resumed.earlier.points)
            if (jb_settings_equal((*earlier)->sizes, task->problem->sizes) &&
                jb_string_equal((*earlier)->spec, task->plan->spec->name) &&
                !jb_steer_add_pick(sweep, task->exploration, *earlier, error))
                return false;
        task->exploration->fixed_points = task->problem->points.count;
        if (!submit(sweep, task, error) ||
            (!can_learn(sweep, task) && !add_due_picks(sweep, task, error)))
            return false;
    }
    return true;
}

// Numbers differ by their ratio. Two words are as far apart as 1 and 10.
static double distance(jb_settings a, jb_settings b)
{
    double sum = 0;
    for (size_t i = 0; i < a.count; i++) {
        jb_value first = a.items[i].value, second = b.items[i].value;
        if (jb_value_is_number(first) && jb_value_is_number(second))
            sum += fabs(asinh(jb_value_to_real(first)) - asinh(jb_value_to_real(second)));
        else if (!jb_value_equal(first, second))
            sum += M_LN10;
    }
    return sum;
}

static jb_result_list find_nearest_leaders(jb_sweep *sweep, const jb_task *task)
{
    jb_result_list leaders = {0};
    double least = INFINITY;
    jb_mutex_lock(&sweep->lock);
    for (const jb_task *other = sweep->tasks.items; other < task; other++) {
        if (other->plan != task->plan || other->exploration->leaders.count == 0)
            continue;
        double apart = distance(task->problem->sizes, other->problem->sizes);
        if (apart <= least) {
            least = apart;
            leaders = other->exploration->leaders;
        }
    }
    jb_mutex_unlock(&sweep->lock);
    return leaders;
}

void jb_steer_begin(jb_sweep *sweep, jb_task *task)
{
    if (!is_paced(sweep, task))
        return;
    jb_exploration *exploration = task->exploration;
    double now = jb_clock_seconds(), left = (double)(JB_LAST(sweep->tasks) - task + 1);
    double turns = ceil(left / (double)sweep->stations.count);
    exploration->deadline = now + (sweep->deadline - now) / turns;
    jb_result_list leaders = find_nearest_leaders(sweep, task);
    JB_EACH (leader, leaders)
        jb_search_suggest(exploration->search, *leader);
}

// Moves the last `count` of the items from `first` to `end` to `first`.
static void bring_forward(void *items, size_t size, size_t first, size_t end, size_t count)
{
    jb_arena scratch = {0};
    char *bytes = items;
    void *moved = jb_arena_copy(&scratch, bytes + (end - count) * size, count * size);
    memmove(bytes + (first + count) * size, bytes + first * size, (end - count - first) * size);
    memcpy(bytes + first * size, moved, count * size);
    jb_arena_free(&scratch);
}

// Moves a pick, whose points start at `point`, ahead of the one at `first`, whose start at `next`.
static void bring_pick_forward(jb_task *task, size_t first, size_t next, size_t pick, size_t point)
{
    jb_pick_place *picks = task->exploration->picks.items;
    size_t count = picks[pick].points, end = point + count;
    bring_forward(task->problem->points.items, sizeof(jb_point *), next, end, count);
    bring_forward(task->results.items, sizeof(jb_result *), next, end, count);
    bring_forward(task->builds.items, sizeof(jb_build *), next, end, count);
    bring_forward(picks, sizeof *picks, first, pick + 1, 1);
}

bool jb_steer_has_built(jb_sweep *sweep, jb_task *task, size_t next)
{
    jb_exploration *exploration = task->exploration;
    if (is_built(sweep, task, next))
        return true;
    if (!is_paced(sweep, task) || next < exploration->fixed_points)
        return false;
    jb_pick_place *picks = exploration->picks.items;
    size_t first = exploration->told, point = exploration->told_points;
    while (point < next)
        point += picks[first++].points;
    if (point > next) // a pick's points stay together
        return false;
    for (size_t pick = first; pick < exploration->picks.count; point += picks[pick++].points) {
        if (is_built(sweep, task, point)) {
            bring_pick_forward(task, first, next, pick, point);
            return true;
        }
    }
    return false;
}

static double cost_of(const jb_result *result)
{
    return result->yardstick ? NAN : jb_result_cost(result);
}

// The point of the lowest cost among `count`; NULL if none can lead.
static jb_result *find_best(jb_result *const *results, size_t count)
{
    jb_result *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (cost_of(results[i]) < (best ? cost_of(best) : INFINITY))
            best = results[i];
    return best;
}

// For a pick that is built, and whose points start at `point`.
static void describe(const jb_sweep *sweep, const jb_task *task, size_t pick, size_t point)
{
    const jb_binary *binary = jb_pool_peek(sweep->pool, task->builds.items[point]);
    jb_search_describe(task->exploration->search, task->exploration->picks.items[pick].number,
                       binary ? jb_binary_resources(binary) : jb_resources_unknown,
                       task->results.items[point]->launch);
}

static void tell_costs(const jb_sweep *sweep, jb_task *task, size_t measured)
{
    jb_exploration *exploration = task->exploration;
    for (; exploration->told < exploration->picks.count; exploration->told++) {
        jb_pick_place pick = exploration->picks.items[exploration->told];
        if (exploration->told_points + pick.points > measured)
            return;
        const jb_result *best =
            find_best(&task->results.items[exploration->told_points], pick.points);
        describe(sweep, task, exploration->told, exploration->told_points);
        jb_search_tell(exploration->search, pick.number, best ? cost_of(best) : NAN);
        exploration->told_points += pick.points;
    }
}

static void put_next(jb_task *task, size_t number)
{
    const jb_exploration *exploration = task->exploration;
    size_t pick = exploration->told, point = exploration->told_points;
    while (exploration->picks.items[pick].number != number)
        point += exploration->picks.items[pick++].points;
    bring_pick_forward(task, exploration->told, exploration->told_points, pick, point);
}

// Where the GPU is behind the compilers, the builds that promise most go first. Their times steer
// the picks to come, and a time limit may spare it the rest.
static void order_built_picks(const jb_sweep *sweep, jb_task *task)
{
    const jb_exploration *exploration = task->exploration;
    jb_arena scratch = {0};
    JB_LIST(size_t) built = {0};
    size_t point = exploration->told_points, group = jb_steer_group(sweep, task);
    for (size_t pick = exploration->told; pick < exploration->picks.count; pick++) {
        if (is_built(sweep, task, point)) {
            describe(sweep, task, pick, point);
            JB_PUSH(&scratch, built, exploration->picks.items[pick].number);
        }
        point += exploration->picks.items[pick].points;
    }
    if (built.count > group) {
        jb_search_order(exploration->search, built.items, built.count);
        for (size_t i = built.count; i-- > 0;)
            put_next(task, built.items[i]);
    }
    jb_arena_free(&scratch);
}

// Whether the points to come may be moved or dropped.
static bool is_between_picks(const jb_exploration *exploration, size_t measured)
{
    return measured >= exploration->fixed_points && measured == exploration->told_points;
}

static bool is_out_of_time(const jb_exploration *exploration, size_t measured)
{
    return is_between_picks(exploration, measured) && jb_clock_seconds() >= exploration->deadline;
}

static void drop_unmeasured(jb_task *task, size_t measured)
{
    task->problem->points.count = task->results.count = task->builds.count = measured;
    task->exploration->picks.count = task->exploration->told;
    task->exploration->finished = true;
}

bool jb_steer_further(jb_sweep *sweep, jb_task *task, size_t measured, jb_error *error)
{
    enum { MICROSECONDS_BETWEEN_LOOKS = 1000 };
    if (!is_paced(sweep, task))
        return true;
    tell_costs(sweep, task, measured);
    if (task->exploration->adaptive && is_between_picks(task->exploration, measured))
        order_built_picks(sweep, task);
    while (!is_out_of_time(task->exploration, measured)) {
        if (!jb_interrupt_check(error) || !add_due_picks(sweep, task, error))
            return false;
        if (measured == task->results.count || jb_steer_has_built(sweep, task, measured))
            return true;
        (void)usleep(MICROSECONDS_BETWEEN_LOOKS); // waking early only means one more look
    }
    drop_unmeasured(task, measured);
    return true;
}

size_t jb_steer_group(const jb_sweep *sweep, const jb_task *task)
{
    return is_paced(sweep, task) ? jb_search_group(count_workers(sweep)) : 0;
}

static int by_cost(const void *a, const void *b)
{
    double first = cost_of(*(jb_result *const *)a), second = cost_of(*(jb_result *const *)b);
    return (first > second) - (first < second);
}

// A quarter of the next budget at most goes to them, as the best choices may differ there.
void jb_steer_conclude(jb_sweep *sweep, jb_task *task)
{
    enum { MOST_LEADERS = 16 };
    jb_exploration *exploration = task->exploration;
    if (!exploration || !exploration->adaptive)
        return;
    jb_mutex_lock(&sweep->lock);
    jb_result_list *leaders = &exploration->leaders;
    jb_result **results = task->results.items;
    JB_EACH (pick, exploration->picks) {
        jb_result *best = find_best(results, pick->points);
        if (best)
            JB_PUSH(&sweep->arena, *leaders, best);
        results += pick->points;
    }
    if (leaders->count > 0)
        qsort(leaders->items, leaders->count, sizeof(jb_result *), by_cost);
    double most = fmin(MOST_LEADERS, ceil((double)exploration->record.budget / 4));
    leaders->count = (size_t)fmin((double)leaders->count, most);
    jb_mutex_unlock(&sweep->lock);
}
