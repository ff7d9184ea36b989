"""Fills a page's template."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from autograder.classroom.pages.prose import markdown, with_code, with_formulas
from autograder.classroom.wording import number

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "number": number,
    "base64": lambda data: base64.b64encode(data).decode(),
    "markdown": markdown,
    "with_code": with_code,
    "with_formulas": with_formulas,
}


def render(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode(errors="replace")
