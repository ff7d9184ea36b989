import numpy as np
from hw5_tasks._instances import monotone_field

import course
from course.checks import Case, Mistake


def tseng(F, prox, z, *, step):
    while True:
        forward = z - step * F(z)
        w = prox(forward, step)
        second = w - step * F(w)
        yield z, w
        z = z - forward + second


def cases(rng, size):
    data = monotone_field(rng, size)
    step, weight = rng.uniform([0.4, 0.2], [0.7, 0.5]).round(2).tolist()

    def call(prox, field="lambda z: M @ z + b"):
        return f"tseng({field}, {prox}, z, step={step})"

    def F(z):
        return data["M"] @ z + data["b"]

    counted = "counted(lambda z: M @ z + b)"
    yield Case(
        "a box",
        call("course.Box(-0.5, 0.5).prox", counted),
        steps=12,
        calls={"value": 28},
        keeps_iterates=True,
        hint="The correction starts from w, uses the field at both points, and is not passed through the prox.",
        **data,
    )
    yield Case(
        "an ℓ₁ penalty", call(f"counted(course.L1({weight}).prox)"), steps=12, calls={"value": 14}, **data
    )
    expected = course.extragradient(F, data["z"], step=step)
    yield Case("g = 0 gives extragradient", call("lambda v, step: v"), steps=12, expected=expected, **data)

    # A long run is costly through the grader, so only the smallest instance has one.
    if size > 3:
        return
    best = course.run(
        course.extragradient(lambda z: F(z) + z, data["z"], step=0.3, C=course.Box(0)), 100
    ).last.z
    limit = "course.run(tseng(lambda z: M @ z + b + z, course.Box(0).prox, z, step=0.35), 70).last[1]"
    yield Case("the limit of a long run", limit, expected=best, hidden=True, tolerance=1e-5, **data)


def edge_cases():
    call = "tseng(lambda z: z, course.Ball(1).prox, z, step=0.5)"
    yield Case(
        "a start outside the set",
        call,
        steps=2,
        hint="The first z is the start as it is given, and later ones may leave the set too.",
        z=[3.0, -4],
    )
    yield Case("a long run from the solution", call, steps=2, endless=True, z=np.zeros(2))


MISTAKES = [
    Mistake(
        "extragradient",
        "These are extragradient's iterates, with two proxes a step. Here the second half is a plain correction.",
        {"z - forward + second": "prox(z - step * F(w), step)"},
    ),
    Mistake(
        "corrects z",
        "You add the correction to z, so the prox never moves your iterate. Which point is being corrected?",
        {"second = w - step": "second = z - step"},
    ),
    Mistake(
        "correction reversed",
        "Your correction has the wrong sign: it doubles the stale field instead of replacing it.",
        {"z - forward + second": "2 * w - (z - forward + second)"},
    ),
    Mistake(
        "prox without the step",
        "You take the prox of g, not of ηg. A projection hides the difference, but a penalty does not.",
        {"prox(forward, step)": "prox(forward, 1.0)"},
    ),
    Mistake(
        "three fields a step",
        "You evaluate the field at z twice in a step.",
        {"z - forward + second": "step * F(z) + second"},
    ),
    Mistake(
        "start without its look-ahead",
        "Your first pair holds the start twice. Its second half should be the look-ahead from the start.",
        {"    while True:": "    yield z, z\n    while True:"},
    ),
]
