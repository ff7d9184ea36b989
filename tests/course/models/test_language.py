import numpy as np
import pytest
from support.devices import assert_portable

import course

TEXTS = ["abba", "baa", "cab", "ab"]
FEATURES = course.LetterFeatures(TEXTS, order=2, min_count=2)
X, y = FEATURES.encode(TEXTS)
MODEL = course.SoftmaxRegression(X, y, ridge=0.01)
ZERO = np.zeros(MODEL.point_shape)


def sweeps(f=MODEL, W=ZERO, blocks=FEATURES.blocks):
    return course.softmax_coordinate_descent(f, W, blocks=blocks)


def test_titles_are_plain_words():
    titles = course.film_titles()
    assert {"the matrix", "a bugs life", "amelie"} <= set(titles)
    assert set("".join(titles)) == set(FEATURES.alphabet) - {"."}


def test_a_row_marks_the_known_contexts_before_its_letter():
    X, y = FEATURES.encode(["Abz!"])
    assert "".join(FEATURES.alphabet[letter] for letter in y) == "abz."
    assert [[FEATURES.contexts[j] for j in np.flatnonzero(row)] for row in X.toarray()] == [
        [".", ".."],
        ["a", ".a"],
        ["b", "ab"],
        [],
    ]


def test_with_one_letter_of_context_the_fit_is_the_table_of_counts():
    features = course.LetterFeatures(TEXTS, order=1, min_count=1)
    f = course.SoftmaxRegression(*features.encode(TEXTS))
    W = course.run(course.lbfgs(f, np.zeros(f.point_shape)), 100).last
    np.testing.assert_allclose(
        features.probabilities(W, "ca")[[1, 2, -1]], np.array([1, 3, 2]) / 6, atol=1e-6
    )


def test_a_sweep_moves_the_weights_one_at_a_time():
    W = ZERO.copy()
    for block in FEATURES.blocks:
        for c in range(28):
            for j in range(len(W))[block]:
                unit = np.zeros_like(W)
                unit[j, c] = 1
                slope, curvature = MODEL.grad(W)[j, c], MODEL.hessian_product(W)(unit)[j, c]
                W[j, c] -= np.sign(slope) * np.log1p(abs(slope) / curvature)
    np.testing.assert_allclose(course.run(sweeps(), 1).last, W, atol=1e-12)


@pytest.mark.parametrize("scale", [0, 300])
def test_sweeps_descend_to_the_minimizer_even_from_huge_logits(scale):
    start = scale * np.random.default_rng(0).normal(size=ZERO.shape)
    result = course.run(sweeps(W=start), 250, record={"f": MODEL})
    assert (np.diff(result.trace["f"]) <= 1e-14).all()
    assert abs(MODEL.grad(result.last)).max() < 1e-7


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: next(sweeps(blocks=[slice(None)])), "at most one 1 a sample"),
        (lambda: next(sweeps(course.SoftmaxRegression(X / 2, y))), "features of 0 or 1"),
        (lambda: next(sweeps(blocks=FEATURES.blocks[:1])), "cover each"),
        (lambda: course.LetterFeatures("heat"), "not one string"),
        (lambda: course.LetterFeatures(["heat"]), "no context that occurs"),
        (lambda: FEATURES.probabilities(ZERO.T, "a"), "W must have shape"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


@pytest.mark.parametrize("features", [X, X.toarray()], ids=["sparse", "dense"])
def test_on_a_device(device, features):
    assert_portable(
        lambda put: sweeps(course.SoftmaxRegression(put(features), put(y), 0.01), put(ZERO)), steps=2
    )
    assert FEATURES.probabilities(course.to_device(ZERO), "a") == pytest.approx(1 / 28)
