"""Marks that were given elsewhere, such as a paper exam's: `imported/NAME.json`."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.json_files import load, store

ImportedMark = float | Literal["EX"]  # points, or excused


@dataclass(frozen=True)
class Imported:
    out_of: float
    marks: dict[str, ImportedMark] = field(default_factory=dict)  # by student; a blank cell adds no entry

    def fingerprint(self, student: str) -> str:
        """Changes with the student's imported mark, so that an adjustment of the old one is questioned."""
        return f"{self.marks.get(student)} of {self.out_of}"


def read_imported(coursework: Coursework) -> Imported | None:
    """None for an assignment that is graded from notebooks."""
    return load(coursework.imported_file, Imported)


def write_imported(coursework: Coursework, imported: Imported) -> None:
    store(coursework.imported_file, imported, Imported)
