from types import SimpleNamespace

import numpy as np
import pytest
from PEPit.functions import ConvexLipschitzFunction
from support.devices import assert_portable, dense_and_sparse
from support.refusals import refusals
from support.worst_case import worst_gap

import course
from course import bounds

RNG = np.random.default_rng(0)
X = RNG.normal(size=(24, 4))
y = np.sign(X @ [1, -2, 0.5, 1] + RNG.normal(size=24))
SVM = course.Hinge(X, y, 0.3)
EVERYWHERE = SimpleNamespace(project=lambda v: v)
METHODS = {
    "projected": (
        lambda f, x: course.projected_subgradient(f, course.Ball(), x, step=lambda k: 1 / (k + 1)),
        0,
    ),
    "polyak": (lambda f, x: course.polyak_subgradient(f, course.Ball(), x, optimum=0), 1),
    "pegasos": (lambda f, x: course.pegasos(f, x, rng=np.random.default_rng(0), batch=8), 3),
}


@pytest.fixture(scope="module")
def best():
    dual = course.SVMDual(SVM)
    alpha = course.run(course.restarting_fista(dual, dual.box, np.zeros(24), step=1 / dual.L), 2000).last
    assert dual.duality_gap(alpha) < 1e-10
    return dual.weights(alpha)


@pytest.mark.parametrize("k", [0, 3])
def test_the_averages_worst_case_is_the_bound(k):
    step = 1 / (2 * np.sqrt(k + 1))
    method = lambda f, x: course.averaged(course.projected_subgradient(f, EVERYWHERE, x, step=step))
    worst = worst_gap(method, k, ConvexLipschitzFunction, M=2)
    assert worst == pytest.approx(bounds.subgradient(R=1, G=2)(k), rel=1e-4)
    assert worst == pytest.approx(bounds.subgradient_fixed_step(R=1, G=2, step=step)(k), rel=1e-4)


def test_a_decaying_step_obeys_its_bound_in_the_worst_case():
    step = lambda k: 1 / (2 * np.sqrt(k + 1))
    method = lambda f, x: course.averaged(course.projected_subgradient(f, EVERYWHERE, x, step=step), step)
    worst = worst_gap(method, 4, ConvexLipschitzFunction, M=2)
    assert 0.5 < worst / bounds.subgradient_decaying_step(R=1, G=2)(4) <= 1


def test_steps_follow_the_schedule_and_stay_in_the_set():
    method = course.projected_subgradient(course.L1(2), course.Box(-1, 9), [3], step=lambda k: k + 1)
    assert course.iterates(method, 4).ravel().tolist() == [3, 1, -1, 5, -1]


def test_weighted_average_obeys_the_strongly_convex_bound(best):
    radius = SVM.ridge**-0.5
    method = course.projected_subgradient(
        SVM, course.Ball(radius), np.zeros(4), step=lambda k: 2 / (0.3 * (k + 2))
    )
    values = course.run(course.averaged(method, lambda k: k + 1), 300, record={"f": SVM}).trace["f"]
    assert bounds.subgradient_strongly_convex(mu=SVM.mu, G=SVM.G(radius)).check(values - SVM(best)) > 0.02


def test_polyaks_step_attains_its_bound_on_a_maximum_of_coordinates():
    f, optimum = course.MaxAffine(2 * np.eye(9), np.zeros(9)), -2 / 3
    result = course.run(
        course.polyak_subgradient(f, course.Ball(), np.zeros(9), optimum=optimum), 9, record={"f": f}
    )
    assert bounds.polyak_subgradient(R=1, G=f.G).check(result.trace["f"] - optimum) == pytest.approx(1)
    np.testing.assert_allclose(result.last, -1 / 3)


def test_every_polyak_step_gains_on_the_minimizer(best):
    method = course.polyak_subgradient(SVM, course.Box(), [5, 5, 5, 5], optimum=SVM(best))
    path = course.iterates(method, 100)
    gains = [(SVM(w) - SVM(best)) ** 2 / np.sum(SVM.subgrad(w) ** 2) for w in path[:-1]]
    assert len(gains) == 100
    assert (-np.diff(np.sum((path - best) ** 2, axis=1)) >= np.array(gains) - 1e-12).all()


def test_polyaks_step_is_projected():
    method = course.polyak_subgradient(course.L1(), course.Box([2, -9], 9), [2, 2], optimum=2)
    assert course.iterates(method, 2).tolist() == [[2, 2], [2, 1], [2, 0.5]]


@pytest.mark.parametrize("optimum", [0, -1])
def test_polyaks_step_stops_at_a_zero_subgradient(optimum):
    result = course.run(course.polyak_subgradient(course.L1(), course.Box(), [0, 0], optimum=optimum), 5)
    assert (result.steps, result.status) == (0, "converged")


def test_pegasos_on_copies_of_one_sample_is_the_subgradient_method():
    f = course.Hinge(np.tile(X[0], (6, 1)), np.ones(6), 0.05)
    plain = course.projected_subgradient(f, course.Ball(0.05**-0.5), np.zeros(4), step=lambda k: 20 / (k + 1))
    sampled = course.pegasos(f, np.zeros(4), rng=np.random.default_rng(0), batch=2)
    np.testing.assert_allclose(course.iterates(sampled, 5), course.iterates(plain, 15)[::3])


def test_pegasos_obeys_its_bound_in_the_mean(best):
    runs = [
        course.iterates(course.pegasos(SVM, np.zeros(4), rng=np.random.default_rng(s)), 12) for s in range(20)
    ]
    errors = np.sum((np.array(runs) - best) ** 2, axis=2)
    upper = errors.mean(axis=0) + 3 * errors.std(axis=0) / np.sqrt(20)
    limit = bounds.pegasos(ridge=0.3, rho=np.sqrt(np.sum(X**2) / 24))
    assert limit.check(upper, k=24 * np.arange(13)) > 0.02


test_bad_input_is_refused_by_name = refusals(
    (lambda: course.projected_subgradient(SVM, EVERYWHERE, np.zeros(4), step=-1), "step"),
    (lambda: course.projected_subgradient(SVM, EVERYWHERE, np.zeros(3), step=1), "x has shape"),
    (lambda: course.polyak_subgradient(SVM, EVERYWHERE, np.zeros(4), optimum=np.nan), "optimum"),
    (lambda: course.pegasos(course.Hinge(X, y), np.zeros(4), rng=RNG), "ridge"),
    (lambda: course.pegasos(SVM, np.zeros(4), rng=RNG, batch=25), "batch"),
    (lambda: course.MaxAffine(X, y[:3]), "A and b"),
)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    syncs *= name != "pegasos" or form is not np.asarray  # only taking rows of a sparse matrix waits
    assert_portable(
        lambda put: method(course.Hinge(put(form(X)), put(y), 0.3), put(np.zeros(4))), syncs=syncs
    )


def test_max_affine_on_a_device(device):
    assert_portable(
        lambda put: METHODS["polyak"][0](course.MaxAffine(put(X), put(y)), put(np.zeros(4))), syncs=1
    )
