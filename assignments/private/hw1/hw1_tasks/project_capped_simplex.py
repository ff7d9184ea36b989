import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def project_capped_simplex(v, total):
    # The sum is linear in the level between these kinks.
    kinks = np.sort(np.concatenate([v - 1, v]))[::-1]
    sums = [np.clip(v - kink, 0, 1).sum() for kink in kinks]
    level = np.interp(total, sums, kinks)
    return np.clip(v - level, 0, 1)


def cases(rng, size):
    d, call = size + 3, "project_capped_simplex(v, total)"
    v = np.append(rng.uniform(0.3, 1.4, d - 2), [4, -2])[rng.permutation(d)].round(2)
    total = round(rng.uniform(1.6, 2.4), 1)
    yield Case(
        "both limits bind",
        call,
        hint="Your result should sum to `total`, with one τ for all entries. Does your interval hold τ, "
        "and end up tiny?",
        v=v,
        total=total,
    )
    yield Case(
        "entries must rise",
        call,
        hint="τ is negative when the entries must rise.",
        v=v / 20,
        total=d / 2 + 0.5,
    )
    yield Case(
        "large, with ties",
        call,
        hint="τ can lie anywhere that the entries of v do.",
        v=1000 + v.round(),
        total=total,
    )
    yield Case("no cap binds", call, expected=course.Simplex(0.9).project(v / 5), v=v / 5, total=0.9)
    yield Case(
        "the total is d",
        call,
        expected=np.ones(d),
        hint="Every entry must reach 1 here. Does your search for τ go far enough?",
        v=v,
        total=float(d),
    )


def edge_cases():
    call = "project_capped_simplex(v, total)"
    yield Case(
        "large and negative",
        call,
        hint="τ can lie anywhere that the entries of v do.",
        v=[-1000.2, -1000.5, -1003],
        total=1.2,
    )
    yield Case(
        "entries far apart",
        call,
        hint="A wide interval needs more halvings before τ is right to six digits.",
        v=[1e4, 0.7, 0.4, -1e4],
        total=1.6,
    )
    yield Case(
        "every entry ends at 0 or 1",
        call,
        hint="A whole range of τ gives the right sum here, and any of them will do.",
        v=[5.0, -5, 3, 0],
        total=2.0,
    )
    yield Case(
        "all entries equal",
        call,
        hint="Equal entries get equal shares, and τ is then none of the entries.",
        v=np.full(4, 0.3),
        total=2.5,
    )
    yield Case(
        "the sum is right, but the limits are not",
        call,
        hint="Clipping changes the sum, so τ need not be zero.",
        v=[2.0, 0.5, -0.25, 0.25],
        total=2.5,
    )
    for label, total in (
        ("a point of the box with too large a sum", 1),
        ("a point of the box with too small a sum", 2.5),
    ):
        yield Case(
            label,
            f"project_capped_simplex(v, {total})",
            hint="The nearest point shifts every entry by the same τ and then clips it. It does not rescale them.",
            v=[1.0, 0.25, 0.5],
        )


MISTAKES = [
    Mistake(
        "caps afterwards",
        "You project on the simplex and then apply the cap, which loses mass. The cap must shape the level too.",
        {"[v - 1, v]": "[v - total, v]", "kink, 0, 1)": "kink, 0, None)"},
    ),
    Mistake(
        "rescales",
        "You clip and then rescale. That is not the nearest point, and need not respect the cap.",
        {"return np.clip(v - level, 0, 1)": "return total * np.clip(v, 0, 1) / np.clip(v, 0, 1).sum()"},
    ),
    Mistake(
        "level never negative",
        "You only ever lower the entries. The sum is an equality, so its multiplier can have either sign.",
        {"v - level": "v - max(level, 0)"},
    ),
    Mistake(
        "bracket too short",
        "Your search for the level goes no lower than min(v). How low must it be for every entry to reach 1?",
        {"v - level": "v - max(level, v.min())"},
    ),
    Mistake(
        "fixed bracket",
        "Your search for the level has fixed ends, but the level can be anywhere that v is.",
        {"v - level": "v - np.clip(level, -100, 100)"},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "The bisection still ends far beyond six digits.",
        "range(60) -> range(1, 60)",
        "range(60) -> range(60 - 1)",
        "range(60) -> range(61)",
        "range(60) -> range(59)",
    ),
    Equivalent("A wider interval still holds τ.", "v.min() - 1 -> v.min() - 2"),
    Equivalent("When the sum is right, either half holds a right τ.", "x.sum() > total -> x.sum() >= total"),
]
