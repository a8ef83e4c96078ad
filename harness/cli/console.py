"""Printing: results to stdout, problems to stderr, and users' text as text."""

import json
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TextIO

from harness.problems import Problem

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    """Print a result."""
    _print(text, sys.stdout)


def warn(text: str) -> None:
    """Print a problem or a remark."""
    _print(text, sys.stderr)


def say_json(value: object) -> None:
    """Print a result for programs."""
    print(json.dumps(value, allow_nan=False))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Collection[int] = ()) -> None:
    """Print a table whose cells are already formatted, with the columns numbered in `right` aligned right."""
    from tabulate import tabulate

    cells = [[" ".join(_harmless(str(cell)).split()) for cell in row] for row in [header, *rows]]
    align = ["right" if column in right else "left" for column in range(len(header))]
    say(tabulate(cells[1:], cells[0], disable_numparse=True, colalign=align if cells[1:] else None))


def warn_problems(file: str, problems: Iterable[Problem]) -> None:
    """Print a file's problems in full."""
    for problem in problems:
        warn(problem.located(file))


def _harmless(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def _print(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    print(_harmless(text).encode(encoding, "backslashreplace").decode(encoding), file=stream)
