"""`autograder export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.common import ClassFolder, Name, command, open_coursework, say, say_list
from autograder.cli.roster import show_unmatched
from course.errors import CourseError

if TYPE_CHECKING:
    from autograder.classroom.export.exporting import Export

# What to run for each status that stops an export, by the status's name.
REMEDIES = {
    "NOT_ENTERED": ["adjust {} ID POINTS --why TEXT"],
    "UNCOLLECTED": ["grade {} NEWER.zip"],
    "AWAITED": ["grade {} NEWER.zip"],
    "UNTIMED": ["export {} --into WORKSHEET.csv", "attempts {} ID --at TIME"],
    "UNGRADED": ["grade {}"],
    "UNREADABLE": ["grade {} MENDED.ipynb --student ID", "adjust {} ID POINTS --why TEXT"],
    "UNMARKED": ["mark {}"],
}


def export(
    name: Name,
    into: Annotated[
        Path | None, typer.Option(metavar="LMS.csv", help="The grade file that you downloaded.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT.csv", help="Where its filled copy goes.", show_default="the class's exports/"
        ),
    ] = None,
    class_folder: ClassFolder = Path(),
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column to fill.", show_default="the assignment's")
    ] = None,
    scale: Annotated[bool, typer.Option("--scale", help="Scale marks to the column's maximum.")] = False,
    partial: Annotated[
        bool,
        typer.Option("--partial", help="Export what is settled, and leave the others' cells as they are."),
    ] = False,
) -> None:
    """Fill one column of the LMS's grade file, and write the feedback zip and the tables."""
    from autograder.classroom.export.exporting import export_marks

    if not into and (out or column or scale):
        raise CourseError("Give the LMS's grade file with --into: --out, --column and --scale are about it.")
    if out and out.is_dir():
        raise CourseError(f"{out} is a folder. Give --out a file's name, such as {out / f'{name}.csv'}.")
    with open_coursework(class_folder, name, imported=True) as coursework:
        done = export_marks(coursework, into, out, heading=column, scale=scale, partial=partial)
        if done.written:
            _show_settled(done)
        _show_open(done)
    if not done.written:
        raise CourseError(
            "Nothing was exported. Settle the above, or pass --partial to leave their cells as they are."
        )
    marked = sum(outcome.mark is not None for outcome in done.outcomes)
    say(f"{name}: marks for {marked} of {len(done.outcomes)} students.")
    for what, path in done.written.items():
        say(f"{what}: {path}")
    if not into:
        say(f"For a grade file to upload: {command(coursework.classroom, f'export {name} --into LMS.csv')}")
    if done.to_come:
        say(f"The totals do not yet include {', '.join(done.to_come)}.")


def _show_open(done: "Export") -> None:
    from autograder.classroom.term.outcomes import Status

    classroom, name, label = done.marks.coursework.classroom, done.marks.name, done.roster.label
    show_unmatched(done.marks.coursework)
    if done.column and done.column.unpaired:
        say_list(
            "Handed in, but matched to no row",
            map(label, done.column.unpaired),
            f"Update the class with `{command(classroom, 'roster LMS.csv')}`. If one is still listed:\n"
            f"  {command(classroom, f'match {name} ID STUDENT')}   (or --nobody in place of STUDENT)",
        )
    for status in (status for status in Status if status.is_open):
        lines = [
            f"{label(o.student)}: {o.remark}".removesuffix(": ") for o in done.outcomes if o.status is status
        ]
        remedies = [command(classroom, words.format(name)) for words in REMEDIES.get(status.name, [])]
        say_list(status.heading, lines, f"Run: {'   or: '.join(remedies)}" if remedies else "")


def _show_settled(done: "Export") -> None:
    from autograder.classroom.term.outcomes import Status
    from autograder.classroom.wording import number

    marks, label = done.marks, done.roster.label
    for status in (status for status in Status if not status.is_open):
        ordinary = status in (Status.MARKED, Status.IMPORTED, Status.NO_PROJECT)
        lines = [
            f"{label(o.student)}: {'cell left as it was' if o.mark is None else number(o.mark)}"
            + (f" ({o.remark})" if o.remark else "")
            for o in done.outcomes
            if o.status is status and (o.remark or not ordinary)
        ]
        say_list("Note" if status is Status.MARKED else status.heading, lines)
    say_list(
        "Marks that the file had, now changed",
        (f"{label(s)}: {a} -> {b}" for s, (a, b) in done.overwritten.items()),
    )
    if done.column:
        say_list(
            "Handed in, but not in this file",
            (label(s) for s in done.column.without_row if s not in done.column.unpaired),
        )
        if any("".join(row).strip() for row in done.column.file.sheet.rows[: done.column.file.header]):
            say("The file has rows above its header. They are kept, but an LMS will want them removed.")
    if not marks.due and any(o.receipt and o.receipt.handed_in for o in done.outcomes):
        set_due = command(marks.coursework.classroom, f"due {marks.name} TIME")
        say(f"No due time is set, so no time counted as late: {set_due}")
