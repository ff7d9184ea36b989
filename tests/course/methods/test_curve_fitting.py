import numpy as np
import pytest
from support.derivatives import central_differences
from support.devices import assert_portable

import course

TIMES = np.linspace(0, 4, 20)
METHODS = [course.gauss_newton, course.levenberg_marquardt]
NIST = (
    "bennett5 boxbod chwirut2 danwood eckerle4 hahn1 lanczos3 mgh09 mgh10 mgh17 misra1a misra1b rat42 rat43"
)


def decay(t=TIMES):
    """Fits a·exp(−bt) to exact data with a = 3 and b = 2."""
    return course.NonlinearLeastSquares(
        lambda x: x[0] * np.exp(-x[1] * t) - 3 * np.exp(-2 * t),
        lambda x: np.stack([np.exp(-x[1] * t), -x[0] * t * np.exp(-x[1] * t)], axis=1),
    )


def test_gradient():
    np.testing.assert_allclose(decay().grad(np.ones(2)), central_differences(decay(), np.ones(2)), atol=1e-8)


def test_gauss_newton_solves_the_linearized_problem_and_is_quadratic_at_zero_residual():
    f = decay()
    path = course.iterates(course.gauss_newton(f, [2.5, 1.5]), 5)
    np.testing.assert_allclose(
        path[1], path[0] - np.linalg.lstsq(f.jacobian(path[0]), f.residual(path[0]))[0]
    )
    errors = np.linalg.norm(path - [3, 2], axis=1)
    assert (errors[1:] <= errors[:-1] ** 2 + 1e-15).all()


def test_levenberg_marquardt_damps_relative_to_the_start():
    f, x = decay(), np.array([2.5, 1.5])
    r, J = f.residual(x), f.jacobian(x)
    step = -np.linalg.solve(J.T @ J + 5 * (r @ r) * np.diag(x**-2), J.T @ r)
    np.testing.assert_allclose(course.run(course.levenberg_marquardt(f, x, damping=5), 1).last, x + step)


@pytest.mark.parametrize(
    "start", [[1, 10], [0, 0], [1e-12, 1], [3, 2]], ids=["far", "rank 1", "tiny", "optimum"]
)
def test_levenberg_marquardt_descends_to_the_fit(start):
    result = course.run(course.levenberg_marquardt(decay(), start), 200, record={"f": decay()})
    assert result.status == "converged"
    assert (np.diff(result.trace["f"]) < 0).all()
    np.testing.assert_allclose(result.last, [3, 2])


def test_gauss_newton_diverges_when_the_jacobian_loses_rank():
    assert course.run(course.gauss_newton(decay(), [0, 0]), 9).status == "diverged"


@pytest.mark.parametrize("method", METHODS)
def test_a_transposed_jacobian_is_refused(method):
    f = course.NonlinearLeastSquares(decay().residual, lambda x: decay().jacobian(x).T)
    with pytest.raises(ValueError, match=r"jacobian has shape \(2, 20\)"):
        course.run(method(f, [1, 1]), 1)


@pytest.mark.parametrize("method, syncs", list(zip(METHODS, [0, 1], strict=True)))
def test_on_a_device(device, method, syncs):
    assert_portable(lambda put: method(decay(put(TIMES)), put(np.array([2.0, 1]))), syncs=syncs, steps=3)


@pytest.mark.parametrize("start", ["start1", "start2"])
@pytest.mark.parametrize("name", NIST.split())
def test_certified_fits(truth, name, start):
    problem = truth(f"nist_{name}")
    data, model = problem["data"], compile(problem["data"]["model"], name, "eval")
    x, y = np.array(data["x"]), np.array(data["y"])
    residual = lambda b: eval(model, {"exp": np.exp, "b": b, "x": x}) - y
    # A tiny imaginary step differentiates to rounding level.
    jacobian = lambda b: np.stack([residual(b + 1e-50j * e).imag * 1e50 for e in np.eye(len(b))], axis=1)
    result = course.run(
        course.levenberg_marquardt(course.NonlinearLeastSquares(residual, jacobian), data[start]), 1000
    )
    np.testing.assert_allclose(result.last, problem["answer"]["b"], rtol=1e-6)
    assert result.status == "converged"
