"""The page of detailed results. It is made in the platform's container, which has no template library."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from harness.evaluation.display import rounded
from harness.evaluation.results import Scores
from harness.export.scoresheet import DIGITS, Scoresheet

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Results</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; margin: 1.5rem }
table { border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums; margin: 1rem 0 .4rem }
th, td { padding: .2rem .7rem; text-align: right }
th:first-child { text-align: left } thead { border-bottom: 1px solid }
tbody th { font-weight: normal } p { color: #555; margin: 0 0 2rem }
</style>
"""


def results_page(sheet: Scoresheet, figures: Mapping[str, float], scores: Mapping[str, Scores]) -> str:
    """The leaderboard's figures and, only where all gold is public, each track's classes and confusion matrix."""
    rows = [(c.title, rounded(figures[c.key], DIGITS)) for c in sheet.columns if c.key in figures]
    if not sheet.public:
        note = "The gold of this phase is private, so only overall scores are shown."
        return _HEAD + "<h1>Results</h1>" + _table(["Measure", "Score"], rows, note)
    parts = [_HEAD, "<h1>Results</h1>", _table(["Measure", "Score"], rows, "These figures go on the leaderboard.")]
    for track, own in scores.items():
        parts += [f"<h2>{escape(track)}</h2>", _classes(own), _confusion(own)]
    return "\n".join(parts)


def _classes(scores: Scores) -> str:
    rows = [(c.title, rounded(c.precision), rounded(c.recall), rounded(c.f1), c.support) for c in scores.classes]
    return _table(["Class", "Precision", "Recall", "F1", "Support"], rows, "Support is a class's number of gold items.")


def _confusion(scores: Scores) -> str:
    confusion, titles = scores.confusion, [row.title for row in scores.classes]
    header = ["Gold ↓ Predicted →", *titles, *["No class"] * any(confusion.other)]
    whole = zip(titles, confusion.rows, confusion.other, strict=True)
    rows = [(title, *row, other)[: len(header)] for title, row, other in whole]
    return _table(header, rows, "The confusion matrix: rows are gold classes and columns are predictions.")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]], note: str) -> str:
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in header)
    body = "".join(
        f'<tr><th scope="row">{escape(str(name))}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>\n'
        for name, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table><p>{note}</p>"
