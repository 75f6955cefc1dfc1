// Finds the points that `where` keeps, and picks among them by chance.
#include <string.h>

#include "base/interrupt.h"
#include "search/state.h"

enum {
    PLAIN_DRAWS = 64, // before a draw is repaired
    // In evaluations of `where`:
    DRAW_EFFORT = 400000,
    NEARBY_EFFORT = 100000,
    OPENING_EFFORT = 2000000,
};

bool jb_search_owns_turn(const jb_search *search, uint64_t turn)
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

jb_spot jb_search_spot_at(jb_arena *arena, const jb_search *search, int64_t index)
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
        search->is_own[card] = jb_search_owns_turn(search, search->openings.count + i);
        if (search->is_own[card])
            cards[own++] = card;
    }
    search->deck.count = own;
}

bool jb_search_is_free(const jb_search *search, jb_spot spot)
{
    jb_hash key = jb_spot_key(&search->space, spot);
    return !jb_map_get(&search->taken, key) &&
           (search->counted ? search->is_own[index_of(search, spot)]
                            : jb_search_owns_turn(search, key.high));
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

bool jb_search_draw(jb_search *search, jb_spot spot, bool *kept, jb_error *error)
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
        ok = jb_search_draw(search, spot, &kept, error);
    search->random = seeded;
    if (kept)
        JB_PUSH(&search->arena, search->openings, spot);
    search->exhausted[region - space->regions.items] = !kept;
    return ok;
}

bool jb_search_survey(jb_search *search, jb_error *error)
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
        if (!jb_search_owns_turn(search, turn))
            jb_map_put(&search->arena, &search->taken,
                       jb_spot_key(space, search->openings.items[turn]), search);
    if (search->options.shards > 0 && !search->counted)
        search->random.state ^= jb_hash_of(&search->options.shard, sizeof(int64_t)).low;
    return true;
}

void jb_spot_mutate(jb_random *random, jb_spot spot)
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
        return jb_search_draw(search, spot, kept, error);
    memcpy(spot.places, known.places, spot.region->dimensions.count * sizeof *spot.places);
    jb_spot_mutate(&search->random, spot);
    return jb_space_repair(&search->space, spot, &search->random, kept, error) &&
           jb_interrupt_check(error);
}

bool jb_search_pick_at_random(jb_search *search, jb_arena *arena, jb_spot *spot, jb_error *error)
{
    jb_space *space = &search->space;
    while (search->dealt < search->deck.count) {
        *spot = jb_search_spot_at(arena, search, search->deck.items[search->dealt++]);
        if (jb_search_is_free(search, *spot))
            return true;
    }
    size_t count = search->counted ? 0 : space->regions.count;
    size_t first = count ? jb_random_below(&search->random, count) : 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = (first + i) % count, start = space->evaluations;
        *spot = jb_spot_make(arena, space, &space->regions.items[at]);
        while (!search->exhausted[at]) {
            bool kept, is_late = space->evaluations - start > DRAW_EFFORT && search->picks.count;
            if (!(is_late ? draw_nearby : jb_search_draw)(search, *spot, &kept, error))
                return false;
            if (kept && jb_search_is_free(search, *spot))
                return true;
            search->exhausted[at] = space->evaluations - start > DRAW_EFFORT + NEARBY_EFFORT;
        }
    }
    spot->region = NULL;
    return true;
}
