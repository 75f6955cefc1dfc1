#include "search/search.h"

#include <math.h>
#include <stdlib.h>

#include "search/state.h"

bool jb_search_create(const jb_search_options *options, jb_search **result, jb_error *error)
{
    jb_search *search = jb_memory_checked(calloc(1, sizeof *search));
    search->options = *options;
    search->space = jb_space_make(&search->arena, &search->options);
    jb_space_assign_features(&search->arena, &search->space);
    const jb_space *space = &search->space;
    search->before_building =
        jb_model_make(&search->arena, space->ordered.items, space->build_feature);
    search->after_building =
        jb_model_make(&search->arena, space->ordered.items, space->ordered.count);
    // Not by the sizes: problems that pick alike share their builds.
    search->random = (jb_random){jb_hash_of(&options->seed, sizeof options->seed).low};
    int64_t shards = options->shards ? options->shards : 1;
    search->budget = options->budget / shards + (options->shard < options->budget % shards);
    bool ok = jb_search_survey(search, error);
    if (!ok)
        jb_search_destroy(search);
    *result = ok ? search : NULL;
    return ok;
}

void jb_search_destroy(jb_search *search)
{
    if (search)
        jb_arena_free(&search->arena);
    free(search);
}

static bool give_out(jb_search *search, jb_arena *arena, jb_spot spot, bool is_guess, jb_pick *pick,
                     jb_error *error)
{
    jb_space *space = &search->space;
    jb_region *region = spot.region;
    const jb_scope *scope = &region->choice.variant->scope;
    jb_spot launch = jb_spot_copy(arena, space, spot);
    for (size_t i = 0; i < region->dimensions.count; i++)
        launch.places[i] = region->dimensions.items[i].bundled ? 0 : launch.places[i];
    do {
        bool kept;
        if (!jb_space_keeps(space, launch, &kept, error))
            return false;
        if (!kept)
            continue;
        JB_PUSH(arena, pick->choices, region->choice);
        JB_LAST(pick->choices)->axes = jb_arena_copy(
            arena, region->axes, (scope->size_count + scope->param_count) * sizeof(jb_value));
    } while (jb_spot_advance(launch, true));
    if (pick->choices.count == 0)
        return true;
    pick->borrowed = search->picks.count == 0 && !jb_search_owns_turn(search, 0);
    search->spent += !pick->borrowed;
    jb_map_put(&search->arena, &search->taken, jb_spot_key(space, spot), search);
    JB_PUSH(&search->arena, search->picks, jb_spot_copy(&search->arena, space, spot));
    JB_PUSH(&search->arena, search->observations,
            (jb_observation){jb_spot_features(&search->arena, space, spot), NAN});
    JB_PUSH(&search->arena, search->is_guess, is_guess);
    return true;
}

// A shard that would run only the baseline that it borrows runs nothing.
static bool has_own_share(const jb_search *search)
{
    return search->budget > 0 && (!search->counted || search->deck.count > 0 ||
                                  search->options.shard < (int64_t)search->openings.count);
}

bool jb_search_next(jb_search *search, jb_arena *arena, jb_pick *pick, jb_error *error)
{
    *pick = (jb_pick){0};
    if (search->spent >= search->budget || !has_own_share(search))
        return true;
    jb_spot spot = {0};
    while (!spot.region && search->opened < search->openings.count) {
        jb_spot opening = search->openings.items[search->opened++];
        if (!jb_map_get(&search->taken, jb_spot_key(&search->space, opening)))
            spot = opening;
    }
    while (!spot.region && search->suggested < search->suggestions.count) {
        jb_spot suggestion = search->suggestions.items[search->suggested++];
        bool kept;
        if (!jb_space_keeps(&search->space, suggestion, &kept, error))
            return false;
        if (kept && jb_search_is_free(search, suggestion))
            spot = suggestion;
    }
    bool adaptive = search->options.strategy == JB_STRATEGY_ADAPTIVE, is_guess = !spot.region;
    return (spot.region || !adaptive || jb_search_pick_by_model(search, arena, &spot, error)) &&
           (spot.region || jb_search_pick_at_random(search, arena, &spot, error)) &&
           (!spot.region || give_out(search, arena, spot, is_guess, pick, error));
}

bool jb_search_recall(jb_search *search, jb_arena *arena, const jb_result *earlier, jb_pick *pick,
                      jb_error *error)
{
    jb_spot spot;
    *pick = (jb_pick){0};
    return !jb_space_locate(arena, &search->space, earlier, &spot) ||
           jb_map_get(&search->taken, jb_spot_key(&search->space, spot)) ||
           give_out(search, arena, spot, false, pick, error);
}

void jb_search_suggest(jb_search *search, const jb_result *point)
{
    jb_spot spot;
    if (jb_space_locate(&search->arena, &search->space, point, &spot))
        JB_PUSH(&search->arena, search->suggestions, spot);
}

// Within bounds, since any number of choices may share one build.
void jb_search_refund(jb_search *search)
{
    if (!JB_LAST(search->picks)->region->searches_launches && search->refunds < search->budget) {
        search->refunds++;
        search->spent--;
    }
}

void jb_search_tell(jb_search *search, size_t pick, double cost)
{
    search->observations.items[pick].cost = cost > 0 ? cost : INFINITY;
}

size_t jb_search_group(size_t workers)
{
    enum { LARGEST = 4 };
    return workers / 4 < LARGEST ? 1 + workers / 4 : LARGEST;
}

// The later a pick is made, the more costs it sees. So it is made only when a worker is about to
// need it, and not while the GPU is a whole round behind. A small budget keeps half of itself back.
bool jb_search_is_due(const jb_search *search, size_t workers, jb_search_backlog backlog)
{
    size_t spare = 1 + workers / 8; // for the workers that finish while a group is being timed
    size_t under_way = backlog.building + backlog.built;
    return backlog.building < workers + spare && backlog.built < workers + spare &&
           2 * (int64_t)under_way < search->budget;
}

jb_search_extent jb_search_measure(const jb_search *search)
{
    size_t affordable = (size_t)((int64_t)search->picks.count + search->budget - search->spent),
           present = search->counted ? search->deck.count + search->openings.count : SIZE_MAX;
    affordable = search->spent < search->budget ? affordable : search->picks.count;
    return (jb_search_extent){search->space.combinations,
                              search->counted || search->openings.count == 0 ? search->point_count
                                                                             : -1,
                              affordable < present ? affordable : present};
}
