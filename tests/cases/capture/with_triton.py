import torch
import triton
import triton.language as tl


@triton.jit
def scale(out, x, by, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i, i < n) * by, i < n)


torch.manual_seed(1)
n = 3 << 22
x = torch.rand(n, device="cuda")
out = torch.empty_like(x)
for block in 4096, 1024, 4096:  # two modules, whose kernels have one name
    scale[(n // block,)](out, x, 1.5, n, block)
print(out[:3].tolist())
