"""Reading a notebook, and picking out its cells."""

import copy
import re
from collections.abc import Mapping
from pathlib import Path
from symtable import symtable

import nbformat
from nbformat import NotebookNode

from course.core.errors import CourseError


def read(path: Path, *, strict: bool = True) -> NotebookNode:
    """Load a notebook, or say in one line why the file is not one.

    Editors leave harmless departures from the schema. Unless `strict`, cells need only a type and a text.
    """
    fault: object = None
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        if strict or not all(cell.cell_type and isinstance(cell.source, str) for cell in notebook.cells):
            fault = next(nbformat.validator.iter_validate(notebook, relax_add_props=True), None)
    except (ValueError, LookupError, AttributeError, TypeError, nbformat.ValidationError) as error:
        fault = error.__cause__ or error
    if fault is not None:
        cause = str(fault).splitlines()[0][:100]
        raise CourseError(f"{path} is not a valid notebook ({cause}). Restore it from a good copy.")
    return notebook


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "")


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def without_notes(notebook: NotebookNode) -> NotebookNode:
    """A copy for students, without the speaker's notes.

    Code among the notes stays, as a skipped cell, only if the students' code below uses a name that it sets.
    """
    cells: list[NotebookNode] = []
    used_below: set[str] = set()
    for cell in reversed(nbformat.from_dict(notebook.cells)):
        is_code = cell.cell_type == "code"
        if slide_type(cell) == "notes":
            if not (is_code and used_below & _names_set_by(cell.source)):
                continue
            cell.metadata.slideshow.slide_type, cell.outputs = "skip", []
        if is_code:
            used_below |= set(re.findall(r"\w+", cell.source))
        cells.insert(0, cell)
    return nbformat.from_dict({**notebook, "cells": cells})


def _names_set_by(code: str) -> set[str]:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

    try:
        symbols = symtable(TransformerManager().transform_cell(code), "cell", "exec").get_symbols()
    except SyntaxError:
        return set()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def with_answers(notebook: NotebookNode, answers: Mapping[str, str]) -> NotebookNode:
    """A copy of the notebook with new text in the cells whose nbgrader IDs are given."""
    filled = copy.deepcopy(notebook)
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in filled.cells}
    for grade_id, text in answers.items():
        cells[grade_id].source = text
    return filled
