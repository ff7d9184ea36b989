"""The feedback pages, under the names by which the LMS returns each to its student."""

import io
import zipfile
from collections.abc import Iterable

from autograder.classroom.feedback import render_feedback
from autograder.classroom.intake.attempts import all_attempts
from autograder.classroom.term.outcomes import Marks, Status, StudentOutcome
from autograder.classroom.wording import number


def feedback_zip(marks: Marks, outcomes: Iterable[StudentOutcome]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for outcome in outcomes:
            if outcome.result and outcome.mark is not None:
                notice = _notice(marks, outcome, outcome.mark)
                page = render_feedback(
                    marks.coursework, marks.gradebook, outcome.student, outcome.result, notice
                )
                archive.writestr(f"{_prefix(marks, outcome)}{marks.name}-feedback.html", page)
    return data.getvalue()


def _prefix(marks: Marks, outcome: StudentOutcome) -> str:
    """That of the newest attempt: Canvas takes no comment on a file that has been replaced."""
    receipts = [kept.receipt for kept in all_attempts(marks.coursework, outcome.student)]
    newest = max((receipt for receipt in receipts if receipt.prefix), key=lambda r: r.rank, default=None)
    return newest.prefix if newest else f"{outcome.student}/"


def _notice(marks: Marks, outcome: StudentOutcome, mark: float) -> str:
    counts = f"Your mark is {number(mark)} / {number(marks.points)}"
    if outcome.status is Status.LATE:
        return f"{counts}, since the work was late ({outcome.remark})."
    return f"{counts}, as set by the course staff." if outcome.status is Status.SET else ""
