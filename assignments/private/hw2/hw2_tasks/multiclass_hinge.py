import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def multiclass_hinge(X, y, W, *, ridge):
    total, G = 0.0, np.zeros(W.shape)
    for row, label in zip(X, y, strict=True):
        scores = row @ W
        shortfalls = scores - scores[label] + (np.arange(len(scores)) != label)
        rivals = [shortfalls.argmax()]
        total += shortfalls.max()
        for j in rivals:
            G[:, j] += row
        G[:, label] -= row
    return total / len(y) + ridge / 2 * np.sum(W**2), G / len(y) + ridge * W


def cases(rng, size):
    # W is not rounded, so that no two classes tie.
    X, W = rng.normal(size=(2 * size + 2, size)).round(1), rng.normal(size=(size, size + 1))
    y, ridge = rng.integers(size, size=len(X)), round(rng.uniform(0.2, 0.6), 2)
    call = f"multiclass_hinge(X, y, W, ridge={ridge})"
    yield Case(
        "the last class has no sample",
        call,
        hint="For each sample, find the class that attains the maximum. The value and the subgradient both use it.",
        X=X,
        y=y,
        W=W,
    )

    w, y = W[:, 0], y % 2
    f = course.Hinge(X, 2.0 * y - 1, ridge / 2)
    expected = f(w), np.outer(f.subgrad(w), [-1, 1])
    yield Case("two classes", call, expected=expected, X=X, y=y, W=np.outer(w, [-0.5, 0.5]))
    zeros = np.zeros(size)
    yield Case(
        "at a tie, each row of G sums to zero",
        f"{call}[1].sum(axis=1)",
        expected=zeros,
        hint="At a tie, use one of the tied classes, or an average of them.",
        X=X,
        y=y,
        W=0 * W,
    )

    # With orthonormal samples, a subgradient reveals how each sample shared its weight among its rivals.
    X, y = np.linalg.qr(rng.normal(size=(size, size))).Q, rng.integers(size + 1, size=size)
    own = np.eye(size + 1)[y]

    def is_subgradient(result):
        value, G = result
        shares = size * X @ G + own
        mixes_rivals = shares.min() > -1e-6 and np.allclose((shares * (1 - own)).sum(axis=1), 1)
        return np.isclose(value, 1) and mixes_rivals and np.allclose(shares.sum(axis=1), 1)

    yield Case(
        "every wrong class ties",
        call,
        holds=is_subgradient,
        hint="At a tie, use one of the tied classes, or an average of them.",
        X=X,
        y=y,
        W=0 * W,
    )


def edge_cases():
    call, X = "multiclass_hinge(X, y, W, ridge=2.0)", np.eye(2)
    yield Case(
        "every sample wins by more than the margin",
        call,
        hint="The maximum includes the true class, so such a sample adds nothing to the value or the subgradient.",
        X=X,
        y=[2, 0],
        W=[[0.0, 1, 3], [2, -1, 0]],
    )
    # Whichever of the tied rivals an answer takes, these numbers are the same.
    tied = f"(lambda value, G: (value, G[0, 0], G[0, 1] + G[0, 2], G[0, 3]))(*{call})"
    yield Case(
        "two rivals tie",
        tied,
        hint="At a tie, use one of the tied classes, or an average of them.",
        X=X[:1],
        y=[0],
        W=[[0.0, 1, 1, -2], [0, 0, 0, 0]],
    )
    yield Case(
        "a sample falls just short of the margin",
        call,
        hint="A shortfall of any size gives the sample its full part in the subgradient.",
        X=X[:1],
        y=[0],
        W=[[1 - 1e-9, 0, -3], [0, 0, 0]],
    )
    yield Case(
        "the true class's column, at W = 0",
        f"{call}[1][:, 1]",
        hint="At W = 0 every other class beats the true one by the margin, so the subgradient is not zero.",
        X=X,
        y=[1, 1],
        W=np.zeros((2, 3)),
    )


MISTAKES = [
    Mistake(
        "margin against itself",
        "You ask the true class to beat itself by 1, so no sample's loss is ever zero.",
        {"(np.arange(len(scores)) != label)": "1"},
    ),
    Mistake(
        "rival by raw score",
        "You choose the class with the top score, before the margin is added. A narrow win still has a loss.",
        {"shortfalls.argmax()": "scores.argmax()"},
    ),
    Mistake(
        "true class not moved",
        "Your subgradient moves only the rival's column. The true class's score is in the loss too.",
        {"        G[:, label] -= row\n": ""},
    ),
    Mistake(
        "sum for mean",
        "Your value is a mean over the samples, but your subgradient is a sum.",
        {"G / len(y)": "G"},
    ),
    Mistake(
        "ridge left out", "The ridge is in your value, but not in your subgradient.", {" + ridge * W": ""}
    ),
    Mistake(
        "every tied class in full",
        "At a tie you add the gradients of all the largest pieces. A subgradient is an average of them.",
        {"[shortfalls.argmax()]": "np.flatnonzero(shortfalls == shortfalls.max())"},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "A constant added to every class cancels, as each row of the mix sums to zero.",
        "X @ W + 1 -> X @ W - 1",
        "X @ W + 1 -> X @ W",
        "X @ W + 1 -> X @ W + 2",
        "X @ W + 1 -> X @ W + 0",
    ),
    Equivalent(
        "The task allows any choice at a tie.",
        "raised.argmax(axis=1) -> the last of a tie",
        "shortfalls.argmax() -> the last of a tie",
    ),
    Equivalent("There is only one rival.", "for j in rivals -> one round only"),
]
