"""Cuts a text into short overlapping passages, so that two texts can be compared by those they share."""

import keyword
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from pygments.lexers import PythonLexer
from pygments.token import Comment, Name, String

CODE_RUN = 10  # tokens in a passage of code
WORD_RUN = 5  # words in a passage of prose or comment
WORD_WEIGHT = 2  # a word is less forced than a token of code
# Formulas are skipped, since everyone who is right writes the same ones.
WORD = re.compile(r"\$\$.*?\$\$|\$[^$]*\$|(?P<word>[^\W\d_]{2,})", re.DOTALL)
LEXER = PythonLexer()


class Token(NamedTuple):
    start: int
    end: int
    text: str
    weight: int = 1
    is_variable: bool = False


Passages = dict[Hashable, set[Token]]  # each passage, and the tokens where it stands


def passages(text: str, is_code: bool, *, renamed: bool = True) -> Passages:
    """With `renamed`, code that differs only in its variables' names has the same passages."""
    code, words = _code_and_words(text) if is_code else ([], list(_words(text)))
    found: Passages = defaultdict(set)
    for run in _runs(words, WORD_RUN):
        found[tuple(token.text for token in run)].update(run)
    for run in _runs(code, CODE_RUN):
        order: dict[str, int] = {}
        key = (order.setdefault(t.text, len(order)) if renamed and t.is_variable else t.text for t in run)
        found[tuple(key)].update(run)
    return dict(found)


def covered(found: Passages, keys: Iterable[Hashable]) -> set[Token]:
    return {token for key in keys for token in found[key]}


def weight(tokens: Iterable[Token]) -> int:
    return sum(token.weight for token in tokens)


def _runs(tokens: list[Token], length: int) -> Iterator[list[Token]]:
    return (tokens[start : start + length] for start in range(len(tokens) - length + 1))


def _words(text: str, offset: int = 0) -> Iterator[Token]:
    for match in WORD.finditer(text):
        if match["word"]:
            yield Token(offset + match.start(), offset + match.end(), match["word"].lower(), WORD_WEIGHT)


def _code_and_words(text: str) -> tuple[list[Token], list[Token]]:
    """Comments are a stream of their own, so adding or dropping one hides nothing."""
    code: list[Token] = []
    words: list[Token] = []
    for start, kind, value in LEXER.get_tokens_unprocessed(text):
        if kind in Comment or kind in String.Doc:
            words += _words(value, start)
        elif value.strip():
            is_attribute = bool(code) and code[-1].text == "."
            is_name = kind in (Name, Name.Function) and not keyword.iskeyword(value)
            code.append(Token(start, start + len(value), value, 1, is_name and not is_attribute))
    return code, words
