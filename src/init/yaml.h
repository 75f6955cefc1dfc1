// Names and texts for a spec that is being written. Each result is its input or is in `arena`.
#pragma once

#include "base/text.h"

// With '_' added if it is reserved or among `names`, which then has it.
const char *jb_spec_name(jb_arena *arena, jb_strings *names, const char *wanted);

// In quotes if it needs them.
const char *jb_yaml_scalar(jb_arena *arena, const char *text);

// The same for a key in which a $ would start a name.
const char *jb_yaml_text(jb_arena *arena, const char *text);
