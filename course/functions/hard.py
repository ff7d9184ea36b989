"""Functions built to defeat a method."""

import numpy as np

from course.core.arguments import Count, Positive, checked, converts_arrays
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar


@converts_arrays
class Chain(Oracle):
    """Nesterov's quadratic, (L/8)(x₁² + Σ(xᵢ − xᵢ₊₁)² + x_d² − 2x₁): from zero, each gradient reaches only
    one coordinate more."""

    mu = 0.0

    @checked
    def __init__(self, d: Count, L: Positive = 1.0) -> None:
        self.L, self.point_shape = L, (d,)
        self.minimizer = 1 - np.arange(1, d + 1) / (d + 1)
        self.minimum = -L / 8 * d / (d + 1)

    def __call__(self, x: Array) -> Scalar:
        links = self._links(x)
        return self.L / 8 * (links @ links - 1)

    def grad(self, x: Array) -> Array:
        return -self.L / 4 * np.diff(self._links(x))

    @staticmethod
    def _links(x: Array) -> Array:
        """The differences along a chain whose ends are held at 1 and 0."""
        return np.diff(np.concatenate([np.ones_like(x[:1]), x, np.zeros_like(x[:1])]))


@converts_arrays
class HeavyBallTrap(Oracle):
    """Lessard, Recht and Packard's function, with f′ = 25x, x + 24, 25x − 24 and breaks at 1 and 2. Heavy
    ball tuned for it (step 1/9, momentum 4/9) cycles from 3.3. Its minimum is f(0) = 0."""

    L, mu = 25.0, 1.0

    def __call__(self, x: Array) -> Scalar:
        return np.sum(12.5 * x**2 - 12 * np.maximum(x - 1, 0) ** 2 + 12 * np.maximum(x - 2, 0) ** 2)

    def grad(self, x: Array) -> Array:
        return 25 * x - 24 * np.clip(x - 1, 0, 1)
