"""A student's own answers and pictures, as their feedback shows them."""

import json
from contextlib import suppress
from functools import cached_property

from markupsafe import Markup

from autograder.classroom.pages.cells import Cell, GradedNotebook, grade_id, plots_html, source_html
from autograder.classroom.pages.prose import markdown
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.questions import Question
from autograder.classroom.store.submissions import files_in
from autograder.results import Result

LONGEST_CODE = 20_000  # characters shown


class Work:
    """`is_current` says whether the work was graded against the source as it now is."""

    def __init__(self, coursework: Coursework, student: str, result: Result, is_current: bool) -> None:
        self._submitted, self._is_current = coursework.submitted(student), is_current
        self._answers = {(answer.notebook, answer.name): answer for answer in result.answers}
        masters = coursework.assignment.masters
        self._notebooks = {m.name: GradedNotebook.read(coursework.autograded(student), m) for m in masters}
        # An answer can keep a hidden test's input and draw it later, or again after a restart.
        self._ran_before_hidden_tests: set[int] = set()
        hidden = {(m.name, cell.name) for m in masters for cell in m.cells if cell.hidden_lines}
        for name, notebook in self._notebooks.items() if not (hidden and result.incidents) else ():
            for cell in notebook.cells:
                if (name, grade_id(cell)) in hidden:
                    break
                self._ran_before_hidden_tests.add(id(cell))

    def html(self, question: Question) -> Markup:
        answer, notebook = self._answers.get(question.key), self._notebooks[question.master.name]
        if answer and answer.blank:
            return Markup('<p class="aside">No answer.</p>')
        # Only against its own source can the student's cells be told from those with a mark scheme.
        cells = (
            notebook.work_at(question.cell.name) if self._is_current and (answer or question.is_task) else []
        )
        own = [question.cell.name] if answer else []
        cells = [cell for cell in cells if grade_id(cell) in (None, *own)]
        if answer and question.cell.is_code and not (question.is_graded and cells):
            code = Markup("<pre>{}</pre>").format(answer.text[:LONGEST_CODE])
            return code + Markup("").join(map(self._plots, cells))
        if answer and not cells:
            return Markup('<div class="written">{}</div>').format(markdown(answer.text))
        return Markup("").join(source_html(cell) + self._plots(cell) for cell in cells)

    def _plots(self, cell: Cell) -> Markup:
        drawn = plots_html(cell)
        if not drawn or id(cell) in self._ran_before_hidden_tests:
            return drawn
        return self._handed_in_plots.get(cell["source"].strip(), Markup(""))

    @cached_property
    def _handed_in_plots(self) -> dict[str, Markup]:
        """The plots that were saved in the student's own file, by the code that drew them."""
        plots = {}
        for name, path in files_in(self._submitted).items():
            with suppress(
                ValueError, TypeError, LookupError, AttributeError, RecursionError
            ):  # it is any file
                for cell in json.loads(path.read_bytes())["cells"] if name.lower().endswith(".ipynb") else []:
                    if drawn := plots_html(cell):
                        plots["".join(cell["source"]).strip()] = drawn
        return plots
