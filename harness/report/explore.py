"""The page of `harness explore`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from harness.corpus.exploration import ClassProfile, Exploration, SliceSize, Term
from harness.problems import counted
from harness.report import cells
from harness.report.explore_figures import box_plot, word_cloud
from harness.report.files import page_files
from harness.report.model import Block, Cell, Column, Facts, Figure, Page, Report, Section, Table, Text
from harness.report.text import shortened, slugs

MOST_ROWS = 30  # values of a slice, or classes with a box or a cloud; the largest are shown

# A field of Measures -> its title, its axis and its decimal places.
MEASURES = {
    "words": ("Word count", "words per text", 0),
    "sentences": ("Sentence count", "sentences per text", 0),
    "sentence_length": ("Sentence length", "words per sentence", 1),
    "word_length": ("Word length", "characters per word", 2),
    "type_token_ratio": ("Type-token ratio", "different words per word", 3),
    "moving_type_token_ratio": ("Moving type-token ratio", "different words per word, in runs of 50", 3),
}


def exploration_report(result: Exploration) -> Report:
    """The page, in every format."""
    opening: list[Block] = [Text(result.headline, "answer")]
    if result.omissions:
        opening += [
            Text("Left out of this report:", "quiet"),
            Facts([(o.part, Cell(o.reason)) for o in result.omissions]),
        ]
    sections = [
        Section("", opening),
        Section("Sizes", list(_sizes(result))),
        Section("Vocabulary drift", list(_drift(result))),
        Section("Style by class", list(_measures(result))),
        Section("Distinctive words", [_distinctive(result)]),
        Section("Word clouds without stop words", list(_clouds(result, "content", lambda p: p.content_words))),
        Section("Word clouds with stop words", list(_clouds(result, "all", lambda p: p.frequent_words))),
        Section("Parts of speech", list(_parts_of_speech(result))),
        Section("Named entities", list(_entities(result))),
        Section("Foreign words", list(_foreign(result))),
    ]
    subtitle = f"Classes are described from {' + '.join(result.explored)}. No private gold was used."
    page = Page(
        "explore.html",
        "The corpus",
        sections,
        subtitle,
        result.note,
        [Cell(result.title)],
        footer=f"Seed {result.seed}",
    )
    return Report(page_files(page))


def _sizes(result: Exploration) -> Iterator[Block]:
    columns: dict[str, list[int | None]] = {
        "Items": [split.items for split in result.splits],
        "Words": [split.words for split in result.splits],
    }
    if result.group:
        columns[f"Groups ({result.group})"] = [split.groups for split in result.splits]
    rows = [
        [
            Cell(split.name),
            *(cells.count(own[row]) for own in columns.values()),
            Cell("not public" if split.classes is None else "public"),
        ]
        for row, split in enumerate(result.splits)
    ]
    yield Table("explore-splits", "Splits", [Column("Split"), *_numbers(columns), Column("Gold")], rows)

    public = {split.name: split.classes for split in result.splits if split.classes is not None}
    titles = {profile.label: profile.title for profile in result.classes}
    titles |= {label: label for own in public.values() for label in sorted(own) if label not in titles}
    sizes = {profile.label: profile.items / result.items for profile in result.classes}
    rows = [
        [
            Cell(title),
            *(cells.count(own.get(label, 0)) for own in public.values()),
            cells.share(sizes.get(label, 0))._replace(bar=sizes.get(label, 0)),
        ]
        for label, title in titles.items()
    ]
    header = [Column("Class"), *_numbers([*public, f"Share of {' + '.join(result.explored)}"])]
    yield Table("explore-classes", "Classes", header, rows, "Items of each class in the splits whose gold is public.")
    for (column, values), stem in zip(result.slices.items(), slugs(result.slices), strict=True):
        yield from _slice(result, column, values, stem)


def _slice(result: Exploration, column: str, values: list[SliceSize], stem: str) -> Iterator[Block]:
    more = f" These are the largest {MOST_ROWS} of {len(values):,}." if len(values) > MOST_ROWS else ""
    named = [(Cell(shortened(value.value, 80) or "(blank)"), value) for value in values[:MOST_ROWS]]
    rows = [[name, *map(cells.count, value.splits.values())] for name, value in named]
    header = [Column(column), *_numbers(values[0].splits)]
    note = f"Systems cannot learn a value that has no training items.{more}"
    yield Table(f"explore-slice-{stem}", f"Items by {column}", header, rows, note)
    rows = [
        [
            name,
            *(
                cells.share(share := value.classes.get(p.label, 0) / total, 0)._replace(heat=share)
                for p in result.classes
            ),
        ]
        for name, value in named
        if (total := sum(value.classes.values()))
    ]
    if rows:
        header = [Column(column), *_numbers([profile.title for profile in result.classes])]
        note = f"Each row adds up to 100%. If the rows differ, a system can score by learning the {column}."
        yield Table(f"explore-classes-by-{stem}", f"Classes by {column}", header, rows, note, matrix=True)


def _drift(result: Exploration) -> Iterator[Block]:
    source = " + ".join(result.explored)
    header = [Column("Split"), *_numbers(["Unseen words", "Unseen by chance", "Divergence", "Divergence by chance"])]
    rows = [
        [
            Cell(d.split),
            cells.share(d.unseen),
            cells.share(d.unseen_by_chance),
            cells.score(d.divergence, 3),
            cells.score(d.divergence_by_chance, 3),
            _terms(d.words),
        ]
        for d in result.drift
    ]
    note = (
        f"Unseen words never occur in {source}. Divergence (Jensen-Shannon, 0 to 1) compares the frequencies of common "
        f"words. Chance is what a held-out part of {source} gives: far above it, "
        "expect a lower score than in cross-validation."
    )
    if rows:
        yield Table(
            "explore-drift", f"Distance from {source}", [*header, Column("Words that gained most", "prose")], rows, note
        )


def _measures(result: Exploration) -> Iterator[Block]:
    shown, remark = _largest(result)
    yield Text(f"A box spans the quartiles and marks the median; its line spans 90% of the texts.{remark}", "quiet")
    for name, (title, axis, _) in MEASURES.items():
        svg, pdf = box_plot([p.title for p in shown], [p.measures[name] for p in shown], axis)
        yield Figure(f"explore-{name.replace('_', '-')}", title, svg, "svg", pdf=pdf, small=True)
    rows = [
        [Cell(p.title), *(cells.score(p.measures[name].median, places) for name, (_, _, places) in MEASURES.items())]
        for p in result.classes
    ]
    header = [Column("Class"), *_numbers([title for title, _, _ in MEASURES.values()])]
    note = "The type-token ratio falls as a text grows. The moving one does not, so compare classes by that."
    yield Table("explore-measures", "Medians", header, rows, note)


def _distinctive(result: Exploration) -> Table:
    rows = [[Cell(profile.title), _terms(profile.distinctive_words)] for profile in result.classes]
    once = f"each {result.group or 'text'} counting once for a word"
    note = f"Surest first, by log-likelihood ratio, with {once}. Those that chance could explain are left out."
    return Table(
        "explore-distinctive",
        "Words that a class uses more than the others",
        [Column("Class"), Column("Words", "prose")],
        rows,
        note,
    )


def _clouds(result: Exploration, kind: str, words: Callable[[ClassProfile], dict[str, int] | None]) -> Iterator[Block]:
    shown, remark = _largest(result)
    if any(map(words, shown)):
        yield Text(
            f"A class's commonest words, larger the commoner they are, with the first ten in blue.{remark}", "quiet"
        )
    for profile, stem in zip(shown, slugs(profile.label for profile in shown), strict=True):
        if counts := words(profile):
            yield Figure(
                f"explore-cloud-{kind}-{stem}", profile.title, word_cloud(counts, result.seed), "svg", small=True
            )


def _parts_of_speech(result: Exploration) -> Iterator[Block]:
    shares = [
        (p.title, {part: 100 * share for part, share in p.parts_of_speech.items()})
        for p in result.classes
        if p.parts_of_speech
    ]
    if shares:
        yield _rates("explore-parts-of-speech", "Percent of tokens", shares, _sampled(result))


def _entities(result: Exploration) -> Iterator[Block]:
    if found := [(profile.title, profile.entities) for profile in result.classes if profile.entities]:
        rows = [[Cell(title), cells.score(own.per_thousand, 1), _terms(own.terms)] for title, own in found]
        header = [Column("Class"), Column("Per 1,000 words", "number"), Column("Distinctive names", "prose")]
        note = "A system can score by such names alone, as when writers name their own country."
        yield Table("explore-entities", "Names that a class uses more than the others", header, rows, note)
        kinds = [(title, own.kinds) for title, own in found]
        yield _rates("explore-entity-types", "Entities per 1,000 words, by type", kinds, _sampled(result))


def _foreign(result: Exploration) -> Iterator[Block]:
    rows = [
        [
            Cell(profile.title),
            cells.score(own.per_thousand, 2),
            Cell(_origins(own.kinds, own.per_thousand)),
            _terms(own.terms),
        ]
        for profile in result.classes
        if (own := profile.foreign_words)
    ]
    header = [
        Column("Class"),
        Column("Per 1,000 words", "number"),
        Column("Main origins"),
        Column("Commonest", "prose"),
    ]
    note = (
        "A word is foreign if it is in another script, or rare in the task's language and far commoner in another, "
        "given by its code. Some names and misspellings pass for foreign."
    )
    if rows:
        yield Table("explore-foreign", "Words of other languages", header, rows, note)


def _rates(name: str, title: str, classes: Sequence[tuple[str, Mapping[str, float]]], remark: str) -> Table:
    """Classes by kinds, commonest first, shaded by how far a class is above the column's mean."""
    means: Counter[str] = Counter()
    for _, rates in classes:
        means.update({kind: rate / len(classes) for kind, rate in rates.items()})
    kinds = dict(means.most_common(18))
    rows = [
        [Cell(label), *(_rate(rates.get(kind, 0), mean) for kind, mean in kinds.items())] for label, rates in classes
    ]
    note = f"The darker a cell, the further its class is above the mean of the classes.{remark}"
    return Table(name, title, [Column("Class"), *_numbers(kinds)], rows, note, matrix=True)


