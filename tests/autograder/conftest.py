import shutil
import sys

import pytest
from support import marking
from support.grading import SMALL, write_source
from support.lms import ADA, DUE, GUS, JOSE, NEXT_DAY, TWINS, Assistant, Upload, notebook

from autograder import Grader, Limits


@pytest.fixture(scope="session")
def small_source(tmp_path_factory):
    return write_source(tmp_path_factory.mktemp("assignments"), "steps", SMALL)


@pytest.fixture(scope="session")
def small_grader(small_source):
    if sys.platform != "linux":
        pytest.skip("the grader's sandbox needs Linux")
    with Grader(small_source, limits=Limits(memory_mb=500, written_mb=5, submission_mb=2)) as grader:
        yield grader


@pytest.fixture
def grade(small_grader):
    """Grades a copy of the small homework."""
    return lambda copy: small_grader.grade({"steps.ipynb": copy.bytes()})


@pytest.fixture(scope="session")
def new_class(tmp_path_factory):
    return Assistant(tmp_path_factory.mktemp("new")).start().folder


@pytest.fixture
def ta(new_class, tmp_path):
    """A TA on Brightspace, whose class has hw1, hw2 and the project, and no students."""
    return Assistant(shutil.copytree(new_class, tmp_path / "ta"))


@pytest.fixture(scope="session")
def graded_class(new_class, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the grader's sandbox needs Linux")
    ta = Assistant(shutil.copytree(new_class, tmp_path_factory.mktemp("graded") / "ta"))
    uploads = [
        Upload(ADA, notebook(why=r"It is $2 \cdot x$. ![](https://example.invalid/seen.png)")),
        Upload(JOSE, notebook(double="x")),
        Upload(GUS, notebook(), NEXT_DAY),
    ]
    ta.run(f"due hw1 '{DUE}'")
    ta.run("grade hw1 {} --roster {}", ta.zip(uploads), ta.grade_file([ADA, JOSE, GUS, TWINS[0]]))
    return ta.folder


@pytest.fixture
def graded(graded_class, tmp_path):
    """After hw1's grading: agood has 16 and awaits a marker, jnunez 10, golate 16 but late, ntwin1 nothing."""
    return Assistant(shutil.copytree(graded_class, tmp_path / "ta"))


@pytest.fixture
def marked(graded):
    """The same, with 2.5 points for agood's written answer."""
    graded.run("adjust hw1 agood 2.5 --question why --why marking")
    return graded


@pytest.fixture(scope="session")
def class_to_mark(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the grader's sandbox needs Linux")
    return marking.graded_class(tmp_path_factory.mktemp("to-mark")).folder


@pytest.fixture
def to_mark(class_to_mark, tmp_path):
    """A TA whose graded hw1 has a rubric, and every kind of question that a person marks."""
    return Assistant(shutil.copytree(class_to_mark, tmp_path / "ta"))


@pytest.fixture
def ann(to_mark):
    """A marker of that class."""
    with marking.marking_as(to_mark, "Ann") as marker:
        yield marker
