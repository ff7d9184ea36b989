import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def water_filling(weights, noise, power):
    used = np.ones(len(noise), dtype=bool)
    for _ in range(len(noise)):
        level = (power + noise[used].sum()) / weights[used].sum()
        used = used & (weights * level > noise)
    return np.maximum(weights * level - noise, 0), 1 / level


def cases(rng, size):
    d, call = size + 3, "water_filling(weights, noise, power)"
    weights = rng.uniform(0.5, 3, d).round(1)
    noise = (weights * rng.permutation(np.geomspace(0.5, 12, d))).round(2)
    power = round(rng.uniform(1.5, 2.5), 1)
    yield Case(
        "some channels get nothing",
        call,
        hint="Put your result into the KKT conditions: the powers sum to P, and every channel in use has "
        "the same ν.",
        weights=weights,
        noise=noise,
        power=power,
    )
    yield Case("every channel is used", call, weights=weights, noise=noise, power=200 * power)

    x = course.Simplex(power).project(-noise)
    expected = x, 1 / (noise + x).min()
    yield Case("equal weights", call, expected=expected, weights=np.ones(d), noise=noise, power=power)


def edge_cases():
    call = "water_filling(weights, noise, power)"
    yield Case(
        "a noisy channel with a large weight",
        call,
        hint="Whether a channel is used depends on its noise and its weight together.",
        weights=[0.1, 8, 1, 0.3],
        noise=[0.4, 6, 0.5, 0.7],
        power=1.0,
    )
    yield Case(
        "only one channel is used",
        call,
        hint="Each channel that you drop lowers the level, which can leave another one dry.",
        weights=np.ones(6),
        noise=[20.0, 1, 400, 3, 80, 7],
        power=1.0,
    )
    for label, weights in ("a tiny multiplier", [1e-4, 2e-4]), ("a large multiplier", [1e3, 2e3]):
        yield Case(
            label,
            call,
            tolerance=1e-5,
            hint="ν scales with the weights, so take the ends of any search from the data, and add no epsilon.",
            weights=weights,
            noise=[0.1, 0.2],
            power=0.7,
        )
    yield Case(
        "a quiet channel with a small weight",
        call,
        hint="Whether a channel is used depends on its noise and its weight together.",
        weights=[10.0, 1],
        noise=[8, 0.1],
        power=0.3,
    )


MISTAKES = [
    Mistake(
        "level for multiplier",
        "Your powers are right, but you return the water level, which is not the multiplier itself.",
        {"1 / level": "level"},
    ),
    Mistake(
        "multiplier's sign",
        "Your ν has the wrong sign. The Lagrangian is that of the minimization, with + ν(Σx − P).",
        {"1 / level": "-1 / level"},
    ),
    Mistake(
        "clips without solving again",
        "You solve as if every channel were used and then clip at zero, which spends more than the budget.",
        {"range(len(noise))": "range(1)"},
    ),
    Mistake(
        "drops channels once",
        "Dropping channels lowers the level, which can leave others dry. One round is not enough.",
        {"range(len(noise))": "range(2)"},
    ),
    Mistake(
        "weights ignored",
        "You fill every channel to one level, but stationarity makes that level depend on the channel's weight.",
        {"    used = np.ones": "    weights = np.ones(len(noise))\n    used = np.ones"},
    ),
    Mistake(
        "ranked by noise",
        "You bring the channels in by their noise alone. A large weight can make up for a large noise.",
        {
            "used & (weights * level > noise)": "used & (noise < noise[used].max()) "
            "if (weights * level <= noise)[used].any() else used"
        },
    ),
]

EQUIVALENTS = [
    Equivalent(
        "A channel exactly at the level gets nothing, and counting it leaves the level as it is.",
        "weights * level > noise -> weights * level >= noise",
    ),
    Equivalent(
        "Where ν and the weights are of the sizes that the task names, the result changes only by rounding.",
        "weights / nu -> weights / (nu + 1e-16)",
        "(power + noise[used].sum()) / weights[used].sum() "
        "-> (power + noise[used].sum()) / (weights[used].sum() + 1e-16)",
    ),
]
