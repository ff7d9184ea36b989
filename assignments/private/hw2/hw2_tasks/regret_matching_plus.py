import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def regret_matching_plus(A, x, y):
    def learn(regrets, play, gains):
        regrets = regrets + gains - np.dot(play, gains)
        regrets = np.clip(regrets, 0, None)
        weights = np.clip(regrets, 0, None)
        return regrets, weights / weights.sum() if weights.any() else play

    R, S = np.zeros(len(x)), np.zeros(len(y))
    while True:
        yield x, y
        R, newer = learn(R, x, A @ y)
        S, y = learn(S, y, -(newer @ A))
        x = newer


def cases(rng, size):
    # Each row beats one column and loses to another, so that both players must mix.
    wins = np.eye(size, size + 1)
    A = (2 * (wins - np.roll(wins, 1, axis=1)) + rng.normal(size=wins.shape)).round(1)
    x, y = rng.dirichlet(np.full(size, 3)), rng.dirichlet(np.full(size + 1, 3))
    call, data = "regret_matching_plus(A, x, y)", {"A": A, "x": x, "y": y}
    yield Case(
        "a game with more columns than rows",
        call,
        steps=12,
        keeps_iterates=True,
        hint="Follow one round in order: x's regrets and new strategy first, and then y's against that new x.",
        **data,
    )
    yield Case(
        "no regret at first",
        call,
        steps=4,
        hint="A player whose regrets are all zero keeps the current strategy.",
        A=[[1.0, -1.0], [-1.0, 1.0]],
        x=[1.0, 0.0],
        y=[0.75, 0.25],
    )

    expected = (pair.x for pair in course.regret_matching(A, x, y))
    yield Case(
        "the first x is regret matching's",
        f"(z[0] for z in {call})",
        steps=1,
        expected=expected,
        hidden=True,
        **data,
    )

    def nears_equilibrium(plays):
        *_, means = course.averaged((course.Pair(*play) for play in plays), lambda k: k + 1)
        return len(plays) == 401 and course.MatrixGame(A).gap(means) < 0.08

    yield Case("the means of a long run", call, steps=400, holds=nears_equilibrium, **data)


def edge_cases():
    # Every number is exact in binary, so that a regret of zero is exactly zero.
    call, A = "regret_matching_plus(A, x, y)", np.array([[3.0, -9], [-1, 3]])
    hint = "A player whose regrets are all zero keeps the current strategy."
    yield Case(
        "the row player has no regret at first", call, steps=2, hint=hint, A=A, x=[0.5, 0.5], y=[0.75, 0.25]
    )
    yield Case(
        "the column player has no regret at first",
        call,
        steps=2,
        hint=hint,
        A=[[1.0, 1], [2, -3]],
        x=[0.25, 0.75],
        y=[0.25, 0.75],
    )
    yield Case(
        "tiny payoffs",
        call,
        steps=2,
        tolerance=1e-2,
        hint="Scaling the game changes no strategy. A tiny regret is not zero, and its sum needs no epsilon.",
        A=A / 1e20,
        x=[0.5, 0.5],
        y=[0.5, 0.5],
    )
    yield Case(
        "a long run from an equilibrium", call, steps=2, endless=True, A=A, x=[0.25, 0.75], y=[0.75, 0.25]
    )


MISTAKES = [
    Mistake(
        "negative regrets remembered",
        "You clip the regrets when you play, but store them unclipped. That is plain regret matching.",
        {"        regrets = np.clip(regrets, 0, None)\n": ""},
    ),
    Mistake(
        "simultaneous moves",
        "Your column player answers the old x. The players take turns.",
        {"newer @ A": "x @ A"},
    ),
    Mistake(
        "both maximize",
        "Your column player tries to raise x'Ay, which is what that player pays.",
        {"-(newer @ A)": "newer @ A"},
    ),
    Mistake(
        "each round clipped",
        "You clip a round's regrets before adding them, so that a total can never fall.",
        {"regrets + gains - np.dot(play, gains)": "regrets + np.maximum(gains - np.dot(play, gains), 0)"},
    ),
    Mistake(
        "no memory",
        "You match only the latest round's regrets. They should build up over the rounds.",
        {"regrets + gains": "gains"},
    ),
    Mistake(
        "uniform without regret",
        "A player with no regret goes back to uniform play in your code, but should keep the current strategy.",
        {"else play": "else 0 * play + 1 / len(play)"},
    ),
    Mistake(
        "divides by zero",
        "When no regret is positive, you divide by their sum, which is zero.",
        {" if weights.any() else play": ""},
    ),
    Mistake(
        "first action without regret",
        "A player with no regret switches to the first action in your code, but should keep the "
        "current strategy.",
        {"else play": "else np.eye(len(play))[0]"},
    ),
]

EQUIVALENTS = [
    Equivalent("A mean is positive exactly when the sum is.", "R.sum() -> R.mean()", "S.sum() -> S.mean()"),
    Equivalent(
        "Stored regrets that are not all zero never return to zero, so the current strategy is still "
        "the start.",
        "R / R.sum() if R.sum() > 0 else x -> R / R.sum() if R.sum() > 0 else initial_x",
        "S / S.sum() if S.sum() > 0 else y -> S / S.sum() if S.sum() > 0 else initial_y",
    ),
    Equivalent(
        "The regrets were clipped on the line before, so they equal the weights.",
        "np.clip(regrets, 0, None) -> regrets",
        "np.clip(regrets, 0, None) -> np.clip(regrets, -1, None)",
        "weights / weights.sum() -> regrets / weights.sum()",
    ),
]
