"""What `run`, `cv` and `tune` have in common: choosing systems, and getting their trainings done."""

from __future__ import annotations

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import cloudpickle

from harness.experiment import provenance
from harness.experiment.checkpoints import Checkpoints
from harness.experiment.choices import Choice, plugin_of
from harness.experiment.discovery import Catalogue, choose, discover, workspace_sources
from harness.experiment.failures import BrokenSystemError, Failure
from harness.experiment.material import Table, Training
from harness.experiment.plugin import Context
from harness.experiment.processes import warm_up
from harness.experiment.scheduling import Finished, run_here
from harness.experiment.sources import Sources, mounted
from harness.experiment.working import Order, Outcome
from harness.output import digest
from harness.problems import HarnessError
from harness.progress import progress
from harness.task.loading import as_task
from harness.task.spec import Track
from harness.task.task import Task

STATE = ".harness"  # the workspace's folder for what one command leaves to the next


@dataclass(frozen=True)
class Options:
    """How the work is done. None of it changes a result."""

    jobs: int | None = None
    scheduler: object = None
    timeout: float | None = None
    resume: bool = False

    def __post_init__(self) -> None:
        for name in ("jobs", "timeout"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise HarnessError(f"{name} must be above 0, not {value}.")


@dataclass(frozen=True, eq=False)
class Job:
    """One training, and the items that the trained system is to label."""

    choice: Choice
    items: Table
    targets: Mapping[str, Table]
    context: Context
    final: bool = False  # whether its top features are wanted
    save: bool = False


@dataclass
class Bench:
    """One command's systems, workers and failures."""

    task: Task
    sources: Sources
    options: Options
    checkpoints: Checkpoints
    failures: list[Failure] = field(default_factory=list)

    @cached_property
    def catalogue(self) -> Catalogue:
        return discover(self.sources)

    def choose(self, systems: object) -> list[Choice]:
        """The one or several systems asked for. A mistyped one stops the command; a broken one only fails itself."""
        asked = systems if isinstance(systems, list | tuple) else [systems]
        if not asked:
            raise HarnessError("Name at least one system. `harness systems` lists them.")
        chosen: dict[str, Choice] = {}
        for system in asked:
            try:
                choice = choose(system, lambda: self.catalogue)
                chosen.setdefault(choice.key, choice)
            except BrokenSystemError as error:
                self.fail(system if isinstance(system, str) else plugin_of(system).name, str(error))
        return distinct(list(chosen.values()))

    def fail(self, system: str, message: str) -> None:
        """Note a system's first failure."""
        if all(failure.system != system for failure in self.failures):
            self.failures.append(Failure(system, message))

    def versions(self, choice: Choice) -> dict[str, str]:
        return provenance.versions(provenance.involved(choice, self.catalogue))

    def fingerprint(self, choice: Choice, *data: object) -> str:
        """Equal for the same code and settings on the same data."""
        code = provenance.code_digest(choice, provenance.involved(choice, self.catalogue), self.sources)
        return digest(repr((code, *data)).encode())

    def identity(self, choice: Choice, training: Training, track: Track) -> str:
        """What a run and a cross-validation must share for the one's score to stand beside the other's."""
        return self.fingerprint(choice, training.identity, track.metric)

    def sources_of(self, choice: Choice) -> Sources | None:
        """The workspace's code, if the system may need it."""
        plugins = provenance.involved(choice, self.catalogue)
        return None if provenance.is_self_contained(choice, plugins) else self.sources

    def execute(self, jobs: Sequence[Job], description: str) -> Iterator[tuple[Job, Outcome]]:
        """Each job that succeeds, as it finishes, with its labels in the order of the targets' rows."""
        keys, orders = [self._key(job) for job in jobs], self._orders(jobs)
        kept = [self.checkpoints.read(key) if self.options.resume else None for key in keys]
        open_ = [position for position, outcome in enumerate(kept) if outcome is None]
        yield from ((job, _restored(job, outcome)) for job, outcome in zip(jobs, kept, strict=True) if outcome)
        with (
            progress(description, len(open_)) as advance,
            tempfile.TemporaryDirectory(prefix="harness-", ignore_cleanup_errors=True) as folder,
            closing(self._start([orders[n] for n in open_], Path(folder), advance)) as finished,
        ):
            for place, result in finished:
                advance()
                job = jobs[open_[place]]
                if isinstance(result, str):
                    self.fail(job.choice.spec, result)
                else:
                    self.checkpoints.write(keys[open_[place]], result)
                    yield job, _restored(job, result)

    def _start(self, orders: list[Order], folder: Path, advance: Callable[..., None]) -> Finished:
        options = self.options
        if options.scheduler is not None:
            from harness.experiment.cluster import run_on_cluster

            return run_on_cluster(orders, options.scheduler, timeout=options.timeout)
        jobs = options.jobs or cores()
        return run_here(orders, folder, jobs=jobs, timeout=options.timeout, report=lambda status: advance(0, status))

    def _key(self, job: Job) -> str:
        targets = {name: table.digest for name, table in job.targets.items()}
        return self.fingerprint(job.choice, self.versions(job.choice), _data(job), targets, job.final, job.save)

    def _orders(self, jobs: Sequence[Job]) -> list[Order]:
        """Threads follow from the work alone, not from `--jobs` or `--resume`, so that neither can change a sum."""
        limit = os.environ.get("OMP_NUM_THREADS", "")
        most = min(cores(), int(limit)) if limit.isdigit() and int(limit) else cores()
        share = max(1, min(most, cores() // max(1, sum(not job.choice.takes_all_cores for job in jobs))))
        systems: dict[str, set[str]] = {}
        for job in jobs:
            systems.setdefault(_data(job), set()).add(job.choice.spec)
        pickled = {choice.key: cloudpickle.dumps(choice) for choice in {j.choice.key: j.choice for j in jobs}.values()}
        mixed = len({job.choice.plugin.name for job in jobs}) > 1
        return [
            Order(
                name=job.choice.spec,
                system=pickled[job.choice.key],
                items=job.items.items,
                targets={name: table.items for name, table in job.targets.items()},
                context=replace(job.context, threads=most if job.choice.takes_all_cores else share),
                sources=self.sources,
                cores=most,
                bundled=self.sources_of(job.choice) is None,
                alone=job.choice.takes_all_cores,
                data=_data(job)[:24],
                shares=len(systems[_data(job)]) > 1,
                keep=mixed,
                want_state=job.save,
                want_features=job.final,
            )
            for job in jobs
        ]


@contextmanager
def open_bench(task: Task | str | Path | None, options: Options) -> Iterator[Bench]:
    """A bench with the workspace's systems importable. Checkpoints outlive only a command that fails or is stopped."""
    if options.scheduler is None:
        warm_up()
    task = as_task(task)
    bench = Bench(task, workspace_sources(task), options, Checkpoints(task.root / STATE / "resume"))
    with mounted(bench.sources), redirect_stdout(sys.stderr):  # a plugin's prints are no part of the results
        yield bench
    if not bench.failures:
        bench.checkpoints.clear()


def distinct(choices: Sequence[Choice]) -> list[Choice]:
    """With a name of its own for each, since two objects from Python may go by one."""
    seen: Counter[str] = Counter()
    named = []
    for choice in choices:
        seen[choice.spec] += 1
        named.append(choice.renamed(f"{choice.plugin.name}-{n}") if (n := seen[choice.spec]) > 1 else choice)
    return named


def cores() -> int:
    """The cores that this process may use, within any container's or batch system's limit."""
    import joblib

    return int(joblib.cpu_count())


def _data(job: Job) -> str:
    context = job.context
    return digest(repr((job.items.digest, context.seed, context.labels, context.metric, context.language)).encode())


def _restored(job: Job, outcome: Outcome) -> Outcome:
    return replace(outcome, labels={name: job.targets[name].restored(own) for name, own in outcome.labels.items()})
