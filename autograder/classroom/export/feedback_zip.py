"""The feedback pages, under the names by which the LMS returns each to its student."""

import io
import zipfile
from collections.abc import Iterable

from autograder.classroom.feedback import FeedbackPages
from autograder.classroom.intake.attempts import all_attempts
from autograder.classroom.term.outcomes import Marks, StudentOutcome


def feedback_zip(marks: Marks, outcomes: Iterable[StudentOutcome]) -> bytes:
    """Also brings the pages in `feedback/` up to date."""
    data, pages = io.BytesIO(), FeedbackPages(marks)
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for outcome in outcomes:
            page = pages.write(outcome) if outcome.result else None
            if page and outcome.mark is not None:
                archive.writestr(f"{_prefix(marks, outcome)}{marks.name}-feedback.html", page)
    return data.getvalue()


def _prefix(marks: Marks, outcome: StudentOutcome) -> str:
    """That of the newest attempt: Canvas takes no comment on a file that has been replaced."""
    receipts = [kept.receipt for kept in all_attempts(marks.coursework, outcome.student)]
    newest = max((receipt for receipt in receipts if receipt.prefix), key=lambda r: r.rank, default=None)
    return newest.prefix if newest else f"{outcome.student}/"
