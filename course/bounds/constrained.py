"""Guarantees for constrained problems (supplement s4)."""

from course.bounds.theorem import theorem
from course.core.arrays import Array

__all__ = ["augmented_lagrangian", "central_path"]


@theorem(r"\|(g(x_k)_+, h(x_k))\|", r"R/(\rho\sqrt{k})", first=1)
def augmented_lagrangian(k: Array, *, R: float, penalty: float) -> Array:
    """The problem is convex and has a KKT point whose multipliers have norm R. Multipliers start from zero,
    and each subproblem, with penalty ρ, is solved exactly."""
    return R / (penalty * k**0.5)


@theorem(r"f(x_k) - f^\star", r"m/(t_0\gamma^k)")
def central_path(k: Array, *, m: float, t0: float, growth: float) -> Array:
    """The problem is convex with m inequalities, and point k minimizes the log barrier at t = t₀γᵏ."""
    return m / t0 * growth**-k
