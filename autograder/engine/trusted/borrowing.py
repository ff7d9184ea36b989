"""The student's variables as a test sees them, and the test's as an answer sees them."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

from course.checks.notebooks.master import Master

ABSENT = object()


class Borrowed:
    """Copies a cell's borrowed names into the tests' namespace, and keeps the two processes in step.

    A test that deletes or replaces a student's function, to see whether another one calls it, does so in
    both. A variable that an answer changes when called is fetched again after each call.

    An answer may read a test's variable where it should have read its own argument, as nbgrader allows. So
    a variable is lent when its value is an argument of the call, which tells the answer nothing new.
    """

    def __init__(self, student: Any, namespace: dict[str, Any], master: Master) -> None:
        self._student, self._namespace, self._master = student, namespace, master
        self._held: dict[str, Any] = {}
        self._lendable: Collection[str] = ()
        self._lent: dict[str, Any] = {}
        self._busy = False

    def take(self, names: Collection[str], lendable: Collection[str]) -> None:
        self._held, self._lent, self._lendable = {}, {}, lendable
        with self._own_business():
            for name in sorted(names):
                self._fetch(name)

    def give_back(self) -> None:
        self._push()
        self._held = {}

    def around_request(self, send: Callable[[], Any], arguments: Collection[Any]) -> Any:
        if self._busy or not self._held:
            return send()
        self._push()
        self._lend(arguments)
        try:
            return send()
        finally:
            for name in self._master.volatile & self._held.keys():
                with self._own_business():
                    self._fetch(name)

    @contextmanager
    def _own_business(self) -> Iterator[None]:
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def _fetch(self, name: str) -> None:
        self._namespace.pop(name, None)
        if found := self._student.fetch(name):
            self._namespace[name] = found[0]
            if name in self._master.modules:  # the student did import it, and the test gets the real one
                exec(self._master.modules[name], self._namespace)
        self._held[name] = self._namespace.get(name, ABSENT)

    def _lend(self, arguments: Collection[Any]) -> None:
        for name in self._lendable:
            value = self._namespace.get(name, ABSENT)
            if value is not self._lent.get(name, ABSENT) and any(value is each for each in arguments):
                self._lent[name] = value
                with self._own_business():
                    self._student.bind(name, value)

    def _push(self) -> None:
        for name, held in self._held.items():
            if (value := self._namespace.get(name, ABSENT)) is not held:
                self._held[name] = value
                with self._own_business():
                    self._student.bind(name, *([] if value is ABSENT else [value]))
