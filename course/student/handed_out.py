"""The lectures and homeworks as students get them, whether in a working copy, on the site or in an edition."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course.errors import CourseError
from course.jupyter import notebooks
from course.storage.files import files_in

PRIVATE_REGION = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def lecture_file(notebook: NotebookNode) -> bytes:
    """A lecture with no outputs and no speaker notes."""
    public = notebooks.without_notes(notebook)
    for cell in notebooks.code_cells(public):
        cell.outputs, cell.execution_count = [], None
    return f"{nbformat.writes(public)}\n".encode()


def homework_files(release: Path) -> dict[str, bytes]:
    """A homework's files, each as `NAME/FILE`."""
    files = {path.relative_to(release.parent).as_posix(): path.read_bytes() for path in files_in(release)}
    for name, content in files.items():
        if PRIVATE_REGION.search(content):
            raise CourseError(f"{release.parent / name} holds answers or hidden tests. Run `course release`.")
    return files
