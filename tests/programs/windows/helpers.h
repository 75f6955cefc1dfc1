#pragma once
#include <stdio.h>
#define DEVICE \
    __device__ __forceinline__
DEVICE int plus(int a, int b) { return a + b; }
inline void complain(int status) { if (status) fprintf(stderr, "failed\n"); }
