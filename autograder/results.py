"""What grading one submission finds."""

from dataclasses import dataclass, field
from typing import Any

Notebook = dict[str, Any]  # in nbformat 4


@dataclass(frozen=True)
class Mark:
    """The automatic mark for one graded cell."""

    notebook: str
    name: str  # nbgrader's grade_id
    points: float
    score: float | None  # None leaves it to a person
    manual: bool = False  # a written answer or a task, not a test
    message: str = ""  # safe to show to the student
    mistake: str | None = None  # the short name of a known mistake
    picture: bytes | None = None  # a PNG that is safe to show
    detail: str = ""  # for staff only: it may quote a hidden test
    referral: str = ""  # for staff only: why a test that ran on this submission is left to a person


@dataclass(frozen=True)
class Answer:
    """What the student wrote for one answer cell."""

    notebook: str
    name: str
    text: str
    blank: bool
    error: str = ""  # what the cell raised; safe to show


@dataclass
class Result:
    marks: list[Mark] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)  # what was put right before running
    incidents: list[str] = field(default_factory=list)  # cells that crashed or passed a limit
    flags: list[str] = field(default_factory=list)  # why a person must look before any mark stands
    notebooks: dict[str, Notebook] = field(default_factory=dict)  # as rebuilt and run; for staff only

    @property
    def tests(self) -> dict[str, Mark]:
        """The test cells' marks by name, or by `notebook/name` where an assignment has several notebooks."""
        several = len({mark.notebook for mark in self.marks}) > 1
        return {f"{m.notebook}/{m.name}" if several else m.name: m for m in self.marks if not m.manual}

    @property
    def score(self) -> float:
        """The points earned in test cells."""
        return sum(mark.score or 0.0 for mark in self.tests.values())

    @property
    def points(self) -> float:
        """The points to be had in test cells."""
        return sum(mark.points for mark in self.tests.values())
