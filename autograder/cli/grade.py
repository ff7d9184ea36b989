"""`autograder grade`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from autograder.cli.common import (
    ClassFolder,
    Name,
    NoSandbox,
    RosterFile,
    Why,
    command,
    console,
    open_coursework,
    say,
    say_list,
)
from autograder.cli.roster import enrol, show_unmatched
from autograder.engine.sandbox import confinement
from course.errors import CourseError

if TYPE_CHECKING:
    from autograder.classroom.store.folder import Coursework


def grade(
    name: Name,
    submissions: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SUBMISSIONS]",
            help="The LMS's zip, a folder with one subfolder a student, or one --student's file.",
            show_default=False,
        ),
    ] = None,
    class_folder: ClassFolder = Path(),
    student: Annotated[list[str] | None, typer.Option(metavar="ID", help="Grade only this student.")] = None,
    roster: RosterFile = None,
    why: Why = "",
    force: Annotated[
        bool,
        typer.Option("--force", help="Grade even what is unchanged, and take a download that looks wrong."),
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Submissions at once.", show_default="one a core")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Collect submissions, grade what is new or changed, and write feedback."""
    from autograder.classroom.intake.collecting import retry_unmatched, unmatched
    from autograder.classroom.intake.roster import Roster
    from autograder.classroom.term.appeals import keep_other_students_marks
    from autograder.lms.recognition import read_grade_file

    with open_coursework(class_folder, name) as coursework:
        classroom = coursework.classroom
        if not (no_sandbox or scheduler):
            confinement.require()
        if roster:
            enrol(classroom, read_grade_file(roster))
        if submissions:
            _collect(coursework, submissions, student or [], why, force)
        retry_unmatched(coursework)
        chosen = sorted({Roster(classroom).find(each).id for each in student}) if student else None
        if coursework.students():
            options = {"force": force, "jobs": jobs, "scheduler": scheduler, "sandbox": not no_sandbox}
            _grade_and_show(coursework, students=chosen, why=why, **options)
        elif not unmatched(coursework):
            raise CourseError(
                f"Nobody has handed in {name} yet. Give the submissions: autograder grade {name} DOWNLOAD.zip"
            )
        if chosen and not submissions:
            keep_other_students_marks(coursework)
        show_unmatched(coursework)


def _collect(coursework: "Coursework", source: Path, students: list[str], why: str, force: bool) -> None:
    from autograder.classroom.intake.attempts import substitute
    from autograder.classroom.intake.collecting import collect
    from autograder.classroom.intake.roster import Roster

    if len(students) == 1 and source.suffix.lower() == ".ipynb":
        return substitute(coursework, Roster(coursework.classroom).find(students[0]).id, source, why)
    collected = collect(coursework, source, force=force)
    kind = "a folder a student" if collected.source == "folder" else f"from {collected.source.capitalize()}"
    say(
        f"{source.name} ({kind}): work from {collected.students}, of which {len(collected.new)} new and matched."
    )
    say_list("Not taken in, since nothing says whose they are", collected.loose)


def _grade_and_show(coursework: "Coursework", **options: Any) -> None:
    """Grade behind a progress bar, and print the closing table."""
    from autograder.classroom.feedback import refresh_feedback
    from autograder.classroom.grading import grade_class
    from autograder.cli.closing import show_results

    classroom, name = coursework.classroom, coursework.name
    columns = TextColumn("Grading"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    screen = console()
    with Progress(
        *columns, console=screen, transient=True, disable=not screen.is_terminal, refresh_per_second=4
    ) as bar:
        task = bar.add_task(name, total=None)
        progress = lambda done, total: bar.update(task, completed=done, total=total)
        try:
            summary = grade_class(coursework, progress=progress, **options)
        except KeyboardInterrupt:
            bar.stop()
            say(f"Stopped. What was graded is kept. To go on: {command(classroom, f'grade {name}')}")
            raise
    refresh_feedback(coursework, summary.graded + summary.unchanged)
    show_results(coursework, summary)
