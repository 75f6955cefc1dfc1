// A search while it runs: picks become points, their times go back to the search, and the clock
// may end it. Private to sweep/. What takes a task does nothing for one that is not searched.
#pragma once

#include "search/search.h"
#include "sweep/state.h"

typedef struct jb_pick_place {
    size_t number; // the search's
    size_t points;
} jb_pick_place;

// The search of one problem. It belongs to the sweep's arena.
typedef struct jb_exploration {
    jb_search *search;
    jb_search_record record;
    jb_plan *plan;
    jb_problem *problem;
    bool adaptive;
    jb_map builds;
    bool finished; // it picks no more

    JB_LIST(jb_pick_place) picks; // in the order of their points
    size_t told, told_points;     // the first so many have given their costs
    size_t fixed_points;          // the baseline's and an earlier run's, which keep their places
    double deadline;
    jb_result_list leaders; // the best first, once it has concluded; guarded by the sweep's lock
} jb_exploration;

// Whether times will come, for searches to go by.
bool jb_sweep_is_steered(const jb_sweep *sweep);

// Adds the next pick to the plan. With `earlier`, that is the pick that it belongs to.
bool jb_steer_add_pick(jb_sweep *sweep, jb_exploration *exploration, const jb_result *earlier,
                       jb_error *error);

// Before any build starts: takes up the points of the run that is being resumed, and adds those
// that need no times.
bool jb_steer_prepare(jb_sweep *sweep, jb_error *error);

// As a GPU takes the task: gives it its share of the time, and the nearest problem's leaders.
void jb_steer_begin(jb_sweep *sweep, jb_task *task);

// Adds what follows from the results of the task's first `measured` points, and waits until the
// one after them is built. Out of time, it takes those after them away instead.
bool jb_steer_further(jb_sweep *sweep, jb_task *task, size_t measured, jb_error *error);

// Whether point `next` is built. If it is not, a later pick that is may take its place.
bool jb_steer_has_built(jb_sweep *sweep, jb_task *task, size_t next);

// If the search goes by times or the clock: how many points to time together. Else 0.
size_t jb_steer_group(const jb_sweep *sweep, const jb_task *task);

// Offers the task's leaders to the problems that have yet to begin.
void jb_steer_conclude(jb_sweep *sweep, jb_task *task);
