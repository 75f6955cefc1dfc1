// A stand-in for the driver, CUPTI and NVML in one library, for tests of the orchestration.
// It runs no kernel but those of computed.c: it keeps a virtual clock, and plays the times and
// faults that a test scripts.
//
// A kernel whose name has "scripted" in it takes (double microseconds, int fault, int from_launch).
// Any other takes 10 to 20 µs, by a hash of its code. The environment sets the rest:
//   STANDIN_DEVICES   how many GPUs (1)         STANDIN_NAME    the GPUs' model
//   STANDIN_NOISE     relative noise (0.001)    STANDIN_SLEEP   real µs that each launch takes
//   STANDIN_CUPTI     "refuse" or "zeros"
//   STANDIN_NVML      "throttled"; "capped"; "board", throttled by its limit; "shared" with an idle
//                     process; "contended" by a busy one; or "desktop", by one that draws
//   STANDIN_VERSION   the driver's CUDA version (13000)
//   STANDIN_MEMORY_MIB  each GPU's memory (16384)
//   STANDIN_LOG       a file that gets a line a launch: the GPU, the kernel and its µs
//   STANDIN_DRIVER    "old" cannot load code, "old_ptx" cannot compile PTX, "stub" is the toolkit's
//                     stub, "busy" gives no context, and "integrated" shares the host's memory
//   STANDIN_DATA      "zeros" has every expected value be zero
//   STANDIN_COUNTERS  "forbidden"
//   STANDIN_HEAT      a kernel of that many µs lowers the clock for the others, for 5 ms
//   STANDIN_HOLD      a kernel of that many µs, or the moment "start", "context" or "trial", makes
//                     the file `held` and waits for the file `released`, while a test acts
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum standin_fault {
    FAULT_NONE,
    FAULT_ADDRESS, // a sticky CUDA error
    FAULT_HANG,
    FAULT_ABORT, // the worker itself dies
    FAULT_WRONG_VALUE,
    FAULT_OVERRUN,
    FAULT_PRINT,
    FAULT_FLOOD, // it prints without end
    FAULT_CHANGED_INPUT,
    FAULT_IN_COMPANY, // a sticky error, only after another scripted kernel of its batch
    FAULT_RACE,       // a wrong value in that one launch
    FAULT_WATCHDOG,
} standin_fault;

double standin_number(const char *variable, double fallback);
bool standin_is(const char *variable, const char *value);

// Makes a kernel's CUPTI record, if kernels are traced.
void standin_trace(uint64_t start, uint64_t end);

// What tracing adds to a kernel of that many waves of blocks.
double standin_tracing_us(double waves);

// A record with a name, of as many microseconds as it has blocks.
void standin_trace_kernel(const char *symbol, unsigned blocks);

void standin_compute(const char *symbol, void **parameters);

// The counters then show a kernel that issues instructions at 80% of the peak for that long.
void standin_count(double microseconds);
