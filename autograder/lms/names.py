"""When two spellings of a name, an id or a heading are the same."""

import re
from functools import lru_cache

from anyascii import anyascii


@lru_cache(maxsize=20_000)  # each name is compared many times
def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", "")))


def squashed(text: str) -> str:
    """Without accents, case, spaces and punctuation, as Canvas writes a name in a file's name."""
    return "".join(words(text))


def name_forms(name: str) -> set[str]:
    """The squashed name, starting from each of its words: `Good, Ada` is `Ada Good`."""
    parts = words(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def bare_id(text: str) -> str:
    """Without Brightspace's `#`, and what keeps an id text in a spreadsheet: `'007` or `="007"`."""
    return re.sub(r'^="(.*)"$', r"\1", text.strip()).lstrip("#'").lower()


def id_key(text: str) -> str:
    """Also without the leading zeros that a spreadsheet drops, and the `.0` that it adds."""
    return re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", bare_id(text))
