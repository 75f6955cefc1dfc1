// Asks the models which pick to build next, and which of those that are built to time next.
#include <math.h>
#include <stdlib.h>

#include "search/state.h"

enum {
    MOST_CANDIDATES = 384,
    PARENTS = 12,              // the best picks, whose neighbours are candidates
    CANDIDATES_EFFORT = 20000, // in evaluations of `where`
};

typedef struct candidates {
    jb_arena *arena;
    JB_LIST(jb_spot) spots;
    JB_LIST(const double *) features;
    jb_map listed;
} candidates;

static void consider(const jb_search *search, candidates *list, jb_spot spot)
{
    jb_hash key = jb_spot_key(&search->space, spot);
    if (jb_map_get(&list->listed, key) || !jb_search_is_free(search, spot))
        return;
    jb_map_put(list->arena, &list->listed, key, list);
    JB_PUSH(list->arena, list->spots, spot);
    JB_PUSH(list->arena, list->features, jb_spot_features(list->arena, &search->space, spot));
}

// The picks with the lowest costs, best first. Returns how many.
static size_t find_parents(const jb_search *search, size_t parents[PARENTS])
{
    const jb_observation *seen = search->observations.items;
    size_t count = 0;
    for (size_t pick = 0; pick < search->picks.count; pick++) {
        if (!isfinite(seen[pick].cost))
            continue;
        size_t at = count < PARENTS ? count++ : PARENTS;
        for (; at > 0 && seen[pick].cost < seen[parents[at - 1]].cost; at--)
            if (at < PARENTS)
                parents[at] = parents[at - 1];
        if (at < PARENTS)
            parents[at] = pick;
    }
    return count;
}

static bool add_stranger(jb_search *search, candidates *list, jb_error *error)
{
    jb_space *space = &search->space;
    if (search->counted) {
        size_t at = jb_random_below(&search->random, search->deck.count);
        consider(search, list, jb_search_spot_at(list->arena, search, search->deck.items[at]));
        return true;
    }
    size_t at = jb_random_below(&search->random, space->regions.count);
    jb_spot spot = jb_spot_make(list->arena, space, &space->regions.items[at]);
    bool kept = false;
    if (!search->exhausted[at] && !jb_search_draw(search, spot, &kept, error))
        return false;
    if (kept)
        consider(search, list, spot);
    return true;
}

// Half are neighbours of the best, and the rest come from anywhere.
static bool add_candidate(jb_search *search, candidates *list, const size_t *parents,
                          size_t parent_count, jb_error *error)
{
    jb_random *random = &search->random;
    if (parent_count == 0 || jb_random_below(random, 2) == 0)
        return add_stranger(search, list, error);
    size_t parent = parents[jb_random_stride(random, (int64_t)parent_count) - 1];
    jb_spot spot = jb_spot_copy(list->arena, &search->space, search->picks.items[parent]);
    jb_spot_mutate(random, spot);
    bool kept = search->counted;
    if (!kept && !jb_space_repair(&search->space, spot, random, &kept, error))
        return false;
    if (kept)
        consider(search, list, spot);
    return true;
}

static bool list_candidates(jb_search *search, candidates *list, jb_error *error)
{
    if (search->counted && search->deck.count <= MOST_CANDIDATES) {
        JB_EACH (index, search->deck)
            consider(search, list, jb_search_spot_at(list->arena, search, *index));
        return true;
    }
    size_t parents[PARENTS], parent_count = find_parents(search, parents);
    size_t start = search->space.evaluations;
    for (int tries = 0; tries < 2 * MOST_CANDIDATES && list->spots.count < MOST_CANDIDATES &&
                        search->space.evaluations - start < CANDIDATES_EFFORT;
         tries++)
        if (!add_candidate(search, list, parents, parent_count, error))
            return false;
    return true;
}

bool jb_search_pick_by_model(jb_search *search, jb_arena *arena, jb_spot *spot, jb_error *error)
{
    candidates list = {.arena = arena};
    if (!list_candidates(search, &list, error))
        return false;
    if (list.spots.count == 0)
        return true;
    double *promises = JB_NEW_ARRAY(arena, double, list.spots.count), most = -INFINITY;
    const jb_observation *seen = search->observations.items;
    size_t seen_count = search->observations.count;
    jb_model_rate(search->before_building, seen, seen_count, list.features.items,
                  list.features.count, promises);
    // With nothing to go on, it leans to powers of two, which fill warps, vectors and most sizes.
    double doubt = jb_model_knows_enough(seen, seen_count) ? 0 : 3;
    for (size_t i = 0; i < list.spots.count; i++) {
        double promise = promises[i] - doubt * (double)jb_spot_count_unround(list.spots.items[i]);
        *spot = promise > most || !spot->region ? list.spots.items[i] : *spot;
        most = fmax(most, promise);
    }
    return true;
}

void jb_search_describe(jb_search *search, size_t pick, jb_resources resources,
                        const jb_launch_record *launch)
{
    jb_space_describe_build(&search->space, resources, launch,
                            search->observations.items[pick].features);
}

typedef struct waiting_pick {
    size_t number;
    double promise;
} waiting_pick;

static int by_promise(const void *a, const void *b)
{
    const waiting_pick *first = a, *second = b;
    if (first->promise != second->promise)
        return first->promise > second->promise ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

void jb_search_order(jb_search *search, size_t *picks, size_t count)
{
    jb_arena scratch = {0};
    JB_LIST(jb_observation) timed = {0}; // the others' builds may not be known yet
    JB_EACH (observation, search->observations)
        if (!isnan(observation->cost))
            JB_PUSH(&scratch, timed, *observation);
    const double **features = JB_NEW_ARRAY(&scratch, const double *, count);
    for (size_t i = 0; i < count; i++)
        features[i] = search->observations.items[picks[i]].features;
    double *promises = JB_NEW_ARRAY(&scratch, double, count);
    if (jb_model_knows_enough(timed.items, timed.count))
        jb_model_rate(search->after_building, timed.items, timed.count, features, count, promises);
    else
        for (size_t i = 0; i < count; i++)
            promises[i] = jb_space_rate_build(&search->space, features[i]);
    waiting_pick *waiting = JB_NEW_ARRAY(&scratch, waiting_pick, count);
    for (size_t i = 0; i < count; i++)
        waiting[i] =
            (waiting_pick){picks[i], search->is_guess.items[picks[i]] ? promises[i] : INFINITY};
    qsort(waiting, count, sizeof *waiting, by_promise);
    for (size_t i = 0; i < count; i++)
        picks[i] = waiting[i].number;
    jb_arena_free(&scratch);
}
