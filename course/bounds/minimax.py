"""Guarantees for descent-ascent and its averages (lectures 14 and 15).

z is (x, y), F is the field (∇ₓf, −∇ᵧf), and a bar marks the mean of iterates 0 to k.
"""

import numpy as np

from course.bounds.theorem import theorem
from course.core.arrays import Array

__all__ = [
    "alternating_descent_ascent_bilinear",
    "average_of_cycle",
    "descent_ascent",
    "descent_ascent_bilinear",
    "descent_ascent_fixed_step",
    "descent_ascent_stochastic",
    "descent_ascent_strongly_monotone",
    "descent_ascent_weighted",
    "dual_ascent",
    "dual_ascent_primal",
    "exponential_average_of_cycle",
]

GAP = r"\mathrm{gap}(\bar z_k)"


@theorem(r"\|z_k\|^2", r"(1+\eta^2)^k R^2")
def descent_ascent_bilinear(k: Array, *, step: float, R: float) -> Array:
    """f = xy with no constraint, ‖z₀‖ = R, and the steps are simultaneous. The bound is an equality."""
    return (1 + step**2) ** k * R**2


@theorem(r"\|z_k\|^2", r"\frac{2+\eta}{2-\eta}R^2")
def alternating_descent_ascent_bilinear(k: Array, *, step: float, R: float) -> Array:
    """f = xy with no constraint, ‖z₀‖ = R, and the steps alternate, with η < 2."""
    return np.full_like(k, (2 + step) / (2 - step) * R**2)


@theorem(r"\|z_k - z^\star\|^2", r"(1-\mu^2/L^2)^k R^2")
def descent_ascent_strongly_monotone(k: Array, *, L: float, mu: float, R: float) -> Array:
    """f is μ-strongly convex in x and μ-strongly concave in y, its field is L-Lipschitz, the saddle point lies
    within R of the start, and the step is μ/L²."""
    return (1 - (mu / L) ** 2) ** k * R**2


@theorem(r"d^\star - d(y_k)", r"\|A\|^2R^2/(2\mu k)", first=1)
def dual_ascent(k: Array, *, norm_A: float, mu: float, R: float) -> Array:
    """The objective is μ-strongly convex, the constraints are affine with matrix A, an optimal multiplier lies
    within R of the start, and the step is μ/‖A‖²."""
    return (norm_A * R) ** 2 / (2 * mu * k)


@theorem(r"\|x_k - x^\star\|^2", r"\|A\|^2R^2/(\mu^2 k)", first=1)
def dual_ascent_primal(k: Array, *, norm_A: float, mu: float, R: float) -> Array:
    """The objective is μ-strongly convex, the constraints are affine with matrix A, an optimal multiplier lies
    within R of the start, and the step is μ/‖A‖²."""
    return (norm_A * R / mu) ** 2 / k


@theorem(GAP, r"DG/\sqrt{k+1}")
def descent_ascent(k: Array, *, D: float, G: float) -> Array:
    """f is convex-concave, all of X × Y lies within D of the start, ‖F‖ ≤ G there, and the simultaneous step
    D/(G√T) is tuned to these T = k + 1 iterates."""
    return D * G / np.sqrt(k + 1)


@theorem(GAP, r"\frac{D^2}{2\eta(k+1)} + \frac{\eta G^2}{2}")
def descent_ascent_fixed_step(k: Array, *, D: float, G: float, step: float) -> Array:
    """f is convex-concave, all of X × Y lies within D of the start, ‖F‖ ≤ G there, and the simultaneous step is
    a constant η."""
    return D**2 / (2 * step * (k + 1)) + step * G**2 / 2


@theorem(
    r"\mathbb{E}\," + GAP,
    r"\frac{D^2}{2\eta(k+1)} + \frac{\eta(G^2+\sigma^2)}{2} + \frac{D\sigma}{\sqrt{k+1}}",
)
def descent_ascent_stochastic(k: Array, *, D: float, G: float, sigma: float, step: float) -> Array:
    """f is convex-concave, all of X × Y lies within D of the start, ‖F‖ ≤ G there, each estimate of F is unbiased
    with variance at most σ², and the simultaneous step is a constant η."""
    return D**2 / (2 * step * (k + 1)) + step * (G**2 + sigma**2) / 2 + D * sigma / np.sqrt(k + 1)


@theorem(GAP, r"2G^2/(\mu(k+2))")
def descent_ascent_weighted(k: Array, *, G: float, mu: float) -> Array:
    """f is μ-strongly convex in x and μ-strongly concave in y, ‖F‖ ≤ G on X × Y, the simultaneous step(k) is
    2/(μ(k + 2)), and the mean gives iterate k the weight k + 1."""
    return 2 * G**2 / (mu * (k + 2))


@theorem(r"\|\bar z_k\|", r"\frac{R}{(k+1)\sin(\omega/2)}")
def average_of_cycle(k: Array, *, R: float, angle: float) -> Array:
    """The iterates go round a circle of radius R about zero, by an angle ω in (0, 2π) a step."""
    return R / ((k + 1) * np.sin(angle / 2))


@theorem(r"\|m_k\|", r"R\,\frac{1-\beta + 2\beta^{k+1}\sin(\omega/2)}{|1-\beta e^{i\omega}|}")
def exponential_average_of_cycle(k: Array, *, R: float, angle: float, decay: float) -> Array:
    """The iterates go round a circle of radius R about zero, by an angle ω in (0, 2π) a step, and m is their
    exponential average with decay β. In the limit the bound is an equality."""
    transient = 2 * decay ** (k + 1) * np.sin(angle / 2)
    return R * (1 - decay + transient) / abs(1 - decay * np.exp(1j * angle))
