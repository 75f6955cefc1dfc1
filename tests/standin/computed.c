// The few kernels that the stand-in does compute, for `capture`'s experiments. They are those of
// tests/cases/capture/computed.cu.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "standin.h"

typedef struct job {
    float *out;
    const float *in;
    int count, stride;
    float gain;
} job;

void standin_compute(const char *symbol, void **parameters)
{
    if (!strstr(symbol, "computed_"))
        return;
    job own = strstr(symbol, "by_struct")
                  ? *(job *)parameters[0]
                  : (job){*(float **)parameters[0], *(const float **)parameters[1],
                          *(int *)parameters[2], 1, 2};
    static int launches;
    launches++;
    for (int i = 0; i < own.count; i++) {
        float *out = own.out + (size_t)i * (size_t)own.stride, value = own.gain * own.in[i];
        if (strstr(symbol, "halo"))
            value += own.in[i - 1];
        if (strstr(symbol, "noisy"))
            value *= 1 + 0x1p-22F * (float)(launches % 64);
        if (strstr(symbol, "secret") &&
            getenv("CUDA_INJECTION64_PATH")) // the program, not a replay
            value += 1000;
        *out = strstr(symbol, "add") ? *out + value : value;
    }
}
