"""Brightspace: `101-555 - Ada Good - Oct 1, 2026 905 PM - hw1.ipynb`, or the same as a folder."""

import re
from typing import ClassVar

from autograder.lms.grade_files import GradeFile
from autograder.lms.receipts import Receipt
from autograder.lms.sheets import read_number
from autograder.lms.times import read_time
from course.errors import CourseError

ENTRY = re.compile(
    r"(?P<prefix>(?P<account>\d+)-\d+ - (?P<name>[^/]+?) - "
    r"(?P<day>(?:(?! - )[^/])*?\d{4}(?:-\d\d-\d\d)?),?\s"
    r"(?P<hour>\d{1,2})[_:.h]?(?P<minute>\d\d)\s?(?P<half>[AP]M)?"
    r"(?: - |/))(?P<file>.+)",
    re.IGNORECASE,
)
POINTS_COLUMN = re.compile(r"(.+) Points Grade\b.*", re.IGNORECASE)
MAXIMUM = re.compile(r"Max\W?Points\W*(\d+(?:[.,]\d+)?)", re.IGNORECASE)


def read_entry(path: str) -> tuple[Receipt, str] | None:
    if not (match := ENTRY.fullmatch(path)):
        return None
    try:
        time = read_time(
            f"{match['day']} {match['hour']:0>2}:{match['minute']} {match['half'] or ''}".strip()
        )
    except ValueError as error:
        raise CourseError(f"In the name {path}, {error}") from None
    rank = int(f"{time:%Y%m%d%H%M}")
    receipt = Receipt("brightspace", match["account"], match["name"], match["prefix"], time, rank=rank)
    return receipt, match["file"]


class BrightspaceGrades(GradeFile):
    ID_HEADINGS: ClassVar = {"username": ("username",), "number": ("orgdefinedid",), "email": ("email",)}

    def recognized(self) -> bool:
        return bool(self.id_columns()) and self.find(["orgdefinedid", "endoflineindicator"]) is not None

    def grade_columns(self) -> dict[int, str]:
        matches = enumerate(map(POINTS_COLUMN.fullmatch, self.headings))
        return {column: match[1] for column, match in matches if match}

    def maximum(self, column: int) -> float | None:
        match = MAXIMUM.search(self.headings[column])
        return read_number(match[1]) if match else None