def _rate(value: float, mean: float) -> Cell:
    """A count's noise grows with its root, so a rare kind needs a larger ratio for the same shade."""
    return cells.score(value, 1)._replace(heat=min(1, max(0, (value - mean) / (mean + 1) ** 0.5 - 0.05)))


def _largest(result: Exploration) -> tuple[list[ClassProfile], str]:
    kept = {profile.label for profile in sorted(result.classes, key=lambda profile: -profile.items)[:MOST_ROWS]}
    remark = f" Only the {MOST_ROWS} largest classes are drawn." if len(result.classes) > MOST_ROWS else ""
    return [profile for profile in result.classes if profile.label in kept], remark


def _sampled(result: Exploration) -> str:
    return f" From a random sample of {counted(result.annotated, 'text')}." if result.annotated < result.items else ""


def _origins(rates: Mapping[str, float], total: float) -> str:
    return ", ".join(
        f"{origin}\N{NO-BREAK SPACE}{cells.share(rate / total, 0).text}" for origin, rate in list(rates.items())[:3]
    )


def _terms(terms: Sequence[Term]) -> Cell:
    return Cell(", ".join(shortened(term.text, 30) for term in terms)) if terms else cells.NONE


def _numbers(titles: Sequence[str] | Mapping[str, object]) -> list[Column]:
    return [Column(title, "number") for title in titles]
