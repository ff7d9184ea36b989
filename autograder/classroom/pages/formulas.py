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
# What the converter misreads, and the same in words that it knows.
REWRITES = {
    r"\\operatorname\*?(?=\{\w*\\)": r"\\mathrm",  # as in `arg\,min`
    r"(\\math(?:bb|bf|cal|rm)) +(\w)": r"\1{\2}",  # as in `\mathcal P`
    r"\\(begin|end)\{(?:aligned|eqnarray|flalign|gather|gathered|multline)\*?\}": r"\\\1{align*}",
    r"\\[lr]Vert\b": r"\\|",
    r"\\tag\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
    r"\\label\{[^{}]*\}": "",
}
DROPPED_ATTRIBUTES = ("href", "style", "class", "id", "xmlns")


@lru_cache(maxsize=4096)  # a class writes the same formulas again and again
def mathml(tex: str, display: bool) -> str:
    """A formula that cannot be set is shown as it was typed."""
    if len(tex) <= LONGEST_FORMULA and not EXPANDING.search(tex):
        with suppress(Exception):  # the converter's errors have no common base
            math = _convert(tex, "block" if display else "inline")
            for element in math.iter():
                _make_plain(element)
            math.set("alttext", tex)  # for screen readers, and for an LMS that sets TeX itself
            return tostring(math, encoding="unicode", short_empty_elements=False)
    dollars = "$$" if display else "$"
    return f"<code>{escape(dollars + tex + dollars)}</code>"


def _convert(tex: str, display: str) -> Element:
    for pattern, replacement in REWRITES.items():
        tex = re.sub(pattern, replacement, tex)
    # Browsers ignore a line break outside a table, which would turn the lines "a = b" and "c = d" into "a = bc = d".
    for attempt in (tex, rf"\begin{{align*}}{tex}\end{{align*}}"):
        math = convert_to_element(attempt, display=display)
        if math.find(".//mspace[@linebreak]") is None:
            return math
    raise ValueError("a line break that cannot be shown")


def _make_plain(element: Element) -> None:
    """The converter mixes its own entities with what was typed, and its writer would escape neither."""
    element.attrib = {key: unescape(value) for key, value in element.items() if key not in DROPPED_ATTRIBUTES}
    if "minsize" in element.attrib:  # or a bracket with a power, as in `\Big)^2`, stays small
        element.attrib |= {"stretchy": "true", "symmetric": "true"}
    if element.text:
        # It leaves a command after `\big` as it is.
        code = element.tag == "mo" and element.text.startswith("\\") and convert_symbol(element.text)
        element.text = chr(int(code, 16)) if code else unescape(element.text)
