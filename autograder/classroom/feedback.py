"""Marks, hints and comments on one offline page. It is built from the safe fields of a result alone."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.classroom.pages.rendering import render
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import StoredMarks, stored_marks
from autograder.classroom.store.records import read_record
from autograder.classroom.store.submissions import TIMESTAMP
from autograder.classroom.wording import without_points
from autograder.results import Answer, Mark, Result
from course.checks.notebooks.master import Assignment, Role
from course.storage.files import write

LONGEST_ANSWER = 20_000  # characters shown


@dataclass
class Item:
    """An answer or a test."""

    name: str
    is_code: bool
    answer: Answer | None
    mark: Mark | None
    score: float | None
    by_hand: bool
    comment: str


@dataclass
class Section:
    """The items under one heading of the notebook."""

    title: str
    items: list[Item] = field(default_factory=list)

    @property
    def points(self) -> float:
        return sum(item.mark.points for item in self.items if item.mark)

    @property
    def score(self) -> float:
        return sum(item.score or 0.0 for item in self.items)

    @property
    def awaited(self) -> float:
        return sum(item.mark.points for item in self.items if item.mark and item.score is None)


def _sections(assignment: Assignment, result: Result, marks_now: StoredMarks) -> list[Section]:
    answers = {(answer.notebook, answer.name): answer for answer in result.answers}
    marks = {(mark.notebook, mark.name): mark for mark in result.marks}
    sections: list[Section] = []
    for master in assignment.masters:
        for cell in master.cells:
            if cell.role is Role.GIVEN and cell.points is None:
                continue
            title = without_points(cell.title)
            title = f"{master.name}: {title}".rstrip(": ") if len(assignment.masters) > 1 else title
            # With no heading to go by, each answer that follows a mark starts a section.
            fresh = not title and cell.role is Role.ANSWER and sections and sections[-1].items[-1].mark
            if not sections or sections[-1].title != title or fresh:
                sections.append(Section(title))
            key = master.name, cell.name
            score, comment = marks_now.scores.get(key), marks_now.comments.get(key, "")
            item = Item(
                cell.name,
                cell.is_code,
                answers.get(key),
                marks.get(key),
                score,
                key in marks_now.by_hand,
                comment,
            )
            sections[-1].items.append(item)
    return sections


def page_path(coursework: Coursework, student: str) -> Path:
    """Named after a notebook, as `nbgrader release_feedback` expects."""
    return coursework.feedback(student) / f"{coursework.assignment.masters[0].name}.html"


def render_feedback(
    coursework: Coursework, gradebook: Gradebook, student: str, result: Result, notice: str = ""
) -> bytes:
    """`notice` says why the mark that counts is not the sum of the page's."""
    sections = _sections(coursework.assignment, result, stored_marks(gradebook, coursework.name, student))
    whole = Section(coursework.name, [item for section in sections for item in section.items])
    return render(
        "feedback.html",
        student=student,
        result=result,
        sections=sections,
        whole=whole,
        longest=LONGEST_ANSWER,
        notice=notice,
    )


def write_feedback(coursework: Coursework, gradebook: Gradebook, student: str, result: Result) -> Path:
    path = page_path(coursework, student)
    write(path, render_feedback(coursework, gradebook, student, result))
    if (stamp := coursework.autograded(student) / TIMESTAMP).is_file():
        write(path.with_name(TIMESTAMP), stamp.read_bytes())
    return path


def refresh_feedback(coursework: Coursework, students: Collection[str] | None = None) -> dict[str, Path]:
    """Bring graded students' pages up to date with the marks and comments made in formgrader."""
    classroom, pages = coursework.classroom, {}
    with classroom.locked(), classroom.gradebook() as gradebook:
        for student in coursework.students() if students is None else students:
            if record := read_record(coursework, student):
                pages[student] = write_feedback(coursework, gradebook, student, record.result)
    return pages
