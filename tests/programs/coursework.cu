// As a student writes it: everything included, std opened, and globals named like parameters.
#include <bits/stdc++.h>
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
using namespace std;

#define TILE 16
typedef long long ll;
int N, rows, cols;
vector<float> A, B, C;
const int PAD = 1;
const dim3 threads(TILE, TILE);
const int seed = time(NULL);
mt19937 rng(seed);
struct Timer { chrono::steady_clock::time_point t; string label; };
template <int N> struct Row { float cells[N + PAD]; };

__global__ void matMul(float* A, float* B, float* C, int N){
	__shared__ Row<TILE> a[TILE], b[TILE];
	int r = blockIdx.y*TILE + threadIdx.y, c = blockIdx.x*TILE + threadIdx.x;
	float sum = 0;
	for(int t = 0; t < N; t += TILE){
		a[threadIdx.y].cells[threadIdx.x] = r < N && t+threadIdx.x < N ? A[r*N + t+threadIdx.x] : 0;
		b[threadIdx.y].cells[threadIdx.x] = c < N && t+threadIdx.y < N ? B[(t+threadIdx.y)*N + c] : 0;
		__syncthreads();
		for(int k = 0; k < min(TILE, N-t); k++) sum += a[threadIdx.y].cells[k] * b[k].cells[threadIdx.x];
		__syncthreads();
	}
	if(r < N && c < N) C[r*N + c] = sum;
};

__global__ void noise(double out[], ll seed, int rows, int cols){
	extern __shared__ double staged[];
	int i = blockIdx.x*blockDim.x + threadIdx.x;
	staged[threadIdx.x] = pow(2.0, i % 8 / 2.0) + log(seed + 2.0);
	if(i < rows*cols) out[i] = staged[threadIdx.x] * is_signed<ll>::value;
}

void matMul(){ cout << "the host's overload" << endl; }

int main(){
	cin >> N;
	A.resize(N*N, rng());
	matMul<<<dim3(N/TILE, N/TILE), threads>>>(A.data(), B.data(), C.data(), N);
}
