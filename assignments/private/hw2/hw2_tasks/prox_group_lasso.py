import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def prox_group_lasso(v, step, *, groups, weight):
    x = np.zeros(len(v))
    for label in set(groups.tolist()):
        members = np.flatnonzero(groups == label)
        block = v[members]
        length = np.linalg.norm(block)
        cut = step * weight * np.sqrt(len(members))
        if length > cut:
            x[members] = block - cut * block / length
    return x


def cases(rng, size):
    groups = np.concatenate([[0, 1, 0, 2, 1, 0], rng.integers(3, size=size - 3)])
    signs = rng.choice([-1, 1], len(groups))
    v = (signs * rng.uniform(1, 2, len(groups)) * np.array([2, 0.1, 1.5])[groups]).round(2)
    step, weight = rng.uniform([0.4, 1.2], [0.7, 1.6]).round(2).tolist()
    call = f"prox_group_lasso(v, {step}, groups=groups, weight={weight})"
    yield Case(
        "three groups, interleaved",
        call,
        hint="Treat each group as one vector. Check its length, its threshold, and what happens below the "
        "threshold.",
        v=v,
        groups=groups,
    )
    yield Case(
        "a group that is zero already",
        call,
        hint="A group of zeros stays zero.",
        v=np.where(groups == 1, 0, v),
        groups=groups,
    )
    singly = course.L1(weight).prox(v, step)
    yield Case("groups of one", call, expected=singly, v=v, groups=np.arange(len(v)))
    left_over = v - course.Ball(step * weight * len(v) ** 0.5).project(v)
    yield Case("one group", call, expected=left_over, v=v, groups=0 * groups)


def edge_cases():
    call, groups = "prox_group_lasso(v, 1.0, groups=groups, weight={})".format, [2, 1, 0, 1, 1, 1]
    v = np.array([-3.0, 1, 1, -1, 1, -1])
    yield Case(
        "lengths that equal the threshold",
        call(1.0),
        hint="A group whose length equals its threshold becomes zero. Group numbers can come in any order.",
        v=v,
        groups=groups,
    )
    yield Case(
        "small numbers",
        f"1e20 * {call(5e-21)}",
        hint="Scaling v and the weight together scales the result. Test for a zero length, and add no epsilon.",
        v=v / 1e20,
        groups=groups,
    )
    yield Case(
        "lengths around the threshold",
        "prox_group_lasso(v, 0.25, groups=groups, weight=3.0)",
        hint="A group becomes zero exactly when its length is at most the amount by which it would shrink.",
        v=[0.7, -0.7, 0.7, 0.7, 0.8, 0.8, -0.8, 0.8, -0.7, 0.8],
        groups=[0, 0, 0, 0, 1, 1, 1, 1, 2, 3],
    )
    yield Case(
        "a group with some zero entries",
        call(0.5),
        hint="A group's size counts its zero entries, and the group is zero only if all its entries are.",
        v=[2.0, 3, -1, 0, -4, 0],
        groups=groups,
    )


MISTAKES = [
    Mistake(
        "group size ignored",
        "You charge every group the same price, but a larger group should pay more.",
        {" * np.sqrt(len(members))": ""},
    ),
    Mistake(
        "size for its root",
        "Your price grows with a group's size, where it should grow with the square root.",
        {"np.sqrt(len(members))": "len(members)"},
    ),
    Mistake(
        "threshold without the step",
        "Your threshold does not depend on the step, but the prox is that of ηg.",
        {"step * weight": "weight"},
    ),
    Mistake(
        "entry by entry",
        "You threshold each entry alone. A group keeps its direction, and only its length changes.",
        {"cut * block / length": "np.clip(block, -cut, cut)"},
    ),
    Mistake(
        "overshoots zero",
        "A short group passes through zero and comes out reversed. Where should it stop?",
        {"length > cut": "length > 0"},
    ),
    Mistake(
        "divides by zero",
        "A group of zeros has no direction, and you divide by its length.",
        {"length > cut": "True", "block - cut * block / length": "max(length - cut, 0) * block / length"},
    ),
    Mistake(
        "groups taken as runs",
        "You assume that a group's entries stand side by side. Its label can turn up anywhere.",
        {"(groups == label)": "(np.sort(groups) == label)"},
    ),
    Mistake(
        "two thresholds",
        "You zero a group at one threshold and shrink it by another. They are the same number.",
        {"length > cut": "length > step * weight"},
    ),
]

EQUIVALENTS = [
    Equivalent("At the threshold both branches give 0.", "length > cut -> length >= cut"),
]
