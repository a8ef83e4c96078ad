"""Whole-process time and peak memory, and the tables that benchmarks return."""

import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

DATA = Path(os.environ.get("HARNESS_DATA", Path(__file__).parents[2] / "shared" / "data"))
HARNESS = [sys.executable, "-m", "harness"]
PEERS = Path(__file__).parent / "peers"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    """What one process and its children took, and what it printed."""

    seconds: float
    megabytes: float
    stdout: str


@dataclass(frozen=True)
class Table:
    """One benchmark's figures, formatted."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def measure(command: Command, cwd: Path) -> Usage:
    """Run a command once. Memory is the peak of its largest process, or the sampled sum over all, if that is more."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = sampled = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], cwd=cwd, stdout=out, stderr=err)
        peak = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            time.sleep(0.002)
            if time.perf_counter() - sampled > 0.5:
                peak, sampled = max(peak, _family_memory(process.pid)), time.perf_counter()
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{err.read()}")
        return Usage(seconds, max(peak, ended[2].ru_maxrss * 1024) / 1e6, out.read())


def in_turn(commands: Sequence[Command], cwd: Path, repeats: int = 3) -> list[Usage]:
    """Run the commands alternately, and give each one's median time and memory."""
    rounds = [[measure(command, cwd) for command in commands] for _ in range(repeats)]
    return [
        Usage(statistics.median(u.seconds for u in own), statistics.median(u.megabytes for u in own), own[-1].stdout)
        for own in zip(*rounds, strict=True)
    ]


def real_task(name: str, scratch: Path) -> Path:
    """A writable copy of a real task under the scratch folder."""
    folder = scratch / name
    if not folder.exists():
        if (DATA / name).is_dir():
            shutil.copytree(DATA / name, folder, copy_function=shutil.copyfile)
        else:
            with tarfile.open(DATA / f"{name}.tar.xz") as archive:
                archive.extractall(scratch, filter="data")
        folder.chmod(0o755)
    return folder


def _family_memory(pid: int) -> int:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        if children := parent.children(recursive=True):
            return sum(process.memory_full_info().pss for process in [parent, *children])
    return 0
