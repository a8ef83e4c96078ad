"""N-gram counts for `baseline` and `ann`, counted once for all settings that differ only in what follows."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

import harness
import harness.features

# scikit-learn's pattern takes a clause of Chinese for one word, and cuts Indic words at their vowel signs.
_PLAIN_WORD = re.compile(r"\w\w+")
_UNUSUAL = re.compile("[\\u0900-\\u109f\\u3040-\\u9fff]")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}]|[\w--[\p{Han}\p{Hiragana}]]{2,}", regex.VERSION1)


@dataclass(frozen=True)
class Counting:
    """What is counted."""

    analyzer: str = "word"
    ngrams: int = 1
    drop_stop_words: bool = False


class Vectoriser:
    """Equal to scikit-learn's `TfidfVectorizer(max_features=size)`, or without `tfidf` to its `CountVectorizer`."""

    def __init__(self, counting: Counting, size: int | None = None, tfidf: bool = True) -> None:
        self.counting, self.size = counting, size
        self.weights = TfidfTransformer() if tfidf else TfidfTransformer(use_idf=False, norm=None)

    def fit_transform(self, texts: list[str], context: harness.Context) -> Any:
        key = ("n-gram counts", repr(self.counting), context.language)
        self.counter, counts = context.shared(key, lambda: _count(texts, self.counting, context.language))
        self.columns = np.sort((-np.asarray(counts.sum(axis=0)).ravel()).argsort()[: self.size])
        return self.weights.fit_transform(counts[:, self.columns])

    def transform(self, texts: list[str]) -> Any:
        return self.weights.transform(self.counter.transform(texts)[:, self.columns])

    def names(self) -> Any:
        return self.counter.get_feature_names_out()[self.columns]


def _tokens(text: str) -> list[str]:
    return (_WORD if _UNUSUAL.search(text) else _PLAIN_WORD).findall(text)


def _count(texts: list[str], counting: Counting, language: str | None) -> tuple[Any, Any]:
    lengths = (1, counting.ngrams)
    counter: Any
    if counting.analyzer == "char":
        counter = harness.features.CharNgramVectorizer(ngram_range=lengths, use_idf=False, norm=None)
    else:
        listed = harness.features.stop_words(language) if counting.drop_stop_words else ()
        stops = sorted(word for word in listed if _tokens(word) == [word])  # no other entry could match a token
        counter = CountVectorizer(
            tokenizer=_tokens, token_pattern=None, ngram_range=lengths, stop_words=stops or None, dtype=np.float64
        )
    try:
        return counter, counter.fit_transform(texts)
    except ValueError as error:
        if "empty vocabulary" not in str(error):
            raise
        raise harness.HarnessError(
            "The training texts hold nothing to count: they are empty, or have only stop words and single characters. "
            "Check the task's text column, or try a system of characters such as char-svm."
        ) from None
