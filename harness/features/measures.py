"""Measures of a document's style that need no model."""

from dataclasses import dataclass

from harness.features.segmenting import sentences, words

WINDOW = 50  # words


@dataclass(frozen=True)
class Measures:
    """One document's sizes and ratios. All are 0 for a text without words."""

    words: int
    sentences: int
    sentence_length: float  # words per sentence
    word_length: float  # characters per word
    type_token_ratio: float  # different words over words, case ignored; it falls as a text grows
    moving_type_token_ratio: float  # its mean over every run of 50 words, which does not


def measure(text: str) -> Measures:
    """Measure a text. A piece without a word, such as a row of dashes, is no sentence."""
    by_sentence = [found for sentence in sentences(text) if (found := words(sentence))]
    tokens = [word for sentence in by_sentence for word in sentence]
    if not tokens:
        return Measures(0, 0, 0.0, 0.0, 0.0, 0.0)
    lowered = [token.lower() for token in tokens]
    return Measures(
        words=len(tokens),
        sentences=len(by_sentence),
        sentence_length=len(tokens) / len(by_sentence),
        word_length=sum(map(len, tokens)) / len(tokens),
        type_token_ratio=len(set(lowered)) / len(tokens),
        moving_type_token_ratio=_moving_ratio(lowered),
    )


def _moving_ratio(tokens: list[str]) -> float:
    width = min(WINDOW, len(tokens))
    windows = len(tokens) - width + 1
    seen: dict[str, int] = {}
    types = 0
    for place, token in enumerate(tokens):
        # A token adds a type to the windows that hold it and start after its word's previous occurrence.
        types += max(0, min(place, windows - 1) - max(place - width, seen.get(token, -1)))
        seen[token] = place
    return types / (windows * width)
