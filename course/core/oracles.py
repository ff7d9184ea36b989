"""What a method may ask about a problem. An oracle is any object with the right methods."""

from typing import Protocol

from course.core.arrays import Array, Scalar


class Function(Protocol):
    def __call__(self, x: Array, /) -> Scalar:
        """The value at x."""


class Smooth(Function, Protocol):
    def grad(self, x: Array, /) -> Array:
        """The gradient at x."""


class TwiceSmooth(Smooth, Protocol):
    def hess(self, x: Array, /) -> Array:
        """The Hessian at x."""


class Nonsmooth(Function, Protocol):
    def subgrad(self, x: Array, /) -> Array:
        """One subgradient at x."""


class Proximable(Protocol):
    def prox(self, v: Array, step: float, /) -> Array:
        """The minimizer over x of step * g(x) + ‖x − v‖²/2."""


class Projectable(Protocol):
    def project(self, v: Array, /) -> Array:
        """The point of the set that is nearest to v."""


class LinearMinimizable(Protocol):
    def lmo(self, d: Array, /) -> Array:
        """A minimizer of ⟨d, s⟩ over the points s of the set."""
