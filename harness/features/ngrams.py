"""Character n-grams with the vocabulary and values of scikit-learn's vectoriser, several times faster."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.utils.validation import check_is_fitted

from harness.features.trie import Integers, Sequences, grow

_SPACES = re.compile(r"\s\s+")


class CharNgramVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """A replacement for `TfidfVectorizer(analyzer="char")` or `"char_wb"`, with the same parameters and defaults.

    `use_idf=False, norm=None` gives `CountVectorizer`'s counts.
    """

    def __init__(
        self,
        *,
        analyzer: str = "char",
        ngram_range: tuple[int, int] = (1, 1),
        lowercase: bool = True,
        strip_accents: str | Callable[[str], str] | None = None,
        preprocessor: Callable[[str], str] | None = None,
        encoding: str = "utf-8",
        decode_error: str = "strict",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        binary: bool = False,
        dtype: DTypeLike = np.float64,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        self.analyzer = analyzer
        self.ngram_range = ngram_range
        self.lowercase = lowercase
        self.strip_accents = strip_accents
        self.preprocessor = preprocessor
        self.encoding = encoding
        self.decode_error = decode_error
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.binary = binary
        self.dtype = dtype
        self.norm = norm
        self.use_idf = use_idf
        self.smooth_idf = smooth_idf
        self.sublinear_tf = sublinear_tf

    def fit(self, raw_documents: Iterable[str | bytes], y: object = None) -> Self:
        """Learn the vocabulary and its inverse document frequencies."""
        self._fit(raw_documents)
        return self

    def fit_transform(self, raw_documents: Iterable[str | bytes], y: object = None) -> sparse.csr_matrix:
        """Fit, and give a row of weights for each document."""
        counts = self._fit(raw_documents)
        return self.tfidf_.transform(counts, copy=False)

    def transform(self, raw_documents: Iterable[str | bytes]) -> sparse.csr_matrix:
        """A row of weights for each document."""
        check_is_fitted(self, "tfidf_")
        counts = self.trie_.count(self._sequences(*self._code_points(raw_documents)))[self.ngrams_]
        return self.tfidf_.transform(self._by_document(counts), copy=False)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The n-gram of each column."""
        check_is_fitted(self, "tfidf_")
        return np.asarray(self._names()[self.ngrams_])

    def inverse_transform(self, X: Any) -> list[NDArray[np.object_]]:
        """The n-grams that each row holds."""
        names = self.get_feature_names_out()
        return [names[row.nonzero()[1]] for row in sparse.csr_matrix(X)]

    @cached_property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each n-gram. Built on first use, since most models never read it."""
        return {name: column for column, name in enumerate(self.get_feature_names_out())}

    @property
    def idf_(self) -> NDArray[np.floating[Any]]:
        """The inverse document frequency of each column."""
        check_is_fitted(self, "tfidf_")
        return np.asarray(self.tfidf_.idf_)

    def __sklearn_tags__(self) -> Any:
        return TfidfVectorizer().__sklearn_tags__()

    def _fit(self, documents: Iterable[str | bytes]) -> sparse.csr_matrix:
        self._check_parameters()
        self.__dict__.pop("vocabulary_", None)
        self.__dict__.pop("tfidf_", None)
        points, lengths = self._code_points(documents)
        fewest, most = (df if isinstance(df, Integral) else df * len(lengths) for df in (self.min_df, self.max_df))
        if most < fewest:
            raise ValueError("max_df allows fewer documents than min_df demands. Lower min_df or raise max_df.")

        present = np.zeros(int(points.max(initial=0)) + 1, bool)
        present[points] = present[0] = True
        self.alphabet_ = np.flatnonzero(present)
        sequences = self._sequences(points, lengths)
        del points
        self.trie_, counts = grow(sequences, len(self.alphabet_), self.ngram_range[1], fewest)

        order = self.trie_.order()
        self.ngrams_ = order[(self._long_enough() & (np.diff(counts.indptr) <= most))[order]]
        if not len(self.ngrams_):
            raise ValueError(
                "empty vocabulary: the texts are too short for ngram_range, or min_df and max_df keep nothing."
            )
        counts = counts[self.ngrams_]
        if self.max_features is not None and len(self.ngrams_) > self.max_features:
            totals = np.diff(counts.indptr) if self.binary else counts.sum(axis=1, dtype=np.int64)
            # The same unstable sort on the same type as scikit-learn's, so that ties fall the same way.
            best = np.sort((-totals.astype(self.dtype)).argsort()[: self.max_features])
            self.ngrams_, counts = self.ngrams_[best], counts[best]

        matrix = self._by_document(counts)
        options = {name: getattr(self, name) for name in ("norm", "use_idf", "smooth_idf", "sublinear_tf")}
        self.tfidf_ = TfidfTransformer(**options).fit(matrix)
        return matrix

    def _check_parameters(self) -> None:
        if self.analyzer not in ("char", "char_wb"):
            raise ValueError(f'analyzer is {self.analyzer!r}. Use "char" or "char_wb", or TfidfVectorizer for words.')
        if not 1 <= self.ngram_range[0] <= self.ngram_range[1]:
            raise ValueError(f"ngram_range is {self.ngram_range}. Give (shortest, longest), from 1 up.")
        # scikit-learn's own checks of the other parameters, which it makes before it looks at the documents.
        TfidfVectorizer(**self.get_params() | {"ngram_range": (1, 1)})._validate_params()

    def _code_points(self, documents: Iterable[str | bytes]) -> tuple[Integers, Integers]:
        """All documents' code points plus one, with 0 wherever n-grams stop, and each document's share of them."""
        if isinstance(documents, str | bytes):
            raise ValueError("Expected a list of texts, not one text. Put it in a list.")
        reference = TfidfVectorizer(**self.get_params())
        prepare = reference.build_preprocessor()
        texts = [prepare(reference.decode(document)) for document in documents]
        if self.analyzer == "char":
            texts = [_SPACES.sub(" ", text) + "\n" for text in texts]
        else:
            texts = ["".join([f" {word} \n" for word in text.split()]) + "\n" for text in texts]
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4") + 1
        points[np.cumsum(lengths) - 1 if self.analyzer == "char" else points == ord("\n") + 1] = 0
        return points, lengths

    def _sequences(self, points: Integers, lengths: Integers) -> Sequences:
        """Characters as places in the alphabet. An unknown one becomes 0, since no known n-gram holds it."""
        places = np.zeros(self.alphabet_[-1] + 2, np.min_scalar_type(len(self.alphabet_)))
        places[self.alphabet_] = np.arange(len(self.alphabet_))
        return Sequences(places.take(points, mode="clip"), lengths)

    def _long_enough(self) -> NDArray[np.bool_]:
        """Which of the trie's n-grams reach the shortest length. With `char_wb`, so does any whole padded word."""
        sizes = [len(keys) for keys in self.trie_.keys]
        wanted = np.repeat(np.arange(len(sizes)) + 1 >= self.ngram_range[0], sizes)
        if self.analyzer == "char_wb" and not wanted.all():
            short = self._names()[~wanted]
            wanted[~wanted] = [len(name) > 1 and name[0] == name[-1] == " " for name in short]
        return wanted

    def _names(self) -> NDArray[np.object_]:
        names: list[str] = []
        for length, table in enumerate(self.trie_.spellings(), 1):
            joined = (self.alphabet_ - 1).astype("<i4")[table].tobytes().decode("utf-32-le", "surrogatepass")
            names += [joined[start : start + length] for start in range(0, len(joined), length)]
        return np.array(names, dtype=object)

    def _by_document(self, counts: sparse.csr_array) -> sparse.csr_matrix:
        rows = counts.T.tocsr()
        dtype = np.float32 if np.dtype(self.dtype) == np.float32 else np.float64
        values = np.ones(rows.nnz, dtype) if self.binary else rows.data.astype(dtype)
        return sparse.csr_matrix((values, rows.indices, rows.indptr), shape=rows.shape)
