import numpy as np
import pytest
from support.derivatives import central_differences
from support.devices import assert_portable, dense_and_sparse

import course

RNG = np.random.default_rng(0)
X, y, W = RNG.normal(size=(40, 4)), np.arange(40) % 3, RNG.normal(size=(4, 3))
KINDS = [course.SoftmaxRegression, course.SoftmaxSquaredError, course.SoftmaxDotProduct]


@pytest.mark.parametrize("kind, at_zero", list(zip(KINDS, [np.log(3), 1 / 3, 2 / 3], strict=True)))
def test_values_and_gradients(kind, at_zero):
    f = kind(X, y, ridge=0.1)
    assert f(0 * W) == pytest.approx(at_zero)
    assert f.value_and_grad(W)[0] == f(W)
    np.testing.assert_allclose(f.grad(W), central_differences(f, W), atol=1e-8)
    np.testing.assert_allclose(f.batch_grad(W, np.arange(7)), kind(X[:7], y[:7], 0.1).grad(W))
    assert np.isfinite(f(1e6 * W)) and np.isfinite(f.grad(1e6 * W)).all()


def test_only_cross_entropy_pushes_back_when_sure_and_wrong():
    pushes = [abs(kind.loss(np.array([30.0, 0]), np.array([0.0, 1]))[1]).max() for kind in KINDS]
    np.testing.assert_allclose(pushes, [1, 0, 0], atol=1e-12)


@dense_and_sparse
def test_hessian(form):
    f = course.SoftmaxRegression(form(X), y, ridge=0.1)
    np.testing.assert_allclose(f.hess(W), central_differences(f.grad, W).reshape(12, 12), atol=1e-8)
    np.testing.assert_allclose(f.hessian_product(W)(W**2).ravel(), f.hess(W) @ (W**2).ravel())


def test_two_classes_attain_both_constants():
    f = course.SoftmaxRegression(X, y % 2, ridge=0.1)
    np.testing.assert_allclose(np.linalg.eigvalsh(f.hess(np.zeros((4, 2))))[[0, -1]], [f.mu, f.L])


def test_accuracy():
    assert course.SoftmaxRegression(np.eye(4), [0, 1, 2, 0], classes=4).accuracy(np.eye(4)) == 0.75


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((X, y - 1), "y must be"),
        ((X, y / 2), "y must be"),
        ((X, y[1:]), "X and y must have the same number of rows"),
        ((X * np.nan, y), "X holds NaN"),
        ((X, y, 0, 2), "classes is only 2"),
    ],
)
def test_bad_data_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        course.SoftmaxRegression(*arguments)


@pytest.mark.parametrize("kind", KINDS)
@dense_and_sparse
def test_on_a_device(device, kind, form):
    assert_portable(lambda put: course.gradient_descent(kind(put(form(X)), put(y)), put(W), step=1))


@pytest.mark.parametrize("method", [course.newton, course.newton_cg, course.bfgs])
def test_published_election_model_whose_hessian_is_singular(truth, method):
    problem = truth("softmax_anes96")
    f = course.SoftmaxRegression(problem["data"]["X"], problem["data"]["y"])
    W = course.run(method(f, np.zeros(f.point_shape)), 1000).last
    np.testing.assert_allclose(W[:, 1:] - W[:, :1], problem["answer"]["W"], atol=1e-5)
    assert -f.n * f(W) == pytest.approx(problem["answer"]["loglik"], abs=1e-6)
