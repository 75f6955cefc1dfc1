extern "C" __global__ void probe_nothing() {}

// Copies move bits that look random, since constant ones draw less power and may compress.
extern "C" __global__ void probe_scramble(unsigned long long *words, size_t count)
{
    for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < count;
         i += gridDim.x * (size_t)blockDim.x) {
        unsigned long long bits = (i + 1) * 0x9e3779b97f4a7c15ULL;
        words[i] = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9ULL;
    }
}
