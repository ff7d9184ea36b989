"""From a raw table to the arrays that a model is fitted on."""

from typing import Any, NamedTuple

import numpy as np

from course.core.arguments import Fraction, as_array, checked, same_rows
from course.core.arrays import Array, Matrix
from course.data.loaders import spambase


class Split(NamedTuple):
    """A data set divided into samples to train on and samples to test on.

    Args:
        X: the features of the training samples.
        y: their targets.
        X_test: the features of the held-out samples.
        y_test: their targets.
    """

    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray


def _by_position(name: str, samples: Any) -> Any:
    """The samples in a form that can be indexed by the numbers of rows."""
    if hasattr(samples, "iloc"):
        return samples.iloc
    return samples.tocsr() if hasattr(samples, "tocsr") else as_array(name, samples)


@checked
def split(X: Any, y: Any, *, test: Fraction = 0.25, seed: int = 0) -> Split:
    """Shuffle the samples and hold out a share of them.

    Args:
        X: the samples, one in each row: an array, a sparse matrix or a DataFrame. The parts are of the same
            kind.
        y: the target of each sample, matched to the rows of X by position.
        test: the share of the samples to hold out.
        seed: the seed of the shuffle. The same seed gives the same split.
    """
    X, y = _by_position("X", X), _by_position("y", y)
    same_rows(X=X[:], y=y[:])
    n = y[:].shape[0]
    held, kept = np.split(np.random.default_rng(seed).permutation(n), [round(test * n)])
    return Split(X[kept], y[kept], X[held], y[held])


@checked
def standardize(X: Array, reference: Array | None = None) -> Array:
    """Centre and scale each column by its mean and deviation in `reference`, which defaults to X.

    Args:
        X: a matrix with one row for each sample, or a single column as a vector. The result is dense.
        reference: the samples from which to take the means and deviations. For test data, pass the training
            data. A column that is constant there is only centred.

    Example:
        >>> course.data.standardize([[1, 10], [3, 30]])
        array([[-1., -1.],
               [ 1.,  1.]])
    """
    reference = X if reference is None else reference
    varies = reference.max(axis=0) > reference.min(axis=0)
    return (X - reference.mean(axis=0)) / np.where(varies, reference.std(axis=0), 1)


@checked
def with_intercept(X: Matrix) -> Matrix:
    """X with a last column of ones.

    Args:
        X: a dense or sparse matrix with one row for each sample.
    """
    if X.ndim != 2:
        raise ValueError(f"X must be a matrix, not of shape {X.shape}; for one feature, pass X[:, None]")
    if hasattr(X, "tocsr"):
        from scipy.sparse import hstack

        return hstack([X, np.ones((X.shape[0], 1), X.dtype)], format="csr")
    return np.hstack([X, np.ones_like(X[:, :1])])


def spam_split() -> Split:
    """The spam data as lecture 02 prepares it: log(1 + x), standardized on the training set, and an intercept."""
    X, y, X_test, y_test = split(*spambase()[:2])
    X, X_test = np.log1p(X), np.log1p(X_test)
    return Split(with_intercept(standardize(X)), y, with_intercept(standardize(X_test, X)), y_test)
