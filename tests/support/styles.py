"""Rewrites a right answer so that it packs and passes the same numbers in another way."""

import inspect

import numpy as np

#: The names that the statements give to each oracle's arguments, by the parameter that holds the oracle.
STATED_NAMES = {
    "apply": ["v"],
    "f": ["x"],
    "F": ["z"],
    "grad": ["y", "w"],
    "grads": ["x"],
    "lmo": ["g"],
    "margin": ["x"],
    "oracle": ["w"],
    "project": ["v"],
    "project_x": ["v"],
    "project_y": ["v"],
    "projections": ["v"],
    "prox": ["v", "step"],
    "respond": ["losses"],
    "step": ["k"],
    ".batch_grad": ["x", "rows"],
    ".grad": ["x"],
    ".grad_x": ["x", "y"],
    ".grad_y": ["x", "y"],
    ".logit_grad": ["x", "mix"],
    ".logits": ["x"],
    ".prox": ["v", "step"],
}


def as_lists(value):
    return [as_lists(part) for part in value] if isinstance(value, tuple) else np.asarray(value).tolist()


def as_tuples(value):
    return (
        tuple(map(as_tuples, value))
        if isinstance(value, tuple) or np.ndim(value)
        else np.asarray(value).item()
    )


def as_zero_dimensional(value):
    return tuple(map(np.asarray, value)) if isinstance(value, tuple) else np.asarray(value)


class CalledByKeyword:
    """An oracle whose calls go by the statement's names, last first, with their arguments packed another way."""

    def __init__(self, oracle, name, pack):
        self.oracle, self.name, self.pack = oracle, name, pack

    def __call__(self, *args):
        named = zip(STATED_NAMES[self.name], map(self.pack, args), strict=True)
        return self.oracle(**dict(reversed(list(named))))

    def __getattr__(self, method):
        return CalledByKeyword(getattr(self.oracle, method), f".{method}", self.pack)


def restyled(answer, names, pack):
    """The answer, whose positional parameters are `names`, packing its results and calling oracles by keyword."""

    def wrapped(name, value):
        if isinstance(value, list):
            return [wrapped(name, each) for each in value]
        is_data = isinstance(value, np.ndarray | np.generic | int | float | str)
        return value if is_data else CalledByKeyword(value, name, pack)

    def styled(*args, **options):
        given = dict(zip(names, args, strict=False)) | options
        result = answer(**{name: wrapped(name, value) for name, value in given.items()})
        return map(pack, result) if hasattr(result, "__next__") else pack(result)

    return styled


def restyled_source(task, pack):
    """The text of an answer cell that holds the private answer, restyled."""
    helpers = "\n".join(inspect.getsource(each) for each in (pack, CalledByKeyword, restyled))
    names = list(inspect.signature(task.answer).parameters)
    return (
        f"STATED_NAMES = {STATED_NAMES}\n{helpers}\n{task.source()}\n"
        f"{task.name} = restyled({task.name}, {names}, {pack.__name__})"
    )
