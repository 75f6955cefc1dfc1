// Flags in either compiler's spelling, read into one form and written out for either.
#pragma once

#include "compile/request.h"

// One flag with its value, under the short name that nvcc gives it: "-fmad" and "false".
typedef struct jb_flag {
    const char *name;
    const char *value;   // NULL if it takes none
    const char *written; // as the user has it, on one line
    bool respelled;      // NVRTC doesn't take it as written
} jb_flag;

typedef JB_LIST(jb_flag) jb_flags;

// Unfolds them, joins values that stand apart, splits comma lists, and makes paths start from
// `folder`. A flag that it doesn't know is kept as written. The result belongs to `arena`.
jb_flags jb_flags_read(jb_arena *arena, jb_strings words, const char *folder);
jb_flags jb_request_flags(jb_arena *arena, const jb_request *request);

// "-fmad=false", "-DN=4".
const char *jb_flag_text(jb_arena *arena, const jb_flag *flag);

// Its value, with each \, as the comma that it stands for.
const char *jb_flag_plain_value(jb_arena *arena, const jb_flag *flag);

bool jb_flag_has_path(const jb_flag *flag);

// The same flags with absolute paths, so that they hold in any folder.
jb_strings jb_flags_anchor(jb_arena *arena, jb_strings words, const char *folder);

// Whether NVRTC is not known to have it.
bool jb_flag_lacks_equivalent(const jb_flag *flag);

// Whether it changes only the host's code, so that NVRTC has no use for it.
bool jb_flag_is_host_only(const jb_flag *flag);

// Adds NVRTC's options for the flags, and a note for each that is dropped or replaced.
void jb_flags_for_nvrtc(jb_arena *arena, jb_flags flags, jb_strings *options, jb_strings *notes);

// The flags that nvcc is given, with a note for each that is dropped or replaced.
jb_flags jb_flags_for_nvcc(jb_arena *arena, jb_flags flags, jb_strings *notes);

// The macros that -D defines.
jb_defines jb_flags_defines(jb_arena *arena, jb_flags flags);
