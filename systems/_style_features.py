"""The feature families of `stylometric`: each turns texts into its own block of columns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import StandardScaler

from harness import HarnessError, features


@dataclass(frozen=True)
class Texts:
    """Texts, with what the families share worked out once and only on demand."""

    texts: list[str]
    language: str | None
    pipeline: str | Path | None
    entities: bool

    @cached_property
    def annotations(self) -> list[features.Annotation]:
        return features.annotate(self.texts, language=self.language, pipeline=self.pipeline, entities=self.entities)


@dataclass(frozen=True)
class Family:
    """What a family reads in the texts, how that becomes columns, and how much it weighs beside the others."""

    read: Callable[[Texts], Any]
    encoder: Callable[[], Any]
    weight: float


def _ngrams(tokens: Sequence[str], longest: int) -> list[str]:
    return [" ".join(tokens[at : at + n]) for n in range(1, longest + 1) for at in range(len(tokens) - n + 1)]


def _measures(texts: Texts) -> Any:
    return np.log1p([astuple(features.measure(text)) for text in texts.texts])


def _words(texts: Texts) -> Any:
    return (_ngrams(features.words(text, punctuation=True), 2) for text in texts.texts)


def _lemmas(texts: Texts) -> Any:
    _require(texts, "lemmas", [own.lemmas for own in texts.annotations])
    return (_ngrams([lemma.lower() for lemma in own.lemmas], 2) for own in texts.annotations)


def _parts_of_speech(texts: Texts) -> Any:
    _require(texts, "pos", [own.tags for own in texts.annotations])
    return (_ngrams(own.tags, 3) for own in texts.annotations)


def _entities(texts: Texts) -> Any:
    return ([name for text, kind in own.entities for name in (kind, text.lower())] for own in texts.annotations)


def _foreign(texts: Texts) -> Any:
    found = features.foreign_words(texts.texts, texts.language)
    return ([name for each in own for name in (f"({each.origin})", each.word)] for own in found)


def _require(texts: Texts, family: str, found: list[tuple[str, ...]]) -> None:
    if not any(found) and any(text.strip() for text in texts.texts):
        raise HarnessError(
            f"stylometric: the pipeline {texts.pipeline} has no component for {family}. "
            f"Give another pipeline, or set {family}=false."
        )


def _bag() -> Any:
    return TfidfVectorizer(analyzer=list, min_df=2, binary=True)


def _character_bag() -> Any:
    return features.CharNgramVectorizer(ngram_range=(1, 5), lowercase=False, min_df=3, binary=True)


# A bag's rows have length 1 before they are weighted; the measures' have about 2.5.
FAMILIES = {
    "measures": Family(_measures, StandardScaler, 0.06),
    "words": Family(_words, _bag, 1.0),
    "characters": Family(lambda texts: texts.texts, _character_bag, 1.0),
    "lemmas": Family(_lemmas, _bag, 0.5),
    "pos": Family(_parts_of_speech, _bag, 0.7),
    "entities": Family(_entities, _bag, 0.3),
    "foreign": Family(_foreign, _bag, 0.3),
}


class Blocks:
    """The chosen families' columns side by side."""

    def fit_transform(self, texts: Texts, families: Sequence[str]) -> Any:
        self.encoders: dict[str, Any] = {}
        blocks = []
        for name in families:
            encoder, values = FAMILIES[name].encoder(), FAMILIES[name].read(texts)
            with suppress(ValueError):  # nothing recurs: a small corpus may have no foreign word
                blocks.append(encoder.fit_transform(values))
                self.encoders[name] = encoder
        if not blocks:
            raise HarnessError(f"stylometric: no feature of {', '.join(families)} recurs in the training texts.")
        return self._joined(blocks)

    def transform(self, texts: Texts) -> Any:
        return self._joined([encoder.transform(FAMILIES[name].read(texts)) for name, encoder in self.encoders.items()])

    def names(self) -> list[str]:
        """Each column as `family: feature`."""
        measures = [field.name for field in fields(features.Measures)]
        return [
            f"{name}: {feature}"
            for name, encoder in self.encoders.items()
            for feature in encoder.get_feature_names_out(measures if name == "measures" else None)
        ]

    def _joined(self, blocks: list[Any]) -> Any:
        weights = np.array([FAMILIES[name].weight for name in self.encoders])
        weights /= np.linalg.norm(weights)  # so that `c` means the same whichever families are on
        return sparse.hstack([sparse.csr_matrix(b) * w for b, w in zip(blocks, weights, strict=True)], format="csr")
