"""Runs a student's notebook in a new kernel, and then every visible check."""

import re
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from course.checks.stored import find_examples, read_examples
from course.errors import CourseError
from course.jupyter.notebooks import read

# The checks are our own cells, so one that the student edited or deleted still runs.
PRELUDE = "from course.checks import Homework as _Homework\n_homework = _Homework({!r})\nexit = quit = lambda *_: None"


@dataclass(frozen=True)
class Report:
    """`failures` has an entry for every task, empty if it passed. `notes` tell of cells that did not run."""

    failures: dict[str, str]
    notes: list[str]


def check_notebook(path: Path, timeout: int) -> Report:
    """Check the answers as they stand after Run All. The file is left as it is."""
    cells = [cell for cell in read(path, strict=False).cells if cell.cell_type == "code"]
    named = re.search(r"""\bHomework\(["'](\w+)["']\)""", "\n".join(cell.source for cell in cells))
    if not named:
        raise CourseError(
            f"{path} has no checks. If it is a homework, copy its set-up cell back from a fresh one."
        )
    tasks = list(read_examples(find_examples(named[1], path.parent)).tasks)
    own = [cell.source for cell in cells if cell.source.strip() and not _only_uses_answers(cell)]
    checks = [f"_homework.check({task!r}, {task})" for task in tasks]
    faults = _run([PRELUDE.format(named[1]), *own, *checks], path.parent, timeout)
    notes = [
        f"The cell that begins `{source.strip().splitlines()[0][:60]}` failed. {fault.splitlines()[0]}"
        for source, fault in zip(own, faults[1:], strict=False)
        if fault
    ]
    return Report(dict(zip(tasks, faults[1 + len(own) :], strict=True)), notes)


def _only_uses_answers(cell: nbformat.NotebookNode) -> bool:
    is_check = re.fullmatch(r"\s*homework\.check\(.*\)\s*", cell.source)
    return bool(is_check) or "demo" in cell.metadata.get("tags", [])


def _run(sources: list[str], folder: Path, timeout: int) -> list[str]:
    """Each cell's fault, or "". After a cell hangs or kills the kernel, start again without it."""
    fatal: dict[int, str] = {}
    while True:
        cells = [nbformat.v4.new_code_cell("" if i in fatal else source) for i, source in enumerate(sources)]
        started: list[int] = []
        # With no folders to search, the kernel is this interpreter's, whatever else is installed.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        client = NotebookClient(
            nbformat.v4.new_notebook(cells=cells),
            km=manager,
            timeout=timeout,
            allow_errors=True,
            shutdown_kernel="immediate",
            on_cell_execute=lambda cell, cell_index, started=started: started.append(cell_index),
        )
        client.log.disabled = True
        try:
            client.execute(cwd=str(folder), cleanup_kc=True, stdout=DEVNULL, stderr=DEVNULL)
        except CellTimeoutError:
            fatal[started[-1]] = f"It was still running after {timeout} s. Is there a loop with no end?"
        except DeadKernelError:
            fatal[started[-1]] = "It stopped Python itself."
        else:
            return [fatal.get(i) or _fault(cell) for i, cell in enumerate(cells)]


def _fault(cell: nbformat.NotebookNode) -> str:
    for output in cell.outputs:
        if output.output_type == "error":
            return output.evalue if output.ename == "CheckFailed" else f"{output.ename}: {output.evalue}"
    return ""
