// Half precision and WMMA, with cuBLAS on the host to compare with.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
#include <stdexcept>

using namespace nvcuda;

namespace {
enum { M = 16, N = 16, K = 16 };
cublasHandle_t handle;

struct Library {
    Library() { if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) throw std::runtime_error("cuBLAS"); }
    ~Library() { cublasDestroy(handle); }
};

__global__ void tile_product(float *c, const half *a, const half *b, cublasOperation_t layout)
{
    wmma::fragment<wmma::matrix_a, M, N, K, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, M, N, K, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, M, N, K, float> sum;
    wmma::fill_fragment(sum, 0.f);
    wmma::load_matrix_sync(left, a, K);
    wmma::load_matrix_sync(right, b, K);
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(c, sum, N, layout == CUBLAS_OP_N ? wmma::mem_row_major : wmma::mem_col_major);
}
} // namespace

static __global__ void narrow(__nv_bfloat16 *to, const float4 *from, const __half scale, const int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n) to[at] = __float2bfloat16(from[at].x * __half2float(scale));
}

int main()
{
    Library library;
    tile_product<<<1, 32>>>(nullptr, nullptr, nullptr, CUBLAS_OP_N);
    narrow<<<1, 32>>>(nullptr, nullptr, 1.f, 0);
}
