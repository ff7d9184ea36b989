"""The sandboxed process of a one-process run: it runs the tests beside the answers, as nbgrader does.

Student code can read the tests here, and can forge the reports. So reports are short JSON, never a pickle,
and the process and its folder are thrown away afterwards.
"""

import builtins
import json
import os
import socket
import warnings
from functools import partial
from itertools import count
from multiprocessing.connection import Connection
from typing import Any

from autograder.engine.sandbox import randomness
from autograder.engine.sandbox.orders import LONGEST_TEXT, Order
from autograder.engine.sandbox.shell import Shell
from autograder.engine.sandbox.statements import as_credit, register_source, run_statement
from autograder.engine.sandbox.student import describe_error, exit_because, set_up_notebook
from autograder.limits import OUT_OF_MEMORY
from course.checks.notebooks import names

# A test may ban a built-in function for the answer. The code below keeps a copy of the real ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

LONGEST_CHAIN = 10  # of errors, each raised while handling the last


class Notebook:
    def __init__(self, connection: Connection, shell: Shell) -> None:
        self._connection, self._shell = connection, shell

    def report(self, *parts: Any) -> None:
        self._connection.send_bytes(json.dumps(parts, ensure_ascii=False).encode(errors="replace"))

    def run(self, order: Order) -> None:
        randomness.seed_entropy(order.seed)
        register_source(order.name, order.source)
        self._shell.capture()
        error, value = self._test(order) if order.is_test else (self._cell(order), None)
        if isinstance(error, MemoryError):
            exit_because(OUT_OF_MEMORY)
        self._shell.show_figures()
        self._shell.printed.take()
        parts = None if error is None else [text[:LONGEST_TEXT] for text in describe_error(error)]
        self.report("outcome", parts, *as_credit(value), _refusal_behind(error)[:LONGEST_TEXT])

    def _may_start(self, order: Order, statement: int) -> bool:
        if statement in order.stops:
            return False
        if statement:  # a cell is taken to start at 0
            self.report("statement", statement)
        return True

    def _cell(self, order: Order) -> BaseException | None:
        started = count()
        may_start = lambda: self._may_start(order, next(started))
        return self._shell.execute(order.source, order.name, may_start, keep_going=order.keep_going)

    def _test(self, order: Order) -> tuple[BaseException | None, Any]:
        assert self._shell.history_manager
        self._shell.history_manager.store_inputs(self._shell.execution_count, order.source)
        self._shell.execution_count += 1
        value = None
        for number in range(len(names.parse(order.source).body)):
            if not self._may_start(order, number):
                break
            try:
                value = run_statement(order.source, number, order.name, self._shell.user_ns)
            except BaseException as error:
                return error, None
        return None, value


def _refusal_behind(error: BaseException | None) -> str:
    """The system's refusal that caused an error, if one did. Libraries often raise their own error over it."""
    for _ in range(LONGEST_CHAIN):
        if isinstance(error, (PermissionError, socket.gaierror)) and error.errno:
            return f"{type(error).__name__}: {error}"
        error = error and error.__context__
    return ""


def serve(connection: Connection, shell: Shell) -> None:
    """Take the notebook's other cells at once, and each test only when its turn comes."""
    seed, cells = connection.recv()
    set_up_notebook(shell)
    shell.pictures_left = 0
    shell.run_cell = partial(shell.run_cell, store_history=True)  # type: ignore[method-assign]  # for `In`
    warnings.resetwarnings()  # a test may catch an answer's warnings
    randomness.seed_all(seed)
    notebook = Notebook(connection, shell)
    notebook.report("ready")
    while True:
        try:
            order = connection.recv()
        except EOFError:
            os._exit(0)
        notebook.run(order if isinstance(order, Order) else cells[order])
