"""What a student's page shows, and what it keeps back."""

from support.grading import SECRET
from support.marking import feedback, picture


def section(page, title):
    """The elements under one heading."""
    (heading,) = [each for each in page("h2") if each.text.startswith(title)]
    return [each for each in heading.find_next_siblings() if each.find_previous_sibling("h2") is heading]


def pictures(elements):
    found = [
        each for element in elements for each in ([element] if element.name == "img" else element("img"))
    ]
    return [each["src"].partition(",")[2] for each in found]


def test_it_has_the_name_each_question_and_the_items_applied_and_no_others(to_mark, ann):
    ann.mark("agood", "No definition", comment="It costs $5 and $6, so $x < 1$.")
    page = feedback(to_mark, "agood")
    assert page.h1.text == "hw1: feedback for Ada Good (agood)"
    asked = [" ".join(each.text.split()) for each in page.select(".question")]
    assert asked == [
        "Draw a line.",
        "Return twice the argument.",
        "Why is 2x even?",
        "Draw another.",
        "Discuss your style.",
    ]
    assert [" ".join(item.text.split()) for item in page.select(".item")] == [
        "−1 No definition. Even means 2k for a whole k."
    ]
    assert page.text.count("costs $5 and $6") == 2 and page.select_one(".comment math").text == "x<1"
    assert "Short names." in page.text
    for secret in (
        "Divisibility",
        "An example",
        "Well argued",
        "Any proof",
        "Be kind",
        "Two divides",
        "brevity",
        "Ann",
        SECRET,
    ):
        assert secret not in page.text


def test_it_shows_the_students_pictures_but_none_drawn_after_a_hidden_test(to_mark):
    page = feedback(to_mark, "agood")
    assert pictures(section(page, "Why")) == [picture("red")]
    (drawn,) = pictures(section(page, "Plot"))
    assert len(drawn) > 2000  # by the grader, since the file was handed in without this output
    assert pictures(section(page, "Another plot")) == [picture("blue")]  # as handed in


def test_a_page_follows_its_marks_and_keeps_its_answers(to_mark, ann):
    before = feedback(to_mark, "agood")
    assert "6 / 20 so far, with 14 still to be marked" in before.select_one(".total").text
    ann.mark("agood", "Correct")
    after = feedback(to_mark, "agood")
    assert "10 / 20 so far" in after.select_one(".total").text
    assert (after.select(".written"), after("img")) == (before.select(".written"), before("img"))


def test_a_late_students_page_gives_the_mark_that_counts(to_mark):
    assert (
        feedback(to_mark, "golate")
        .select_one(".total")
        .text.startswith("Your mark is 0 / 20, since the work was late")
    )
    to_mark.change_setting("late_percent_per_day = 100", "late_percent_per_day = 10")
    assert (
        feedback(to_mark, "golate")
        .select_one(".total")
        .text.startswith("Your mark is not final. The work was late")
    )
    for question in ("why", "style"):
        to_mark.run(f"adjust hw1 golate 4 --question {question} --why marking")
    assert feedback(to_mark, "golate").select_one(".total").text.startswith("Your mark is 12 / 20, since")


def test_a_students_markup_stays_text(to_mark):
    page = feedback(to_mark, "jnunez")
    assert "window.acted" in page.text and not page.select("script, img, a:not([href^='#']), [onerror]")
