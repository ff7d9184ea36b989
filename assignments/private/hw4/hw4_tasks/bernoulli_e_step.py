import numpy as np

import course
from course.checks import Case, Equivalent, Mistake


def bernoulli_e_step(X, weights, means):
    chances = np.where(X[:, None, :] == 1, means, 1 - means)
    logs = np.log(chances).sum(axis=2) + np.log(weights)
    top = logs.max(axis=1, keepdims=True)
    scaled = np.exp(logs - top)
    totals = scaled.sum(axis=1, keepdims=True)
    return scaled / totals, np.sum(np.log(totals) + top)


def cases(rng, size):
    d, call = size + 1, "bernoulli_e_step(X, weights, means)"
    X = np.vstack([np.zeros(d), np.ones(d), rng.integers(2, size=(size, d))])
    shares = rng.permutation(size) + 1.0
    weights, means = shares / shares.sum(), rng.uniform(0.25, 0.45, size=(size, d)).round(2)
    yield Case(
        "a few pixels",
        call,
        hint="Check ln p first: it has terms for the weight, the inked pixels and the blank ones. Each row "
        "of q sums to one.",
        X=X,
        weights=weights,
        means=means,
    )
    wide = "bernoulli_e_step(np.tile(X, 800), weights, np.tile(means, 800))"
    yield Case(
        "thousands of pixels",
        wide,
        hint="Every p rounds to zero here, so work with logarithms until the ratio is taken.",
        X=X,
        weights=weights,
        means=means,
    )

    # Coins that flip each pixel of a pattern with one chance give the posterior of round Gaussians.
    patterns, flip = rng.integers(2, size=(size, d)).astype(float), round(rng.uniform(0.1, 0.3), 2)
    covariances = np.tile(np.eye(d) / (2 * np.log(1 / flip - 1)), (size, 1, 1))
    expected = course.GaussianMixture(X).e_step(course.Mixture(weights, patterns, covariances))
    means = abs(patterns - flip)
    yield Case("noisy patterns", f"{call}[0]", expected=expected, X=X, weights=weights, means=means)


def edge_cases():
    X, hint = (
        np.array([[1.0, 0], [0, 1], [1, 1]]),
        "Weights and means are never 0 or 1, so a logarithm needs no epsilon or clip.",
    )
    call = "bernoulli_e_step(X, weights, means)"
    yield Case("tiny means", call, hint=hint, X=X, weights=[0.5, 0.5], means=[[1e-30, 0.5], [3e-30, 0.2]])
    yield Case("a tiny weight", call, hint=hint, X=X, weights=[1e-30, 1], means=[[0.5, 0.5], [1e-30, 0.2]])
    yield Case(
        "means near 1", call, hint=hint, X=X, weights=[0.5, 0.5], means=[[1 - 2**-45, 0.5], [1 - 2**-43, 0.2]]
    )
    wide = "bernoulli_e_step(np.tile(X, 800), weights, np.tile(means, 800))"
    yield Case(
        "one component is far likelier",
        wide,
        hint="Two components' likelihoods can differ by more than a float's range, and q must still be right.",
        X=X,
        weights=[0.5, 0.5],
        means=[[0.9, 0.1], [0.1, 0.8]],
    )


MISTAKES = [
    Mistake(
        "blank pixels ignored",
        "Only the inked pixels count in your likelihood. A blank pixel is evidence too.",
        {"means, 1 - means": "means, 1"},
    ),
    Mistake(
        "weights left out",
        "You ignore how likely each component is before the image is seen.",
        {" + np.log(weights)": ""},
    ),
    Mistake(
        "underflow",
        "Your probabilities all round to zero, and you divide zero by zero. Which factor cancels in the posterior?",
        {"logs.max(axis=1, keepdims=True)": "0"},
    ),
    Mistake(
        "underflow inside the logarithm",
        "You keep logarithms, but exponentiate them as they are to add them up, and every term rounds to zero.",
        {"logs.max(axis=1, keepdims=True)": "0", "scaled / totals": "np.exp(logs - np.log(totals))"},
    ),
    Mistake(
        "one shift for all",
        "You rescale every sample by the same amount, so the unlikely samples still round to zero.",
        {"logs.max(axis=1, keepdims=True)": "logs.max()"},
    ),
    Mistake(
        "shift not restored",
        "Your posterior is right, but your likelihood is that of the rescaled probabilities.",
        {"np.log(totals) + top": "np.log(totals)"},
    ),
    Mistake(
        "mean likelihood",
        "You return the log-likelihood of an average sample, not that of the whole data.",
        {"np.sum(np.log": "np.mean(np.log"},
    ),
    Mistake(
        "epsilon in the logarithm",
        "You keep the probabilities away from 0 and 1 before taking logarithms, which changes a very "
        "small one.",
        {"np.log(chances)": "np.log(chances + 1e-12)"},
    ),
]

EQUIVALENTS = [
    Equivalent(
        "The exponent is at most 0, and the clip changes its exponential by under 1e-21.",
        "np.exp(log_joint - log_density[:, None]) "
        "-> np.exp(np.clip(log_joint - log_density[:, None], -50, 50))",
        "np.exp(logs - top) -> np.exp(np.clip(logs - top, -50, 50))",
    ),
    Equivalent(
        "Each total is at least 1, so the result changes only by rounding.",
        "scaled / totals -> scaled / (totals + 1e-16)",
        "np.log(totals) -> np.log(totals + 1e-16)",
        "np.log(totals) -> np.log(np.maximum(totals, 1e-16))",
    ),
]
