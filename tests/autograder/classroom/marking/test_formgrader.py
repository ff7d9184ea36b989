"""`autograder mark`, in a real browser with no network."""

import json
import re
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect
from support.browser import chromium, offline_tab
from support.servers import COURSE, serving


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def marking(ta):
    return serving(
        ta.folder, "mark", "--class", "class", "--why", "round 1", command=COURSE.with_name("autograder")
    )


def test_a_mark_typed_in_formgrader_reaches_the_export(browser, graded):
    with offline_tab(browser) as tab, marking(graded) as address:
        page = tab.page
        page.goto(address)
        page.wait_for_function(
            "() => document.activeElement.id === 'why' && formgrader.comments.loaded && formgrader.grades.loaded"
        )
        assert page.locator(".nbgrader_cell mjx-container svg").count() == 1
        assert re.search(
            r"4 points: says that\s.*is even", page.locator(".question .guide").inner_text(), re.DOTALL
        )
        assert page.locator(".question .guide li mjx-container svg").count() == 1
        assert page.locator("#double_test").count() == 0

        page.keyboard.type("3.5")
        page.keyboard.press("Tab")  # past the extra credit
        page.keyboard.type("Say <why> two divides it.")
        submission = page.url.partition("?")[0]
        page.keyboard.press("Control+Enter")
        page.wait_for_url("**/formgrader/gradebook/hw1")

        page.goto(submission)
        page.locator("#whole").click()
        expect(page.locator("#double_test")).to_have_attribute("placeholder", "6", timeout=180_000)

        shown = lambda: [title.strip() for title in page.locator("th:visible").all_inner_texts()]
        page.goto(submission.partition("/submissions")[0])
        assert shown() == ["Name", "# Submissions", "Generate Feedback"]
        page.locator("td.num-submissions a").click()
        page.locator("td.autograde a").first.click()
        expect(page.locator(".modal.in")).to_contain_text("graded 1 in the sandbox", timeout=180_000)
        assert shown()[-2:] == ["Autograde", "Generate Feedback"]
        assert tab.outside == [] and [error for error in tab.errors if "example.invalid" not in error] == []
    assert graded.export()["agood"] == "19.5"
    assert "Say &lt;why&gt; two divides it." in (graded.root / "feedback/agood/hw1/hw1.html").read_text()
    assert "marked in formgrader: round 1  [why none -> 3.5]" in graded.run("log hw1")


def test_the_server_is_private_runs_no_code_and_refuses_a_mark_out_of_range(browser, graded):
    with graded.classroom.gradebook() as gradebook:
        grade = gradebook.find_grade("why", "hw1", "hw1", "agood").id
    with browser.new_context() as context, marking(graded) as address:
        parts = urlsplit(address)
        base, token = f"http://{parts.netloc}", {"Authorization": f"token {parts.query.partition('=')[2]}"}
        (server,) = [child for child in psutil.Process().children() if "mark" in child.cmdline()]
        assert {c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}

        def put(score, headers):
            body = json.dumps({"manual_score": score})
            return context.request.put(
                f"{base}/formgrader/api/grade/{grade}", data=body, headers=headers
            ).status

        assert "/login" in context.request.get(address.partition("?")[0]).url
        assert put(1, {}) == 403
        assert [put(score, token) for score in (40, -1, "nan", "x")] == [400] * 4
        assert context.request.post(f"{base}/api/kernels", headers=token).status in (403, 404)
    assert "Awaits marking" in graded.refused()


def test_there_must_be_something_to_mark(ta):
    assert "Nothing is graded yet" in ta.run("mark", fails=True)
