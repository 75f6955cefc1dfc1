#ifndef PROJECT_SUPPORT_H
#define PROJECT_SUPPORT_H
#include <fstream>
#include <string>

namespace project {
using index_t = int;
constexpr index_t radius = 1;

struct Log {
    explicit Log(const std::string &path) : file(path) {}
    void say(const std::string &line) { file << line << '\n'; }
    std::ofstream file;
};

inline index_t blocks_for(index_t n) { return (n + 15) / 16; }
template <class T> __host__ __device__ T bounded(T x, T low, T high) { return x < low ? low : x > high ? high : x; }
}
#endif
