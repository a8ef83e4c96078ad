"""The items behind a track's figures. These hold ids, texts and gold, so they are for gold holders only."""

from dataclasses import dataclass

import numpy as np

from harness.evaluation.results import Slices
from harness.scoring.metrics import Codes


@dataclass(frozen=True)
class Item:
    """One scored item."""

    key: str  # its id, or its row number from 1
    text: str | None
    gold: int  # a position in `PrivateDetails.labels`


@dataclass(frozen=True)
class Suspect:
    """An item that nearly every ranked run gets wrong, which is often an error in the gold."""

    item: Item
    wrong: int  # runs, out of `PrivateDetails.voters`
    favourite: str | None  # the wrong label that most runs gave; None if they gave no class
    votes: int  # for that label


@dataclass(frozen=True, eq=False)
class PrivateDetails:
    """One track's items, and what each scored run, by file, made of them."""

    labels: tuple[str, ...]
    items: tuple[Item, ...]
    predictions: dict[str, Codes]  # per item, a position in `labels`, or -1 for no class
    slices: dict[str, tuple[Slices, ...]]  # with no value withheld
    voters: int
    suspects: tuple[Suspect, ...]  # the most often wrong first; none with fewer than three ranked runs

    def mistakes(self, file: str) -> dict[tuple[int, int], list[int]]:
        """A run's errors by confusion cell: (gold, predicted or -1) -> positions in `items`."""
        predicted = self.predictions[file]
        cells: dict[tuple[int, int], list[int]] = {}
        for position in np.flatnonzero(predicted != [item.gold for item in self.items]).tolist():
            cells.setdefault((self.items[position].gold, int(predicted[position])), []).append(position)
        return cells
