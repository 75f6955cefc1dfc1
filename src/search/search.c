#include "search/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "search/model.h"
#include "search/space.h"

enum {
    FEWEST_COSTS = 4, // that a model is worth having for
    MOST_CANDIDATES = 384,
    PARENTS = 12,     // the best picks, whose neighbours are candidates
    BLIND_DRAWS = 4,  // of which the roundest is picked, while there is no model
    PLAIN_DRAWS = 64, // before a draw is repaired
    // In evaluations of `where`:
    CANDIDATES_EFFORT = 20000,
    DRAW_EFFORT = 400000,
    NEARBY_EFFORT = 100000,
    OPENING_EFFORT = 2000000,
};

// In a counted space: a point's position among the combinations of all regions.
typedef JB_LIST(uint32_t) index_list;

struct jb_search {
    jb_arena arena;
    jb_search_options options;
    jb_space space;
    jb_random random;
    jb_model *model;

    bool counted;
    int64_t point_count;
    index_list deck; // the picks of a counted space that are this shard's, shuffled
    size_t dealt;
    bool *is_own;    // by index, for the first launch of each
    bool *exhausted; // by region, in a space that is only drawn from

    JB_LIST(jb_spot) openings, suggestions, picks;
    size_t opened, suggested;
    JB_LIST(jb_observation) observations; // by pick
    size_t told;
    jb_map taken;
    int64_t budget, spent, refunds;
};

static bool owns_turn(const jb_search *search, uint64_t turn)
{
    const jb_search_options *options = &search->options;
    return options->shards == 0 || turn % (uint64_t)options->shards == (uint64_t)options->shard;
}

// The same for all launches of a pick.
static uint32_t index_of(const jb_search *search, jb_spot spot)
{
    int64_t index = 0;
    for (size_t i = 0; i < spot.region->dimensions.count; i++) {
        const jb_dimension *dimension = &spot.region->dimensions.items[i];
        index = index * dimension->count + (dimension->bundled ? 0 : spot.places[i]);
    }
    for (const jb_region *region = search->space.regions.items; region < spot.region; region++)
        index += (int64_t)region->combinations;
    return (uint32_t)index;
}

static jb_spot spot_at(jb_arena *arena, const jb_search *search, int64_t index)
{
    jb_spot spot = jb_spot_make(arena, &search->space, search->space.regions.items);
    while (index >= (int64_t)spot.region->combinations)
        index -= (int64_t)spot.region++->combinations;
    for (size_t i = spot.region->dimensions.count; i-- > 0;) {
        spot.places[i] = index % spot.region->dimensions.items[i].count;
        index /= spot.region->dimensions.items[i].count;
    }
    return spot;
}

static bool count_region(jb_search *search, jb_region *region, jb_error *error)
{
    jb_spot spot = jb_spot_make(&search->arena, &search->space, region);
    bool opened = false;
    do {
        bool kept;
        if (!jb_space_keeps(&search->space, spot, &kept, error) || !jb_interrupt_check(error))
            return false;
        if (!kept)
            continue;
        search->point_count++;
        uint32_t index = index_of(search, spot);
        if (!opened)
            JB_PUSH(&search->arena, search->openings,
                    jb_spot_copy(&search->arena, &search->space, spot));
        else if (!search->is_own[index])
            JB_PUSH(&search->arena, search->deck, index);
        search->is_own[index] = opened = true;
    } while (jb_spot_advance(spot, false));
    return true;
}

// Every shard shuffles alike, and then they take turns.
static void deal(jb_search *search)
{
    uint32_t *cards = search->deck.items;
    size_t own = 0;
    for (size_t i = 0; i < search->deck.count; i++) {
        size_t other = i + jb_random_below(&search->random, search->deck.count - i);
        uint32_t card = cards[other];
        cards[other] = cards[i];
        search->is_own[card] = owns_turn(search, search->openings.count + i);
        if (search->is_own[card])
            cards[own++] = card;
    }
    search->deck.count = own;
}

static bool is_free(const jb_search *search, jb_spot spot)
{
    jb_hash key = jb_spot_key(&search->space, spot);
    return !jb_map_get(&search->taken, key) &&
           (search->counted ? search->is_own[index_of(search, spot)] : owns_turn(search, key.high));
}

// Small values are the likelier to divide something or to fit a limit, so some draws favour them.
static void scatter(jb_search *search, jb_spot spot, bool favour_first)
{
    for (size_t i = 0; i < spot.region->dimensions.count; i++) {
        int64_t count = spot.region->dimensions.items[i].count;
        spot.places[i] = favour_first ? jb_random_stride(&search->random, count) - 1
                                      : (int64_t)jb_random_below(&search->random, (uint64_t)count);
    }
}

