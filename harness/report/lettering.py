"""Text in any script, for PDF figures."""

import unicodedata
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from harness.report.text import one_line

# The fonts that PDF viewers supply for Chinese, Japanese and Korean, by an encoding that covers the same characters.
_VIEWERS_FONTS = {"gbk": "STSong-Light", "shift_jis": "HeiseiMin-W3", "cp949": "HYSMyeongJo-Medium"}


class Lettering:
    """One line, measured, in stretches of one font each."""

    def __init__(self, text: str, size: float) -> None:
        pieces = map(_setting, unicodedata.normalize("NFC", one_line(text)))
        stretches = [(font, "".join(piece[1] for piece in run)) for font, run in groupby(pieces, lambda p: p[0])]
        self._stretches = [(font, text, stringWidth(text, font, size)) for font, text in stretches]
        self._size = size
        self.width = sum(width for _, _, width in self._stretches)

    def draw(self, canvas: Canvas, x: float, y: float, *, anchor: float = 0) -> None:
        """Draw it centred on the height `y`, with that share of its width left of `x`."""
        x -= anchor * self.width
        for font, text, width in self._stretches:
            line = canvas.beginText(x, y - 0.35 * self._size)
            line.setFont(font, self._size)
            line.textOut(text)
            canvas.drawText(line)
            x += width


def base_font() -> str:
    """The name of the font that is embedded."""
    return _dejavu().fontName


@cache
def _dejavu() -> TTFont:
    """matplotlib ships this font. It is found without importing matplotlib, which costs more than a whole report."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    font = TTFont("DejaVuSans", str(Path(spec.origin).with_name("mpl-data") / "fonts/ttf/DejaVuSans.ttf"))
    registerFont(font)
    return font


@cache
def _setting(character: str) -> tuple[str, str]:
    """The font for a character and what to set in it: its code point, where it has no glyph or runs right to left."""
    if unicodedata.bidirectional(character) not in ("R", "AL") and ord(character) <= 0xFFFF:
        if ord(character) in _dejavu().face.charToGlyph:
            return base_font(), character
        for encoding, name in _VIEWERS_FONTS.items():
            if character.encode(encoding, "ignore"):
                return _viewers_font(name), character
    return base_font(), f"[U+{ord(character):04X}]"


@cache
def _viewers_font(name: str) -> str:
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont

    registerFont(UnicodeCIDFont(name))
    return name
