// What a choice is known by in results: its sizes, its params and its id.
#pragma once

#include "plan/work.h"

enum { JB_ID_DIGITS = 16 };

// Names a problem's sizes, which are in slot order.
jb_settings jb_spec_name_sizes(jb_arena *arena, const jb_spec *spec, const jb_value *sizes);

jb_settings jb_choice_params(jb_arena *arena, const jb_work_choice *choice);

// A hash of the choice as written, so that it holds across runs and machines. Results files
// keep it: never change what goes into it.
const char *jb_choice_id(jb_arena *arena, const jb_work_choice *choice);
