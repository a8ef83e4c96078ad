"""Tables with drawn intervals, and heat maps, as vector figures for a paper."""

import io
from collections.abc import Iterable

from reportlab.lib.colors import Color, HexColor, black, white
from reportlab.pdfgen.canvas import Canvas

from harness.report.files import Files
from harness.report.lettering import Lettering, font
from harness.report.model import Page, Table
from harness.report.text import shortened

_SIZE, _ROW, _MARGIN, _GAP = 8, 14, 4, 6  # in points
_ROWS = 50  # that fit a page
_ACCENT, _RULE, _QUIET = HexColor("#17558f"), HexColor("#e0e4e8"), HexColor("#59626d")


def figure_files(tables: Iterable[Table], page: Page) -> Files:
    """A figure for each of a page's tables that has something to draw."""
    files: Files = {}
    for table in tables:
        if table.rows and (table.matrix or any(column.kind == "plot" for column in table.columns)):
            cut = f"The first {_ROWS} of {len(table.rows):,} rows." if len(table.rows) > _ROWS else None
            notes = [shortened(note, 160) for note in (cut, page.note) if note]
            canvas = (_heat_map if table.matrix else _intervals)(table, notes)
            canvas.setTitle(f"{table.title} ({page.title})".encode(errors="replace").decode())
            files[f"figures/{table.name}.pdf"] = canvas.getpdfdata()  # type: ignore[no-untyped-call]
    return files


def _sheet(width: float, height: float, notes: list[str]) -> Canvas:
    """A canvas whose origin is the lower left corner of the drawing, above any notes."""
    lines = [Lettering(note, _SIZE - 2) for note in notes]
    below = len(lines) * _SIZE + _GAP * bool(lines)
    size = (max([width, *(line.width for line in lines)]) + 2 * _MARGIN, height + below + 2 * _MARGIN)
    # Left to itself it would name Helvetica without embedding it, which publishers refuse.
    canvas = Canvas(io.BytesIO(), size, invariant=True, initialFontName=font().fontName)  # type: ignore[arg-type]
    canvas.setFillColor(_QUIET)
    for number, line in enumerate(reversed(lines)):
        line.draw(canvas, _MARGIN, _MARGIN + (number + 0.5) * _SIZE)
    canvas.translate(_MARGIN, _MARGIN + below)
    canvas.setFillColor(black)
    return canvas


def _intervals(table: Table, notes: list[str]) -> Canvas:
    place = next(place for place, column in enumerate(table.columns) if column.kind == "plot")
    rows, length, foot = table.rows[:_ROWS], 240, 2 * _ROW
    names = [Lettering(shortened(row[table.key].text, 40), _SIZE) for row in rows]
    scores = [Lettering(row[place - 1].text, _SIZE) for row in rows]
    left = max(name.width for name in names) + 2 * _GAP
    width, height = left + length + 2 * _GAP + max(score.width for score in scores), foot + len(rows) * _ROW
    canvas = _sheet(width, height, notes)

    canvas.setLineWidth(0.5)
    canvas.setStrokeColor(_RULE)
    for at, label in table.columns[place].ticks:
        canvas.line(left + at * length, foot, left + at * length, height)
        Lettering(label, _SIZE - 1).draw(canvas, left + at * length, foot - _ROW / 2, anchor=0.5)
    title = f"{shortened(table.columns[place - 1].title, 30)}, with its 95% interval"
    Lettering(title, _SIZE).draw(canvas, left + length / 2, _ROW / 2, anchor=0.5)
    canvas.setStrokeColor(black)
    canvas.line(left, foot, left + length, foot)

    for number, (row, name, score) in enumerate(zip(rows, names, scores, strict=True)):
        y, mark = height - (number + 0.5) * _ROW, row[place].mark
        canvas.setFillColor(black)
        name.draw(canvas, 0, y)
        score.draw(canvas, width, y, anchor=1)
        colour = _QUIET if row[0].value is None and table.key else _ACCENT  # grey: shown without a rank
        canvas.setFillColor(colour)
        if mark and mark.point < 0:
            Lettering("← far below", _SIZE - 1).draw(canvas, left, y)
        elif mark:
            canvas.setStrokeColor(colour)
            canvas.setLineWidth(1)
            canvas.line(left + max(mark.low, 0) * length, y, left + mark.high * length, y)
            canvas.circle(left + mark.point * length, y, 1.8, stroke=0, fill=1)
    return canvas


def _heat_map(table: Table, notes: list[str]) -> Canvas:
    rows = table.rows[:_ROWS]
    corner, *heads = (Lettering(shortened(column.title, 30), _SIZE) for column in table.columns)
    names = [Lettering(shortened(row[0].text, 30), _SIZE) for row in rows]
    numbers = {text: Lettering(text, _SIZE - 1) for text in {cell.text for row in rows for cell in row[1:]}}
    step = max(number.width for number in numbers.values()) + _GAP
    longest = max(head.width for head in heads)
    upright = not table.turned
    step = max(step, longest + _GAP) if upright else max(step, _ROW)
    left, top = max(name.width for name in [*names, *[corner] * table.square]) + _GAP, len(rows) * _ROW
    canvas = _sheet(left + step * len(heads), top + (_ROW if upright else max(_ROW, longest + _GAP)), notes)

    if table.square:
        corner.draw(canvas, 0, top + _ROW / 2)
    for number, head in enumerate(heads):
        if upright:
            head.draw(canvas, left + (number + 0.5) * step, top + _ROW / 2, anchor=0.5)
        else:
            canvas.rotate(90)
            head.draw(canvas, top + _GAP / 2, -left - (number + 0.5) * step)
            canvas.rotate(-90)
    for number, (row, name) in enumerate(zip(rows, names, strict=True)):
        y = top - (number + 0.5) * _ROW
        canvas.setFillColor(black)
        name.draw(canvas, 0, y)
        for place, cell in enumerate(row[1:]):
            x = left + place * step
            if cell.heat:
                canvas.setFillColor(_shade(cell.heat))
                canvas.rect(x, y - _ROW / 2, step, _ROW, stroke=0, fill=1)
            canvas.setFillColor(_QUIET if not cell.heat else white if cell.heat > 0.68 else black)
            numbers[cell.text].draw(canvas, x + step / 2, y, anchor=0.5)
    return canvas


def _shade(heat: float) -> Color:
    return Color(*(1 + heat * (part - 1) for part in _ACCENT.rgb()))
