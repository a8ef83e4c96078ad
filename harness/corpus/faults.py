"""Faults in a task's data that leak nothing: of items, of classes, and of what splits have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from harness.corpus.duplicates import near_pairs, same_form
from harness.corpus.findings import Finding
from harness.formats.headers import name_key
from harness.problems import counted, listed, quoted
from harness.task.gold import coded
from harness.task.inference import GROUP_NAMES
from harness.task.items import Items
from harness.task.labels import LabelSet


def item_faults(items: Items) -> Iterator[Finding]:
    """Ids that are missing or repeated, and empty texts."""
    name, ids = items.split.name, items.ids or []
    if blank := [row for row, key in enumerate(ids) if not key]:
        message = f"No id for {counted(len(blank), 'item')}: {_places(items, blank)}."
        yield Finding("missing-id", "error", name, "", len(blank), message)
    if repeated := [key for key, count in Counter(ids).items() if key and count > 1]:
        first = _places(items, [row for row, key in enumerate(ids) if key == repeated[0]])
        message = f"{counted(len(repeated), 'id')} on several items: {listed(repeated, 3)}. The first is at {first}."
        yield Finding("repeated-id", "error", name, "", len(repeated), f"{message} Give each item its own id.")
    if empty := [row for row, text in enumerate(items.texts or []) if not text.strip()]:
        message = f"No text for {counted(len(empty), 'item')}: {_places(items, empty)}."
        yield Finding("empty-text", "note", name, "", len(empty), message)


def class_faults(items: Items, column: str, labels: LabelSet) -> Iterator[Finding]:
    """Classes of which a split has no scored item."""
    present = {code for row, code in enumerate(coded(items, column, labels).tolist()) if row not in items.excluded}
    if missing := [label for code, label in enumerate(labels.names) if code not in present]:
        yield Finding("missing-class", "note", items.split.name, column, len(missing), f"No item is {listed(missing)}.")


def overlaps(splits: Sequence[Items]) -> Iterator[Finding]:
    """Ids that two splits share, and groups that a split shares with one that systems may learn from."""
    for a, b in combinations(sorted(splits, key=lambda items: not items.split.public), 2):
        if ids := sorted({*(a.ids or ())} & {*(b.ids or ())} - {""}):
            message = f"{counted(len(ids), 'id')} also in {a.split.name}: {listed(ids, 3)}."
            yield Finding("shared-id", "note", b.split.name, a.split.name, len(ids), message)
        column, own = _groups(b)
        if a.split.public and (groups := {*_groups(a)[1]} & {*own} - {""}):
            count = sum(group in groups for group in own)
            what = f"{counted(len(groups), 'value')} of {quoted(column)} also in {a.split.name}"
            message = f"{what}: {listed(sorted(groups), 3)}. Systems can score by recognising them."
            yield Finding("shared-group", "note", b.split.name, a.split.name, count, message)


def repeated_texts(splits: Sequence[Items]) -> Iterator[Finding]:
    """For each pair of splits, the items of the later one whose text is in the earlier one, exactly or nearly."""
    splits = sorted((items for items in splits if items.texts), key=lambda items: not items.split.public)
    if len(splits) < 2:
        return
    forms = [list(map(same_form, items.texts or ())) for items in splits]
    places = [(side, row) for side, own in enumerate(forms) for row in range(len(own))]
    near: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for pair in near_pairs([form for own in forms for form in own], [side for side, _ in places]):
        (a, row_a), (b, row_b) = map(places.__getitem__, pair)
        near[a, b].setdefault(row_b, row_a)
    for a, b in combinations(range(len(splits)), 2):
        earlier = {form: row for row, form in enumerate(forms[a]) if form}
        same = {row: earlier[form] for row, form in enumerate(forms[b]) if form in earlier}
        similar = {row: other for row, other in sorted(near[a, b].items()) if row not in same}
        for kind, words, found in (("identical-text", "also", same), ("similar-text", "nearly the same", similar)):
            if found:
                pairs = [f"{splits[b].place(row)} and {splits[a].place(found[row])}" for row in list(found)[:3]]
                more = "; ..." if len(found) > 3 else "."
                message = f"{counted(len(found), 'text')} {words} in {splits[a].split.name}: {'; '.join(pairs)}{more}"
                yield Finding(kind, "note", splits[b].split.name, splits[a].split.name, len(found), message)


def _groups(items: Items) -> tuple[str, list[str]]:
    """The group column or, where the task file names none, one that is called like an author's."""
    if items.groups:
        return items.split.group or "", items.groups
    return next((pair for pair in items.columns.items() if name_key(pair[0]) in GROUP_NAMES), ("", []))


def _places(items: Items, rows: Sequence[int]) -> str:
    return ", ".join(map(items.place, rows[:3])) + (", ..." if len(rows) > 3 else "")
