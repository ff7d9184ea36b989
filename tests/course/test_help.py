"""What `help` and Jupyter's Shift-Tab show for every public name, and the examples in it."""

import doctest
import inspect
import pydoc
import re
from collections import defaultdict
from enum import Enum
from functools import cached_property

import IPython.display
import numpy as np
import pytest
from IPython.core.oinspect import Inspector

import course

PUBLIC = {
    f"{space.__name__}.{name}": thing
    for space in (course, course.bounds, course.data, course.plots)
    for name in space.__all__
    if callable(thing := getattr(space, name))
}
FAMILIES = defaultdict(list)
for _thing in PUBLIC.values():
    FAMILIES[_thing.__module__].append(_thing)
CLUTTER = re.compile(r"0x[0-9a-f]{6,}|Annotated|ForwardRef|<lambda>|<locals>")


def explained(thing):
    """The names in the `Args:` section of a thing's own docstring that have some words beside them."""
    section = re.search(r"^Args:\n((?:    .*\n?)+)", inspect.cleandoc(thing.__doc__ or ""), re.MULTILINE)
    return re.findall(r"^    \**(\w+): \S+ \S", section[1], re.MULTILINE) if section else []


def test_every_parameter_is_explained():
    faults = {
        name: (explained(thing), parameters)
        for name, thing in PUBLIC.items()
        if not (inspect.isclass(thing) and issubclass(thing, Enum))
        and sorted(explained(thing)) != sorted(parameters := list(inspect.signature(thing).parameters))
    }
    assert len(PUBLIC) > 400 and faults == {}


def test_every_name_and_every_public_method_says_what_it_is():
    kinds = (property, cached_property, type(explained))
    silent = [name for name, thing in PUBLIC.items() if not thing.__doc__] + [
        f"{name}.{member_name}"
        for name, thing in PUBLIC.items()
        if inspect.isclass(thing)
        for member_name, member in inspect.getmembers(thing, lambda member: isinstance(member, kinds))
        if not member_name.startswith("_") and not inspect.getdoc(member)
    ]
    assert silent == []


def test_help_shows_no_addresses_or_checked_types():
    pages = {name: pydoc.render_doc(thing, renderer=pydoc.plaintext) for name, thing in PUBLIC.items()}
    assert "fista(f, g, x, *, step)\n" in pages["course.fista"]
    pages["course"] = pydoc.render_doc(course, renderer=pydoc.plaintext)
    assert {
        name: found[0]
        for name, page in pages.items()
        if (found := re.search(f".*({CLUTTER.pattern}).*", page))
    } == {}


def test_shift_tab_shows_a_plain_signature():
    inspector = Inspector(theme_name="nocolor") if IPython.version_info >= (9,) else Inspector()
    oracle = course.Logistic([[1]], [1])
    made = {
        "f.grad": oracle.grad,
        "f": oracle,
        "f + f": oracle + oracle,
        "autodiff(f).hess": course.autodiff(oracle).hess,
    }
    for name, thing in (PUBLIC | made).items():
        info = inspector.info(thing, oname=name, detail_level=0)
        signature = info["init_definition"] or info["definition"]
        assert signature and not re.search(r":|->|<|" + CLUTTER.pattern, signature), signature
        assert not CLUTTER.search(info["string_form"] or "") or inspect.isroutine(thing), info["string_form"]


@pytest.mark.parametrize("family", [*FAMILIES, "course"])
def test_each_family_has_an_example_and_all_of_them_run(family, monkeypatch):
    monkeypatch.setattr(IPython.display, "display", lambda *args, **options: None)
    monkeypatch.setenv("COURSE_DEVICE", "cpu")
    runner, complaints = doctest.DocTestRunner(), []
    for thing in FAMILIES.get(family, [course]):
        names = {"np": np, "course": course}
        runner.run(
            doctest.DocTestParser().get_doctest(thing.__doc__, names, thing.__name__, family, 0),
            out=complaints.append,
        )
    assert runner.tries > 0 and not complaints, "".join(complaints)
