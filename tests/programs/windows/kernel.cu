#include "cuda_runtime.h"
#include "helpers.h"
#include <stdio.h>
// Saved by a Windows editor, with a byte-order mark and CRLF. Größe: naïve.

#define FOR_EACH(i, n) \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); \
         i += blockDim.x * gridDim.x)

cudaError_t addWithCuda(int *c, const int *a, const int *b, unsigned int size);

__global__ void addKernel(int *c, const int *a, const int *b, unsigned int size)
{
    FOR_EACH(i, size)
        c[i] = plus(a[i], b[i]);
}

int main()
{
    complain(addWithCuda(0, 0, 0, 0));
    return 0;
}

cudaError_t addWithCuda(int *c, const int *a, const int *b, unsigned int size)
{
    addKernel << <1, size >> > (c, a, b, size);
    return cudaGetLastError();
}