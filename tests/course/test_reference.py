import inspect
import re
from pathlib import Path

import pytest

import course
from course import reference

ROOT = Path(__file__).parents[2]
METHODS = {
    name: thing
    for name, thing in reference.public(course.methods).items()
    if re.search("Iterator|Generator", str(thing.__annotations__.get("return")))
    and name != "every"  # it thins a stream, and solves nothing
}


def test_the_page_in_docs_is_current():
    page = (ROOT / "docs" / "solvers.md").read_text("utf-8")
    assert page == reference.markdown(), "run: python -m course.reference docs/solvers.md"


def test_every_name_on_the_page_is_importable_from_course():
    names = re.findall(r"^(?:- `|#### )(\w+)", reference.markdown(), re.MULTILINE)
    assert names and [name for name in names if not hasattr(course, name)] == []


@pytest.mark.parametrize("name", METHODS)
def test_each_method_states_its_assumptions_guarantee_and_lecture(name):
    parts = reference.describe(METHODS[name])
    assert all(parts.get(field) for field in ("Summary", *reference.FIELDS))
    for lecture in re.findall(r"\w+", parts["Lecture"]):
        assert list((ROOT / "notebooks").glob(f"{lecture}_*.ipynb"))
    known = {*vars(course.bounds), *vars(course), *inspect.signature(METHODS[name]).parameters}
    assert set(re.findall(r"`(\w+)`", parts["Guarantee"])) <= known
