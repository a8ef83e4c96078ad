"""The views of a text that `stack` fits a model to: characters and their rates, words, word pairs and form."""

import re
import unicodedata
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Protocol

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from harness.features import CharNgramVectorizer

from ._stack_tokens import Texts, TokenGrams

# Spacing is a writer's habit too, so white space gets stand-ins that the vectoriser does not collapse.
_SPACES = str.maketrans(" \n\t", "\x01\x02\x03")
_REPEATS = re.compile(r"(\w)\1\1+")
_FUNCTION_WORDS = 300
_WEIGHTS = 40_000_000  # per kind of feature, over all classes
_INTERCEPT = 0.3
_ITEMS_FOR_EVIDENCE = 50  # per class; with fewer, counts are too rough for naive Bayes


class Extractor(Protocol):
    """One kind of feature, as counts or marks."""

    def fit_transform(self, texts: Texts) -> sparse.csr_matrix: ...

    def transform(self, texts: Texts) -> sparse.csr_matrix: ...


@dataclass
class CharGrams:
    """Character n-grams of each text after `rewrite`."""

    rewrite: Callable[[str], str]
    vectoriser: CharNgramVectorizer

    def fit_transform(self, texts: Texts) -> sparse.csr_matrix:
        return self.vectoriser.fit_transform(map(self.rewrite, texts.raw))

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        return self.vectoriser.transform(map(self.rewrite, texts.raw))


@dataclass
class Part:
    """One kind of feature in a view, with its share of the view's kernel and the power of its IDF weights."""

    extractor: Extractor
    share: float
    rarity: float

    def fit_transform(self, texts: Texts) -> sparse.csr_matrix:
        counts = self.extractor.fit_transform(texts)
        spread = np.zeros(counts.shape[1], np.int64)
        np.add.at(spread, counts.indices, 1)  # bincount would first copy the indices at twice their size
        self.idf = ((1 + np.log((1 + len(texts.raw)) / (1 + spread))) ** self.rarity).astype(np.float32)
        return self._weighted(counts)

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        return self._weighted(self.extractor.transform(texts))

    def _weighted(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        counts.data *= self.idf[counts.indices]
        weighted = normalize(counts, copy=False) if counts.shape[1] else counts
        weighted.data *= self.share**0.5
        return weighted


@dataclass
class View:
    """Parts side by side, and a last, constant column in place of an intercept."""

    parts: list[Part]

    def fit_transform(self, texts: Texts) -> sparse.csr_matrix:
        return _joined([part.fit_transform(texts) for part in self.parts])

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        return _joined([part.transform(texts) for part in self.parts])


@dataclass(frozen=True)
class Plan:
    """The views by name, the features that naive Bayes evidence is taken from, and the words view's first part."""

    views: dict[str, View]
    cues: list[Extractor]
    phrases: TokenGrams


def plan(texts: Texts, classes: int) -> Plan:
    """What to extract from a corpus of this size. Nothing is fitted yet."""
    size = len(texts.raw)
    min_df, most = 1 if size < max(200, 10 * classes) else 2 if size < 50_000 else 4, _WEIGHTS // classes
    tokens = partial(TokenGrams, min_df=min_df, max_features=most)
    counts = partial(CharNgramVectorizer, lowercase=False, use_idf=False, norm=None, dtype=np.float32)

    def characters(rewrite: Callable[[str], str], longest: int, **options: Any) -> CharGrams:
        return CharGrams(rewrite, counts(ngram_range=(1, longest), min_df=min_df, max_features=most, **options))

    phrases = tokens(str, ((0,), (0, 1)))
    skeleton = tokens(partial(_skeleton, texts.commonest(_FUNCTION_WORDS)), ((0,), (0, 1), (0, 1, 2)))
    views = {
        "characters": View([Part(characters(_spelling, 5, binary=True), 1, 1.5)]),
        "rates": View([Part(characters(_spelling, 3, sublinear_tf=True), 1, 0.5)]),
        "words": View([Part(phrases, 0.65, 1.5), Part(tokens(str.lower, ((0,),)), 0.35, 1)]),
        "pairs": View([Part(tokens(str.lower, ((0, 1), (0, 2), (0, 3))), 1, 1)]),
        "form": View([Part(skeleton, 0.55, 1), Part(characters(_layout, 5, sublinear_tf=True), 0.45, 1)]),
    }
    cues: list[Extractor] = [replace(phrases), characters(_spelling, 4, binary=True)]
    return Plan(views, cues if size >= _ITEMS_FOR_EVIDENCE * classes else [], phrases)


def _joined(parts: list[sparse.csr_matrix]) -> sparse.csr_matrix:
    constant = sparse.csr_matrix(np.full((parts[0].shape[0], 1), _INTERCEPT, np.float32))
    return sparse.hstack([*parts, constant], format="csr")


def _spelling(text: str) -> str:
    """The text between marks for its start and end, so that even an empty one has features."""
    return f"\x04{text.translate(_SPACES)}\x05"


def _layout(text: str) -> str:
    """Punctuation and spacing as written, with each word reduced to its script and case."""
    kinds = text.translate({ord(character): _kind(character) for character in set(text)})
    return _spelling(_REPEATS.sub(r"\1\1", kinds))


def _skeleton(function_words: frozenset[str], token: str) -> str:
    """A frequent token itself, and any other as its kind and ending, which stand in for a part of speech."""
    return token if token in function_words else f"{_kind(token[0])} {token[-2:] if len(token) > 1 else ''}"


@cache
def _kind(character: str) -> str:
    """One letter for all the letters of a script and case, and 0 for digits. Anything else is itself."""
    category = unicodedata.category(character)
    if category[0] not in "LM":
        return "0" if category == "Nd" else character
    script = unicodedata.name(character, "?").split()[0]
    return chr(0x4E00 + zlib.crc32(f"{script}{character.isupper()}".encode()) % 20_000)
