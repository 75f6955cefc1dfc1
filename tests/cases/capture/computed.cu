// The stand-in driver computes these by their names; see standin/computed.c.
struct Job {
    float *out;
    const float *in;
    struct Shape { int count, stride; };
    Shape shape;
    float gain;
};

template <int UNUSED> __global__ void computed_by_struct(Job job) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < job.shape.count) job.out[i * job.shape.stride] = job.gain * job.in[i];
}
template __global__ void computed_by_struct<3>(Job);

#define EACH int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n)
__global__ void computed_twice(float *out, const float *in, int n) { EACH out[i] = 2 * in[i]; }
__global__ void computed_halo(float *out, const float *in, int n) { EACH out[i] = 2 * in[i] + in[i - 1]; }
extern "C" __global__ void computed_add(float *sum, const float *in, int n) { EACH sum[i] += 2 * in[i]; }
extern "C" __global__ void computed_noisy(float *out, const float *in, int n) { EACH out[i] = 2 * in[i]; }
extern "C" __global__ void computed_secret(float *out, const float *in, int n) { EACH out[i] = 2 * in[i]; }
