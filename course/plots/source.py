"""Shows a solver's real source, so that a slide cannot drift from the code."""

import ast
import inspect
import textwrap
from typing import Any

from course.plots.canvas import show_html

SLIDE_COLUMNS = 96
CHECKS = ("@checked", "@converts_arrays")


def source_of(thing: Any) -> str:
    """The source of a function, method or class, less its argument checks and all but each docstring's summary."""
    source = textwrap.dedent(inspect.getsource(getattr(thing, "func", getattr(thing, "fget", thing))))
    lines: list[str | None] = [line.removesuffix("  # fmt: skip") for line in source.splitlines()]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and (docstring := ast.get_docstring(node)):
            literal = node.body[0]
            first, last = literal.lineno - 1, literal.end_lineno or literal.lineno
            summary = '"""' + docstring.split("\n\n")[0] + '"""'
            indent = " " * literal.col_offset
            lines[first:last] = [
                textwrap.fill(summary, SLIDE_COLUMNS, initial_indent=indent, subsequent_indent=indent),
                *[None] * (last - first - 1),
            ]
    return "\n".join(line for line in lines if line is not None and not line.lstrip().startswith(CHECKS))


def show_source(*things: Any) -> None:
    """Display the source of functions, methods or classes, highlighted."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    source = "\n\n".join(map(source_of, things))
    formatter = HtmlFormatter(
        noclasses=True, cssclass="course-source", prestyles="color:#222;background:none"
    )
    show_html(highlight(source, PythonLexer(), formatter), source)
