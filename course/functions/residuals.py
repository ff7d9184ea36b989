"""Sums of squares of nonlinear residuals, as in fitting a curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from course.core.arguments import converts_arrays
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar


class SumOfSquares(Protocol):
    def residual(self, x: Array, /) -> Array:
        """The vector r(x)."""

    def jacobian(self, x: Array, /) -> Array:
        """The dense matrix whose row i is the gradient of rᵢ."""


@converts_arrays
@dataclass(frozen=True)
class NonlinearLeastSquares(Oracle):
    """‖r(x)‖²/2, from a function for the residual vector r and one for its Jacobian.

    Args:
        residual: the function that gives the vector r(x).
        jacobian: the function that gives the matrix whose row i is the gradient of rᵢ at x.

    Example:
        >>> f = course.NonlinearLeastSquares(lambda x: x**2 - 2, lambda x: np.diag(2 * x))
        >>> course.run(course.gauss_newton(f, [1]), 5).last.round(6)
        array([1.414214])
    """

    residual: Callable[[Array], Array]
    jacobian: Callable[[Array], Array]

    def __call__(self, x: Array) -> Scalar:
        r = self.residual(x)
        return r @ r / 2

    def grad(self, x: Array) -> Array:
        return self.jacobian(x).T @ self.residual(x)
