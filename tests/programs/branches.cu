// #if branches that each open the same function, and text that is not code at all.
#if defined(_WIN32)
#include <windows.h>
#else
#include <unistd.h>
#endif
#include <cstdio>

#if 0
This isn't C++, and its { brackets ( don't match.
#endif

#ifndef PRECISION
#define PRECISION 32
#endif
#if PRECISION == 64
typedef double real;
#elif PRECISION == 32
typedef float real;
#else
#error "PRECISION is 32 or 64"
#endif

#ifdef VERBOSE
static void report(const char *what, int detail) {
#else
static void report(const char *what) {
#endif
    std::puts(what);
}

__host__ __device__ real fused(real a, real b, real c)
{
#ifdef __CUDA_ARCH__
    return fma(a, b, c);
#else
    report("on the host");
    return a * b + c;
#endif
}

#ifdef BOUNDED
__global__ void __launch_bounds__(128) horner(real *y, const real *x, int n) {
#else
__global__ void horner(real *y, const real *x, int n) {
#endif
    int at = blockIdx.x * blockDim.x + threadIdx.x;
#if __CUDA_ARCH__ >= 800
    if (at < n) {
#else
    for (; at < n; at += gridDim.x * blockDim.x) {
#endif
        y[at] = fused(fused(x[at], 2, 3), x[at], 4);
    }
}

#ifndef NO_MAIN
int main()
{
#pragma omp parallel for
    for (int k = 0; k < 2; k++)
        horner<<<1, 1>>>(nullptr, nullptr, 0);
    return getpid() == 0;
}
#endif
