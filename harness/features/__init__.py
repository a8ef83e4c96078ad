"""Features for anyone's systems: n-grams, style measures and annotation."""

from harness.features.stopwords import stop_words

__all__ = ["stop_words"]
