import numpy as np

import course
from course.checks import Case, Mistake


def davis_yin(f, g, h, z, *, step):
    while True:
        x = f.prox(z, step)
        u = z - x
        descended = x - step * h.grad(x)
        y = g.prox(descended - u, step)
        yield x, y, z
        z = y + u


def cases(rng, size):
    basis = np.linalg.qr(rng.normal(size=(size, size))).Q
    Q = (basis * np.linspace(1, 2, size)) @ basis.T
    Q, b, z = ((Q + Q.T) / 2).round(2), rng.normal(size=size).round(1), rng.normal(size=size).round(1)
    step, weight = rng.uniform([0.4, 0.2], [0.6, 0.5]).round(2).tolist()
    data, h = {"Q": Q, "b": b, "z": z}, course.Quadratic(Q, b)
    penalty, smooth = f"course.L1({weight})", "course.Quadratic(Q, b)"

    def call(*terms):
        return f"davis_yin({', '.join(terms)}, z, step={step})"

    yield Case(
        "all three terms",
        call(penalty, "course.Simplex()", smooth),
        steps=10,
        keeps_iterates=True,
        hint="Check x, then the point that you hand to g's prox, then z. Yield all three before z moves.",
        **data,
    )
    expected = course.douglas_rachford(h, course.L1(weight), z, step=step)
    yield Case("h = 0", call(smooth, penalty, "course.Quadratic(0 * Q)"), steps=10, expected=expected, **data)
    expected = course.run(course.proximal_gradient(h, course.L1(weight), z, step=step), 5).last
    yield Case(
        "f = 0", f"course.run({call('course.L1(0)', penalty, smooth)}, 5).last[0]", expected=expected, **data
    )

    # A long run is costly through the grader, so only the smallest instance has one.
    if size > 3:
        return
    # On the positive orthant the penalty is linear, so projected gradient finds the same minimizer.
    tilted = course.projected_gradient(course.Quadratic(Q, b - weight), course.Box(0), z, step=0.5)
    limit = f"course.run({call(penalty, 'course.Box(0)', smooth)}, 60).last[1]"
    expected = course.run(tilted, 60).last
    yield Case("the limit of a long run", limit, expected=expected, hidden=True, tolerance=1e-5, **data)


def edge_cases():
    call = "davis_yin(course.L1(1), course.L1(2), course.Quadratic(np.eye(2)), z, step=0.5)"
    yield Case("a long run from the solution", call, steps=2, endless=True, z=np.zeros(2))


MISTAKES = [
    Mistake(
        "gradient at z",
        "You take h's gradient at z, which drives the method but does not tend to the minimizer.",
        {"h.grad(x)": "h.grad(z)"},
    ),
    Mistake(
        "no reflection",
        "You hand g a plain gradient step from x. It must also carry the difference between x and z.",
        {"descended - u": "descended"},
    ),
    Mistake(
        "gradient without the step",
        "Your gradient is not scaled by the step, so h gets the wrong weight beside f and g.",
        {"step * h.grad": "h.grad"},
    ),
    Mistake(
        "z forgets",
        "Your next z is just y. It should accumulate the disagreement between the two proxes.",
        {"z = y + u": "z = y"},
    ),
    Mistake(
        "z yielded late",
        "You yield x and y with the next z, not with the one that produced them.",
        {"yield x, y, z": "yield x, y, y + u"},
    ),
]
