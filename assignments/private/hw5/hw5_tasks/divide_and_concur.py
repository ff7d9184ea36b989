import numpy as np

import course
from course.checks import Case, Mistake


def divide_and_concur(projections, Z):
    copies = list(Z)
    while True:
        x = sum(copies) / len(copies)
        yield x
        for i, project in enumerate(projections):
            reflected = 2 * x - copies[i]
            copies[i] = (copies[i] + 2 * project(reflected) - reflected) / 2


class Agreement:
    """The stacks whose copies are all equal."""

    def prox(self, Z, step):
        return np.broadcast_to(Z.mean(axis=0), Z.shape)


class EachInItsSet:
    def __init__(self, sets):
        self.sets = sets

    def prox(self, Z, step):
        return np.array([C.project(z) for C, z in zip(self.sets, Z, strict=True)])


def cases(rng, size):
    a, Z = rng.uniform(0.5, 2, size + 1).round(1), rng.normal(scale=2, size=(3, size + 1)).round(1)
    sets = [course.Ball(1), course.Box(0), course.HalfSpace(a, 0.5)]
    call = "divide_and_concur([course.Ball(1).project, course.Box(0).project, course.HalfSpace(a, 0.5).project], Z)"
    expected = (state.x[0] for state in course.douglas_rachford(Agreement(), EachInItsSet(sets), Z, step=1.0))
    yield Case(
        "three convex sets",
        call,
        steps=12,
        expected=expected,
        keeps_iterates=True,
        hint="Check each prox on its own: it is the nearest stack in that set. Every copy must see the same x.",
        a=a,
        Z=Z,
    )

    call = "divide_and_concur([lambda V: V / np.linalg.norm(V), lambda V: np.maximum(V, 0.2)], Z)"
    yield Case("matrices, and a sphere", call, steps=8, Z=rng.normal(size=(2, 2, size)).round(2))


def edge_cases():
    yield Case(
        "copies with three axes",
        "divide_and_concur([lambda V: V.clip(0, 1), lambda V: V.clip(0.5, 3)], Z)",
        steps=3,
        hint="A copy may have any shape. Only the first axis of Z counts the copies.",
        Z=np.arange(-3.0, 5).reshape(2, 2, 1, 2),
    )
    yield Case(
        "a long run from a point of the only set",
        "divide_and_concur([course.Ball(1).project], Z)",
        steps=2,
        endless=True,
        Z=[[0.5, 0.25]],
    )


MISTAKES = [
    Mistake(
        "no reflection",
        "You project the mean itself, which gives the rival that gets stuck. Each set must see its own copy too.",
        {"project(reflected)": "project(x)"},
    ),
    Mistake(
        "reflects the wrong point",
        "You reflect the mean through each copy. Which of the two is the mirror?",
        {"project(reflected) - reflected": "project(2 * copies[i] - x) - reflected"},
    ),
    Mistake(
        "Peaceman–Rachford",
        "Your copies move twice as far as they should, all the way to the double reflection.",
        {"(copies[i] + 2 * project(reflected) - reflected) / 2": "2 * project(reflected) - reflected"},
    ),
    Mistake(
        "mean refreshed too soon",
        "You recompute the mean after each copy moves. All the sets must answer the same one.",
        {"reflected = 2 * x": "x = sum(copies) / len(copies)\n            reflected = 2 * x"},
    ),
    Mistake(
        "changes its input",
        "You write the new copies into the caller's Z.",
        {"list(Z)": "Z"},
    ),
]
