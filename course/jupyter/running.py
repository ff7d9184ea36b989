"""Runs cells in a new kernel, and carries on past any that fails, hangs or kills it."""

import re
from dataclasses import dataclass
from subprocess import DEVNULL

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course.jupyter.kernels import new_kernel


@dataclass(frozen=True)
class Ran:
    """What became of one cell. If it raised, `error` is the exception's name and `fault` its message."""

    fault: str = ""
    error: str = ""
    printed: str = ""

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fault)


def run_each(sources: list[str], folder: str, timeout: int) -> list[Ran]:
    """Run each source as a cell. After one hangs or kills the kernel, start again without it."""
    fatal: dict[int, Ran] = {}
    while True:
        cells = [new_code_cell("" if i in fatal else source) for i, source in enumerate(sources)]
        started: list[int] = []
        client = NotebookClient(
            new_notebook(cells=cells),
            km=new_kernel(),
            timeout=timeout,
            allow_errors=True,
            shutdown_kernel="immediate",
            on_cell_execute=lambda cell, cell_index, started=started: started.append(cell_index),
        )
        client.log.disabled = True
        try:
            client.execute(cwd=folder, cleanup_kc=True, stdout=DEVNULL, stderr=DEVNULL)
        except CellTimeoutError:
            fatal[started[-1]] = Ran(f"It was still running after {timeout} s. Is there a loop with no end?")
        except DeadKernelError:
            fatal[started[-1]] = Ran("It stopped Python itself. Does it use up the memory?")
        else:
            return [fatal.get(i) or _what_became_of(cell) for i, cell in enumerate(cells)]


def _what_became_of(cell: NotebookNode) -> Ran:
    for output in cell.outputs:
        if output.output_type == "error":
            # A syntax error names the kernel's temporary file.
            return Ran(re.sub(r"\(\d+\.py, (line \d+)\)$", r"(\1)", output.evalue), output.ename)
    return Ran(printed="".join(output.get("text", "") for output in cell.outputs))
