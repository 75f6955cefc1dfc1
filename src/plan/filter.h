// A point's id, and `--only`.
#pragma once

#include "plan/plan.h"

// A hash of the choice as written, so that it holds across runs and machines. Results files
// keep it: never change what goes into it.
const char *jb_choice_id(jb_arena *arena, const jb_work_choice *choice);

// Marks the filters that name something in the spec.
void jb_filters_mark(jb_filters filters, const jb_spec *spec);

bool jb_filters_keep(jb_filters filters, const jb_work_choice *choice,
                     const jb_device_facts *device);
