import torch

torch.manual_seed(1)
torch.empty(1 << 30, device="cuda")  # the allocator divides this among the tensors below
unrelated, x = torch.rand(1 << 26, device="cuda"), torch.rand(4096, 2048, device="cuda")
small = [torch.rand(1000, device="cuda") for _ in range(9)]
for _ in range(3):
    y, z = torch.softmax(x, 1), small[2] + small[5]
print(y[0, :3].tolist(), z[:3].tolist())
