// What the parts of a search share. Private to search/.
#pragma once

#include "search/model.h"
#include "search/space.h"

struct jb_search {
    jb_arena arena;
    jb_search_options options;
    jb_space space;
    jb_random random;
    jb_model *before_building, *after_building; // the second also sees what a build uses

    bool counted;
    int64_t point_count;
    // The picks of a counted space that are this shard's, shuffled. Each is an index: a point's
    // position among the combinations of all regions.
    JB_LIST(uint32_t) deck;
    size_t dealt;
    bool *is_own;    // by index, for the first launch of each
    bool *exhausted; // by region, in a space that is only drawn from

    JB_LIST(jb_spot) openings, suggestions, picks;
    size_t opened, suggested;
    JB_LIST(jb_observation) observations; // by pick
    JB_LIST(bool) is_guess;               // by pick: no rule asked for it
    jb_map taken;
    int64_t budget, spent, refunds;
};

// draw.c

// Finds the openings, and fills the deck if the space is small enough to count.
bool jb_search_survey(jb_search *search, jb_error *error);

bool jb_search_owns_turn(const jb_search *search, uint64_t turn);
jb_spot jb_search_spot_at(jb_arena *arena, const jb_search *search, int64_t index);

// Whether it is this shard's and has not been picked. In a counted space, also whether it is kept.
bool jb_search_is_free(const jb_search *search, jb_spot spot);

// One attempt at a point of the spot's region that is kept.
bool jb_search_draw(jb_search *search, jb_spot spot, bool *kept, jb_error *error);

// Moves it along one dimension, or a few: as often to a near place as to any.
void jb_spot_mutate(jb_random *random, jb_spot spot);

// Leaves spot->region NULL if every region has given all that it seems to have.
bool jb_search_pick_at_random(jb_search *search, jb_arena *arena, jb_spot *spot, jb_error *error);

// adaptive.c

// Leaves *spot alone if it comes across nothing to choose from.
bool jb_search_pick_by_model(jb_search *search, jb_arena *arena, jb_spot *spot, jb_error *error);
