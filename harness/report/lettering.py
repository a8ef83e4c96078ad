"""Text for PDF figures, in one embedded font."""

import unicodedata
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from harness.report.text import one_line, romanised


class Lettering:
    """One line, measured. Scripts that the font lacks, or that run right to left, are romanised."""

    def __init__(self, text: str, size: float) -> None:
        stretches = groupby(unicodedata.normalize("NFC", one_line(text)), _can_be_set)
        self._text = "".join("".join(part) if fine else romanised("".join(part)) for fine, part in stretches)
        self._size = size
        self.width = font().stringWidth(self._text, size)

    def draw(self, canvas: Canvas, x: float, y: float, *, anchor: float = 0) -> None:
        """Draw it centred on the height `y`, with that share of its width left of `x`."""
        line = canvas.beginText(x - anchor * self.width, y - 0.35 * self._size)
        line.setFont(font().fontName, self._size)
        line.textOut(self._text)
        canvas.drawText(line)


@cache
def font() -> TTFont:
    """DejaVu Sans, which matplotlib ships. Importing matplotlib to find it would cost more than a whole report."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    dejavu = TTFont("DejaVuSans", str(Path(spec.origin).with_name("mpl-data") / "fonts/ttf/DejaVuSans.ttf"))
    registerFont(dejavu)
    return dejavu


@cache
def _can_be_set(character: str) -> bool:
    point, direction = ord(character), unicodedata.bidirectional(character)
    return point <= 0xFFFF and point in font().face.charToGlyph and direction not in ("R", "AL")
