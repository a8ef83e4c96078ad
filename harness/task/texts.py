"""Comparing a text with its echo in another file, which tools have re-spaced, re-cased or re-punctuated."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, islice
from operator import ne

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def essence(text: str) -> str:
    """A text's letters and digits after NFKC; for a text that has none, all but its white space."""
    normal = unicodedata.normalize("NFKC", text).casefold()
    return _NOT_ALPHANUMERIC.sub("", normal) or "".join(normal.split())


def differing(echoes: Sequence[str], texts: Sequence[str], limit: int) -> list[int]:
    """The first positions at which an echo is not the text. An empty echo says nothing. Cheap comparisons go first."""
    unequal = compress(range(len(texts)), map(ne, echoes, texts))
    spaced = (n for n in unequal if echoes[n].split() not in ([], texts[n].split()))
    return list(islice((n for n in spaced if essence(echoes[n]) != essence(texts[n])), limit))


class TextIndex:
    """Whether a value is the text of some item."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.exact = set(texts)

    @cached_property
    def _essences(self) -> set[str]:
        return set(map(essence, self.texts))

    def __contains__(self, value: str) -> bool:
        return bool(value.strip()) and (value in self.exact or essence(value) in self._essences)
