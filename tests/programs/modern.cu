// C++17 in nested namespaces, with the standard library on both sides.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace lab::detail {
constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }
inline constexpr int lanes = 32, warps = ceil_div(250, lanes);
static_assert(warps == 8, "a block is eight warps");

template <class T> struct Wider { using type = T; };
template <> struct Wider<float> {
    using type = double;
    static std::string name() { return "double"; }
};
template <class T> constexpr T lowest = std::numeric_limits<T>::lowest();
} // namespace lab::detail

namespace lab {
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
const std::string out = "a host constant with the name of a parameter";

template <class T> class DeviceArray {
  public:
    explicit DeviceArray(const std::vector<T> &from) : size_{from.size()} { cudaMalloc(&data_, size_ * sizeof(T)); }
    ~DeviceArray() { cudaFree(data_); }
    T *get() const noexcept { return data_; }

  private:
    T *data_ = nullptr;
    std::size_t size_;
};

template <typename T, int Items = 4, typename = std::enable_if_t<std::is_floating_point_v<T>>>
__global__ void __launch_bounds__(detail::lanes * detail::warps)
norms(T *__restrict__ out, const T *__restrict__ in, std::int64_t n)
{
    const std::int64_t row = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x;
    if (row >= n / Items) return;
    typename detail::Wider<T>::type sum{};
    T top = detail::lowest<T>;
    auto square = [](auto x) { return x * x; };
#pragma unroll
    for (int k = 0; k < Items; ++k) {
        sum += square(in[row * Items + k]);
        top = top < in[row * Items + k] ? in[row * Items + k] : top;
    }
    if constexpr (std::is_same_v<T, float>)
        out[row] = std::sqrt(sum) + std::abs(top);
    else
        out[row] = std::exp(sum);
}

auto launch = [](float *to, const float *from, int n) { norms<float, 2><<<detail::ceil_div(n, 256), 256>>>(to, from, n); };
} // namespace lab

auto main() -> int
try {
    auto host = std::make_unique<std::vector<float>>(1'000'000, 1.f);
    lab::DeviceArray<float> from{*host}, to{*host};
    auto start = lab::Clock::now();
    lab::launch(to.get(), from.get(), 1'000'000);
    std::cout << lab::out << ' ' << (lab::Clock::now() - start).count() << '\n';
} catch (const std::exception &) {
    return 1;
}
