import math

import numpy as np
import pytest
import scipy.sparse
import scipy.special

import course
from course import autodiff

pd = pytest.importorskip("pandas")

RNG = np.random.default_rng(0)
X, Y, POINT = RNG.normal(size=(20, 4)), RNG.choice([-1.0, 1], 20), np.array([0.3, -0.8, 1.1, 0.5])
LOGISTIC, SERIES = course.Logistic(X, Y, ridge=0.1), pd.Series(Y, index=range(20, 0, -1))


def logistic(w):
    return np.mean(np.log(1 + np.exp(-Y * (X @ w)))) + 0.05 * w @ w


def by_loop(w):
    total = 0
    for row, label in zip(X, Y, strict=True):
        total += np.logaddexp(0, -label * sum(a * b for a, b in zip(row, w, strict=True))) / len(Y)
    return total + 0.05 * np.vdot(w, w)


def with_sparse(matrix):
    return lambda w: np.logaddexp(0, -Y * (matrix @ w)).mean() + 0.05 * np.sum(w**2)


SPELLINGS = {
    "operators": logistic,
    "dot and norm": lambda w: np.logaddexp(0, -Y * np.dot(X, w)).mean() + 0.05 * np.linalg.norm(w) ** 2,
    "dot method": lambda w: np.average(np.log1p(np.exp(-Y * w.dot(X.T)))) + 0.05 * w.dot(w),
    "a Series": lambda w: np.mean(np.logaddexp(0, -SERIES * (X @ w))) + 0.05 * np.square(w).sum(),
    "expit": lambda w: -np.log(scipy.special.expit(Y * (X @ w))).mean() + 0.05 * np.einsum("i,i", w, w),
    "sigmoid": lambda w: -np.log(course.sigmoid(Y * (X @ w))).mean() + course.Ridge(0.1)(w),
    "an oracle": LOGISTIC,
    "a loop": by_loop,
    "csr": with_sparse(scipy.sparse.csr_array(X)),
    "coo matrix": with_sparse(scipy.sparse.coo_matrix(X)),
    "sparse on the right": lambda w: (
        np.logaddexp(0, -Y * (w @ scipy.sparse.csc_array(X.T))).mean() + w @ w / 20
    ),
}


@pytest.mark.parametrize("w", [POINT, np.zeros(4)], ids=["anywhere", "at zero"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_has_the_derivatives_written_by_hand(spelling, w):
    f = autodiff(SPELLINGS[spelling])
    assert f(w) == pytest.approx(LOGISTIC(w)) == f.value_and_grad(w)[0]
    np.testing.assert_allclose(f.grad(w), LOGISTIC.grad(w), atol=1e-13)
    np.testing.assert_allclose(f.hess(w), LOGISTIC.hess(w), atol=1e-13)
    np.testing.assert_allclose(f.hessian_product(w)(POINT), LOGISTIC.hess(w) @ POINT, atol=1e-13)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.sum(np.where(x > 0, x[0], x**2)),
        lambda x: np.sum(np.where(X[:, :1] > 0, x, 1) ** 2),
        lambda x: np.linalg.norm(x, 1) + np.linalg.norm(x, np.inf) + np.linalg.norm(x, 3),
        lambda x: np.linalg.norm(X * x, axis=1, keepdims=True).sum() + np.linalg.norm(x.reshape(2, 2), "nuc"),
        lambda x: np.sum(np.clip(x, -0.5, None) ** 2 + x.clip(max=1) ** 3),
        lambda x: np.sum(np.diff(np.concatenate([[1], x, x[:1]])) ** 2),
        lambda x: np.sum(np.exp(np.array([x[0] * x[1], x[2]]))) + np.max([x[0], 2 * x[3]]),
        lambda x: np.array([x[0], 1.0, x[1], 2]) @ x,
        lambda x: np.linalg.slogdet(np.outer(x, x) + np.eye(4)).logabsdet,
        lambda x: np.linalg.eigh(np.diag(x) + 0.1)[0][-1] + np.linalg.solve(np.diag(x), POINT)[0],
        lambda x: course.logsumexp(X @ x) + course.softmax(x)[0] + course.Huber(0.6)(x),
        lambda x: np.average(X * x, axis=0, weights=Y + 2) @ x.copy() + np.sort(x)[0] * x.T.std(),
        lambda x: np.prod(np.stack(np.split(x, 2)), axis=0).sum() if x[0] > 0 else np.inf,
        lambda x: np.maximum(0, 1 - Y * (X @ x)).mean() + x[np.argmax(x)] + x[x > 0].sum(),
        lambda x: x[:1] ** 2,
        lambda x: np.flip(x) @ POINT + np.log(np.stack([x[0], 2.0])).sum(),
        lambda x: 3.0,
    ],
)
def test_common_numpy_is_followed(function):
    f = autodiff(function)
    course.check_gradient(f, POINT)
    assert f(POINT) == pytest.approx(f.value_and_grad(POINT)[0])


