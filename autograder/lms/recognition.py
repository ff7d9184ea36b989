"""Tells which LMS a file or an attempt is from."""

from pathlib import Path

from autograder.lms.base import Lms
from autograder.lms.brightspace import BrightspaceGrades
from autograder.lms.canvas import CanvasGrades
from autograder.lms.grade_files import GradeFile
from autograder.lms.gradescope import GradescopeScores
from autograder.lms.moodle_worksheet import MoodleWorksheet
from autograder.lms.receipts import Receipt
from autograder.lms.sheets import readings
from course.core.errors import CourseError

# Canvas's file names are the least distinctive, so it comes last.
GRADE_FILES = (BrightspaceGrades, MoodleWorksheet, GradescopeScores, CanvasGrades)
LMSS = {kind.lms.source: kind.lms for kind in GRADE_FILES}
HEADER_WITHIN = 20  # rows from the top


def lms_of(receipt: Receipt) -> Lms:
    return LMSS.get(receipt.source, GradeFile.lms)


def read_grade_file(path: Path, encoding: str | None = None) -> GradeFile:
    """An LMS's grade file, or a plain roster. It must be Unicode, unless an encoding is named."""
    sheets = list(readings(path, encoding))
    headers = [(s, row) for s in sheets for row in range(min(len(s.rows), HEADER_WITHIN))]
    plain = [GradeFile(sheet, row) for sheet, row in headers]
    # Under a wrong delimiter, or in a title, one heading can make sense by chance. The true header has the most.
    plain.sort(key=lambda file: len(file.identity_columns), reverse=True)
    candidates = [*(kind(sheet, row) for sheet, row in headers for kind in GRADE_FILES), *plain]
    file = next((each for each in candidates if each.recognized()), None)
    if file is None:
        raise CourseError(
            f"{path} has no header that names its students. Give the grade file of Brightspace or Canvas, "
            "Moodle's grading worksheet, or a CSV file with the columns id and name."
        )
    if not file.students:
        raise CourseError(f"{path} lists no student.")
    return file
