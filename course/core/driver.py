"""The one loop that drives every method: stopping, tracing, progress and divergence."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, Generic, TypeVar

import numpy as np

from course.core.arguments.interfaces import stream
from course.core.arrays import on_gpu, to_host
from course.core.progress import ProgressBar
from course.core.status import Status

T = TypeVar("T")
MOST_IN_BLOCK = 64
BLOCK_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Result(Generic[T]):
    """The end of a run. `last` is iterate number `steps`; entry k of a trace belongs to iterate k."""

    last: T = field(repr=False)
    steps: int
    status: Status
    trace: dict[str, np.ndarray] = field(repr=False)


def run(
    method: Iterator[T],
    steps: int,
    *,
    record: Mapping[str, Callable[[T], Any]] | None = None,
    until: tuple[str, float] | None = None,
) -> Result[T]:
    """Take at most `steps` steps, measuring every iterate with each function in `record`.

    `until=(name, tolerance)` stops at the first iterate whose measurement is at most the tolerance.
    A run that overflows ends at the last iterate before it did, with the status "diverged".
    On a GPU the method is run up to 63 steps ahead, but the result is cut at the same iterate.
    """
    record = {} if record is None else record
    _check_request(method, steps, record, until)
    watched, tolerance = (list(record).index(until[0]), until[1]) if until else (None, 0.0)

    columns: list[list[Any]] = [[] for _ in record]
    k, status = -1, Status.BUDGET
    # Overflow is reported as a status, since lectures provoke it on purpose.
    with np.errstate(all="ignore"), ProgressBar(steps) as progress:
        measured = _measure(method, list(record.values()), steps + 1)
        while k < steps:
            try:
                x, size, values = next(measured)
            except StopIteration as stop:
                status = Status(stop.value or Status.STALLED)
                break
            if not isfinite(size):
                status = Status.DIVERGED
                break
            last, k = x, k + 1
            for column, value in zip(columns, values, strict=True):
                column.append(value)
            if watched is not None and _reached(values[watched], tolerance):
                status = Status.CONVERGED
                break
            progress.update(k)
    if k < 0:
        raise ValueError("method gave no finite start: check x, and that the stream is not already used up")
    return Result(
        last, k, status, {name: np.array(column) for name, column in zip(record, columns, strict=True)}
    )


def iterates(method: Iterator[Any], steps: int) -> np.ndarray:
    """Iterates 0 to `steps` as the rows of a host array; fewer if the method stops or diverges."""
    return run(method, steps, record={"x": lambda x: x}).trace["x"]


def _check_request(method: Any, steps: Any, record: Any, until: Any) -> None:
    stream("method", method)
    if not isinstance(steps, int | np.integer) or steps < 0:
        raise ValueError(f"steps must be a whole number, 0 or more, not {steps}")
    if not isinstance(record, Mapping) or not all(map(callable, record.values())):
        raise TypeError('record must map names to functions of the iterate, as in {"loss": f}; not to f(x)')
    if until is not None and not (isinstance(until, tuple | list) and len(until) == 2):
        raise TypeError(f'until must be a name in record and a tolerance, as in ("gap", 1e-8), not {until!r}')
    if until and until[0] not in record:
        raise ValueError(f"until names {until[0]!r}, but record has only {list(record)}")


def _reached(value: Any, tolerance: float) -> bool:
    if getattr(value, "size", 1) != 1:
        raise ValueError(f"until must watch one number, such as a norm, not an array of shape {value.shape}")
    return value <= tolerance


def _parts(x: Any) -> list[Any]:
    """The arrays and numbers that make up an iterate."""
    return [part for item in x for part in _parts(item)] if isinstance(x, tuple | list) else [x]


def _size(x: Any) -> Any:
    """The squared norm, which is finite exactly when the run has not blown up."""
    if isinstance(x, tuple | list):
        return sum(map(_size, x))
    return np.vdot(x, x) if hasattr(x, "shape") else 0.0


def _apply(metric: Callable[[Any], Any], x: Any) -> Any:
    try:
        return metric(x)
    except Exception as error:
        if fields := getattr(x, "_fields", None):
            error.add_note(
                f"This method's iterates have the fields {', '.join(fields)}. "
                f"To record f of one of them, write lambda state: f(state.{fields[0]})."
            )
        raise


def _measure(method: Iterator[T], metrics: list[Callable[[T], Any]], most: int) -> Generator[Any, None, Any]:
    """Each iterate with its size and metrics on the host. Returns what the method returns."""
    try:
        x = next(method)
        if any(map(on_gpu, _parts(x))):
            return (yield from _measure_in_blocks(x, method, metrics, most))
        while True:
            size = _size(x)
            yield x, size, [_apply(metric, x) for metric in metrics] if isfinite(size) else []
            x = next(method)
    except StopIteration as stop:
        return stop.value


def _measure_in_blocks(start: T, method: Iterator[T], metrics: list[Callable[[T], Any]], most: int) -> Any:
    """Reading a number back makes the host wait for the GPU, so read a block of iterates' at once."""
    iterate_bytes = sum(getattr(part, "nbytes", 0) for part in _parts(start))
    longest = max(1, min(MOST_IN_BLOCK, BLOCK_BYTES // max(1, iterate_bytes)))
    block, length, stop = [start], 1, None
    while block:
        sizes = _fetch([_size(x) for x in block])
        finite = block[: int(np.cumprod(np.isfinite(sizes)).sum())]
        columns = [_fetch([_apply(metric, x) for x in finite]) for metric in metrics]
        for i, x in enumerate(block):
            yield x, sizes[i], [column[i] for column in columns if i < len(finite)]
        most -= len(block)
        block, length = [], min(2 * length, longest, most)
        while len(block) < length and stop is None:
            try:
                block.append(next(method))
            except StopIteration as ended:
                stop = ended
    return stop and stop.value


def _fetch(values: list[Any]) -> Any:
    return to_host(np.stack(values) if values and all(map(on_gpu, values)) else values)
