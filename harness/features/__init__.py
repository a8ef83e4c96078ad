"""Features of texts, for anyone's systems. Names are imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "CharNgramVectorizer": "ngrams",
    "heaviest_features": "weights",
    "stop_words": "stopwords",
}

if TYPE_CHECKING:
    from harness.features.ngrams import CharNgramVectorizer as CharNgramVectorizer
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
