"""What a marker sees of a submission."""

from support.grading import Copy, needs_sandbox, printed, prose
from support.lms import tiny

from autograder import Grader
from autograder.classroom.marking.view import guides, parts_to_mark
from course.core import material
from course.tools.shared.notebooks import read, with_answers


def test_only_the_written_parts_show_with_all_that_the_student_added_there(ta):
    (master,) = ta.classroom.coursework("hw1").assignment.masters
    cells = Copy(tiny()).add(prose("## My own heading\n\nThe rest of my answer."), after="why").cells
    assert parts_to_mark(cells, master, []) == cells[6:]
    assert parts_to_mark(cells, master, ["double_test"]) == cells[:3] + cells[6:]
    advice, found = guides(ta.classroom.coursework("hw1"), master)
    assert (advice.strip(), [*found]) == ("<p>Be kind.</p>", ["why"])
    assert "4 points" in found["why"].rubric and "Two divides it." in found["why"].model


@needs_sandbox
def test_a_project_may_compare_with_the_courses_solvers_and_scipy():
    experiment = (
        "from scipy.optimize import minimize\n"
        "f = course.LeastSquares(np.eye(1), np.ones(1))\n"
        "print(course.run(course.newton(f, np.zeros(1)), 5).last.round(), minimize(f, np.zeros(1)).x.round())"
    )
    release = read(material.ASSIGNMENTS / "release/project/project.ipynb")
    with Grader(material.ASSIGNMENTS / "source/project") as grader:
        assert "[1.] [1.]" in printed(
            grader.grade_notebook(with_answers(release, {"experiment": experiment}))
        )
