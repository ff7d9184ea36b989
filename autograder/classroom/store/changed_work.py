"""Which marks a new attempt puts in doubt, beyond those whose answer's text it changes."""

from pathlib import Path
from typing import Any

from autograder.classroom.pages.cells import Cell, GradedNotebook
from autograder.classroom.store.gradebook import Key
from autograder.results import Result
from course.checks.notebooks.master import Assignment, Role


def changed_work(assignment: Assignment, graded_before: Path, result: Result) -> set[Key]:
    """The questions under which a picture or an added cell differs from the attempt in `graded_before`."""
    changed = set()
    for master in assignment.masters:
        before = GradedNotebook.read(graded_before, master)
        now = GradedNotebook(result.notebooks.get(master.name, {}).get("cells", []), master)
        all_own = lambda notebook: _content([cell for cell in notebook.cells if not notebook.is_given(cell)])
        for cell in master.cells:
            if cell.points is None:
                continue
            if before.notice or now.notice:  # the work may be in another file, which is not compared
                differs = cell.role is not Role.TEST or now.is_unreadable
            elif cell.role is Role.GIVEN:  # a task may be about any part of the notebook
                differs = all_own(before) != all_own(now)
            else:
                work = [_content(notebook.work_at(cell.name)) for notebook in (before, now)]
                differs = cell.role is Role.ANSWER and work[0] != work[1]
            if differs:
                changed.add((master.name, cell.name))
    return changed


def _content(cells: list[Cell]) -> list[tuple[str, Any]]:
    return [(cell["source"], cell.get("attachments")) for cell in cells if cell["source"].strip()]
