"""Write docs/commands.md from the command line's own help."""

import contextlib
import io
import os
from pathlib import Path

from harness.cli import COMMANDS, main

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

This page is the output of `harness COMMAND --help`; `make samples` rebuilds it.

Results go to stdout, as a table or with `--json`. Progress and problems go to stderr. The exit status is 0 when done,
1 for bad input or a failed system, and 2 for bad usage. A leaderboard that lists invalid runs is done.

Every file appears whole or not at all. The harness replaces only its own unedited output, which it recognises by the
hashes in a `.harness-output.json` beside it; anything else needs `--force`.

Each command is also a Python function of the same name (`export kit` is `harness.export_kit`, and `score` on a file is
`harness.score_run`). Results have `to_dataframe()`, display in a notebook, and go to `harness.write_report`. A mistake
in the input raises `harness.HarnessError`.
"""


def page() -> str:
    """The page's text."""
    names = [name for name in COMMANDS if name != "export"] + [
        f"export {kind}" for kind in ("kit", "codabench", "kaggle")
    ]
    return "\n".join([INTRODUCTION, *(f"## {name}\n\n```text\n{_help(name)}```\n" for name in names)])


def _help(name: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main([*name.split(), "--help"])
    return text.getvalue()


if __name__ == "__main__":
    os.environ["COLUMNS"] = "80"
    PAGE.write_text(page(), encoding="utf-8")
