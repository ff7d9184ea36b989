import numpy as np
from scipy.special import ndtri

import course
from course.checks import Case, Equivalent, Mistake


def runner_up_radius(votes, label, *, sigma, alpha):
    N, K = int(sum(votes)), len(votes)
    low = course.clopper_pearson(votes, N, alpha / K)
    high = 1 - course.clopper_pearson(N - votes, N, alpha / K)
    rival = max(high[j] for j in range(K) if j != label)
    return max(sigma * (ndtri(low[label]) - ndtri(rival)) / 2, 0)


def cases(rng, size):
    sigma, alpha = round(rng.uniform(0.4, 0.9), 2), round(rng.uniform(0.01, 0.05), 3)
    call = f"runner_up_radius(votes, c, sigma={sigma}, alpha={alpha})"
    votes = rng.permutation(np.append(rng.integers(150, 200, size), rng.integers(380, 440)))
    yield Case(
        "a lead without a majority",
        call,
        hint="Check the level of each bound, that the rival's bound is from above, and the factor in front.",
        votes=votes,
        c=votes.argmax(),
    )
    yield Case(
        "the label is behind",
        call,
        hint="Certify the class that you are given. If its bound does not beat every rival's, the radius is 0.",
        votes=votes,
        c=votes.argmin(),
    )
    unanimous = votes * (votes == votes.max())
    yield Case("every vote agrees", call, votes=unanimous, c=votes.argmax())
    yield Case(
        "the label has no vote",
        call,
        hint="If the label's bound does not beat every rival's, the radius is 0.",
        votes=unanimous,
        c=votes.argmin(),
    )

    votes = rng.integers([50, 700], [200, 900])
    expected = course.certified_radius(course.clopper_pearson(votes[1], votes.sum(), alpha / 2), sigma)
    yield Case("two classes give the lecture's radius", call, expected=expected, votes=votes, c=1)


def edge_cases():
    call = "runner_up_radius(votes, c, sigma=0.5, alpha=0.01)"
    hint = "The runner-up is the other class with the most votes, wherever it stands."
    yield Case("the runner-up is last", call, hint=hint, votes=[600, 50, 0, 350], c=0)
    yield Case("the runner-up is first", call, hint=hint, votes=[350, 50, 0, 600], c=3)
    hint = "The radius is 0 unless the label's lower bound is above every rival's upper bound."
    yield Case("a tie for the lead", call, hint=hint, votes=[450, 100, 450], c=2)
    yield Case("a lead too narrow to certify", call, hint=hint, votes=[440, 100, 460], c=2)
    yield Case("a lead just wide enough", call, hint=hint, votes=[404, 100, 496], c=2)
    yield Case(
        "a hundred million votes, all alike",
        call,
        tolerance=1e-4,
        hint="A bound can be very near to 0 or 1, and must not be clipped.",
        votes=[0, 10**8, 0],
        c=1,
    )


MISTAKES = [
    Mistake(
        "level not shared",
        "Each of your bounds may fail with the whole probability α, so together they may fail more often than that.",
        {"(votes, N, alpha / K)": "(votes, N, alpha)", "- votes, N, alpha / K)": "- votes, N, alpha)"},
    ),
    Mistake(
        "rival bounded from below",
        "You use a lower bound for the rival, which flatters the certificate. Which way could its count mislead you?",
        {"high[j]": "low[j]"},
    ),
    Mistake(
        "rival's share taken as exact",
        "You use the rival's share of the votes as if it were its probability.",
        {"high[j]": "votes[j] / N"},
    ),
    Mistake(
        "no half",
        "Your radius is twice too large: the rival rises while the leader falls.",
        {") / 2, 0)": "), 0)"},
    ),
    Mistake(
        "label ignored",
        "You certify whichever class has the most votes. The bounds are valid for the class chosen beforehand.",
        {"    rival = max": "    label = votes.argmax()\n    rival = max"},
    ),
    Mistake(
        "negative radius",
        "When the bounds overlap you return a negative radius. Nothing is certified there.",
        {"return max(": "return (", ") / 2, 0)": ") / 2)"},
    ),
]

EQUIVALENTS = [
    Equivalent("When the bounds are equal, both branches give 0.", "lower > upper -> lower >= upper"),
]
