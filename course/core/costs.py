"""What a run pays for its accuracy, in steps or in calls to the oracle."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from course.core.arrays import to_host
from course.core.counted import Counted
from course.core.stream import Stream, snapshot

STANDARD_CALLS = ("value", "grad", "hess", "hessian_product", "subgrad", "prox", "project", "lmo")


def first_below(values: Any, tolerance: float) -> int:
    """The first k at which `values[k]` is under the tolerance. It is an error if there is none.

    Args:
        values: a sequence of numbers, such as one entry of a run's trace.
        tolerance: the level that a value must be strictly below.
    """
    values = np.asarray(to_host(values))
    below = np.flatnonzero(values < tolerance)
    if not below.size:
        raise ValueError(f"none of the {len(values)} values is below {tolerance:g}: run for more steps")
    return int(below[0])


def cost_curve(
    rule: Callable[[Counted], Iterator[Any]],
    f: Any,
    measure: Callable[[Any], Any],
    *,
    prices: Mapping[str, float] | None = None,
    budget: float = inf,
    down_to: float | None = None,
    steps: int = 10_000,
) -> tuple[list[float], list[Any]]:
    """The cost so far and the measure at each iterate of `rule(oracle)`, where the oracle is f, counted.

    Every call costs 1, unless `prices` lists what is paid for: calls by name, as in `{"grad": 2}`, or each "step".
    The curve ends within `budget` and `steps`, or at the first measure that is at most `down_to`.

    Args:
        rule: a function that starts a method on the counted oracle, such as `lambda oracle: lbfgs(oracle, x)`.
        f: the function to minimize.
        measure: a function of the iterate, such as its gap. Calls that it makes to f are free.
        prices: the cost of each kind of call, by name: "value", "grad", "hess" and so on, or "step". Other calls
            are free.
        budget: the largest cost to spend.
        down_to: the measure at which to stop.
        steps: the largest number of steps to take.

    Example:
        >>> f = course.Quadratic([[1.0]])
        >>> rule = lambda oracle: course.gradient_descent(oracle, [4.0], step=0.5)
        >>> course.cost_curve(rule, f, lambda x: float(f(x)), prices={"grad": 2}, budget=4)
        ([0, 2, 4], [8.0, 2.0, 0.5])
    """
    oracle = f if isinstance(f, Counted) else Counted(f)
    costs, values = [], []
    # Not `run`, which on a GPU works ahead of the iterate that it reports, and so would count too much.
    for k, x in enumerate(islice(Stream(rule(oracle)), steps + 1)):
        used = {**oracle.calls, "step": k}
        cost = (
            oracle.calls.total()
            if prices is None
            else sum(prices[name] * used.get(name, 0) for name in prices)
        )
        if cost > budget:
            break
        costs.append(cost)
        values.append(snapshot(measure(x)))
        if down_to is not None and values[-1] <= down_to:
            break
    if prices is not None and len(costs) > 1:
        _check_prices(prices, oracle)
    return costs, values


def _check_prices(prices: Mapping[str, float], oracle: Counted) -> None:
    """Refuse a misspelt name, which would cost nothing. One list of prices may serve several methods."""
    known = {"step", *STANDARD_CALLS, *oracle.calls}
    offered = lambda name: "_and_" not in name and callable(getattr(oracle, name, None))
    keeps_own_tally = type(oracle) is not Counted  # a subclass may count under names of its own
    unknown = [name for name in prices if not (name in known or offered(name) or keeps_own_tally)]
    all_free = oracle.calls and {"step", *oracle.calls}.isdisjoint(prices)
    if unknown or all_free:
        raise ValueError(
            f"prices names {unknown or list(prices)}, which this run never called. "
            f"It can be charged for {sorted({'step', *oracle.calls})}"
        )
