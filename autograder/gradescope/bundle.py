"""Writes the zip that Gradescope builds an autograder from. It holds this very grader, and one assignment."""

import io
import pickle
import stat
import sys
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import Version

from autograder.classroom.grading import recipe_for
from autograder.classroom.store.folder import Coursework
from autograder.gradescope.orders import FILE_NAME, Orders
from autograder.gradescope.report import Report
from course.checks.notebooks import names
from course.checks.notebooks.master import Assignment, Role
from course.core import material
from course.core.errors import CourseError
from course.tools.shared.files import files_in, write

SCRIPTS = {"setup.sh": "setup.sh.j2", "run_autograder": "run_autograder.j2"}


@dataclass(frozen=True)
class Outline:
    """The points that Gradescope must be told of."""

    automatic: float
    by_hand: dict[str, float]  # the written answers, and the tests that the source's own answers fail


def write_bundle(
    coursework: Coursework, out: Path, *, memory_mb: int, minutes: float, libraries: Collection[str] = ()
) -> Outline:
    """`libraries` are to be installed beside those that the assignment imports."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise CourseError(f"{out} cannot be the bundle. Name a zip file, such as {coursework.name}.zip.")
    recipe = recipe_for(coursework, sandbox=True)
    requirements = _requirements(recipe.assignment, libraries)
    # Only the source's own answers run here, so a machine with no sandbox will do.
    with replace(recipe, sandbox=False).grader() as grader:
        masters, baselines = recipe.assignment.masters, grader.baselines()
    by_hand = frozenset(
        (master.name, master.cells[origin].name)
        for master in masters
        for origin in baselines[master.name].unsupported
    )
    orders = Orders(replace(recipe, secret=()), memory_mb, minutes, by_hand)
    outline = _outline(orders)
    if not outline.automatic:
        raise CourseError(
            f"{coursework.name} has no test with points that its own answers pass, so an autograder would have "
            "nothing to mark. Set it up in Gradescope as an assignment that is marked by hand."
        )
    templates = Environment(
        loader=PackageLoader(__name__), undefined=StrictUndefined, keep_trailing_newline=True
    )
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    contents: dict[str, str | bytes] = {
        **{name: templates.get_template(file).render(python=python) for name, file in SCRIPTS.items()},
        "requirements.txt": "".join(f"{line}\n" for line in requirements),
        "versions.txt": _installed_versions(),
        "failure.json": Report(orders).as_json(),
        FILE_NAME: pickle.dumps(orders),
        **_own_code(),
    }
    write(out, _zipped(contents))
    out.chmod(0o600)  # it holds the answers
    return outline


def _outline(orders: Orders) -> Outline:
    masters, automatic, by_hand = orders.recipe.assignment.masters, 0.0, {}
    for master in masters:
        for cell in master.cells:
            if cell.role is Role.TEST and (master.name, cell.name) not in orders.marked_by_hand:
                automatic += cell.points or 0.0
            elif cell.points is not None:
                by_hand[f"{master.name}/{cell.name}" if len(masters) > 1 else cell.name] = cell.points
    return Outline(automatic, by_hand)


def _requirements(assignment: Assignment, libraries: Collection[str]) -> list[str]:
    """This program's, and the installed libraries that the assignment's notebooks and modules import."""
    for library in libraries:
        try:
            Requirement(library)
        except InvalidRequirement:
            raise CourseError(f"{library!r} is not a library's name. Write one like seaborn.") from None
    files = assignment.data | assignment.private
    code = [cell.source for master in assignment.masters for cell in master.cells if cell.is_code]
    code += [content.decode(errors="replace") for name, content in files.items() if name.endswith(".py")]
    modules = {
        module.partition(".")[0] for text in code for module in names.imported_modules(names.parse(text))
    }
    providers = metadata.packages_distributions()
    imported = {name for module in modules for name in providers.get(module, ())} - {material.DISTRIBUTION}
    own = [line for line in metadata.requires(material.DISTRIBUTION) or () if "extra ==" not in line]
    # Another version of one of these could compute another result, so theirs are not left open.
    exact = [_pinned(metadata.distribution(name)) for name in sorted(imported | {"numpy", "scipy"})]
    return [*own, *exact, *libraries]


def _pinned(library: metadata.Distribution) -> str:
    return f"{library.name}=={Version(library.version).public}"


def _installed_versions() -> str:
    return "".join(sorted({f"{_pinned(library)}\n" for library in metadata.distributions()}))


def _own_code() -> dict[str, bytes]:
    return {
        f"code/{path.relative_to(package.parent).as_posix()}": path.read_bytes()
        for package in (material.PACKAGE, Path(__file__).parents[1])
        for path in files_in(package)
        if material.BUNDLED not in path.parents
    }


def _zipped(contents: dict[str, str | bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, even on Windows, or the permissions would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
