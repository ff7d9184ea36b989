import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def sr1_update(H, s, y):
    miss = H @ y - s
    pivot = np.dot(miss, y)
    if abs(pivot) > 1e-8 * np.sqrt(np.dot(miss, miss) * np.dot(y, y)):
        return H - miss[:, None] * miss / pivot
    return H.copy()


def cases(rng, size):
    call = "sr1_update(H, s, y)"
    B = rng.integers(-2, 3, size=(size, size))
    H, y = B @ B.T / 4 + np.eye(size), rng.integers(1, 4, size).astype(float)
    r = rng.uniform(0.2, 1, size).round(1)
    yield Case(
        "H must grow",
        call,
        hint="Multiply your result by y: it should give s. The change should be one outer product.",
        H=H,
        s=H @ y + r,
        y=y,
    )
    yield Case("H must shrink", call, H=H, s=H @ y - r, y=y)
    yield Case(
        "a tiny step",
        "sr1_update(H, s / 1e20, y / 1e20)",
        hint="The test for skipping is about an angle, so it must not depend on the step's length.",
        H=H,
        s=H @ y + r,
        y=y,
    )
    yield Case(
        "the secant equation holds already",
        call,
        expected=H,
        hint="The update is skipped when r = 0.",
        H=H,
        s=H @ y,
        y=y,
    )
    across = np.append([y[1], -y[0]], np.zeros(size - 2))
    yield Case(
        "r is orthogonal to y",
        call,
        expected=H,
        hint="The update is skipped when r'y = 0.",
        H=H,
        s=H @ y + across,
        y=y,
    )
    line = {"H": H[:1, :1], "s": r[:1], "y": y[:1]}
    yield Case("one dimension gives BFGS", call, expected=course.bfgs_update(*line.values()), **line)

    # The inverse Hessian lies above the start, which keeps every denominator positive.
    nested = "np.eye(3) / 2"
    for j in range(3):
        nested = f"sr1_update({nested}, S[{j}], Y[{j}])"
    Y = np.eye(3) + rng.uniform(-0.3, 0.3, (3, 3)).round(1)
    yield Case("three updates find an inverse", nested, expected=H[:3, :3], S=Y @ H[:3, :3], Y=Y)


def edge_cases():
    call, H, y = "sr1_update(H, s, y)", np.diag([1.0, -2]), np.array([30.0, 40])
    hint = (
        "Skip the update exactly when |r'y| ≤ 1e-8 ‖r‖ ‖y‖, where both lengths are Euclidean and not squared."
    )
    for side, cosine in ("below", 0.9e-8), ("above", -1.1e-8):
        r = np.array([-4.0, 3]) + cosine * y / 10
        yield Case(f"just {side} the threshold", call, tolerance=1e-4, hint=hint, H=H, s=H @ y + r, y=y)
    yield Case("y is zero", call, hint=hint, H=H, s=[1.0, 2], y=np.zeros(2))
    yield Case(
        "negative curvature",
        call,
        hint="Neither H nor the result need be positive definite, and s'y may be negative.",
        H=H,
        s=[-1.0, -2],
        y=[2.0, 1],
    )


MISTAKES = [
    Mistake(
        "updates the Hessian",
        "Your matrix sends s to y. H stands for the inverse Hessian, which goes the other way.",
        {"H @ y - s": "H @ s - y", "np.dot(miss, y)": "np.dot(miss, s)"},
    ),
    Mistake(
        "wrong sign",
        "Your update doubles the residual. Multiply your result by y and see.",
        {"H - miss": "H + miss"},
    ),
    Mistake(
        "inner product",
        "You add one number to every entry. For a vector, `r @ r.T` is an inner product, not an outer one.",
        {"miss[:, None] * miss": "miss @ miss"},
    ),
    Mistake(
        "skips negative denominators",
        "You skip the update whenever its denominator is negative. Only one near zero is dangerous.",
        {"abs(pivot)": "-pivot"},
    ),
    Mistake(
        "absolute threshold",
        "You skip sound updates when the step is short. The test is about an angle, so it must not depend on scale.",
        {" * np.sqrt(np.dot(miss, miss) * np.dot(y, y))": ""},
    ),
    Mistake(
        "divides zero by zero",
        "When the residual is zero you divide zero by zero. That case must be skipped, too.",
        {"abs(pivot) > ": "abs(pivot) >= "},
    ),
    Mistake(
        "threshold too large",
        "You skip an update that is just above the threshold. Check the constant, and both lengths.",
        {"1e-8": "1e-6"},
    ),
]

EQUIVALENTS = [
    Equivalent("The task lets a skipped update return H itself.", "H.copy() -> H"),
]
