import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser

from course import bounds

BOUND = bounds.gradient_descent(L=2, R=1)  # 1/k


def test_check_returns_the_closest_approach():
    assert BOUND.check([100, 0.5, 0.4, 0.1]) == pytest.approx(0.8)
    assert BOUND.check([0.05], k=[10]) == pytest.approx(0.5)


@pytest.mark.parametrize("bad", [0.5001, np.nan])
def test_check_names_the_first_step_over_the_bound(bad):
    with pytest.raises(AssertionError, match="at k = 2 "):
        BOUND.check([9, 1, bad, 7])


def test_a_check_that_could_not_fail_is_refused():
    with pytest.raises(ValueError, match="starts at k = 1"):
        BOUND.check([9])


@pytest.mark.parametrize("name", [name for name, t in vars(bounds).items() if isinstance(t, bounds.Theorem)])
def test_every_theorem_has_assumptions_and_a_formula_that_a_legend_can_draw(name):
    theorem = getattr(bounds, name)
    assert theorem.assumptions
    assert MathTextParser("path").parse(f"${theorem.formula}$").width > 0
