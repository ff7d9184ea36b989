"""Where each student stands on one assignment: a mark that counts, or the reason why there is none."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum

from nbgrader import api

from autograder.classroom.grading import files_fingerprint, tests_fingerprint
from autograder.classroom.intake.attempts import counting, set_aside
from autograder.classroom.intake.collecting import unmatched
from autograder.classroom.intake.matching import match
from autograder.classroom.intake.roster import Roster
from autograder.classroom.store.folder import Classroom
from autograder.classroom.store.gradebook import standing
from autograder.classroom.store.history import question_name
from autograder.classroom.store.records import read_record
from autograder.classroom.term.decisions import read_decisions
from autograder.classroom.term.lateness import deadline, lateness
from autograder.lms.receipts import Receipt
from autograder.results import Result


class Status(Enum):
    MARKED = "marked"
    LATE = "late"
    SET = "set by the staff"
    MISSING = "nothing handed in"
    # No mark, and none is owed now.
    EXTENDED = "extension still running"
    EXCUSED = "excused"
    REPLACED = "replaced by the project"
    NO_PROJECT = "no approved project"
    # No mark until a person acts.
    UNMATCHED = "may own unmatched work"
    UNCOLLECTED = "newest attempt not collected"
    UNTIMED = "time unknown until exported into Moodle's worksheet"
    UNGRADED = "not graded"
    UNREADABLE = "unreadable"
    UNMARKED = "awaits marking"
    DOUBTFUL = "needs a decision"

    @property
    def heading(self) -> str:
        return self.value[0].upper() + self.value[1:]

    @property
    def is_open(self) -> bool:
        return list(Status).index(self) >= list(Status).index(Status.UNMATCHED)


@dataclass
class Outcome:
    student: str
    status: Status = Status.MARKED
    mark: float | None = None
    remark: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)  # by question
    result: Result | None = None
    receipt: Receipt | None = None

    @property
    def earned(self) -> float:
        """The questions' marks so far, before any penalty."""
        return sum(score or 0.0 for score in self.scores.values())

    @property
    def explanation(self) -> str:
        return f"{self.status.value}: {self.remark}" if self.remark else self.status.value


Verdict = tuple[Status, float | None, str]  # with the mark, and a remark


def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


