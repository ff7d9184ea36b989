"""The `autograder` command: one file a job. Each subcommand imports nbgrader only when it runs."""

import gc
import sys
from collections.abc import Callable

import typer

from autograder.cli.appeals import adjust, log, project
from autograder.cli.deadlines import attempts, due, extend
from autograder.cli.demo import demo
from autograder.cli.export import export
from autograder.cli.grade import grade
from autograder.cli.init import init
from autograder.cli.mark import mark
from autograder.cli.report import report
from autograder.cli.roster import match, roster
from course.cli.common import Commands

app = typer.Typer(
    cls=Commands,
    help="Grade nbgrader assignments: student code in a sandbox, tests in a trusted process.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def start_quickly() -> None:
    # Much of nbgrader's import goes to jsonschema's optional parser for IRIs, which no notebook needs,
    # and to collections that find no garbage.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)


PANELS: dict[str, list[Callable[..., None]]] = {
    "To start": [demo, init],
    "For each homework": [grade, mark, export, report],
    "When needed": [due, extend, roster, match, attempts, adjust, project, log],
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
