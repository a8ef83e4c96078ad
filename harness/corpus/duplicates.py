"""Texts that are the same, or nearly, found in time linear in the corpus.

Two texts are near-identical when they share 70% of their distinct five-character sequences (Jaccard), with case,
punctuation and spacing ignored. MinHash bands propose the pairs, and each is then checked exactly.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

SIMILAR = 0.7
SHORTEST = 20  # letters and digits; shorter texts resemble each other by chance

_WIDTH = 5
_BANDS, _ROWS = 20, 5  # proposes 97% of the pairs at 0.7, and 99.96% at 0.8
_NEIGHBOURS = 3  # within a band's bucket; comparing all of a bucket's pairs would be quadratic in templated texts
_CHUNK = 1 << 16  # characters hashed at once, which keeps the work in the processor's cache
_NOT_LETTERS = re.compile(r"[\W_]+")


def same_form(text: str) -> str:
    """What identical texts have in common: all but their spacing."""
    return " ".join(text.split())


def near_pairs(texts: Sequence[str], sides: Sequence[int] | None = None) -> list[tuple[int, int]]:
    """Positions of near-identical texts: a few partners for each text that has any, not every pair.

    With `sides`, a text's partners are sought on each other side, and not on its own.
    """
    forms = [_NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold()) for text in texts]
    rows = np.flatnonzero([len(form) >= SHORTEST for form in forms])
    if len(rows) < 2:
        return []
    signatures = np.concatenate(list(_signatures([forms[row] for row in rows])))
    side = None if sides is None else np.asarray(sides)[rows]
    proposed = np.unique(np.concatenate([np.empty(0, np.int64), *_proposals(signatures, side)]))
    pairs = []
    served: set[tuple[int, int]] = set()
    for a, b in zip(*(rows[half].tolist() for half in np.divmod(proposed, len(rows))), strict=True):
        needs = {(a, b)} if sides is None else {(a, sides[b]), (b, sides[a])}
        if not needs <= served and _similarity(forms[a], forms[b]) >= SIMILAR:
            served |= needs
            pairs.append((a, b))
    return pairs


def _signatures(forms: list[str]) -> Iterator[NDArray[np.uint32]]:
    """Each text's least hash of a character sequence, under each of many hash functions."""
    multipliers = np.random.default_rng(0).integers(1 << 31, size=_BANDS * _ROWS, dtype=np.uint32) * 2 + 1
    lengths = np.array([len(form) for form in forms])
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // _CHUNK)) + 1
    for first, last in zip([0, *cuts], [*cuts, len(forms)], strict=True):
        letters = np.frombuffer("".join(forms[first:last]).encode("utf-32-le"), np.uint32)
        wide = np.zeros(len(letters) - _WIDTH + 1, np.uint64)
        for offset in range(_WIDTH):
            wide = (wide + letters[offset : offset + len(wide)]) * np.uint64(0x9E3779B97F4A7C15)
        ends = np.cumsum(lengths[first:last])
        straddling = (ends[:-1, None] - np.arange(1, _WIDTH)).ravel()
        hashes = np.delete((wide >> np.uint64(32)).astype(np.uint32), straddling)
        starts = ends - lengths[first:last] - (_WIDTH - 1) * np.arange(last - first)
        yield np.stack([np.minimum.reduceat(hashes * multiplier, starts) for multiplier in multipliers], axis=1)


def _proposals(signatures: NDArray[np.uint32], side: NDArray[np.int64] | None) -> Iterator[NDArray[np.int64]]:
    """Pairs, as `a * count + b`, that agree on a whole band and on enough of the other hashes."""
    count = len(signatures)
    weights = np.random.default_rng(1).integers(1 << 63, size=_ROWS, dtype=np.uint64)
    keys = [(band * weights).sum(axis=1) for band in np.split(signatures, _BANDS, axis=1)]
    for key, tiebreak in zip(keys, [*keys[1:], keys[0]], strict=True):
        order = np.lexsort((tiebreak, key))
        for a, b in _neighbours(order, side):
            bucket = key[a] == key[b]
            a, b = a[bucket], b[bucket]
            likely = (signatures[a] == signatures[b]).mean(axis=1) >= SIMILAR - 0.15
            yield (np.minimum(a, b) * count + np.maximum(a, b))[likely]


def _neighbours(
    order: NDArray[np.intp], side: NDArray[np.int64] | None
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Each text with the next few in this order; or with the nearest of each other side, before it and after it."""
    if side is None:
        yield from ((order[:-step], order[step:]) for step in range(1, _NEIGHBOURS + 1))
        return
    for value in np.unique(side):
        own = side[order] == value
        theirs, others = np.flatnonzero(own), np.flatnonzero(~own)
        after = np.searchsorted(theirs, others)
        for nearest in (after - 1, after):
            yield order[others], order[theirs[nearest.clip(0, len(theirs) - 1)]]


def _similarity(a: str, b: str) -> float:
    if a == b:
        return 1.0
    first, second = ({form[at : at + _WIDTH] for at in range(len(form) - _WIDTH + 1)} for form in (a, b))
    return len(first & second) / len(first | second)
