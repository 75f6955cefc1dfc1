// What `--explain` found, ready for any renderer. It belongs to the arena given.
#pragma once

#include "results/groups.h"

typedef struct jb_explanation {
    const char *title;    // "fast against precise"
    const char *findings; // a line for each cause and note
    const char *diff;     // or NULL
} jb_explanation;

typedef JB_LIST(jb_explanation) jb_explanations;

// At most `most`, and last one that says how many more there are. What only repeats itself for
// another size is left out.
jb_explanations jb_explanations_of(jb_arena *arena, const jb_spec_group *spec, size_t most);
