"""`explore`: what a corpus is like, from its texts and its public gold alone."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np

from harness.corpus import linguistics
from harness.corpus.exploration import ClassProfile, Exploration, Mentions, Omission, SplitSize, Spread
from harness.corpus.public import PublicSplit, public_split, slice_sizes
from harness.corpus.vocabulary import Counts, Mask, drift
from harness.features import Measures, find_pipeline, measure, stop_words, words
from harness.problems import HarnessError, listed, quoted, suggestion
from harness.progress import progress
from harness.task.loading import as_task
from harness.task.spec import Track
from harness.task.task import Task

CLOUD = 60  # words


def explore(
    task: Task | str | Path | None = None,
    *,
    track: str | None = None,
    splits: str | Sequence[str] = (),
    pipeline: str | Path | None = None,
    sample: int = 200_000,
    seed: int = 0,
) -> Exploration:
    """Describe a task's corpus: its sizes, each class's style and words, and how far the other splits have drifted.

    Classes are described from `splits`, by default the training data. spaCy reads a `sample` of that many words, and 0
    leaves it out. A part that lacks a library or a pipeline is left out too, unless the `pipeline` was asked for.
    """
    task = as_task(task)
    chosen = task.training_track() if track is None else task.track(track)
    if sample < 0:
        raise HarnessError(f"sample is a number of words, 0 or more, not {sample}.")
    source = find_pipeline(chosen.language, pipeline) if pipeline and sample else None
    every = [public_split(task, chosen, name) for name in task.splits]
    explored = _explored(every, splits.split(",") if isinstance(splits, str) else splits, chosen)
    corpus = _Corpus.of([split for split in every if split.texts is not None], explored, chosen)
    extras = _extras(corpus.labelled(), chosen.language, source, sample, seed)
    others = [split.name for split in every if split not in explored]
    return Exploration(
        title=task.title,
        note=task.note,
        group=explored[0].group_column,
        explored=[split.name for split in explored],
        splits=[_size(split, corpus) for split in every],
        slices=slice_sizes(every, explored),
        classes=list(_profiles(corpus, chosen, extras)),
        drift=[drift(n, corpus.words, corpus.split == n, corpus.explored, seed) for n in others if corpus.length(n)],
        annotated=extras.annotated,
        omissions=extras.omissions,
        seed=seed,
    )


def _explored(every: list[PublicSplit], asked: Sequence[str], track: Track) -> list[PublicSplit]:
    """The splits asked for; or else the training ones, or failing that any, that have texts and public gold."""
    usable = {split.name: split for split in every if split.labels is not None and split.texts is not None}
    for name in (names := list(dict.fromkeys(name.strip() for name in asked if name.strip()))):
        if name not in (known := [split.name for split in every]):
            raise HarnessError(
                f"the task has no split {quoted(name)}.{suggestion(name, known)} It has {listed(known)}."
            )
        if name not in usable:
            raise HarnessError(f"the split {quoted(name)} has no texts with public gold, and explore reads no other.")
    if not usable:
        raise HarnessError(
            "no split has both texts and public gold, and explore reads no other. "
            "Add a train split to the task file, or set `public = true` on a split."
        )
    return [usable[name] for name in names or [name for name in track.train if name in usable] or usable]


@dataclass(frozen=True)
class _Corpus:
    """The texts of all splits end to end. A text that is not explored has the class -1."""

    texts: list[str]
    words: Counts
    split: np.ndarray
    classes: np.ndarray
    labels: list[str]

    @classmethod
    def of(cls, splits: list[PublicSplit], explored: list[PublicSplit], track: Track) -> "_Corpus":
        present = {label for split in explored for label in split.labels or [] if label is not None}
        labels = [label for label in track.labels or sorted(present) if label in present]
        numbers: dict[str | None, int] = {label: number for number, label in enumerate(labels)}
        classes = [
            numbers.get(label, -1)
            for split in splits
            for label in (split.labels if split.labels and split in explored else [None] * len(split.groups))
        ]
        texts = [unicodedata.normalize("NFC", text) for split in splits for text in split.texts or []]
        groups = np.array([group for split in splits for group in split.groups], dtype=object)
        with progress("Counting words"):
            lowered = (words(text.lower().replace("’", "'")) for text in texts)
            counts = Counts.of(lowered, np.unique(groups, return_inverse=True)[1])
        names = np.array([split.name for split in splits for _ in split.groups], dtype=object)
        corpus = cls(texts, counts, names, np.array(classes), labels)
        if not counts.totals(corpus.explored).any():
            raise HarnessError(
                f"the texts of {listed(s.name for s in explored)} hold no words. Check `text` in [data]."
            )
        return corpus

    @property
    def explored(self) -> Mask:
        return self.classes >= 0

    def length(self, split: str) -> int:
        return int(self.words.totals(self.split == split).sum())

    def labelled(self) -> linguistics.Labelled:
        columns = np.array(self.texts, dtype=object), self.classes, self.words.groups, self.words.matrix.sum(axis=1)
        return linguistics.Labelled(*(column[self.explored] for column in columns))


@dataclass
class _Extras:
    """The parts that need the `linguistic` extra or a known language, by class number."""

    parts_of_speech: dict[int, dict[str, float]] = field(default_factory=dict)
    entities: dict[int, Mentions] = field(default_factory=dict)
    foreign: dict[int, Mentions] = field(default_factory=dict)
    annotated: int = 0
    omissions: list[Omission] = field(default_factory=list)


def _extras(
    corpus: linguistics.Labelled, language: str | None, source: str | Path | None, sample: int, seed: int
) -> _Extras:
    extras = _Extras()
    if not stop_words(language):
        reason = f"There is no list for {quoted(language)}." if language else "Set `language` in task.toml."
        extras.omissions.append(Omission("Word clouds without stop words", reason))
    try:
        if not sample:
            raise HarnessError("The sample for spaCy is 0 words.")
        source = source or find_pipeline(language)
    except HarnessError as error:
        extras.omissions.append(Omission("Parts of speech and named entities", str(error)))
    else:
        part = corpus.sample(sample, seed)
        found = linguistics.annotations(part, source)
        extras.annotated = len(found)
        extras.parts_of_speech, extras.entities = (
            linguistics.parts_of_speech(part, found),
            linguistics.entities(part, found),
        )
        for name, result in [("Parts of speech", extras.parts_of_speech), ("Named entities", extras.entities)]:
            if not result:
                extras.omissions.append(Omission(name, "The spaCy pipeline finds none in these texts."))
    try:
        with progress("Finding foreign words"):
            extras.foreign = linguistics.foreign(corpus, language)
    except HarnessError as error:
        extras.omissions.append(Omission("Foreign words", str(error)))
    return extras


def _size(split: PublicSplit, corpus: _Corpus) -> SplitSize:
    return SplitSize(
        name=split.name,
        items=len(split.groups),
        groups=len(set(split.groups)) if split.group_column else None,
        words=None if split.texts is None else corpus.length(split.name),
        classes=None if split.labels is None else dict(Counter(label for label in split.labels if label is not None)),
    )


def _profiles(corpus: _Corpus, track: Track, extras: _Extras) -> Iterator[ClassProfile]:
    stops = stop_words(track.language)
    is_word = np.array([not term.isdigit() for term in corpus.words.terms])
    # Lists hold "it" and "do" but seldom "it's" and "don't".
    is_content = is_word & np.array([stops.isdisjoint(_stems(term)) for term in corpus.words.terms])
    with progress("Measuring", len(corpus.labels)) as advance:
        for number, label in enumerate(corpus.labels):
            own = corpus.classes == number
            measures = [measure(corpus.texts[row]) for row in np.flatnonzero(own)]
            yield ClassProfile(
                label=label,
                title=(track.labels or {}).get(label, label),
                items=len(measures),
                measures={each.name: _spread([getattr(m, each.name) for m in measures]) for each in fields(Measures)},
                frequent_words=corpus.words.frequent(own, CLOUD, is_word),
                content_words=corpus.words.frequent(own, CLOUD, is_content) if stops else None,
                distinctive_words=corpus.words.distinctive(own, corpus.explored & ~own),
                parts_of_speech=extras.parts_of_speech.get(number),
                entities=extras.entities.get(number),
                foreign_words=extras.foreign.get(number),
            )
            advance()


def _stems(word: str) -> tuple[str, ...]:
    """A word, and what is left of it without an English clitic."""
    head, _, tail = word.rpartition("'")
    return word, (head if tail in ("s", "m", "d", "re", "ve", "ll") else "not" if tail == "t" else word)


def _spread(values: list[float]) -> Spread:
    return Spread(*np.percentile(values, [5, 25, 50, 75, 95]).tolist())
