import numpy as np
from hw5_tasks._instances import monotone_field

import course
from course.checks import Case, Mistake


def extragradient(F, project, z, *, step):
    def move(start, probe):
        return project(start - step * F(probe))

    while True:
        w = move(z, z)
        following = move(z, w)
        yield z, w
        z = following


def cases(rng, size):
    data, step = monotone_field(rng, size), round(rng.uniform(0.4, 0.7), 2)
    for label, name, C in (
        ("a box", "Box(-0.5, 0.5)", course.Box(-0.5, 0.5)),
        ("a ball", "Ball(1.7)", course.Ball(1.7)),
    ):
        call = f"extragradient(counted(lambda z: M @ z + b), course.{name}.project, z, step={step})"
        expected = course.extragradient(lambda z: data["M"] @ z + data["b"], data["z"], step=step, C=C)
        yield Case(
            label,
            call,
            steps=12,
            calls={"value": 28},
            expected=expected,
            keeps_iterates=True,
            hint="Both steps start from z, and both are projected. Each pair is a point and the look-ahead from it.",
            **data,
        )


def edge_cases():
    call = "extragradient(lambda z: z, course.Ball(1).project, z, step=0.5)"
    yield Case(
        "a start outside the set",
        call,
        steps=2,
        hint="The first z is the start as it is given. Only the steps are projected.",
        z=[3.0, -4],
    )
    yield Case("a long run from the solution", call, steps=2, endless=True, z=np.zeros(2))


MISTAKES = [
    Mistake(
        "steps from the look-ahead",
        "You take two plain steps in a row. The look-ahead point only lends its field: where does the real step start?",
        {"move(z, w)": "move(w, w)"},
    ),
    Mistake(
        "old field",
        "Your real step uses the field at z again, so the look-ahead does nothing.",
        {"move(z, w)": "move(z, z)"},
    ),
    Mistake(
        "look-ahead not projected",
        "Your look-ahead point can leave the set.",
        {"w = move(z, z)": "w = z - step * F(z)"},
    ),
    Mistake(
        "step not projected",
        "Your look-ahead point stays in the set, but your iterate does not.",
        {"move(z, w)": "z - step * F(w)"},
    ),
    Mistake(
        "pair out of step",
        "You yield the new z with the old look-ahead point. A pair is a point and the look-ahead taken from it.",
        {"yield z, w": "yield following, w"},
    ),
    Mistake(
        "start without its look-ahead",
        "Your first pair holds the start twice. Its second half should be the look-ahead from the start.",
        {"    while True:": "    yield z, z\n    while True:"},
    ),
]
