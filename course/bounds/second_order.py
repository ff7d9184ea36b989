"""Guarantees for Newton's methods and for PageRank (lectures 22 and 23)."""

import numpy as np

from course.bounds.theorem import theorem
from course.core.arrays import Array


@theorem(r"\|x_k - x^\star\|", r"\frac{2\mu}{M}\left(\frac{MR}{2\mu}\right)^{2^k}")
def newton_quadratic(k: Array, *, mu: float, M: float, R: float) -> Array:
    """Within R of the minimizer, where the start lies, the Hessian is M-Lipschitz and at least μI, and
    R < 2μ/M. Each pure Newton step then takes an error e to at most Me²/(2μ).

    Args:
        mu: μ, a lower bound on the Hessian's eigenvalues near the minimizer.
        M: a Lipschitz constant of the Hessian.
        R: the distance from the start to a minimizer, or an upper bound on it.

    Example:
        >>> course.bounds.newton_quadratic(mu=1, M=1, R=1)([0, 1, 2, 3])
        array([1.       , 0.5      , 0.125    , 0.0078125])
    """
    if not 2 * mu > M * R:
        raise ValueError(f"R must be below 2μ/M = {2 * mu / M:.3g} for this theorem, not {R:.3g}")
    return R * (M * R / (2 * mu)) ** (2 ** np.minimum(k, 100) - 1)


@theorem(r"f(x_k) - f^\star", r"9MD^3/(k+4)^2", first=1)
def cubic_newton(k: Array, *, M: float, D: float) -> Array:
    """f is convex with an M-Lipschitz Hessian, and every point as good as the start is within D of one minimizer.

    Args:
        M: a Lipschitz constant of the Hessian.
        D: the largest distance from a point as low as the start to the minimizer.
    """
    return 9 * M * D**3 / (k + 4) ** 2


@theorem(r"\min_{1\leq j\leq k} \|\nabla f(x_j)\|", r"M^{1/3}(12\,\mathrm{gap}_0/k)^{2/3}", first=1)
def cubic_newton_nonconvex(k: Array, *, M: float, gap0: float) -> Array:
    """f has an M-Lipschitz Hessian and is bounded below.

    Args:
        M: a Lipschitz constant of the Hessian.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return M ** (1 / 3) * (12 * gap0 / k) ** (2 / 3)


@theorem(r"\|x_k - x^\star\|_1", r"2\alpha^k")
def power_iteration(k: Array, *, damping: float) -> Array:
    """The surfer follows a link with probability α, and the start is a probability vector.

    Args:
        damping: the probability α that the surfer follows a link.
    """
    return 2 * damping**k
