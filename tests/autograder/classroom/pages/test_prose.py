import pytest
from bs4 import BeautifulSoup

from autograder.classroom.pages.prose import markdown, with_formulas

PLAIN_TAGS = {"p", "pre", "code", "math", "mi", "mo", "mrow", "mspace", "mtext"}


def soup(html):
    return BeautifulSoup(html, "html.parser")


def test_tex_is_set_as_jupyterlab_finds_it():
    page = soup(
        markdown(
            "**So** $x_k * y_k$ and $z^*$ cost \\$5, not `$a$`:\n$$\n\\frac{a}{b}\n+ c\n$$\n"
            "\\begin{align} a &= b \\\\ &\\le c \\end{align}\n- done"
        )
    )
    assert [formula.get("display") for formula in page("math")] == ["inline", "inline", "block", "block"]
    assert page.mfrac.text == "ab" and len(page("mtr")) == 2
    assert (page.strong.text, page.code.text, [item.text for item in page("li")]) == ("So", "$a$", ["done"])
    assert "cost $5" in page.text


def test_a_comment_has_formulas_but_no_markdown():
    page = soup(with_formulas("a*b*c <i>needs</i> $\\eta < 1$"))
    assert page.text.startswith("a*b*c <i>needs</i> ") and page.math.mo.text == "<"


def test_a_sized_bracket_is_a_bracket():
    assert soup(markdown(r"$\Big\| x \big\}$")).math.text == "‖x}"


def test_arg_min_with_a_thin_space_gains_no_star():
    assert soup(markdown(r"$\operatorname*{arg\,min}_x f$")).math.text == "argminxf"


@pytest.mark.parametrize(
    "tex",
    [
        r"x^",
        r"\left( <b>",
        r"\newcommand\a[1]{\a{#1#1#1}}\a x",
        r"\sideset{}{}" * 8 + "x",
        "{" * 2000,
        "x" * 19_000,
    ],
    ids=lambda tex: tex[:12],
)
def test_what_cannot_be_set_is_shown_as_typed(tex):
    assert soup(markdown(f"${tex}$")).code.text == f"${tex}$"


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<script>x</script>}$ $\operatorname{<b>}$",
        r"$\href{javascript:x}{y} \style{position:fixed}{z} \text{&lt;b&gt;}$",
        "$" + "(" * 2000 + "$",
        '[a](x "$b$") ![$c$](y) <https://example.invalid>\n\n[a]: https://example.invalid',
        '~~~ $x$" onclick="y\n<b>\n~~~',
        "<div onclick=x>\n$a$</div>",
        "$a$ \ue0000\ue001 \ue00099\ue001 &#xe000;7&#xe001;",
        "`" * 19_999,
    ],
    ids=range(8),
)
def test_nothing_typed_becomes_a_tag_or_an_attribute(text):
    tags = soup(markdown(text)).find_all()
    assert (
        tags
        and {tag.name for tag in tags} <= PLAIN_TAGS
        and {key for tag in tags for key in tag.attrs} <= {"alttext", "display", "stretchy"}
    )


@pytest.mark.parametrize("text", ["$5 and $6", "from $5-$6", "5$ or 6$.", "$1,000 (or $2)", "only $5"])
def test_prices_are_not_formulas(text):
    assert soup(markdown(text)).text.strip() == soup(with_formulas(text)).text == text


def test_formulas_that_start_with_a_digit_or_stand_beside_a_price_are_set():
    page = soup(markdown("It is $5, so $x$ and $2 + y $ and $3$-fold, \\(z\\):\n\\[\nw\n\\]"))
    assert [formula.text for formula in page("math")] == ["x", "2+y", "3", "z", "w"]


def test_only_a_real_picture_that_came_with_the_text_is_shown():
    pictures = {"attachment:a b.png": b"\x89PNG", "b.png": b'<svg onload="x">'}
    page = soup(
        markdown("![$x$](attachment:a%20b.png) ![](b.png) ![](https://example.invalid/c.png)", pictures)
    )
    assert [each.attrs for each in page("img")] == [
        {"alt": "A picture", "src": "data:image/png;base64,iVBORw=="}
    ]
    assert "![](b.png)" in page.text


@pytest.mark.parametrize(
    "tex",
    [
        r"\begin{aligned} a &= b \\ c &= d \end{aligned}",
        r"\begin{gather*} a = b \label{first} \\ c = d \end{gather*}",
        r"\begin{eqnarray} a &=& b \\ c &=& d \end{eqnarray}",
        r"a = b \\ c = d",
    ],
)
def test_the_lines_of_a_derivation_stay_apart(tex):
    assert [row.text for row in soup(markdown(f"$${tex}$$"))("mtr")] == ["a=b", "c=d"]
