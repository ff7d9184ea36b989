from itertools import combinations

import numpy as np
import pytest

import course

RNG = np.random.default_rng(0)
A, B = RNG.normal(size=(12, 2)), RNG.normal(size=12)


def test_the_reference_optimum_of_a_quadratic_is_the_one_found_by_hand():
    x, value = course.reference_optimum(course.Quadratic([[2, 0], [0, 4]], [2, -8]), [5, 5])
    np.testing.assert_allclose(x, [1, -2])
    assert value == pytest.approx(-9)


def test_a_point_that_is_no_minimizer_is_never_given_as_the_reference():
    ramp = course.Formula(
        lambda x: np.sum(x + np.sqrt(1 + x**2) / 2),
        grad=lambda x: 1 + x / np.sqrt(1 + x**2) / 2,
        hess=lambda x: np.diag((1 + x**2) ** -1.5 / 2),
    )
    with pytest.raises(ValueError, match=r"gradient of norm .* with a minimizer"):
        course.reference_optimum(ramp, [0.0])


def test_least_deviations_is_the_best_of_the_fits_through_two_rows():
    f = course.AbsoluteDeviations(A, B)
    best = min((np.linalg.solve(A[[i, j]], B[[i, j]]) for i, j in combinations(range(12), 2)), key=f)
    x, value = course.least_deviations(A, B)
    np.testing.assert_allclose(x, best)
    assert value == pytest.approx(f(best))


def test_optima_stay_on_the_device(device):
    X, b = course.to_device((A, B))
    for solve in (
        course.least_deviations,
        lambda X, b: course.reference_optimum(course.LeastSquares(X, b), X[0]),
    ):
        x, value = solve(X, b)
        assert type(x) is type(X) and value == pytest.approx(solve(A, B).value)


@pytest.mark.parametrize("size", [1e-12, 1, 1e12])
def test_the_unscaled_diabetes_data_has_a_reference_optimum_in_any_units(size):
    X, y, _ = course.data.diabetes()
    x, _ = course.reference_optimum(course.LeastSquares(X, size * y), np.zeros(10))
    np.testing.assert_allclose(x, size * np.linalg.lstsq(X, y)[0], rtol=1e-8)


def test_a_tiny_gradient_alone_is_no_proof_of_an_optimum():
    with pytest.raises(ValueError, match="with a minimizer"):
        course.reference_optimum(course.Logistic([[1], [-1]], [1, -1]), [0])


@pytest.mark.parametrize("size", [1e-12, 1e12])
def test_least_deviations_in_any_units(size):
    x, value = course.least_deviations(A * [1, size], size * B)
    np.testing.assert_allclose(x, course.least_deviations(A, B).x * [size, 1])
    assert value == pytest.approx(size * course.least_deviations(A, B).value, abs=0, rel=1e-9)
