"""A convex quadratic program's KKT conditions as one homogeneous system, which always has a solution.

The unknowns are u = (x, ν, λ, τ) and the slacks w = (0, 0, s, κ):

    Qx + A'ν + G'λ + cτ = 0,   bτ − Ax = 0,   hτ − Gx = s,   −c'x − b'ν − h'λ − x'Qx/τ = κ,

where (λ, τ) ≥ 0 and (s, κ) ≥ 0 are complementary. If τ > 0 then (x, λ, ν)/τ is optimal. If κ > 0 then u proves
that there is no optimum. All of it is dense and in float64, whatever the problem's own form.
"""

import numpy as np

from course.core.arrays import Array, beside
from course.core.linalg import solve
from course.functions.programs import KKTPoint, QuadraticProgram
from course.methods.scaling import Sizes

LOST = 1e-12  # κ is lost in rounding once it is this small beside the other terms of its equation
REGULARIZATION = 1e-12  # keeps Newton's system solvable when equalities repeat or a variable is free


class Embedding:
    """The system for one host program, in the given units of length and slope, on the device that holds `like`."""

    def __init__(
        self, problem: QuadraticProgram, sizes: Sizes, length: float, slope: float, like: Array
    ) -> None:
        n, free = len(problem.c), len(problem.c) + len(problem.b)
        K, side = np.concatenate([problem.A, problem.G]), np.concatenate([problem.c, problem.b, problem.h])
        d = np.concatenate(sizes.factors(length, slope))

        M = np.zeros((len(side) + 1, len(side) + 1))
        M[:n, :n], M[:n, n:-1], M[n:-1, :n] = problem.Q, K.T, -K
        M[:-1, :-1] *= d / length * (d / slope)[:, None]
        M[:-1, -1] = d / length * side / slope
        M[-1, :-1] = -M[:-1, -1]

        self.M = np.asarray(M, like=like)
        self.Q, self.n, self.free, self.signed, self.units = self.M[:n, :n], n, free, slice(free, None), d

    def start(self) -> tuple[Array, Array]:
        u = beside(np.arange(len(self.M)) >= self.free, self.M)
        return u, u[self.signed]

    def point(self, u: np.ndarray) -> KKTPoint:
        """The problem's own (x, λ, ν), for a u on the host."""
        v = self.units * u[:-1] / u[-1]
        return KKTPoint(x=v[: self.n], lam=v[self.free :], nu=v[self.n : self.free])

    def residual(self, u: Array, w: Array) -> Array:
        x, r = u[: self.n], self.M @ u
        r[-1] -= x @ (self.Q @ x) / u[-1]
        r[self.signed] -= w
        return r

    def newton(self, u: Array, w: Array, residual: Array, products: Array) -> tuple[Array, Array]:
        """The step that, to first order, removes `residual` and changes each of λs and τκ by `products`."""
        x, J, z = u[: self.n] / u[-1], self.M.copy(), u[self.signed]
        J[-1, : self.n] -= 2 * self.Q @ x
        J[-1, -1] += x @ (self.Q @ x)
        J += np.diag(np.concatenate([np.full_like(u[: self.free], REGULARIZATION), w / z]))
        right = -residual
        right[self.signed] += products / z
        # Once κ is lost in the rounding of its equation, that equation would only add noise: hold τ still.
        lost = bool((w[-1] < LOST * (abs(self.M[-1]) @ abs(u))) & (w[-1] < u[-1]))
        if lost:
            J[-1, :-1], right[-1] = 0, 0
        du = solve(J, right)
        if lost:  # a round of iterative refinement makes even the smallest entries of the step accurate
            du = du + solve(J, right - J @ du)
        return du, (products - w * du[self.signed]) / z

    def longest_step(self, u: Array, w: Array, du: Array, dw: Array) -> Array:
        """The longest step, up to 1, that leaves (λ, τ) and (s, κ) nonnegative."""
        return 1 / np.maximum(np.maximum(-du[self.signed] / u[self.signed], -dw / w).max(), 1)
