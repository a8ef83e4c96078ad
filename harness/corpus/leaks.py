"""The ways in which a private split's released ids, order and columns can give its gold away."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from harness.corpus import evidence
from harness.corpus.duplicates import same_form
from harness.corpus.evidence import Codes, encode, firsts
from harness.corpus.findings import Finding
from harness.corpus.spelling import canonical, natural_order, parts, spelt_labels
from harness.problems import counted, quoted
from harness.task.labels import LabelSet

COPIED = 0.05  # the share of a private split that may be copies of released texts; the audit notes fewer
_REMAKE = "`harness split` shuffles the rows and gives opaque ids and group names."


@dataclass(frozen=True)
class Released:
    """What the kit shows of a split's labelled items, in their order, beside their gold in one label column."""

    split: str
    gold: Codes
    columns: dict[str, list[str]]
    id: str | None  # these three name columns, if they are released
    text: str | None
    group: str | None
    families: Codes  # the groups, even private ones: their items are not independent evidence

    def leak(self, kind: str, subject: str, count: int, message: str) -> Finding:
        """A finding about this split."""
        return Finding(kind, "leak", self.split, subject, count, message)

    def remedy(self, column: str) -> str:
        """How to mend a leak through a column."""
        if column == self.text:
            return "Take that out of the texts."
        return _REMAKE if column == self.id else f"Add {quoted(column)} to `private`, or recode it."


def leaks_of(private: Released, public: Sequence[Released], labels: LabelSet) -> Iterator[Finding]:
    """Every leak of a private split, given the splits whose gold is released. A column's first leak stands for all."""
    if len(np.unique(private.gold)) < 2:
        return
    yield from _in_order(private, "rows", np.arange(len(private.gold)))
    for column in private.columns:
        known = [split for split in public if column in split.columns]
        if column == private.text:
            checks = [_copied(private, column, known), _spelt(private, column, labels)]
        else:
            shared = _shared_groups(private, column, known) if column == private.group else iter(())
            checks = [_spelt(private, column, labels), shared, _sorted_by(private, column)]
            checks += [_predicted(private, column, known), _recoded(private, column)]
        first = next((finding for check in checks for finding in check), None)
        if first:
            yield first


