// Fills in a point's result as more becomes known of it. What these add belongs to the arena.
#pragma once

#include "trial/entry.h"

jb_build_record *jb_build_record_make(jb_arena *arena, const jb_binary *binary);
void jb_record_build(jb_arena *arena, jb_result *result, const jb_binary *binary);

// What the GPU showed of its build and its outputs.
void jb_record_findings(jb_arena *arena, const jb_entry *entry, const jb_gpu_reply *reply);

// What its host function launched, from the first samples that say.
void jb_record_call(jb_arena *arena, const jb_entry *entry, const jb_gpu_reply *reply);

// Any status but `ok` takes the time and all that follows from it away.
void jb_record_status(jb_arena *arena, jb_result *result, jb_status status, const char *message);

void jb_record_time(jb_arena *arena, const jb_entry *entry, const jb_gpu_description *gpu);

// NULL if there was no comparison.
jb_versus_record *jb_versus_record_make(jb_arena *arena, const jb_comparison *comparison);

// Adds it unless the list has it already.
void jb_record_warning(jb_arena *arena, jb_strings *warnings, const char *warning);

// Whether moving that many bytes shows the DRAM's bandwidth. The L2 still holds some of a kernel's
// writes when its time ends, and with a warm cache its reads.
bool jb_is_beyond_l2(double bytes, const jb_gpu_description *gpu);
