"""A system in any language, run through its command lines."""

from __future__ import annotations

import io
import os
import re
import shlex
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import harness

if TYPE_CHECKING:
    import pandas as pd


@harness.system("command", outside_data=lambda system: system.outside_data)
@dataclass
class Command:
    """Your own programs: train='prog {train} {model}' and predict='prog {model} {input} {output}'."""

    predict_: str
    train_: str = ""
    format: Literal["csv", "tsv", "jsonl"] = "csv"
    outside_data: bool = False

    def __post_init__(self) -> None:
        _arguments(self.train_)
        if not _arguments(self.predict_):
            raise harness.HarnessError("command: predict is empty. Give a command line that labels {input}.")

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        self.folder = Path.cwd()
        self.values = {"seed": str(context.seed), "threads": str(context.threads)}
        model, packed = context.scratch / "model", io.BytesIO()
        model.mkdir()
        if self.train_:
            table = self._write(items, context.scratch)
            self._call(self.train_, {"train": table, "input": table, "model": model})
        with tarfile.open(fileobj=packed, mode="w", dereference=True) as archive:
            archive.add(model, "model")
        self.model = packed.getvalue()  # so that the trained system can be saved, or sent to another process

    def predict(self, items: pd.DataFrame) -> list[str]:
        with tempfile.TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(self.model)) as archive:
            scratch = Path(name)
            archive.extractall(scratch, filter="data")
            paths = {"input": self._write(items, scratch), "model": scratch / "model", "output": scratch / "labels.txt"}
            labels = self._call(self.predict_, paths)
            if "{output}" in self.predict_:
                if not paths["output"].is_file():
                    raise harness.HarnessError("command: predict wrote nothing to {output}. Write a label per line.")
                labels = paths["output"].read_bytes()
        return [line.strip() for line in labels.decode("utf-8-sig", "replace").rstrip().splitlines()]

    def _write(self, items: pd.DataFrame, folder: Path) -> Path:
        path = folder / f"items.{self.format}"
        if self.format == "jsonl":
            items.to_json(path, orient="records", lines=True)
        elif self.format == "csv":
            items.to_csv(path, index=False, lineterminator="\r\n")
        else:
            rows = [list(items.columns), *items.to_numpy().tolist()]
            lines = ["\t".join(re.sub(r"[^\S ]", " ", str(cell)) for cell in row) + "\n" for row in rows]
            path.write_bytes("".join(lines).encode())
        return path

    def _call(self, line: str, paths: dict[str, Path]) -> bytes:
        """Run a command line without a shell, so that no path or value is read as more than one argument."""
        values = self.values | {name: str(path) for name, path in paths.items()}
        arguments = [re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), a) for a in _arguments(line)]
        folder = self.folder if self.folder.is_dir() else None
        try:
            done = subprocess.run(arguments, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        except OSError as error:
            raise harness.HarnessError(f"command: cannot start {arguments[0]}: {error.strerror}.") from None
        if done.returncode:
            tail = "\n".join((done.stderr or done.stdout).decode(errors="replace").splitlines()[-20:])
            raise harness.HarnessError(f"command: `{line}` ended with status {done.returncode}.\n{tail}".rstrip())
        return done.stdout


def _arguments(line: str) -> list[str]:
    try:
        return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError as error:
        raise harness.HarnessError(f"command: cannot read `{line}`: {str(error).lower()}.") from None
