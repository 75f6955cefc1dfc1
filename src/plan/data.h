// Whether a data file suits its buffer, and its conversion where the values allow.
#pragma once

#include "compile/binary.h"
#include "plan/inputs.h"

// Checks that the file holds `*count` elements that can be of `type`, and sets a negative count.
// If they need converting, *file becomes a copy that has been, which belongs to `inputs`.
bool jb_data_file_fit(jb_inputs *inputs, const jb_data_file **file, jb_type type, int64_t *count,
                      jb_place place, jb_error *error);

// How the file's fields differ from the struct's, in `arena`; NULL if they don't. The request must
// have asked for the layout of each.
const char *jb_data_file_misfit(jb_arena *arena, const jb_data_file *file, const char *type,
                                const jb_request *request, const jb_binary *binary);
