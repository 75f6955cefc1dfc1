// A shard's share of a sweep. A search has taken its own already.

#include <stdlib.h>
#include <string.h>

#include "plan/baseline.h"
#include "sweep/explore.h"

static int by_id(const void *a, const void *b)
{
    return strcmp((*(const jb_point *const *)a)->id, (*(const jb_point *const *)b)->id);
}

// Builds are dealt out in the order of their first points' ids. That is the same on every machine,
// whatever its paths, and unlike the spec's order it gives no shard all the large tiles.
static jb_map find_own_builds(const jb_sweep *sweep, jb_arena *arena)
{
    jb_map seen = {0}, own = {0};
    JB_LIST(jb_point *) firsts = {0};
    JB_EACH (task, sweep->tasks) {
        JB_EACH (point, task->problem->points) {
            if (task->exploration || jb_map_get(&seen, (*point)->build))
                continue;
            jb_map_put(arena, &seen, (*point)->build, *point);
            JB_PUSH(arena, firsts, *point);
        }
    }
    if (firsts.items)
        qsort(firsts.items, firsts.count, sizeof(jb_point *), by_id);
    for (size_t i = (size_t)sweep->options->shard_index; i < firsts.count;
         i += (size_t)sweep->options->shard_count)
        jb_map_put(arena, &own, firsts.items[i]->build, firsts.items[i]);
    return own;
}

static void keep_share(jb_problem *problem, const jb_map *own_builds)
{
    jb_arena scratch = {0};
    jb_map wanted = {0}; // the choices whose baseline is needed
    bool has_own = false;
    JB_EACH (point, problem->points) {
        (*point)->borrowed = !jb_map_get(own_builds, (*point)->build);
        has_own |= !(*point)->borrowed;
        if (!(*point)->borrowed && !jb_point_is_baseline(*point))
            jb_map_put(&scratch, &wanted, jb_point_shared_choices(*point), *point);
    }
    size_t kept = 0;
    for (size_t i = 0; has_own && i < problem->points.count; i++) {
        jb_point *point = problem->points.items[i];
        if (!point->borrowed || (jb_point_is_baseline(point) &&
                                 (i == 0 || jb_map_get(&wanted, jb_point_shared_choices(point)))))
            problem->points.items[kept++] = point;
    }
    problem->points.count = kept;
    jb_arena_free(&scratch);
}

// Of what every shard of the sweep has in common.
static jb_hash identify_sweep(const jb_sweep *sweep)
{
    jb_hash hash = {0};
    jb_hash_add_int(&hash, sweep->options->shard_count);
    JB_EACH (plan, sweep->plans) {
        jb_hash_add_string(&hash, (*plan)->spec->name);
        if (jb_sweep_searches(sweep, (*plan)->spec))
            jb_hash_add_int(&hash, sweep->options->seed);
    }
    JB_EACH (task, sweep->tasks)
        for (size_t i = 0; !task->exploration && i < task->problem->points.count; i++)
            jb_hash_add_string(&hash, task->problem->points.items[i]->id);
    jb_explore_identify(sweep, &hash);
    return hash;
}

void jb_sweep_take_share(jb_sweep *sweep)
{
    const jb_sweep_options *options = sweep->options;
    if (options->shard_count == 0)
        return;
    JB_PUSH(&sweep->arena, sweep->results.shards,
            (jb_shard_record){jb_hash_text(&sweep->arena, identify_sweep(sweep), JB_ID_DIGITS),
                              options->shard_index, options->shard_count, false});
    jb_arena scratch = {0};
    jb_map own_builds = find_own_builds(sweep, &scratch);
    size_t kept = 0;
    JB_EACH (task, sweep->tasks) {
        if (!task->exploration)
            keep_share(task->problem, &own_builds);
        if (task->problem->points.count > 0)
            sweep->tasks.items[kept++] = *task;
    }
    sweep->tasks.count = kept;
    jb_arena_free(&scratch);
}
