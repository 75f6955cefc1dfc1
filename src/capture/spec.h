// Writes a spec that replays a layout, with the files that it reads.
#pragma once

#include "capture/values.h"

#define JB_CAPTURED_SPEC "spec.yaml"

typedef struct jb_spec_order {
    const char *folder; // which must exist
    jb_typing typing;
    jb_strings comments; // for its top
    // Those of a trial, which checks nothing, as lines of YAML; NULL for the real ones.
    const char *variants;
} jb_spec_order;

bool jb_captured_spec_write(const jb_layout *layout, const jb_spec_order *order, jb_error *error);

// The file beside the spec that has the program's machine code.
const char *jb_captured_code_file(const jb_captured *captured);
