"""Finding the homeworks' answers and hidden tests in files that are meant for students."""

import json
import re
from functools import cache

from course.core import material

PRIVATE_REGION = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)END (?:SOLUTION|HIDDEN TESTS)", re.DOTALL)
#: A shorter line, such as `x = x - step * f.grad(x)`, is common property.
TELLING_LENGTH = 50


def text_of(name, content):
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode(errors="replace")


def lines_of(text):
    return {line for line in map(str.strip, text.splitlines()) if len(line) >= TELLING_LENGTH}


@cache
def private_lines(*, but=""):
    """The telling lines of every answer and hidden test, but for one homework's."""
    sources = [path for path in material.ASSIGNMENTS.glob("source/*/*.ipynb") if path.stem != but]
    parts = PRIVATE_REGION.split("\n".join(text_of(path.name, path.read_bytes()) for path in sources))
    # A line that a homework also gives away in the open is no secret.
    return lines_of("\n".join(parts[1::2])) - lines_of("\n".join(parts[::2]))


def published_lines(files):
    """The telling lines of the text files among these. The solvers are open to read, and warm-ups repeat them."""
    solvers = ("course/methods/", "course/functions/", "course/sets/")
    return {
        line
        for name, content in files.items()
        if name.endswith((".ipynb", ".py", ".md", ".json")) and not name.startswith(solvers)
        for line in lines_of(text_of(name, content))
    }
