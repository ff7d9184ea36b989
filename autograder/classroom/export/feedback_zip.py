"""The feedback pages, under the names by which the LMS returns each to its student."""

import io
import zipfile
from dataclasses import dataclass, replace

from autograder.classroom.export.column import Column
from autograder.classroom.feedback import FeedbackPages
from autograder.classroom.store.submissions import TIMESTAMP, files_in
from autograder.classroom.term.outcomes import Marks, StudentOutcome
from autograder.lms.recognition import LMSS, lms_of


@dataclass(frozen=True)
class FeedbackZip:
    content: bytes
    undeliverable: list[str]  # students whose page is in the zip under a name that the LMS will ignore


def feedback_zip(marks: Marks, outcomes: list[StudentOutcome], column: Column | None) -> FeedbackZip:
    """Also brings the pages in `feedback/` up to date."""
    data, pages, stem, undeliverable = io.BytesIO(), FeedbackPages(marks), f"{marks.name}-feedback", []
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for outcome in outcomes:
            student, page = outcome.student, pages.write(outcome) if outcome.result else None
            if not page or outcome.mark is None:
                continue
            file = _as_reply(marks, student, stem, page)
            if not file and column and (prefix := column.file.feedback_prefix(column.rows[student])):
                file = f"{prefix}{stem}.html", page
            if not file and column and column.file.lms.source in LMSS:
                undeliverable.append(student)
            archive.writestr(*file or (f"{student}/{stem}.html", page))
    return FeedbackZip(data.getvalue(), undeliverable)


def _as_reply(marks: Marks, student: str, stem: str, page: bytes) -> tuple[str, bytes] | None:
    """Named after the newest attempt, even if an older one counts: Canvas takes no reply to a replaced file."""
    from_lms = [attempt for attempt in marks.evidence.attempts(student) if attempt.receipt.prefix]
    if not (newest := max(from_lms, key=lambda attempt: attempt.receipt.rank, default=None)):
        return None
    receipt, lms = newest.receipt, lms_of(newest.receipt)
    file = lms.feedback_file(receipt, stem, page)
    if (
        not file
        and not receipt.attachment
        and len(names := files_in(newest.folder).keys() - {TIMESTAMP}) == 1
    ):
        # Version 0.1 did not note the attachment's name in the receipt.
        return lms.feedback_file(replace(receipt, attachment=min(names)), stem, page)
    return file
