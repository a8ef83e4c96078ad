"""A page as one HTML file that needs no other, but for its figures."""

import base64
import hashlib
import posixpath
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from harness.report.model import Cell, Page, Table
from harness.report.text import visible
from harness.version import VERSION

_TEMPLATES = Path(__file__).with_name("templates")


def page_html(page: Page) -> str:
    """The page, with its style and script inside."""
    folder = posixpath.dirname(page.path)

    @cache
    def address(link: str) -> str:
        path, _, anchor = link.partition("#")
        if path == page.path and anchor:
            path = ""
        elif path and folder:
            path = (
                path.removeprefix(folder + "/")
                if path.startswith(folder + "/")
                else "../" * page.path.count("/") + path
            )
        return quote(path) + ("#" + quote(anchor) if anchor else "")

    def content(cell: Cell) -> str:
        html = _text(cell.text)
        if cell.other is not None:
            html = f'<span class="first">{html}</span><span class="second">{_text(cell.other)}</span>'
        if cell.strong:
            html = f"<b>{html}</b>"
        if cell.link:
            html = f'<a href="{address(cell.link)}">{html}</a>'
        if cell.remark:
            html += f" <small>{_text(cell.remark)}</small>"
        if cell.bar is not None:
            html += f'<span class="bar"><i style="width:{cell.bar:.1%}"></i></span>'
        if cell.mark is not None:
            low, point, high = cell.mark
            style = f"--a:{max(low, 0):.2%};--p:{point:.2%};--b:{high:.2%}"
            shape = "mark" if point >= 0 else "off"
            html = f'<span class="{shape}" role="img" aria-label="{_text(cell.text)}" style="{style}"></span>'
        return html

    # Cells are joined here and not in the template, which would take several times as long.
    def body(table: Table) -> Markup:
        tags = ["th" if place == table.key else "td" for place in range(len(table.columns))]
        kinds = [
            ' scope="row"' if tag == "th" else "" if table.matrix else f' class="{column.kind}"'
            for tag, column in zip(tags, table.columns, strict=True)
        ]
        parts = []
        for number, row in enumerate(table.rows):
            parts.append('<tr class="break">' if number in table.breaks else "<tr>")
            for tag, kind, cell in zip(tags, kinds, row, strict=True):
                if cell.heat is not None:
                    kind += f' data-h="{_shade(cell.heat)}"'
                if cell.value is not None and not table.square:
                    kind += f' data-v="{cell.value:.10g}"'
                if tag == "th" and len(cell.text) + len(cell.remark) > 20:
                    kind += ' class="wraps"'
                if cell.tip:
                    kind += f' title="{_text(cell.tip)}"'
                parts.append(f"<{tag}{kind}>{content(cell)}</{tag}>")
            parts.append("</tr>\n")
        return Markup("".join(parts))

    return _template().render(page=page, body=body, address=address, content=lambda cell: Markup(content(cell)))


@lru_cache(maxsize=8192)
def _text(text: str) -> str:
    return str(escape(visible(text)))


def _look(table: Table) -> Markup:
    """A table's attributes. A heat map's columns are equally wide."""
    if not table.matrix:
        return Markup('class="list"')
    count = len(table.columns) - 1
    width = 4 if count > 16 else 7 if table.turned else min(max(table.longest_heading + 2, 7 if count > 6 else 10), 16)
    looks = " square" * table.square + " tall" * table.turned + " wide" * (count > 16)
    return Markup(f'class="matrix{looks}" style="--width:{width}ch"')


def _shade(heat: float) -> int:
    """One of ten steps, of which only nothing at all is blank."""
    return 0 if heat <= 0 else min(9, 1 + int(heat * 8.99))


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    style, script = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ["page.css", "page.js"])
    environment.globals.update(
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=VERSION,
        look=_look,
        kind=lambda block: type(block).__name__,
    )
    return environment.get_template("page.html")
