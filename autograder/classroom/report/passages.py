"""Cuts a text into short overlapping passages, so that two texts can be compared by those they share."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

CODE_RUN = 10  # tokens in a passage of code
WORD_RUN = 5  # words in a passage of prose or comment
WORD_WEIGHT = 2  # a word is less forced than a token of code
# Formulas are skipped, since everyone who is right writes the same ones.
WORD = re.compile(r"\$\$.*?\$\$|\$[^$]*\$|(?P<word>[^\W\d_]{2,})", re.DOTALL)
# A student's code need not parse, and a whole class's is read, so this is a pattern and not Python's tokenizer.
CODE = re.compile(
    r"""(?P<prose>\#.*|\"{3}(?s:.*?)\"{3}|'{3}(?s:.*?)'{3})
    | (?P<name>(?<!\.)[^\W\d]\w*) | \d[\w.]* | \w+ | [!=]= | \S""",
    re.VERBOSE,
)
NOT_VARIABLES = {*keyword.kwlist, *dir(builtins), "self"}
# A passage's number is the sum of its tokens' numbers times these, modulo 2**64.
FACTORS = np.random.default_rng(0).integers(2**63, size=CODE_RUN) | 1


class Token(NamedTuple):
    start: int
    end: int
    weight: int


class _Stream(NamedTuple):
    """Tokens in order, and the number of the passage that starts at each."""

    matches: list[re.Match[str]]
    passages: list[int]
    run: int
    weight: int


class Passages:
    """Those of one text. Each is a number, which equal passages share."""

    def __init__(self, *streams: _Stream) -> None:
        self._streams = streams
        self.keys = {key for stream in streams for key in stream.passages}

    def covered(self, keys: Collection[int]) -> set[Token]:
        """The tokens of these passages."""
        return {
            Token(*match.span(), stream.weight)
            for stream in self._streams
            for start, key in enumerate(stream.passages)
            if key in keys
            for match in stream.matches[start : start + stream.run]
        }


def passages(text: str, is_code: bool, *, renamed: bool = True) -> Passages:
    """With `renamed`, code that differs only in its variables' names has the same passages."""
    if not is_code:
        return Passages(_words(text, [(0, len(text))]))
    words, exact, with_any_names = _code_streams(text)
    return Passages(words, with_any_names if renamed else exact)


def weight(tokens: Iterable[Token]) -> int:
    return sum(token.weight for token in tokens)


def _runs(values: list[int], length: int) -> np.ndarray:
    """A row for each run of this many values."""
    starts = np.arange(len(values) - length + 1)
    return np.array(values, dtype=np.int64)[starts[:, None] + np.arange(length)]


def _words(text: str, spans: list[tuple[int, int]]) -> _Stream:
    words = [match for span in spans for match in WORD.finditer(text, *span) if match.lastgroup]
    runs = _runs([hash(word[0].lower()) for word in words], WORD_RUN)
    return _Stream(words, (runs @ FACTORS[:WORD_RUN]).tolist(), WORD_RUN, WORD_WEIGHT)


@lru_cache(maxsize=4096)  # each answer is compared with and without its names, and many answers are the same
def _code_streams(text: str) -> tuple[_Stream, _Stream, _Stream]:
    """Comments are a stream of their own, so adding or dropping one hides nothing."""
    code, prose, since_last_use, last_use = list[re.Match[str]](), [], [], dict[str, int]()
    for match in CODE.finditer(text):
        if match.lastgroup == "prose":
            prose.append(match.span())
            continue
        if match.lastgroup and match[0] not in NOT_VARIABLES:
            since_last_use.append(len(code) - last_use.get(match[0], -CODE_RUN))
            last_use[match[0]] = len(code)
        else:
            since_last_use.append(0)
        code.append(match)
    exact, gaps = _runs([hash(token[0]) for token in code], CODE_RUN), _runs(since_last_use, CODE_RUN)
    # In place of its name, a variable gets the distance back to its last use in the passage, or 0.
    renamed = np.where(gaps == 0, exact, np.where(gaps <= np.arange(CODE_RUN), gaps, 0))
    streams = [_Stream(code, (runs @ FACTORS).tolist(), CODE_RUN, 1) for runs in (exact, renamed)]
    return _words(text, prose), streams[0], streams[1]
