"""`autograder mark`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.common import ClassFolder, Why, open_class, say
from course.core.errors import CourseError
from course.tools.shared.commands import Browser, Port


def mark(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="The assignment.", show_default="the first to await marks"),
    ] = None,
    class_folder: ClassFolder = Path(),
    why: Why = "",
    port: Port = 8890,
    browser: Browser = True,
) -> None:
    """Open formgrader on the written answers, with the rubric beside them."""
    from autograder.classroom.marking.server import serve
    from autograder.classroom.term.marking_queue import marking_queue

    with open_class(class_folder) as classroom, classroom.gradebook() as gradebook:
        graded = {
            each: marking_queue(classroom.coursework(each), gradebook)
            for each in ([name] if name else classroom.assignment_names())
        }
    waiting = {each: sum(notebooks.values()) for each, notebooks in graded.items() if notebooks}
    if not waiting:
        raise CourseError(
            f"Nothing is graded yet. Start with: autograder grade {name or 'NAME'} DOWNLOAD.zip"
        )
    counted = sorted(waiting, key=lambda each: each in classroom.settings.practice)
    name = next((each for each in counted if waiting[each]), max(waiting))
    say(f"{name}: {waiting[name]} of {len(graded[name])} submissions await marks.")
    announce = lambda address: say(f"Leaving a box saves it. Ctrl-C stops the server.\n{address}")
    reason = "marked in formgrader" + (f": {why}" if why else "")
    serve(classroom.coursework(name), port=port, browser=browser, reason=reason, announce=announce)
