// The transforms of fft.cu by cuFFT.
#include <cufft.h>
#include <map>

// A problem's points share the statics, and differ in their batch.
void fft_cufft(float2 *out, float2 *in, int n, int batch, cudaStream_t stream)
{
    static std::map<int, cufftHandle> plans;
    if (!plans.count(batch))
        cufftPlan1d(&plans[batch], n, CUFFT_C2C, batch);
    cufftSetStream(plans[batch], stream);
    cufftExecC2C(plans[batch], in, out, CUFFT_FORWARD);
}
