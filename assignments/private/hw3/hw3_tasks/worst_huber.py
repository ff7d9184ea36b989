import numpy as np

import course
from course.checks import Case, Mistake


def worst_huber(H, *, L, R):
    travel = sum(sum(row) for row in H)
    delta = R / (2 * travel + 1)
    end = R - travel * delta
    return delta, L * delta * (end - delta / 2)


def cases(rng, size):
    L, R = rng.uniform(2, 5, 2).round(1).tolist()
    call = f"worst_huber(H, L={L}, R={R})"
    yield Case(
        "a full table",
        call,
        hint="Add up how far all the steps move y. Then write f(y_T) as a function of δ, and maximize it.",
        H=np.tril(rng.uniform(0.2, 1.5, (size, size))).round(1),
    )
    expected = R / (2 * size + 1), course.bounds.gradient_descent_sharp(L=L, R=R)(size)
    yield Case("gradient descent", call, expected=expected, H=np.eye(size))

    momentum, lags = round(rng.uniform(0.3, 0.7), 1), np.subtract.outer(range(size), range(size))
    H = np.tril(momentum ** abs(lags))
    f = course.Huber(delta := R / (2 * H.sum() + 1))
    end = course.run(course.heavy_ball(f, [R], step=1, momentum=momentum), size).last
    yield Case("the heavy ball", call, expected=(delta, L * f(end)), H=H)


def edge_cases():
    call, hint = (
        "worst_huber(H, L=2.0, R=3.0)",
        "The same formula holds for every table with no negative entry.",
    )
    yield Case("one long step", call, hint=hint, H=[[4.0]])
    yield Case("a method that never moves", call, hint=hint, H=np.zeros((2, 2)))


MISTAKES = [
    Mistake(
        "diagonal only",
        "You count each gradient only in the step that first uses it. Later steps use it again.",
        {"sum(sum(row) for row in H)": "np.trace(H)"},
    ),
    Mistake(
        "last row only",
        "You count only the last step's move. Each row of H is one step, and they add up.",
        {"sum(sum(row) for row in H)": "sum(H[-1])"},
    ),
    Mistake(
        "steps counted",
        "You have gradient descent's answer, whatever the table. How far does this method travel?",
        {"sum(sum(row) for row in H)": "len(H)"},
    ),
    Mistake(
        "offset forgotten",
        "You take f to be Lδy on its straight side. It lies lower than that, to meet the parabola.",
        {"2 * travel + 1": "2 * travel", "(end - delta / 2)": "end"},
    ),
    Mistake(
        "ends at the bend",
        "Your δ makes the run end just where the straight side does. A smaller δ leaves a larger gap.",
        {"2 * travel + 1": "travel + 1"},
    ),
    Mistake(
        "L left out",
        "Your gap is that of the Huber function itself, but f is L times it.",
        {"L * delta": "delta"},
    ),
]
