"""Results as a table."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from course.core.arrays import to_host
from course.plots.canvas import show_html


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Show rows under a header. Floats get four digits; pass text for any other format.

    Args:
        header: the title of each column.
        rows: the cells of each row.

    Example:
        >>> course.plots.table(["Method", "Steps"], [["Newton", 6], ["FISTA", 1200]])
    """
    lines = [list(header), *([_text(to_host(cell)) for cell in row] for row in rows)]
    head, *body = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line)
        for tag, line in zip(["th"] + ["td"] * (len(lines) - 1), lines, strict=True)
    )
    html = f"<thead><tr>{head}</tr></thead><tbody>{''.join(f'<tr>{row}</tr>' for row in body)}</tbody>"
    show_html(f'<table class="course-table">{html}</table>', "\n".join(map(" | ".join, lines)))


def _text(cell: Any) -> str:
    if hasattr(cell, "item"):
        cell = cell.item()
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return str(cell)
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:.4g}"
