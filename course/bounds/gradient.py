"""Guarantees for gradient descent (lecture 02)."""

from course.bounds.theorem import theorem
from course.core.arrays import Array

GAP = r"f(x_k) - f^\star"


@theorem(GAP, r"LR^2/(2k)", first=1)
def gradient_descent(k: Array, *, L: float, R: float) -> Array:
    """f is convex and L-smooth, a minimizer lies within R of the start, and the step is 1/L.

    Args:
        L: the smoothness constant, which is a Lipschitz constant of the gradient.
        R: the distance from the start to a minimizer, or an upper bound on it.

    Example:
        >>> f = course.Quadratic([[1.0, 0.0], [0.0, 0.1]])
        >>> result = course.run(course.gradient_descent(f, [3.0, 4.0], step=1 / f.L), 50, record={"gap": f})
        >>> round(course.bounds.gradient_descent(L=f.L, R=5).check(result.trace["gap"]), 2)  # 1 would be tight
        0.11
    """
    return L * R**2 / (2 * k)


@theorem(GAP, r"LR^2/(4k+2)")
def gradient_descent_sharp(k: Array, *, L: float, R: float) -> Array:
    """f is convex and L-smooth, a minimizer lies within R of the start, and the step is 1/L.

    Args:
        L: the smoothness constant, which is a Lipschitz constant of the gradient.
        R: the distance from the start to a minimizer, or an upper bound on it.
    """
    return L * R**2 / (4 * k + 2)


@theorem(GAP, r"(1-\mu/L)^k\,\mathrm{gap}_0")
def gradient_descent_strongly_convex(k: Array, *, L: float, mu: float, gap0: float) -> Array:
    """f is μ-strongly convex and L-smooth, and the step is 1/L or is found by exact search.

    Args:
        L: the smoothness constant, which is a Lipschitz constant of the gradient.
        mu: the constant of strong convexity μ.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return (1 - mu / L) ** k * gap0


@theorem(r"\min_{j<k} \|\nabla f(x_j)\|^2", r"2L\,\mathrm{gap}_0/k", first=1)
def gradient_descent_nonconvex(k: Array, *, L: float, gap0: float) -> Array:
    """f is L-smooth and bounded below, and the step is 1/L.

    Args:
        L: the smoothness constant, which is a Lipschitz constant of the gradient.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return 2 * L * gap0 / k


@theorem(GAP, r"R^2/(2\eta_{\min}k)", first=1)
def armijo_descent(k: Array, *, L: float, R: float, step: float = 1.0, shrink: float = 0.5) -> Array:
    """f is convex and L-smooth, a minimizer lies within R of the start, and Armijo's test with c = 1/2
    backtracks from `step`, so that no step is below η_min = min(step, shrink/L).

    Args:
        L: the smoothness constant, which is a Lipschitz constant of the gradient.
        R: the distance from the start to a minimizer, or an upper bound on it.
        step: the step size that each search tries first.
        shrink: the factor by which a step that fails the test is multiplied.
    """
    return R**2 / (2 * min(step, shrink / L) * k)


@theorem(GAP, r"\left(\frac{\kappa-1}{\kappa+1}\right)^{2k}\mathrm{gap}_0")
def exact_descent_quadratic(k: Array, *, kappa: float, gap0: float) -> Array:
    """f is a convex quadratic with condition number κ, and each step is found by exact search.

    Args:
        kappa: the condition number κ = L/μ.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return ((kappa - 1) / (kappa + 1)) ** (2 * k) * gap0
