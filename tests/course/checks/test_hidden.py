"""What the hidden test of a task says, and what it keeps to itself."""

import numpy as np
import pytest

from course.checks import Case, CheckFailed, Mistake, load_tasks
from course.checks.hidden import grade
from course.core.errors import CourseError
from course.core.material import ASSIGNMENTS

TASKS = load_tasks(ASSIGNMENTS / "private" / "hw0")
GRADIENT, DESCEND = TASKS["squared_error_grad"], TASKS["descend"]


def failure(task, answer, seed=0):
    with pytest.raises(CheckFailed) as caught:
        grade(task, answer, seed)
    return caught.value


def test_a_known_mistake_is_recognized_however_it_is_written():
    failed = failure(GRADIENT, lambda X, y, w: ((y - X @ w)[:, None] * X).mean(axis=0))
    assert failed.mistake == "wrong sign"
    assert failed.message.startswith("Your vector points downhill")


def test_an_unknown_mistake_gets_the_place_and_a_picture_whatever_the_seed():
    def short_steps(f, x, *, step):
        for k in range(1, 99):
            yield x
            x = x - step / k * f.grad(x)

    first, second = failure(DESCEND, short_steps, 1), failure(DESCEND, short_steps, 2)
    assert first.mistake is None and "agree up to k = 1" in first.message
    assert first.picture.startswith(b"\x89PNG")
    assert (first.message, first.picture) == (second.message, second.picture)


def test_a_mistake_is_not_named_unless_it_explains_every_case():
    def wrong_in_two_ways(X, y, w):
        return GRADIENT.answer(X, y, w) * (-1 if len(y) > len(w) else 5)

    assert failure(GRADIENT, wrong_in_two_ways).mistake is None


@pytest.mark.parametrize("on_hidden", [lambda X: X[0], lambda X: {}[f"secret {X}"]])
def test_nothing_of_a_hidden_instance_is_told(on_hidden):
    def answer(X, y, w):
        return GRADIENT.answer(X, y, w) if len(w) == 3 else on_hidden(X)

    failed = failure(GRADIENT, answer)
    assert "passes the visible examples" in failed.message
    assert not any(character.isdigit() for character in str(failed))
    assert failed.picture is None and failed.__context__ is None


def test_an_answers_own_text_is_never_repeated():
    class Secret(KeyError):
        pass

    def answer(X, y, w):
        raise Secret("secret")

    def forger(X, y, w):
        raise CheckFailed("secret", mistake="secret")

    assert "Your answer raises KeyError." in str(failure(GRADIENT, answer))
    assert "Your answer raises AssertionError." in str(failure(GRADIENT, forger))
    assert not any("secret" in str(failure(GRADIENT, each)).lower() for each in (answer, forger))


def test_the_graders_own_notices_pass_through():
    def answer(X, y, w):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        grade(GRADIENT, answer, 0)


def test_the_seed_decides_the_hidden_instances():
    def drawn(seed):
        return [case.inputs["w"].tolist() for case in GRADIENT.seeded_cases(seed)]

    assert drawn(1) == drawn(1) != drawn(2)


def test_a_property_accepts_any_result_that_has_it(monkeypatch):
    case = Case(
        "any unit vector", "squared_error_grad()", holds=lambda u: np.isclose(u[0] ** 2 + u[1] ** 2, 1)
    )
    monkeypatch.setattr(GRADIENT.module, "cases", lambda rng, size: [case])
    grade(GRADIENT, lambda: [0, -1], 0)
    grade(GRADIENT, lambda: [0.6, 0.8], 0)
    monkeypatch.setattr(GRADIENT, "mistakes", [])
    for wrong in [1, 1], 1:
        assert "hidden case “any unit vector”" in failure(GRADIENT, lambda wrong=wrong: wrong).message


def test_an_edit_must_match_once():
    with pytest.raises(CourseError, match="must occur once in the answer, not 2 times"):
        DESCEND.source(Mistake("vague", "", {"yield x": "yield -x"}))
