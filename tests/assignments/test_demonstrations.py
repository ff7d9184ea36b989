from pathlib import Path

import nbformat
import pytest

from autograder.engine.notebooks.loading import load_assignment

SOURCES = sorted((Path(__file__).parents[2] / "assignments/source").glob("hw*"))


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_the_grader_skips_exactly_the_demonstrations(source):
    """With a wrong answer, a demonstration can run for minutes."""
    cells = nbformat.read(source / f"{source.name}.ipynb", 4).cells
    (master,) = load_assignment(source).masters
    tagged = [cell.id for cell in cells if "demo" in cell.metadata.get("tags", ())]
    assert tagged and tagged == [cell.id for cell, seen in zip(cells, master.cells, strict=True) if seen.idle]
