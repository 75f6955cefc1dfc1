import cupy
import numpy

saxpy = cupy.RawKernel(
    """extern "C" __global__ void saxpy(float *out, const float *x, const float *y, float a, int n) {
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
            out[i] = a * x[i] + y[i];
    }""",
    "saxpy",
)
n = 1 << 23
cupy.empty(16 * n, "f4")  # the pool divides this among the arrays below
x, y, out = (cupy.empty(n, "f4") for _ in range(3))
x.set((numpy.arange(n) % 1009).astype("f4"))
y[:] = x
for _ in range(3):
    saxpy((2048,), (256,), (out, x, y, cupy.float32(0.5), cupy.int32(n)))
print(out[:3].get().tolist())
