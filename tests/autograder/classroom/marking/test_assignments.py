"""Marking the course's project, and an assignment of two notebooks."""

import json

from support.grading import Copy, needs_sandbox, prose, write_source, written
from support.lms import ZONE, Assistant
from support.marking import marking_as

from autograder.classroom.creation import create_class
from course.core import material
from course.tools.shared.notebooks import read, with_answers


def hand_in(ta, name, notebooks):
    (ta.folder / "in/ada").mkdir(parents=True)
    for notebook, content in notebooks.items():
        (ta.folder / f"in/ada/{notebook}.ipynb").write_bytes(content)
    ta.run(f"grade {name} {{}}", ta.folder / "in")


@needs_sandbox
def test_a_project_may_use_the_courses_solvers_and_scipy_and_its_marker_sees_the_output(tmp_path):
    experiment = (
        "from scipy.optimize import minimize\n"
        "f = course.LeastSquares(np.eye(1), np.ones(1))\n"
        "print(course.run(course.newton(f, np.zeros(1)), 5).last.round(), minimize(f, np.zeros(1)).x.round())"
    )
    ta, release = Assistant(tmp_path), read(material.ASSIGNMENTS / "release/project/project.ipynb")
    create_class(ta.root, material.ASSIGNMENTS, only="project", time_zone=ZONE)
    hand_in(
        ta, "project", {"project": json.dumps(with_answers(release, {"experiment": experiment})).encode()}
    )
    with marking_as(ta, "Ann", "project") as ann:
        view = ann.ask("open", "experiment")
        assert "[1.] [1.]" in view["work"] and "Compare with a baseline" in view["question"]["text"]
        ann.save(view, "Bound not tested", "No assumption broken")
        assert ann.open("ada", "experiment")["stored"]["mark"] == 2


@needs_sandbox
def test_two_notebooks_may_each_have_a_question_of_the_same_name(tmp_path):
    ta, notebooks = Assistant(tmp_path), {}
    for part in ("one", "two"):
        cells = [prose(f"Explain part {part}."), written("why", 2, "Because.")]
        write_source(tmp_path / "assignments", "hw1", cells, notebook=part)
        notebooks[part] = Copy(cells, {"why": f"My answer to {part}."}).bytes()
    (tmp_path / "assignments/private/hw1").mkdir(parents=True)
    (tmp_path / "assignments/private/hw1/rubric.md").write_text("## two/why\n\n- [-0.5] Vague.")
    create_class(ta.root, tmp_path / "assignments", time_zone=ZONE)
    hand_in(ta, "hw1", notebooks)
    with marking_as(ta, "Ann") as ann:
        one, two = ann.open("ada", "one/why"), ann.open("ada", "two/why")
        assert one["items"] == [] and "answer to one" in one["work"] and "part two" in two["question"]["text"]
        ann.save(one, mark="1")
        ann.save(two, "Vague.")
    page = (ta.root / "feedback/ada/hw1/one.html").read_text()
    assert "2.5 / 4" in page and page.count("Vague.") == 1
