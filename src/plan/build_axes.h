// The axes that choose how a point is built, beside its variant and params.
// A row here, and a field of the same name in jb_result, make one.
#pragma once

#include "plan/work.h"

typedef struct jb_build_axis {
    const char *name; // in --only, results and reports
    bool in_every_id; // also where the spec lacks it. A new axis must not be, or ids would change
    bool of_machine;  // its value may follow from the machine, so lasting names leave it out
    size_t (*count)(const jb_work_choice *choice); // for that spec and variant; at least 1
    void (*choose)(jb_work_choice *choice, size_t row);
    // As the spec writes it; NULL where it lacks the axis. Borrowed from `choice`.
    const char *(*written)(const jb_work_choice *choice);
    // Optional: a value in any spelling, as results show it on that device. NULL if it is none.
    const char *(*show)(jb_arena *arena, const char *text, const jb_device_facts *device,
                        jb_error *error);
} jb_build_axis;

// In the order that reports show them. Ends with a zeroed row.
extern const jb_build_axis jb_build_axes[];

#define JB_EACH_BUILD_AXIS(axis) for (const jb_build_axis *axis = jb_build_axes; axis->name; axis++)

// NULL if there is none of that name.
const jb_build_axis *jb_build_axis_find(const char *name);

// The choice's value as results show it; NULL where the spec lacks the axis.
const char *jb_build_axis_shown(jb_arena *arena, const jb_build_axis *axis,
                                const jb_work_choice *choice, const jb_device_facts *device);

// Whether `wanted`, from --only or from a results file, names the choice's value.
bool jb_build_axis_matches(const jb_build_axis *axis, const char *wanted,
                           const jb_work_choice *choice, const jb_device_facts *device);

// The combinations of all these axes for the choice's spec and variant, the last axis fastest.
size_t jb_choice_count_builds(const jb_work_choice *choice);
void jb_choice_set_build(jb_work_choice *choice, size_t combination);

// Folds in the choice's value on each axis, as ids have it.
void jb_choice_hash_build(jb_hash *hash, const jb_work_choice *choice);
