// out[i] = table[keys[i]]. Each block first copies the whole table to shared memory, where
// scattered reads are cheap.
template <class T, int Entries>
__global__ void lookup(T *out, const T *table, const int *keys, int n)
{
    // More than 48 KB must be dynamic, with its size given at the launch.
    extern __shared__ __align__(16) unsigned char memory[];
    T *staged = (T *)memory;
    for (int i = threadIdx.x; i < Entries; i += blockDim.x)
        staged[i] = table[i];
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = staged[keys[i]];
}
