"""Makes a class folder, or adds to one. Nothing that is already there is lost."""

import logging
import shutil
import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from traitlets.config import Config

from autograder.classroom.store import settings
from autograder.classroom.store.folder import CONFIG_NAME, Classroom, Coursework, read_config
from autograder.classroom.store.gradebook import sync_assignment
from autograder.classroom.store.submissions import next_numbered
from autograder.engine.notebooks.loading import load_assignment
from autograder.limits import Limits
from course.errors import CourseError
from course.storage.files import files_in, unfinished, write

CONFIG = '''\
"""Sends nbgrader's commands and formgrader's buttons through the sandboxed grader. Add settings at the end."""

from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

try:
    from autograder.classroom.routing import route

    route(c)
except Exception:
    # nbgrader would carry on without a sandbox, so give it steps that it cannot find.
    c.Autograde.sanitize_preprocessors = ["install_the_autograder_package.first"]
    c.GenerateFeedback.preprocessors = ["install_the_autograder_package.first"]
'''
# These say which parts of a source students may see, so they come along with the assignments.
CARRIED_SECTIONS = ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "LockCells")


def create_class(
    root: Path,
    assignments: Path,
    *,
    only: str | None = None,
    update: Collection[str] = (),
    limits: Limits = Limits(),  # noqa: B008
    time_zone: str | None = None,
) -> tuple[Classroom, list[str]]:
    """Return the class, and the names of the assignments that it already had in another version and keeps."""
    sources = sorted({path.parent for path in assignments.glob(f"source/{only or '[!.]*'}/[!.]*.ipynb")})
    if not sources:
        raise CourseError(f"{assignments} has no assignment: it should hold source/NAME/NAME.ipynb.")
    config = read_config(assignments)
    offered = {source.name: load_assignment(source, config=config) for source in sources}
    if unknown := sorted(set(update) - offered.keys()):
        raise CourseError(f"{assignments} has no assignment {unknown[0]!r}. It has: {', '.join(offered)}.")
    if not (root / settings.FILE_NAME).exists():
        if root.exists() and any(path != unfinished(root / settings.FILE_NAME) for path in root.iterdir()):
            raise CourseError(f"{root} is not empty, and is not a class folder. Name a new folder.")
        text = settings.new_settings(limits, time_zone)
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o700)
        write(root / settings.FILE_NAME, text)

    classroom, kept = Classroom(root), []
    if time_zone not in (None, classroom.settings.time_zone.key):
        raise CourseError(f"This class has its time zone already. Change it in {root / settings.FILE_NAME}.")
    if taken := sorted(offered.keys() & set(classroom.imported_names())):
        raise CourseError(
            f"This class has imported marks named {taken[0]}, so it cannot take an assignment of that name. "
            f"Rename the assignment, or run `autograder import {taken[0]} --withdraw`."
        )
    with classroom.locked():
        carried = [f"c.{s}.{key} = {value!r}\n" for s in CARRIED_SECTIONS for key, value in config[s].items()]
        for name, text in {CONFIG_NAME: CONFIG + "".join(carried), ".gitignore": "*\n"}.items():
            if not (root / name).exists():
                write(root / name, text)
        _start_gradebook(classroom.database)
        for source in sources:
            name = source.name
            is_new = name in update or not (root / "source" / name).exists()
            if name in update:
                with classroom.gradebook() as gradebook:  # first, as it refuses to drop a marked question
                    sync_assignment(gradebook, offered[name])
            if is_new:
                _copy_assignment(assignments, root, name)
            coursework = classroom.coursework(name)
            assignment = coursework.assignment
            if not is_new and assignment.fingerprint != offered[name].fingerprint:
                kept.append(name)
            with classroom.gradebook() as gradebook:
                sync_assignment(gradebook, assignment)
            if not (root / "release" / name).exists():
                _write_release(coursework)
    return classroom, kept


def _copy_assignment(assignments: Path, root: Path, name: str) -> None:
    """What the class had under this name moves to `replaced/NAME/N/`."""
    draft = root / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    for path in files_in(assignments / "private" / name) + files_in(assignments / "source" / name):
        write(draft / path.relative_to(assignments), path.read_bytes())  # not copied, as it may be read-only
    kinds = ("release", "private", "source")  # the source last: it tells whether the class has the assignment
    if earlier := [kind for kind in kinds if (root / kind / name).exists()]:
        (replaced := next_numbered(root / "replaced" / name)).mkdir()
    for kind in kinds:
        (root / kind).mkdir(exist_ok=True)
        if kind in earlier:
            (root / kind / name).rename(replaced / kind)
        if (draft / kind / name).exists():
            (draft / kind / name).rename(root / kind / name)
    shutil.rmtree(draft)


def _start_gradebook(database: Path) -> None:
    """Stamp a new gradebook's version. nbgrader would run `alembic` for it, which need not be on the PATH."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE TABLE IF NOT EXISTS alembic_version (version_num VARCHAR(32) NOT NULL)")
        if not connection.execute("SELECT * FROM alembic_version").fetchall():
            version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            connection.execute("INSERT INTO alembic_version VALUES (?)", [version])


def _write_release(coursework: Coursework) -> None:
    classroom = coursework.classroom
    config = Config({section: classroom.config[section] for section in CARRIED_SECTIONS})
    config.GenerateAssignment.preprocessors = classroom.config.GenerateAssignment.preprocessors
    config.GenerateAssignment.no_database = True
    folders = CourseDirectory(root=str(classroom.root), assignment_id=coursework.name)
    GenerateAssignment(folders, config=config, log=logging.getLogger(__name__)).start()
