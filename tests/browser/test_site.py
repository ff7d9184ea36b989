from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from support.answers import private_lines, published_lines
from support.decks import TEX_FAULTS, stuck_sliders
from support.small_course import snapshot

from course.core import material

PHONE = {"width": 375, "height": 740}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def page_faults(page, path):
    """Open a page on a phone, with everything unfolded."""
    page.set_viewport_size(PHONE)
    page.goto(path.as_uri())
    page.evaluate("window.MathJax?.startup.promise.then(() => {})")
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    sideways = page.evaluate(SIDEWAYS)
    faults = page.locator("main").evaluate(TEX_FAULTS) + stuck_sliders(page)
    return faults + [f"scrolls sideways by {sideways} px"] * bool(sideways)


@pytest.mark.parametrize("published", material.lectures(), ids=lambda path: path.stem)
def test_a_lecture_reads_on_a_phone(tab, site, published):
    assert page_faults(tab, site / f"lectures/{published.stem}.html") == []


def test_the_other_pages_read_on_a_phone(tab, site):
    pages = [*site.glob("*.html"), *site.glob("homework/*.html"), *site.glob("manual/*.html")]
    assert {"index.html", "hw0.html", "solvers.html"} <= {page.name for page in pages}
    assert {page.name: faults for page in pages if (faults := page_faults(tab, page))} == {}


def test_every_link_leads_somewhere(site):
    @cache
    def parsed(page):
        return BeautifulSoup(page.read_bytes(), "html.parser")

    def is_dead(page, address):
        target = (page.parent / unquote(address.path)).resolve() if address.path else page
        if not target.is_file() or site not in target.parents:
            return True
        return (
            address.fragment
            and ".slides" not in target.name
            and not parsed(target).find(id=unquote(address.fragment))
        )

    links = [
        (page, urlsplit(element.get("href") or element["src"]))
        for page in site.rglob("*.html")
        for element in parsed(page).select("[href], [src]")
    ]
    assert len(links) > 100
    assert [
        (page.name, link.geturl()) for page, link in links if not link.scheme and is_dead(page, link)
    ] == []


def test_search_finds_a_section_and_keeps_a_query_as_text(tab, site):
    tab.goto((site / "lectures/02_gradient_descent.html").as_uri())
    tab.get_by_role("searchbox").fill("ARMIJO step")
    tab.keyboard.press("Enter")
    tab.locator("#results a[href*='02_gradient_descent']").first.click()
    assert tab.locator(":target").inner_text()

    tab.goto(f"{(site / 'search.html').as_uri()}?q=<img src=x>zzz")
    assert "<img src=x>zzz”: 0" in tab.inner_text("#count")


def test_solutions_and_proofs_start_folded(tab, site):
    tab.goto((site / "lectures/02_gradient_descent.html").as_uri())
    for folded in (".tag-solution details", "details.proof"):
        details = tab.locator(folded).first
        assert not details.locator("p").last.is_visible()
        details.locator("summary").click()
        assert details.locator("p").last.is_visible()


def test_the_site_holds_no_answers(site):
    files = snapshot(site)
    homeworks = {
        f"{name}.md": BeautifulSoup(files[name], "html.parser").text.encode()
        for name in files
        if name.startswith("homework/") and name.endswith(".html")
    }
    assert homeworks and not private_lines() & published_lines(files | homeworks)