class Marks:
    """One assignment's outcomes, worked out afresh from the gradebook, the settings and the decisions."""

    def __init__(self, classroom: Classroom, gradebook: api.Gradebook, roster: Roster, name: str) -> None:
        self.classroom, self.gradebook, self.name = classroom, gradebook, name
        self.assignment = classroom.assignment(name)
        self.questions = {
            question_name((master.name, cell.name), name): cell.points
            for master in self.assignment.masters
            for cell in master.cells
            if cell.points is not None
        }
        self.points = sum(self.questions.values())
        self.due = due_time(classroom, gradebook, name)
        self.unmatched = unmatched(classroom, name)
        self._claimed = {p.id for held in self.unmatched for p in match(roster, held.receipt).candidates}
        self._decisions = read_decisions(classroom)
        self._rulings = self._decisions.on(name)
        self._tests = tests_fingerprint(classroom, self.assignment)
        self._out_of_range = self._marks_out_of_range()

    def _marks_out_of_range(self) -> dict[str, list[str]]:
        """nbgrader stores any number, and a question's points can be lowered after it is marked."""
        rows = (
            self.gradebook.db.query(
                api.SubmittedAssignment.student_id,
                api.Notebook.name,
                api.BaseCell.name,
                api.Grade.manual_score,
            )
            .select_from(api.Grade)
            .join(api.SubmittedNotebook, api.SubmittedNotebook.id == api.Grade.notebook_id)
            .join(api.SubmittedAssignment)
            .join(api.Assignment)
            .join(api.BaseCell, api.BaseCell.id == api.Grade.cell_id)
            .join(api.Notebook, api.Notebook.id == api.SubmittedNotebook.notebook_id)
            .filter(api.Assignment.name == self.name, api.Grade.manual_score.is_not(None))
        )
        faults = defaultdict(list)
        for student, notebook, cell, score in rows:
            question = question_name((notebook, cell), self.name)
            if not 0 <= score <= (points := self.questions.get(question, score)):
                faults[student].append(f"{question} has {number(score)} of {number(points)}")
        return faults

    def outcome(self, student: str) -> Outcome:
        outcome, attempt = Outcome(student), counting(self.classroom, self.name, student)
        files = tests = ""
        if attempt:
            outcome.receipt = attempt.receipt
            files = files_fingerprint(self.classroom, self.name, student)
            record = read_record(self.classroom, self.name, student)
            scores = standing(self.gradebook, self.name, student).scores
            graded_files, _, tests = record.fingerprint.partition(" ") if record else ("", "", "")
            # A record with no fingerprint and a flag is the grader's own failure, which a person may mark.
            if record and scores and (graded_files == files or (not graded_files and record.result.flags)):
                named = {question_name(key, self.name): score for key, score in scores.items()}
                outcome.result, outcome.scores = record.result, {q: named.get(q) for q in self.questions}
        outcome.status, outcome.mark, outcome.remark = (
            self._ruled(outcome, files) or self._absent(outcome) or self._handed_in(outcome, tests)
        )
        return outcome

    def _ruled(self, outcome: Outcome, files: str) -> Verdict | None:
        student, is_project = outcome.student, self.name == self.classroom.settings.project
        if student in self._rulings.excused:
            return Status.EXCUSED, None, ""
        if self._decisions.projects.get(student) == self.name:
            return Status.REPLACED, None, ""
        if is_project and student not in self._decisions.projects:
            return Status.NO_PROJECT, None, "one was handed in" if outcome.receipt else ""
        if ruling := self._rulings.marks.get(student):
            if ruling.files == files:
                return Status.SET, ruling.points, ""
            return Status.DOUBTFUL, None, "the whole mark was set before this attempt came: `adjust` it again"
        if student in self._claimed:
            return Status.UNMATCHED, None, ""
        return None

    def _absent(self, outcome: Outcome) -> Verdict | None:
        if outcome.receipt:
            return None
        settings, extension = self.classroom.settings, self._rulings.extensions.get(outcome.student)
        if extension and (limit := deadline(settings, self.due, extension)) and limit > datetime.now(UTC):
            return Status.EXTENDED, None, f"until {settings.show(limit)}"
        if self.unmatched:
            return Status.MISSING, None, "no zero until all work is matched"
        return Status.MISSING, 0.0, ""

    def _handed_in(self, outcome: Outcome, tests: str) -> Verdict:
        assert outcome.receipt
        settings, extension = self.classroom.settings, self._rulings.extensions.get(outcome.student)
        late = lateness(settings, self.due, extension, outcome.receipt)
        penalty, remarks = late.penalty(settings), [late.remark]
        if penalty is None and outcome.receipt.handed_in:
            return Status.DOUBTFUL, None, f"to count the days late, set {self.name}'s due time with `due`"
        if penalty is None:
            return Status.DOUBTFUL, None, "Canvas says LATE but not when: give the time with `attempts --at`"
        if self.due and outcome.receipt.source == "moodle" and not outcome.receipt.handed_in:
            return Status.UNTIMED, None, ""
        if penalty and self._has_punctual_attempt(outcome.student):
            remarks.append("an earlier attempt was on time")
        if penalty < 1:
            if fault := self._fault(outcome, tests):
                return fault
            if tests not in ("", self._tests):
                remarks.append("not regraded with the changed tests")
            if penalty:
                remarks.append(f"{number(penalty * self.points)} points off")
        mark = 0.0 if penalty == 1 else max(0.0, outcome.earned - penalty * self.points)
        return Status.MARKED if late.days == 0 else Status.LATE, mark, "; ".join(filter(None, remarks))

    def _has_punctual_attempt(self, student: str) -> bool:
        extension = self._rulings.extensions.get(student)
        receipts = [kept.receipt for kept in set_aside(self.classroom, self.name, student)]
        known = [receipt for receipt in receipts if receipt.handed_in or receipt.source == "canvas"]
        return any(lateness(self.classroom.settings, self.due, extension, r).days == 0 for r in known)

    def _fault(self, outcome: Outcome, tests: str) -> Verdict | None:
        awaited = [question for question, score in outcome.scores.items() if score is None]
        if outcome.result is None:
            return Status.UNGRADED, None, ""
        unseen = len(self.questions) > len(outcome.result.marks)  # a question was added
        if tests not in ("", self._tests) and (unseen or self._rulings.regraded_singly != self._tests):
            return Status.UNGRADED, None, "the tests or settings have changed since"
        if awaited and outcome.result.flags:
            return Status.UNREADABLE, None, " ".join(outcome.result.flags)
        if awaited:
            return Status.UNMARKED, None, ", ".join(awaited)
        if faults := self._out_of_range.get(outcome.student):
            return Status.DOUBTFUL, None, "; ".join(faults)
        return None


def due_time(classroom: Classroom, gradebook: api.Gradebook, name: str) -> datetime | None:
    """The settings' due time, or else one that was typed into formgrader, which keeps it in UTC."""
    stored = gradebook.db.query(api.Assignment.duedate).filter(api.Assignment.name == name).scalar()
    return classroom.settings.due.get(name) or (stored and stored.replace(tzinfo=UTC))
