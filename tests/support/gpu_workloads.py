"""The GPU benchmark's problems, each as `course` runs it and as the same steps in PyTorch. All are float32."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import sqrt

import numpy as np

import course

WIDTHS = (784, 1024, 10)


@dataclass
class Workload:
    """`data(size)` gives host arrays; `ours(*arrays)` and `peer(torch, *tensors)` yield the same iterates."""

    name: str
    sizes: tuple
    data: Callable
    ours: Callable
    peer: Callable


def normal(*shape):
    """Random entries, drawn by several threads since the largest array has a thousand million."""
    array = np.empty(shape, dtype=np.float32)
    parts = np.array_split(array, 16)
    fill = lambda rng, part: rng.standard_normal(dtype=np.float32, out=part)
    with ThreadPoolExecutor() as pool:
        list(pool.map(fill, np.random.default_rng(shape).spawn(len(parts)), parts))
    return array


def logistic_data(rows):
    X = normal(rows, 1000)
    return X, np.where(X @ normal(1000) > 0, 1, -1).astype(np.float32)


def logistic(X, y):
    return course.gradient_descent(course.Logistic(X, y, 1e-3), np.zeros_like(X[0]), step=1)


def torch_logistic(torch, X, y):
    w = torch.zeros_like(X[0])
    while True:
        yield w
        w = w - (1e-3 * w - X.T @ (y * torch.sigmoid(-y * (X @ w))) / len(y))


def torch_fista(grad, prox, x, step):
    y, t = x, 1.0
    while True:
        yield x
        x_old, t_old = x, t
        x, t = prox(y - step * grad(y)), (1 + sqrt(1 + 4 * t**2)) / 2
        y = x + (t_old - 1) / t * (x - x_old)


def lasso_data(rows):
    return normal(rows, 5 * rows) / sqrt(12 * rows), normal(rows)  # scaled so that L < 1


def lasso(A, b):
    return course.fista(course.LeastSquares(A, b), course.L1(0.1), np.zeros_like(A[0]), step=1)


def torch_lasso(torch, A, b):
    shrink = torch.nn.Softshrink(0.1)
    return torch_fista(lambda x: A.T @ (A @ x - b), shrink, torch.zeros_like(A[0]), 1)


def torch_total_variation(torch, noisy):
    pad = torch.nn.functional.pad

    def grad(p):
        down, across = pad(p[0, :-1], (0, 0, 1, 1)), pad(p[1, :, :-1], (1, 1))
        u = -down.diff(dim=0) - across.diff(dim=1) - noisy
        return torch.stack([pad(u.diff(dim=0), (0, 0, 0, 1)), pad(u.diff(dim=1), (0, 1))])

    project = lambda p: p * (0.1 / torch.hypot(p[0], p[1]).clamp(min=0.1))
    return torch_fista(grad, project, noisy.new_zeros((2, *noisy.shape)), 1 / 8)


def network_data(rows):
    weights = course.initial_weights(WIDTHS, np.random.default_rng(0)).astype(np.float32)
    return normal(rows, WIDTHS[0]), np.arange(rows) % WIDTHS[-1], weights


def network(X, y, w):
    return course.gradient_descent(course.NetworkLoss(WIDTHS, X, y), w, step=0.05)


def torch_network(torch, X, y, w):
    inputs, hidden, classes = WIDTHS
    while True:
        yield w
        w = w.detach().requires_grad_()
        W1, b1, W2, b2 = w.split([inputs * hidden, hidden, hidden * classes, classes])
        logits = torch.relu(X @ W1.view(inputs, hidden) + b1) @ W2.view(hidden, classes) + b2
        (grad,) = torch.autograd.grad(torch.nn.functional.cross_entropy(logits, y), w)
        w = w.detach() - 0.05 * grad


WORKLOADS = [
    Workload(
        "Logistic regression, n x 1,000",
        (100, 1000, 10**4, 10**5, 10**6),
        logistic_data,
        logistic,
        torch_logistic,
    ),
    Workload("Lasso by FISTA, n x 5n", (100, 300, 1000, 3000, 10**4), lasso_data, lasso, torch_lasso),
    Workload(
        "Total variation, n x n",
        (64, 128, 256, 1024, 4096),
        lambda side: (normal(side, side),),
        lambda noisy: course.TotalVariation(noisy, 0.1).fields(),
        torch_total_variation,
    ),
    Workload(
        "Network 784-1024-10, n images", (8, 64, 512, 4096, 65536), network_data, network, torch_network
    ),
]
