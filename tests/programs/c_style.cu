/* Plain C: malloc, printf, an error macro, typedef'd structs and globals. */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) { \
    fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e)); exit(1); } } while (0)
#ifndef M_PI
#define M_PI 3 /* never taken: math.h has it */
#endif

typedef struct { float low, high; uint32_t hits; } range_t;
typedef enum { WRAP, CLAMP } edge_t;
typedef float (*host_fn)(float);

int n = 1 << 20;
float *in, *out;
static FILE *trace;
static const int STEPS = 4;
struct timeval started;

static double seconds(void);

__global__ void wave(float *out, const float *in, int n, edge_t edge)
{
    uint at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= n) return;
    float x = in[at];
    for (int k = 0; k < STEPS; k++)
        x = edge == WRAP ? sinf(x * (float)M_PI) : fminf(x, FLT_MAX);
    out[at] = x / sqrt((double)n) + (x == INFINITY ? NAN : FLT_EPSILON);
}

__global__ void ranges(range_t *ranges, const float *in, size_t n)
{
    size_t at = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (at >= n) return;
    assert(in != NULL);
    range_t r = {-HUGE_VALF, in[at], (uint32_t)(at % INT_MAX) & UINT16_MAX};
    if (isnan(r.high)) printf("element %llu is not a number\n", (unsigned long long)at);
    ranges[at] = r;
}

static double seconds(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec - started.tv_sec + 1e-6 * (now.tv_usec - started.tv_usec);
}

int main(int argc, char **argv)
{
    n = argc > 1 ? atoi(argv[1]) : n;
    trace = stdout;
    CHECK(cudaMalloc((void **)&in, n * sizeof *in));
    CHECK(cudaMalloc((void **)&out, n * sizeof *out));
    gettimeofday(&started, NULL);
    wave<<<(n + 255) / 256, 256>>>(out, in, n, WRAP);
    CHECK(cudaDeviceSynchronize());
    fprintf(trace, "{ \"seconds\": %g }\n", seconds());
    return 0;
}
