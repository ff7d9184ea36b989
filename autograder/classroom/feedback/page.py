"""Puts a student's questions, answers, marks, hints and comments on one offline page."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from markupsafe import Markup

from autograder.classroom.feedback.work import Work
from autograder.classroom.grading import tests_fingerprint
from autograder.classroom.intake.roster import Roster
from autograder.classroom.pages.cells import instructors_html
from autograder.classroom.pages.rendering import render, version
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import StoredMarks
from autograder.classroom.store.judgements import Judgements, StoredAnswer
from autograder.classroom.store.questions import Question, questions
from autograder.classroom.store.records import read_record
from autograder.classroom.store.rubric import Item, Rubric
from autograder.classroom.store.submissions import TIMESTAMP
from autograder.classroom.term.outcomes import Marks, Status, StudentOutcome
from autograder.classroom.wording import number
from autograder.results import Mark, Result
from course.tools.shared.files import write

# Setting the answers' formulas is most of a page's cost. So a page starts with digests of what it was made
# from, and a newer page takes the answers over from it for as long as only marks and comments change.
DIGESTS = "<!-- {} {} -->\n"
ANSWER_IN_PAGE = re.compile(rb"<!--answer-->([^<]*+(?:<(?!!--/answer)[^<]*+)*+)")
NOT_COUNTED = {
    Status.EXCUSED: "You are excused from this assignment, so it does not count.",
    Status.REPLACED: "Your project counts in place of this homework.",
    Status.NO_PROJECT: "This project has not been approved in place of a homework, so it does not count.",
}


@dataclass(slots=True)
class Part:
    """An answer, a task or a test, as one student's page shows it."""

    name: str
    question: Markup
    is_written: bool  # as against code that tests mark
    error: str = ""
    mark: Mark | None = None
    score: float | None = None
    is_overridden: bool = False  # a test whose mark a person has set
    items: list[Item] = field(default_factory=list)
    adjustment: float = 0.0  # what a typed mark adds to the items' sum
    extra_credit: float = 0.0
    comment: str = ""
    answer: Markup = field(default_factory=Markup)


@dataclass(slots=True)
class Section:
    """The parts under one heading of the notebook."""

    title: str
    parts: list[Part] = field(default_factory=list)
    points: float = 0.0
    score: float = 0.0
    awaited: float = 0.0  # points that are still to be marked
    marks: int = 0  # how many of its parts earn points

    def add(self, part: Part) -> None:
        self.parts.append(part)
        if part.mark:
            self.marks += 1
            self.points += part.mark.points
            self.score += part.score or 0.0
            self.awaited += part.mark.points if part.score is None else 0.0


