"""Official splits from one labelled corpus."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import isfinite
from pathlib import Path
from random import Random

from harness.corpus.allocating import allocate, units_of
from harness.corpus.describing import TOPIC_NAMES, Roles
from harness.corpus.releasing import MAP, release
from harness.corpus.selecting import Corpus, read_corpus, relabelled, require_known, surplus
from harness.corpus.spelling import canonical
from harness.corpus.taskfile import render_task, write_new
from harness.corpus.workspace import SplitSize, Workspace
from harness.formats.headers import name_key
from harness.output import digest
from harness.problems import HarnessError, counted, listed, quoted
from harness.task.gold import group_names

HELD_OUT = "test-topic"
_NAMES = {2: ("train", "test"), 3: ("train", "dev", "test")}


def split(
    corpus: Path | str,
    out: Path | str = ".",
    *,
    sizes: Sequence[float] | Mapping[str, float] = (75, 12.5, 12.5),
    id: str | None = None,
    text: str | None = None,
    label: str | None = None,
    group: str | None = None,
    columns: Sequence[str] | None = None,
    topic: str | None = None,
    slices: Sequence[str] = (),
    private: Sequence[str] = (),
    hold_out: Collection[str] = (),
    rename: Mapping[str, str] | None = None,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    balance: int | None = None,
    seed: int = 0,
) -> Workspace:
    """Write stratified splits that share no group, their private gold and a ready `task.toml` into the folder `out`.

    The topics in `hold_out` occur only in one more split, `test-topic`. `balance` keeps at most that many items of each
    class on each topic. `private/map.csv` says where every item of the corpus went, or why it was left out.
    """
    slices, private, hold_out, drop, keep = map(_several, (slices, private, hold_out, drop, keep))
    out, shares = Path(out), _shares(sizes, bool(hold_out))
    roles = Roles(id, text, label, group, tuple(columns) if columns else None)
    whole = read_corpus(corpus, roles, [*([topic] if topic else []), *slices], private)
    labels, titles = relabelled(whole, rename or {}, drop, keep)
    topics, hold_out = _topics(whole, topic, hold_out)
    # With the seed alone, anyone could undo the shuffle and recover the corpus's order, which is often by label.
    chance = Random(digest(repr((seed, whole.labels, whole.texts)).encode()))

    left = dict(_unusable(whole, labels))
    cells = {row: (name, topics[row]) for row, name in enumerate(labels) if name and row not in left}
    remarks = []
    if balance is not None:
        left |= dict.fromkeys(surplus(cells, balance, chance), "past the number to balance to")
        remarks += _shortfalls(Counter(cells.values()), balance)
    rows = [row for row in cells if row not in left]
    members = _deal(whole, rows, [name or "" for name in labels], topics, hold_out, shares, chance)
    placed = {row for own in members.values() for row in own}
    left |= {row: "on a held-out topic, but its group is not in test" for row in rows if row not in placed}

    splits, files = release(whole, labels, members, left, chance)
    heading = replace(whole.heading, title=whole.heading.title or out.resolve().name, labels=titles)
    heading.metric.check(list(titles))
    sizes_made = tuple(_size(name, own, whole, labels) for name, own in members.items())
    for size in sizes_made:
        if len(size.classes) < 2:
            raise HarnessError(
                f"{size.name} would have {counted(size.items, 'item')} of {counted(len(size.classes), 'label')}: the "
                f"corpus has too few {'groups' if size.groups is not None else 'items'} for these sizes."
            )
        if lacking := [name for name in titles if name not in size.classes]:
            remarks.append(f"{size.name} has no item of {listed(lacking)}: too few to go round.")
    write_new(out, files | {"task.toml": render_task(heading, splits)})
    remarks += [f"{counted(count, 'item')} left out ({MAP}): {why}." for why, count in Counter(left.values()).items()]
    return Workspace(out / "task.toml", sizes_made, (_grouping(whole), *remarks))


def _several(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _shares(sizes: Sequence[float] | Mapping[str, float], holding_out: bool) -> dict[str, float]:
    named = dict(sizes) if isinstance(sizes, Mapping) else dict(zip(_NAMES.get(len(sizes), ()), sizes, strict=False))
    shares = {name: size for name, size in named.items() if size}
    if len(shares) < 2 or not all(size > 0 and isfinite(size) for size in shares.values()):
        raise HarnessError("the sizes must be two or three positive numbers, such as 75,12.5,12.5, or have names.")
    if len({name_key(name) for name in shares} - {""}) < len(shares):
        raise HarnessError(f"the splits {listed(shares)} need names that differ.")
    if holding_out and (HELD_OUT in shares or list(shares)[-1] in ("train", "dev")):
        raise HarnessError(f"to hold topics out, end the sizes with a test split, and call none {quoted(HELD_OUT)}.")
    return shares


def _topics(corpus: Corpus, topic: str | None, hold_out: Collection[str]) -> tuple[list[str], set[str]]:
    """Each item's topic and the held-out ones, in one spelling: another spelling must not slip into train."""
    slices = corpus.items.slices
    topic = topic or next((name for name in slices if name_key(name) in TOPIC_NAMES), None)
    if topic not in slices and (topic or hold_out):
        raise HarnessError("name the column of prompts or topics with --topic. It cannot also be the group.")
    topics = slices[topic] if topic else [""] * len(corpus.items)
    require_known(hold_out, topics, "--hold-out")
    return canonical(topics), set(canonical(list(hold_out)))


