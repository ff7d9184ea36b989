import numpy as np
import pytest

import course

BOWL, START = course.Quadratic(np.eye(1)), np.ones(1)


def halving(oracle, x=START):
    """Each step asks for two values and a gradient, and halves x."""
    while True:
        yield x
        oracle(x), oracle(x)
        x = x - oracle.grad(x) / 2


def size(x):
    return float(x[0])


def test_first_below_finds_the_first_crossing_and_not_the_last(device):
    assert course.first_below(course.to_device(np.array([3, 1, 0.5, 2, 0.1])), 1) == 2


def test_a_tolerance_that_is_never_met_is_not_reported_as_step_zero():
    with pytest.raises(ValueError, match="none of the 3 values is below 1"):
        course.first_below([3, np.nan, 1], 1)


@pytest.mark.parametrize(
    ("prices", "each"),
    [(None, 3), ({"grad": 1}, 1), ({"value": 2, "grad": 5, "hess": 9}, 9), ({"step": 4}, 4)],
)
def test_a_curve_is_charged_at_its_prices_and_ends_on_its_target(prices, each):
    curve = course.cost_curve(halving, BOWL, size, prices=prices, down_to=0.25)
    assert curve == ([0, each, 2 * each], [1, 0.5, 0.25])


@pytest.mark.parametrize("limit", [{"budget": 6}, {"budget": 8}, {"steps": 2, "down_to": -1}])
def test_a_curve_stays_within_its_limits(limit):
    assert course.cost_curve(halving, BOWL, size, **limit)[0] == [0, 3, 6]


def test_an_oracle_that_keeps_its_own_tally_is_believed():
    class Doubled(course.Counted):
        def grad(self, x):
            self.calls["product"] += 2
            return x

    assert course.cost_curve(halving, Doubled(BOWL), size, prices={"product": 1}, steps=2)[0] == [0, 2, 4]


def test_costs_are_the_same_on_the_device(device):
    f, x = course.Quadratic(course.to_device(np.eye(1))), course.to_device(np.ones(1))
    assert course.cost_curve(lambda oracle: halving(oracle, x), f, size, steps=3)[0] == [0, 3, 6, 9]


@pytest.mark.parametrize("prices", [{"gradient": 1}, {"grad": 1, "values": 1}, {"L": 1}, {"hess": 1}])
def test_a_price_for_a_call_that_is_never_made_is_refused(prices):
    with pytest.raises(ValueError, match=r"never called. It can be charged for \['grad', 'step', 'value'\]"):
        course.cost_curve(halving, BOWL, size, prices=prices, steps=3)
