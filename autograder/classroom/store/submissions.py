"""Takes submissions into a class, unchanged, and reads them back."""

import hashlib
import io
import os
import shutil
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from nbgrader.utils import parse_utc

from autograder.classroom.store.folder import Classroom, Coursework
from autograder.classroom.store.versions import next_numbered
from autograder.engine.notebooks.submission import check_size, is_clutter
from autograder.limits import Limits
from course.core.errors import CourseError
from course.tools.shared.files import write

TIMESTAMP = "timestamp.txt"
RECEIPT = ".receipt.json"  # what the download said of an attempt; not among the student's files
Files = Mapping[str, bytes | Path]  # by relative path, with forward slashes


def store_submission(
    coursework: Coursework,
    student: str,
    files: Files,
    timestamp: datetime | None = None,
    *,
    receipt: bytes | None = None,
    counts: bool = True,
) -> bool:
    """Make these files a student's submission, and keep any earlier one. Return whether anything changed.

    A time without a zone is in UTC. A timestamp.txt among the files is ignored: a student could have written it.
    An attempt that does not count goes straight among the earlier ones.
    """
    if (
        not student
        or student.startswith(".")
        or set(student) & set("/\\\0")
        or len(student.encode(errors="replace")) > 128
    ):
        raise CourseError(f"{student!r} cannot be a student's id, since it must also name a folder.")
    for path in files:
        if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path.replace("\\", "/")).parts:
            raise CourseError(f"The submission of {student} has a path that leaves its folder: {path}.")
    files = {path: content for path, content in files.items() if path != TIMESTAMP}
    if timestamp:
        utc = timestamp.astimezone(UTC) if timestamp.tzinfo else timestamp
        files[TIMESTAMP] = f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC".encode()

    classroom, target = coursework.classroom, coursework.submitted(student)
    with classroom.locked():
        if not counts:
            write_draft(classroom, files, receipt).rename(next_numbered(coursework.attempts(student)))
            return True
        if target.is_dir() and folder_digest(target) == digest(files):
            if receipt:
                write(target / RECEIPT, receipt)
            return False
        draft = write_draft(classroom, files, receipt)
        if target.exists():
            target.rename(next_numbered(coursework.attempts(student)))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(target)
    return True


def write_draft(classroom: Classroom, files: Files, receipt: bytes | None) -> Path:
    """Write an attempt into a draft folder, which one rename then puts in its place."""
    draft = classroom.root / ".incoming"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for path, content in files.items():
        if path.partition("/")[0] == RECEIPT:
            continue
        (draft / path).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, draft / path)
        else:
            (draft / path).write_bytes(content)
    if receipt:
        (draft / RECEIPT).write_bytes(receipt)
    return draft


def files_in(folder: Path) -> dict[str, Path]:
    """The ordinary files. A link is left out, since it could point at the answers or at another student."""
    return {name: folder / name for name, _ in _walk(os.fspath(folder))}


def _walk(folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each file's relative and whole path, as text: making a `Path` costs more than reading a small file."""
    with os.scandir(folder) as found:
        entries = list(found)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file(follow_symlinks=False) and prefix + entry.name != RECEIPT:
            yield prefix + entry.name, entry.path


def timestamp_in(folder: Path) -> datetime | None:
    """When a submission was handed in, in UTC and without a zone, as nbgrader keeps it."""
    return read_timestamp(folder / TIMESTAMP)


def read_timestamp(path: Path) -> datetime | None:
    try:
        return parse_utc(path.read_text(encoding="utf-8-sig").strip())
    except (OSError, ValueError, OverflowError):
        return None


def digest(files: Mapping[str, bytes | Path | str]) -> str:
    """Of the files' names and contents. Class folders store it, so keep the recipe."""
    whole = hashlib.sha256()
    for name, content in sorted(files.items()):
        own = hashlib.sha256()
        with io.BytesIO(content) if isinstance(content, bytes) else io.FileIO(content) as stream:
            while block := stream.read(1 << 16):
                own.update(block)
        whole.update(name.encode(errors="replace") + own.digest())
    return whole.hexdigest()


def folder_digest(folder: Path) -> str:
    return digest(dict(_walk(os.fspath(folder))))


def read_files(files: Mapping[str, Path], limits: Limits) -> dict[str, bytes]:
    paths = {name: path for name, path in files.items() if not is_clutter(name)}
    check_size(len(paths), sum(path.stat().st_size for path in paths.values()), limits)
    return {name.encode(errors="replace").decode(): path.read_bytes() for name, path in paths.items()}
