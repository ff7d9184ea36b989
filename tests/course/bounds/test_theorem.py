import inspect
import pydoc

import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser

from course import bounds
from course.bounds.plain_text import plain_text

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


@pytest.mark.parametrize("name", [name for name, t in vars(bounds).items() if isinstance(t, bounds.Theorem)])
def test_help_gives_the_statement_and_explains_each_constant(name):
    theorem = getattr(bounds, name)
    page = " ".join(pydoc.render_doc(theorem, renderer=pydoc.plaintext).split())
    assert theorem.assumptions in page and plain_text(theorem.inequality) in page
    assert not {"\\", "{", "}"} & set(plain_text(theorem.inequality)) and " at 0x" not in page
    _, *constants = inspect.signature(theorem.function).parameters
    assert list(inspect.signature(theorem).parameters) == constants
    assert [constant for constant in constants if f" {constant}: " not in page.partition("Args:")[2]] == []


@pytest.mark.parametrize(
    "tex, text",
    [
        (r"f(\bar x_k) - f^\star \le RG/\sqrt{k+1}", "f(x̄_k) - f* ≤ RG/√(k+1)"),
        (r"\left(\frac{\sqrt{\kappa}-1}{\sqrt{\kappa}+1}\right)^k\mathrm{gap}_0", "((√κ-1)/(√κ+1))^k gap_0"),
        (r"\min_{j<k} \|\nabla f(x_j)\|^2/\frac{1}{L_{\max}}", "min_[j<k] ‖∇f(x_j)‖²/(1/(L_max))"),
    ],
)
def test_plain_text_keeps_the_meaning_of_a_formula(tex, text):
    assert plain_text(tex) == text
