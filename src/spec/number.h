// Numbers as specs and the command line write them: 1_000, 1e6, 0x100, 4Ki, 1ULL, 0.5f.
#pragma once

#include "base/error.h"
#include "base/value.h"

// Reads the unsigned literal at *at, which starts with a digit or a point, and moves past it.
bool jb_number_scan(const char **at, jb_place place, jb_value *value, jb_error *error);

// An axis value: a number, true or false, or else a word, which borrows `text`.
// Near misses such as 010 and 4KB are refused.
bool jb_literal_parse(const char *text, jb_place place, jb_value *value, jb_error *error);

// The first comma in a list of values that is outside <> and (), or the end.
const char *jb_literal_end(const char *list);

// V1,V2 from the command line, with or without a spec's brackets. Empty values are kept.
jb_strings jb_literals_split(jb_arena *arena, const char *list);

// "0.5%", or a fraction such as 0.005.
bool jb_share_parse(const char *text, jb_place place, double *share, jb_error *error);

// "2s", "500ms", "100us", "1min", or a number of seconds.
bool jb_duration_parse(const char *text, jb_place place, double *seconds, jb_error *error);
