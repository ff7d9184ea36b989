"""Lists, dicts and arrays that both processes hold, kept alike as if they were one object.

Each message carries the new contents of whatever its sender has changed. So sorting in place, yielding
one array twice and `result is not x` mean what they mean in a notebook.
"""

import marshal
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np

from autograder.engine.wire import codec

MUTABLE = frozenset({np.ndarray, list, dict, set, bytearray, deque, Counter, OrderedDict, defaultdict})
# Comparing costs time with every message, so only so many values are followed: the first, which are
# a call's arguments, and the latest. Large ones are compared at doubling intervals.
FIRST, LATEST = 16, 16
LARGE_BYTES = 16_384


@dataclass(slots=True)
class Entry:
    value: Any
    state: bytes | None  # None until the other side has a copy
    ours: bool
    age: int = 0  # messages sent since one last named it


def _holders(entry: Entry) -> int:
    return sys.getrefcount(entry.value)


ONLY_THE_ENTRY = _holders(Entry([], None, True))


def _state(value: Any) -> bytes:
    if type(value) is np.ndarray:
        return value.tobytes()
    try:
        return marshal.dumps(value, 2)
    except ValueError:
        return codec.dumps(value, lambda part: None if codec.splitter(part) else ("id", id(part)))


def overwrite(target: Any, contents: Any) -> bool:
    """Give `target` new contents in place, if they fit it."""
    if type(target) is not type(contents):
        return False
    if type(target) is np.ndarray:
        if (target.shape, target.dtype) != (contents.shape, contents.dtype) or not target.flags.writeable:
            return False
        target[...] = contents
    else:
        target.clear()
        (target.update if isinstance(target, (dict, set)) else target.extend)(contents)
    return True


class SharedValues:
    def __init__(self, first_key: int) -> None:
        self._keys = count(first_key, 2)  # one side's are odd, the other's even
        self._entries: dict[int, Entry] = {}
        self._key_of: dict[int, int] = {}
        self._dropped: list[int] = []

    def __getitem__(self, key: int) -> Any:
        self._entries[key].age = 0
        return self._entries[key].value

    def share(self, value: Any) -> int:
        key = self._key_of.get(id(value))
        if key is None:
            key = next(self._keys)
            self._put(key, Entry(value, None, ours=True))
        self._entries[key].age = 0
        return key

    def just_named(self) -> list[int]:
        """The keys that the message just received has named."""
        return [key for key, entry in self._entries.items() if entry.age == 0]

    def outgoing(self, urgent: Collection[int]) -> tuple[list[Any], list[int]]:
        """Keys and contents, alternating, of what has changed here; and the keys to stop following."""
        changes, dropped, self._dropped = list[Any](), self._dropped, []
        surplus = set(islice(self._entries, FIRST, max(FIRST, len(self._entries) - LATEST)))
        for key, entry in list(self._entries.items()):
            done = _holders(entry) <= ONLY_THE_ENTRY or (key in surplus and entry.age > 0)
            large = entry.state is not None and len(entry.state) > LARGE_BYTES
            if done or not large or key in urgent or entry.age & (entry.age - 1) == 0:
                state = _state(entry.value)
                if state != entry.state:
                    entry.state = state
                    changes += key, entry.value
            entry.age += 1
            if done:
                dropped.append(key)
                self.drop(key)
        return changes, dropped

    def borrowed(self, key: int) -> Any | None:
        """The value under `key`, if it was made on this side and is still in use here."""
        entry = self._entries.get(key)
        return entry.value if entry and entry.ours and _holders(entry) > ONLY_THE_ENTRY else None

    def receive(self, key: int, contents: Any, *, in_place: bool = True) -> None:
        if type(contents) not in MUTABLE:
            raise TypeError("not a shared value")
        entry = self._entries.get(key)
        if entry and in_place and overwrite(entry.value, contents):
            entry.state = _state(entry.value)
        else:
            self.drop(key)
            self._put(key, Entry(contents, _state(contents), ours=False))

    def drop(self, key: int) -> None:
        if entry := self._entries.pop(key, None):
            self._key_of.pop(id(entry.value), None)

    def clear(self) -> None:
        self._dropped += self._entries
        self._entries.clear()
        self._key_of.clear()

    def _put(self, key: int, entry: Entry) -> None:
        self._entries[key] = entry
        self._key_of[id(entry.value)] = key