def leak_by_selection(private: Released, other: str, columns: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
    """Whether being in another split tells an item's label, as when a second subtask has only one class's items."""
    shares = np.bincount(private.gold) / max(len(private.gold), 1)
    for column in (name for name in columns if name in private.columns):
        held = set(columns[column]) - {""}
        is_held = np.array([value in held for value in private.columns[column]], np.intp)
        guesses = evidence.look_up(is_held, private.gold, is_held)
        rows = firsts(private.families, is_held)
        rows = rows[guesses[rows] >= 0]
        if evidence.beats_chance(guesses[rows], private.gold[rows], shares):
            right = int((guesses == private.gold).sum())
            what = f"Whether an item is also in {other} gives away the label of {counted(right, 'item')}."
            remedy = f"Put the same items in both and `exclude` the surplus, or `--withhold {other}` until runs are in."
            yield private.leak("selects", other, right, f"{what} {remedy}")


def _in_order(private: Released, subject: str, order: Codes) -> Iterator[Finding]:
    """Labels that clump or cycle when the items are read in this order."""
    gold = private.gold[order[firsts(private.families[order])]]
    how = "In the file's order" if subject == "rows" else f"In the order of {quoted(subject)}"
    remedy = _REMAKE if subject == "rows" else private.remedy(subject)
    if evidence.is_clumped(gold):
        yield private.leak("sorted", subject, len(order), f"{how}, items with the same label stand together. {remedy}")
    elif period := evidence.cycle_length(gold):
        yield private.leak("cycles", subject, len(order), f"{how}, the labels repeat every {period} items. {remedy}")


def _sorted_by(private: Released, column: str) -> Iterator[Finding]:
    values = private.columns[column]
    distinct = firsts(encode(values))
    yield from _in_order(private, column, distinct[natural_order([values[row] for row in distinct])])


def _spelt(private: Released, column: str, labels: LabelSet) -> Iterator[Finding]:
    """Values that hold their item's label. Writers do name their own language, so texts must do so nearly always."""
    values, is_text = private.columns[column], column == private.text
    independent = firsts(private.families, encode(values))
    shares = np.bincount(private.gold[independent], minlength=len(labels.names)) / len(independent)
    for guesses in spelt_labels(values, labels, prose=is_text):
        right = np.flatnonzero(guesses == private.gold)
        rows = independent[guesses[independent] >= 0]
        if is_text and len(right) < 0.8 * len(values):
            continue
        flawless = len(right) == len(values) and min(map(len, labels.names)) > 1
        if flawless or evidence.beats_chance(guesses[rows], private.gold[rows], shares):
            example = "" if is_text else f", as in {quoted(values[right[0]])}"
            what = f"{quoted(column)} spells the label of {counted(len(right), 'item')}{example}."
            yield private.leak("spells", column, len(right), f"{what} {private.remedy(column)}")


def _shared_groups(private: Released, column: str, known: Sequence[Released]) -> Iterator[Finding]:
    """Where groups go with labels, as authors do with their first language, even one shared group leaks."""
    if not known:
        return
    values, gold, own = _pooled(private, column, known)
    codes = encode(canonical(values))
    cells = codes * (gold.max() + 1) + gold
    given = np.flatnonzero(np.isin(cells[own:], cells[:own]))
    # Groups that are numbered afresh in each split share names by accident, and then their labels disagree.
    if len(given) >= 0.6 * np.isin(codes[own:], codes[:own]).sum() > 0 and evidence.agreement(codes, gold) >= 0.6:
        groups = len(np.unique(codes[own:][given]))
        yield private.leak(
            "predicts",
            column,
            len(given),
            f"{counted(groups, 'value')} of {quoted(column)}, such as {quoted(values[own + given[0]])}, also in "
            f"{_names(known)}, give away the label of {counted(len(given), 'item')}. Keep each group in one split, "
            "as `harness split` does.",
        )


def _predicted(private: Released, column: str, known: Sequence[Released]) -> Iterator[Finding]:
    """Values, or parts of ids and group names, that go with the same label here as in the released gold."""
    if not known:
        return
    values, gold, own = _pooled(private, column, known)
    shares = np.bincount(private.gold, minlength=gold.max() + 1) / len(private.gold)
    for part, keys in parts(values, len(shares)) if column in (private.id, private.group) else [("value", values)]:
        codes = encode(keys)
        guesses = evidence.look_up(codes[:own], gold[:own], codes[own:])
        rows = firsts(private.families, codes[own:])
        rows = rows[guesses[rows] >= 0]
        if evidence.beats_chance(guesses[rows], private.gold[rows], shares):
            right, tried = int((guesses == private.gold).sum()), int((guesses >= 0).sum())
            what = f"Looking up the {part} of {quoted(column)} in {_names(known)} gives the right label"
            yield private.leak(
                "predicts", column, right, f"{what} for {right:,} of {tried:,}. {private.remedy(column)}"
            )


def _recoded(private: Released, column: str) -> Iterator[Finding]:
    """A column, or a part of an id, that is the label under other names, such as a country for a language."""
    values, classes = private.columns[column], len(np.unique(private.gold))
    rows = firsts(private.families, encode(values))
    for part, keys in parts(values, classes) if column in (private.id, private.group) else [("value", values)]:
        codes = encode(keys)
        few = codes.max() < min(3 * classes, len(rows) / 5)
        if few and len(rows) >= 20 and evidence.agreement(codes[rows], private.gold[rows]) >= 0.9:
            what = f"The {part} of {quoted(column)} is the label under other names: it sorts the items into classes."
            yield private.leak("spells", column, len(codes), f"{what} {private.remedy(column)}")


def _copied(private: Released, column: str, known: Sequence[Released]) -> Iterator[Finding]:
    """Texts that are released with the same gold elsewhere."""
    released = {pair for split in known for pair in zip(map(same_form, split.columns[column]), split.gold, strict=True)}
    own = zip(map(same_form, private.columns[column]), private.gold, strict=True)
    copies = sum(pair in released and bool(re.search(r"\w", pair[0])) for pair in own)
    if copies >= max(COPIED * len(private.gold), min(5, len(private.gold))):
        what = f"{copies:,} of {len(private.gold):,} texts are also in {_names(known)}, with their label."
        yield private.leak("predicts", column, copies, f"{what} Remove the copies, or list them under `exclude`.")


def _pooled(private: Released, column: str, known: Sequence[Released]) -> tuple[list[str], Codes, int]:
    """A column and the gold over the released splits and then the private one, and where the latter starts."""
    values = [value for split in [*known, private] for value in split.columns[column]]
    return values, np.concatenate([split.gold for split in [*known, private]]), len(values) - len(private.gold)


def _names(splits: Sequence[Released]) -> str:
    return " or ".join(split.split for split in splits)
