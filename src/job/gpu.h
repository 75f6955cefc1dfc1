// The main process's handle on one GPU. The work is done in a worker process, which is killed and
// replaced after a crash, a sticky CUDA error or a timeout. One thread uses a handle at a time.
//
// These functions return false only when nothing more can run: no GPU, or an interrupt.
// What befell a job is in the reply, which belongs to the arena given.
#pragma once

#include "job/support.h"

typedef struct jb_gpu jb_gpu;
typedef JB_LIST(const jb_job *) jb_jobs;

// The driver's queues for streams. Each lengthens a worker's start and its end by milliseconds.
typedef enum jb_queues { JB_QUEUES_ONE, JB_QUEUES_USUAL, JB_QUEUES_MOST } jb_queues;

// Starts the worker and returns at once, so that the GPU starts up beside other work.
// `cupti` is borrowed and may be NULL. A job that needs more than `queues` gets a new worker.
// Close the handle whatever this returns.
bool jb_gpu_open(int device, const char *cupti, jb_queues queues, jb_gpu **gpu, jb_error *error);

// Has the driver start to free the GPU, which takes a while, and returns. Only closing may follow.
void jb_gpu_let_go(jb_gpu *gpu);

// Takes NULL. A profiler or a sanitizer around the worker reports only if that ends `gently`,
// by itself, which takes longer.
void jb_gpu_close(jb_gpu *gpu, bool gently);

// Waits for the worker's first answer. The survey lists this one GPU, and belongs to the handle.
bool jb_gpu_describe(jb_gpu *gpu, const jb_gpu_survey **survey, jb_error *error);

// Call it before the first job. The pool of those builds must outlive the handle's use.
bool jb_gpu_start(jb_gpu *gpu, const jb_support_builds *support, jb_error *error);

// Sends any request; `jobs` becomes its order.
bool jb_gpu_ask(jb_gpu *gpu, jb_arena *arena, jb_gpu_request request, jb_jobs jobs,
                jb_gpu_reply *reply, jb_error *error);

// For a verb that takes one job.
bool jb_gpu_execute(jb_gpu *gpu, jb_arena *arena, jb_gpu_verb verb, const jb_job *job,
                    jb_gpu_reply *reply, jb_error *error);

// The next request starts another, with at least these queues.
void jb_gpu_replace_worker(jb_gpu *gpu, jb_queues queues);

// Frees all that jobs have used.
bool jb_gpu_forget(jb_gpu *gpu, jb_error *error);

// Everything that `doctor` shows. A machine with no driver fails, and still gets a survey.
bool jb_gpu_survey_machine(jb_arena *arena, const char *cupti, const jb_gpu_survey **survey,
                           jb_error *error);
