"""A small class with every kind of question that a person marks, and a marker who works without a browser."""

import base64
import io
from contextlib import closing, contextmanager

from bs4 import BeautifulSoup
from nbformat import from_dict
from PIL import Image
from support.grading import SECRET, Copy, answer, check, code, prose, write_source, written
from support.lms import ADA, DUE, GUS, JOSE, NEXT_DAY, ZONE, Assistant, Pupil, Upload

from autograder.classroom.creation import create_class
from autograder.classroom.marking.api import Api, Request

MIA, BEN, CY = (
    Pupil(110, "Mia", "Chen", "mchen"),
    Pupil(111, "Ben", "Blank", "bblank"),
    Pupil(112, "Cy", "Cutshort", "ccut"),
)
RUBRIC = """\
# Rubric

Be kind.

## why

Any proof will do.

- only [0] **Correct.** Well argued.
- [-1] **No definition.** Even means $2k$ for a whole $k$.
  > Divisibility is enough.
- [-2] **No proof.** An example proves nothing.
- or [-0.5] **Small gap.** Say that $x$ is whole.

## plot

Extra credit: up to 3

- [+2] **Drawn.** The line is right.
- [+1] **Labelled.** Both axes are named.
"""
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2])"
HOSTILE = (
    '<script>window.acted = 1</script><img src=x onerror="window.acted = 1"> [a](javascript:window.acted=1) '
    r"![](https://example.invalid/seen.png) $\href{javascript:window.acted=1}{x}$"
)


def picture(colour):
    Image.new("RGB", (8, 8), colour).save(data := io.BytesIO(), "png")
    return base64.b64encode(data.getvalue()).decode()


def _with(cell, **flags):
    cell.metadata.nbgrader.update(flags)
    return cell


def homework():
    """20 points: plot 3, double_test 6, why 4, late_plot 2 and style 5."""
    solution = "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    task = (
        "## Style (5 points)\n\nDiscuss your style.\n\nBEGIN MARK SCHEME\nLook for brevity.\nEND MARK SCHEME"
    )
    return [
        prose("## Plot (3 points)\n\nDraw a line."),
        _with(answer("plot", solution("'the model plot'")), grade=True, points=3),
        prose("## Doubling (6 points)\n\nReturn twice the argument."),
        answer("double", solution("def double(x):\n    return 2 * x")),
        check("double_test", 6, "assert double(3) == 6", f"assert double({SECRET}) == 2 * {SECRET}"),
        prose("## Why (4 points)\n\nWhy is $2x$ even?"),
        written("why", 4, "Two divides it."),
        prose("## Another plot (2 points)\n\nDraw another."),
        _with(answer("late_plot", solution("pass")), grade=True, points=2),
        _with(written("style", 5, task), solution=False, grade=False, task=True, locked=True),
    ]


def work(why, *, pasted=None, style=None, saved_plot=None, **answers):
    """A notebook that answers `double` and `why`, and leaves the other answers blank unless they are given."""
    copy = Copy(
        homework(), {"double": "def double(x):\n    return x + x", **({"why": why} if why else {}), **answers}
    )
    if pasted:
        copy["why"].attachments = {"f.png": {"image/png": picture(pasted)}}
    if saved_plot:
        output = {"output_type": "display_data", "metadata": {}, "data": {"image/png": picture(saved_plot)}}
        copy["late_plot"].outputs = [from_dict(output)]
    if style:
        copy.add(prose(style), after="style").add(code("print('under the task')"), after="style")
    return copy.bytes()


ADAS_WHY = r"It is $2 \cdot x$, and costs $5 and $6. ![f](attachment:f.png)"


def adas(**changes):
    usual = {"pasted": "red", "style": "Short names.", "plot": PLOT, "late_plot": PLOT, "saved_plot": "blue"}
    return work(changes.pop("why", ADAS_WHY), **usual | changes)


