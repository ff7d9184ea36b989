"""What a student may be told of an error. Once hidden code has run, an answer's own words could quote its inputs."""

import traceback
from contextlib import suppress
from dataclasses import replace
from typing import Any

from autograder.engine.messages import Outcome
from autograder.engine.sandbox.guards import NotAllowed
from course.checks import CheckFailed

NOT_WRITTEN = "The answer is not written yet."
NOT_ALLOWED = "The answer calls something from `course` or SciPy that this assignment does not allow."
HIDDEN_FAILURE = "A hidden test failed."


def clipped(text: Any, length: int = 1000) -> str:
    return str(text)[:length].encode(errors="replace").decode()


def failed_cell(error: tuple[str, str, str], *, exposed: bool) -> Outcome:
    """For an error in the sandbox, given as its kind, message and line."""
    kind, text, line = map(clipped, error)
    detail = f"{kind}: {text}\n    {line}".rstrip()
    if kind == "NotImplementedError":
        return Outcome(False, detail=detail)
    return Outcome(False, message="" if exposed else detail, vague=exposed, detail=detail)


def failed_test(
    error: BaseException, statement: str | None, *, is_hidden: bool, exposed: bool, more_to_see: bool
) -> Outcome:
    """Only a public run's errors, fixed words, and what a homework's own check vouches for reach a student."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith("<test")]
    words = type(error).__name__
    with suppress(Exception):
        words += f": {error}" if str(error) else ""
    where = vars(error).get("_where")
    words = clipped(words + (f"\n    in the answer, at: {where}" if where else ""))
    unanswered = isinstance(error, (NameError, NotImplementedError))
    failed = Outcome(False, detail="".join(traceback.format_list(frames)) + words, unanswered=unanswered)
    if isinstance(error, CheckFailed) and (is_hidden or not exposed):
        return replace(failed, message=error.message, mistake=error.mistake, picture=error.picture)
    if isinstance(error, NotImplementedError):
        return replace(failed, message=NOT_WRITTEN)
    if type(error).__name__ == NotAllowed.__name__:
        return replace(failed, message=NOT_ALLOWED)
    if exposed:
        return replace(failed, message=HIDDEN_FAILURE, vague=more_to_see)
    return replace(failed, message=f"This visible test failed:\n{clipped(statement)}\n{words}")
