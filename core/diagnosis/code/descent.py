"""numpy and PyTorch that change the basis, descend, and map the weights back to the table's units."""

from condtui.core.diagnosis.code.plan import Plan
from condtui.core.text import exact

_UNTIL = "# until every weight settles"
_DECAY = "# A constant rate would hover above the minimum, so this one decays to 0."


def change_of_basis(plan: Plan) -> list[str]:
    """The lines that make Z from X."""
    if plan.basis == "raw":
        return ["Z = X"]
    if plan.basis == "centered":
        return ["mean = X.mean(0)", "Z = X - mean"]
    if plan.intercept:
        lines = ["mean, sd = X.mean(0), X.std(0)", "sd[np.ptp(X, 0) == 0] = 1", "Z = (X - mean) / sd"]
    else:
        lines = ["sd = np.sqrt((X**2).mean(0))", "sd[sd == 0] = 1", "Z = X / sd"]
    if plan.basis == "orthonormal":
        # Unlike QR, this survives a subset of the rows on which a rare indicator is all zeros.
        lines += [
            "U, s, Vt = np.linalg.svd(Z / np.sqrt(len(Z)), full_matrices=False)",
            "kept = s > 1e-14 * s[0]",
            "Z, T = U[:, kept] * np.sqrt(len(Z)), Vt[kept].T / s[kept]  # for new rows, Z @ T",
        ]
    return lines


def _way_back(plan: Plan) -> list[str]:
    """The lines that make w from v."""
    slopes = "v[1:]" if plan.intercept else "v"
    if plan.basis == "orthonormal":
        slopes = f"T @ {slopes}"
    if plan.basis in ("standardized", "orthonormal"):
        slopes += " / sd[:, None]" if plan.classes > 2 else " / sd"
    if not plan.intercept:
        return [f"w = {slopes}  # for the columns of X"]
    if plan.basis == "raw":
        return ["w = v  # the intercept, then the columns of X"]
    return [f"w = np.r_[v[:1], {slopes}]  # the intercept, then the columns of X", "w[0] -= mean @ w[1:]"]


def _scaled(plan: Plan, half_mse: str, rows: str) -> str:
    """An expression in the scale of the half-mse, in that of the loss asked for."""
    if plan.classes or plan.loss == "half-mse":
        return half_mse
    return f"2 * ({half_mse})" if plan.loss == "mse" else f"2 * {rows} * ({half_mse})"


def numpy_descent(plan: Plan) -> list[str]:
    lines = change_of_basis(plan)
    if plan.intercept:
        lines.append("Z = np.c_[np.ones(len(Z)), Z]")
    if plan.classes > 2:
        lines += [f"Y = np.eye({plan.classes})[y]", f"v = np.zeros((Z.shape[1], {plan.classes}))"]
    else:
        lines.append("v = np.zeros(Z.shape[1])")
    if plan.ridge:
        lines.append(f"ridge = np.full(v.shape, {exact(plan.ridge)})")
        if plan.intercept:
            lines.append("ridge[0] = 0")
    return [*lines, "", *_numpy_gradient(plan), "", *_numpy_loop(plan), *_way_back(plan)]


def _numpy_gradient(plan: Plan) -> list[str]:
    if plan.classes > 2:
        body = ["logits = Z @ v", "p = np.exp(logits - logits.max(1, keepdims=True))"]
        body.append("error = p / p.sum(1, keepdims=True) - wanted")
    elif plan.classes:
        body = ["error = (1 + np.tanh(Z @ v / 2)) / 2 - wanted  # the logistic function"]
    else:
        body = ["error = Z @ v - wanted"]
    slope = "Z.T @ error / len(Z)" + (" + ridge * v" if plan.ridge else "")
    body.append(f"return {_scaled(plan, slope, 'len(y)')}")
    return ["def gradient(v, Z, wanted):", *("    " + line for line in body)]


def _numpy_loop(plan: Plan) -> list[str]:
    target, rate = "Y" if plan.classes > 2 else "y", f"rate = {exact(plan.rate)}"
    if plan.batch_size:
        return [
            _DECAY,
            rate,
            f"epochs, batches = {plan.epochs}, max(1, len(Z) // {plan.batch_size})",
            "random = np.random.default_rng(0)",
            "for step in range(epochs * batches):",
            "    if step % batches == 0:",
            "        order = np.array_split(random.permutation(len(Z)), batches)",
            "    rows, decay = order[step % batches], np.cos(np.pi / 2 * step / (epochs * batches)) ** 2",
            f"    v -= rate * decay * gradient(v, Z[rows], {target}[rows])",
        ]
    loop = f"for _ in range({plan.steps}):  {_UNTIL}"
    if not plan.momentum:
        return [rate, loop, f"    v -= rate * gradient(v, Z, {target})"]
    return [
        rate,
        f"momentum, velocity = {exact(plan.momentum)}, 0",
        loop,
        f"    velocity = momentum * velocity + gradient(v, Z, {target})",
        "    v -= rate * velocity",
    ]


def torch_descent(plan: Plan) -> list[str]:
    outputs = plan.classes if plan.classes > 2 else 1
    bias = "" if plan.intercept else ", bias=False"
    lines = [
        *change_of_basis(plan),
        f"inputs, targets = torch.tensor(Z), torch.tensor(y{'' if outputs > 1 else ' * 1.0'})",
        f"model = torch.nn.Linear(Z.shape[1], {outputs}{bias}, dtype=torch.float64)",
        "torch.nn.init.zeros_(model.weight)",
    ]
    if plan.intercept:
        lines.append("torch.nn.init.zeros_(model.bias)")
    momentum = f", momentum={exact(plan.momentum)}" if plan.momentum else ""
    lines.append(f"optimizer = torch.optim.SGD(model.parameters(), lr={exact(plan.rate)}{momentum})")
    parts = "model.bias[None], model.weight.T" if plan.intercept else "model.weight.T"
    weights = f"v = torch.cat([{parts}]).detach().numpy(){'' if outputs > 1 else '[:, 0]'}"
    return [*lines, "", *_torch_step(plan), "", *_torch_loop(plan), weights, *_way_back(plan)]


def _torch_step(plan: Plan) -> list[str]:
    if plan.classes > 2:
        loss = "F.cross_entropy(model(inputs), targets)"
    elif plan.classes:
        loss = "F.binary_cross_entropy_with_logits(model(inputs)[:, 0], targets)"
    else:
        loss = "F.mse_loss(model(inputs)[:, 0], targets) / 2"
    body = [f"loss = {loss}"]
    if plan.ridge:
        body.append(f"loss = loss + {exact(plan.ridge)} / 2 * model.weight.square().sum()")
    if (scaled := _scaled(plan, "loss", "len(y)")) != "loss":
        body.append(f"loss = {scaled.replace('(loss)', 'loss')}  # the {plan.loss}")
    body += ["optimizer.zero_grad()", "loss.backward()", "optimizer.step()"]
    return ["def step(inputs, targets):", *("    " + line for line in body)]


def _torch_loop(plan: Plan) -> list[str]:
    if not plan.batch_size:
        return [f"for _ in range({plan.steps}):  {_UNTIL}", "    step(inputs, targets)"]
    return [
        _DECAY,
        f"epochs, batches = {plan.epochs}, max(1, len(Z) // {plan.batch_size})",
        "decay = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs * batches)",
        "for _ in range(epochs):",
        "    for rows in torch.randperm(len(Z)).tensor_split(batches):",
        "        step(inputs[rows], targets[rows])",
        "        decay.step()",
    ]
