"""Guarantees for methods that move one block or one coordinate at a time (lectures 12 and 13)."""

from course.bounds.theorem import theorem
from course.core.arrays import Array

EXPECTED_GAP = r"\mathbb{E}\,f(x_k) - f^\star"


@theorem(r"f(x_k, y_k) - f^\star", r"\left((1-\mu/L_x)(1-\mu/L_y)\right)^k\mathrm{gap}_0")
def alternating_minimization(k: Array, *, mu: float, L_x: float, L_y: float, gap0: float) -> Array:
    """f is differentiable and μ-strongly convex, L_x-smooth in x and L_y-smooth in y.

    Args:
        mu: the constant of strong convexity μ.
        L_x: the smoothness constant in x, with y held fixed.
        L_y: the smoothness constant in y, with x held fixed.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return ((1 - mu / L_x) * (1 - mu / L_y)) ** k * gap0


@theorem(r"\mathrm{dist}(x_k, C)^2", r"R^2/(2k)", first=1)
def alternating_projections(k: Array, *, R: float) -> Array:
    """C and D are closed and convex, and have a common point within R of the start.

    Args:
        R: the distance from the start to a point of both sets, or an upper bound on it.

    Example:
        >>> course.bounds.alternating_projections(R=2)([1, 2, 4])
        array([2. , 1. , 0.5])
    """
    return R**2 / (2 * k)


@theorem(r"\|x_k - x^\star\|", r"c^{2k-1}R", first=1)
def alternating_subspaces(k: Array, *, c: float, R: float) -> Array:
    """C and D are subspaces whose Friedrichs angle has cosine c, and x* is the common point that is nearest
    to the start, at distance R.

    Args:
        c: the cosine of the Friedrichs angle: the smallest angle between the subspaces, once their intersection is
            removed.
        R: the distance from the start to the nearest common point.
    """
    return c ** (2 * k - 1) * R


@theorem(r"\min_{j<k} \|P_j\mathbf{1} - a\|_1^2", r"2\Delta/(wk)", first=1)
def sinkhorn(k: Array, *, spread: float, width: float) -> Array:
    """The largest cost exceeds the smallest by Δ = `spread`, and the entropy has the weight w = `width`.

    Args:
        spread: Δ, the largest cost minus the smallest.
        width: the weight w of the entropy term.
    """
    return 2 * spread / (width * k)


@theorem(EXPECTED_GAP, r"(1-\mu/\Sigma_j L_j)^k\,\mathrm{gap}_0")
def coordinate_importance(k: Array, *, mu: float, L_sum: float, gap0: float) -> Array:
    """f is μ-strongly convex and L_j-smooth along coordinate j, which is drawn in proportion to L_j; k counts
    single updates.

    Args:
        mu: the constant of strong convexity μ.
        L_sum: the sum of the coordinates' smoothness constants L_j.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return (1 - mu / L_sum) ** k * gap0


@theorem(EXPECTED_GAP, r"(1-\mu/(dL_{\max}))^k\,\mathrm{gap}_0")
def coordinate_uniform(k: Array, *, mu: float, L_max: float, d: float, gap0: float) -> Array:
    """f is μ-strongly convex and at most L_max-smooth along each of d coordinates, which are drawn uniformly;
    k counts single updates.

    Args:
        mu: the constant of strong convexity μ.
        L_max: the largest of the coordinates' smoothness constants.
        d: the number of coordinates.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return (1 - mu / (d * L_max)) ** k * gap0


@theorem(r"f(x_k) - f^\star", r"(1-\mu/\Sigma_j L_j)^k\,\mathrm{gap}_0")
def gauss_southwell(k: Array, *, mu: float, L_sum: float, gap0: float) -> Array:
    """f is μ-strongly convex and L_j-smooth along coordinate j, and the coordinate with the largest
    (∂_j f)²/L_j moves; k counts single updates.

    Args:
        mu: the constant of strong convexity μ.
        L_sum: the sum of the coordinates' smoothness constants L_j.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return (1 - mu / L_sum) ** k * gap0


@theorem(r"f(x_k) - f^\star", r"\left(1-\frac{\mu}{2L_{\max}(1+dL^2/L_{\min}^2)}\right)^k\mathrm{gap}_0")
def coordinate_cyclic(
    k: Array, *, mu: float, L: float, L_min: float, L_max: float, d: float, gap0: float
) -> Array:
    """f is μ-strongly convex and L-smooth, the steps 1/L_j of its d coordinates have L_min ≤ L_j ≤ L_max,
    and k counts sweeps that each visit every coordinate once.

    Args:
        mu: the constant of strong convexity μ.
        L: the smoothness constant, which is a Lipschitz constant of the gradient.
        L_min: the smallest of the coordinates' smoothness constants.
        L_max: the largest of the coordinates' smoothness constants.
        d: the number of coordinates.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return (1 - mu / (2 * L_max * (1 + d * L**2 / L_min**2))) ** k * gap0


@theorem(r"\mathbb{E}\,F(x_k) - F^\star", r"\frac{d}{d+k}\left(R_L^2/2 + \mathrm{gap}_0\right)")
def coordinate_proximal(k: Array, *, d: float, R_L: float, gap0: float) -> Array:
    """F = f + g, f is convex and L_j-smooth along coordinate j, g is convex and separable, the d coordinates
    are drawn uniformly, R_L² = Σ L_j (x₀ − x*)_j², and k counts single updates.

    Args:
        d: the number of coordinates.
        R_L: the distance from the start to a minimizer, with coordinate j weighted by L_j.
        gap0: the gap at the start, which is the objective's value there minus its least value.
    """
    return d / (d + k) * (R_L**2 / 2 + gap0)
