"""Counting terms by group, to find those that set texts apart and how far two sets of texts differ."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import chdtri, rel_entr

from harness.corpus.exploration import Drift, Term

Mask = NDArray[np.bool_]
Numbers = NDArray[Any]

TERMS = 12  # in a list of distinctive or common ones
FEWEST_GROUPS = 3  # that must use a distinctive term
ALPHA = 0.05  # roughly, the chance that a list of distinctive terms is not empty when the texts do not differ
COMMON_WORDS = 1000  # that a divergence tells apart; the rest count as one


@dataclass(frozen=True)
class Counts:
    """How often each text uses each term, and each text's group. Methods pick texts with a mask."""

    matrix: Any  # sparse, texts by terms
    terms: NDArray[np.object_]
    groups: Numbers

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]], groups: Numbers) -> "Counts":
        """Count each text's terms. Columns are in the terms' order, which settles every tie."""
        columns: dict[str, int] = defaultdict(lambda: len(columns))
        rows = [np.fromiter(map(columns.__getitem__, text), np.int32, len(text)) for text in texts]
        ends = np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_array((np.ones(ends[-1], np.int32), np.concatenate(rows), ends), (len(rows), len(columns)))
        matrix.sum_duplicates()
        terms = sorted(columns)
        return cls(matrix[:, [columns[term] for term in terms]], np.array(terms, dtype=object), groups)

    def totals(self, texts: Mask) -> Numbers:
        """Each term's occurrences."""
        return np.asarray(texts.astype(np.int64) @ self.matrix)

    def users(self, texts: Mask) -> Numbers:
        """The number of groups that use each term."""
        rows = np.flatnonzero(texts)
        members = sparse.csr_array((np.ones(len(rows)), (self.groups[rows], rows)), (self.groups.max() + 1, len(texts)))
        return np.bincount((members @ self.matrix).indices, minlength=len(self.terms))

    def frequent(self, texts: Mask, count: int, allowed: Mask) -> dict[str, int]:
        """The allowed terms that occur most, with their occurrences."""
        totals = self.totals(texts)
        return {self.terms[column]: int(totals[column]) for column in _highest(totals * allowed, count)}

    def widespread(self, texts: Mask, others: Mask) -> list[Term]:
        """The terms that most groups use, and of those the ones that occur most."""
        here, there, totals = self.users(texts), self.users(others), self.totals(texts)
        return self._terms(_highest(here + totals / (totals.sum() + 1), TERMS), here, there)

    def distinctive(self, texts: Mask, others: Mask, lengths: Numbers | None = None) -> list[Term]:
        """The terms that are most surely commoner in some texts than in others, by their log-likelihood ratio.

        A group counts once for a term, so one writer's habit is not taken for a class's. Where the terms are only a
        few of the texts' words, the texts' `lengths` say how much room each side had for them.
        """
        here, there = self.users(texts), self.users(others)
        ours, theirs = int(here.sum()), int(there.sum())
        if lengths is not None:
            ours, theirs = max(ours, int(lengths[texts].sum())), max(theirs, int(lengths[others].sum()))
        if not ours or not theirs:
            return []
        rate = (here + there) / (ours + theirs)
        expected = np.array([rate * ours, rate * theirs, (1 - rate) * ours, (1 - rate) * theirs])
        g = 2 * rel_entr([here, there, ours - here, theirs - there], expected).sum(axis=0) * (here > expected[0])
        tested = max(2, int(np.count_nonzero(here + there >= FEWEST_GROUPS)))
        sure = (g >= chdtri(1, ALPHA / tested)) & (here >= FEWEST_GROUPS)
        return self._terms(_highest(g * sure, TERMS), here, there)

    def _terms(self, columns: Numbers, here: Numbers, there: Numbers) -> list[Term]:
        return [Term(self.terms[column], int(here[column]), int(there[column])) for column in columns]


def drift(name: str, words: Counts, split: Mask, train: Mask, seed: int) -> Drift:
    """Compare a split's words with the training texts'. Both must have some."""
    own, known = words.totals(split), words.totals(train)
    groups = np.unique(words.groups[train])
    unseen_by_chance = divergence_by_chance = None
    if len(groups) > 1:
        # A word that one group alone uses is what would be unseen had that group been held out.
        unseen_by_chance = float(known[words.users(train) == 1].sum() / known.sum())
        generator = np.random.default_rng(seed)
        size = max(1, round(len(groups) * min(0.5, own.sum() / known.sum())))
        parts = [words.totals(train & np.isin(words.groups, generator.permutation(groups)[:size])) for _ in range(10)]
        found = [_divergence(part, known - part, known) for part in parts if 0 < part.sum() < known.sum()]
        divergence_by_chance = float(np.mean(found)) if found else None
    return Drift(
        split=name,
        unseen=float(own[known == 0].sum() / own.sum()),
        unseen_by_chance=unseen_by_chance,
        divergence=_divergence(own, known, known),
        divergence_by_chance=divergence_by_chance,
        words=words.distinctive(split, train),
    )


def _divergence(one: Numbers, other: Numbers, ranking: Numbers) -> float:
    """Jensen-Shannon divergence in bits. Rare words are pooled, or it would mostly measure the smaller side's size."""
    common = _highest(ranking, COMMON_WORDS)
    p, q = (np.append(side[common], side.sum() - side[common].sum()) / side.sum() for side in (one, other))
    return max(0.0, float((rel_entr(p, (p + q) / 2) + rel_entr(q, (p + q) / 2)).sum() / np.log(4)))


def _highest(values: Numbers, count: int) -> Numbers:
    """The places of the highest values above 0."""
    places = np.flatnonzero(values > 0)
    return places[np.argsort(-values[places], kind="stable")[:count]]
