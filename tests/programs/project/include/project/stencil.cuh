#pragma once
#include "support.h"

namespace project {
__constant__ float weights[] = {
#include "weights.inc"
};

__global__ void smooth(float *to, const float *from, index_t width, index_t height)
{
    index_t x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (index_t k = -radius; k <= radius; k++)
        sum += weights[k + radius] * from[y * width + bounded(x + k, 0, width - 1)];
    to[y * width + x] = sum;
}

inline void smooth_all(float *to, const float *from, index_t width, index_t height)
{
    smooth<<<dim3(blocks_for(width), blocks_for(height)), dim3(16, 16)>>>(to, from, width, height);
}
}
