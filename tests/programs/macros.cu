// Qualifiers, kernels, namespaces and fields, all hidden in macros.
#include <cstdio>

#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
#define INLINE static inline BOTH
#define KERNEL(name) extern "C" __global__ void name
#define BEGIN_OPS namespace ops {
#define END_OPS }
#define GLUE_(a, b) a##b
#define GLUE(a, b) GLUE_(a, b)
#define COORDINATES float x; float y;
#define WIDTH 4

BEGIN_OPS
struct Point { COORDINATES int tag; };
const int factor_4 = 3;
INLINE float twice(float x) { return x + x; }

#define ELEMENTWISE(name, op)                                                            \
    __global__ void name##_kernel(float *c, const float *a, const float *b, int n) {    \
        int at = blockIdx.x * blockDim.x + threadIdx.x;                                  \
        if (at < n) c[at] = twice(a[at] op b[at]) * GLUE(factor_, WIDTH);                \
    }                                                                                    \
    void name(float *c, const float *a, const float *b, int n) {                         \
        name##_kernel<<<(n + 127) / 128, 128>>>(c, a, b, n);                             \
    }                                                                                    \
    static int name##_calls = std::puts(#name);
ELEMENTWISE(add, +)
ELEMENTWISE(mul, *)
END_OPS

#define SHAPES(X) X(1) X(2) X(3)
#define DECLARE(k) const int weight_##k = k * k;
#define TRY(k) if (shape == k) { sum += weight_##k; }
SHAPES(DECLARE)

KERNEL(weigh)(ops::Point *points, int shape, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    SHAPES(TRY)
    if (at < n) points[at].tag = sum + points[at].y;
}

#define CASE(name) static void test_##name()
CASE(add) { ops::add(nullptr, nullptr, nullptr, 0); }

int main()
{
    test_add();
    return ops::add_calls + ops::mul_calls < 0;
}
