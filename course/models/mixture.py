"""Gaussian mixtures, and starts for clustering."""

from math import log, pi
from typing import NamedTuple

import numpy as np

from course.core.arguments import Count, NonNegative, checked, real
from course.core.arrays import Array, Scalar, to_host
from course.core.linalg import identity
from course.functions.probability import logsumexp, softmax


class Mixture(NamedTuple):
    """The parameters of k Gaussians in d dimensions, with shapes (k,), (k, d) and (k, d, d).

    Args:
        weights: the probability of each component.
        means: the mean of each, one in each row.
        covariances: the covariance matrix of each.
    """

    weights: Array
    means: Array
    covariances: Array


class GaussianMixture:
    """The likelihood of the rows of X under a `Mixture`, with the two steps of EM.

    With each column scaled to variance 1, no component's variance falls below `floor` in any direction.
    The M-step is exact under that constraint. With no floor the likelihood is unbounded.

    Args:
        X: a matrix with one row for each sample.
        floor: the least variance of a component, as a share of the data's.

    Example:
        >>> model = course.GaussianMixture([[0], [1], [10], [11]])
        >>> course.run(course.expectation_maximization(model, model.start([[2], [8]])), 50).last.means.round(3)
        array([[ 0.5],
               [10.5]])
    """

    @checked
    def __init__(self, X: Array, floor: NonNegative = 1e-6) -> None:
        if X.ndim != 2 or len(X) == 0 or not (X.max(axis=0) > X.min(axis=0)).all():
            raise ValueError("X must be a matrix with one row a sample, and no constant column")
        self.X, self.floor, self.scale = X, floor, X.std(axis=0)

    @checked
    def start(self, means: Array) -> Mixture:
        """Equal components at these means, each as wide as the data's columns."""
        if means.shape[1:] != self.X.shape[1:] or len(means) == 0:
            raise ValueError(f"means must have shape (components, {self.X.shape[1]}), not {means.shape}")
        covariances = np.stack([identity(self.scale) * self.scale**2] * len(means))
        return Mixture(np.full_like(means[:, 0], 1 / len(means)), means, covariances)

    def log_joint(self, mixture: Mixture, X: Array | None = None) -> Array:
        """log(weight × density) for each row of X, the data unless given, and each component."""
        X = self.X if X is None else real("X", X)
        variances, axes = np.linalg.eigh(mixture.covariances / np.outer(self.scale, self.scale))
        along = (X - mixture.means[:, None]) / self.scale @ axes
        exponents = (along**2 / variances[:, None]).sum(axis=2).T + np.log(variances).sum(axis=1)
        return (
            np.log(mixture.weights) - exponents / 2 - X.shape[1] * log(2 * pi) / 2 - np.log(self.scale).sum()
        )

    def log_density(self, mixture: Mixture, X: Array | None = None) -> Array:
        """The mixture's log-density at each row of X, the data unless given."""
        return logsumexp(self.log_joint(mixture, X), axis=1)

    def log_likelihood(self, mixture: Mixture) -> Scalar:
        """The log-likelihood of all the data under this mixture."""
        return self.log_density(mixture).sum()

    def lower_bound(self, mixture: Mixture, posterior: Array) -> Scalar:
        """The function that EM climbs by turns. It meets the log-likelihood at the E-step's posterior."""
        return (posterior * (self.log_joint(mixture) - np.log(np.where(posterior > 0, posterior, 1)))).sum()

    def e_step(self, mixture: Mixture) -> Array:
        """For each row, the probability that each component drew it."""
        return softmax(self.log_joint(mixture), axis=1)

    def m_step(self, posterior: Array) -> Mixture | None:
        """The weighted means and covariances; None if, with no floor, a component has collapsed."""
        eps = float(np.finfo(self.X.dtype).eps)
        shares = posterior.T + eps**4  # a component that no row wants would divide zero by zero
        sizes = shares.sum(axis=1)
        shares = shares / sizes[:, None]
        means = shares @ self.X
        centred = (self.X - means[:, None]) / self.scale
        variances, axes = np.linalg.eigh((shares[:, :, None] * centred).swapaxes(1, 2) @ centred)
        if self.floor == 0 and variances.min() < 100 * eps:
            return None
        covariances = axes * np.maximum(variances, self.floor)[:, None] @ axes.swapaxes(1, 2)
        return Mixture(sizes / len(self.X), means, covariances * np.outer(self.scale, self.scale))


@checked
def spread_centres(X: Array, k: Count, rng: np.random.Generator) -> Array:
    """k rows of X by k-means++: each is drawn in proportion to its squared distance from those before it.

    Args:
        X: a matrix with one row for each sample.
        k: the number of centres.
        rng: a random generator, as from `np.random.default_rng(0)`.
    """
    if X.ndim != 2 or k > len(X):
        raise ValueError(f"X must be a matrix with at least k = {k} rows, not of shape {X.shape}")
    chosen, nearest = [int(rng.integers(len(X)))], np.full(len(X), np.inf)
    while len(chosen) < k:
        nearest = np.minimum(nearest, to_host(((X - X[chosen[-1]]) ** 2).sum(axis=1)))
        chosen.append(int(rng.choice(len(X), p=nearest / nearest.sum() if nearest.any() else None)))
    return np.stack([X[i] for i in chosen])
