"""A simulated class for the practice homework, as Brightspace would hand it over. Each name says its story."""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

import course
from autograder.classroom.marking.desk import Desk
from autograder.classroom.marking.saving import Form, save, version
from autograder.classroom.store.folder import Classroom
from course.checks import load_tasks
from course.core import material
from course.plots.source import source_of
from course.tools.shared.files import write
from course.tools.shared.notebooks import read, with_answers

HOMEWORK = "hw0"
FILE = f"{HOMEWORK}.ipynb"
ON_TIME, LATE = "Oct 1, 2026 905 PM", "Oct 3, 2026 105 PM"
ENDLESS = "def descend(f, x, *, step):\n    while True:\n        x = x - step * f.grad(x)"
BORROWED = "def descend(f, x, *, step):\n    return course.gradient_descent(f, x, step=step)"
ODD_GRADIENT = """\
def squared_error_grad(X, y, w):
    {total} = np.zeros(X.shape[1])
    for {i} in range(X.shape[0] - 1, -1, -1):
        {total} = {total} + (sum(X[{i}, :] * w) - y[{i}]) * X[{i}, :] * 1.0
    return {total} / float(X.shape[0])"""
ODD_WORDS = (
    "Picture a marble that is kicked across a bowl: when the kick is too hard it lands higher up on the far side "
    r"than where it began, and never settles. That happens from $\eta = 2/L$ on, since $x_{k+1} = (1 - \eta L) x_k$."
)
# Each written answer, with the rubric item that it earns.
WRITTEN = {
    r"Each step gives $x_{k+1} = (1 - \eta L) x_k$, so we need $|1 - \eta L| < 1$: $$0 < \eta < 2/L.$$": "Correct",
    r"Since $x_k = (1 - \eta L)^k x_0$, we need $0 < \eta < \frac{2}{L}$.": "Correct",
    r"As $x_{k+1} = (1 - \eta L) x_k$, any $\eta \le 2/L$ will do.": "Includes 2/L",
    r"We have $x_{k+1} = (1 - \eta L) x_k$, so take $\eta \le 1/L$.": "Stops at 1/L",
}
LEFT_TO_MARK = ("rright", "ooriginal", "ccopier")


@dataclass(frozen=True)
class Student:
    account: int
    name: str
    username: str  # empty for someone who is not on the roster
    notebook: bytes | None
    time: str = ON_TIME
    file: str = FILE
    second_notebook: bytes | None = None


def students() -> Iterator[Student]:
    tasks = load_tasks(material.ASSIGNMENTS / "private" / HOMEWORK)
    release = read(material.ASSIGNMENTS / "release" / HOMEWORK / FILE)
    right, words = {name: task.source() for name, task in tasks.items()}, list(WRITTEN)

    def answered(written: int = 0, **changes: str) -> bytes:
        return json.dumps(
            with_answers(release, right | {"step_size": words[written % len(words)]} | changes)
        ).encode()

    slips = [{name: task.source(mistake)} for name, task in tasks.items() for mistake in task.mistakes[:2]]
    stripped = json.loads(answered())
    stripped["cells"] = [
        cell | {"metadata": {}, "id": f"new-{i}"} for i, cell in enumerate(stripped["cells"])
    ]
    pasted = source_of(course.gradient_descent).replace("gradient_descent", "descend")
    notebooks = {
        "Rita Right": answered(),
        "Ben Blank": json.dumps(release).encode(),
        **{
            f"Sam Slip-{ascii_uppercase[i]}": answered(i, **slip)
            for i, slip in enumerate(slips + slips[-1:] * 2)
        },
        "Eve Endless": answered(1, descend=ENDLESS),
        "Bo Borrower": answered(2, descend=BORROWED),
        "Pat Paster": answered(descend=f"from __future__ import annotations\n\n{pasted}"),
        "Sy Syntax": answered(3, squared_error="def squared_error(X, y, w)\n    return 0"),
        "Cy Cutshort": answered()[:2000],
        "Mel Metadata": json.dumps(stripped).encode(),
        "Ora Original": answered(
            squared_error_grad=ODD_GRADIENT.format(total="total", i="i"), step_size=ODD_WORDS
        ),
        "Cal Copier": answered(
            squared_error_grad=ODD_GRADIENT.format(total="g", i="row"), step_size=ODD_WORDS
        ),
        "Moe Missing": None,
    }
    for account, (name, notebook) in enumerate(notebooks.items(), 101):
        yield Student(account, name, (name[0] + name.split()[1]).replace("-", "").lower(), notebook)
    yield Student(201, "Nat Twin", "ntwin1", answered(1))
    yield Student(202, "Nat Twin", "ntwin2", answered(2, **slips[2]))
    yield Student(203, "Lou Late", "llate", answered(), LATE)
    yield Student(204, "Ed Extension", "eextension", answered(1), LATE)
    yield Student(205, "Renée Renamed", "rrenamed", answered(3), file="My homework (final).ipynb")
    yield Student(206, "Ray Resubmits", "rresubmits", answered(0, **slips[-2]), second_notebook=answered())
    yield Student(999, "Stan Stranger", "", answered())


def write_downloads(folder: Path) -> None:
    """The grade file, the bulk download, and a later download with one more attempt."""
    everyone = list(students())
    rows = [
        f"#{20990000 + s.account},#{s.username},{','.join(s.name.split()[::-1])},,#"
        for s in everyone
        if s.username
    ]
    header = "OrgDefinedId,Username,Last Name,First Name,hw0 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator"
    write(folder / "grades.csv", "\r\n".join([header, *rows, ""]))
    with (
        zipfile.ZipFile(folder / "first.zip", "w") as first,
        zipfile.ZipFile(folder / "second.zip", "w") as second,
    ):
        for each in everyone:
            attempts = (
                (first, each.time, each.notebook),
                (second, "Oct 1, 2026 1158 PM", each.second_notebook),
            )
            for archive, time, notebook in attempts:
                if notebook:
                    archive.writestr(f"{each.account}-555 - {each.name} - {time} - {each.file}", notebook)


def mark_most(classroom: Classroom) -> int:
    """Apply the rubric to the written answers, as the marking page would. Return how many are left."""
    notebooks = {
        each.username: each.notebook or b"" for each in students() if each.username not in LEFT_TO_MARK
    }
    with classroom.gradebook() as gradebook:
        desk = Desk(classroom.root, HOMEWORK, gradebook)
        desk.take_in_rubric_file()
        question = desk.question("step_size")
        items = {item.name: item.id for item in desk.judgements.rubric(question).items}
        for answer in desk.judgements.answers(question):
            for text, item in WRITTEN.items():
                if json.dumps(text).encode() in notebooks.get(answer.student, b""):
                    save(desk, question, answer.id, Form((items[item],)), version(answer), "Simulated marker")
    return len(LEFT_TO_MARK)
