import numpy as np

import course
from course.checks import Case, Mistake


def svm_dual(K, y, alpha, *, ridge):
    Q = np.outer(y, y) * K + ridge * np.eye(len(y))
    gradient = Q @ alpha
    return np.dot(alpha, gradient) / 2, gradient


def cases(rng, size):
    X, y = rng.normal(size=(size + 1, size)).round(1), np.resize([1.0, -1, -1], size + 1)
    alpha, ridge = rng.dirichlet(np.full(size + 1, 3)), round(rng.uniform(0.3, 0.8), 2)
    call = "svm_dual(K, y, alpha, ridge={})".format
    K = course.gaussian_kernel(X, X, size**0.5).round(3)
    yield Case(
        "a Gaussian kernel",
        call(ridge),
        hint="Check the value first: each term has two labels. Then compare your gradient with a finite "
        "difference.",
        K=(K + K.T) / 2,
        y=y,
        alpha=alpha,
    )
    f = course.LeastSquares(course.signed_rows(X, y).T, np.zeros(size))
    expected = f(alpha), f.grad(alpha)
    yield Case("a linear kernel and no ridge", call(0), expected=expected, K=X @ X.T, y=y, alpha=alpha)


def edge_cases():
    yield Case(
        "a point off the simplex",
        "svm_dual(K, y, alpha, ridge=0.5)",
        hint="q is defined for every α, whatever its signs and its sum.",
        K=[[2.0, -1, 0], [-1, 3, 1], [0, 1, 1]],
        y=[1.0, -1, 1],
        alpha=[2.0, 0, -0.5],
    )


MISTAKES = [
    Mistake(
        "labels left out",
        "Your dual does not depend on the labels. If you wrote `y * y.T`: transposing a vector does nothing.",
        {"np.outer(y, y) * K": "K"},
    ),
    Mistake(
        "labels on one side",
        "Only one label multiplies each entry of K, so your matrix is not symmetric.",
        {"np.outer(y, y)": "y"},
    ),
    Mistake(
        "ridge on every entry",
        "You add the ridge to every entry of the matrix. Which entries does ‖α‖² involve?",
        {" * np.eye(len(y))": ""},
    ),
    Mistake("no half", "Your value is twice too large for your gradient.", {" / 2": ""}),
    Mistake(
        "ridge left out of the gradient",
        "The ridge is in your value, but not in your gradient.",
        {"2, gradient": "2, gradient - ridge * alpha"},
    ),
]
