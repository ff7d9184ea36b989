"""Guarantees for Newton's methods and for PageRank (lectures 22 and 23)."""

import numpy as np

from course.bounds.theorem import theorem
from course.core.arrays import Array

__all__ = ["cubic_newton", "cubic_newton_nonconvex", "newton_quadratic", "power_iteration"]


@theorem(r"\|x_k - x^\star\|", r"\frac{2\mu}{M}\left(\frac{MR}{2\mu}\right)^{2^k}")
def newton_quadratic(k: Array, *, mu: float, M: float, R: float) -> Array:
    """Within R of the minimizer, where the start lies, the Hessian is M-Lipschitz and at least μI, and
    R < 2μ/M. Each pure Newton step then takes an error e to at most Me²/(2μ)."""
    if not 2 * mu > M * R:
        raise ValueError(f"R must be below 2μ/M = {2 * mu / M:.3g} for this theorem, not {R:.3g}")
    return R * (M * R / (2 * mu)) ** (2 ** np.minimum(k, 100) - 1)


@theorem(r"f(x_k) - f^\star", r"9MD^3/(k+4)^2", first=1)
def cubic_newton(k: Array, *, M: float, D: float) -> Array:
    """f is convex with an M-Lipschitz Hessian, and every point as good as the start is within D of one minimizer."""
    return 9 * M * D**3 / (k + 4) ** 2


@theorem(r"\min_{1\leq j\leq k} \|\nabla f(x_j)\|", r"M^{1/3}(12\,\mathrm{gap}_0/k)^{2/3}", first=1)
def cubic_newton_nonconvex(k: Array, *, M: float, gap0: float) -> Array:
    """f has an M-Lipschitz Hessian and is bounded below."""
    return M ** (1 / 3) * (12 * gap0 / k) ** (2 / 3)


@theorem(r"\|x_k - x^\star\|_1", r"2\alpha^k")
def power_iteration(k: Array, *, damping: float) -> Array:
    """The surfer follows a link with probability α, and the start is a probability vector."""
    return 2 * damping**k
