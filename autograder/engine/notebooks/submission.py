"""Finds the notebooks among a student's files, however they were saved, named or packed."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.limits import MAX_CELLS, MAX_FILES, MEGABYTE, Limits
from course.checks.notebooks.cells import Cell, read_cell

CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "timestamp.txt")
NOT_NOTEBOOKS = {b"%PDF": "a PDF", b"PK\x03\x04": "an archive or an office document", b"<": "a web page"}
ZIP_DEPTH = 3


class Unreadable(Exception):
    """A submission that a person must look at. The message says why."""


@dataclass
class Contents:
    notebooks: dict[str, list[Cell]] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)  # would-be notebooks, and what is wrong with each
    others: dict[str, bytes] = field(default_factory=dict)


def open_files(files: Mapping[str, bytes], limits: Limits) -> Contents:
    contents = Contents()
    for name, data in _unpacked(files, limits).items():
        try:
            contents.notebooks[name] = _cells(data)
        except Unreadable as problem:
            if ".ipynb" in PurePosixPath(name.lower()).suffixes[-1:]:
                contents.broken[name] = str(problem)
            else:
                contents.others[name] = data
    return contents


def check_size(count: int, size: int, limits: Limits) -> None:
    if count > MAX_FILES:
        raise Unreadable(f"The submission has more than {MAX_FILES} files.")
    if size > limits.submission_mb * MEGABYTE:
        raise Unreadable(
            f"The submission is larger than the limit of {limits.submission_mb} MB (submission_mb)."
        )


def is_clutter(name: str) -> bool:
    return any(part in CLUTTER or part.startswith(".") for part in PurePosixPath(name).parts)


def _unpacked(files: Mapping[str, bytes], limits: Limits) -> dict[str, bytes]:
    found = {name: data for name, data in files.items() if not is_clutter(name)}
    for _ in range(ZIP_DEPTH):
        for name in [name for name in found if name.lower().endswith(".zip")]:
            try:
                with zipfile.ZipFile(io.BytesIO(found.pop(name))) as archive:
                    members = {m.filename.replace("\\", "/").lstrip("/"): m for m in archive.infolist()}
                    members = {n: m for n, m in members.items() if not n.endswith("/") and not is_clutter(n)}
                    size = sum(map(len, found.values())) + sum(m.file_size for m in members.values())
                    check_size(len(found) + len(members), size, limits)
                    found |= {f"{name}/{inner}": archive.read(member) for inner, member in members.items()}
            except Unreadable:
                raise
            except Exception as error:  # each compression method has errors of its own
                raise Unreadable(f"{name} cannot be unzipped: {error}.") from None
    check_size(len(found), sum(map(len, found.values())), limits)
    return found


def _cells(data: bytes) -> list[Cell]:
    if not data.strip():
        raise Unreadable("is empty")
    try:
        notebook = json.loads(data, strict=False)
    except UnicodeDecodeError:
        raise Unreadable(_what_else(data) or "is not text in UTF-8, as a notebook must be") from None
    except json.JSONDecodeError as error:
        damage = f"is cut short or damaged: its JSON breaks at line {error.lineno}"
        raise Unreadable(_what_else(data) or damage) from None
    except (ValueError, RecursionError):
        raise Unreadable("is not a notebook") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook in format 4")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS} cells")
    return [read_cell(cell) for cell in cells if isinstance(cell, dict)]


def _what_else(data: bytes) -> str | None:
    kinds = (kind for start, kind in NOT_NOTEBOOKS.items() if data.lstrip().startswith(start))
    return next((f"is {kind}, not a notebook" for kind in kinds), None)
