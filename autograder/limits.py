"""How much one submission may use."""

from dataclasses import dataclass

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    """The limits that a class can set. Each is far above what honest work needs."""

    cpu_seconds: float = 30.0  # for one cell
    memory_mb: int = 2048
    output_kb: int = 20  # of text kept from one cell
    written_mb: int = 100
    submission_mb: int = 50


MAX_FILES = 1000  # in a submission, and written by one
MAX_CELLS = 2000
MAX_PICTURES = 40  # kept from one notebook
MAX_PICTURE_BYTES = 2 * MEGABYTE
MAX_MESSAGE_BYTES = 256 * MEGABYTE  # between a test and an answer
MAX_DEPTH = 100  # of containers inside containers, in such a message

TOO_DEEP = f"a value is nested more than {MAX_DEPTH} deep, or contains itself"
TOO_LARGE = f"a value is larger than {MAX_MESSAGE_BYTES >> 20} MB"
OUT_OF_MEMORY, UNSENDABLE = "it ran out of memory", "a value could not be sent"
# The student's process says why it stops by its exit status, so that no text of its own reaches feedback.
EXIT_REASONS = {70: OUT_OF_MEMORY, 71: TOO_LARGE, 72: TOO_DEEP, 73: UNSENDABLE}
