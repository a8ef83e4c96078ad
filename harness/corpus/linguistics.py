"""Parts of speech, named entities and foreign words, by class."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.corpus.exploration import Mentions, Term
from harness.corpus.vocabulary import Counts, Mask, Numbers
from harness.features import Annotation, annotate, foreign_words
from harness.progress import progress

_NO_NAMES = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_STEP = 128  # texts between two moves of the progress bar


@dataclass(frozen=True)
class Labelled:
    """Texts, with each one's class number, group number and length in words."""

    texts: Numbers
    classes: Numbers
    groups: Numbers
    lengths: Numbers

    def sample(self, words: int, seed: int) -> "Labelled":
        """Random texts of about that many words in all, shared between the classes as evenly as their sizes allow."""
        order = np.random.default_rng(seed).permutation(len(self.texts))
        before = np.zeros(len(order))  # the words of a text's class that were drawn before it
        for own in (order[self.classes[order] == number] for number in np.unique(self.classes)):
            before[own] = self.lengths[own].cumsum() - self.lengths[own]
        order = np.argsort(before, kind="stable")
        rows = np.sort(order[(self.lengths[order].cumsum() <= words) | (before[order] == 0)])
        return Labelled(self.texts[rows], self.classes[rows], self.groups[rows], self.lengths[rows])


def annotations(corpus: Labelled, pipeline: str | Path) -> list[Annotation]:
    """Each text's annotation, behind a progress bar."""
    found: list[Annotation] = []
    with progress("Annotating", len(corpus.texts)) as advance:
        for start in range(0, len(corpus.texts), _STEP):
            found += annotate(corpus.texts[start : start + _STEP], pipeline=pipeline)
            advance(len(found) - start)
    return found


def parts_of_speech(corpus: Labelled, found: Sequence[Annotation]) -> dict[int, dict[str, float]]:
    """For each class, each part's share of its tokens. Nothing if the pipeline gives none."""
    counts: dict[int, Counter[str]] = {number: Counter() for number in corpus.classes.tolist()}
    for number, annotation in zip(corpus.classes.tolist(), found, strict=True):
        counts[number].update(annotation.parts_of_speech)
    if not any(counts.values()):
        return {}
    return {number: {part: n / own.total() for part, n in own.most_common()} for number, own in counts.items()}


def entities(corpus: Labelled, found: Sequence[Annotation]) -> dict[int, Mentions]:
    """For each class, its rate of each type of entity and its distinctive names. Nothing if there are none."""
    kinds = [[kind for _, kind in own.entities] for own in found]
    names = [[text for text, kind in own.entities if kind not in _NO_NAMES] for own in found]
    return _mentions(corpus, kinds, names, Counts.distinctive) if any(kinds) else {}


def foreign(corpus: Labelled, language: str | None) -> dict[int, Mentions]:
    """For each class, its rate of words of each origin and its commonest ones."""
    found = foreign_words(corpus.texts, language)
    origins, words = [[each.origin for each in own] for own in found], [[each.word for each in own] for own in found]
    return _mentions(corpus, origins, words, Counts.widespread)


def _mentions(
    corpus: Labelled, kinds: list[list[str]], terms: list[list[str]], pick: Callable[[Counts, Mask, Mask], list[Term]]
) -> dict[int, Mentions]:
    by_kind, by_term = Counts.of(kinds, corpus.groups), Counts.of(terms, corpus.groups)
    mentions = {}
    for number in np.unique(corpus.classes).tolist():
        own = corpus.classes == number
        thousands = max(1, int(corpus.lengths[own].sum())) / 1000
        rates = {kind: count / thousands for kind, count in by_kind.frequent(own, len(by_kind.terms)).items()}
        mentions[number] = Mentions(sum(rates.values(), 0.0), rates, pick(by_term, own, ~own))
    return mentions
