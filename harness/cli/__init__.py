"""The `harness` command. Each command is thin, and imports what it needs only when it runs."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from harness.cli.console import warn
from harness.problems import HarnessError
from harness.version import VERSION

# Command -> the module that has a function (or a Typer group) of that name, in the order of the help.
COMMANDS = {
    "demo": "demo",
    "init": "corpus",
    "split": "corpus",
    "audit": "corpus",
    "explore": "explore",
    "systems": "experiment",
    "run": "experiment",
    "cv": "experiment",
    "tune": "experiment",
    "predict": "experiment",
    "validate": "evaluation",
    "pack": "pack",
    "score": "evaluation",
    "compare": "evaluation",
    "leaderboard": "evaluation",
    "export": "export",
}


def build_app(names: list[str]) -> typer.Typer:
    """The application with the named commands."""
    app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True)
    app.callback()(_root)
    for name in names:
        command = getattr(import_module(f"harness.cli.{COMMANDS[name]}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. A user's mistake ends in a message and exit status 1, never a traceback."""
    if arguments is None:
        arguments = sys.argv[1:]
        # Imports and tables make many objects and few cycles: collecting less often, and not at exit, saves a tenth.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        if arguments[:1] in (["validate"], ["pack"], ["score"], ["compare"]):  # too little algebra to share out
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    names = arguments[:1] if arguments and arguments[0] in COMMANDS else list(COMMANDS)
    try:
        build_app(names)(arguments, prog_name="harness")
    except HarnessError as error:
        warn(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        warn(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}")
        sys.exit(1)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(VERSION)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Train, submit, score and report on text classification shared tasks. Start with `harness demo`."""
