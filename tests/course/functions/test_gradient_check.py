import math

import numpy as np
import pytest

import course
from course import Formula, check_gradient


def badly_scaled(seed):
    """A right oracle and a point. Columns, values and points each span many orders of magnitude."""
    rng = np.random.default_rng(seed)
    scales = 10 ** rng.uniform(-8, 8, 5)
    X, y = rng.normal(size=(30, 5)) * scales, rng.choice([-1.0, 1], 30)
    x = rng.normal(size=5) / scales * rng.choice([0, 1e-6, 1, 1, 1], 5)
    size, offset = 10 ** rng.uniform(-12, 12), rng.choice([0, 1e3, 1e6])
    f = [
        course.Logistic(X, y),
        course.LeastSquares(X, y),
        Formula(lambda x: np.sin(X @ x).sum(), lambda x: np.cos(X @ x) @ X),
        Formula(lambda x: np.exp(X @ x).sum(), lambda x: np.exp(X @ x) @ X),
    ][seed % 4]
    return size * (f + offset), x


@pytest.mark.parametrize("seed", range(60))
def test_at_any_scale_a_right_gradient_passes_and_one_wrong_entry_is_named(seed):
    f, x = badly_scaled(seed)
    check_gradient(f, x)
    j = seed % 5
    for factor in (0, -1, 1.1):
        wrong = Formula(f, lambda x, factor=factor: f.grad(x) * np.where(np.arange(5) == j, factor, 1))
        with pytest.raises(AssertionError, match=rf"wrong in 1 of the 5 entries checked:\n.*\n  x\[{j}\]"):
            check_gradient(wrong, x)


def hard_but_right():
    rng = np.random.default_rng(1)
    X, y, _ = course.data.diabetes()
    A, x, single = rng.normal(size=(20, 4)), rng.normal(size=4), np.float32
    labels, in_single = np.sign(A @ x), course.LeastSquares(A.astype(single), np.ones(20, single))
    return {
        "an unscaled minimizer": (course.LeastSquares(X, y), course.least_squares_qr(X, y)),
        "a perfect fit": (course.LeastSquares(A, A @ x), x),
        "a valley's floor": (course.Rosenbrock(), [1, 1]),
        "saturated": (course.Logistic(A, labels), 1e3 * x),
        "cancellation": (Formula(lambda x: (1e9 + x @ x - 1e9) / 3, lambda x: 2 * x / 3), x),
        "drowned": (Formula(lambda x: 1e16 + np.sin(x).sum(), np.cos), x),
        "float32 inside": (
            Formula(lambda x: float(in_single(x.astype(single))), lambda x: in_single.grad(x.astype(single))),
            x,
        ),
        "float32 data": (in_single, x.astype(single)),
        "a kink": (course.L1(), [0, 1e-12, -1]),
        "a flat part": (course.Hinge(A, labels), 1e4 * x),
        "an inflection": (Formula(lambda x: np.sum(x**3), lambda x: 3 * x**2), [0, 1e-9]),
        "near an edge": (Formula(lambda x: -math.log(x[0]), lambda x: -1 / x), [1e-40]),
        "on an edge": (Formula(lambda x: np.sum(x**1.5), lambda x: 1.5 * x**0.5), [0, 1]),
        "far from zero": (course.Shifted(course.Huber(1), 1e12 + x), 1e12 + 2 * x),
        "quick waves": (Formula(lambda x: np.sin(1e9 * x).sum(), lambda x: 1e9 * np.cos(1e9 * x)), x),
        "an unused entry": (Formula(lambda x: x[0] ** 2, lambda x: [2 * x[0], 0]), [1, 1]),
        "a matrix": (course.SoftmaxRegression(A, np.arange(20) % 3), rng.normal(size=(4, 3))),
        "one number": (Formula(np.exp, np.exp), 0.5),
    }


@pytest.mark.parametrize(("f", "x"), hard_but_right().values(), ids=hard_but_right())
def test_no_false_alarm(f, x):
    assert "agrees" in repr(check_gradient(f, x))


def square(grad):
    return Formula(lambda x: np.sum(x**2), grad)


@pytest.mark.parametrize(
    ("f", "x", "message"),
    [
        (square(lambda x: -2 * x), [1, 2], "-1 times what it should be: look for a wrong sign"),
        (square(lambda x: 2 * x / 30), np.arange(1, 31), "and 20 more\nEach is 0.03333 times"),
        (square(lambda x: 2 * x + 1e-4 * x), [1, 2], "wrong in 2 of the 2"),
        (square(lambda x: 2 * x.T), [[1, 2], [3, 4]], r"2 of the 4 .*\n.*\n  x\[0, 1\] +6 +4"),
        (square(lambda x: [2 * x[0], np.nan]), [1, 2], r"x\[1\] +nan +4"),
        (square(lambda x: 2 * x + 1), [0, 0], "wrong in 2 of the 2"),
        (Formula(lambda x: x[0], np.ones_like), [1, 2], r"x\[1\] +1 +0"),
        (Formula(course.L1(), subgrad=lambda x: 5 + 0 * x), [1.0], "wrong in 1"),
    ],
)
def test_the_complaint_says_where_and_how(f, x, message):
    with pytest.raises(AssertionError, match=message):
        check_gradient(f, x)


def test_a_check_that_says_little_admits_it():
    assert "In 2 of them, such as x[0], that says little" in repr(check_gradient(course.Rosenbrock(), [1, 1]))


def test_a_large_point_is_sampled_with_its_last_entry():
    f = course.Counted(course.Ridge())
    assert "a sample of 20 of its 500 entries" in repr(check_gradient(f, np.linspace(1, 2, 500), entries=20))
    assert f.calls["value"] < 50
    with pytest.raises(AssertionError, match=r"x\[499\]"):
        check_gradient(square(lambda x: np.append(2 * x[:-1], 0)), np.ones(500), entries=20)


def test_what_cannot_be_checked_is_refused():
    f, rng = course.LeastSquares(np.eye(3), [1, 2, 3]), np.random.default_rng(0)
    with pytest.raises(ValueError, match="different answers at the same x"):
        check_gradient(course.TwoPoint(f, 0.1, rng), np.zeros(3))
    with pytest.raises(ValueError, match="different answers at the same x"):
        check_gradient(course.Reshuffled(f, 1, rng), np.zeros(3))
    with pytest.raises(ValueError, match="one finite number, not inf"):
        check_gradient(Formula(lambda x: np.inf, np.ones_like), [1])
    with pytest.raises(TypeError, match=r"course.Formula\(f, grad=...\)"):
        check_gradient(lambda x: x @ x, [1])


def test_it_runs_on_a_device(device):
    A, b, x = course.to_device((np.eye(2), np.ones(2), np.array([3.0, 1])))
    assert "all 2 entries" in repr(check_gradient(course.LeastSquares(A, b), x))
