"""The grade file that goes back to the LMS, and what the TA must know about it."""

from dataclasses import dataclass, replace

from autograder.classroom.export.column import Column
from autograder.lms.grade_files import NewMark
from autograder.lms.sheets import read_number


@dataclass(frozen=True)
class Upload:
    content: bytes
    steps: list[str]  # what to do in the LMS, in order
    overwritten: dict[
        str, tuple[str, str]
    ]  # by student, the mark that the downloaded file had, and the new one
    capped: dict[str, tuple[str, str]]  # by student, the mark earned, and the most that the LMS takes


def prepare_upload(column: Column, earned: dict[str, NewMark]) -> Upload:
    file = column.file
    most = None if file.takes_extra_credit else file.maximum(column.index)
    lowered = {
        s: replace(mark, points=most) for s, mark in earned.items() if most and (mark.points or 0) > most
    }
    marks = earned | lowered
    before = {student: column.cell(student) for student in marks}
    overwritten = {
        student: (before[student], mark.text)
        for student, mark in marks.items()
        if before[student] not in ("", "-") and read_number(before[student]) != read_number(mark.text)
    }
    return Upload(
        file.upload(column.index, list(marks.values())),
        file.upload_steps(column.index, list(marks.values())),
        overwritten,
        {student: (earned[student].text, mark.text) for student, mark in lowered.items()},
    )
