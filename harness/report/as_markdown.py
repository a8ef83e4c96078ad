"""Pages as GitHub's Markdown."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from harness.report.model import Block, Cell, Facts, Figure, Links, Page, Table, Text
from harness.report.text import one_line, visible

# Markup anywhere, then what GitHub turns into a link or an emoji, then what opens a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s|$)")


def markdown_path(path: str) -> str:
    """Where a page's Markdown twin is."""
    return "leaderboard.md" if path == "index.html" else re.sub(r"\.html$", ".md", path)


def page_markdown(page: Page) -> str:
    """The page, with links to the other pages' twins."""
    root = "../" * page.path.count("/")
    parts = [f"# {escaped(page.title)}", " / ".join(_cell(cell, root) for cell in page.trail), escaped(page.subtitle)]
    parts += [f"> {escaped(notice)}" for notice in (page.warning, page.note) if notice]
    for section in page.sections:
        parts += [f"## {escaped(section.title)}"] if section.title and section.blocks else []
        parts += [part for block in section.blocks for part in _block(block, root)]
    parts += ["---", escaped(page.footer)] if page.footer else []
    return "\n\n".join(filter(None, parts)) + "\n"


@lru_cache(maxsize=8192)
def escaped(text: str) -> str:
    """Text that stays text, in a paragraph or a table."""
    safe = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(lambda found: "\\" + found[0], one_line(text).strip()))
    return safe.replace("@", "@<!-- -->")  # an address is linked even when escaped, but not across a comment


def _block(block: Block, root: str) -> Iterator[str]:
    match block:
        case Text(text, "code"):
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
            yield f"{fence}\n{visible(text)}\n{fence}"
        case Text(text, kind):
            yield f"**{escaped(text)}**" if kind == "answer" else escaped(text)
        case Facts(items):
            yield "\n".join(f"- {escaped(name)}: {_cell(cell, root)}" for name, cell in items)
        case Links(title, cells):
            yield f"{escaped(title)}: " * bool(title) + " · ".join(_cell(cell, root) for cell in cells)
        case Figure():
            yield f"**{escaped(block.title)}**"
            yield f"![{escaped(block.title)}]({quote(root + block.path)})"
            yield escaped(block.note)
        case Table():
            yield f"**{escaped(block.title)}**"
            yield _table(block, root) if block.rows else ""
            yield escaped(block.note)


def _table(table: Table, root: str) -> str:
    kept = [(place, column) for place, column in enumerate(table.columns) if column.kind != "plot"]
    lines = [
        [escaped(column.title) for _, column in kept],
        ["--:" if column.kind == "number" else ":--" for _, column in kept],
        *([_cell(row[place], root) for place, _ in kept] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell, root: str) -> str:
    text = escaped(cell.text)
    if cell.link and text:
        text = f"[{text}]({quote(root + markdown_path(cell.link.partition('#')[0]))})"
    if cell.strong and text:
        text = f"**{text}**"
    return f"{text} ({escaped(cell.remark)})" if cell.remark else text
