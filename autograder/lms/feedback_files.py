"""A feedback page in other kinds of file, for an LMS that gives it the name of the student's own file."""

import io
import json
import re
import zipfile
from collections.abc import Callable
from html import escape, unescape

BODY = re.compile(r"<body[^>]*>(.*)</body>", re.DOTALL)
FORMULA = re.compile(r"<math\b([^>]*)>.*?</math>", re.DOTALL)
FORMULA_SOURCE = re.compile(r'alttext="([^"]*)"')


def as_notebook(page: bytes) -> bytes:
    """A notebook whose one Markdown cell shows the page. Jupyter drops MathML, so formulas go back to TeX."""
    body = match[1] if (match := BODY.search(text := page.decode())) else text
    # Apart, two dollar signs that a student typed are not taken for the ends of a formula.
    pieces = FORMULA.sub(_as_tex, body.replace("$", "&#36;")).split("&#36;")
    # A blank line would end the block of HTML, and the rest would be read as Markdown.
    html = "<span>&#36;</span>".join(pieces).strip().replace("\r", "").replace("\n", "&#10;")
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": f"<div>{html}</div>"}
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}  # or JupyterLab asks for one
    return json.dumps({"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}).encode()


def _as_tex(formula: re.Match[str]) -> str:
    if not (source := FORMULA_SOURCE.search(formula[1])):
        return formula[0]
    # Jupyter escapes a formula itself. TeX's own names for these signs are safe in any other viewer too.
    tex = " ".join(unescape(source[1]).split()).replace("<", r"\lt ").replace(">", r"\gt ")
    if "$" in tex:
        return f"<code>{escape(tex).replace('$', '&#36;')}</code>"
    return f"$${tex}$$" if 'display="block"' in formula[1] else f"${tex}$"


def as_zip(page: bytes) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("feedback.html"), page)
    return data.getvalue()


# By the suffix that the file will have, the most useful first.
CONVERTERS: dict[str, Callable[[bytes], bytes]] = {".ipynb": as_notebook, ".zip": as_zip, ".html": bytes}
