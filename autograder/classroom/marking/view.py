"""What a marker sees of a submission."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from autograder.classroom.store.folder import Coursework
from autograder.engine.notebooks.loading import HEADING
from course.checks.notebooks.master import Master, Role
from course.tools.staff.publishing.markdown import coloured, to_html

RUBRIC_HEADING = re.compile(r"^## +`?(.+?)`?\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Guide:
    """For one question, as HTML."""

    rubric: str
    model: str


def guides(coursework: Coursework, master: Master) -> tuple[str, dict[str, Guide]]:
    """The rubric's opening advice, and a guide for each question that a person marks."""
    path = coursework.folder("private") / "rubric.md"
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
    opening, *parts = RUBRIC_HEADING.split(text)
    rubrics = dict(zip(parts[::2], parts[1::2], strict=True))
    found = {}
    for cell in master.cells:
        if cell.points is not None and cell.role is not Role.TEST:
            model = (coloured if cell.is_code else to_html)(cell.source) if cell.role is Role.ANSWER else ""
            found[cell.name] = Guide(to_html(rubrics.get(cell.name, "")), model)
    return to_html(HEADING.sub("", opening)), found


def parts_to_mark(cells: list[Any], master: Master, awaited: Collection[str]) -> list[Any]:
    """The cells under each heading that has a written question, or a test that awaits a person."""
    if not any(master.having(Role.TEST)):
        return cells
    written = {cell.name for cell in master.cells if cell.points is not None and cell.role is not Role.TEST}
    # Only the master's headings divide it: under a student's own may come the rest of an answer.
    openers = {c.source for c in master.having(Role.GIVEN) if not c.is_code and HEADING.search(c.source)}
    parts: list[list[Any]] = [[]]
    for cell in cells:
        if cell.source in openers:
            parts.append([])
        parts[-1].append(cell)
    wanted = lambda cell: cell.get("id") == "notice" or grade_id(cell) in {*written, *awaited}
    return [cell for part in parts if any(map(wanted, part)) for cell in part] or cells


def grade_id(cell: Any) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")
