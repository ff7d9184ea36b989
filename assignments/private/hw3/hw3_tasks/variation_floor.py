import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def variation_floor(z, image, known):
    fixed = np.sum(z[known] * image[known])
    free = sum(slope for slope in z[~known] if slope < 0)
    return fixed + free


def cases(rng, size):
    shape = size, size + 1
    z = (rng.uniform(0.2, 2, shape) * np.resize([1, -1], shape)).round(1)
    image, known = rng.uniform(0.1, 0.9, shape).round(2), np.resize([True, False, False], shape)
    for label, mask in [
        ("some pixels known", known),
        ("all known", known | True),
        ("none known", known & False),
    ]:
        C = course.Box(np.where(mask, image, 0), np.where(mask, image, 1))
        yield Case(
            label,
            "variation_floor(z, image, known)",
            expected=np.vdot(z, C.lmo(z)),
            hint="A known pixel has no choice. For each of the others, which value in [0, 1] makes its term least?",
            z=z,
            image=image,
            known=mask,
        )


def edge_cases():
    yield Case(
        "the lost pixels hold wild numbers",
        "variation_floor(z, image, known)",
        hint="Only `known` says which pixels have survived. The other entries of `image` must play no part.",
        z=[[-2.0, 0.01, 0], [-0.01, 3, -1]],
        image=[[0.0, -7, 5], [1e20, 1, 0.5]],
        known=[[True, False, False], [False, True, False]],
    )
    yield Case(
        "tiny slopes",
        "1e20 * variation_floor(z, image, known)",
        hint="Scaling z scales the floor. A tiny entry is not zero.",
        z=[[-2e-20, 1e-20], [-1e-20, 3e-20]],
        image=np.full((2, 2), 0.25),
        known=[[True, False], [False, False]],
    )


MISTAKES = [
    Mistake(
        "maximizes",
        "You choose the lost pixels to make the sum large. A floor needs its least value.",
        {"slope < 0": "slope > 0"},
    ),
    Mistake(
        "lost pixels left out",
        "You count only the known pixels. A lost one can lower the sum too.",
        {"fixed + free": "fixed"},
    ),
    Mistake(
        "reads the lost pixels",
        "You use `image` where it is not known. Those pixels are free to take any value in [0, 1].",
        {"fixed + free": "np.sum(z * image)"},
    ),
    Mistake(
        "pixels from −1",
        "You let a lost pixel go down to −1, but black is 0.",
        {"sum(slope for slope in z[~known] if slope < 0)": "-np.sum(abs(z[~known]))"},
    ),
    Mistake(
        "mask reversed",
        "You fix the lost pixels, and let the known ones vary.",
        {"    fixed = ": "    known = ~known\n    fixed = "},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "A pixel whose z is zero adds nothing to the sum, whatever its value.",
        "z < 0 -> z <= 0",
        "slope < 0 -> slope <= 0",
    ),
]
