"""Whole-process time and peak memory, and the tables that benchmarks return."""

import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

DATA = Path(os.environ.get("HARNESS_DATA", Path(__file__).parents[2] / "shared" / "data"))
HARNESS = [sys.executable, "-m", "harness"]
PEERS = Path(__file__).parent / "peers"

Command = Sequence[str | Path]

# A child inherits its parent's peak memory, so commands are started and timed by a process that holds nothing.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss}")
sys.exit(status != 0)
"""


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
    with tempfile.TemporaryDirectory() as folder:
        figures, out, err = (Path(folder, name) for name in ("figures", "out", "err"))
        with out.open("w") as stdout, err.open("w") as stderr:
            arguments = [sys.executable, "-S", "-c", _STOPWATCH, figures, *command]
            process = subprocess.Popen(arguments, cwd=cwd, stdout=stdout, stderr=stderr)
        peak = 0
        while process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            peak = max(peak, _family_memory(process.pid))
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{err.read_text()}")
        seconds, kilobytes = map(float, figures.read_text().split())
        return Usage(seconds, max(peak, kilobytes * 1024) / 1e6, out.read_text())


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
        if len(family := psutil.Process(pid).children(recursive=True)) > 1:
            return sum(process.memory_full_info().pss for process in family)
    return 0
