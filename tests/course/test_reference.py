import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

import course
from course import reference

ROOT = Path(__file__).parents[2]
PACKAGES = [course.methods, course.functions, course.sets, course.models]
METHODS = {
    name: thing
    for name, thing in reference.public(course.methods).items()
    if re.search("Iterator|Generator", str(inspect.signature(thing).return_annotation))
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


def test_no_name_is_exported_twice():
    families = [
        module
        for package in (*PACKAGES, course.bounds)
        for path in Path(package.__file__).parent.glob("[a-z]*.py")
        if hasattr(module := __import__(f"{package.__name__}.{path.stem}", fromlist=["*"]), "__all__")
    ]
    names = Counter(("bounds" in module.__name__, name) for module in families for name in module.__all__)
    assert [name for name, times in names.items() if times > 1] == []
    for module in families:
        home = course.bounds if "bounds" in module.__name__ else course
        assert all(getattr(home, name) is getattr(module, name) for name in module.__all__)


@pytest.mark.parametrize("package", [*PACKAGES, course.bounds])
def test_no_export_hides_the_module_of_its_name(package):
    modules = [path.stem for path in Path(package.__file__).parent.glob("[a-z]*.py")]
    assert [name for name in modules if not inspect.ismodule(getattr(package, name))] == []
