"""Runs a student's notebook in a new kernel, and then every visible check."""

import re
from dataclasses import dataclass
from pathlib import Path
from shutil import copy
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course.checks.stored import find_examples, read_examples
from course.checks.visible import ENDLESS, REUSES_ARRAY, WRITE_IT
from course.errors import CourseError
from course.jupyter import notebooks
from course.jupyter.kernels import new_kernel

# The checks are our own cells, so one that the student edited or deleted still runs.
PRELUDE = """\
from pathlib import Path as _Path
from course.checks import stored as _stored, visible as _visible
_examples = _stored.read_examples(_Path({file!r}))
exit = quit = lambda *_: None"""
CHECK = "_visible.check_by_name({task!r}, globals(), _examples)"
ALONE = "The grader has your notebook and no other file of yours."
#: By the name of an error, what its own message leaves out.
ADVICE = {
    "StdinNotImplementedError": "Nobody will answer `input()`.",
    "FileNotFoundError": ALONE,
    "ModuleNotFoundError": ALONE,
}


@dataclass(frozen=True)
class Report:
    #: An entry for every task, empty if it passed.
    failures: dict[str, str]
    #: What needs mending, though it fails no check.
    notes: list[str]
    #: The heading of each written question that has no answer.
    unanswered: list[str]


@dataclass(frozen=True)
class Ran:
    """What became of one cell."""

    fault: str = ""
    printed: str = ""


def check_notebook(path: Path, timeout: int) -> Report:
    """Check the answers as they stand after Run All. The file is left as it is."""
    notebook = notebooks.read(path, strict=False)
    cells = notebooks.code_cells(notebook)
    examples = find_examples(_homework_name(path, cells), path.parent)
    tasks = list(read_examples(examples).tasks)
    own = [cell.source for cell in cells if cell.source.strip() and not _only_uses_answers(cell)]
    sources = [PRELUDE.format(file=examples.name), *own, *(CHECK.format(task=task) for task in tasks)]
    # Away from the student's other files, which are not handed in.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy(examples, folder)
        ran = _run(sources, folder, timeout)[1:]

    checked = dict(zip(tasks, ran[len(own) :], strict=True))
    notes = [
        f"The cell that begins `{source.strip().splitlines()[0][:60]}` failed. {cell.fault.splitlines()[0]}\n"
        "Mend it, or delete it if no answer needs it."
        for source, cell in zip(own, ran, strict=False)
        if cell.fault
    ]
    notes += [f"{task}: {REUSES_ARRAY}" for task, cell in checked.items() if REUSES_ARRAY in cell.printed]
    failures = {task: _failure(task, cell.fault) for task, cell in checked.items()}
    return Report(failures, notes, _unanswered(notebook))


def _homework_name(path: Path, cells: list[NotebookNode]) -> str:
    code = "\n".join(cell.source for cell in cells)
    if named := re.search(r"""\bHomework\(["'](\w+)["']\)""", code):
        return named[1]
    if "homework.check(" in code:
        raise CourseError(
            f"{path} has lost its first code cell, which sets up the checks. Copy it from a fresh homework: "
            "`course lab` brings one once you rename yours."
        )
    raise CourseError(
        f"{path} has no checks, as lectures and the project have none. Give a homework, such as hw0."
    )


def _only_uses_answers(cell: NotebookNode) -> bool:
    return bool(re.fullmatch(r"\s*homework\.check\(.*\)\s*", cell.source)) or "demo" in notebooks.tags(cell)


def _failure(task: str, fault: str) -> str:
    """A check's fault, beginning with its task, and without the advice that suits only the notebook."""
    words = fault.removesuffix(WRITE_IT).rstrip()
    return words if not words or words.startswith(task) else f"{task}: {words}"


def _unanswered(notebook: NotebookNode) -> list[str]:
    found, heading = [], "A written question"
    for cell in notebook.cells:
        if cell.cell_type != "markdown":
            continue
        if not cell.metadata.get("nbgrader", {}).get("solution"):
            heading = [heading, *re.findall(r"^#+ (.+)", cell.source, re.MULTILINE)][-1]
        elif cell.source.strip() in ("", "YOUR ANSWER HERE"):
            found.append(heading)
    return found


def _run(sources: list[str], folder: str, timeout: int) -> list[Ran]:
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
            fatal[started[-1]] = Ran(f"It was still running after {timeout} s. {ENDLESS}")
        except DeadKernelError:
            fatal[started[-1]] = Ran("It stopped Python itself. Does it use up the memory?")
        else:
            return [fatal.get(i) or _what_became_of(cell) for i, cell in enumerate(cells)]


def _what_became_of(cell: NotebookNode) -> Ran:
    error = next((output for output in cell.outputs if output.output_type == "error"), None)
    if error is None:
        return Ran(printed="".join(output.get("text", "") for output in cell.outputs))
    if error.ename == "CheckFailed":
        return Ran(error.evalue)
    # A syntax error names the kernel's temporary file.
    words = re.sub(r"\(\d+\.py, (line \d+)\)$", r"(\1)", error.evalue).rstrip(".")
    return Ran(f"{error.ename}: {words}. {ADVICE.get(error.ename, '')}".rstrip())
