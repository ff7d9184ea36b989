"""Replaces a class's copy of an assignment, and remembers the versions that students may still hold.

An update moves three folders, which no one rename can do. So it is first written whole into `.update/NAME/`,
and from then on any command that opens the class finishes it. Old tests thus never meet a new notebook.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from course.checks.notebooks.master import Assignment
from course.checks.notebooks.matching import squeezed
from course.tools.shared.files import files_in, write

PENDING = ".update"
DRAFT = ".draft"
COPIED = ("private", "source")  # `release` is made from the source afterwards


def next_numbered(folder: Path) -> Path:
    """The first of `folder/1`, `folder/2` and so on that is past all those in use."""
    folder.mkdir(parents=True, exist_ok=True)
    numbers = [int(each.name) for each in folder.iterdir() if each.name.isdecimal()]
    return folder / str(max(numbers, default=0) + 1)


def empty_draft(root: Path) -> Path:
    """A folder in which to prepare what one rename then puts in its place."""
    shutil.rmtree(root / DRAFT, ignore_errors=True)
    (root / DRAFT).mkdir()
    return root / DRAFT


def _contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in files_in(folder)}


def copy_assignment(assignments: Path, root: Path, name: str) -> None:
    """What the class had under this name moves to `replaced/NAME/N/`, unless it is the same."""
    offered = {kind: _contents(assignments / kind / name) for kind in COPIED}
    if offered == {kind: _contents(root / kind / name) for kind in COPIED}:
        return
    draft = empty_draft(root)
    for kind, files in offered.items():
        for path, content in files.items():
            write(draft / name / "new" / kind / path, content)  # not copied, as the original may be read-only
    draft.rename(root / PENDING)
    finish_update(root)


def finish_update(root: Path) -> None:
    """Go on from whichever step was reached. Hold the class's lock."""
    for update in sorted((root / PENDING).glob("*")):
        name, new, ready, old = update.name, update / "new", update / "ready", update / "old"
        if new.exists():
            for kind in ("release", *COPIED):
                _move(root / kind / name, old / kind)
            new.rename(ready)  # from here on, what the class has under this name is new
        for kind in COPIED:
            _move(ready / kind, root / kind / name)
        if old.exists():
            old.rename(next_numbered(root / "replaced" / name))
    shutil.rmtree(root / PENDING, ignore_errors=True)


def _move(origin: Path, target: Path) -> None:
    if origin.exists():
        target.parent.mkdir(exist_ok=True)
        origin.rename(target)


def keep_release(root: Path, name: str) -> None:
    """Copy `release/NAME` among the replaced versions, before nbgrader writes over it."""
    release = _contents(root / "release" / name)
    if release and release not in map(_contents, (root / "replaced" / name).glob("*/release")):
        kept = next_numbered(root / "replaced" / name) / "release"
        for path, content in release.items():
            write(kept / path, content)


def note_earlier_versions(root: Path, assignment: Assignment) -> None:
    """Tell each master what students were given before, so that it is not taken for their own edits."""
    releases = [root / "release" / assignment.name, *(root / "replaced" / assignment.name).glob("*/release")]
    for master in assignment.masters:
        texts, names = (
            {squeezed(cell.released) for cell in master.cells},
            {cell.name for cell in master.cells},
        )
        for cells in _cells_of([release / f"{master.name}.ipynb" for release in releases]):
            master.earlier_texts |= {squeezed("".join(cell["source"])) for cell in cells} - texts - {""}
            had = {cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells}
            master.added_later |= names - had - {""}


def _cells_of(notebooks: list[Path]) -> Iterator[list[dict[str, Any]]]:
    for path in notebooks:
        with suppress(FileNotFoundError, ValueError, KeyError):  # a release may lack it, or be cut short
            yield json.loads(path.read_bytes())["cells"]
