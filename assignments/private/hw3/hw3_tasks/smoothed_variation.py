import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def smoothed_variation(u, width):
    rows, columns = u.shape
    # Each matrix takes forward differences along one axis. Its last row is zero.
    below, right = (np.eye(n, k=1) - np.diag(np.arange(n) < n - 1) for n in (rows, columns))
    down, across = below @ u, u @ right.T
    lengths = np.sqrt(down**2 + across**2)
    value = np.sum(np.where(lengths > width, lengths - width / 2, lengths**2 / (2 * width)))
    scale = np.maximum(lengths, width)
    return value, below.T @ (down / scale) + (across / scale) @ right


def cases(rng, size):
    u, width = rng.random((size, size + 1)).round(2), round(rng.uniform(0.3, 0.45), 2)
    D = course.ImageGradient()

    def by_the_dual(u):
        p = course.TotalVariation(u, 1).discs.project(D @ u / width)
        return np.vdot(p, D @ u) - width / 2 * np.vdot(p, p), D.T @ p

    call, steps = f"smoothed_variation(u, {width})", np.where(u.T > 0.8, 1.0, 0.0) * np.tri(size + 1, size)
    yield Case(
        "a wide image",
        call,
        expected=by_the_dual(u),
        hint="Check the differences at the border, then each arrow's length. Each difference gives slope "
        "to two pixels.",
        u=u,
    )
    yield Case("a tall image with flat parts", call, expected=by_the_dual(steps), u=steps)
    expected = course.TotalVariation.variation(u)
    yield Case(
        "a narrow width gives the variation",
        "smoothed_variation(u, 1e-9)[0]",
        expected=expected,
        hint="The width is positive, so no length needs an epsilon.",
        u=u,
    )


def edge_cases():
    call = "smoothed_variation(u, 5.0)"
    yield Case(
        "a length that equals the width",
        call,
        hint="Each length must fall into exactly one of your two pieces. Pixels can be any numbers.",
        u=[[-1.0, 3], [2, 9]],
    )
    yield Case(
        "a flat image",
        call,
        hint="An arrow of length zero adds nothing to the value or the gradient.",
        u=np.full((2, 3), 0.5),
    )
    yield Case(
        "lengths around the width",
        call,
        hint="It is an arrow's Euclidean length that is compared with the width.",
        u=[[0, 4.9, 10], [2, 4, 15]],
    )
    yield Case(
        "a faint image",
        "smoothed_variation(u, 1e-20)",
        hint="The width is positive, so no length needs an epsilon, even under the root.",
        u=[[0, 1e-20], [2e-20, 4e-20]],
    )


MISTAKES = [
    Mistake(
        "wraps around",
        "Your last row and column are compared with the first. Past the border a difference is zero.",
        {"np.eye(n, k=1) - np.diag(np.arange(n) < n - 1)": "np.roll(np.eye(n), 1, axis=1) - np.eye(n)"},
    ),
    Mistake(
        "black border",
        "You pad the image with zeros, which puts an edge along its border. It is the difference that is zero.",
        {"np.diag(np.arange(n) < n - 1)": "np.eye(n)"},
    ),
    Mistake(
        "divergence for the transpose",
        "Your value is right, but your gradient points downhill. The transpose of D is minus the divergence.",
        {"value, below.T @ (down / scale) + ": "value, -below.T @ (down / scale) - "},
    ),
    Mistake(
        "D for its transpose",
        "You take forward differences again on the way back. Which two pixels does each difference involve?",
        {"below.T @": "-below @", "+ (across / scale) @ right": "- (across / scale) @ right.T"},
    ),
    Mistake(
        "each direction alone",
        "You smooth a pixel's two differences separately. They make one arrow, and it is charged by its length.",
        {
            "np.sqrt(down**2 + across**2)": "abs(np.array([down, across]))",
            "down / scale": "down / scale[0]",
            "across / scale": "across / scale[1]",
        },
    ),
    Mistake(
        "rounded square root",
        "You smooth with √(t² + w²). That is common, but it is not Huber's function.",
        {
            "np.where(lengths > width, lengths - width / 2, lengths**2 / (2 * width))": "np.hypot(lengths, width)",
            "np.maximum(lengths, width)": "np.hypot(lengths, width)",
        },
    ),
    Mistake(
        "divides by zero",
        "Where the image is flat you divide by a length of zero. Multiplying the result by zero does not cure it.",
        {"np.maximum(lengths, width)": "np.maximum(lengths, width) * lengths / lengths"},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "The third layer stays zero, and adds nothing.", "np.zeros((2, *u.shape)) -> np.zeros((3, *u.shape))"
    ),
    Equivalent(
        "D and −D give the same lengths, and the sign cancels in the gradient.",
        "np.eye(n, k=1) - np.diag(np.arange(n) < n - 1) -> np.diag(np.arange(n) < n - 1) - np.eye(n, k=1)",
    ),
    Equivalent("The two pieces agree at the width.", "lengths > width -> lengths >= width"),
]
