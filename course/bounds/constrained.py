"""Guarantees for constrained problems (supplement s4)."""

from course.bounds.theorem import theorem
from course.core.arrays import Array


@theorem(r"\|(g(x_k)_+, h(x_k))\|", r"R/(\rho\sqrt{k})", first=1)
def augmented_lagrangian(k: Array, *, R: float, penalty: float) -> Array:
    """The problem is convex and has a KKT point whose multipliers have norm R. Multipliers start from zero,
    and each subproblem, with penalty ρ, is solved exactly.

    Args:
        R: the norm of the optimal multipliers (λ*, ν*).
        penalty: the weight ρ of the squared violation.
    """
    return R / (penalty * k**0.5)


@theorem(r"f(x_k) - f^\star", r"m/(t_0\gamma^k)")
def central_path(k: Array, *, m: float, t0: float, growth: float) -> Array:
    """The problem is convex with m inequalities, and point k minimizes the log barrier at t = t₀γᵏ.

    Args:
        m: the number of inequalities.
        t0: the first weight t₀ of the objective in the barrier.
        growth: the factor γ by which t grows from one point to the next.

    Example:
        >>> course.bounds.central_path(m=5, t0=1, growth=10)([0, 1, 2])
        array([5.  , 0.5 , 0.05])
    """
    return m / t0 * growth**-k
