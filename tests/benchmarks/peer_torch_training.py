"""Steps a second of torch.optim with autograd:  peer_torch_training.py PROBLEM METHOD"""

import sys
import time

import torch
from torch.nn import functional

torch.set_num_threads(1)
torch.set_default_dtype(torch.float64)
torch.manual_seed(0)
name, method = sys.argv[1:]

if "network" in name:
    x, y = torch.randn(256, 8), torch.randn(256)
    layers = [(torch.randn(8, 8) / 8**0.5).requires_grad_() for _ in range(16)]
    weights = [
        *layers,
        readout := torch.zeros(8, requires_grad=True),
        bias := torch.zeros(1, requires_grad=True),
    ]

    def loss():
        h = x
        for layer in layers:
            z = h @ layer
            z = functional.batch_norm(z, None, None, training=True) if "normalized" in name else z
            h = h + torch.tanh(z) / 4 if "residual" in name else torch.tanh(z)
        return functional.mse_loss(h @ readout + bias, y)

else:
    rows = 200 if "logistic" in name else 100
    x, y, weights = torch.randn(rows, 3), torch.rand(rows).round(), [torch.zeros(3, requires_grad=True)]
    measure = functional.binary_cross_entropy_with_logits if "logistic" in name else functional.mse_loss

    def loss():
        if "batch" not in name:
            return measure(x @ weights[0], y)
        batch = torch.randint(rows, (8,))
        return measure(x[batch] @ weights[0], y[batch])


optimizer = {"gd": torch.optim.SGD, "adam": torch.optim.Adam}[method](weights, 1e-3)
steps, times = 200 if "network" in name else 1500, []
for _ in range(3):
    began = time.process_time()
    for _ in range(steps):
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()
    times.append(time.process_time() - began)
print(steps / min(times))