// One attempt at a point of the spot's region that is kept.
static bool draw(jb_search *search, jb_spot spot, bool *kept, jb_error *error)
{
    *kept = false;
    for (int draws = 0; draws < PLAIN_DRAWS && !*kept; draws++) {
        scatter(search, spot, false);
        if (!jb_space_keeps(&search->space, spot, kept, error))
            return false;
    }
    if (*kept)
        return true;
    scatter(search, spot, jb_random_below(&search->random, 2));
    return jb_space_repair(&search->space, spot, &search->random, kept, error) &&
           jb_interrupt_check(error);
}

static bool open_region(jb_search *search, jb_region *region, jb_error *error)
{
    jb_space *space = &search->space;
    jb_spot spot = jb_spot_make(&search->arena, space, region);
    // The baseline should not change with the seed.
    jb_random seeded = search->random;
    search->random = (jb_random){0};
    bool kept, ok = jb_space_repair(space, spot, &search->random, &kept, error);
    for (size_t start = space->evaluations;
         ok && !kept && space->evaluations - start < OPENING_EFFORT;)
        ok = draw(search, spot, &kept, error);
    search->random = seeded;
    if (kept)
        JB_PUSH(&search->arena, search->openings, spot);
    search->exhausted[region - space->regions.items] = !kept;
    return ok;
}

static bool survey(jb_search *search, jb_error *error)
{
    jb_space *space = &search->space;
    search->counted = space->combinations <= search->options.most_counted;
    if (search->counted)
        search->is_own = JB_NEW_ARRAY(&search->arena, bool, (size_t)space->combinations);
    search->exhausted = JB_NEW_ARRAY(&search->arena, bool, space->regions.count);
    JB_EACH (region, space->regions)
        if (!(search->counted ? count_region : open_region)(search, region, error))
            return false;
    deal(search);
    // An opening that is another shard's turn is not drawn later either.
    for (size_t turn = 1; turn < search->openings.count; turn++)
        if (!owns_turn(search, turn))
            jb_map_put(&search->arena, &search->taken,
                       jb_spot_key(space, search->openings.items[turn]), search);
    if (search->options.shards > 0 && !search->counted)
        search->random.state ^= jb_hash_of(&search->options.shard, sizeof(int64_t)).low;
    return true;
}

bool jb_search_create(const jb_search_options *options, jb_search **result, jb_error *error)
{
    jb_search *search = jb_memory_checked(calloc(1, sizeof *search));
    search->options = *options;
    search->space = jb_space_make(&search->arena, &search->options);
    jb_space_assign_features(&search->arena, &search->space);
    search->model =
        jb_model_make(&search->arena, search->space.ordered.items, search->space.ordered.count);
    // Not by the sizes: problems that pick alike share their builds.
    search->random = (jb_random){jb_hash_of(&options->seed, sizeof options->seed).low};
    int64_t shards = options->shards ? options->shards : 1;
    search->budget = options->budget / shards + (options->shard < options->budget % shards);
    bool ok = survey(search, error);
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

// Moves it along one dimension, or a few: as often to a near place as to any.
static void mutate(jb_random *random, jb_spot spot)
{
    size_t count = spot.region->dimensions.count;
    do {
        size_t at = jb_random_below(random, count);
        int64_t length = spot.region->dimensions.items[at].count;
        if (length < 2)
            continue;
        int64_t stride = jb_random_below(random, 2)
                             ? jb_random_stride(random, length - 1)
                             : 1 + (int64_t)jb_random_below(random, (uint64_t)length - 1);
        int64_t *place = &spot.places[at];
        int64_t up = jb_random_below(random, 2) ? stride : length - stride;
        *place += up < length - *place ? up : up - length;
    } while (jb_random_below(random, 2));
}

// Where points are too rare for draws to find, more of them lie near those that are known.
static bool draw_nearby(jb_search *search, jb_spot spot, bool *kept, jb_error *error)
{
    jb_spot known = search->picks.items[jb_random_below(&search->random, search->picks.count)];
    if (known.region != spot.region)
        return draw(search, spot, kept, error);
    memcpy(spot.places, known.places, spot.region->dimensions.count * sizeof *spot.places);
    mutate(&search->random, spot);
    return jb_space_repair(&search->space, spot, &search->random, kept, error) &&
           jb_interrupt_check(error);
}

// Leaves spot->region NULL if every region has given all that it seems to have.
static bool pick_at_random(jb_search *search, jb_arena *arena, jb_spot *spot, jb_error *error)
{
    jb_space *space = &search->space;
    while (search->dealt < search->deck.count) {
        *spot = spot_at(arena, search, search->deck.items[search->dealt++]);
        if (is_free(search, *spot))
            return true;
    }
    size_t count = search->counted ? 0 : space->regions.count;
    size_t first = count ? jb_random_below(&search->random, count) : 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = (first + i) % count, start = space->evaluations;
        *spot = jb_spot_make(arena, space, &space->regions.items[at]);
        while (!search->exhausted[at]) {
            bool kept, is_late = space->evaluations - start > DRAW_EFFORT && search->picks.count;
            if (!(is_late ? draw_nearby : draw)(search, *spot, &kept, error))
                return false;
            if (kept && is_free(search, *spot))
                return true;
            search->exhausted[at] = space->evaluations - start > DRAW_EFFORT + NEARBY_EFFORT;
        }
    }
    spot->region = NULL;
    return true;
}

