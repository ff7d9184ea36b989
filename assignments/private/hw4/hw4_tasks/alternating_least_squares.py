import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def alternating_least_squares(R, seen, U, V, *, ridge):
    def regress(A, b, known):
        A, b = A[known], b[known]
        return np.linalg.solve(A.T @ A + ridge * np.eye(A.shape[1]), A.T @ b)

    yield U, V
    while True:
        new_U = np.array([regress(V, R[i], seen[i]) for i in range(len(U))])
        new_V = np.array([regress(new_U, R[:, j], seen[:, j]) for j in range(len(V))])
        U, V = new_U, new_V
        yield U, V


def cases(rng, size):
    users, films, rank = size + 1, size + 2, 2 + size // 5
    call = "alternating_least_squares(R, seen, U, V, ridge=ridge)"
    U, V = rng.normal(size=(users, rank)).round(1), rng.normal(size=(films, rank)).round(1)
    ridge = round(rng.uniform(0.6, 0.9), 2)
    R, seen = rng.integers(-3, 4, size=(users, films)).astype(float), rng.random((users, films)) < 0.7
    R[0, 0], seen[0, :3] = 0, [True, True, False]
    start = {"U": U, "V": V, "ridge": ridge}
    yield Case(
        "some ratings are missing",
        call,
        steps=10,
        keeps_iterates=True,
        hint="Each user's regression uses only the films that the user rated. The films are then fitted to "
        "the new users.",
        R=np.where(seen, R, 99),
        seen=seen,
        **start,
    )
    seen[-1] = seen[:, -1] = False
    yield Case(
        "a user and a film with no ratings",
        call,
        steps=3,
        hint="With no ratings, only the ridge is left to minimize.",
        R=R,
        seen=seen,
        **start,
    )

    # With nothing missing, the ridge on the factors is a nuclear norm on their product.
    left, right = (np.linalg.qr(rng.normal(size=(count, 3))).Q for count in (users, films))
    R = left * [3, 2, 0.2] @ right.T
    limit = f"(lambda U, V: U @ V.T)(*course.run({call}, 50).last)"
    expected = course.NuclearNorm(ridge).prox(R, 1.0)
    yield Case(
        "the limit of a long run", limit, expected=expected, hidden=True, R=R, seen=np.isfinite(R), **start
    )


def edge_cases():
    call = "alternating_least_squares(R, seen, U, V, ridge=0.5)"
    yield Case(
        "a long run from a stationary point",
        call,
        steps=2,
        endless=True,
        R=[[3.0, 1], [2, 4]],
        seen=[[True, False], [True, True]],
        U=np.zeros((2, 1)),
        V=np.zeros((2, 1)),
    )
    yield Case(
        "a tiny ridge, and a user and a film with one rating",
        "((1e10 * U, 1e10 * V) for U, V in alternating_least_squares(R, seen, U, V, ridge=1e-20))",
        steps=2,
        hint="The ridge is positive, so each system has one solution as it stands, even with a single rating.",
        R=np.array([[3.0, 1], [2, 4]]) / 1e20,
        seen=[[True, False], [True, True]],
        U=np.zeros((2, 1)),
        V=[[1e-10], [2e-10]],
    )


MISTAKES = [
    Mistake(
        "both at once",
        "Your films are fitted to the users' old vectors. The two blocks must take turns.",
        {"regress(new_U,": "regress(U,"},
    ),
    Mistake(
        "missing means zero",
        "You fit the missing ratings as if they were zeros. They must leave both sides of the normal equations.",
        {"A[known], b[known]": "A, b * known"},
    ),
    Mistake(
        "mask ignored",
        "You fit every entry of R, even those that were never seen.",
        {"A[known], b[known]": "A, b"},
    ),
    Mistake(
        "zero means missing",
        "You drop the ratings that equal zero. Only `seen` says which are missing.",
        {"A[known], b[known]": "A[known & (b != 0)], b[known & (b != 0)]"},
    ),
    Mistake(
        "ridge doubled",
        "Your ridge is twice too strong. Both terms of f carry a factor 1/2.",
        {"ridge * np.eye": "2 * ridge * np.eye"},
    ),
    Mistake(
        "skips the unrated",
        "A user with no ratings keeps their old vector. The ridge still has a say in it.",
        {"regress(V, R[i], seen[i])": "regress(V, R[i], seen[i]) if seen[i].any() else U[i]"},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "`reshape` infers any negative length.",
        "np.einsum('ja,jb->jab', other, other).reshape(len(other), -1) "
        "-> np.einsum('ja,jb->jab', other, other).reshape(len(other), -2)",
        "(known @ outers).reshape(-1, rank, rank) -> (known @ outers).reshape(-2, rank, rank)",
    ),
    Equivalent(
        "That axis has one entry.",
        "np.linalg.solve(grams, (known * ratings @ other)[:, :, None])[:, :, 0] "
        "-> np.linalg.solve(grams, (known * ratings @ other)[:, :, None])[:, :, -1]",
    ),
]
