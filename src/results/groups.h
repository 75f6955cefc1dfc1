// Results arranged as reports show them: by spec, then by problem, ranked.
// Groups belong to the arena given, and borrow the points.
#pragma once

#include "base/hash.h"
#include "results/results.h"

typedef enum jb_column_kind {
    JB_COLUMN_SIZE,
    JB_COLUMN_VARIANT,
    JB_COLUMN_PARAM,
    JB_COLUMN_BUILD, // one of jb_build_axes
} jb_column_kind;

// An axis, as a column of a report.
typedef struct jb_axis_column {
    jb_column_kind kind;
    const char *name;
    bool varies;     // among the spec's points
    bool of_machine; // as the arch is
    size_t offset;   // of its word in jb_result, unless it is a size or a param
} jb_axis_column;

typedef struct jb_problem_group {
    jb_settings sizes;
    // The leader, its ties and the rest by cost; yardsticks; weak points; those without a time.
    jb_result_list points;
    size_t rivals;           // how many have a time and could lead
    const jb_result *leader; // NULL if none is marked best
    double least_error;      // among the rivals' `rms_rel`; NaN if none has one
} jb_problem_group;

typedef struct jb_spec_group {
    const char *name;
    JB_LIST(jb_axis_column) axes; // in the order of jb_column_kind
    JB_LIST(jb_problem_group) problems;
    jb_result_list points; // as planned
    bool compilers_vary;   // or their versions
    jb_map baselines;      // by id
    bool accuracy_differs; // some point is less accurate than its rivals
} jb_spec_group;

typedef struct jb_groups {
    JB_LIST(jb_spec_group) specs;
} jb_groups;

jb_groups jb_results_group(jb_arena *arena, const jb_results *results);

// Equal for the points of one problem.
jb_hash jb_problem_key(const char *spec, jb_settings sizes);

// Whether another point is compared with it.
bool jb_result_is_baseline(const jb_spec_group *spec, const jb_result *result);

// Whether its error is many times its most accurate rival's, and more than rounding explains.
bool jb_result_is_less_accurate(const jb_problem_group *problem, const jb_result *result);

// JB_VALUE_NONE where the point lacks that axis.
jb_value jb_result_axis(const jb_result *result, const jb_axis_column *axis);

// Whether it is the variant or flag set of a spec that names none.
bool jb_axis_is_default(const jb_axis_column *axis, jb_value value);

// Names a point by the axes that vary: "tiled BM=64 fast". `with_sizes` adds the problem's.
const char *jb_result_label(jb_arena *arena, const jb_spec_group *spec, const jb_result *result,
                            bool with_sizes);

// "n=1Mi", or "" if no size varies.
const char *jb_problem_label(jb_arena *arena, const jb_spec_group *spec,
                             const jb_problem_group *problem);

// By every axis but the machine's, so that it does not depend on which other points were run.
const char *jb_result_full_label(jb_arena *arena, const jb_spec_group *spec,
                                 const jb_result *result);
