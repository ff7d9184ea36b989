"""The product of two sets, the pairs that are its points, and the set that constrains nothing."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from course.core.arguments import converts_arrays
from course.core.arrays import Array, Scalar
from course.core.oracles import Projectable


class Pair(NamedTuple):
    """Two blocks of variables, such as two players'. Pairs add, subtract and scale as vectors do.

    Args:
        x: the first block, which in a saddle problem minimizes.
        y: the second block.
    """

    x: Array
    y: Array

    def __add__(self, other: Any) -> "Pair":
        return Pair(self.x + other[0], self.y + other[1])

    def __sub__(self, other: Any) -> "Pair":
        return Pair(self.x - other[0], self.y - other[1])

    def __mul__(self, scale: Any) -> "Pair":
        return Pair(scale * self.x, scale * self.y)

    def __rmul__(self, scale: Any) -> "Pair":
        return self * scale

    def norm(self) -> Scalar:
        """The Euclidean norm of both blocks together."""
        return np.sqrt(np.sum(self.x**2) + np.sum(self.y**2))


# Or a NumPy number times a pair would be an array. A NamedTuple's body may hold only fields and methods.
Pair.__array_ufunc__ = None  # type: ignore[attr-defined]


@converts_arrays
@dataclass(frozen=True)
class Whole:
    """The whole space: no constraint."""

    def project(self, v: Array) -> Array:
        return v


WHOLE = Whole()


@dataclass(frozen=True)
class Product:
    """The Pairs with x in X and y in Y.

    Args:
        X: the set of the first block, with `project`. By default it is the whole space.
        Y: the set of the second block, in the same way.

    Example:
        >>> course.Product(Y=course.Box(0, 1)).project(course.Pair(np.array([5.0]), np.array([5.0])))
        Pair(x=array([5.]), y=array([1.]))
    """

    X: Projectable = WHOLE
    Y: Projectable = WHOLE

    def project(self, v: Pair) -> Pair:
        return Pair(self.X.project(v.x), self.Y.project(v.y))
