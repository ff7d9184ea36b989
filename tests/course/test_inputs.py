"""Every container and dtype that a user may have, tried on the whole library."""

import inspect
from functools import cache

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from support import catalogue

import course
from course.core.arrays import Array, Indices, Matrix


def typed(dtype):
    """Casts an array, if that loses nothing."""

    def cast(array):
        with np.errstate(invalid="ignore"):
            return array.astype(dtype) if (array.astype(dtype) == array).all() else array

    return cast


def table(array):
    """Its index runs backwards, so that looking up a label in place of a position goes wrong."""
    return (pd.Series if array.ndim == 1 else pd.DataFrame)(array, index=range(len(array), 0, -1))


def dummies(array):
    """As `get_dummies` leaves a table: Boolean columns beside numeric ones."""
    return table(array).apply(typed(bool)) if array.ndim == 2 else table(typed(bool)(array))


def sparse(kind, cast=np.asarray):
    return lambda array: getattr(scipy.sparse, kind)(cast(array)) if array.ndim == 2 else array


FORMS = {
    "lists": lambda array: typed(int)(array).tolist(),
    "integers": typed(int),
    "unsigned": typed(np.uint8),
    "float32": lambda array: array.astype(np.float32),
    "pandas": table,
    "get_dummies": dummies,
    "nullable pandas": lambda array: table(array).convert_dtypes(),
    "csr_matrix": sparse("csr_matrix"),
    "unsigned coo_matrix": sparse("coo_matrix", typed(np.uint8)),
    **{kind: sparse(f"{kind}_array") for kind in ("csc", "coo", "bsr", "dia", "dok", "lil")},
}
#: Where a form makes no sense.
EXEMPT = {
    ("float32", "reference_optimum"),  # a reference must have float64's digits, and says so
}
#: `beside` copies the form of its x, and `Coordinatewise` is a base class.
NOT_FOR_DATA = {"beside", "Coordinatewise"}
expected = cache(lambda case: catalogue.numbers_in(catalogue.evaluate(case)))


@pytest.mark.parametrize("case", catalogue.cases())
def test_every_form_gives_the_answer_for_float64_arrays(case):
    for name, form in FORMS.items():
        if (name, catalogue.name_in(case)) in EXEMPT:
            continue
        try:
            got = catalogue.numbers_in(catalogue.evaluate(case, form=form))
            for array, reference in zip(got, expected(case), strict=True):
                if reference.dtype.kind == "f":
                    tolerance = 2e-3 if name == "float32" else 1e-7
                    scale = np.abs(reference[np.isfinite(reference)]).max(initial=1)
                    np.testing.assert_allclose(array.astype(float), reference, rtol=0, atol=tolerance * scale)
                else:
                    np.testing.assert_array_equal(array, reference)
        except Exception as error:
            error.add_note(f"with {name}")
            raise


def test_the_catalogue_has_every_name_that_takes_an_array():
    def takes_an_array(thing):
        function = thing.__init__ if inspect.isclass(thing) else thing
        hints = [hint for name, hint in getattr(function, "__annotations__", {}).items() if name != "return"]
        return any(hint in (Array, Array | None, Matrix, Indices) for hint in hints)

    names = {name for name in course.__all__ if takes_an_array(getattr(course, name))}
    assert len(names) > 150
    assert names - {catalogue.name_in(case) for case in catalogue.cases()} == NOT_FOR_DATA


PEOPLE = pd.DataFrame({"age": [30, 41, 25], "town": ["a", "b", "a"], "pay": [1.5, None, 2.0]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: course.LeastSquares(PEOPLE[["age", "town"]], [1, 2, 3]),
            "missing values in 'town'.*get_dummies",
        ),
        (lambda: course.LeastSquares(PEOPLE[["age", "pay"]], [1, 2, 3]), "A holds NaN or infinity in 'pay'"),
        (lambda: course.data.standardize(PEOPLE[["age", "pay"]].convert_dtypes()), " in 'pay'"),
        (lambda: course.Logistic(PEOPLE[["age"]], PEOPLE["town"]), "y must hold real numbers"),
        (lambda: course.SoftmaxRegression(PEOPLE[["age"]], PEOPLE["town"]), "y must hold real numbers"),
        (lambda: course.SoftmaxRegression(PEOPLE[["age"]], [0, 0.5, 1]), "whole-number labels"),
        (lambda: course.one_hot([0, 3], 3), "labels must be whole numbers from 0 to 2"),
        (lambda: course.one_hot([-1, 1], 3), "labels must be whole numbers from 0 to 2"),
        (lambda: course.one_hot([0.5], 3), "labels must be whole numbers from 0 to 2"),
    ],
)
def test_what_holds_no_usable_numbers_is_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("is_sparse", [False, True])
def test_real_get_dummies_output_is_fitted(is_sparse):
    X = pd.get_dummies(PEOPLE[["age", "town"]], sparse=is_sparse)
    np.testing.assert_allclose(
        course.least_squares_qr(X, X["age"] + 2 * np.array([1, 0, 1])), [1, 2, 0], atol=1e-9
    )


def test_a_split_keeps_each_row_with_its_label_whatever_the_index():
    X, y, X_test, _ = course.data.split(table(np.arange(8.0)[:, None]), table(np.arange(8.0)))
    assert list(X[0]) == list(y) and isinstance(X_test, pd.DataFrame)


def test_none_leaves_a_side_of_a_box_open():
    np.testing.assert_array_equal(course.Box(0, None).project([-1, 5]), [0, 5])
    np.testing.assert_array_equal(course.Box([None, 0], [1, None]).project([-9, 9]), [-9, 9])


def test_large_sparse_data_stays_sparse():
    X = scipy.sparse.eye_array(200_000, format="dia", dtype=np.uint8)
    with_ones = course.data.with_intercept(X)
    assert with_ones.shape == (200_000, 200_001) and with_ones.nnz == 400_000
    assert course.Quadratic(X).grad(np.ones(200_000)).sum() == 200_000


def test_float32_stays_float32_through_a_table():
    X, y = table(np.eye(2, dtype=np.float32)), table(np.array([1, -1]))
    method = course.lbfgs(course.Logistic(X, y, 0.1), np.zeros(2, dtype=np.float32))
    assert course.run(method, 3).last.dtype == np.float32


def test_get_dummies_output_goes_to_a_device(device):
    X = course.to_device(pd.get_dummies(PEOPLE[["age", "town"]]))
    np.testing.assert_array_equal(X.get(), [[30, 1, 0], [41, 0, 1], [25, 1, 0]])