@pytest.mark.parametrize(
    "method",
    [course.lbfgs, course.bfgs, course.nonlinear_cg, course.newton, course.newton_cg, course.armijo_descent],
)
def test_solvers_run_on_it_from_an_integer_start(method):
    best = course.reference_optimum(LOGISTIC, np.zeros(4)).x
    np.testing.assert_allclose(
        course.run(method(autodiff(logistic), [0, 0, 0, 0]), 200).last, best, atol=1e-6
    )


def test_a_matrix_keeps_its_shape_and_float32_its_precision():
    f, W = autodiff(lambda W: np.sum((X @ W) ** 2) / 2), np.ones((4, 2), dtype=np.float32)
    assert f.grad(W).dtype == f.hess(W).dtype == np.float32
    np.testing.assert_allclose(f.grad(W), X.T @ X @ W, rtol=1e-5)
    np.testing.assert_allclose(f.hess(W), np.kron(X.T @ X, np.eye(2)), rtol=1e-5)


def test_a_linear_function_has_a_zero_hessian_and_no_warning():
    assert not autodiff(np.sum).hess(POINT).any()


def fills_an_array(x):
    out = np.zeros(2)
    out[0] = x[0]
    return out.sum()


def assigns_into_x(x):
    x[0] = 0
    return x @ x


def adds_in_place(x):
    total = np.zeros(4)
    total += x
    return total.sum()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (fills_an_array, "np.stack"),
        (assigns_into_x, "an assignment into an array"),
        (adds_in_place, r"a = a \+ b"),
        (lambda x: math.exp(x[0]), "use np.exp for math.exp"),
        (lambda x: float(x @ x), r"Leave out float\(\)"),
        (lambda x: (x @ x).item(), "a Python number"),
        (lambda x: X.dot(x).sum(), r"Write X @ x for X.dot\(x\)"),
        (lambda x: np.asarray(x).sum(), "x is an array already"),
        (lambda x: scipy.special.logsumexp(x), "course has its own logsumexp"),
        (lambda x: (pd.DataFrame(X) @ x).sum(), "to_numpy"),
        (lambda x: np.median(x), "median, for which autograd has no derivative"),
        (lambda x: np.cbrt(x).sum(), "cbrt, for which autograd has no derivative"),
        (lambda x: (scipy.sparse.csr_matrix(X) * x).sum(), "Multiply by it with @"),
        (lambda x: np.log(np.array([x[0], 2.0])).sum(), "Use np.stack"),
        (lambda x: None, "returned None"),
    ],
)
def test_what_autograd_cannot_follow_is_named_with_a_remedy(function, message):
    with pytest.raises(TypeError, match=message):
        autodiff(function).grad(POINT)


def test_an_array_on_a_gpu_is_refused(device):
    with pytest.raises(TypeError, match="CPU only"):
        autodiff(logistic).grad(course.to_device(POINT))


def test_other_slips_are_named():
    with pytest.raises(ValueError, match=r"one number, not an array of shape \(20,\)"):
        autodiff(lambda x: X @ x).grad(POINT)
    with pytest.raises(TypeError, match="function must be a function"):
        autodiff(logistic(POINT))
    with pytest.raises(AttributeError, match="finds its own step"):
        _ = autodiff(logistic).L
    with pytest.warns(RuntimeWarning, match="np.where"):
        autodiff(lambda x: np.sqrt(x @ x)).grad(np.zeros(2))


def test_stated_constants_survive_arithmetic():
    f = 2 * autodiff(logistic, L=3, mu=0.1) + course.Ridge()
    assert (f.L, f.mu) == (7, 1.2)
