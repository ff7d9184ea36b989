"""The pages and requests of formgrader that we add or replace."""

import math
from html import escape
from typing import Any
from urllib.parse import quote

import nbformat
from nbgrader import api
from nbgrader.server_extensions.formgrader.apihandlers import GradeHandler
from nbgrader.server_extensions.formgrader.base import BaseHandler
from tornado import web

from autograder.classroom.marking.view import grade_id, guides, parts_to_mark
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.history import log_marks, log_outside_changes
from autograder.classroom.term.marking_queue import marking_queue

WHOLE_COOKIE = "autograder-whole"


class NextUnmarked(BaseHandler):
    """Goes to the next submission that awaits a mark or, when none does, to the assignment's list."""

    @web.authenticated
    def get(self, name: str) -> None:
        notebooks = marking_queue(Coursework(self.settings["classroom"], name), self.gradebook)
        waiting = [each for each, awaits in notebooks.items() if awaits]
        later = [each for each in waiting if each > self.get_argument("after", "")] or waiting
        self.redirect(
            f"/formgrader/submissions/{later[0]}/" if later else f"/formgrader/gradebook/{quote(name)}"
        )


class Submission(BaseHandler):
    """formgrader's page, but for what `view` leaves out and adds."""

    @web.authenticated
    def get(self, notebook_id: str) -> None:
        _ = self.xsrf_token  # reading it sets the cookie that saving a mark needs
        self.gradebook.db.expire_all()  # a regrade may have run meanwhile
        try:
            submitted = self.gradebook.find_submission_notebook_by_id(notebook_id)
        except api.MissingEntry:
            raise web.HTTPError(404) from None
        name, student = submitted.assignment.assignment.name, submitted.student
        coursework: Coursework = self.settings["classroom"].coursework(name)
        path = coursework.autograded(student.id) / f"{submitted.name}.ipynb"
        master = next((m for m in coursework.assignment.masters if m.name == submitted.name), None)
        if not master or not path.is_file():
            raise web.HTTPError(404, f"Run `autograder grade {name}` first.")
        notebook, whole = nbformat.read(path, as_version=4), self.get_cookie(WHOLE_COOKIE) == "1"
        awaited = [grade.name for grade in submitted.grades if grade.needs_manual_grade]
        if not whole:
            notebook.cells = parts_to_mark(notebook.cells, master, awaited)
        advice, by_question = guides(coursework, master)
        notebooks = marking_queue(coursework, self.gradebook)
        resources = {
            "assignment_id": name,
            "notebook_id": submitted.name,
            "submission_id": notebook_id,
            "index": list(notebooks).index(notebook_id),
            "total": len(notebooks),
            "base_url": self.base_url,
            # formgrader's template does not escape these.
            "student": escape(student.id),
            "first_name": escape(student.first_name or ""),
            "last_name": escape(student.last_name or ""),
            "notebook_path": "",
            "waiting": sum(notebooks.values()),
            "whole": whole,
            "whole_cookie": WHOLE_COOKIE,
            "first_awaited": next((each for each in map(grade_id, notebook.cells) if each in awaited), ""),
            "advice": advice,
            "guides": {question: vars(guide) for question, guide in by_question.items()},
        }
        self.write(self.settings["marking_exporter"].from_notebook_node(notebook, resources)[0])


class LoggedGrade(GradeHandler):
    """Refuses a mark out of range, which formgrader checks in the browser only, and logs the others."""

    @web.authenticated
    def put(self, grade_id: str) -> None:
        self.gradebook.db.expire_all()
        try:
            grade = self.gradebook.find_grade_by_id(grade_id)
        except api.MissingEntry:
            raise web.HTTPError(404) from None
        typed = self.get_json_body() or {}
        if not (
            _within(typed.get("manual_score"), grade.max_score)
            and _within(typed.get("extra_credit"), math.inf)
        ):
            raise web.HTTPError(400, f"A mark here is a number from 0 to {grade.max_score:g}.")
        whose = (
            Coursework(self.settings["classroom"], grade.assignment.name),
            self.gradebook,
            grade.student.id,
        )
        log_outside_changes(*whose)
        super().put(grade_id)
        log_marks(*whose, self.settings["marking_reason"])


def _within(typed: Any, most: float) -> bool:
    try:
        return typed is None or (math.isfinite(float(typed)) and 0 <= float(typed) <= most)
    except (TypeError, ValueError):
        return False
