// Turns a build of the work tree into the same build of an earlier revision, for --vs.
#pragma once

#include "plan/git.h"
#include "plan/work.h"

// Replaces the request's source with the revision's, and points the folders that it searches at
// the revision's too. What it adds belongs to `arena` and the inputs.
bool jb_request_take_revision(jb_arena *arena, jb_inputs *inputs, const jb_work_choice *choice,
                              jb_request *request, jb_error *error);

// Likewise for one file, which the revision must have.
bool jb_path_take_revision(jb_arena *arena, jb_inputs *inputs, const jb_variant *variant,
                           const char **path, jb_error *error);
