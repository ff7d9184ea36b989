"""A listing runs when pasted into a notebook that has only NumPy and `course`, and does what the original does."""

import ast
import builtins
import dis
import inspect
import json
import re
from types import CodeType

import numpy as np
import pytest
from support import catalogue

import course
from course.core import material
from course.plots.source import SLIDE_COLUMNS, source_of


def listings_in(lecture):
    for cell in json.loads(lecture.read_bytes())["cells"]:
        if cell["cell_type"] == "code" and "show_source" in (text := "".join(cell["source"])):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("show_source"):
                    yield ", ".join(map(ast.unparse, node.args))


LISTINGS = sorted({listing for lecture in material.lectures() for listing in listings_in(lecture)})
CASES = {catalogue.name_in(case): case for case in catalogue.cases()}
METHODS = [name for name in course.__all__ if "Guarantee:" in (getattr(course, name).__doc__ or "")]
#: How the lectures' listings of parts that `course` does not export are reached.
CALLERS = {
    "better_vertex": "nelder_mead(f, x)",
    "Hinge.subgrad": "hinge.subgrad(x)",
    "Lasso": "Lasso(X, b, 1).duality_gap(big)",
    "NetworkLoss.batch_grad": CASES["AdversarialLoss"],
    "AdversarialLoss.inputs": CASES["AdversarialLoss"],
    "Network": "network.weight_grad(images, seen)",
}


def pasted(*things):
    notebook = {"np": np, "course": course, "__name__": "__main__", "__doc__": None}
    exec(source_of(*things), notebook)
    return notebook


def assert_same(got, expected):
    for array, reference in zip(*map(catalogue.numbers_in, (got, expected)), strict=True):
        np.testing.assert_array_equal(array, reference, strict=True)


def globals_read(code):
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from globals_read(constant)


@pytest.mark.parametrize("name", METHODS)
def test_a_pasted_method_gives_the_same_iterates(name):
    copy = pasted(getattr(course, name))[name]
    assert_same(
        catalogue.evaluate(CASES[name], steps=12, **{name: copy}), catalogue.evaluate(CASES[name], steps=12)
    )


@pytest.mark.parametrize("listing", LISTINGS)
def test_a_lecture_s_listing_does_what_the_original_does(listing, monkeypatch):
    notebook = pasted(*eval(f"[{listing}]"))
    for path in listing.split(", "):
        home, _, name = path.rpartition(".")
        short, calls = path.removeprefix("course."), []
        owner = short.partition(".")[0]
        case = CALLERS.get(short) or CALLERS.get(name) or CALLERS.get(owner) or CASES[owner]
        expected = catalogue.evaluate(case)

        copy = notebook[name] if name in notebook else vars(notebook[owner])[name]

        def counted(*args, copy=copy, calls=calls, **kwargs):
            calls.append(args)
            return copy(*args, **kwargs)

        with monkeypatch.context() as patch:
            is_static = isinstance(copy, staticmethod)
            patch.setattr(eval(home), name, staticmethod(counted) if is_static else counted)
            assert_same(catalogue.evaluate(case), expected)
        assert calls, f"{case} does not reach {path}"


@pytest.mark.parametrize("listing", LISTINGS)
def test_a_lecture_s_listing_has_no_line_too_long_for_a_slide(listing):
    assert max(map(len, source_of(*eval(f"[{listing}]")).splitlines())) <= SLIDE_COLUMNS


def test_every_listing_defines_each_name_that_any_branch_reads():
    things = [getattr(space, name) for space in (course, course.data, course.plots) for name in space.__all__]
    things = [thing for thing in things if inspect.isfunction(thing) or inspect.isclass(thing)]
    assert len(METHODS) > 80 and len(things) > 250
    for thing in things:
        source, notebook = source_of(thing), pasted(thing)
        missing = set(globals_read(compile(source, "listing", "exec"))) - set(notebook) - set(vars(builtins))
        assert not missing and not re.search(r"@checked|@converts_arrays|fmt: skip|type: ignore", source), (
            source
        )


def test_a_theorem_and_an_oracle_show_their_definitions():
    assert pasted(course.bounds.fista)["fista"](L=2, R=3)(5) == course.bounds.fista(L=2, R=3)(5)
    assert source_of(course.Ridge(2)) == source_of(course.Ridge)
