"""The rule of thumb that a classifier has to beat, and the table in which spam filters are compared."""

from collections.abc import Mapping

import numpy as np

from course.core.arguments import checked, converts_arrays, same_rows
from course.core.arrays import Array, to_host


@checked
def best_cut(X: Array, y: Array) -> tuple[int, float]:
    """The column j and cut t for which the rule "y is positive where X[:, j] > t" is right most often.

    The cut is one of the column's values. A tie goes to the first column, and then to the lowest cut.

    Args:
        X: a matrix with one row for each sample.
        y: the label of each sample. Those above zero are the positive class.

    Example:
        >>> course.best_cut([[5, 1], [3, 2], [4, 7]], [-1, -1, 1])
        (1, 2.0)
    """
    same_rows(X=X, y=y)
    if X.ndim != 2:
        raise ValueError(f"X must be a matrix with one row a sample, not of shape {X.shape}")
    X, positive = to_host((X, y > 0))
    rules = ((j, float(t)) for j, column in enumerate(X.T) for t in np.unique(column))
    return max(rules, key=lambda rule: np.sum((X[:, rule[0]] > rule[1]) == positive))


@converts_arrays
def spam_report(says_spam: Mapping[str, Array], y: Array) -> tuple[list[str], list[list[str]]]:
    """A header and rows for `plots.table`, from each filter's Boolean verdicts on e-mails with the labels y.

    Args:
        says_spam: for each filter's name, an array that is True where it calls an e-mail spam.
        y: the true labels: +1 for spam and −1 for the rest.
    """
    is_spam, rows = to_host(y > 0), []
    for name, verdicts in says_spam.items():
        says = np.asarray(to_host(verdicts))
        if says.dtype != bool or says.shape != is_spam.shape:
            raise ValueError(f"the filter {name!r} must give True or False for each of the {len(y)} e-mails")
        shares = says == is_spam, says[is_spam], says[~is_spam]
        rows.append([name, *(f"{share.mean():.1%}" for share in shares)])
    return ["Filter", "Correct", "Spam caught", "Good mail lost"], rows
