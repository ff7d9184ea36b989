"""Guarantees for splitting methods (lecture 17)."""

import numpy as np

from course.bounds.theorem import theorem
from course.core.arrays import Array

MOVE = r"\|z_{k+1} - z_k\|^2"
DISTANCE = r"\|z_k - z^\star\|"
REFLECTION = r"\left(\frac{\sqrt{\kappa}-1}{\sqrt{\kappa}+1}\right)^k R"


@theorem(MOVE, r"R^2/(k+1)")
def douglas_rachford(k: Array, *, R: float) -> Array:
    """f and g are closed and convex, and a fixed point z* lies within R of z₀.

    Args:
        R: the distance from the start z₀ to a fixed point z*.

    Example:
        >>> course.bounds.douglas_rachford(R=2)([0, 1, 3])
        array([4., 2., 1.])
    """
    return R**2 / (k + 1)


@theorem(MOVE, r"\left(\frac{k}{k+1}\right)^k R^2/(k+1)")
def douglas_rachford_sharp(k: Array, *, R: float) -> Array:
    """f and g are closed and convex, and a fixed point z* lies within R of z₀. Two lines attain it.

    Args:
        R: the distance from the start z₀ to a fixed point z*.
    """
    return (k / (k + 1)) ** k * R**2 / (k + 1)


@theorem(DISTANCE, r"\left(\frac{\sqrt{\kappa}}{\sqrt{\kappa}+1}\right)^k R")
def douglas_rachford_strongly_convex(k: Array, *, kappa: float, R: float) -> Array:
    """f is μ-strongly convex and L-smooth, g is closed and convex, the step is 1/√(μL), and R = ‖z₀ − z*‖.

    Args:
        kappa: the condition number κ = L/μ.
        R: the distance from the start z₀ to a fixed point z*.
    """
    return (np.sqrt(kappa) / (np.sqrt(kappa) + 1)) ** k * R


@theorem(DISTANCE, REFLECTION)
def peaceman_rachford(k: Array, *, kappa: float, R: float) -> Array:
    """f is μ-strongly convex and L-smooth, g is closed and convex, the step is 1/√(μL), and R = ‖z₀ − z*‖.

    Args:
        kappa: the condition number κ = L/μ.
        R: the distance from the start z₀ to a fixed point z*.
    """
    return ((np.sqrt(kappa) - 1) / (np.sqrt(kappa) + 1)) ** k * R


@theorem(r"\|x_k - x^\star\|", REFLECTION)
def federated_splitting(k: Array, *, kappa: float, R: float) -> Array:
    """Every client's loss is μ-strongly convex and L-smooth, the step is 1/√(μL), and R² is the mean over
    clients of ‖x₀ − x* + step·∇fᵢ(x*)‖².

    Args:
        kappa: the condition number κ = L/μ.
        R: the root mean square, over the clients, of ‖x₀ − x* + step·∇fᵢ(x*)‖.
    """
    return peaceman_rachford.function(k, kappa=kappa, R=R)


@theorem(r"\Phi(\bar{x}_k, y) - \Phi(x, \bar{y}_k)", r"(R_x^2/\tau + R_y^2/\sigma)/k", first=1)
def primal_dual_hybrid_gradient(k: Array, *, R_x: float, R_y: float, step: float, dual_step: float) -> Array:
    """Φ(x, y) = f(x) + ⟨Ax, y⟩ − h(y) with f and h closed and convex, the steps have τσ‖A‖² ≤ 1, the bars
    are means of iterates 1 to k, and x and y are any points within R_x and R_y of the start.

    Args:
        R_x: the distance from the primal start to the point x of comparison, or an upper bound on it.
        R_y: the distance from the dual start to the point y of comparison, or an upper bound on it.
        step: the step size τ for x.
        dual_step: the step size σ for y.
    """
    return (R_x**2 / step + R_y**2 / dual_step) / k


@theorem(r"\|x_k - x^\star\|", r"\frac{\sqrt{R_x^2 + R_y^2\tau_0/\sigma_0}}{1 + k(\sqrt{1+\mu\tau_0}-1)}")
def accelerated_primal_dual(
    k: Array, *, R_x: float, R_y: float, step: float, dual_step: float, mu: float
) -> Array:
    """f is μ-strongly convex, h is closed and convex, the first steps have τ₀σ₀‖A‖² ≤ 1, and a saddle point
    lies within R_x and R_y of the start.

    Args:
        R_x: the distance from the primal start to the saddle point's x, or an upper bound on it.
        R_y: the distance from the dual start to the saddle point's y, or an upper bound on it.
        step: the first step size τ₀ for x.
        dual_step: the first step size σ₀ for y.
        mu: the constant of strong convexity μ.
    """
    return np.sqrt(R_x**2 + R_y**2 * step / dual_step) / (1 + k * (np.sqrt(1 + mu * step) - 1))
