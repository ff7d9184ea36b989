from types import SimpleNamespace

import numpy as np
import pytest
from support.devices import assert_portable, dense_and_sparse

import course
from course import bounds

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3))
y = X[:, 0] ** 2 + X[:, 1]
PARTS = course.share_out(X, y, 4, by=y)
CLIENTS, BEST = [course.LeastSquares(*part) for part in PARTS], np.linalg.lstsq(X, y)[0]
L, MU = max(f.L for f in CLIENTS), min(f.mu for f in CLIENTS)
METHODS = {
    "averaging": lambda clients, x: course.federated_averaging(clients, x, step=1 / L, local_steps=5),
    "proximal": lambda clients, x: course.federated_proximal(clients, x, step=0.1),
    "splitting": lambda clients, x: course.federated_splitting(clients, x, step=1 / np.sqrt(MU * L)),
    "admm": lambda clients, x: course.consensus_admm(clients, x, step=0.1),
}
STACKED = SimpleNamespace(
    prox=lambda V, step: np.array([f.prox(v, step) for f, v in zip(CLIENTS, V, strict=True)])
)
AGREE = SimpleNamespace(prox=lambda V, step: np.tile(V.mean(axis=0), (4, 1)))


def test_clients_share_the_sorted_rows_and_pool_to_the_whole():
    np.testing.assert_array_equal(np.concatenate([labels for _, labels in PARTS]), np.sort(y))
    pooled, whole, x = course.Pooled(CLIENTS), course.LeastSquares(X, y), np.ones(3)
    assert pooled(x) == pytest.approx(whole(x))
    np.testing.assert_allclose(pooled.grad(x), whole.grad(x))
    np.testing.assert_allclose(pooled.hess(x), whole.hess(x))


@pytest.mark.parametrize("name", ["averaging", "proximal"])
def test_plain_averaging_stops_at_a_wrong_point_that_can_be_predicted(name):
    shrink = {
        "averaging": lambda H: np.linalg.matrix_power(np.eye(3) - H / L, 5),
        "proximal": lambda H: np.linalg.inv(np.eye(3) + 0.1 * H),
    }[name]
    pulls = [np.eye(3) - shrink(A.T @ A) for A, _ in PARTS]
    own = [np.linalg.lstsq(*part)[0] for part in PARTS]
    limit = np.linalg.solve(sum(pulls), sum(map(np.matmul, pulls, own)))
    path = course.iterates(METHODS[name](CLIENTS, [0, 0, 0]), 100)
    np.testing.assert_allclose(path[1], sum(pulls) @ limit / 4)
    np.testing.assert_allclose(path[-1], limit)
    assert np.linalg.norm(limit - BEST) > 0.05


def test_each_is_its_two_term_method_on_stacked_copies():
    start, copies = np.ones(3), np.ones((4, 3))
    twin = course.run(course.admm(STACKED, AGREE, copies, step=0.1), 8, record={"x": lambda s: s.z[0]})
    np.testing.assert_allclose(
        course.iterates(course.consensus_admm(CLIENTS, start, step=0.1), 8), twin.trace["x"]
    )
    twin = course.run(
        course.peaceman_rachford(AGREE, STACKED, copies, step=0.1), 8, record={"x": lambda s: s.x[0]}
    )
    np.testing.assert_allclose(
        course.iterates(course.federated_splitting(CLIENTS, start, step=0.1), 8), twin.trace["x"]
    )


@pytest.mark.parametrize("start", [BEST, np.full(3, 9)], ids=["optimum", "integers"])
def test_splitting_reaches_the_pooled_optimum_at_its_rate(start):
    errors = np.linalg.norm(course.iterates(METHODS["splitting"](CLIENTS, start), 150) - BEST, axis=1)
    R = np.linalg.norm([start - BEST + f.grad(BEST) / np.sqrt(MU * L) for f in CLIENTS]) / 2
    assert bounds.federated_splitting(kappa=L / MU, R=R).check(errors) > 0.1
    np.testing.assert_allclose(course.run(METHODS["admm"](CLIENTS, start), 200).last, BEST, atol=1e-10)


def test_bad_input_is_refused_by_name():
    with pytest.raises(ValueError, match="clients must hold one or more"):
        course.consensus_admm([], BEST, step=1)
    with pytest.raises(ValueError, match="but clients takes points of shape"):
        course.federated_splitting(CLIENTS, y, step=1)
    with pytest.raises(ValueError, match="each of the 61 clients needs a row"):
        course.share_out(X, y, 61, by=y)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    def make(put):
        parts = course.share_out(put(form(X)), put(y), 4, by=put(y))
        return METHODS[name]([course.LeastSquares(*part) for part in parts], put(np.ones(3)))

    assert_portable(make, steps=3)
