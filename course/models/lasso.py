"""The lasso: its certificate, and its path of solutions as the penalty falls."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from course.core.arguments import Count, Positive, checked, same_rows
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Matrix, Scalar, to_host
from course.core.driver import run
from course.core.status import Status
from course.functions.penalties import L1
from course.functions.regression import LeastSquares
from course.methods.proximal import proximal_gradient


class Lasso(Oracle):
    """‖Xw − y‖²/2 + weight·‖w‖₁, with its smooth part as `f` and its penalty as `g`.

    Args:
        X: a dense or sparse matrix with one row for each sample.
        y: the target of each sample.
        weight: the weight of the penalty. The loss is a sum, so this is n times scikit-learn's alpha.

    Example:
        >>> lasso = course.Lasso(np.eye(2), [3, 0.5], weight=1)
        >>> w = course.run(course.fista(lasso.f, lasso.g, [0, 0], step=1 / lasso.f.L), 5).last
        >>> w, float(lasso.duality_gap(w))
        (array([2., 0.]), 0.0)
    """

    @checked
    def __init__(self, X: Matrix, y: Array, weight: Positive) -> None:
        same_rows(X=X, y=y)
        self.X, self.y, self.weight, self.point_shape = X, y, weight, X.shape[1:]
        self.f, self.g = LeastSquares(X, y), L1(weight)

    def __call__(self, w: Array) -> Scalar:
        return self.f(w) + self.g(w)

    def dual_point(self, w: Array) -> Array:
        """The residual, shrunk until it meets the dual's constraint ‖X'θ‖∞ ≤ weight."""
        residual = self.y - self.X @ w
        return residual / np.maximum(abs(self.X.T @ residual).max() / self.weight, 1)

    def dual_value(self, theta: Array) -> Scalar:
        """A lower bound on the least value, for any θ that meets the dual's constraint."""
        return theta @ (self.y - theta / 2)

    def duality_gap(self, w: Array) -> Scalar:
        """An upper bound on how far the value at w is from the least; zero at a minimizer."""
        return self(w) - self.dual_value(self.dual_point(w))


@checked
def lasso_max_weight(X: Matrix, y: Array) -> float:
    """‖X'y‖∞: zero solves the lasso exactly when the weight is at least this.

    Args:
        X: a dense or sparse matrix with one row for each sample.
        y: the target of each sample.
    """
    same_rows(X=X, y=y)
    return float(abs(X.T @ y).max())


class LassoPath(NamedTuple):
    """The lasso's solutions for a sequence of weights, as NumPy arrays.

    Args:
        weights: the weights of the penalty, in the order in which they were solved.
        coefficients: the solution for each weight, one in each row.
        steps: the number of steps that each took.
        gaps: the duality gap that each was left with.
    """

    weights: np.ndarray
    coefficients: np.ndarray
    steps: np.ndarray
    gaps: np.ndarray

    def entry_order(self) -> list[int]:
        """The columns that are ever used, in the order of their first use. A tie goes to the larger coefficient."""
        sizes = abs(self.coefficients)
        first = (sizes > 0).argmax(axis=0)
        used = np.flatnonzero(sizes.any(axis=0)).tolist()
        return sorted(used, key=lambda j: (first[j], -sizes[first[j], j]))


@checked
def lasso_path(
    X: Matrix,
    y: Array,
    weights: Array | None = None,
    *,
    tolerance: Positive = 1e-6,
    steps: Count = 100_000,
    warm: bool = True,
    method: Callable[..., Iterator[Array]] | None = None,
) -> LassoPath:
    """Solve for each weight in turn, from the last solution, until the duality gap is tolerance·‖y‖²/2.

    The default weights fall from `lasso_max_weight` to a thousandth of it in 60 equal ratios. With `warm` off,
    each solve starts from zero. One that needs more than `steps` steps of `method` is an error.

    Args:
        X: a dense or sparse matrix with one row for each sample.
        y: the target of each sample.
        weights: the positive weights of the penalty, best given from the largest down.
        tolerance: the duality gap at which to stop, as a share of the objective at zero.
        steps: the most steps for any one weight.
        warm: whether each solve starts from the solution before it.
        method: a method that is called as `method(f, g, x, step=...)`, such as `fista`. None means
            `proximal_gradient`.
    """
    if weights is None:
        weights = (lasso_max_weight(X, y) or 1.0) * np.geomspace(1, 1e-3, 61)
    weights = to_host(weights)
    if weights.ndim != 1 or len(weights) == 0 or (weights <= 0).any():
        raise ValueError("weights must be a list of positive numbers")
    step = 1 / (Lasso(X, y, weights[0]).f.L or 1.0)
    until = "gap", tolerance * float(y @ y) / 2
    w = zero = np.zeros_like(X.T @ y)
    rows = []
    for weight in weights:
        lasso = Lasso(X, y, weight)
        stream = (method or proximal_gradient)(lasso.f, lasso.g, w if warm else zero, step=step)
        result = run(stream, steps, record={"gap": lasso.duality_gap}, until=until)
        w, gap = result.last, result.trace["gap"][-1]
        if result.status != Status.CONVERGED and gap > until[1]:
            raise ValueError(
                f"at weight {weight:.3g} the gap is {gap:.3g} after {result.steps} steps, not {until[1]:.3g}: "
                "raise steps or tolerance, or give X's columns one scale"
            )
        rows.append((to_host(w), result.steps, gap))
    return LassoPath(weights, *map(np.array, zip(*rows, strict=True)))
