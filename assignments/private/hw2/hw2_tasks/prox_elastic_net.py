import numpy as np

import course
from course.checks import Case, Mistake


def prox_elastic_net(v, step, *, weight, ridge):
    scale = 1 + step * ridge
    cut = step * weight / scale
    return v / scale - np.clip(v / scale, -cut, cut)


def cases(rng, size):
    v = (np.resize([3, -2, 0.1], size) * rng.uniform(0.8, 1.5, size)).round(2)
    step, weight, ridge = rng.uniform([0.4, 1.2, 1.5], [0.7, 1.8, 3]).round(2).tolist()
    call = f"prox_elastic_net(v, {step}, weight={{}}, ridge={{}})".format
    yield Case(
        "both penalties",
        call(weight, ridge),
        hint="Put your result into the optimality condition, for a positive, a negative and a zero entry.",
        v=v,
    )
    yield Case("no ridge", call(weight, 0), expected=course.L1(weight).prox(v, step), v=v)
    yield Case("the ridge alone", call(0, ridge), expected=course.Ridge(ridge).prox(v, step), v=v)

    # The prox's own problem, with the ridge moved into the smooth part.
    f = course.Quadratic((ridge + 1 / step) * np.eye(size), v / step)
    least = course.run(course.proximal_gradient(f, course.L1(weight), v, step=0.9 / f.L), 15).last
    yield Case("the minimizer in the definition", call(weight, ridge), expected=least, hidden=True, v=v)


def edge_cases():
    call, v = "prox_elastic_net(v, 2.0, weight={}, ridge={})".format, [0.0, 0.9, 1, 1.1, -0.9, -1, -1.1, 3]
    yield Case(
        "entries around the threshold",
        call(0.5, 1),
        hint="Each entry must fall into one of your three cases, even on the border between two.",
        v=v,
    )
    yield Case(
        "no penalty", call(0, 0), hint="With both weights zero, the prox leaves every entry as it is.", v=v
    )
    yield Case(
        "small numbers",
        f"1e20 * {call(5e-21, 1)}",
        hint="Scaling v and `weight` together scales the result. A tiny entry is not zero.",
        v=np.array(v) / 1e20,
    )


MISTAKES = [
    Mistake(
        "the two maps in the wrong order",
        "You scale first, and then threshold at ηλ. The order matters: solve the condition for x > 0.",
        {"weight / scale": "weight"},
    ),
    Mistake(
        "threshold without the step",
        "Your threshold does not depend on the step, but the prox is that of ηg.",
        {"step * weight": "weight"},
    ),
    Mistake(
        "ridge without the step",
        "Your ridge shrinks by the same factor at every step size, but the prox is that of ηg.",
        {"step * ridge": "ridge"},
    ),
    Mistake(
        "ridge doubled",
        "Your ridge is twice too strong. The penalty has a half in it.",
        {"step * ridge": "2 * step * ridge"},
    ),
    Mistake(
        "gradient step on the ridge",
        "You take a gradient step on the ridge. A prox uses the slope at the point where it lands.",
        {"1 + step * ridge": "1 / (1 - step * ridge)"},
    ),
]
