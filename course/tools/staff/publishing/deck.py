"""A lecture as slides."""

from dataclasses import dataclass, field

from markupsafe import Markup

from course.tools.shared.notebooks import slide_type
from course.tools.staff.publishing.assets import TEMPLATES
from course.tools.staff.publishing.cells import Links, cell_html
from course.tools.staff.publishing.document import Document


@dataclass
class Slide:
    #: The cells that show at once, and then those that each click adds.
    steps: list[list[Markup]] = field(default_factory=lambda: [[]])
    notes: list[Markup] = field(default_factory=list)


def slides(lecture: Document, links: Links) -> list[Slide]:
    """Group the cells by their slide types. A cell with no type continues what is on show."""
    deck = [Slide()]
    for cell in lecture.notebook.cells:
        kind = slide_type(cell)
        if kind == "skip":
            continue
        if kind in ("slide", "subslide"):
            deck.append(Slide())
        elif kind == "fragment":
            deck[-1].steps.append([])
        if html := cell_html(cell, links):
            (deck[-1].notes if kind == "notes" else deck[-1].steps[-1]).append(html)
    return [slide for slide in deck if any(slide.steps)]


def deck_html(lecture: Document, links: Links, course_name: str) -> str:
    """The deck of an executed lecture, for a folder beside `assets`."""
    return TEMPLATES.get_template("deck.html").render(
        lecture=lecture, slides=slides(lecture, links), course_name=course_name, assets="../assets"
    )