class FeedbackPages:
    """Writes the pages of one assignment. What they share is read once."""

    def __init__(self, marks: Marks) -> None:
        self._marks, self._coursework = marks, marks.coursework
        self._questions = questions(marks.assignment)
        self._people = Roster(marks.coursework.classroom).people
        self._tests = tests_fingerprint(marks.coursework)
        self._judged: dict[str, dict[str, tuple[Rubric, StoredAnswer]]] = {}
        judgements = Judgements(marks.gradebook, marks.name)
        for question in self._questions if judgements.have_tables() else []:
            rubric = judgements.rubric(question)
            for answer in judgements.judged_answers(question) if question.is_graded else []:
                self._judged.setdefault(answer.student, {})[question.name] = rubric, answer

    def write(self, outcome: StudentOutcome) -> bytes:
        """Bring a graded student's page in `feedback/` up to date, and return it."""
        coursework, student, result = self._coursework, outcome.student, outcome.result
        assert result
        path, notice = page_path(coursework, student), self._notice(outcome)
        parts = self._parts(student, result, outcome.stored)
        name = self._people[student].name if student in self._people else ""
        of_answers = _digest(coursework.record(student).read_bytes(), self._tests, version())
        marked = [(p.score, p.is_overridden, p.items, p.adjustment, p.extra_credit, p.comment) for p in parts]
        digests = DIGESTS.format(
            of_answers, _digest(b"", name, notice, outcome.mark is None, marked)
        ).encode()
        earlier = path.read_bytes() if path.is_file() else b""
        if earlier.startswith(digests):
            return earlier
        kept = ANSWER_IN_PAGE.findall(earlier) if earlier.startswith(f"<!-- {of_answers} ".encode()) else []
        answers = (
            [Markup(each.decode()) for each in kept] if len(kept) == len(parts) else self._answers(outcome)
        )
        whole, sections = Section(coursework.name), list[Section]()
        for question, part, answer in zip(self._questions, parts, answers, strict=True):
            # With no heading to go by, each answer that follows a mark starts a section.
            fresh = not question.title and not question.is_test and sections and sections[-1].parts[-1].mark
            if not sections or sections[-1].title != question.title or fresh:
                sections.append(Section(question.title))
            part.answer = answer
            sections[-1].add(part)
            whole.add(part)
        page = digests + render(
            "feedback.html",
            student=f"{name} ({student})" if name and name != student else student,
            result=result,
            sections=sections,
            whole=whole,
            notice=notice,
            is_final=outcome.mark is not None or outcome.status in NOT_COUNTED,
        )
        write(path, page)
        if not kept and (stamp := coursework.autograded(student) / TIMESTAMP).is_file():
            write(path.with_name(TIMESTAMP), stamp.read_bytes())
        return page

    @cached_property
    def _question_texts(self) -> list[Markup]:
        files = self._marks.assignment.data
        return [instructors_html(question.text, files, for_staff=False) for question in self._questions]

    def _answers(self, outcome: StudentOutcome) -> list[Markup]:
        record = read_record(self._coursework, outcome.student)
        assert record
        work = Work(
            self._coursework, outcome.student, record.result, record.fingerprint.endswith(self._tests)
        )
        return [work.html(question) for question in self._questions]

    def _parts(self, student: str, result: Result, stored: StoredMarks) -> list[Part]:
        errors = {(answer.notebook, answer.name): answer.error for answer in result.answers}
        marks = {(mark.notebook, mark.name): mark for mark in result.marks}
        judged, parts = self._judged.get(student, {}), list[Part]()
        for question, text in zip(self._questions, self._question_texts, strict=True):
            key = question.key
            part = Part(
                question.cell.name,
                text,
                is_written=question.is_graded and not question.is_test,
                error=errors.get(key, ""),
                mark=marks.get(key),
                score=stored.scores.get(key),
                is_overridden=question.is_test and key in stored.by_hand,
                comment=stored.comments.get(key, ""),
            )
            if question.name in judged:
                _add_judgement(part, question, *judged[question.name])
                if question.is_test and question.comment_cell:
                    parts[-1].comment = ""  # it is the test's, which shows it item by item
            parts.append(part)
        return parts

    def _notice(self, outcome: StudentOutcome) -> str:
        """Why the mark that counts is not the sum of the page's marks, if it is not."""
        settings, points = self._coursework.settings, self._marks.points
        if outcome.status in NOT_COUNTED:
            return NOT_COUNTED[outcome.status]
        if outcome.mark is not None:
            counts = f"Your mark is {number(outcome.mark)} / {number(points)}"
            if outcome.status is Status.LATE:
                return f"{counts}, since the work was late ({outcome.remark})."
            return f"{counts}, as set by the course staff." if outcome.status is Status.SET else ""
        late = self._marks.lateness_of(outcome)
        if late.penalty(settings) != 0:
            return f"Your mark is not final. The work was late ({late.remark}), and the penalty is still to come."
        return "" if outcome.status in (Status.UNMARKED, Status.UNREADABLE) else "Your mark is not final."


def _add_judgement(part: Part, question: Question, rubric: Rubric, answer: StoredAnswer) -> None:
    judgement, part.comment = answer.judgement, answer.judgement.comment
    if answer.awaits:  # its items were given to an earlier attempt
        return
    part.items, part.extra_credit = rubric.applied(judgement.items), judgement.extra_credit
    if part.items and judgement.typed_mark is not None:
        part.adjustment = round(
            judgement.typed_mark - (rubric.mark(judgement.items, question.points) or 0), 6
        )


def _digest(content: bytes, *values: object) -> str:
    return hashlib.sha256(content + repr(values).encode()).hexdigest()[:24]


def page_path(coursework: Coursework, student: str) -> Path:
    """Named after a notebook, as `nbgrader release_feedback` expects."""
    return coursework.feedback(student) / f"{coursework.assignment.masters[0].name}.html"


def refresh_feedback(coursework: Coursework, students: Collection[str] | None = None) -> dict[str, Path]:
    """Bring the graded students' pages up to date, and return where they are."""
    classroom, paths = coursework.classroom, dict[str, Path]()
    if coursework.is_imported:
        return paths
    with classroom.locked(), classroom.gradebook() as gradebook:
        marks = Marks(coursework, gradebook, Roster(classroom))
        pages = FeedbackPages(marks)
        for outcome in map(marks.outcome, coursework.students() if students is None else students):
            if outcome.result:
                pages.write(outcome)
                paths[outcome.student] = page_path(coursework, outcome.student)
    return paths
