"""Works out an assignment's marks, and writes them only if none is in doubt."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.export import tables
from autograder.classroom.export.column import Column
from autograder.classroom.export.feedback_zip import feedback_zip
from autograder.classroom.intake.roster import Roster
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.history import log_exported, log_outside_changes
from autograder.classroom.term.appeals import editing_decisions
from autograder.classroom.term.outcomes import Marks, Status, StudentOutcome
from autograder.classroom.term.totals import term_totals
from autograder.classroom.wording import number
from course.errors import CourseError
from course.storage.files import write


@dataclass
class Export:
    roster: Roster
    marks: Marks
    outcomes: list[StudentOutcome]
    column: Column | None
    overwritten: dict[str, tuple[str, str]] = field(default_factory=dict)
    to_come: list[str] = field(default_factory=list)  # homeworks that the totals still lack
    written: dict[str, Path] = field(default_factory=dict)  # by what each is; empty if the export stopped

    @property
    def has_unmatched_work(self) -> bool:
        """Whether some work may belong to a student who seems to have handed in none."""
        return bool(self.marks.unmatched or (self.column and self.column.unpaired))

    @property
    def is_open(self) -> bool:
        return self.has_unmatched_work or any(outcome.status.is_open for outcome in self.outcomes)


def export_marks(
    coursework: Coursework,
    into: Path | None = None,
    out: Path | None = None,
    *,
    heading: str | None = None,
    scale: bool = False,
    partial: bool = False,
) -> Export:
    """With `partial`, what is settled is written, and the others' cells stay as they were."""
    classroom, name = coursework.classroom, coursework.name
    with classroom.locked(), classroom.gradebook() as gradebook:
        roster, uncollected = Roster(classroom), set()
        column = Column(coursework, roster, into, heading) if into else None
        if column:
            uncollected = column.note_times()
            with editing_decisions(classroom) as decisions:
                elsewhere = set(decisions.on(name).excused) - column.rows.keys()
                decisions.on(name).excused = sorted(elsewhere | column.excused())
        marks = Marks(coursework, gradebook, roster)
        if not marks.has_begun:
            raise CourseError(
                f"Nobody has handed in {name} yet. Start with: autograder grade {name} DOWNLOAD.zip"
            )
        factor = column.scale(marks.points, scale) if column else 1.0
        students = (
            column.rows if column else [person.id for person in roster.people.values() if not person.left]
        )
        export = Export(roster, marks, [marks.outcome(student) for student in students], column)
        if column:
            for outcome in export.outcomes:
                _check_against_file(outcome, column, uncollected)
        if partial or not export.is_open:
            _write(export, out, factor)
        return export


def _check_against_file(outcome: StudentOutcome, column: Column, uncollected: set[str]) -> None:
    """Withhold a mark where the LMS's file knows of work that the class does not have."""
    is_missing = outcome.status is Status.MISSING
    if is_missing and column.unpaired:
        outcome.mark, outcome.remark = None, "no zero until all work is matched"
    elif outcome.student in uncollected and (is_missing or outcome.status in (Status.MARKED, Status.LATE)):
        outcome.status, outcome.mark, outcome.remark = Status.UNCOLLECTED, None, ""
    elif is_missing and (earlier := column.earlier_mark(outcome.student)):
        outcome.status, outcome.mark = Status.DOUBTFUL, None
        outcome.remark = (
            f"no work was collected, but the file has {number(earlier)}: set a mark with `adjust`"
        )


def _write(export: Export, out: Path | None, factor: float) -> None:
    marks = export.marks
    coursework, gradebook, name = marks.coursework, marks.gradebook, marks.name
    classroom = coursework.classroom
    folder = classroom.root / "exports"
    term = term_totals(classroom, gradebook, export.roster)
    export.to_come = term.to_come
    files = {
        "Feedback to upload": (folder / name / f"{name}-feedback.zip", feedback_zip(marks, export.outcomes)),
        "Marks by question": (
            folder / name / f"{name}-by-question.csv",
            tables.by_question(marks, export.roster, export.outcomes),
        ),
        "Term totals": (folder / "totals.csv", tables.totals(term)),
    }
    if coursework.is_imported:
        del files["Feedback to upload"]
    grades = folder / name / f"{name}-grades.csv"
    if export.column:
        export.overwritten = export.column.fill(export.outcomes, factor)
        files = {"Grades to upload": (out or grades, export.column.file.sheet.to_bytes())} | files
    else:
        grades.unlink(missing_ok=True)  # an earlier export's marks must not go up with newer feedback
    for what, (path, content) in files.items():
        write(path, content)
        export.written[what] = path
    for outcome in export.outcomes:
        if outcome.result:
            log_outside_changes(coursework, gradebook, outcome.student)
        if outcome.mark is not None:
            log_exported(coursework, outcome.student, outcome.mark, f"exported as {outcome.explanation}")
