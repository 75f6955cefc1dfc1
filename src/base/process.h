// Child processes. They start from an argument list, in a process group of their own, and die
// with the thread that started them, as does whatever a program has started in turn.
#pragma once

#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"

// Where a worker finds its channel to the parent.
enum { JB_WORKER_DESCRIPTOR = 3 };

// A worker's exit code when an allocation fails.
enum { JB_WORKER_OUT_OF_MEMORY = 121 };

// Zero is a worker that is not running.
typedef struct jb_worker {
    pid_t pid;
    int channel; // the parent's end; see channel.h
} jb_worker;

// Starts this program again as `jitbench ROLE`, with these NAME=VALUE over the inherited
// environment. Its stdout goes to stderr.
bool jb_worker_start(jb_worker *worker, const char *role, jb_strings environment, jb_error *error);

// Kills the worker if it still runs, and says how it ended: "ran out of memory".
// The text is in a buffer of the calling thread.
const char *jb_worker_stop(jb_worker *worker);

// Kills it and returns at once. It must still be stopped.
void jb_worker_kill(const jb_worker *worker);

// Whether a message tells of a worker that was killed from outside, lacked memory or outlasted
// jb_worker_patience(): causes that may be gone by the next run.
bool jb_worker_loss_may_pass(const char *message);

// Closes the channel and gives the worker `seconds` to end by itself before it is stopped.
void jb_worker_dismiss(jb_worker *worker, double seconds);

// Seconds that a worker may stay silent outside a kernel's own timeout: $JITBENCH_WORKER_TIMEOUT,
// or 300.
double jb_worker_patience(void);

typedef struct jb_program {
    jb_strings arguments;   // the first is the program's path
    jb_strings environment; // NAME=VALUE, over the inherited ones
    const char *folder;     // where it runs; NULL for here
    double seconds;         // it is killed after this long; 0 for jb_worker_patience()
} jb_program;

typedef struct jb_program_result {
    bool succeeded;     // it exited with 0
    const char *ending; // "exited with 1", "did not finish in 300 s"
    const char *output; // stdout and stderr together, cut at 64 MiB
} jb_program_result;

// Runs the user's program as a shell would: found on PATH, with this process's streams and no
// limit. Signals that this process is sent go to it. `status` is its exit code, or 128 and its
// signal.
bool jb_program_attend(jb_strings arguments, jb_strings environment, int *status, jb_error *error);

// Runs a program to its end. Fails only if it could not be started or on an interrupt.
bool jb_program_run(jb_arena *arena, const jb_program *program, jb_program_result *result,
                    jb_error *error);

// Drops what this process and its new children write to stderr, until the second call is given what
// the first returned. If that cannot be arranged, stderr stays as it is.
int jb_stderr_mute(void);
void jb_stderr_restore(int saved);

// The cores that this process may use, by its affinity and its container's quota.
int jb_processor_count(void);
