// SiLU as a library would do it.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

struct activate {
    __device__ float operator()(float x) const
    {
        return x / (1 + expf(-x));
    }
};

void silu_thrust(float *out, const float *in, int n)
{
    thrust::transform(thrust::device, in, in + n, out, activate());
}
