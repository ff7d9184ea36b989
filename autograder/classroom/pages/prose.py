"""What people type, as HTML in which it stays text. TeX becomes MathML, which needs no script."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup

from autograder.classroom.pages.formulas import mathml
from autograder.classroom.pages.pictures import from_base64, image

LONGEST_MARKDOWN = 50_000  # characters, without pictures; a longer text is shown as typed
PICTURE = re.compile(
    r"""!\[[^\[\]]{0,200}\]\(\ *(?P<link>[^()\n"]++)(?:"[^"\n]{0,200}")?\)
    | <img\s[^<>]{0,200}?src=["'](?P<source>[^"'<>]++)["'][^<>]{0,200}>""",
    re.VERBOSE,
)
# A price has its dollar sign against a digit, as in "$5 and $6", "$5-$6", "$5, so $x$" and "5$ or 6$".
CODE_PRICE_OR_FORMULA = re.compile(
    r"""
    (?<!`)(?P<ticks>`++)(?s:.+?)(?P=ticks) | \\[\\$]
    | \$(?=\d[^$\\^_{]*+\$(?:\d|(?<=[\s(]\$)[\w\\(|]))
    | (?<=\d)\$(?=[\s.,;)])
    | (?P<formula>
        \$\$(?P<display>(?s:.+?))\$\$
        | \$(?P<inline>(?:\\.|[^$\\\n]|\n(?!\s*\n))++)\$
        | \\\((?P<round>.{1,1000}?)\\\)
        | ^\ *\\\[(?P<square>(?s:.{1,3000}?))\\\]\ *$
        | \\begin\{(?P<environment>[a-z]+\*?)\}(?s:.{1,3000}?)\\end\{(?P=environment)\}
    )(?P<stop>[.,;:]?)
    """,
    re.VERBOSE | re.MULTILINE,
)
# Characters from Unicode's private area, which Markdown passes through and no author types.
PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")


def _parser(html: bool) -> MarkdownIt:
    """Without links, pictures and a fence's language, nothing that was typed reaches an attribute."""
    options = {"html": html, "highlight": lambda code, *_: f"<pre>{escape(code)}</pre>"}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    return parser.disable(["link", "image", "autolink", "reference"])


PARSER = _parser(html=False)
# An instructor's links lead to files that are not beside these pages, so only their text is kept.
INSTRUCTORS_PARSER = _parser(html=True).enable("link")
INSTRUCTORS_PARSER.add_render_rule("link_open", lambda *_: "")
INSTRUCTORS_PARSER.add_render_rule("link_close", lambda *_: "")


def markdown(text: str, pictures: Mapping[str, bytes] = {}, *, by_instructor: bool = False) -> Markup:
    """`pictures` are those that the text may show, by the address that it gives, such as `attachment:a.png`."""
    pieces = _Pieces()

    def show_picture(found: re.Match[str]) -> str:
        address = unquote((found["link"] or found["source"]).strip()).removeprefix("./")
        data = (
            from_base64(address.partition(",")[2]) if address.startswith("data:") else pictures.get(address)
        )
        return pieces.set_aside(image(data or b"", "A picture") or f"<code>{escape(found[0][:200])}</code>")

    text = PICTURE.sub(show_picture, text)
    if len(text) > LONGEST_MARKDOWN:
        return pieces.put_back(f"<pre>{escape(text)}</pre>")
    return pieces.around_formulas(text, (INSTRUCTORS_PARSER if by_instructor else PARSER).render)


@lru_cache(maxsize=1024)  # a rubric item's words are on many pages
def with_formulas(text: str) -> Markup:
    """A marker's words: plain text, with TeX between dollar signs and code between backticks."""
    return _Pieces().around_formulas(text, lambda rest: str(with_code(rest)).replace(r"\$", "$"))


def with_code(text: str) -> Markup:
    """What stands in backticks is set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)))


class _Pieces:
    """Keeps finished HTML, such as a formula with its `_` and `*`, out of Markdown's way."""

    def __init__(self) -> None:
        self._html: dict[str, str] = {}

    def set_aside(self, html: str) -> str:
        number = str(len(self._html))
        self._html[number] = html
        return f"\ue000{number}\ue001"

    def put_back(self, html: str) -> Markup:
        # Each is put back once, whatever else may look like a placeholder.
        return Markup(PLACEHOLDER.sub(lambda found: self._html.pop(found[1], ""), html))

    def around_formulas(self, text: str, render: Callable[[str], str]) -> Markup:
        def typeset(found: re.Match[str]) -> str:
            if not found["formula"] or "\ue000" in found[0]:
                return found[0]
            inline = found["inline"] or found["round"]
            html = mathml(inline or found["display"] or found["square"] or found["formula"], not inline)
            if inline and found["stop"]:  # a browser would break the line before the comma
                return self.set_aside(f'<span class="unbroken">{html}{found["stop"]}</span>')
            return self.set_aside(html) + found["stop"]

        return self.put_back(render(CODE_PRICE_OR_FORMULA.sub(typeset, text)))
