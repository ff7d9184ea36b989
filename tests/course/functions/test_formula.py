import numpy as np
import pytest

import course
from course import Formula


@pytest.mark.parametrize("grad", [np.sum, lambda x: x[:1], lambda x: x[:, None], lambda x: 1.0])
def test_a_gradient_that_would_broadcast_is_refused(grad):
    with pytest.raises(ValueError, match=r"grad\(x\) has shape .*, but x has shape \(2,\)"):
        course.run(course.gradient_descent(Formula(np.sum, grad), [1, 2], step=1), 1)


def test_one_number_is_the_gradient_of_one_variable():
    assert Formula(np.sum, lambda x: 2 * x[0]).grad([3]).tolist() == [6]


def test_a_prox_and_constants_of_one_s_own_take_part_in_sums():
    g = Formula(lambda x: abs(x).sum(), prox=lambda v, step: list(course.soft_threshold(v, step)), mu=0)
    assert g.prox([3, -1], step=2).tolist() == [1, 0]
    total = 2 * g + course.Ridge()
    assert total.prox([6, -1], 1.0).tolist() == [2, 0] and total.mu == 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Formula(3.0), TypeError, "value must be a function"),
        (lambda: Formula(np.sum, grad=np.ones(2)), TypeError, "grad must be a function"),
        (lambda: Formula(np.sum, L=1, mu=2), ValueError, "mu must not exceed L"),
        (lambda: Formula(None, np.sign)([1]), TypeError, "given no value"),
    ],
)
def test_slips_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
