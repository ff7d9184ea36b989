"""Support vector machines through their duals. The soft-margin primal is `Hinge`."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from course.core.arguments import Count, Positive, checked, converts_arrays
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Matrix, Scalar
from course.core.driver import run
from course.core.linalg import dense, gram_eigenvalues
from course.functions.margins import Hinge, signed_rows
from course.functions.regression import LeastSquares
from course.methods.acceleration import restarting_fista
from course.sets.convex import ConvexSet
from course.sets.elementary import Box
from course.sets.polytopes import project_simplex


@converts_arrays
class SVMDual(Oracle):
    """The dual of a `Hinge`, negated so that it is minimized: λ‖w(α)‖²/2 − mean(α) over `box`, 0 ≤ α ≤ 1.

    Args:
        primal: a `Hinge` with a positive ridge λ.
    """

    mu = 0.0

    def __init__(self, primal: Hinge) -> None:
        if primal.ridge == 0:
            raise ValueError("primal needs a positive ridge")
        self.primal, self.box, self.point_shape = primal, Box(0, 1), (primal.n,)

    def weights(self, alpha: Array) -> Array:
        """w(α) = Σ αᵢyᵢaᵢ/(λn), which at the dual's minimizer is the primal's."""
        f = self.primal
        return f.X.T @ (alpha * f.y) / (f.ridge * f.n)

    def __call__(self, alpha: Array) -> Scalar:
        w = self.weights(alpha)
        return self.primal.ridge / 2 * (w @ w) - alpha.mean()

    def grad(self, alpha: Array) -> Array:
        return (self.primal.margins(self.weights(alpha)) - 1) / self.primal.n

    def lower_bound(self, alpha: Array) -> Scalar:
        """A value that the primal never goes below. α is first clipped to the box, so any α certifies."""
        return -self(self.box.project(alpha))

    def duality_gap(self, alpha: Array, w: Array | None = None) -> Scalar:
        """An upper bound on how far the primal at w, by default w(α), is from its least value."""
        return self.primal(self.weights(alpha) if w is None else w) - self.lower_bound(alpha)

    @cached_property
    def L(self) -> float:
        f = self.primal
        return float(gram_eigenvalues(f.X)[-1]) / (f.ridge * f.n**2)


class Separator(NamedTuple):
    """The hyperplane x'w + b = 0 with ‖w‖ = 1, and the proof that its margin is about the widest.

    `weights` mixes the samples into the points `positive` and `negative`, and is nonzero on the support vectors.
    No hyperplane has a margin above half the distance between those points, which is `ceiling`.

    Args:
        w: the hyperplane's normal, of length 1.
        b: its intercept.
        margin: the least distance from a sample to it.
        ceiling: a margin that no hyperplane exceeds.
        weights: each sample's weight in `positive` or `negative`.
        positive: the point found in the convex hull of the positive samples.
        negative: the point found in that of the negative samples.
    """

    w: Array
    b: float
    margin: float
    ceiling: float
    weights: Array
    positive: Array
    negative: Array


class _Simplices(ConvexSet):
    """Weights that sum to one within each group, a group being a row of a Boolean matrix."""

    def __init__(self, groups: Array) -> None:
        self.groups = groups

    def project(self, v: Array) -> Array:
        return project_simplex(np.where(self.groups, v, -np.inf)).sum(axis=0)


@checked
def widest_margin(
    X: Matrix, y: Array, *, intercept: bool = True, tolerance: Positive = 1e-4, steps: Count = 20_000
) -> Separator:
    """The hard-margin SVM, as the bisector of the nearest points of the two classes' hulls.

    Its margin is within a share `tolerance` of the widest. Without an intercept the hyperplane passes through
    the origin, the hulls are those of the points yᵢaᵢ and −yᵢaᵢ, and the margin is the perceptron's γ.

    Args:
        X: a dense or sparse matrix with one row for each sample.
        y: the label of each sample, −1 or +1.
        intercept: whether the hyperplane may miss the origin.
        tolerance: the share by which the margin may fall short of the widest.
        steps: the most steps to take. It is an error if they are not enough.

    Example:
        >>> separator = course.widest_margin([[3, 0], [1, 0]], [1, -1])
        >>> separator.w, separator.b, separator.margin
        (array([1., 0.]), -2.0, 1.0)
    """
    A, X, y = signed_rows(X, y), dense(X), y.astype(X.dtype)
    groups = np.stack([y > 0, y < 0] if intercept else [y != 0])
    if not groups.any(axis=1).all():
        raise ValueError("y must hold both -1 and +1")
    # A shift moves both hulls alike, and centring them allows a far longer step.
    f = LeastSquares((signed_rows(X - X.mean(axis=0), y) if intercept else A).T, np.zeros_like(X[0]))
    touching = float(np.finfo(X.dtype).eps) ** 0.75 * f.L**0.5

    def margins(weights: Array) -> tuple[Scalar, Scalar]:
        """The margin that these weights achieve, and the one that they prove cannot be beaten."""
        normal = f.A @ weights
        length = np.linalg.norm(normal)
        lowest = np.where(groups, f.A.T @ normal, np.inf).min(axis=1)
        return lowest.mean() / np.where(length > 0, length, 1), length / len(groups)

    def shortfall(weights: Array) -> Scalar:
        margin, ceiling = margins(weights)
        return np.where(ceiling > touching, 1 - margin / np.maximum(ceiling, touching or 1), 0)

    C = _Simplices(groups)
    method = restarting_fista(f, C, C.project(np.zeros_like(y)), step=1 / (f.L or 1.0))
    result = run(method, steps, record={"shortfall": shortfall}, until=("shortfall", tolerance))
    weights = result.last
    margin, ceiling = map(float, margins(weights))
    if ceiling <= touching:
        raise ValueError("no hyperplane separates the classes in y: their hulls meet")
    if margin < (1 - tolerance) * ceiling:
        raise ValueError(
            f"after {result.steps} steps the widest margin is only known to lie between {margin:.3g} and "
            f"{ceiling:.3g}: raise steps or tolerance, if the classes can be separated at all"
        )
    positive, negative = (weights * groups) @ X if intercept else (weights @ A, -weights @ A)
    w = (positive - negative) / np.linalg.norm(positive - negative)
    lowest = np.where(groups, A @ w, np.inf).min(axis=1)
    return Separator(w, float(lowest[-1] - lowest[0]) / 2, margin, ceiling, weights, positive, negative)
