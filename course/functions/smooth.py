"""Smooth test functions, and a wrapper for functions given by formulas."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from math import inf

import numpy as np

from course.core.arguments import Positive, checked, matrix_and_vector
from course.core.arrays import Array, Scalar
from course.core.linalg import identity, is_symmetric


def _shaped_like_x(name: str, slope: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """A column in place of a vector would broadcast, and silently make the next iterate a matrix."""
    if not callable(slope):
        raise TypeError(f"{name} must be a function of x, but its type is {type(slope).__name__}")

    @wraps(slope)
    def call(x: Array) -> Array:
        g = slope(x)
        g = np.array(g) if isinstance(g, list) else g
        if getattr(g, "ndim", 0) > getattr(x, "ndim", inf):
            raise ValueError(f"{name}(x) has shape {g.shape}, but x has shape {x.shape}")
        return g

    return call


@dataclass(frozen=True)
class Formula:
    """An oracle made of plain functions: `Formula(lambda x: x @ x, grad=lambda x: 2 * x)`."""

    value: Callable[[Array], Scalar]
    grad: Callable[[Array], Array] | None = None
    hess: Callable[[Array], Array] | None = None
    subgrad: Callable[[Array], Array] | None = None

    def __post_init__(self) -> None:
        for name in ("grad", "subgrad"):
            if (slope := getattr(self, name)) is not None:
                object.__setattr__(self, name, _shaped_like_x(name, slope))

    def __call__(self, x: Array) -> Scalar:
        return self.value(x)


class Quadratic:
    """x'Qx/2 − b'x for a symmetric Q; b is zero unless given."""

    @checked
    def __init__(self, Q: Array, b: Array | None = None) -> None:
        if not is_symmetric(Q):
            raise ValueError("Q must be a symmetric matrix")
        self.Q, self.b = Q, np.zeros_like(Q[0]) if b is None else b
        matrix_and_vector(Q=Q, b=self.b)
        self.point_shape = self.b.shape

    def __call__(self, x: Array) -> Scalar:
        return x @ (self.Q @ x / 2 - self.b)

    def grad(self, x: Array) -> Array:
        return self.Q @ x - self.b

    def hess(self, x: Array) -> Array:
        return self.Q

    def prox(self, v: Array, step: float) -> Array:
        return np.linalg.solve(identity(v) + step * self.Q, v + step * self.b)

    @cached_property
    def L(self) -> float:
        return float(abs(np.linalg.eigvalsh(self.Q)).max())

    @cached_property
    def mu(self) -> float:
        return float(np.linalg.eigvalsh(self.Q)[0])

    @cached_property
    def minimizer(self) -> Array:
        return np.linalg.solve(self.Q, self.b)


class Huber:
    """The sum over entries t of t²/2 where |t| ≤ width, and width·(|t| − width/2) beyond."""

    L = 1.0

    @checked
    def __init__(self, width: Positive) -> None:
        self.width = width

    def __call__(self, x: Array) -> Scalar:
        slope = self.grad(x)
        return np.sum(slope * (x - slope / 2))

    def grad(self, x: Array) -> Array:
        return np.clip(x, -self.width, self.width)


class Rosenbrock:
    """(1 − x₁)² + 100(x₂ − x₁²)²: not convex, with one curved valley that leads to (1, 1)."""

    point_shape = (2,)

    def __call__(self, x: Array) -> Scalar:
        return (1 - x[0]) ** 2 + 100 * (x[1] - x[0] ** 2) ** 2

    def grad(self, x: Array) -> Array:
        across = 200 * (x[1] - x[0] ** 2)
        return np.stack([2 * (x[0] - 1) - 2 * x[0] * across, across])

    def hess(self, x: Array) -> Array:
        corner, mixed = 1200 * x[0] ** 2 - 400 * x[1] + 2, -400 * x[0]
        return np.stack([corner, mixed, mixed, np.full_like(mixed, 200)]).reshape(2, 2)
