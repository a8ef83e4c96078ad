"""Which runs and pairs of tokens each text holds, found on arrays of token numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from harness.features import words

Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Texts:
    """Texts with their words and punctuation: the distinct tokens, and for each occurrence its type and its text."""

    raw: list[str]
    types: list[str]
    tokens: Integers
    owners: Integers

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        raw = list(texts)
        numbers: dict[str, int] = defaultdict(count().__next__)
        each = [np.fromiter(map(numbers.__getitem__, words(text, punctuation=True)), np.int32) for text in raw]
        owners = np.repeat(np.arange(len(raw), dtype=np.int32), list(map(len, each)))
        return cls(raw, list(numbers), np.concatenate(each), owners)

    def commonest(self, how_many: int) -> frozenset[str]:
        """The most frequent tokens."""
        ranked = np.argsort(-np.bincount(self.tokens), kind="stable")
        return frozenset(self.types[number] for number in ranked[:how_many])


@dataclass
class TokenGrams:
    """Marks the combinations of tokens in a text, after `form` has rewritten each token.

    A pattern gives the tokens' offsets: (0, 1) is a bigram, and (0, 2) skips a token. Patterns of one length share
    their columns, so the same two words are one feature at any of the distances.
    """

    form: Callable[[str], str]
    patterns: tuple[tuple[int, ...], ...]
    min_df: int
    max_features: int

    def fit_transform(self, texts: Texts) -> sparse.csr_matrix:
        self.forms = {form: number for number, form in enumerate(dict.fromkeys(map(self.form, texts.types)), 1)}
        keys, found = self._found(texts)
        spread = np.diff(found.indptr)
        commonest = np.argsort(-spread, kind="stable")[: self.max_features]
        kept = np.sort(commonest[spread[commonest] >= self.min_df])
        self.keys = keys[kept]
        return found[:, kept].tocsr()

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        keys, found = self._found(texts)
        _, theirs, ours = np.intersect1d(keys, self.keys, assume_unique=True, return_indices=True)
        known = found[:, theirs].tocsr()
        return sparse.csr_matrix((known.data, ours[known.indices], known.indptr), (len(texts.raw), len(self.keys)))

    def get_feature_names_out(self) -> list[str]:
        spellings, base = ["", *self.forms], len(self.forms) + 1
        places = [base**power for power in reversed(range(max(map(len, self.patterns))))]
        return [" ".join(spellings[key // place % base] for place in places).strip() for key in self.keys.tolist()]

    def _found(self, texts: Texts) -> tuple[Integers, sparse.csc_matrix]:
        """The distinct combinations, each as a number with a digit per token, and the texts that hold each."""
        digits = np.array([self.forms.get(self.form(token), 0) for token in texts.types], np.int64)[texts.tokens]
        every_key, owners = [], []
        for pattern in self.patterns:
            starts = np.flatnonzero(texts.owners[: -pattern[-1] or None] == texts.owners[pattern[-1] :])
            keys, known = np.zeros(len(starts), np.int64), np.ones(len(starts), bool)
            for offset in pattern:
                digit = digits[starts + offset]
                keys = keys * (len(self.forms) + 1) + digit
                known &= digit > 0
            every_key.append(keys[known])
            owners.append(texts.owners[starts[known]])
        distinct, columns = np.unique(np.concatenate(every_key), return_inverse=True)
        cells = np.ones(len(columns), bool), (np.concatenate(owners), columns)
        return distinct, sparse.csc_matrix(cells, (len(texts.raw), len(distinct))).astype(np.float32)
