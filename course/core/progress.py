"""A progress bar that appears only once a run has proved to be long."""

import os
import sys
from time import monotonic
from typing import Any, Self

QUIET_SECONDS = 3.0
REFRESH_SECONDS = 0.25


class ProgressBar:
    """One line of text, redrawn in place and wiped at the end. Logs and static builds never get it."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.due = monotonic() + QUIET_SECONDS
        self.line = ""

    def __enter__(self) -> Self:
        return self

    def update(self, k: int) -> None:
        if monotonic() < self.due:
            return
        self.due = monotonic() + REFRESH_SECONDS
        watched = sys.stdout.isatty() or "ipykernel" in sys.modules
        if watched and not os.environ.get("COURSE_STATIC"):
            self.line = f"[{'#' * (30 * k // max(self.steps, 1)):<30}] step {k:,} of {self.steps:,}"
            print("\r" + self.line, end="", flush=True)

    def __exit__(self, *_: Any) -> None:
        if self.line:
            print("\r" + " " * len(self.line), end="\r", flush=True)
