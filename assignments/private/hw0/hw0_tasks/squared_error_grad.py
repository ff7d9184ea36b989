import course
from course.checks import Case, Mistake


def squared_error_grad(X, y, w):
    terms = [(row @ w - target) * row for row, target in zip(X, y, strict=True)]
    return sum(terms) / len(y)


def cases(rng, size):
    for label, n in ("more samples than features", size + 2), ("more features than samples", size - 1):
        X, y, w = (rng.normal(size=shape).round(1) for shape in [(n, size), n, size])
        expected = course.LeastSquares(X, y).grad(w) / n
        yield Case(
            label,
            "squared_error_grad(X, y, w)",
            expected=expected,
            hint="Each sample adds its residual times its row. Check the residual's sign, and what you divide by.",
            X=X,
            y=y,
            w=w,
        )


MISTAKES = [
    Mistake(
        "wrong sign",
        "Your vector points downhill, but a gradient points uphill. Which way round is your residual?",
        {"row @ w - target": "target - row @ w"},
    ),
    Mistake("sum for mean", "Your gradient is n times too long: f is a mean, not a sum.", {" / len(y)": ""}),
    Mistake(
        "stray factor of two",
        "Your gradient is twice too long. The square gives a 2, but f already has a factor that cancels it.",
        {"return sum": "return 2 * sum"},
    ),
]
