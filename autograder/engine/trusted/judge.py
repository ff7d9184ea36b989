"""The trusted process. It has the student's process run each cell, and itself runs the tests."""

import ast
import linecache
import numbers
import os
import pickle
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from multiprocessing.connection import Connection
from typing import Any, NoReturn

import numpy as np
from IPython.core.displayhook import DisplayHook

from autograder.engine.messages import Job, Outcome
from autograder.engine.notebooks import names
from autograder.engine.notebooks.master import MasterCell
from autograder.engine.notebooks.plan import Kind, Step
from autograder.engine.sandbox import randomness
from autograder.engine.sandbox.guards import GIVEN_CELL
from autograder.engine.sandbox.shell import Shell
from autograder.engine.trusted.borrowing import Borrowed
from autograder.engine.trusted.failures import clipped, failed_cell, failed_test
from autograder.engine.trusted.trusted_link import RANDOM_SOURCES, TrustedLink
from autograder.engine.wire.proxies import proxy_class
from autograder.limits import MAX_PICTURE_BYTES, MAX_PICTURES, OUT_OF_MEMORY

CHANGES_INPUT = "The answer changes the values that the test gave it, and is wrong for the original ones."


class Judge:
    def __init__(self, job: Job, events: Connection, connection: Connection, shell: Shell) -> None:
        self._job, self._events, self._shell = job, events, shell
        self._namespace = shell.user_ns
        self._link = TrustedLink(
            connection,
            given_classes=job.master.given_classes,
            answer_classes=job.master.answer_classes,
            private_modules={entry.stem for folder in job.importable for entry in folder.iterdir()},
            give_up=self._give_up,
        )
        calls = ("start", "run", "output", "fetch", "bind", "bind_copy")
        self._student: Any = proxy_class("Session", calls, None, {})(self._link, 0)
        self._borrowed = Borrowed(self._student, self._namespace, job.master)
        self._link.around_request = self._borrowed.around_request
        self._exposed = False  # once hidden code has run, the student's process may know its inputs
        self._failed: dict[int | None, tuple[Outcome, dict[str, Any]]] = {}
        self._index = 0
        self._pictures_left = MAX_PICTURES

    def _give_up(self, reason: str | None) -> NoReturn:
        # Leaving at once, so that no `except` in a test can turn a crash into a pass.
        self._events.send(("fault", reason))
        os._exit(0)

    def run(self) -> None:
        self._student.start(tuple(self._job.master.answer_classes), not self._job.public)
        for module in (random, np.random):
            module.seed = self._noting_seed(module.seed)  # type: ignore[attr-defined]
        for index, step in enumerate(self._job.steps):
            self._index = index
            if self._index in self._job.skipped or (
                step.kind is Kind.RETEST and not self._worth_retesting(step)
            ):
                continue
            self._events.send(("begin", self._index))
            self._shell.capture()
            try:
                outcome = (
                    self._in_sandbox(step) if step.kind in (Kind.STUDENT, Kind.GIVEN) else self._here(step)
                )
                outcome = self._with_output(outcome) if step.kind is not Kind.TRUSTED else outcome
            except BaseException:  # the student's process has been made to break the rules of the link
                self._give_up("it interfered with the grader")
            self._events.send(("outcome", outcome))
        self._events.send(("done", None))

    def _noting_seed(self, seed: Callable[..., None]) -> Callable[..., None]:
        def noted(*args: Any, **kwargs: Any) -> None:
            seed(*args, **kwargs)
            self._link.random_state_changed = True  # answers draw from the state that a test has seeded

        return noted

    def _may_start(self, statement: int) -> bool:
        if statement in self._job.stops.get(self._index, ()):
            return False
        self._events.send(("statement", statement))
        return True

    def _with_output(self, outcome: Outcome) -> Outcome:
        text, pictures = self._student.output()
        pictures = tuple(
            p for p in pictures[: self._pictures_left] if type(p) is bytes and len(p) <= MAX_PICTURE_BYTES
        )
        self._pictures_left -= len(pictures)
        return replace(
            outcome, text=clipped(text, self._job.limits.output_kb * 1024 + 100), pictures=pictures
        )

    def _in_sandbox(self, step: Step) -> Outcome:
        given = step.kind is Kind.GIVEN
        name = f"{GIVEN_CELL if given else '<student cell'} {self._index}>"
        _register(name, step.source)
        if given and step.origin is not None and self._job.master.cells[step.origin].trusted_code:
            self._share_random_state(step)
        started, seed = count(), f"cell {step.origin}" if given else name
        error = self._student.run(step.source, name, seed, given, lambda: self._may_start(next(started)))
        return Outcome() if error is None else failed_cell(error, exposed=self._exposed)

    def _share_random_state(self, step: Step) -> None:
        """A given cell runs in both processes, and must draw the same numbers in each."""
        self._link.random_state_changed = True
        for name in names.reads(names.parse(step.source)):
            if type(source := self._namespace.get(name)) in RANDOM_SOURCES:
                self._student.bind_copy(name, pickle.dumps(source))

    def _worth_retesting(self, step: Step) -> bool:
        return step.origin in self._failed and (
            not step.second_guess or self._failed[step.origin][0].unanswered
        )

    def _here(self, step: Step) -> Outcome:
        assert step.origin is not None
        cell = self._job.master.cells[step.origin]
        if step.kind is Kind.TRUSTED:
            randomness.seed_entropy(f"cell {step.origin}")
            outcome = self._execute(step.source, cell, frozenset(), keep_going=True)
            sys.modules["matplotlib.pyplot"].close("all")
            self._link.undo.clear()
            return outcome
        if step.kind is Kind.RETEST:
            later = self._swap_namespace(self._failed[step.origin][1])
            outcome = self._test(step.origin, cell)
            self._swap_namespace(later)
            return outcome
        before = dict(self._namespace)
        outcome = self._test(step.origin, cell)
        if not outcome.passed:
            self._failed[step.origin] = outcome, before
        return outcome

    def _swap_namespace(self, contents: dict[str, Any]) -> dict[str, Any]:
        former = dict(self._namespace)
        self._namespace.clear()
        self._namespace.update(contents)
        return former

    def _test(self, origin: int, cell: MasterCell) -> Outcome:
        """Run a test as a notebook would. If the answer changed the test's values, it must also pass without."""
        source, hidden = (
            (cell.released, frozenset[int]()) if self._job.public else (cell.source, cell.hidden_lines)
        )
        before = dict(self._namespace)
        randomness.seed_entropy(f"test {origin} {self._job.seed}")
        outcome = self._execute(source, cell, hidden)
        changed = bool(self._link.undo)
        if self._job.in_place is None or origin in self._job.in_place:
            self._link.undo.clear()
        elif changed and outcome.passed:
            self._link.restore()
            self._swap_namespace(before)
            self._link.protecting = True
            outcome = self._execute(source, cell, hidden)
            self._link.protecting = False
            if not outcome.passed:
                outcome = Outcome(False, message=CHANGES_INPUT, detail=outcome.detail)
        self._link.restore()
        if self._index in self._job.stops:
            return Outcome(False)
        return replace(outcome, changed_arguments=changed)

    def _execute(
        self, source: str, cell: MasterCell, hidden: frozenset[int], keep_going: bool = False
    ) -> Outcome:
        name = f"<test {cell.name}>"
        _register(name, source)
        statements, outcome = names.parse(source).body, Outcome()
        if not statements:
            try:
                compile(self._shell.transform_cell(source), name, "exec")
            except SyntaxError as error:
                return Outcome(False, detail=f"SyntaxError: {error}")
        self._borrowed.take(cell.borrowed)
        for number, statement in enumerate(statements):
            if not self._may_start(number):
                if keep_going:
                    continue
                break
            is_hidden = not hidden.isdisjoint(range(statement.lineno, (statement.end_lineno or 0) + 1))
            self._exposed |= is_hidden
            try:
                if statement is statements[-1] and isinstance(statement, ast.Expr):
                    value = eval(compile(ast.Expression(statement.value), name, "eval"), self._namespace)
                    if value is not None and DisplayHook.semicolon_at_end_of_expression(source):
                        value = None
                    outcome = replace(
                        outcome, value=_as_credit(value), shows_as_number=type(value) in (int, float)
                    )
                else:
                    exec(compile(ast.Module([statement], []), name, "exec"), self._namespace)
            except MemoryError:
                self._give_up(OUT_OF_MEMORY)
            except BaseException as error:
                more_to_see = any(later.lineno not in hidden for later in statements[number:])
                text = ast.get_source_segment(source, statement)
                outcome = failed_test(
                    error, text, is_hidden=is_hidden, exposed=self._exposed, more_to_see=more_to_see
                )
                if not keep_going:
                    break
        self._borrowed.give_back()
        return outcome


def _register(name: str, source: str) -> None:
    """So that tracebacks and `inspect.getsource` find a cell's lines."""
    linecache.cache[name] = len(source), None, (source + "\n").splitlines(True), name


def _as_credit(value: Any) -> float | bool | None:
    if type(value) in (bool, np.bool_):
        return bool(value)
    return float(value) if issubclass(type(value), numbers.Real) else None


def serve(events: Connection, connection: Connection, shell: Shell) -> None:
    job: Job = events.recv()
    os.environ["AUTOGRADER_SEED"] = str(job.seed)
    sys.path[:0] = map(str, job.importable)
    randomness.seed_all(f"tests {job.seed}")
    Judge(job, events, connection, shell).run()
