"""A convex quadratic program's KKT conditions as one homogeneous system, which always has a solution.

The unknowns are u = (x, ν, λ, τ) and the slacks w = (0, 0, s, κ):

    Qx + A'ν + G'λ + cτ = 0,   bτ − Ax = 0,   hτ − Gx = s,   −c'x − b'ν − h'λ − x'Qx/τ = κ,

where (λ, τ) ≥ 0 and (s, κ) ≥ 0 are complementary. If τ > 0 then (x, λ, ν)/τ is optimal. If κ > 0 then u proves
that there is no optimum. All of it is dense and in float64, whatever the problem's own form.
"""

from math import inf

import numpy as np

from course.core.arrays import Array, beside, to_host
from course.core.linalg import solve
from course.core.status import Status
from course.functions.programs import KKTPoint, QuadraticProgram

ACCURACY = 1e-10
LAST_ACCURACY = 1e-8  # accepted once rounding has stopped all progress
DISTANT = 1e4
NOISE = 1e-12  # what rounding leaves of a zero, beside numbers near 1
REGULARIZATION = 1e-12  # keeps Newton's system solvable when equalities repeat or a variable is free


def equilibrate(M: Array) -> Array:
    """Ruiz's scaling: a vector d for which every nonzero row of dMd has its largest entry near 1."""
    d = np.ones_like(M[0])
    for _ in range(10):
        largest = (abs(M) * d).max(axis=1) * d
        d = d / np.sqrt(np.where(largest > 0, largest, 1))
    return d


def typical(v: Array) -> float:
    """The median size of the nonzero entries, which one very loose bound cannot distort."""
    sizes = abs(to_host(v))
    return float(np.quantile(sizes[sizes > 0], 0.5, method="lower")) if sizes.any() else 0.0


def typical_cost(c: Array) -> float:
    """The typical entry, leaving out prohibitive ones such as a penalty of 1e8, which may be the majority."""
    sizes = abs(to_host(c))
    usual = typical(sizes)
    least = sizes[sizes > NOISE * usual].min(initial=usual)
    return typical(sizes[sizes <= DISTANT * least]) if usual > DISTANT * least else usual


def distant_bounds(b: Array, h: Array, reach: float) -> np.ndarray:
    """Which of the bounds h are far beyond the problem's other lengths, if they would set its scale.

    Bounds such as |x| ≤ 1e8 can outnumber the rest, and ten digits of them leave two of the answer.
    """
    b, h = abs(to_host(b)), to_host(h)
    forced = max(b.max(initial=0), -h.min(initial=0))  # no feasible point is much nearer to zero
    near = max(forced, h[h > NOISE].min(initial=min(reach or 1, 1)))
    return (h > DISTANT * near) & (typical(np.concatenate([b, h])) > DISTANT * near)


class Embedding:
    """The system for one problem, rescaled so that its data are near 1."""

    def __init__(self, problem: QuadraticProgram) -> None:
        n, equalities = len(problem.c), len(problem.b)
        K = np.concatenate([problem.A, problem.G])
        side = np.concatenate([problem.c, problem.b, problem.h]).astype(float)
        M = np.zeros((len(side) + 1, len(side) + 1), like=side)
        M[:n, :n], M[:n, n:-1], M[n:-1, :n] = problem.Q, K.T, -K

        d = equilibrate(M[:-1, :-1])
        curvature = typical(np.diag(problem.Q) * d[:n] ** 2)
        length, slope = typical((d * side)[n:]), typical_cost((d * side)[:n])
        loose, reach = slice(n + equalities, None), slope / (curvature or inf)
        self.distant = distant_bounds((d * side)[n : loose.start], (d * side)[loose], reach)
        length = length if length > NOISE * min(reach, 1) else reach or 1
        slope = slope or length * curvature or 1
        self.looseness = np.maximum((d * side)[loose] / length, 1)
        d[loose] /= self.looseness  # a loose bound starts with a slack to match
        d[:n] *= length
        d[n:] *= slope
        M[:-1, :-1] *= d * d[:, None] / (length * slope)
        M[:-1, -1] = d * side / (length * slope)
        M[-1, :-1] = -M[:-1, -1]

        self.M, self.Q, self.n, self.free = M, M[:n, :n], n, n + equalities
        self.units, self.dtype = d, problem.c.dtype
        self.signed, self.last_error = slice(self.free, None), inf

    def start(self) -> tuple[Array, Array]:
        u = beside(np.arange(len(self.M)) >= self.free, self.M)
        return u, u[self.signed]

    def point(self, u: Array) -> KKTPoint:
        """The problem's own (x, λ, ν)."""
        v = (self.units * u[:-1] / u[-1]).astype(self.dtype)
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
        du = solve(J, right)
        return du, (products - w * du[self.signed]) / z

    def longest_step(self, u: Array, w: Array, du: Array, dw: Array) -> Array:
        """The longest step, up to 1, that leaves (λ, τ) and (s, κ) nonnegative."""
        return 1 / np.maximum(np.maximum(-du[self.signed] / u[self.signed], -dw / w).max(), 1)

    def verdict(self, u: Array, w: Array) -> Status | None:
        """What u proves, if anything. "Unbounded" means a ray of descent; the problem may yet be infeasible."""
        n, M, x, tau = self.n, self.M, u[: self.n], u[-1]
        errors = abs(self.residual(u, w)) / (abs(M) @ abs(u) + tau)
        gap = u[self.free : -1] @ w[:-1] / tau / (abs(M[-1, :n] @ x) + tau / 100)
        error = np.maximum(errors.max(), gap)
        stuck, self.last_error = error > self.last_error / 2, error
        if ((error <= ACCURACY) | stuck & (error <= LAST_ACCURACY)) & (w[-1] < tau):
            return Status.CONVERGED
        # Farkas: no x is feasible if A'ν + G'λ = 0 and b'ν + h'λ < 0.
        if abs(M[:n, n:-1] @ u[n:-1]).max() < ACCURACY * (M[-1, n:-1] @ u[n:-1]):
            return Status.INFEASIBLE
        # A ray has c'x < 0, Ax = 0, Gx ≤ 0 and x'Qx = 0. (Rounding would keep Qx itself near √eps.)
        fall, moved = M[-1, :n] @ x, M[:-1, :n] @ x
        faults = [
            abs(moved[n : self.free]) * fall,
            -moved[self.free :] * self.looseness * fall,
            (x @ moved[:n])[None],
        ]
        # Beside a huge cost, even a slight fault could be what pays for the fall.
        allowed = ACCURACY / np.maximum(abs(M[-1, :n]).max() / 1e6, 1) * fall**2
        steep = fall > 1e-6 * np.sqrt(abs(x) @ abs(self.Q) @ abs(x))  # or rounding could hide x'Qx
        if steep & (np.concatenate(faults).max() < allowed):
            return Status.UNBOUNDED
        return None
