import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def sparse_vertex(g, m, radius):
    ranked = sorted(range(len(g)), key=lambda j: -abs(g[j]))
    s = np.zeros(len(g))
    for j in ranked[:m]:
        s[j] = -radius * np.sign(g[j])
    return s


def cases(rng, size):
    d, m, radius = size + 2, int(rng.integers(2, size)), round(rng.uniform(1.5, 3), 1)
    sizes = np.cumsum(rng.uniform(0.2, 1, d))[::-1].round(1)
    g = rng.permutation(sizes * np.resize([-1, 1], d))
    call = f"sparse_vertex(g, {{}}, {radius})".format
    yield Case(
        "entries of both signs",
        call(m),
        hint="Check which entries get the budget, how much each gets, and with which sign.",
        g=g,
    )
    yield Case("m = 1 is the ℓ₁ ball", call(1), expected=course.L1Ball(radius).lmo(g), g=g)
    yield Case("m = d is the box", call(d), expected=course.Box(-radius, radius).lmo(g), g=g)

    tied = np.sign(g)
    measured = f"(lambda s: (g @ s, abs(s).sum(), abs(s).max()))({call(m)})"
    yield Case(
        "a tie: the value and both norms",
        measured,
        expected=(-m * radius, m * radius, radius),
        hint="At a tie, spend the whole budget and no more.",
        g=tied,
    )

    def is_lowest(s):
        inside = abs(s).max() <= radius + 1e-6 and abs(s).sum() <= m * radius + 1e-6
        return inside and np.isclose(spike @ s, -radius * abs(spike).sum())

    spike = g * np.eye(d)[1]
    yield Case(
        "fewer than m entries are not zero",
        call(m),
        holds=is_lowest,
        hint="A zero entry of g may get any value that keeps s in the set.",
        g=spike,
    )


def edge_cases():
    inside = "abs(s).sum() <= 4.000001, abs(s).max() <= 2.000001"
    call = f"(lambda s: (g @ s, {inside}))(sparse_vertex(g, 2, 2.0))"
    hint = "Any best point s is right. The three items are g @ s, and whether s keeps each of the two bounds."
    for label, g in [
        ("a tie for the last place", [1.0, -1, 0.5, 3, 1]),
        ("one entry is not zero", [0.0, 0, -3, 0]),
        ("g is zero", np.zeros(4)),
    ]:
        yield Case(label, call, hint=hint, g=g)
    yield Case(
        "tiny entries",
        "sparse_vertex(g, 2, 2.0)",
        hint="Scaling g changes nothing. A tiny entry is not zero.",
        g=[1e-20, -3e-20, 2e-20],
    )


MISTAKES = [
    Mistake(
        "maximizes",
        "You return the vertex where the linear function is largest. The oracle minimizes.",
        {"-radius": "radius"},
    ),
    Mistake(
        "ranks with signs",
        "You rank the entries with their signs, but a very negative slope is as useful as a very positive one.",
        {"-abs(g[j])": "-g[j]"},
    ),
    Mistake(
        "smallest entries",
        "You spend the budget on the smallest entries. Which way does your sort run?",
        {"-abs(g[j])": "abs(g[j])"},
    ),
    Mistake(
        "budget shared out",
        "Your point has ℓ₁ norm r, but the set allows m times as much.",
        {"-radius": "-radius / m"},
    ),
    Mistake(
        "keeps the sizes",
        "Your entries are proportional to g's. A linear function is least at a vertex, whatever its slopes' sizes.",
        {"np.sign(g[j])": "g[j]"},
    ),
    Mistake(
        "all of a tie",
        "You keep every entry that reaches the m-th largest. At a tie that is more than m, and leaves the set.",
        {"ranked[:m]": "np.flatnonzero(abs(g) >= abs(g[ranked[m - 1]]))"},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "The task allows any choice at a tie.",
        "sorted(range(len(g)), key=lambda j: -abs(g[j])) -> the last of a tie",
    ),
]
