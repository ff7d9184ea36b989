from itertools import islice

import numpy as np
import pytest
from PEPit import PEP
from PEPit.operators import LipschitzStronglyMonotoneOperatorCheap
from support.devices import assert_portable, dense_and_sparse
from support.worst_case import solve

import course
from course import EntropyMap, EuclideanMap, Pair, bounds

A = np.random.default_rng(0).normal(size=(4, 6))
GAME, SIMPLICES = course.MatrixGame(A), course.Product(course.Simplex(), course.Simplex())
SADDLE, ENTROPIES = course.Bilinear(-A), course.ProductMap(EntropyMap(), EntropyMap())
METHODS = {
    "extra": lambda F, z, step: course.extragradient(F, z, step=step, C=SIMPLICES),
    "optimistic": lambda F, z, step: course.optimistic_gradient(F, z, step=step, C=SIMPLICES),
    "prox": lambda F, z, step: course.mirror_prox(F, ENTROPIES, z, step=step),
}


def rotation(z):
    """The field of xy."""
    return np.array([z[1], -z[0]])


def test_extragradient_spirals_in_at_exactly_its_rate():
    z, ahead = course.iterates(course.extragradient(rotation, [3, 4], step=0.5), 30).transpose(1, 0, 2)
    assert ahead[0].tolist() == [1, 5.5]
    np.testing.assert_allclose(np.sum(z**2, axis=1), bounds.extragradient_bilinear(step=0.5, R=5)(range(31)))
    smallest = np.minimum.accumulate(np.sum((z - ahead) ** 2, axis=1))
    assert bounds.extragradient_residual(L=1, R=5, step=0.5).check(smallest) > 0.4


@pytest.mark.parametrize(
    ("method", "step", "theorem"),
    [
        (course.extragradient, 1 / 2, bounds.extragradient),
        (course.optimistic_gradient, 1 / 4, bounds.optimistic_gradient),
    ],
)
def test_the_worst_gap_over_monotone_operators_is_the_bound(method, step, theorem):
    problem = PEP()
    F = problem.declare_function(LipschitzStronglyMonotoneOperatorCheap, mu=0, L=2).gradient
    start, rival = problem.set_initial_point(), problem.set_initial_point()
    problem.set_initial_condition((start - rival) ** 2 <= 1)
    points = [state.ahead for state in islice(method(F, start, step=step), 3)]
    problem.set_performance_metric(sum(F(w) * (w - rival) for w in points) / 3)
    assert 0.7 < solve(problem) / theorem(L=2, D=1)(2) < 1 + 1e-5


def test_optimism_is_a_step_against_the_extrapolated_field_at_one_call_each():
    F = course.Counted(rotation)
    w = course.iterates(course.optimistic_gradient(F, [3, 4], step=0.3), 10)[:, 1]
    assert F.calls["value"] == 11
    np.testing.assert_allclose(w[0], [1.8, 4.9])
    np.testing.assert_allclose(w[2:], w[1:-1] - 0.3 * rotation((2 * w[1:-1] - w[:-2]).T).T)


def test_mirror_prox_with_the_euclidean_map_is_extragradient():
    F, box = lambda z: rotation(z) + 1, course.Box(-0.5, 2)
    ours = course.iterates(course.mirror_prox(F, EuclideanMap(box), [2, 2], step=0.7), 10)
    np.testing.assert_allclose(ours, course.iterates(course.extragradient(F, [2, 2], step=0.7, C=box), 10))


@pytest.mark.parametrize(
    ("name", "step", "bound"),
    [
        ("extra", 1 / SADDLE.L, bounds.extragradient(L=SADDLE.L, D=np.sqrt(2 - 1 / 4 - 1 / 6))),
        ("optimistic", 0.5 / SADDLE.L, bounds.optimistic_gradient(L=SADDLE.L, D=np.sqrt(2 - 1 / 4 - 1 / 6))),
        ("prox", 1 / abs(A).max(), bounds.mirror_prox(L=abs(A).max(), divergence=np.log(24))),
    ],
)
def test_the_bounds_hold_on_a_game(name, step, bound):
    method = course.averaged(METHODS[name](course.field(SADDLE), GAME.uniform, step))
    record = {"gap": lambda s: GAME.gap(s.ahead), "total": lambda s: s.z.x.sum() + s.ahead.y.sum()}
    trace = course.run(method, 300, record=record).trace
    assert bound.check(trace["gap"]) > 0.3
    np.testing.assert_allclose(trace["total"], 2)


@pytest.mark.parametrize("name", METHODS)
def test_a_solution_stays_and_bad_input_is_named(name):
    F, (x, y) = course.field(SADDLE), GAME.uniform
    assert GAME.gap(course.run(METHODS[name](F, GAME.equilibrium, 0.1), 20).last.z) < 1e-8
    for z, step, message in [
        (Pair(x, x), 1, "y has shape"),
        (Pair(x * np.nan, y), 1, "z.x"),
        (Pair(x, y), 0, "step"),
    ]:
        with pytest.raises(ValueError, match=message):
            next(METHODS[name](F, z, step))


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    field = lambda put: course.field(course.Bilinear(put(form(A))))
    assert_portable(
        lambda put: course.averaged(METHODS[name](field(put), Pair(*map(put, GAME.uniform)), 0.1))
    )
