"""A coding task's private side: a right answer, its cases and its known mistakes."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from course.checks.cases import Case
from course.checks.outcomes import Outcome, observe
from course.core.errors import CourseError

EXAMPLE_SIZE = 3
HIDDEN_SIZES = (range(4, 7), range(7, 12))
# An answer just accurate enough for the visible examples must not fail by the luck of a seed.
LENIENCE = 10


@dataclass(frozen=True)
class Mistake:
    """A slip that students make: `edits` (old text to new) turn the task's right answer into it."""

    name: str
    hint: str
    edits: Mapping[str, str]


class Equivalent:
    """Mutants that are right answers too, and why. Each change is written as `course mutate` prints it."""

    def __init__(self, reason: str, *changes: str) -> None:
        self.reason, self.changes = reason, changes


class Task:
    """The module `HOMEWORK_tasks.NAME`, which defines the function NAME, `cases(rng, size)` and `MISTAKES`.

    It may also define `edge_cases()`, which are the same for every class, and a list `EQUIVALENTS`.
    """

    def __init__(self, homework: str, name: str) -> None:
        self.homework, self.name = homework, name
        self.module = import_module(f"{homework}_tasks.{name}")
        if missing := [key for key in (name, "cases", "MISTAKES") if not hasattr(self.module, key)]:
            raise CourseError(f"{self.module.__file__} must define {' and '.join(missing)}.")
        self.answer: Callable[..., Any] = getattr(self.module, name)
        self.mistakes: list[Mistake] = self.module.MISTAKES
        self.equivalents: list[Equivalent] = getattr(self.module, "EQUIVALENTS", [])
        self._mistaken_outcomes: WeakKeyDictionary[Case, dict[str, Outcome]] = WeakKeyDictionary()

    def source(self, mistake: Mistake | None = None) -> str:
        """The text of the right answer, or of the answer that makes one mistake."""
        text = inspect.getsource(self.answer)
        if mistake:
            for old, new in mistake.edits.items():
                if (count := text.count(old)) != 1:
                    raise CourseError(
                        f"{self.name}, mistake {mistake.name!r}: {old!r} must occur once in the answer, "
                        f"not {count} times."
                    )
                text = text.replace(old, new)
        return text

    def mistaken(self, mistake: Mistake) -> Callable[..., Any]:
        """The answer that makes one mistake, as a function."""
        names = dict(vars(self.module))
        exec(self.source(mistake), names)
        return names[self.name]

    def mistaken_outcome(self, mistake: Mistake, case: Case) -> Outcome:
        """What a mistake does on a case. It is remembered, as `course mutate` diagnoses thousands of answers."""
        known = self._mistaken_outcomes.setdefault(case, {})
        if mistake.name not in known:
            known[mistake.name] = observe(self.name, self.mistaken(mistake), case)
            known[mistake.name].error = None  # its traceback would keep the case alive
        return known[mistake.name]

    def fixed_cases(self) -> list[Case]:
        """The cases that every class gets. Those not marked hidden are the visible examples, and come first."""
        cases = self._solved([*self.module.cases(self._generator(), EXAMPLE_SIZE), *self.edge_cases()])
        return sorted(cases, key=lambda case: case.hidden)

    def edge_cases(self) -> Iterable[Case]:
        return getattr(self.module, "edge_cases", list)()

    def seeded_cases(self, seed: int) -> list[Case]:
        """Larger instances of the same cases, drawn from a class's seed."""
        rng = self._generator(1, abs(seed))
        sizes = [int(rng.choice(sizes)) for sizes in HIDDEN_SIZES]
        cases = self._solved(case for size in sizes for case in self.module.cases(rng, size))
        for case in cases:
            case.tolerance *= LENIENCE
        return cases

    def _generator(self, *key: int) -> np.random.Generator:
        return np.random.default_rng([*self.name.encode(), *key])

    def _solved(self, cases: Iterable[Case]) -> list[Case]:
        cases = list(cases)
        for case in cases:
            if not case.solved:
                outcome = observe(self.name, self.answer, case)
                if outcome.fault:
                    problem = f"{self.name}, case {case.label!r}: the private answer {outcome.fault}"
                    raise CourseError(
                        problem + (f" ({outcome.error})" if outcome.error else "")
                    ) from outcome.error
                case.expected = outcome.states
        return cases


def load_tasks(private: Path) -> dict[str, Task]:
    """Every task in a homework's private folder, such as `assignments/private/hw0`, by name."""
    if (folder := str(private.resolve())) not in sys.path:
        sys.path.append(folder)
    files = sorted((private / f"{private.name}_tasks").glob("[!_]*.py"))
    return {file.stem: Task(private.name, file.stem) for file in files}
