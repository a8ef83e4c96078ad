"""Parts of speech, named entities and foreign words, by class."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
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
        """Random texts of about that many words in all, drawn from each class in turn."""
        order = np.random.default_rng(seed).permutation(len(self.texts))
        turns = np.zeros(len(order))
        for own in (order[self.classes[order] == number] for number in np.unique(self.classes)):
            turns[own] = np.arange(len(own))
        order = np.argsort(turns, kind="stable")
        rows = np.sort(order[(self.lengths[order].cumsum() <= words) | (turns[order] == 0)])
        return Labelled(self.texts[rows], self.classes[rows], self.groups[rows], self.lengths[rows])

    def weights(self, number: int) -> Numbers:
        """What each text's words count for in a class's rates: no text, however long, outweighs the median one."""
        lengths = np.maximum(self.lengths, 1)
        return np.asarray(np.minimum(1, np.median(lengths) / lengths) * (self.classes == number))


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
    counts = Counts.of((own.parts_of_speech for own in found), corpus.groups)
    tokens = counts.matrix.sum(axis=1)
    return {
        number: _rates(corpus, number, counts, tokens) for number in np.unique(corpus.classes).tolist() if tokens.any()
    }


def entities(corpus: Labelled, found: Sequence[Annotation]) -> dict[int, Mentions]:
    """For each class, its rate of each type of entity and its distinctive names. Nothing if there are none."""
    kinds = [[kind for _, kind in own.entities] for own in found]
    spellings = Counter(text for own in found for text, _ in own.entities)
    usual = {text.casefold(): text for text, _ in reversed(spellings.most_common())}
    names = [[usual[text.casefold()] for text, kind in own.entities if kind not in _NO_NAMES] for own in found]
    return _mentions(corpus, kinds, names, partial(Counts.distinctive, lengths=corpus.lengths)) if any(kinds) else {}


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
        rates = _rates(corpus, number, by_kind, corpus.lengths / 1000)
        mentions[number] = Mentions(sum(rates.values(), 0.0), rates, pick(by_term, own, ~own))
    return mentions


def _rates(corpus: Labelled, number: int, counts: Counts, sizes: Numbers) -> dict[str, float]:
    """A class's occurrences of each term per unit of size, highest first."""
    weights = corpus.weights(number)
    rates = weights @ counts.matrix / (weights @ sizes or 1)
    return {counts.terms[at]: float(rates[at]) for at in np.argsort(-rates, kind="stable") if rates[at]}
