"""Counts the questions that a method puts to an oracle, which is the fair measure of its cost."""

from collections import Counter
from typing import Any

from course.core.arithmetic import Oracle


class Counted(Oracle):
    """An oracle that behaves as f and tallies its calls by name: `calls["value"]`, `calls["grad"]`, ...

    Args:
        f: any oracle.

    Example:
        >>> f = course.Counted(course.Ridge())
        >>> _ = course.run(course.gradient_descent(f, [1, 2], step=0.5), 10)
        >>> f.calls["grad"], f.calls["value"]
        (10, 0)
    """

    def __init__(self, f: Any) -> None:
        self._f = f
        self.calls: Counter[str] = Counter()

    def __call__(self, *args: Any) -> Any:
        self.calls["value"] += 1
        return self._f(*args)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        attribute = getattr(self._f, name)
        if not callable(attribute):
            return attribute

        def counted(*args: Any, **kwargs: Any) -> Any:
            self.calls.update(name.split("_and_"))  # value_and_grad is one of each
            return attribute(*args, **kwargs)

        return counted
