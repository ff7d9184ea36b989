import pytest

from course.tools.student.hints import hint


@pytest.mark.parametrize(
    ("error", "words"),
    [(NameError(name="f"), "defines `f`. If one above does"), (NotImplementedError(), "not written yet")],
)
def test_running_cells_out_of_turn_gets_a_next_step(error, words):
    assert words in hint(error)


@pytest.mark.parametrize(
    "error", [None, ValueError(), UnboundLocalError(), NotImplementedError("a library's")]
)
def test_other_errors_speak_for_themselves(error):
    assert hint(error) == ""
