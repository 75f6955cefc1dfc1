// Applies some rounds of an integer hash in place. A round that is lost, repeated or out of order
// changes the result, so this suits tests of how work is submitted.
__global__ void scramble(unsigned *x, int first_round, int rounds, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned value = x[i];
    for (int round = first_round; round < first_round + rounds; round++)
        value = (value ^ value >> 15) * 2654435761u + round;
    x[i] = value;
}
