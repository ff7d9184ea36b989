"""What a homework notebook calls."""

import os
import sys
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from course.checks import hidden, visible
from course.checks.stored import Examples, find_examples, read_examples
from course.checks.tasks import Task, load_tasks
from course.core.errors import CourseError


class Homework:
    """The checks of one homework. No file is read until one runs."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._folder = Path.cwd()
        self._just_graded: str | None = None

    def check(self, task: str, answer: Callable[..., Any]) -> None:
        """Try an answer on the task's visible examples. Say that it passes, or where it first goes wrong."""
        __tracebackhide__ = True
        if self._just_graded == task:
            # The hidden test above this line has run the same examples, from the private files.
            self._just_graded = None
            print(f"✓ {task} passes its hidden test.")
        else:
            visible.check(task, answer, self._examples_with(task), sys._getframe(1).f_globals)

    def example(self, task: str, number: int = 0) -> dict[str, Any]:
        """The inputs of a visible example, by name, to debug with."""
        case = self._examples_with(task).tasks[task][number]
        return {name: value.copy() for name, value in case.inputs.items()}

    def grade(self, task: str, answer: Callable[..., Any]) -> None:
        """The hidden test. It needs the homework's private files, which students do not have."""
        if not find_spec(f"{self.name}_tasks"):
            # An instructor is running the source notebook, in assignments/source/NAME.
            load_tasks(self._folder / "../../private" / self.name)
        hidden.grade(Task(self.name, task), answer, int(os.environ.get("AUTOGRADER_SEED", 0)))
        self._just_graded = task

    @cached_property
    def _examples(self) -> Examples:
        return read_examples(find_examples(self.name, self._folder))

    def _examples_with(self, task: str) -> Examples:
        if task not in self._examples.tasks:
            raise CourseError(
                f"{self.name} has no task {task!r}. Its tasks are {', '.join(self._examples.tasks)}."
            )
        return self._examples