def graded_class(folder):
    """Ada, José and Mia await marks for `why`. Gus is late, Ben left it blank, and Cy's file is unreadable."""
    ta = Assistant(folder)
    write_source(folder / "assignments", "hw1", homework())
    (folder / "assignments/private/hw1").mkdir(parents=True)
    (folder / "assignments/private/hw1/rubric.md").write_text(RUBRIC)
    create_class(ta.root, folder / "assignments", time_zone=ZONE)
    uploads = [
        Upload(ADA, adas()),
        Upload(JOSE, work(f"José's answer. {HOSTILE}")),
        Upload(JOSE, b"<script>window.acted = 1</script>", file="notes.html"),
        Upload(MIA, work("Mia's answer." + "\n\nAnd more." * 80)),
        Upload(GUS, work("Gus's answer."), NEXT_DAY),
        Upload(BEN, work(None)),
        Upload(CY, work("Lost.")[:300]),
    ]
    ta.run(f"due hw1 '{DUE}'")
    roster = ta.grade_file([ADA, JOSE, MIA, GUS, BEN, CY], names=["hw1"])
    ta.run("grade hw1 {} --roster {}", ta.zip(uploads), roster)
    return ta


def gradebook_has(ta, student, question="why", comment_on=None):
    """The mark, the extra credit and the comment, as nbgrader itself reads them."""
    with ta.classroom.gradebook() as gradebook:
        grade = gradebook.find_grade(question, "hw1", "hw1", student)
        comment = gradebook.find_comment(comment_on or question, "hw1", "hw1", student)
        return (
            None if grade.needs_manual_grade else grade.manual_score,
            grade.extra_credit,
            comment.manual_comment,
        )


def feedback(ta, student):
    ta.run("grade hw1")
    return BeautifulSoup((ta.root / f"feedback/{student}/hw1/hw1.html").read_bytes(), "html.parser")


class Marker:
    """Sends the requests that the page would."""

    def __init__(self, api, name, assignment):
        self.api, self.name, self.assignment = api, name, assignment

    def ask(self, kind, question="why", **values):
        who = {"marker": self.name, "browser": self.name, "tab": self.name}
        return getattr(self.api, kind)(
            Request(**who, assignment=self.assignment, question=question, **values)
        )

    def open(self, student, question="why"):
        listed = self.ask("answers", question, among="all", names=True)["answers"]
        (answer,) = [each["id"] for each in listed if each["student"].split()[0] == student]
        return self.ask("open", question, answer=answer)

    def save(self, view, *names, **boxes):
        """Apply the items with these names to an open answer, fill the boxes, and save."""
        form = {"items": [item["id"] for item in view["items"] if item["name"] in names], **boxes}
        assert len(form["items"]) == len(names)
        seen = {"seen": view["stored"]["version"], "seen_work": view["work_digest"]}
        self.ask("save", view["question"]["name"], answer=view["id"], form=form, **seen)

    def mark(self, student, *names, question="why", **boxes):
        self.save(self.open(student, question), *names, **boxes)

    def applied(self, student, question="why"):
        view = self.open(student, question)
        return [item["name"] for item in view["items"] if item["id"] in view["stored"]["form"]["items"]]

    def items(self, question="why"):
        return {item["name"]: item for item in self.ask("answers", question)["items"]}

    def edit(self, name=None, question="why", **boxes):
        """Change the item with this name, or with none add one."""
        item = self.items(question)[name] if name else {}
        form = item and item | {"points": str(item["points"]), "seen": item["wording"]}
        return self.ask("edit_item", question, item=form | boxes)


@contextmanager
def marking_as(ta, name, assignment="hw1"):
    """One `autograder mark`, less its server."""
    with ta.classroom.gradebook() as gradebook:
        api = Api(ta.classroom, gradebook, "", lambda words: f"autograder {words}")
        with closing(api):
            yield Marker(api, name, assignment)
