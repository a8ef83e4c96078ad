"""Box plots and word clouds, as SVG whose text the browser sets, so that any script shows."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from types import SimpleNamespace

from matplotlib.axes import Axes
from matplotlib.font_manager import findfont, get_font
from PIL import ImageFont
from wordcloud import WordCloud

from harness.corpus.exploration import Spread
from harness.report.plotting import ACCENT, QUIET, RULE, WASH, plotted
from harness.report.text import one_line, shortened

_FAMILY = "DejaVu Sans"  # which matplotlib ships
_WIDTH, _HEIGHT, _INSET = 320, 200, 8


def box_plot(names: Sequence[str], spreads: Sequence[Spread], axis: str) -> tuple[bytes, bytes]:
    """A horizontal box for each name, as SVG and as PDF."""
    rows = range(len(names))
    lows, lower, medians, upper, highs = zip(*spreads, strict=True)

    def draw(axes: Axes) -> None:
        axes.use_sticky_edges = False
        axes.hlines(rows, lows, highs, color=ACCENT, linewidth=0.8, zorder=1)
        axes.barh(
            rows, [b - a for a, b in zip(lower, upper, strict=True)], 0.6, lower, color=WASH, edgecolor=ACCENT, lw=0.6
        )
        axes.vlines(medians, [row - 0.3 for row in rows], [row + 0.3 for row in rows], color=ACCENT, linewidth=1.8)
        axes.set_yticks(rows, [shortened(one_line(name), 18) for name in names])
        axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=axis, axisbelow=True)
        axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="x", color=RULE, linewidth=0.6)

    return plotted(draw, 3.33, 0.6 + 0.22 * len(names))


def word_cloud(counts: Mapping[str, int], seed: int) -> bytes:
    """The words, commonest first, in sizes that fall with their counts."""
    words = [shortened(one_line(word), 24) for word in counts]
    stand_ins = [("".join(map(_stand_in, word)), count) for word, count in zip(words, counts.values(), strict=True)]
    cloud = WordCloud(
        findfont(_FAMILY),
        _WIDTH - 2 * _INSET,
        _HEIGHT - 2 * _INSET,
        margin=7,
        prefer_horizontal=1,
        min_font_size=8,
        max_font_size=32,
        random_state=seed,
    )
    # Two words may share a stand-in, so they cannot be the keys of a real mapping.
    layout = cloud.generate_from_frequencies(SimpleNamespace(items=lambda: stand_ins)).layout_ if words else []
    texts = [f'<rect width="100%" height="100%" rx="3" fill="none" stroke="{RULE}" stroke-width="2"/>']
    for rank, (word, ((stand_in, _), size, (top, left), _, _)) in enumerate(zip(words, layout, strict=False)):
        font = _font(size)
        x, y, _, _ = font.getbbox(stand_in, anchor="ls")
        texts.append(
            f'<text x="{_INSET + left - x}" y="{_INSET + top - y}" font-size="{size}" '
            f'fill="{ACCENT if rank < 10 else QUIET}" '
            f'textLength="{font.getlength(stand_in):.0f}" lengthAdjust="spacingAndGlyphs">{escape(word)}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'font-family="{_FAMILY}, Verdana, sans-serif">{"".join(texts)}</svg>'
    ).encode()


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(findfont(_FAMILY), size)


@cache
def _stand_in(character: str) -> str:
    """What takes a character's place in the layout: itself, or letters of about its width if the font lacks it."""
    if get_font(findfont(_FAMILY)).get_char_index(ord(character)):
        return character
    return (
        ""
        if unicodedata.category(character) == "Mn"
        else "Jh"
        if unicodedata.east_asian_width(character) == "W"
        else "d"
    )
