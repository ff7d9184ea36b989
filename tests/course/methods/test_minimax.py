import numpy as np
import pytest
from support.devices import assert_portable, dense_and_sparse

import course
from course import Pair, bounds

RNG = np.random.default_rng(0)
A, b, c = RNG.normal(size=(4, 3)), RNG.normal(size=4), RNG.normal(size=3)
XY = course.SaddleFormula(lambda x, y: x * y, grad_x=lambda x, y: y, grad_y=lambda x, y: x)
BALL = course.Ball(1)
METHODS = [course.descent_ascent, course.alternating_descent_ascent]


def test_simultaneous_steps_spiral_out_at_exactly_their_rate():
    path = course.iterates(course.descent_ascent(XY, 3, 4, step=0.5), 20)
    assert path[1].tolist() == [1, 5.5]
    np.testing.assert_allclose(
        np.sum(path**2, axis=1), bounds.descent_ascent_bilinear(step=0.5, R=5)(range(21))
    )
    assert course.run(course.descent_ascent(XY, 3, 4, step=5), 1000).status == "diverged"


def test_alternating_steps_keep_to_an_ellipse():
    x, y = course.iterates(course.alternating_descent_ascent(XY, 1, -1, step=0.5), 200).T
    np.testing.assert_allclose(x**2 + y**2 - 0.5 * x * y, 2.5)
    assert bounds.alternating_descent_ascent_bilinear(step=0.5, R=2**0.5).check(x**2 + y**2) > 0.999


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (course.descent_ascent, [[-1, 3], [-1, 2.5]]),
        (course.alternating_descent_ascent, [[-1, 1.5], [-1, 1]]),
    ],
)
def test_each_player_has_their_own_set_and_the_step_follows_k(method, expected):
    stream = method(XY, 1, 2.5, step=lambda k: 1 / (k + 1), X=course.Box(-1, 1), Y=course.Box(-3, 3))
    assert course.iterates(stream, 2)[1:].tolist() == expected


def test_the_strongly_monotone_rate_is_attained():
    f = course.Bilinear([[2]], mu=0.5)
    path = course.iterates(course.descent_ascent(f, [3], [4], step=f.mu / f.L**2), 30)
    bound = bounds.descent_ascent_strongly_monotone(L=f.L, mu=f.mu, R=5)
    np.testing.assert_allclose(np.sum(path**2, axis=(1, 2)), bound(range(31)))


def test_a_linear_function_nearly_attains_the_bound_on_the_averaged_gap():
    f = course.Bilinear([[0]], [1], [1])
    method = course.averaged(course.descent_ascent(f, [0], [0], step=0.01, X=BALL, Y=BALL))
    gaps = course.run(method, 400, record={"gap": lambda z: f.gap(z, BALL, BALL)}).trace["gap"]
    assert bounds.descent_ascent_fixed_step(D=2**0.5, G=2**0.5, step=0.01).check(gaps) > 0.98
    tuned = bounds.descent_ascent_fixed_step(D=2, G=3, step=2 / (3 * 10))(99)
    assert bounds.descent_ascent(D=2, G=3)(99) == pytest.approx(tuned)


def test_weighted_averages_gain_from_curvature():
    f = course.Bilinear(A, b, c, mu=0.5)
    method = course.descent_ascent(
        f, np.zeros(4), np.zeros(3), step=lambda k: 2 / (f.mu * (k + 2)), X=BALL, Y=BALL
    )
    record = {"gap": lambda z: f.gap(z, BALL, BALL)}
    gaps = course.run(course.averaged(method, lambda k: k + 1), 500, record=record).trace["gap"]
    assert bounds.descent_ascent_weighted(G=f.L * 2**0.5 + Pair(b, c).norm(), mu=f.mu).check(gaps) > 0.01
    assert gaps[-1] < 1e-3


def test_a_uniform_mean_removes_a_cycle_and_an_exponential_one_only_shrinks_it():
    circle = 2 * np.exp(0.3j * np.arange(300))
    assert bounds.average_of_cycle(R=2, angle=0.3).check(np.abs(list(course.averaged(iter(circle))))) > 0.999
    radii = np.abs(list(course.exponentially_averaged(iter(circle), decay=0.9)))
    bound = bounds.exponential_average_of_cycle(R=2, angle=0.3, decay=0.9)
    assert bound.check(radii[:20]) > 0.99
    assert radii[-1] == pytest.approx(bound(299))


@pytest.mark.parametrize("Y", [course.Whole(), course.Box(0)], ids=["equalities", "inequalities"])
def test_dual_ascent_is_projected_gradient_on_the_dual(Y):
    f, best_x = course.Lagrangian(course.Quadratic(2 * np.eye(4), b), A.T, c), lambda y: (b - A @ y) / 2
    norm = np.linalg.norm(A, 2)
    method = course.dual_ascent(f, best_x, [0, 0, 0], step=2 / norm**2, Y=Y)
    xs, ys = course.run(method, 1500, record={"x": lambda z: z.x, "y": lambda z: z.y}).trace.values()
    dual = course.Quadratic(A.T @ A / 2, A.T @ b / 2 - c)
    np.testing.assert_allclose(ys[1:9], [Y.project(y - 2 / norm**2 * dual.grad(y)) for y in ys[:8]])
    np.testing.assert_allclose(xs, list(map(best_x, ys)))
    assert (A.T @ xs[-1] <= c + 1e-8).all()
    constants = {"norm_A": norm, "mu": 2, "R": np.linalg.norm(ys[-1])}
    assert bounds.dual_ascent(**constants).check(f(xs[-1], ys[-1]) - np.array(list(map(f, xs, ys)))) > 0.02
    assert bounds.dual_ascent_primal(**constants).check(np.sum((xs - xs[-1]) ** 2, axis=1)) > 0.02


@pytest.mark.parametrize("method", METHODS)
def test_a_saddle_point_stays_and_bad_input_is_named(method):
    assert not course.iterates(method(XY, 0, 0, step=1), 3).any()
    for y, step, message in [(b, 1, "y has shape"), (c * np.nan, 1, "y holds NaN"), (c, -1, "step")]:
        with pytest.raises(ValueError, match=message):
            next(method(course.Bilinear(A), b, y, step=step))


@dense_and_sparse
def test_on_a_device(device, form):
    saddle = lambda put: course.Bilinear(put(form(A)), put(b), put(c), mu=0.5)
    for method in METHODS:
        assert_portable(lambda put, method=method: method(saddle(put), put(b), put(c), step=0.1, X=BALL))
    assert_portable(
        lambda put: course.dual_ascent(saddle(put), saddle(put).best_x, put(c), step=0.05, Y=BALL)
    )
