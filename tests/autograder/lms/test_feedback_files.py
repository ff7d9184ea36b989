import json

from markdown_it import MarkdownIt

from autograder.classroom.pages.prose import markdown
from autograder.lms.feedback_files import as_notebook


def cell(body):
    page = f"<html><head><style>p {{}}</style></head><body>{body}</body></html>"
    (only,) = json.loads(as_notebook(page.encode()))["cells"]
    return only["source"]


def test_a_students_code_is_never_read_as_markdown_or_as_a_formula():
    source = cell("<h1>hw1</h1>\n\n<pre>def f():\n\n    # *a* costs $5 and $6</pre>")
    assert MarkdownIt().render(source) == source and "$" not in source and "style" not in source


def test_formulas_go_back_to_tex():
    source = cell(markdown("If $a<b$ then $$x^2$$"))
    assert r"$a\lt b$" in source and "$$x^2$$" in source and "<math" not in source
