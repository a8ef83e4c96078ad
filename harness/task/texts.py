"""Comparing a text with its echo in another file, which tools have re-spaced, re-cased or re-punctuated."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from harness.formats.cells import Cells, Rows

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def essence(text: str) -> str:
    """A text's letters and digits after NFKC; for a text that has none, all but its white space."""
    normal = unicodedata.normalize("NFKC", text).casefold()
    return _NOT_ALPHANUMERIC.sub("", normal) or "".join(normal.split())


def differing(echoes: Cells, texts: Cells, rows: Rows) -> Iterator[int]:
    """The positions at which an echo is not the text of its row. An empty echo says nothing."""
    unequal = echoes.unequal(texts, rows)
    for n, echo, text in zip(unequal.tolist(), echoes[unequal], texts[rows[unequal]], strict=True):
        spaced_only = echo.replace(" ", "") == text.replace(" ", "")  # the commonest difference, and the cheapest
        if not spaced_only and echo.strip() and essence(echo) != essence(text):
            yield n


class TextIndex:
    """Whether a value is the text of some item."""

    def __init__(self, texts: Cells) -> None:
        self.texts = texts
        self._known: dict[str, set[str]] = {}

    @cached_property
    def exact(self) -> set[str]:
        return set(self.texts)

    @cached_property
    def _starts(self) -> dict[str, list[str]]:
        """The texts by the start of their essence, which costs a fraction of all their essences."""
        starts: dict[str, list[str]] = {}
        for text in self.exact:
            starts.setdefault(_start(text), []).append(text)
        return starts

    def __contains__(self, value: str) -> bool:
        if value in self.exact or not value.strip():
            return bool(value.strip())
        return essence(value) in self._essences(_start(value))

    def _essences(self, start: str) -> set[str]:
        if start not in self._known:
            self._known[start] = set(map(essence, self._starts.get(start, ())))
        return self._known[start]


def _start(text: str) -> str:
    head = essence(text[:24])
    return head[:10] if len(head) > 12 and head.isalnum() else essence(text)[:10]
