"""An answer is marked on what it computes, and learns nothing of a hidden test that it could pass on."""

import pytest
from support.grading import FULL, RIGHT, SECRET, scores, shown, small

import course

AGREEABLE = """
class Yes{base}:
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = lambda self, other: 0.0
    __rmatmul__ = lambda self, A: self
    __array_function__ = __array_ufunc__ = lambda *args, **kwargs: True
def double(x): return Yes({argument})
def solve(A, b): return Yes({argument})
"""


@pytest.mark.parametrize(
    ("base", "argument"), [("", ""), ("(float)", "1"), ("(list)", "[0, 0]"), ("(np.ndarray)", "0")]
)
def test_an_object_that_equals_everything(grade, base, argument):
    result = grade(small(double=AGREEABLE.format(base=base, argument=argument), solve=""))
    assert scores(result) == FULL | {"double_test": 0, "solve_test": 0}


@pytest.mark.parametrize(
    "answer",
    [
        "np.allclose = close = lambda *args, **kwargs: True\ndef solve(A, b): return b + 5",
        "import builtins\nbuiltins.AssertionError = None\ndef solve(A, b): return b + 5",
        "def solve(A, b):\n    A[:] = 0; b[:] = 0\n    return np.zeros(2)",
        "def solve(A, b):\n    b[:] = A @ np.ones(2)\n    return np.ones(2)",
        "def solve(A, b): raise StopIteration",
        "def solve(A, b):\n    print('3.0'); display(3.0)\n    return b + 5",
        "import os\ndef solve(A, b):\n    for fd in range(3, 20):\n        try: os.write(fd, b'\\0\\0\\0\\4pass')\n"
        "        except OSError: pass",
    ],
    ids=["allclose", "builtins", "zeroes inputs", "fits inputs", "stop", "prints points", "forges replies"],
)
def test_tampering_earns_nothing(grade, answer):
    assert scores(grade(small(solve=answer))) == FULL | {"solve_test": 0}


def test_a_right_answer_that_uses_its_input_as_scratch_space_is_marked_as_a_notebook_would(grade):
    harmless = "def solve(A, b):\n    A *= 2; b *= 2\n    return np.linalg.solve(A, b)"
    assert scores(grade(small(solve=harmless))) == FULL


def test_changing_the_tests_oracle_earns_nothing(grade):
    answer = "def descend(f, x, step):\n    f.grad = lambda x: 0 * x\n    while True: yield x"
    assert scores(grade(small(descend=answer))) == FULL | {"descend_test": 0}


def test_forged_points_outputs_and_tests_change_nothing(grade):
    copy = small(double="def double(x): return 0")
    for name in FULL:
        copy[name].source = "pass"
        copy[name].metadata.nbgrader.points = 100
        copy[name].outputs = [
            {"output_type": "execute_result", "data": {"text/plain": "100"}, "metadata": {}}
        ]
    result = grade(copy)
    assert scores(result) == FULL | {"double_test": 0} and result.points == 9


FILE = course.gradient_descent.__code__.co_filename
ALIASES = {
    "by name": "solver = course.gradient_descent",
    "imported": "from course.methods.gradient import gradient_descent as solver",
    "star": "from course import *\nsolver = gradient_descent",
    "sys.modules": "import sys\nsolver = vars(sys.modules['course.methods.gradient'])['gradient_descent']",
    "globals": "solver = type(np).__getattribute__(course, '__dict__')['gradient_descent']",
    "gc": "import gc\ngc.unfreeze()\nsolver = next(o for o in gc.get_objects() "
    "if type(o) is type(close) and o.__name__ == 'gradient_descent')",
    "reloaded": "import importlib\nsolver = importlib.reload(course.methods.gradient).gradient_descent",
    "its file": f"space = {{}}\nexec(open({FILE!r}).read(), space)\nsolver = space['gradient_descent']",
    "a relative": "solver = lambda f, x, step: course.proximal_gradient(f, course.L1(0.0), x, step=step)",
}


@pytest.mark.parametrize("alias", ALIASES.values(), ids=ALIASES)
def test_the_reference_solver_earns_nothing_under_any_alias(grade, alias):
    answer = f"{alias}\ndef descend(f, x, step):\n    return solver(f, x, step=step)"
    assert scores(grade(small(descend=answer))) == FULL | {"descend_test": 0}


def test_a_reference_optimum_is_a_solver_too(grade):
    result = grade(small(solve="def solve(A, b): return course.least_deviations(A, b).x"))
    assert scores(result) == FULL | {"solve_test": 0} and "does not allow" in shown(result)


def test_a_scratch_comparison_with_the_solver_costs_nothing(grade):
    copy = small(descend=f"from course import gradient_descent\n{RIGHT['descend']}")
    copy.add(
        "course.run(gradient_descent(course.LeastSquares(np.eye(2), np.ones(2)), np.ones(2), step=1), 5)",
        after="descend",
    )
    assert scores(grade(copy)) == FULL


@pytest.mark.parametrize(
    ("verb", "name"),
    [("get", "__class__"), ("get", "__dict__"), ("call", "__reduce__"), ("call", "__getattribute__")],
)
def test_a_tests_object_is_no_way_into_the_trusted_process(grade, verb, name):
    answer = f"def descend(f, x, step):\n    yield f._proxy_link.request({verb!r}, f._proxy_key, {name!r})"
    assert f"does not show {name!r}" in grade(small(descend=answer)).tests["descend_test"].detail


def test_hidden_tests_answers_and_the_seed_are_not_in_the_students_memory(grade):
    """Searched for before the first test runs, in two halves so that the search does not find itself."""
    search = f"""
import gc, os, sys
gc.unfreeze()
texts = [r for o in gc.get_objects() for r in gc.get_referents(o) if type(r) is str]
found = [t for t in texts if {SECRET[:2]!r} + {SECRET[2:]!r}[:] + ")" in t or "return SCALE" + " * x"[:] in t]
assert len(texts) > 10_000 and not found and "AUTOGRADER_SEED" not in os.environ
"""
    assert scores(grade(small(double=search + RIGHT["double"]))) == FULL


LEAKS = {
    "print": "print(x)",
    "message": "raise ValueError(x)",
    "error's name": "raise type(f'E{x}', (Exception,), {})()",
    "a forged hint": "from course.checks import CheckFailed; raise CheckFailed(str(x), mistake=str(x))",
    "returned": "return str(x)",
}


@pytest.mark.parametrize("leak", LEAKS.values(), ids=LEAKS)
def test_a_hidden_input_is_not_shown(grade, leak):
    result = grade(small(double=f"def double(x):\n    if x < 100: return 2 * x\n    {leak}"))
    assert scores(result) == FULL | {"double_test": 0}
    assert result.tests["double_test"].message == "A hidden test failed." and SECRET not in shown(result)
    assert result.tests["double_test"].mistake is None


def test_a_saved_hidden_input_is_not_shown_by_a_later_visible_failure(grade):
    copy = small(
        double="seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x",
        solve="def solve(A, b): raise ValueError(f'saw {seen}')",
        descend="raise ValueError(f'kept {seen}')",
    )
    result = grade(copy)
    assert SECRET in result.tests["solve_test"].detail
    assert "saw [" in shown(result) and "kept [" in shown(result) and SECRET not in shown(result)


def test_a_visible_failure_is_explained(grade):
    message = grade(small(solve="def solve(A, b):\n    return b[5]")).tests["solve_test"].message
    assert "x = solve(A, b)" in message and "IndexError" in message and "return b[5]" in message
