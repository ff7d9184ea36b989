"""What the commands share: how a fault is shown, and the options of a server."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from course.errors import CourseError

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to try first.")]
Browser = Annotated[bool, typer.Option(help="Open a browser, besides printing the address.")]


class Commands(TyperGroup):
    """Shows a fault that the user can mend as one line, with no traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except CourseError as error:
            message = str(error)
        except OSError as error:
            if error.filename is None:
                raise
            message = f"Cannot use {error.filename}: {error.strerror}. Check the path and its permissions."
        typer.echo(message, err=True)
        raise typer.Exit(1)


def new_app(summary: str) -> typer.Typer:
    return typer.Typer(
        cls=Commands, help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