def _unusable(corpus: Corpus, labels: Sequence[str | None]) -> Iterator[tuple[int, str]]:
    for row, (label, text) in enumerate(zip(labels, corpus.texts, strict=True)):
        if label is None:
            yield row, "a dropped label" if corpus.labels[row] else "no label"
        elif row in corpus.items.excluded:
            yield row, "listed under `exclude`"
        elif not text.strip():
            yield row, "no text"


def _deal(
    corpus: Corpus,
    rows: list[int],
    labels: list[str],
    topics: list[str],
    hold_out: Collection[str],
    shares: dict[str, float],
    chance: Random,
) -> dict[str, list[int]]:
    """Each split's rows. A held-out topic's items are kept only where their group is in the last split, or in none."""
    groups = canonical([name or f"row {row}" for row, name in enumerate(group_names(corpus.items))])  # else ids
    found = units_of([groups[row] for row in rows], [corpus.texts[row] for row in rows]) if rows else []
    units = [[rows[at] for at in unit] for unit in found]
    seen = [[row for row in unit if topics[row] not in hold_out] for unit in units]
    held = [[row for row in unit if topics[row] in hold_out] for unit in units]
    unseen = [row for own, others in zip(held, seen, strict=True) if not others for row in own]
    held, seen = [own for own, others in zip(held, seen, strict=True) if others], list(filter(None, seen))
    favoured = {n for n, own in enumerate(held) if own}
    names = list(shares)
    members: dict[str, list[int]] = {name: [] for name in names}
    for n, at in enumerate(allocate(seen, labels, topics, list(shares.values()), favoured, chance)):
        members[names[at]] += seen[n]
        unseen += held[n] if at == len(names) - 1 else []
    return members | ({HELD_OUT: unseen} if hold_out else {})


def _shortfalls(cells: Counter[tuple[str, str]], balance: int) -> list[str]:
    labels, topics = (sorted({cell[half] for cell in cells}) for half in (0, 1))
    short = [f"{' on '.join(filter(None, c))}: {cells[c]}" for c in product(labels, topics) if cells[c] < balance]
    return [f"Not balanced, since the corpus has fewer than {balance} of {listed(short)}."] if short else []


def _size(name: str, rows: list[int], corpus: Corpus, labels: Sequence[str | None]) -> SplitSize:
    groups = group_names(corpus.items)
    classes = Counter(labels[row] or "" for row in rows)
    count = len({groups[row] for row in rows}) if corpus.items.groups else None
    return SplitSize(name, len(rows), count, dict(sorted(classes.items())))


def _grouping(corpus: Corpus) -> str:
    spec = corpus.items.split
    read = f"The text is {quoted(corpus.items.text_column or '')} and the label is {quoted(spec.label)}"
    if spec.group:
        return f"{read}. Items with the same {quoted(spec.group)} were kept together."
    return f"{read}. Items were split one by one: if any share an author, name that column with --group."
