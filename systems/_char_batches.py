"""Texts as arrays of character codes, and batches of them with next to no padding."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from harness.features import sentences

Codes = NDArray[np.int64]

PADDING, UNKNOWN = 0, 1
LONGEST_SENTENCE = 256  # characters; a longer one is read in pieces


@dataclass(frozen=True)
class Document:
    """A text's character codes, and the lengths of the sentences that they fall into."""

    codes: Codes
    lengths: Codes

    def excerpt(self, count: int | None, generator: np.random.Generator) -> "Document":
        """At most `count` consecutive sentences, from a random place."""
        if count is None or len(self.lengths) <= count:
            return self
        first = generator.integers(len(self.lengths) - count + 1)
        start, lengths = self.lengths[:first].sum(), self.lengths[first : first + count]
        return Document(self.codes[start : start + lengths.sum()], lengths)


@dataclass(frozen=True)
class Alphabet:
    """The characters that have an embedding of their own."""

    points: Codes  # sorted code points

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Alphabet":
        """The characters that occur in more than one of the texts."""
        counts = Counter(character for text in texts for character in set(text))
        return cls(np.array(sorted({ord(c) for c, count in counts.items() if count > 1} | {ord(" ")})))

    def __len__(self) -> int:
        return len(self.points) + 2

    def encode(self, text: str) -> Document:
        """A whole text, however long. An empty one reads as a space."""
        text = text or " "
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
        places = np.searchsorted(self.points, points).clip(max=len(self.points) - 1)
        lengths = [
            min(LONGEST_SENTENCE, len(sentence) - start)
            for sentence in sentences(text)
            for start in range(0, len(sentence), LONGEST_SENTENCE)
        ]
        return Document(np.where(self.points[places] == points, places + 2, UNKNOWN), np.array(lengths))


def by_length(lengths: Codes, budget: int) -> Iterator[Codes]:
    """Positions in groups of like length, each within the budget when padded to its longest."""
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order):
        size = max(1, budget // lengths[order[start]])
        yield order[start : start + size]
        start += size


def shuffled_batches(documents: Sequence[Document], size: int, generator: np.random.Generator) -> list[Codes]:
    """Random batches whose documents have roughly as many sentences, which spares the LSTM most padding."""
    rough = np.array([len(d.lengths) for d in documents]) * generator.uniform(0.5, 1.5, len(documents))
    batches = np.array_split(np.argsort(rough), -(-len(documents) // size))
    return [batches[index] for index in generator.permutation(len(batches))]
