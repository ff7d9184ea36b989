"""Puts a student's questions, answers, marks, hints and comments on one offline page."""

import hashlib
from collections.abc import Collection
from functools import cache
from pathlib import Path

from autograder.classroom.feedback.sections import ANSWER_EDGE, Part, Sections, tally
from autograder.classroom.feedback.work import Work
from autograder.classroom.grading import tests_fingerprint
from autograder.classroom.intake.roster import Roster
from autograder.classroom.pages.rendering import render
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import StoredMarks
from autograder.classroom.store.judgements import Judgements, StoredAnswer
from autograder.classroom.store.questions import Question, questions
from autograder.classroom.store.records import read_record
from autograder.classroom.store.rubric import Rubric
from autograder.classroom.store.submissions import TIMESTAMP
from autograder.classroom.term.outcomes import Marks, Status, StudentOutcome
from autograder.classroom.wording import number
from autograder.results import Result
from course.tools.shared.files import write

# Setting the answers' formulas is most of a page's cost. So a page starts with digests of what it was made
# from, and a newer page takes the answers over from it for as long as only marks and comments change.
DIGESTS = "<!-- {} {} -->\n"
NOT_COUNTED = {
    Status.EXCUSED: "You are excused from this assignment, so it does not count.",
    Status.REPLACED: "Your project counts in place of this homework.",
    Status.NO_PROJECT: "This project has not been approved in place of a homework, so it does not count.",
}


class FeedbackPages:
    """Writes the pages of one assignment. What they share is read once."""

    def __init__(self, marks: Marks) -> None:
        self._marks, self._coursework = marks, marks.coursework
        self._questions = questions(marks.assignment)
        self._sections = Sections(self._questions, marks.assignment.data)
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
        of_answers = _digest(coursework.record(student).read_bytes(), self._tests, _code_digest())
        is_final = outcome.mark is not None or outcome.status in NOT_COUNTED
        marked = [part[2:] for part in parts]  # all that the record does not hold
        digests = DIGESTS.format(of_answers, _digest(b"", name, notice, is_final, marked)).encode()
        earlier = path.read_bytes() if path.is_file() else b""
        if earlier.startswith(digests):
            return earlier
        kept = earlier.split(ANSWER_EDGE)[1::2] if earlier.startswith(f"<!-- {of_answers} ".encode()) else []
        answers = kept if len(kept) == len(parts) else self._answers(student)
        rows, sections = self._sections.render(parts, answers, is_final)
        frame = render(
            "feedback.html",
            assignment=coursework.name,
            student=f"{name} ({student})" if name and name != student else student,
            result=result,
            rows=rows,
            whole=tally(parts),
            notice=notice,
            is_final=is_final,
        )
        page = digests + frame.replace(b"<!--sections-->", sections)
        write(path, page)
        if not kept and (stamp := coursework.autograded(student) / TIMESTAMP).is_file():
            write(path.with_name(TIMESTAMP), stamp.read_bytes())
        return page

    def _answers(self, student: str) -> list[bytes]:
        record = read_record(self._coursework, student)
        assert record
        work = Work(self._coursework, student, record.result, record.fingerprint.endswith(self._tests))
        return [work.html(question).encode(errors="replace") for question in self._questions]

    def _parts(self, student: str, result: Result, stored: StoredMarks) -> list[Part]:
        errors = {(answer.notebook, answer.name): answer.error for answer in result.answers}
        marks = {(mark.notebook, mark.name): mark for mark in result.marks}
        judged, parts = self._judged.get(student, {}), list[Part]()
        for question in self._questions:
            key = question.key
            is_overridden = key in stored.by_hand and question.is_test
            score, comment = stored.scores.get(key), stored.comments.get(key, "")
            part = Part(errors.get(key, ""), marks.get(key), score, is_overridden, comment)
            if question.name in judged:
                part = _with_judgement(part, question, *judged[question.name])
                if question.is_test and question.comment_cell:
                    parts[-1] = parts[-1]._replace(
                        comment=""
                    )  # it is the test's, which shows it item by item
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


def _with_judgement(part: Part, question: Question, rubric: Rubric, answer: StoredAnswer) -> Part:
    judgement = answer.judgement
    if answer.awaits:  # its items were given to an earlier attempt
        return part._replace(comment=judgement.comment)
    items, adjustment = tuple(rubric.applied(judgement.items)), 0.0
    if items and judgement.typed_mark is not None:
        adjustment = round(judgement.typed_mark - (rubric.mark(judgement.items, question.points) or 0), 6)
    return part._replace(
        comment=judgement.comment, items=items, adjustment=adjustment, extra_credit=judgement.extra_credit
    )


def _digest(content: bytes, *values: object) -> str:
    return hashlib.sha256(content + repr(values).encode()).hexdigest()[:24]


@cache
def _code_digest() -> str:
    """Changes with the code and templates that make a page, so that a new release writes its pages anew."""
    here = Path(__file__).parent
    files = sorted(path for folder in (here, here.with_name("pages")) for path in folder.glob("*.*"))
    return _digest(b"".join(path.read_bytes() for path in files))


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
