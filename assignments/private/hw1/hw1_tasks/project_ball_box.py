import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def project_ball_box(v, center, radius):
    move = v - center
    room = np.where(move > 0, 1 - center, center)
    # The squared distance is linear in t² between these kinks.
    kinks = sorted([0, 1, *np.minimum(abs(room[move != 0] / move[move != 0]), 1) ** 2])
    squares = [np.minimum(kink * move**2, room**2).sum() for kink in kinks]
    t = np.sqrt(np.interp(radius**2, squares, kinks))
    return np.clip(center + t * move, 0, 1)


def cases(rng, size):
    call, center = "project_ball_box(v, center, radius)", rng.uniform(0.3, 0.7, size + 2).round(2)
    move = (rng.uniform(0.5, 2, size + 2) * rng.choice([-1, 1], size + 2)).round(1)
    v, edgy = center + move, np.append([0.0, 0.95], center[2:])
    radius = round(rng.uniform(0.4, 0.6), 2)
    yield Case(
        "both sets bind",
        call,
        hint="Measure the distance from the centre after clipping, and search until t is right to six digits.",
        v=edgy + np.append([-2, 1.5], move[2:]),
        center=edgy,
        radius=radius,
    )
    on_ball = course.Ball(0.2, center).project(v)
    yield Case("only the ball binds", call, expected=on_ball, v=v, center=center, radius=0.2)
    yield Case(
        "only the box binds",
        call,
        expected=course.Box(0, 1).project(v),
        hint="If t = 1 keeps within the radius, it is the largest t.",
        v=v,
        center=center,
        radius=9.0,
    )
    inside = center + move / 100
    yield Case(
        "already inside",
        call,
        expected=inside,
        hint="A point of C is its own projection.",
        v=inside,
        center=center,
        radius=radius,
    )


def edge_cases():
    call, center = "project_ball_box(v, center, radius)", np.array([0.9, 0.2, 0.3, 0.9, 0.5])
    move = np.array([0.5, -0.6, 0.6, -0.3, 0])
    yield Case(
        "pixels stop at both walls, and one stays still",
        call,
        hint="A pixel that has reached 0 or 1 stops, and leaves the rest of the radius to the others.",
        v=center + move,
        center=center,
        radius=0.6,
    )
    yield Case(
        "clipping brings v into the ball",
        call,
        hint="It is the clipped point that must lie within the radius, not v.",
        v=center + np.array([3, -3, 0, 0.1, 0]),
        center=center,
        radius=0.6,
    )
    yield Case(
        "v is far away",
        call,
        tolerance=1e-4,
        hint="t can be very near 0, which makes λ very large.",
        v=center + 1000 * move,
        center=center,
        radius=0.3,
    )
    yield Case(
        "v is the centre",
        call,
        hint="A point of C is its own projection.",
        v=center,
        center=center,
        radius=0.6,
    )
    yield Case(
        "v is in the box, but not in the ball",
        call,
        hint="A valid image can still be too far from the centre.",
        v=np.full(5, 0.6),
        center=center,
        radius=0.3,
    )


MISTAKES = [
    Mistake(
        "ball, then box",
        "You project on the ball and then clip. That spends part of the radius on pixels that cannot move.",
        {"t * move": "min(1, radius / np.linalg.norm(move)) * move"},
    ),
    Mistake(
        "box, then ball",
        "You clip and then project on the ball. The result is in both sets, but is not the nearest such point.",
        {
            "    return np.clip(center + t * move, 0, 1)": "    move = np.clip(v, 0, 1) - center\n"
            "    return center + min(1, radius / np.linalg.norm(move)) * move"
        },
    ),
    Mistake(
        "radius not squared",
        "You compare a squared distance with the radius itself.",
        {"radius**2": "radius"},
    ),
    Mistake(
        "box forgotten",
        "Your result is the projection on the ball alone, so its pixels can leave [0, 1].",
        {"np.clip(center + t * move, 0, 1)": "center + min(1, radius / np.linalg.norm(move)) * move"},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "The bisection still ends far beyond six digits.",
        "range(40) -> range(1, 40)",
        "range(40) -> range(40 - 1)",
        "range(40) -> range(41)",
        "range(40) -> range(39)",
    ),
    Equivalent(
        "The first halving finds t = 0 inside, and so returns to the interval from 0 to 1.",
        "low, high = (0.0, 1.0) -> low, high = (-1.0, 1.0)",
    ),
    Equivalent(
        "On the sphere itself, either half holds a right t.",
        "np.linalg.norm(np.clip(center + t * (v - center), 0, 1) - center) <= radius "
        "-> np.linalg.norm(np.clip(center + t * (v - center), 0, 1) - center) < radius",
    ),
    Equivalent(
        "Only the size of this difference is used.",
        "np.clip(center + t * (v - center), 0, 1) - center "
        "-> center - np.clip(center + t * (v - center), 0, 1)",
        "1 - center -> center - 1",
    ),
    Equivalent(
        "A pixel that moves by at most 1e-16 adds at most 1e-32 to the squared distance.",
        "move > 0 -> move >= 0",
        "move > 0 -> move > 1e-16",
    ),
    Equivalent(
        "The squared distance is linear below the first kink, so any lower end will do.",
        "[0, 1, *np.minimum(abs(room[move != 0] / move[move != 0]), 1) ** 2] "
        "-> [-1, 1, *np.minimum(abs(room[move != 0] / move[move != 0]), 1) ** 2]",
    ),
    Equivalent(
        "Either 1 is among the kinks already, or no pixel moves beyond the last of them.",
        "[0, 1, *np.minimum(abs(room[move != 0] / move[move != 0]), 1) ** 2] "
        "-> [0, 0, *np.minimum(abs(room[move != 0] / move[move != 0]), 1) ** 2]",
    ),
]
