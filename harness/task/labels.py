"""A track's labels, and the spellings that can mean only one of them."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from harness.formats.cells import as_cells
from harness.scoring.metrics import Codes

BLANK, UNKNOWN = -1, -2

_NUMBER = re.compile(r"[+-]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][+-]?\d{1,3})?", re.ASCII)
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}


def as_number(value: str) -> Decimal | None:
    """The value of a plain decimal number."""
    return Decimal(value) if _NUMBER.fullmatch(value) else None


def folded(value: str) -> Hashable:
    """What spellings of one label share: a number's value, or the text without case and with one inner separator."""
    number = as_number(value)
    if number is not None:
        return number
    return re.sub(r"(?<=[^\W_])[-_\s](?=[^\W_])", "_", unicodedata.normalize("NFC", value).casefold())


@dataclass(frozen=True)
class LabelSet:
    """The labels in the order of their codes, and each one's name for people."""

    names: tuple[str, ...]
    titles: tuple[str, ...]

    def match(self, value: str) -> int | None:
        """The code of the only label that a value can mean."""
        value = value.strip()
        if value in self._exact:
            return self._exact[value]
        codes = self._spellings.get(folded(value), ()) if len(value) < 500 else ()
        return next(iter(codes)) if len(codes) == 1 else None

    def encode(self, values: Sequence[str]) -> tuple[Codes, dict[str, int]]:
        """Each value's code, `BLANK` or `UNKNOWN`; and the same for each distinct value."""
        distinct, rows = as_cells(values).distinct()
        meanings = {}
        for value in distinct:
            code = self.match(value)
            meanings[value] = code if code is not None else UNKNOWN if value.strip() else BLANK
        return np.array([meanings[value] for value in distinct], np.int32)[rows], meanings

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.names)}

    @cached_property
    def _spellings(self) -> dict[Hashable, set[int]]:
        spellings: dict[Hashable, set[int]] = {}
        for code, pair in enumerate(zip(self.names, self.titles, strict=True)):
            for spelling in pair:
                spellings.setdefault(folded(spelling), set()).add(code)
        keys = set(map(folded, self.names))
        if keys in (set(_TRUTH), set(_TRUTH.values())):  # in a yes-or-no task, true and 1 are the same answer
            for word, number in _TRUTH.items():
                spellings[word] = spellings[number] = spellings.get(word, set()) | spellings.get(number, set())
        return spellings
