"""Features of texts, for anyone's systems. Names are imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "Annotation": "annotation",
    "CharNgramVectorizer": "ngrams",
    "ForeignWord": "foreign",
    "Measures": "measures",
    "annotate": "annotation",
    "find_pipeline": "annotation",
    "foreign_words": "foreign",
    "heaviest_features": "weights",
    "measure": "measures",
    "sentences": "segmenting",
    "stop_words": "stopwords",
    "words": "segmenting",
}

if TYPE_CHECKING:
    from harness.features.annotation import Annotation as Annotation
    from harness.features.annotation import annotate as annotate
    from harness.features.annotation import find_pipeline as find_pipeline
    from harness.features.foreign import ForeignWord as ForeignWord
    from harness.features.foreign import foreign_words as foreign_words
    from harness.features.measures import Measures as Measures
    from harness.features.measures import measure as measure
    from harness.features.ngrams import CharNgramVectorizer as CharNgramVectorizer
    from harness.features.segmenting import sentences as sentences
    from harness.features.segmenting import words as words
    from harness.features.stopwords import stop_words as stop_words
    from harness.features.weights import heaviest_features as heaviest_features
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'harness.features' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"harness.features.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return list(__all__)
