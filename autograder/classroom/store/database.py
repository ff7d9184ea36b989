"""Opens a class's gradebook.db: at any path, with our indexes, and with SQLite's errors in plain words."""

import errno
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from nbgrader.api import Gradebook
from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import DBAPIError

from course.core.errors import CourseError
from course.tools.shared.files import write

# nbgrader's schema has no index that leads from a student to their marks, so each look-up would scan the class.
# Indexes change no table: nbgrader reads and writes the file as before.
INDEXES = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}


def database_url(path: Path) -> str:
    """SQLAlchemy's address of a file. In the usual form, `?` would end the path and `%20` would be a space."""
    usual = f"sqlite:///{path}"
    if "?" not in usual and "%" not in usual:
        return usual
    return URL.create("sqlite", database=path.as_uri(), query={"uri": "true"}).render_as_string()


def open_gradebook(path: Path, course_id: str) -> Gradebook:
    _recover_stray_gradebook(path)
    try:
        gradebook = Gradebook(database_url(path), course_id)
    except DBAPIError as error:
        raise explained(error.orig, path) or error from None
    event.listen(
        gradebook.engine, "handle_error", lambda context: explained(context.original_exception, path)
    )
    # A read-only or busy gradebook goes without new indexes, and is only slower.
    with suppress(OSError, CourseError), gradebook.engine.begin() as connection:
        for table, column in INDEXES.items():
            connection.exec_driver_sql(
                f"CREATE INDEX IF NOT EXISTS {table}_by_{column} ON {table} ({column})"
            )
    return gradebook


def explained(error: BaseException | None, path: Path) -> Exception | None:
    """An error that the commands show as one line, if this one of SQLite's is the user's to mend."""
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # the higher bits only give detail
        case sqlite3.SQLITE_FULL:
            return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_IOERR:
            return CourseError(
                f"Cannot use {path}: {error}. Check the free space and the folder's permissions."
            )
        case sqlite3.SQLITE_BUSY:
            return CourseError(f"Another program is writing to {path}. Close it, and try again.")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return CourseError(f"{path} is damaged ({error}). Restore it from a backup.")
    return None


def _recover_stray_gradebook(path: Path) -> None:
    """Release 0.1.0 kept the marks of a class at `/home/why?/` in the file `/home/why`. Copy them in, once."""
    if "?" not in str(path) or not path.with_name("records").is_dir():
        return
    stray = Path(make_url(f"sqlite:///{str(path).partition('?')[0]}").database or "")
    if stray.is_file() and not _is_gradebook(path) and _is_gradebook(stray):
        write(path, stray.read_bytes())
        stray.chmod(0o600)


def _is_gradebook(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as connection:
        return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'grade'").fetchone())
    return False
