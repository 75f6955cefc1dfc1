// Flags as settings. A setting's key is its flag's name; for a flag that may be given many times,
// it includes which one: "-DN", "-Xptxas=-O". Results belong to the arena given.
#pragma once

#include "compile/flags.h"

// The keys that are shown even where both sides have the default; it ends with NULL.
extern const char *const jb_main_settings[];

const char *jb_setting_key(jb_arena *arena, const jb_flag *flag);

// The last flag with that key, or NULL.
const jb_flag *jb_setting_find(jb_arena *arena, jb_flags flags, const char *key);

// Its value as given, as fast math implies it, or by default. A switch is "on" or "off".
const char *jb_setting_value(jb_arena *arena, jb_flags flags, const char *key);

// The flags with that value in effect, by the least change.
jb_flags jb_setting_change(jb_arena *arena, jb_flags flags, const char *key, const char *value);

// The keys that the two lists give differently, in order of appearance.
jb_strings jb_settings_differing(jb_arena *arena, jb_flags a, jb_flags b);

// `flags`, but for those keys as `other` has them.
jb_flags jb_settings_adopt(jb_arena *arena, jb_flags flags, jb_flags other, jb_strings keys);

// As words for a request, whose paths need no folder to start from.
jb_strings jb_settings_words(jb_arena *arena, jb_flags flags);
