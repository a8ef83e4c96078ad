"""What a participant could read out of an id or another value: its words, its parts and its place in an order."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from harness.corpus.evidence import Codes
from harness.task.keys import loose
from harness.task.labels import LabelSet

_WORD = re.compile(r"[^\W\d_]+|\d+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(r"\d+")
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1, "last but one": -2, "last but two": -3}
_ABBREVIATION = 3  # letters


def canonical(names: Sequence[str]) -> list[str]:
    """Names of groups or topics without the ways in which typing varies them: `Work.` is `work`, and `007` is `7`."""
    forms = {name: loose(unicodedata.normalize("NFKC", name).rstrip(". ")) for name in set(names)}
    return list(map(forms.__getitem__, names))


def natural_order(values: Sequence[str]) -> Codes:
    """Positions in the order that people would sort the values: numbers by size, and `a2` before `a10`."""
    try:
        return np.argsort([float(value) for value in values], kind="stable")
    except ValueError:
        keys = [_NUMBER.sub(lambda number: number[0].zfill(20), value) for value in values]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp)


def parts(values: Sequence[str], classes: int) -> Iterator[tuple[str, Sequence[str]]]:
    """The pieces of each value in which a label might be coded, by what a message would call them."""
    yield "value", values
    words = [_words(value) for value in values]
    for name, place in _PLACES.items():
        if (pieces := _at(words, place)) is not None:
            yield f"{name} part", pieces
    yield "first character", [value[:1] for value in values]
    yield "last character", [value[-1:] for value in values]
    yield "length", [str(len(value)) for value in values]
    numbers = [next(filter(str.isdecimal, reversed(own)), "0")[-18:] for own in words]
    yield f"number, modulo {classes},", [str(int(number) % classes) for number in numbers]


def spelt_labels(values: Sequence[str], labels: LabelSet, *, prose: bool) -> Iterator[Codes]:
    """Ways to read a label in each value (-1: none): the one that it names anywhere, or names in a certain place."""
    spellings = _spellings(labels, abbreviated=not prose)
    if prose:  # a label that was left in a text is at its start or its end
        words = [_words(value if len(value) < 200 else f"{value[:100]} {value[-100:]}") for value in values]
    else:
        words = [_words(value) for value in values]
    sizes = {len(spelling) for spelling in spellings}
    openings = {spelling[0] for spelling in spellings}

    def named(own: tuple[str, ...]) -> int:
        found = {own[at : at + n] for at, word in enumerate(own) if word in openings for n in sizes} & spellings.keys()
        longest = max(map(len, found), default=0)  # "not offensive" holds "offensive"
        codes = {spellings[spelling] for spelling in found if len(spelling) == longest}
        return codes.pop() if len(codes) == 1 else -1

    yield np.array([named(own) for own in words])
    for place in _PLACES.values():
        if (pieces := _at(words, place)) is not None:
            yield np.array([spellings.get((piece,), -1) for piece in pieces])


def _spellings(labels: LabelSet, *, abbreviated: bool) -> dict[tuple[str, ...], int]:
    """The words of each label and title, and their first letters, where these belong to one label."""
    owners: dict[tuple[str, ...], set[int]] = {}
    for code, names in enumerate(zip(labels.names, labels.titles, strict=True)):
        for words in filter(None, map(_words, names)):
            owners.setdefault(words, set()).add(code)
            if abbreviated and words[0].isalpha():
                owners.setdefault((words[0][:_ABBREVIATION],), set()).add(code)
    return {spelling: min(codes) for spelling, codes in owners.items() if len(codes) == 1}


def _words(value: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_HUMP.sub(" ", value).casefold()))


def _at(words: Sequence[tuple[str, ...]], place: int) -> list[str] | None:
    """Each value's word in a place; None if no value is that long."""
    needed = place + 1 if place >= 0 else max(-place, 2)
    pieces = [own[place] if len(own) >= needed else "" for own in words]
    return pieces if any(pieces) else None
