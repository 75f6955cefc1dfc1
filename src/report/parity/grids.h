// The tables of one spec's parity, in which a cell "a / b" has NVRTC's figure, then nvcc's.
// They belong to the arena given, and one with nothing to show has no rows.
#pragma once

#include "report/grid.h"
#include "results/groups.h"
#include "results/parity.h"

typedef enum jb_parity_topic {
    JB_PARITY_CODE = 1 << 0,
    JB_PARITY_RUN = 1 << 1,
    JB_PARITY_OVERHEAD = 1 << 2,
} jb_parity_topic;

// A row for each of the points that has something on the topic.
jb_grid jb_parity_grid(jb_arena *arena, const jb_spec_group *spec, jb_result_list points,
                       jb_parity_topic topic);

// Two rows, NVRTC's and nvcc's, for each distinct pair of values of the main flags.
jb_grid jb_parity_flags_grid(jb_arena *arena, const jb_spec_group *spec, jb_result_list points);

// The flags that have no column there: "-DN: 4 / 8; -lineinfo: on / off". NULL if there are none.
const char *jb_parity_other_flags(jb_arena *arena, const jb_parity_record *record);
