"""A log-linear language model: the next letter of a title, from the few letters before it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from course import data
from course.core.arguments import Count, checked
from course.core.arrays import Array, Indices, Matrix, to_host
from course.functions.probability import softmax

END = "."  # follows a title, and pads the letters before its start
ALPHABET = " abcdefghijklmnopqrstuvwxyz" + END


def _plain(text: str) -> str:
    """Lower-case words with no accents, digits or punctuation."""
    letters = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return " ".join(re.findall("[a-z]+", letters.replace("'", "")))


def film_titles() -> list[str]:
    """MovieLens's distinct titles, sorted, as plain words: "Matrix, The (1999)" becomes "the matrix"."""
    names = (title.partition(" (")[0] for title in data.movielens().titles)
    return sorted({_plain(re.sub(r"^(.*), (The|An?)$", r"\2 \1", name)) for name in names} - {""})


class LetterFeatures:
    """Indicators of the last 1, 2, ... `order` letters, for the contexts seen `min_count` times in `texts`.

    With `SoftmaxRegression` on `encode`'s output, p(letter | context) ∝ exp(the sum of those rows of W).

    Args:
        texts: the strings from which the contexts are collected.
        order: the length of the longest context, in letters.
        min_count: how often a context must occur to get a feature.

    Example:
        >>> course.LetterFeatures(["banana"], order=2, min_count=2).contexts
        ['a', 'n', 'an', 'na']
    """

    alphabet = ALPHABET

    @checked
    def __init__(self, texts: Sequence[str], order: Count = 2, min_count: Count = 5) -> None:
        self.order = order
        seen = Counter(context for before, _ in self._samples(texts) for context in self._endings(before))
        self.contexts = sorted(
            (c for c, count in seen.items() if count >= min_count), key=lambda c: (len(c), c)
        )
        if not self.contexts:
            raise ValueError(f"texts has no context that occurs min_count = {min_count} times")
        self._columns = {context: j for j, context in enumerate(self.contexts)}
        sizes = Counter(map(len, self.contexts)).values()
        self.blocks = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

    def _samples(self, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
        if isinstance(texts, str):
            raise TypeError("texts must be a list of strings, not one string")
        for text in map(_plain, texts):
            yield from ((text[:i], letter) for i, letter in enumerate(text + END))

    def _endings(self, before: str) -> list[str]:
        return [(END * self.order + before)[-length:] for length in range(1, self.order + 1)]

    def _active(self, before: str) -> list[int]:
        return [self._columns[context] for context in self._endings(before) if context in self._columns]

    def encode(self, texts: Sequence[str]) -> tuple[Matrix, Indices]:
        """A sparse host matrix with one row for each letter of `texts`, and those letters' places in `alphabet`."""
        from scipy.sparse import csr_array

        samples = list(self._samples(texts))
        rows = [self._active(before) for before, _ in samples]
        columns, starts = [j for row in rows for j in row], list(accumulate(map(len, rows), initial=0))
        X = csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(self.contexts)))
        return X, np.array([ALPHABET.index(letter) for _, letter in samples])

    def probabilities(self, W: Array, before: str) -> np.ndarray:
        """The chance of each letter of `alphabet` after a title's first letters."""
        if W.shape != (shape := (len(self.contexts), len(ALPHABET))):
            raise ValueError(
                f"W must have shape {shape}, a row a context and a column a letter, not {W.shape}"
            )
        return softmax(to_host(W)[self._active(before.lower())].sum(axis=0, dtype=float))
