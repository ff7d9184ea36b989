"""Norms to measure steps in. Each knows its dual norm and its steepest direction.

`smoothness(Q)` is a constant L with d'Qd ≤ L‖d‖² for a symmetric Q ⪰ 0, so a convex function whose Hessian
never exceeds Q is L-smooth in that norm.
"""

from typing import Protocol

import numpy as np

from course.core.arguments import checked, converts_arrays
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar
from course.core.linalg import is_symmetric


class Norm(Protocol):
    def sharp(self, g: Array, /) -> Array:
        """A maximizer of ⟨g, d⟩ − ‖d‖²/2: the steepest way up, as long as g is in the dual norm."""


@converts_arrays
class EuclideanNorm(Oracle):
    """The ℓ₂ norm, its own dual. The steepest direction is the gradient."""

    def __call__(self, d: Array) -> Scalar:
        return np.linalg.norm(d)

    def dual(self, g: Array) -> Scalar:
        return self(g)

    def sharp(self, g: Array) -> Array:
        return g

    def smoothness(self, Q: Array) -> float:
        return float(np.linalg.eigvalsh(Q)[-1])


@converts_arrays
class MaxNorm(Oracle):
    """The ℓ∞ norm, with dual ℓ₁. The steepest direction is the gradient's sign, scaled."""

    def __call__(self, d: Array) -> Scalar:
        return abs(d).max()

    def dual(self, g: Array) -> Scalar:
        return abs(g).sum()

    def sharp(self, g: Array) -> Array:
        return self.dual(g) * np.sign(g)

    def smoothness(self, Q: Array) -> float:
        """The lesser of two upper bounds, as the least constant is NP-hard to find."""
        return min(float(abs(Q).sum()), len(Q) * EuclideanNorm().smoothness(Q))


@converts_arrays
class SumNorm(Oracle):
    """The ℓ₁ norm, with dual ℓ∞. The steepest direction is the gradient's largest entry, the first of a tie."""

    def __call__(self, d: Array) -> Scalar:
        return abs(d).sum()

    def dual(self, g: Array) -> Scalar:
        return abs(g).max()

    def sharp(self, g: Array) -> Array:
        places = np.arange(g.size, like=g).reshape(g.shape)
        return g * (places == abs(g).argmax())

    def smoothness(self, Q: Array) -> float:
        return float(abs(Q).max())


@converts_arrays
class QuadraticNorm(Oracle):
    """√(d'Pd) for P ≻ 0, with dual √(g'P⁻¹g). The steepest direction is the preconditioned gradient P⁻¹g.

    Args:
        P: a symmetric positive definite matrix, such as a Hessian or its diagonal.

    Example:
        >>> course.QuadraticNorm(np.diag([1, 4])).sharp([1, 1])
        array([1.  , 0.25])
    """

    @checked
    def __init__(self, P: Array) -> None:
        if not is_symmetric(P):
            raise ValueError("P must be a symmetric matrix; for a diagonal one, pass np.diag(entries)")
        # Scaling to a unit diagonal first keeps the digits of badly scaled variables.
        scale = np.sqrt(np.where(P.diagonal() > 0, P.diagonal(), 1))
        values, vectors = np.linalg.eigh(P / scale / scale[:, None])
        if values[0] <= len(P) * np.finfo(P.dtype).eps:
            raise ValueError("P must be positive definite")
        self.P, self.point_shape = P, P.shape[:1]
        self._root = vectors / np.sqrt(values) / scale[:, None]  # P⁻¹ = root root'

    def __call__(self, d: Array) -> Scalar:
        return np.sqrt(d @ self.P @ d)

    def dual(self, g: Array) -> Scalar:
        return np.linalg.norm(g @ self._root)

    def sharp(self, g: Array) -> Array:
        return self._root @ (g @ self._root)

    def smoothness(self, Q: Array) -> float:
        return EuclideanNorm().smoothness(self._root.T @ Q @ self._root)


@converts_arrays
class SpectralNorm(Oracle):
    """A matrix's largest singular value, with dual their sum. The steepest direction for USV' is UV', scaled."""

    def __call__(self, D: Array) -> Scalar:
        return np.linalg.svd(D, compute_uv=False)[0]

    def dual(self, G: Array) -> Scalar:
        return np.linalg.svd(G, compute_uv=False).sum()

    def sharp(self, G: Array) -> Array:
        U, s, Vt = np.linalg.svd(G, full_matrices=False)
        # The vectors of a zero singular value are arbitrary, so leave them out.
        kept = s > max(G.shape) * np.finfo(G.dtype).eps * s[0]
        return s.sum() * (U * kept) @ Vt
