// Finds what stands for an address among a launch's bytes. Private to the layout.
#pragma once

#include "capture/layout.h"

// An allocation, or several that touch.
typedef struct jb_area {
    jb_captured_block block;
    JB_LIST(uint64_t) cuts; // the addresses in it that parameters have
    bool is_reached, stays_whole;
    jb_marks pointers;
    jb_element inherited; // from the type of a table that points into it
    JB_LIST(jb_piece *) pieces;
    JB_LIST(uint64_t) starts; // of those, without the zeros that lead up to them
} jb_area;

typedef JB_LIST(jb_area) jb_areas;

// Sorted by address, in `arena`.
jb_areas jb_areas_make(jb_arena *arena, const jb_captured *captured, bool merges);

// The one that holds the address, or else ends there; or NULL.
jb_area *jb_areas_find(jb_areas areas, uint64_t address);

// These leave each mark's piece unset.
jb_marks jb_marks_in_parameter(jb_arena *arena, const jb_captured *captured, jb_areas areas,
                               size_t position, bool is_literal);
jb_marks jb_marks_in_data(jb_arena *arena, jb_areas areas, const uint8_t *data, size_t bytes);
