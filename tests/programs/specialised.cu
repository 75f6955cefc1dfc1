// Specialisations and overloads that a kernel reaches without naming them.
#include <array>
#include <cstdio>
#include <functional>

template <class T> struct Unroll { static const int value = 1; };
template <> struct Unroll<float> { static const int value = 4; static void show() { puts("4"); } };
template <class T> struct Unroll<T *> { enum { value = 2 }; };
template <class T> constexpr int bias = 0;
template <> constexpr int bias<float> = 7;

template <class T> __device__ T squash(T x) { return x; }
template <> __device__ float squash<float>(float x) { return tanhf(x); }
template <class T> T on_host(T x) { return x; }
template <> int on_host<int>(int x) { return std::printf("%d", x); }

struct Key { int value; };
namespace std {
template <> struct hash<Key> { size_t operator()(Key key) const { return key.value; } };
}

namespace tuning { inline namespace v2 { constexpr unsigned hash = 2654435761u; } }
namespace t = tuning;
using t::hash;

template <int Depth> struct Power { static constexpr int value = 2 * Power<Depth - 1>::value; };
template <> struct Power<0> { static constexpr int value = 1; };

__device__ unsigned long long launches;
static __device__ __noinline__ int scatter(Key key) { return key.value * hash % Power<5>::value; }

template <class T, bool Count>
__global__ void apply(T *data, const Key *keys, int n)
{
    int at = (blockIdx.x * blockDim.x + threadIdx.x) * Unroll<T>::value;
    for (int k = at; k < at + Unroll<T>::value && k < n; k++)
        data[k] = squash(data[k]) + bias<T> + scatter(keys[k]) * Unroll<T *>::value;
    if (Count && at == 0) atomicAdd(&launches, 1);
}
template __global__ void apply<float, true>(float *, const Key *, int);

int main()
{
    std::array<Key, 2> keys{};
    Unroll<float>::show();
    return on_host(1) + std::hash<Key>()(keys[0]) == 0;
}