typedef struct candidates {
    jb_arena *arena;
    JB_LIST(jb_spot) spots;
    JB_LIST(const double *) features;
    jb_map listed;
} candidates;

static void consider(const jb_search *search, candidates *list, jb_spot spot)
{
    jb_hash key = jb_spot_key(&search->space, spot);
    if (jb_map_get(&list->listed, key) || !is_free(search, spot))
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
        consider(search, list, spot_at(list->arena, search, search->deck.items[at]));
        return true;
    }
    size_t at = jb_random_below(&search->random, space->regions.count);
    jb_spot spot = jb_spot_make(list->arena, space, &space->regions.items[at]);
    bool kept = false;
    if (!search->exhausted[at] && !draw(search, spot, &kept, error))
        return false;
    if (kept)
        consider(search, list, spot);
    return true;
}

// Three in four are neighbours of the best, and the rest come from anywhere.
static bool add_candidate(jb_search *search, candidates *list, const size_t *parents,
                          size_t parent_count, jb_error *error)
{
    jb_random *random = &search->random;
    if (jb_random_below(random, 4) == 0)
        return add_stranger(search, list, error);
    size_t parent = parents[jb_random_stride(random, (int64_t)parent_count) - 1];
    jb_spot spot = jb_spot_copy(list->arena, &search->space, search->picks.items[parent]);
    mutate(random, spot);
    bool kept = search->counted;
    if (!kept && !jb_space_repair(&search->space, spot, random, &kept, error))
        return false;
    if (kept)
        consider(search, list, spot);
    return true;
}

// With nothing to go on, it leans to powers of two, which fill warps, vectors and most sizes.
static bool pick_blindly(jb_search *search, jb_arena *arena, jb_spot *spot, jb_error *error)
{
    candidates list = {.arena = arena};
    bool has_any = !search->counted || search->deck.count > 0;
    for (int draws = 0; has_any && draws < BLIND_DRAWS; draws++)
        if (!add_stranger(search, &list, error))
            return false;
    JB_EACH (each, list.spots)
        if (!spot->region || jb_spot_count_unround(*each) < jb_spot_count_unround(*spot))
            *spot = *each;
    return true;
}

// Leaves *spot alone if it comes across nothing to choose from.
static bool pick_by_model(jb_search *search, jb_arena *arena, jb_spot *spot, jb_error *error)
{
    size_t parents[PARENTS], parent_count = find_parents(search, parents);
    if (search->told < FEWEST_COSTS || parent_count == 0)
        return pick_blindly(search, arena, spot, error);
    candidates list = {.arena = arena};
    bool all = search->counted && search->deck.count <= MOST_CANDIDATES;
    for (size_t i = 0; all && i < search->deck.count; i++)
        consider(search, &list, spot_at(arena, search, search->deck.items[i]));
    size_t start = search->space.evaluations;
    for (int tries = 0; !all && tries < 2 * MOST_CANDIDATES && list.spots.count < MOST_CANDIDATES &&
                        search->space.evaluations - start < CANDIDATES_EFFORT;
         tries++)
        if (!add_candidate(search, &list, parents, parent_count, error))
            return false;
    if (list.spots.count > 0)
        *spot = list.spots.items[jb_model_choose(search->model, search->observations.items,
                                                 search->observations.count, list.features.items,
                                                 list.features.count)];
    return true;
}

static bool give_out(jb_search *search, jb_arena *arena, jb_spot spot, jb_pick *pick,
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
    pick->borrowed = search->picks.count == 0 && !owns_turn(search, 0);
    search->spent += !pick->borrowed;
    jb_map_put(&search->arena, &search->taken, jb_spot_key(space, spot), search);
    JB_PUSH(&search->arena, search->picks, jb_spot_copy(&search->arena, space, spot));
    JB_PUSH(&search->arena, search->observations,
            (jb_observation){jb_spot_features(&search->arena, space, spot), NAN});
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
        if (kept && is_free(search, suggestion))
            spot = suggestion;
    }
    bool adaptive = search->options.strategy == JB_STRATEGY_ADAPTIVE;
    return (spot.region || !adaptive || pick_by_model(search, arena, &spot, error)) &&
           (spot.region || pick_at_random(search, arena, &spot, error)) &&
           (!spot.region || give_out(search, arena, spot, pick, error));
}

bool jb_search_recall(jb_search *search, jb_arena *arena, const jb_result *earlier, jb_pick *pick,
                      jb_error *error)
{
    jb_spot spot;
    *pick = (jb_pick){0};
    return !jb_space_locate(arena, &search->space, earlier, &spot) ||
           jb_map_get(&search->taken, jb_spot_key(&search->space, spot)) ||
           give_out(search, arena, spot, pick, error);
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
    search->told++;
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
