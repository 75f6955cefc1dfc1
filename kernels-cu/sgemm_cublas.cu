// The product of sgemm.cu by cuBLAS, whose matrices are column-major: c' = b' * a'.
#include <cublas_v2.h>

void sgemm_cublas(float *c, const float *a, const float *b, int m, int n, int k)
{
    static cublasHandle_t handle;
    const float one = 1, zero = 0;
    if (!handle)
        cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
}
