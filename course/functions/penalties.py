"""Penalties whose proximal map is a formula."""

from typing import Any

import numpy as np

from course.core.arguments import NonNegative, checked, converts_arrays, real
from course.core.arrays import Array, Scalar
from course.sets.polytopes import L1Ball


def soft_threshold(v: Array, level: Scalar) -> Array:
    """Move each entry toward zero by `level`, and stop at zero."""
    return v - np.minimum(np.maximum(v, -level), level)


@converts_arrays
class L1:
    """weight·‖x‖₁. An array of weights gives each entry its own, and a zero leaves that entry free."""

    def __init__(self, weight: Scalar = 1.0) -> None:
        weight = real("weight", weight)
        if (weight < 0).any():
            raise ValueError(f"weight must be zero or positive, not {weight.min()}")
        self.weight, self.point_shape = weight if weight.ndim else float(weight), weight.shape or None

    def __call__(self, x: Array) -> Scalar:
        return np.sum(self.weight * abs(x))

    def subgrad(self, x: Array) -> Array:
        return self.weight * np.sign(x)

    def prox(self, v: Array, step: float) -> Array:
        return soft_threshold(v, step * self.weight)


@converts_arrays
class Ridge:
    """weight·‖x‖²/2."""

    @checked
    def __init__(self, weight: NonNegative = 1.0) -> None:
        self.weight = self.L = self.mu = weight

    def __call__(self, x: Array) -> Scalar:
        return self.weight / 2 * np.vdot(x, x)

    def grad(self, x: Array) -> Array:
        return self.weight * x

    subgrad = grad

    def prox(self, v: Array, step: float) -> Array:
        return v / (1 + step * self.weight)


@converts_arrays
class LInfinity:
    """weight·‖x‖∞ for a vector x. By Moreau's identity, its prox removes a projection onto an ℓ₁ ball."""

    @checked
    def __init__(self, weight: NonNegative = 1.0) -> None:
        self.weight = weight

    def __call__(self, x: Array) -> Scalar:
        return self.weight * abs(x).max()

    def subgrad(self, x: Array) -> Array:
        return L1Ball(self.weight).lmo(-x)

    def prox(self, v: Array, step: float) -> Array:
        return v - L1Ball(step * self.weight).project(v)


@converts_arrays
class NuclearNorm:
    """weight times the sum of a matrix's singular values."""

    @checked
    def __init__(self, weight: NonNegative = 1.0) -> None:
        self.weight = weight

    def __call__(self, x: Array) -> Scalar:
        return self.weight * np.linalg.svd(x, compute_uv=False).sum()

    def prox(self, v: Array, step: float) -> Array:
        U, singular, Vt = np.linalg.svd(v, full_matrices=False)
        return U * soft_threshold(singular, step * self.weight) @ Vt


@converts_arrays
class L0:
    """weight times the number of nonzero entries. It is not convex, and its prox jumps."""

    @checked
    def __init__(self, weight: NonNegative = 1.0) -> None:
        self.weight = weight

    def __call__(self, x: Array) -> Scalar:
        return self.weight * (x != 0).sum(dtype=x.dtype)

    def prox(self, v: Array, step: float) -> Array:
        return np.where(v**2 > 2 * step * self.weight, v, 0)


class Shifted:
    """g(x − center), with whichever of grad, subgrad and prox g has."""

    @checked
    def __init__(self, g: Any, center: Array) -> None:
        self.g, self.center, self.point_shape = g, center, center.shape or None

    def __call__(self, x: Array) -> Scalar:
        return self.g(x - self.center)

    def grad(self, x: Array) -> Array:
        return self.g.grad(x - self.center)

    def subgrad(self, x: Array) -> Array:
        return self.g.subgrad(x - self.center)

    def prox(self, v: Array, step: float) -> Array:
        return self.center + self.g.prox(v - self.center, step)
