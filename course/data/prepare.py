"""From a raw table to the arrays that a model is fitted on."""

from typing import Any, NamedTuple

import numpy as np

from course.core.arguments import Fraction, as_array, checked, same_rows
from course.core.arrays import Array, Matrix
from course.data.loaders import spambase


class Split(NamedTuple):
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
    """Shuffle the samples and hold out a share of them."""
    X, y = _by_position("X", X), _by_position("y", y)
    same_rows(X=X[:], y=y[:])
    n = y[:].shape[0]
    held, kept = np.split(np.random.default_rng(seed).permutation(n), [round(test * n)])
    return Split(X[kept], y[kept], X[held], y[held])


@checked
def standardize(X: Array, reference: Array | None = None) -> Array:
    """Centre and scale each column by its mean and deviation in `reference`, which defaults to X."""
    reference = X if reference is None else reference
    varies = reference.max(axis=0) > reference.min(axis=0)
    return (X - reference.mean(axis=0)) / np.where(varies, reference.std(axis=0), 1)


@checked
def with_intercept(X: Matrix) -> Matrix:
    """X with a last column of ones."""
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
