// Chooses which of a problem's builds to try, within a budget, without listing them all.
// Its choices follow from the options and what it is told of its picks, and from nothing else.
#pragma once

#include "binary/cubin.h"
#include "plan/plan.h"
#include "results/results.h"

enum {
    // Up to this many launches of one build are tried with it, at no cost to the budget.
    JB_MOST_BUNDLED = 64,
    // Up to this many combinations are gone through, so that none is missed or favoured.
    JB_MOST_COUNTED = 1000000,
};

// All that it points to must outlive the search.
typedef struct jb_search_options {
    const jb_spec *spec;
    const jb_device_facts *device;
    jb_filters filters;
    const jb_value *sizes; // the problem's, in slot order
    int64_t budget;
    jb_strategy strategy;
    int64_t seed;
    int64_t shard, shards; // it takes that share of the space and of the budget; 0 shards for all
    double most_counted;
} jb_search_options;

// One build and its launches. Picks are numbered from 0, in the order given out.
typedef struct jb_pick {
    JB_LIST(jb_work_choice) choices; // none if there is no pick
    bool borrowed;                   // it is another shard's, and serves as the baseline
} jb_pick;

typedef struct jb_search jb_search;

bool jb_search_create(const jb_search_options *options, jb_search **search, jb_error *error);
void jb_search_destroy(jb_search *search); // takes NULL

// The next pick, in `arena`; none once the budget or the space is spent. The first is the
// baseline's first point; one of each other variant follows, and then those that were suggested.
bool jb_search_next(jb_search *search, jb_arena *arena, jb_pick *pick, jb_error *error);

// The pick that an earlier run's point belongs to, whatever is left of the budget; none if it has
// been given out already or is no longer in the space.
bool jb_search_recall(jb_search *search, jb_arena *arena, const jb_result *earlier, jb_pick *pick,
                      jb_error *error);

// Has another problem's point tried soon, if the space has one with the same choices.
void jb_search_suggest(jb_search *search, const jb_result *point);

// Says that the last pick needed no new build.
void jb_search_refund(jb_search *search);

// Says what a pick's build uses, before it is ordered or its cost is told. `launch` may be NULL.
void jb_search_describe(jb_search *search, size_t pick, jb_resources resources,
                        const jb_launch_record *launch);

// Sorts picks that are built and wait for the GPU: openings and suggestions first, in the order
// picked, and then the others by what their params and their builds promise.
void jb_search_order(jb_search *search, size_t *picks, size_t count);

// Gives a pick's cost, once and in any order: its best point's, or NaN if none can lead.
void jb_search_tell(jb_search *search, size_t pick, double cost);

// The picks whose costs are still to come.
typedef struct jb_search_backlog {
    size_t building, built;
} jb_search_backlog;

// Whether to take the next pick now, for that many compile workers, or to wait for more costs.
bool jb_search_is_due(const jb_search *search, size_t workers, jb_search_backlog backlog);

// How many picks to time together at most, before their costs are told.
size_t jb_search_group(size_t workers);

typedef struct jb_search_extent {
    double combinations; // before `where`
    int64_t points;      // -1 if there are some, and they were not counted
    size_t picks;        // the most that it will give out, unless more are refunded
} jb_search_extent;

jb_search_extent jb_search_measure(const jb_search *search);
