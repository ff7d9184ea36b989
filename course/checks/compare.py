"""Finds where an outcome first parts from the right one, and says so in words."""

from dataclasses import dataclass

import numpy as np

from course.checks.cases import Case, State
from course.checks.outcomes import Outcome


@dataclass(frozen=True)
class Difference:
    """`words` is fit for feedback; `detail` quotes the answer; `at` is the first wrong (iterate, part)."""

    words: str
    detail: str = ""
    at: tuple[int, int] | None = None


def difference(outcome: Outcome, case: Case) -> Difference | None:
    """The first thing wrong with an outcome, or None if it is right."""
    for k, (yours, expected) in enumerate(zip(outcome.states, case.expected, strict=False)):
        if found := _state_difference(yours, expected, k, case):
            return found
    if outcome.fault:
        return Difference(f"Your answer {outcome.fault}{'' if outcome.fault.endswith('?') else '.'}")
    if case.holds:
        return (
            None
            if _holds(outcome, case)
            else Difference("Your result lacks a property that the task asks for.")
        )
    if found := _length_difference(len(outcome.states), len(case.expected)):
        return found
    for method, most in case.calls.items():
        if outcome.calls[method] > most:
            called = "the function" if method == "value" else f"`{method}`"
            return Difference(
                f"Your numbers are right, but you call {called} more often than the task allows ({most} here).",
                f"calls:    {outcome.calls[method]}",
            )
    return None


def same_states(first: list[State], second: list[State], tolerance: float) -> bool:
    """Whether two runs have the same length and shapes, and the same numbers within the tolerance."""
    return len(first) == len(second) and all(
        len(a) == len(b) and all(close(p, q, tolerance) for p, q in zip(a, b, strict=True))
        for a, b in zip(first, second, strict=True)
    )


def close(yours: np.ndarray, expected: np.ndarray, tolerance: float) -> bool:
    scale = 1 + abs(expected[np.isfinite(expected)]).max(initial=0)
    return yours.shape == expected.shape and np.allclose(
        yours, expected, 0, tolerance * scale, equal_nan=True
    )


def _holds(outcome: Outcome, case: Case) -> bool:
    assert case.holds
    results = [state[0] if len(state) == 1 else state for state in outcome.states]
    try:
        with np.errstate(all="ignore"):
            return bool(case.holds(results[0] if case.steps is None else results))
    except (IndexError, TypeError, ValueError):  # a result of the wrong shape
        return False


def _length_difference(yours: int, expected: int) -> Difference | None:
    if yours == expected:
        return None
    if yours == 0:
        return Difference("Your generator yields nothing. It should yield the start first.")
    if yours < expected:
        return Difference(
            f"Your iterates agree up to k = {yours - 1}, but then your generator stops too soon."
        )
    return Difference(
        f"Your iterates agree up to k = {expected - 1}, where the generator should stop. It goes on."
    )


def _state_difference(yours: State, expected: State, k: int, case: Case) -> Difference | None:
    subject = "result" if case.steps is None else f"iterate k = {k}"
    if len(yours) != len(expected):
        wanted = f"a tuple of {len(expected)}" if len(expected) > 1 else "one array or number, not a tuple"
        return Difference(f"Your {subject} should be {wanted}.")
    for part, (a, b) in enumerate(zip(yours, expected, strict=True)):
        named = f"Item {part} of your {subject}" if len(expected) > 1 else f"Your {subject}"
        if a.shape != b.shape:
            wanted = f"have shape {b.shape}" if b.ndim else "be a single number"
            return Difference(f"{named} should {wanted}.", f"yours has shape {a.shape}")
        if not close(a, b, case.tolerance):
            words = (
                f"{named} {'is not the expected one' if np.isfinite(a).all() else 'holds NaN or infinity'}."
            )
            if case.steps is not None:
                words = (
                    f"Your iterates agree up to k = {k - 1}. {words}"
                    if k
                    else f"{words} The first thing yielded belongs to k = 0, the start."
                )
            return Difference(words, _side_by_side(a, b), (k, part))
    return None


def _side_by_side(yours: np.ndarray, expected: np.ndarray) -> str:
    def shown(x: np.ndarray) -> str:
        return np.array2string(x, precision=6, threshold=16, max_line_width=100, prefix=" " * 10)

    lines = [f"yours:    {shown(yours)}", f"expected: {shown(expected)}"]
    if np.isfinite(yours).all() and np.isfinite(expected).all():
        lines.append(f"largest difference: {abs(yours - expected).max():.2g}")
        largest = abs(expected).argmax()
        with np.errstate(all="ignore"):
            factor = yours.flat[largest] / expected.flat[largest]
            is_multiple = 0 < abs(factor) < np.inf and np.allclose(
                yours / factor, expected, rtol=1e-9, atol=0
            )
        if is_multiple:
            lines[-1] = f"yours is {factor:.6g} times the expected"
    return "\n".join(lines)
