"""What `explore` finds: all that its report shows."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, NamedTuple

from harness.evaluation.display import percent, rounded
from harness.evaluation.results import notebook_html
from harness.problems import counted

if TYPE_CHECKING:
    import pandas as pd


class Spread(NamedTuple):
    """The 5th, 25th, 50th, 75th and 95th percentiles of a measure."""

    low: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float


@dataclass(frozen=True)
class SplitSize:
    """How much a split holds. `classes` is None unless its gold is public."""

    name: str
    items: int
    groups: int | None
    words: int | None
    classes: dict[str, int] | None


@dataclass(frozen=True)
class SliceSize:
    """The items that have one value of a slice column: in each split, and in each class of the explored ones."""

    value: str
    splits: dict[str, int]
    classes: dict[str, int]


@dataclass(frozen=True)
class Term:
    """A word or name, and how many groups use it here and elsewhere. Without groups, each text is one."""

    text: str
    groups: int
    elsewhere: int


@dataclass(frozen=True)
class Mentions:
    """A class's named entities or foreign words."""

    per_thousand: float  # words
    kinds: dict[str, float]  # the same, by an entity's type or a word's origin
    terms: list[Term]


@dataclass(frozen=True)
class ClassProfile:
    """How one class writes. What was left out is None."""

    label: str
    title: str
    items: int
    measures: dict[str, Spread]  # by the fields of `harness.features.Measures`
    frequent_words: dict[str, int]
    content_words: dict[str, int] | None  # the same without stop words
    distinctive_words: list[Term]
    parts_of_speech: dict[str, float] | None  # shares of its tokens
    entities: Mentions | None
    foreign_words: Mentions | None


@dataclass(frozen=True)
class Drift:
    """How far a split's vocabulary is from that of the explored splits, and how far chance alone would put it."""

    split: str
    unseen: float  # the share of its running words that they lack
    unseen_by_chance: float | None
    divergence: float  # Jensen-Shannon, in bits
    divergence_by_chance: float | None
    words: list[Term]  # those that have gained most


@dataclass(frozen=True)
class Omission:
    """A part of the report that could not be made, and what would bring it back."""

    part: str
    reason: str


@dataclass(frozen=True, repr=False)
class Exploration:
    """A corpus's sizes, its style and words by class, and the drift of its other splits."""

    title: str
    note: str | None
    group: str | None  # the column that words are counted by
    explored: list[str]  # the splits that the classes' profiles describe
    splits: list[SplitSize]
    slices: dict[str, list[SliceSize]]
    classes: list[ClassProfile]
    drift: list[Drift]
    annotated: int  # texts that spaCy read
    omissions: list[Omission]
    seed: int

    @property
    def items(self) -> int:
        return sum(profile.items for profile in self.classes)

    @property
    def headline(self) -> str:
        """The size, the balance and the worst drift, in a sentence or two."""
        largest = max(self.classes, key=lambda profile: profile.items)
        even = all(profile.items == largest.items for profile in self.classes)
        balance = (
            " of equal size"
            if even
            else f"; the largest, {largest.title}, has {percent(largest.items / self.items, 0)}"
        )
        source = " + ".join(self.explored)
        text = f"There are {counted(self.items, 'text')} in {source}, in {len(self.classes):,} classes{balance}."
        known = [(d.divergence / d.divergence_by_chance, d) for d in self.drift if d.divergence_by_chance]
        if not known:
            return text
        times, worst = max(known, key=lambda pair: pair[0])
        if times < 2:
            return f"{text} No other split's vocabulary is even twice as far from it as chance would put it."
        return (
            f"{text} The vocabulary of {worst.split} has drifted {rounded(times, 0)} times as far as chance would take "
            f"it, and {percent(worst.unseen)} of its words are new."
        )

    def to_dataframe(self) -> "pd.DataFrame":
        """A row per class: its size, the median of each measure, and its distinctive words."""
        import pandas as pd

        rows = [
            {"label": profile.label, "items": profile.items}
            | {name: spread.median for name, spread in profile.measures.items()}
            | {"distinctive_words": ", ".join(term.text for term in profile.distinctive_words)}
            for profile in self.classes
        ]
        return pd.DataFrame(rows).set_index("label")

    def to_json(self) -> dict[str, object]:
        return {"format": 1, **asdict(self)}

    def __repr__(self) -> str:
        return self.headline

    def _repr_html_(self) -> str:
        return notebook_html(self.headline, self.to_dataframe())
