"""`course check`: a student's notebook from a fresh start, with each visible check where the grader tests."""

import re
from dataclasses import dataclass
from pathlib import Path
from shutil import copy
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from course.checks.stored import find_examples, read_examples
from course.checks.visible import REUSES_ARRAY, WRITE_IT
from course.errors import CourseError
from course.jupyter import notebooks
from course.jupyter.running import Ran, run_each

# The checks are our own cells, so one that the student edited or deleted still runs.
PRELUDE = """\
from pathlib import Path as _Path
from course.checks import stored as _stored, visible as _visible
_examples, _unpassed = _stored.read_examples(_Path({file!r})), set()
exit = quit = lambda *_: None"""
CHECK = "_unpassed.add({task!r}); _visible.check_by_name({task!r}, globals(), _examples); _unpassed.remove({task!r})"
CHECK_AGAIN = "if {task!r} in _unpassed: _visible.check_by_name({task!r}, globals(), _examples)"
TOO_LATE = "passes only once cells below its check have run. Move the code that it needs above the check."
ALONE = "The grader has your notebook and no other file of yours. Put what your answers need in its cells."
#: What to do about a cell of the student's own, by the name of its error.
ADVICE = {
    "StdinNotImplementedError": "Nobody will answer `input()`. Give the value in the code.",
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


def check_notebook(path: Path, timeout: int) -> Report:
    """Check the answers as Run All would, but past any error. The file is left as it is."""
    notebook = notebooks.read(path, strict=False)
    cells = notebooks.code_cells(notebook)
    examples = find_examples(_homework_name(path, cells), path.parent)
    tasks = list(read_examples(examples).tasks)

    # Each source under its cell's number, or its task's name.
    sources: dict[int | str, str] = {}
    places = {task: _place_of_check(task, tasks, cells) for task in tasks}
    for i in range(len(cells) + 1):
        sources |= {task: CHECK.format(task=task) for task in tasks if places[task] == i}
        if i < len(cells) and cells[i].source.strip() and not _only_uses_answers(cells[i]):
            sources[i] = cells[i].source
    script = [
        PRELUDE.format(file=examples.name),
        *sources.values(),
        *(CHECK_AGAIN.format(task=task) for task in tasks),
    ]
    # Away from the student's other files, which are not handed in.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy(examples, folder)
        results = run_each(script, folder, timeout)[1:]

    ran = dict(zip(sources, results, strict=False))
    at_the_end = dict(zip(tasks, results[len(sources) :], strict=True))
    notes = [_note(sources[key], cell) for key, cell in ran.items() if key not in tasks and cell.failed]
    notes += [f"{task}: {REUSES_ARRAY}" for task in tasks if REUSES_ARRAY in ran[task].printed]
    failures = {task: _failure(task, ran[task], at_the_end[task]) for task in tasks}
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


def _place_of_check(task: str, tasks: list[str], cells: list[NotebookNode]) -> int:
    """The number of a task's check cell. If that was deleted or dragged down, of the next answer's."""
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells]
    answer = ids.index(task) if task in ids else len(cells)
    later_answers = [i for i in range(answer, len(cells)) if ids[i] in tasks and ids[i] != task]
    checks = [i for i, cell in enumerate(cells) if re.match(rf"\s*homework\.check\(.{task}\b", cell.source)]
    return min([*checks[-1:], *later_answers, len(cells)])


def _only_uses_answers(cell: NotebookNode) -> bool:
    return bool(re.fullmatch(r"\s*homework\.check\(.*\)\s*", cell.source)) or "demo" in notebooks.tags(cell)


def _note(source: str, cell: Ran) -> str:
    cause = f"{cell.error}: {cell.fault}".removeprefix(": ").removesuffix(": ").splitlines()[0]
    return f"The cell that begins `{source.strip().splitlines()[0][:60]}` failed. {cause}\n" + ADVICE.get(
        cell.error, "Mend it, or delete it if no answer needs it."
    )


def _failure(task: str, in_place: Ran, at_the_end: Ran) -> str:
    """Why a task fails, beginning with its name; empty if it passes."""
    if not in_place.failed:
        return ""
    if at_the_end.printed and not at_the_end.failed:
        return f"{task} {TOO_LATE}"
    # A blank homework would repeat this advice a dozen times.
    words = in_place.fault.removesuffix(WRITE_IT).rstrip() or in_place.error
    return words if words.startswith(task) else f"{task}: {words}"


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
