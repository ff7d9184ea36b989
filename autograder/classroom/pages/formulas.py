"""TeX as MathML that holds nothing but the formula."""

import re
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

LONGEST_FORMULA = 3000  # characters
# These copy their arguments, so that a short formula could fill the memory of the TA's own process.
EXPANDING = re.compile(r"\\def|newcommand|newenvironment|DeclareMathOperator|sideset")
SPACED_OPERATOR = re.compile(r"\\operatorname\*?(?=\{\w*\\)")  # the converter misreads `arg\,min`
# An argument without braces, as in `\mathbf 1` or `\mathcal P`, which the converter leaves in the plain font.
BARE_ARGUMENT = re.compile(r"(\\math(?:bb|bf|cal|rm)) +(\w)")
DROPPED_ATTRIBUTES = ("href", "style", "class", "id", "xmlns")


@lru_cache(maxsize=4096)  # a class writes the same formulas again and again
def mathml(tex: str, display: bool) -> str:
    """A formula that cannot be set is shown as it was typed."""
    if len(tex) <= LONGEST_FORMULA and not EXPANDING.search(tex):
        with suppress(Exception):  # the converter's errors have no common base
            known = BARE_ARGUMENT.sub(r"\1{\2}", SPACED_OPERATOR.sub(r"\\mathrm", tex))
            math = convert_to_element(known, display="block" if display else "inline")
            for element in math.iter():
                _make_plain(element)
            math.set("alttext", tex)  # for screen readers, and for an LMS that sets TeX itself
            return tostring(math, encoding="unicode", short_empty_elements=False)
    dollars = "$$" if display else "$"
    return f"<code>{escape(dollars + tex + dollars)}</code>"


def _make_plain(element: Element) -> None:
    """The converter mixes its own entities with what was typed, and its writer would escape neither."""
    element.attrib = {key: unescape(value) for key, value in element.items() if key not in DROPPED_ATTRIBUTES}
    if element.text:
        # It leaves a command after `\big` as it is.
        code = element.tag == "mo" and element.text.startswith("\\") and convert_symbol(element.text)
        element.text = chr(int(code, 16)) if code else unescape(element.text)
