// A program for each kind of argument: kinds NAME. Link it with -lcuda and -lcublas.
#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

__device__ void move_tile(const CUtensorMap *map, float *out, int width) {
#if __CUDA_ARCH__ >= 900
    __shared__ alignas(128) float tile[64][64];
    __shared__ alignas(8) unsigned long long barrier;
    unsigned to = __cvta_generic_to_shared(tile), flag = __cvta_generic_to_shared(&barrier), done = 0;
    int x = blockIdx.x * 64, y = blockIdx.y * 64;
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(flag));
        asm volatile("fence.proxy.async;");
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 16384;" ::"r"(flag));
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, %3}], [%4];" ::"r"(to), "l"(map), "r"(x), "r"(y), "r"(flag) : "memory");
    }
    __syncthreads();
    for (int tries = 0; !done && tries < 1000000; tries++)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(flag) : "memory");
    for (int i = threadIdx.x; i < 4096; i += 256) out[(y + i / 64) * width + x + i % 64] = 2 * tile[i / 64][i % 64];
#endif
}
__global__ void tma(const __grid_constant__ CUtensorMap map, float *out, int width) { move_tile(&map, out, width); }
__global__ void tma_by_pointer(const CUtensorMap *map, float *out, int width) { move_tile(map, out, width); }

__global__ void textured(float *out, cudaTextureObject_t image, size_t step) {
    out[(blockIdx.x * 256 + threadIdx.x) * step] = tex2D<float>(image, threadIdx.x + 0.25f, blockIdx.x + 0.75f);
}

__global__ void rows(float *const *out, const float *const *in) { out[blockIdx.x][threadIdx.x] = 3 * in[blockIdx.x][threadIdx.x]; }

struct Node { Node *next; long long value; };
__global__ void linked(Node *node) {
    for (long long sum = 0; node; node = node->next) node->value = sum += node->value;
}

namespace state { __device__ int counts[64]; __constant__ int step = 1; }
__global__ void variables() { state::counts[threadIdx.x] += state::step * threadIdx.x; }

__global__ void range(float *first, float *middle, float *last) {
    for (float *at = first + threadIdx.x; at < last; at += 256) *at = *at * 2 + (at < middle);
}

__global__ void total(float *sums, const float *in) { atomicAdd(sums + threadIdx.x % 8, in[blockIdx.x * 256 + threadIdx.x]); }

__global__ void together(float *out, const float *in) {
    out[blockIdx.x * 256 + threadIdx.x] = in[threadIdx.x];
    cooperative_groups::this_grid().sync();
}

__global__ void clustered(float *out) {
#if __CUDA_ARCH__ >= 900
    out[blockIdx.x * 256 + threadIdx.x] = cooperative_groups::this_cluster().block_rank() + 1;
#endif
}

__global__ void plain(float *out, const float *in) { out[threadIdx.x] = in[threadIdx.x] + 1; }

template <class T> T *upload(const std::vector<T> &host) {
    T *device;
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

float *noise(size_t count) {
    std::vector<float> host(count);
    for (size_t i = 0; i < count; i++) host[i] = float(i * 2654435761u % 1009) / 1009 + 0.01f;
    return upload(host);
}

void launch_tma(bool by_pointer) {
    const cuuint64_t width = 4096, dims[] = {width, width}, strides[] = {4 * width};
    const cuuint32_t box[] = {64, 64}, steps[] = {1, 1};
    float *in = noise(width * width), *out = noise(width * width);
    std::vector<CUtensorMap> map(1);
    cuTensorMapEncodeTiled(map.data(), CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, in, dims, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                           CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (by_pointer) tma_by_pointer<<<dim3(64, 64), 256>>>(upload(map), out, width);
    else tma<<<dim3(64, 64), 256>>>(map[0], out, width);
}

void launch_textured() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaTextureDesc reading = {{cudaAddressModeBorder, cudaAddressModeBorder}, cudaFilterModeLinear};
    cudaTextureObject_t image;
    cudaMallocArray(&resource.res.array.array, &format, 256, 64);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, noise(256 * 64), 1024, 1024, 64, cudaMemcpyDeviceToDevice);
    cudaCreateTextureObject(&image, &resource, &reading, nullptr);
    textured<<<64, 256>>>(noise(256 * 64), image, 1);
}

void launch_rows() {
    float *pool = noise(100 * 256);
    std::vector<float *> out, in;
    for (int i = 0; i < 100; i++) out.push_back(pool + 256 * (99 - i));
    for (int i = 0; i < 100; i++) in.push_back(i < 3 ? noise(256 + i) : in[i % 3]);
    rows<<<100, 256>>>(upload(out), upload(in));
}

void launch_linked() {
    std::vector<Node> host(50);
    Node *nodes = upload(host);
    for (int i = 0; i < 50; i++) host[i] = {i < 49 ? nodes + i + 1 : nullptr, i + 1};
    cudaMemcpy(nodes, host.data(), sizeof(Node) * 50, cudaMemcpyHostToDevice);
    linked<<<1, 1>>>(nodes);
}

void launch_in_graph(float *a, float *b) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    plain<<<1, 256, 0, stream>>>(a, b);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph);
    cudaGraphLaunch(ready, stream);
}

int main(int, char **arguments) {
    std::string kind = arguments[1];
    float *a = noise(1 << 18), *b = noise(1 << 18), one = 1, zero = 0;
    if (kind == "tma" || kind == "tma_by_pointer") launch_tma(kind != "tma");
    if (kind == "textured") launch_textured();
    if (kind == "rows") launch_rows();
    if (kind == "linked") launch_linked();
    if (kind == "variables") {
        int step = 5;
        cudaMemcpyToSymbol(state::step, &step, sizeof step);
        variables<<<1, 64>>>();
    }
    if (kind == "range") range<<<1, 256>>>(a + 10, a + 100000, a + (1 << 18));
    if (kind == "total") total<<<1024, 256>>>(upload(std::vector<float>(8)), b);
    if (kind == "together") {
        void *values[] = {&a, &b};
        cudaLaunchCooperativeKernel((void *)together, 16, 256, values);
    }
    if (kind == "clustered") {
        cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
        cluster.val.clusterDim = {4, 1, 1};
        cudaLaunchConfig_t config = {16, 256, 0, nullptr, &cluster, 1};
        cudaLaunchKernelEx(&config, clustered, a);
    }
    if (kind == "gemm") {
        cublasHandle_t handle;
        cublasCreate(&handle);
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 512, 512, 512, &one, a, 512, b, 512, &zero, noise(1 << 18), 512);
    }
    if (kind == "graph") launch_in_graph(a, b);
    if (kind == "host" && cudaMallocHost(&b, 1024) == cudaSuccess) plain<<<1, 256>>>(a, b);
    for (int i = 0; kind == "many" && i < 100000; i++) plain<<<1, 32>>>(a, b);
    printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
