// The choices of one problem, as coordinates that can be drawn and moved without being listed.
// A space belongs to its arena, borrows from the spec, and serves one thread. Private to search/.
#pragma once

#include "base/random.h"
#include "plan/build_axes.h"
#include "search/search.h"

// A coordinate on it is a "place", from 0 to count - 1, in the order that the spec has.
typedef struct jb_dimension {
    const jb_build_axis *build; // or else it is a param
    const jb_axis *axis;        // of a param
    size_t slot;                // of its first name
    int64_t count;
    const int64_t *rows;  // of the axis, by place, if --only has left some out
    const int64_t *ranks; // by place, if its values are numbers in a list
    bool bundled;         // it changes only the launch, and a pick takes all of its values
    size_t feature;
    size_t unround_feature; // whether its value is no power of two; 0 if that never varies
} jb_dimension;

int64_t jb_dimension_row(const jb_dimension *dimension, int64_t place);
jb_strings jb_dimension_names(const jb_dimension *dimension);
bool jb_dimension_is_searched(const jb_dimension *dimension);

// Something that the spec works out from its params, such as the threads in a block.
typedef struct jb_quantity {
    jb_expr expr;
    const char *name; // equal for equal ones, in any variant
    bool is_condition;
    size_t feature;
} jb_quantity;

typedef JB_LIST(jb_quantity) jb_quantities;

// One variant's part of the space.
typedef struct jb_region {
    JB_LIST(jb_dimension) dimensions;
    jb_quantities quantities;
    double combinations;
    bool searches_launches; // they are too many to bundle
    jb_work_choice choice;  // the one that was last shown
    jb_value *axes;
    jb_evaluator evaluator;
} jb_region;

typedef struct jb_space {
    const jb_search_options *options;
    JB_LIST(jb_region) regions; // the baseline's first; none for a variant that --only leaves out
    size_t most_dimensions;
    JB_LIST(bool) ordered; // by feature: whether near values are alike
    size_t launch_feature; // the first of two; 0 if every launch is the same
    size_t build_feature;  // it and those after it are known only once a pick is built
    double combinations;
    size_t evaluations; // of `where`, so far: the clock that limits effort, repeatably
} jb_space;

typedef struct jb_spot {
    jb_region *region;
    int64_t *places; // by dimension
} jb_spot;

jb_space jb_space_make(jb_arena *arena, const jb_search_options *options);

// At the first place of each dimension, with room for any region's places.
jb_spot jb_spot_make(jb_arena *arena, const jb_space *space, jb_region *region);
jb_spot jb_spot_copy(jb_arena *arena, const jb_space *space, jb_spot spot);

// Puts the spot's values in its region's `choice`, and points the evaluator at them and at
// `scratch`.
void jb_spot_show(jb_spot spot, jb_arena *scratch, jb_error *error);

// Whether `where` and --only keep that point.
bool jb_space_keeps(jb_space *space, jb_spot spot, bool *kept, jb_error *error);

// Counts on, the last dimension fastest, through all of them or only the bundled ones.
// False once it is back at the start.
bool jb_spot_advance(jb_spot spot, bool only_bundled);

// Equal for the points of one pick.
jb_hash jb_spot_key(const jb_space *space, jb_spot spot);

// Where an earlier run's point lies. False if the space does not have it.
bool jb_space_locate(jb_arena *arena, const jb_space *space, const jb_result *point, jb_spot *spot);

// quantities.c

// Those in `where` and `let` that the params alone would not show a model; a few at most.
jb_quantities jb_region_find_quantities(jb_arena *arena, const jb_region *region);

// features.c

// Call it once, on a new space.
void jb_space_assign_features(jb_arena *arena, jb_space *space);

// For the model: spread over about 1 where ordered, and else a label.
double *jb_spot_features(jb_arena *arena, const jb_space *space, jb_spot spot);

// Fills in those of a spot's features that its build settles. `launch` may be NULL.
void jb_space_describe_build(const jb_space *space, jb_resources resources,
                             const jb_launch_record *launch, double *features);

// A build's promise while no times are known: the more it spills, the lower.
double jb_space_rate_build(const jb_space *space, const double *features);

// How many of its params are no power of two, where they could have been.
size_t jb_spot_count_unround(jb_spot spot);

// repair.c

// Looks for a point that is kept, downhill from `spot`, which it moves. It may find none.
bool jb_space_repair(jb_space *space, jb_spot spot, jb_random *random, bool *kept, jb_error *error);

// From 1 to `most`, with each order of magnitude as likely as the next.
int64_t jb_random_stride(jb_random *random, int64_t most);
