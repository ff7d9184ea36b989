"""Points as a person types them."""

import re

from autograder.classroom.wording import number, quoted
from course.core.errors import CourseError

# At most two decimals, which also refuses "1,000" and a new mark typed into an old one, such as 1.5125.
NUMBER = re.compile(r"([-+−–]?) ?([0-9]{1,4}(?:[.,][0-9]{1,2})?|[.,][0-9]{1,2})")


def read_number(text: str) -> float | None:
    """A decimal comma is a decimal point. None if the text is anything but a plain number."""
    found = NUMBER.fullmatch(text.strip())
    return found and float(found[2].replace(",", ".")) * (1 if found[1] in "+" else -1) + 0.0


def read_points(text: str, what: str, least: float, most: float) -> float:
    """`what` starts the refusal, as in "The mark"."""
    points = read_number(text)
    if points is None or not least <= points <= most:
        raise CourseError(
            f"{what} must be a number from {number(least)} to {number(most)}, with at most two decimals. "
            f"{quoted(text)} is not, so nothing was saved."
        )
    return points
