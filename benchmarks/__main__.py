"""Run the benchmarks named on the command line, or all of them, and print their tables as Markdown."""

import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tabulate import tabulate

TOPICS = ["scoring", "scaling", "statistics", "coverage", "inli", "ngrams", "char_cnn", "stylometric", "systems"]


def main(names: list[str]) -> None:
    if unknown := {name.partition(":")[0] for name in names} - set(TOPICS):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. There are {', '.join(TOPICS)}.")
    for package in ("harness", "systems"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    for name in names or TOPICS:
        topic, _, only = name.partition(":")  # systems:stack,ann
        with tempfile.TemporaryDirectory() as scratch:
            for table in import_module(f"benchmarks.{topic}").run(Path(scratch), *([only.split(",")] if only else [])):
                print(f"### {table.title}\n", flush=True)
                print(tabulate(table.rows, table.header, "github", disable_numparse=True), end="\n\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
