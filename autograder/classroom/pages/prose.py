"""What students and markers type, as HTML in which it stays text. TeX becomes MathML, which needs no script."""

import re
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markdown_it import MarkdownIt
from markupsafe import Markup

from course.publishing.markdown import around_formulas

# Without links, pictures and a fence's language, nothing that was typed reaches an attribute.
PARSER = MarkdownIt("commonmark", {"html": False, "highlight": lambda code, *_: f"<pre>{escape(code)}</pre>"})
PARSER.enable(["table", "strikethrough"]).disable(["link", "image", "autolink", "reference"])
LONGEST_FORMULA = 3000  # characters
# These copy their arguments, so that a short formula could fill the memory of the TA's own process.
EXPANDING = re.compile(r"\\def|newcommand|newenvironment|DeclareMathOperator|sideset")
SPACED_OPERATOR = re.compile(r"\\operatorname\*?(?=\{\w*\\)")  # the converter misreads `arg\,min`
UNSAFE_ATTRIBUTES = ("href", "style", "class", "id")


def markdown(text: str) -> Markup:
    return Markup(around_formulas(text, PARSER.render, _mathml))


def with_formulas(text: str) -> Markup:
    return Markup(around_formulas(text, escape, _mathml))


def with_code(text: str) -> Markup:
    """What stands in backticks is set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)))


@lru_cache(maxsize=4096)  # a class writes the same formulas again and again
def _mathml(tex: str, display: bool) -> str:
    """A formula that cannot be set is shown as it was typed."""
    if len(tex) <= LONGEST_FORMULA and not EXPANDING.search(tex):
        with suppress(Exception):  # the converter's errors have no common base
            known = SPACED_OPERATOR.sub(r"\\mathrm", tex)
            math = convert_to_element(known, display="block" if display else "inline")
            for element in math.iter():
                _make_plain(element)
            return tostring(math, encoding="unicode", short_empty_elements=False)
    dollars = "$$" if display else "$"
    return f"<code>{escape(dollars + tex + dollars)}</code>"


def _make_plain(element: Element) -> None:
    """The converter mixes its own entities with what was typed, and its writer would escape neither."""
    element.attrib = {key: unescape(value) for key, value in element.items() if key not in UNSAFE_ATTRIBUTES}
    if element.text:
        # It leaves a command after `\big` as it is.
        code = element.tag == "mo" and element.text.startswith("\\") and convert_symbol(element.text)
        element.text = chr(int(code, 16)) if code else unescape(element.text)
