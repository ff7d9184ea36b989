from support.servers import run_lecture_in_lab, serving


def test_run_all_then_a_slider_redraws(tab, tmp_path):
    run_lecture_in_lab(tab, tmp_path)


def test_a_check_run_too_soon_gets_a_hint_and_the_terminal_finds_the_command(tab, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/sh")
    (tmp_path / ".profile").write_text("PATH=/usr/bin:/bin")  # as a login shell has it on Debian
    with serving(tmp_path, "lab", "--open", "hw0") as url:
        tab.goto(url)
        tab.get_by_text("| Idle").wait_for()
        tab.locator(".jp-CodeCell .cm-content", has_text="homework.check").first.click()
        tab.keyboard.press("Control+Enter")
        tab.get_by_text("No cell that has run defines `homework`").wait_for()

        tab.locator(".lm-MenuBar-itemLabel", has_text="File").click()
        for item in "New", "Terminal":
            tab.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()
        tab.locator(".xterm").click()
        tab.keyboard.type("course doctor > report 2>&1; printf '\\033]0;fini%s\\007' shed\n")
        tab.locator(".lm-TabBar-tabLabel", has_text="finished").first.wait_for(state="attached")
        tab.goto("about:blank")
    assert "Device" in (tmp_path / "optimization-notebooks/report").read_text()
