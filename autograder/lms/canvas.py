"""Canvas: `goodada_4711_90001_hw1.ipynb`, with `_LATE` after the name if it was."""

import re
from typing import ClassVar

from autograder.lms.grade_files import GradeFile, Row
from autograder.lms.names import id_key, squashed
from autograder.lms.receipts import Receipt
from autograder.lms.sheets import read_number

# Text typed into Canvas, or a link, comes with no attachment's number.
ENTRY = re.compile(
    r"(?P<prefix>(?P<name>[^/]*?)(?P<late>_LATE|_late)?_(?P<account>\d+)_"
    r"(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$)))(?P<file>[^/]+)"
)
ASSIGNMENT_COLUMN = re.compile(r"(.+?) ?\(\d+\)")


def read_entry(path: str) -> tuple[Receipt, str] | None:
    if not (match := ENTRY.fullmatch(path)):
        return None
    late, rank = bool(match["late"]), int(match["attachment"] or 0)
    receipt = Receipt("canvas", match["account"], match["name"], match["prefix"], late=late, rank=rank)
    return receipt, match["file"]


class CanvasGrades(GradeFile):
    ID_HEADINGS: ClassVar = {"username": ("sisloginid",), "number": ("sisuserid",), "canvas": ("id",)}

    def recognized(self) -> bool:
        has_points = any("pointspossible" in map(squashed, self.sheet.rows[index]) for index in self.body[:3])
        return self.find(["id"]) is not None and (
            has_points or self.find(["sisloginid", "sisuserid"]) is not None
        )

    def is_student(self, row: Row) -> bool:
        return id_key(row.ids.get("canvas", "")).isdecimal() and squashed(row.name) != "studenttest"

    def grade_columns(self) -> dict[int, str]:
        matches = enumerate(map(ASSIGNMENT_COLUMN.fullmatch, self.headings))
        return {column: match[1] for column, match in matches if match}

    def maximum(self, column: int) -> float | None:
        """From the row of points possible, which is above the students and may be in any language."""
        above = [index for index in self.body if index < self.students[0].index]
        return next(filter(None, (read_number(self.sheet.cell(index, column)) for index in above)), None)

    def is_excused(self, row: Row, column: int) -> bool:
        return self.sheet.cell(row.index, column).upper() == "EX"
