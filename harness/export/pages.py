"""Markdown for participants, from a task: the kit's instructions and a platform's pages."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from harness.export.release import released_columns
from harness.export.schedule import timestamp
from harness.export.scoresheet import DIGITS
from harness.report.as_markdown import escaped
from harness.report.text import one_line
from harness.submission.layout import name_pattern, submission_columns
from harness.task.task import Task

TEMPLATES = Path(__file__).with_name("templates")


class _Markdown(str):
    """Text that is already markup."""


def render_page(name: str, task: Task, **values: object) -> bytes:
    """One template. Of a split, it shows only the size and the columns that are released."""
    page = _environment().get_template(f"{name}.md").render(task=task, **values)
    return (re.sub(r"\n{3,}", "\n\n", page).strip() + "\n").encode()


def _code(text: str) -> _Markdown:
    """A span of code. A `<` or `|` is left as escaped text, since tables and renderers differ on them."""
    text = one_line(text)
    return _Markdown(escaped(text) if re.search("[`|<$]", text) else f"`{text}`")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, _Markdown) else escaped(str(value)),
    )
    environment.filters.update(
        code=_code,
        codes=lambda texts: _Markdown(", ".join(map(_code, texts))),
        number=lambda count: f"{count:,}",
        utc=lambda moment: _Markdown(timestamp(moment)),
    )
    environment.globals.update(
        digits=DIGITS, name_pattern=name_pattern, released_columns=released_columns, run_columns=submission_columns
    )
    return environment
