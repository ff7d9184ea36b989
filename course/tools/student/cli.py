"""The students' commands, which are all that a student edition has."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from course.core.device import device
from course.tools.shared.commands import Browser, Port, new_app
from course.tools.student.doctor import Finding, findings

app = new_app("Optimization for Data Science: work through the lectures, and check your homework.")


WorkingCopy = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR]", help="Your working copy.", show_default="~/optimization-notebooks"),
]
Start = Annotated[str | None, typer.Option("--open", help="A lecture or homework to open (2, s4, hw1).")]


@app.command()
def lab(folder: WorkingCopy = None, start: Start = None, port: Port = 8888, browser: Browser = True) -> None:
    """Open JupyterLab on your own copy of the lectures and homeworks. Your edits are never overwritten."""
    from course.tools.student.working_copy import edition_files

    work_in_copy(folder, edition_files(), start, port=port, browser=browser)


def work_in_copy(
    folder: Path | None, files: dict[str, bytes], start: str | None, *, port: int, browser: bool
) -> None:
    """Bring a working copy up to date with these files, and serve it."""
    from course.tools.student import working_copy

    device()
    folder = (folder or working_copy.default_folder()).resolve()
    first_visit = not (folder / working_copy.LEDGER).exists()
    notebook = working_copy.find(start, files) if start else next(iter(files), None) if first_visit else None
    changes = working_copy.update(folder, files)
    typer.echo(
        f"Your copy is in {folder}. Files added: {len(changes.added)}; updated: {len(changes.updated)}."
    )
    for yours, newer in changes.beside.items():
        typer.echo(f"Kept your {yours.relative_to(folder)}. See what is new in {newer.name}, beside it.")
    typer.echo("Leave this window open while you work. To stop, save and choose File > Shut Down.")

    from course.tools.student.lab import open_lab

    open_lab(folder, notebook, port=port, browser=browser)


@app.command()
def check(
    notebook: Annotated[Path, typer.Argument(help="A homework's name (hw1), or the path of its notebook.")],
    timeout: Annotated[int, typer.Option(min=1, help="Seconds that one cell may take.")] = 30,
) -> None:
    """Run a homework's visible checks from a fresh start. Exit 1 if any fails."""
    from course.tools.student.check import check_notebook
    from course.tools.student.working_copy import find_homework

    path, console = find_homework(notebook).absolute(), Console(soft_wrap=True, highlight=False)

    def say(label: str, style: str, words: str) -> None:
        console.print(Text.assemble((label, style), " ", indent(words, " " * 5).lstrip()))

    saved = datetime.fromtimestamp(path.stat().st_mtime)
    with console.status(Text(f"Running {path.name} as the grader will")):
        report = check_notebook(path, timeout)
    console.print(Text(f"Checked {path}, as saved at {saved:%H:%M:%S on %d %b}."))
    for note in report.notes:
        say("note", "blue", note)
    for task, failure in report.failures.items():
        if failure:
            say("FAIL", "bold red", failure)
        else:
            say("pass", "green", task)
    for question in report.unanswered:
        say("TODO", "bold magenta", f"{question}: type your answer in the cell that asks for it.")
    passed = sum(not failure for failure in report.failures.values())
    console.print(f"{passed} of {len(report.failures)} tasks pass their visible checks.", end=" ")
    if passed < len(report.failures):
        console.print("Mend the others, save, and check again.")
        raise typer.Exit(1)
    console.print("Finish the written answers, and save." if report.unanswered else "Hand in that file.")


@app.command()
def doctor() -> None:
    """Say which device is in use and why, and what is missing."""
    show(findings())


def show(found: Iterable[Finding]) -> None:
    device()
    healthy = True
    for finding in found:
        typer.secho(f"{finding.subject:<9} {finding.text}", fg="red" if finding.is_fault else None)
        healthy &= not finding.is_fault
    raise typer.Exit(0 if healthy else 1)
