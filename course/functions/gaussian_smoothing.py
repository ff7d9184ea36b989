"""The Gaussian smoothing f_σ(x) = E f(x + σu), and estimates of its gradient from values of f alone."""

from abc import ABC, abstractmethod

import numpy as np

from course.core.arguments import Count, Positive, checked, converts_arrays
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar, beside
from course.core.oracles import Function


@converts_arrays
def gaussian_like(x: Array, rng: np.random.Generator) -> Array:
    """Standard normal draws with x's shape, dtype and device.

    Args:
        x: the array to match.
        rng: a random generator, as from `np.random.default_rng(0)`.
    """
    return beside(rng.standard_normal(x.shape), x)


@converts_arrays
class GaussianSmoothing(Oracle, ABC):
    """A stochastic oracle for f_σ. Each value and each gradient is a mean over `samples` fresh directions u."""

    @checked
    def __init__(self, f: Function, sigma: Positive, rng: np.random.Generator, samples: Count = 1) -> None:
        self.f, self.sigma, self.rng, self.samples = f, sigma, rng, samples
        self.point_shape = getattr(f, "point_shape", None)

    @abstractmethod
    def slope(self, x: Array, u: Array) -> Scalar:
        """The multiple of u that estimates the gradient."""

    def __call__(self, x: Array) -> Scalar:
        points = (x + self.sigma * gaussian_like(x, self.rng) for _ in range(self.samples))
        return sum(map(self.f, points)) / self.samples

    def grad(self, x: Array) -> Array:
        directions = (gaussian_like(x, self.rng) for _ in range(self.samples))
        return sum(self.slope(x, u) * u for u in directions) / self.samples  # type: ignore[return-value]


class OnePoint(GaussianSmoothing):
    """f_σ with the gradient estimate f(x + σu)u/σ: unbiased, but its variance grows like (f(x)/σ)².

    Args:
        f: a function, of which only values are asked.
        sigma: the standard deviation σ of the smoothing.
        rng: a random generator, as from `np.random.default_rng(0)`.
        samples: the number of directions that each value or gradient averages.
    """

    def slope(self, x: Array, u: Array) -> Scalar:
        return self.f(x + self.sigma * u) / self.sigma


class TwoPoint(GaussianSmoothing):
    """f_σ with the gradient estimate (f(x + σu) − f(x − σu))u/(2σ): unbiased, and bounded as σ falls.

    Args:
        f: a function, of which only values are asked.
        sigma: the standard deviation σ of the smoothing.
        rng: a random generator, as from `np.random.default_rng(0)`.
        samples: the number of directions that each value or gradient averages.

    Example:
        >>> f = course.TwoPoint(lambda x: x @ x, 0.1, np.random.default_rng(0), samples=2000)
        >>> f.grad([1, -1]).round()
        array([ 2., -2.])
    """

    def slope(self, x: Array, u: Array) -> Scalar:
        return (self.f(x + self.sigma * u) - self.f(x - self.sigma * u)) / (2 * self.sigma)
