"""Steps a second of torch.optim. The gradient is set by hand and nothing checks for convergence."""

import json
import sys
import time

import torch

torch.set_num_threads(1)
OPTIMIZERS = {
    "gd": lambda w, lr: torch.optim.SGD(w, lr),
    "heavy-ball": lambda w, lr: torch.optim.SGD(w, lr, momentum=0.9),
    "nesterov": lambda w, lr: torch.optim.SGD(w, lr, momentum=0.9, nesterov=True),
    "adagrad": torch.optim.Adagrad,
    "rmsprop": torch.optim.RMSprop,
    "adam": torch.optim.Adam,
}

job = json.load(sys.stdin)
hessian, rates = torch.tensor(job["hessian"], dtype=torch.float64), {}
for name, make in OPTIMIZERS.items():
    error = torch.tensor(job["error"], dtype=torch.float64)
    optimizer, times = make([error], job["alpha"]), []
    for _ in range(3):
        began = time.process_time()
        for _ in range(3000):
            error.grad = hessian @ error
            optimizer.step()
        times.append(time.process_time() - began)
    rates[name] = 3000 / min(times)
print(json.dumps(rates))
