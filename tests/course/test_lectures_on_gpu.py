"""Every lecture, with its solutions, on real CuPy. A GPU server need not have Jupyter, so none is used."""

import json

import pytest
from support.plain_lecture import LECTURES, run_lecture


def errors(cells):
    return [f"{cell['cell']}: {cell['error']}" for cell in cells if cell["error"]]


@pytest.mark.gpu
@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.stem)
def test_a_lecture_runs_on_the_gpu(lecture):
    cells = run_lecture(lecture, "gpu", "--solutions")
    assert cells and not errors(cells), "\n".join(errors(cells))


def test_the_runner_draws_figures_and_reports_each_failed_cell_and_solution(tmp_path):
    def cell(kind, source, *tags):
        return {"cell_type": kind, "source": [source], "metadata": {"tags": tags}}

    cells = [
        cell("code", "import course\nwith course.plots.figure('A line.') as ax: ax.plot([0, 1])"),
        cell("code", "assert course.core.device.device().is_gpu"),
        cell("code", "print('goes on'); x = 0"),
        cell("markdown", "```python\n1 / x\n```", "solution"),
    ]
    (tmp_path / "lecture.ipynb").write_text(json.dumps({"cells": cells}))
    first, second = errors(run_lecture(tmp_path / "lecture.ipynb", "cpu", "--solutions"))
    assert first.startswith("cell 1") and "AssertionError" in first
    assert second.startswith("solution in cell 3") and "ZeroDivisionError" in second
