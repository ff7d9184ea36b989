"""A cell of a submitted notebook, however an editor saved it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Cell:
    cell_type: str
    source: str
    grade_id: str | None = None
    ids: tuple[str, ...] = ()
    attachments: dict[str, Any] = field(default_factory=dict)


def _field(holder: dict[str, Any], key: str, kind: type) -> Any:
    return holder[key] if isinstance(holder.get(key), kind) else kind()


def read_cell(cell: dict[str, Any]) -> Cell:
    metadata = _field(cell, "metadata", dict)
    source = _field(cell, "source", str) or "".join(map(str, _field(cell, "source", list)))
    source = source.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    return Cell(
        cell["cell_type"] if cell.get("cell_type") in ("code", "markdown") else "raw",
        source.encode(errors="replace").decode(),  # JSON can hold half a character, which nothing else can
        _field(_field(metadata, "nbgrader", dict), "grade_id", str) or None,
        (_field(cell, "id", str), _field(metadata, "id", str)),  # Colab keeps its ids in the metadata
        _field(cell, "attachments", dict),
    )
