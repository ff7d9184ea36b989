"""What passes between the grader and the sandboxed process of a one-process run."""

from dataclasses import dataclass

MOST_REPORT_BYTES = 16_000  # so that a report is written, and can be read, in one piece
LONGEST_TEXT = 600  # characters in each of a report's four texts


@dataclass(frozen=True)
class Order:
    """A cell to run."""

    source: str
    name: str  # its file name in tracebacks
    seed: str
    stops: frozenset[int]  # the statements that caused a fault in an earlier attempt
    is_test: bool
    keep_going: bool  # past a statement that fails
