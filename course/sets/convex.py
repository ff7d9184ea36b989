"""What every closed convex set can do once it has a projection."""

from abc import ABC, abstractmethod

import numpy as np

from course.core.arguments import converts_arrays
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar


@converts_arrays
class ConvexSet(Oracle, ABC):
    """A closed convex set, which also serves as its indicator function: 0 inside and infinite outside.

    To make a set of your own, inherit from this class and write `project`.

    Example:
        >>> class Positive(course.ConvexSet):
        ...     def project(self, v):
        ...         return np.maximum(v, 0)
        >>> float(Positive().distance([-3, 1]))
        3.0
    """

    mu = 0.0

    @abstractmethod
    def project(self, v: Array) -> Array:
        """The point of the set that is nearest to v."""

    def prox(self, v: Array, step: float) -> Array:
        return self.project(v)

    def distance(self, v: Array) -> Scalar:
        """The Euclidean distance from v to the set."""
        return np.linalg.norm(v - self.project(v))

    def contains(self, x: Array) -> Scalar:
        """Whether x is in the set, but for rounding."""
        slack = float(np.finfo(np.result_type(x.dtype, np.float32)).eps) ** (2 / 3)
        return self.distance(x) <= slack * (1 + np.linalg.norm(x))

    def __call__(self, x: Array) -> Scalar:
        return np.where(self.contains(x), 0.0, np.inf)[()]
