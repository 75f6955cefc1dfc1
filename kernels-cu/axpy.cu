// y = a * x + y, for float or double

// One element a thread.
template <class T> __global__ void axpy_scalar(T *y, const T *x, T a, size_t n)
{
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

template <class T> struct alignas(16) Pack {
    T lanes[16 / sizeof(T)];
};

// Sixteen bytes a thread, whatever the type: an aligned struct moves in one access.
template <class T> __global__ void axpy_packed(T *y, const T *x, T a, size_t n)
{
    constexpr int width = 16 / sizeof(T);
    size_t i = width * (blockIdx.x * (size_t)blockDim.x + threadIdx.x);
    if (i + width <= n) {
        Pack<T> xs = *(const Pack<T> *)(x + i), ys = *(const Pack<T> *)(y + i);
        for (int lane = 0; lane < width; lane++)
            ys.lanes[lane] += a * xs.lanes[lane];
        *(Pack<T> *)(y + i) = ys;
    } else {
        for (; i < n; i++)
            y[i] += a * x[i];
    }
}
