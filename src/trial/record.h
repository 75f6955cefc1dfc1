// Fills in a point's result as more becomes known of it. What these add belongs to the arena.
#pragma once

#include "job/protocol.h"
#include "plan/plan.h"
#include "trial/stopwatch.h"

// A `planned` result. It shares its `measure` with `previous` where it can; that may be NULL.
jb_result *jb_record_plan(jb_arena *arena, const jb_problem *problem, const jb_point *point,
                          const jb_work *work, const jb_result *previous);

jb_build_record *jb_build_record_make(jb_arena *arena, const jb_binary *binary);
void jb_record_build(jb_arena *arena, jb_result *result, const jb_binary *binary);

// What the GPU showed of a build.
void jb_build_record_add(jb_build_record *build, const jb_gpu_findings *findings);
void jb_record_verification(jb_arena *arena, jb_result *result, const char *against,
                            const jb_gpu_findings *findings);

// Any status but `ok` takes the time and all that follows from it away.
void jb_record_status(jb_arena *arena, jb_result *result, jb_status status, const char *message);

void jb_record_time(jb_arena *arena, jb_result *result, const jb_runner *runner,
                    const jb_metrics *metrics, const jb_gpu_description *gpu);

// Adds it unless the list has it already.
void jb_record_warning(jb_arena *arena, jb_strings *warnings, const char *warning);
