"""Saved models: a folder with `model.json`, the plugin's source and the trained state; and `predict`."""

import platform
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any

import pandas as pd

from harness.experiment.bench import Bench, cores
from harness.experiment.choices import Choice
from harness.experiment.material import Training
from harness.experiment.plugin import Context
from harness.experiment.processes import warm_up
from harness.experiment.provenance import installed_version
from harness.experiment.results import Predictions
from harness.experiment.scheduling import run_here
from harness.experiment.sources import PACKAGE, read_sources
from harness.experiment.texts import read_texts
from harness.experiment.working import Order, Outcome
from harness.output import digest, publish
from harness.problems import HarnessError
from harness.submission.record import parse_json, render_json
from harness.version import VERSION

DESCRIPTION, STATE = "model.json", "state.pickle"


@dataclass(frozen=True)
class Model:
    """What `model.json` holds."""

    system: str
    labels: tuple[str, ...]
    versions: dict[str, str]
    sha256: str  # of the state
    contents: str  # the folder of the state and the code. Each version has its own, so model.json switches at once.
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    data: dict[str, str] = field(default_factory=dict)  # training split -> hash
    columns: dict[str, str] = field(default_factory=dict)  # what hooks call a column -> what the task's files do
    outside_data: bool = False
    format: int = 1

    @property
    def identity(self) -> object:
        """What makes two models the same model."""
        return self.system, self.parameters, self.seed, self.data


def save_model(
    folder: Path, bench: Bench, choice: Choice, training: Training, outcome: Outcome, *, force: bool = False
) -> Path:
    """Write a trained system to a folder or, if a different model is there, to a numbered one beside it."""
    assert outcome.state is not None
    data = bench.task.data(training.splits[0])
    names = {"id": data.id_column, "text": data.text_column, "group": data.split.group}
    sources = bench.sources_of(choice)
    files = {f"{PACKAGE}/{name}": content for name, content in (sources.files if sources else {}).items()}
    state = digest(outcome.state)
    model = Model(
        system=choice.spec,
        labels=training.context.labels,
        versions=bench.versions(choice),
        sha256=state,
        contents=digest(f"{state}{sources and sources.digest}".encode())[:12],
        parameters=choice.parameters,
        seed=training.context.seed,
        data=training.hashes,
        columns={name: names.get(name) or name for name in training.table.items.columns if name != "label"},
        outside_data=outcome.outside_data,
    )
    files = {f"{model.contents}/{name}": content for name, content in (files | {STATE: outcome.state}).items()}
    places = chain([folder], (folder.with_name(f"{folder.name}-{number}") for number in count(2)))
    folder = next(place for place in places if (_read_model(place) or model).identity == model.identity)
    publish(folder, {**files, DESCRIPTION: render_json(model)}, owner="model", force=force)
    return folder


def predict(
    model: str | Path, texts: str | Path | pd.DataFrame | Iterable[str], *, text: str | None = None, force: bool = False
) -> Predictions:
    """Label a file, a DataFrame or a list of texts with a saved model. Loading a model runs its code.

    `text` names the text column. `force` loads a model that was saved with other versions of its libraries.
    """
    warm_up()
    folder = Path(model).parent if Path(model).name == DESCRIPTION else Path(model)
    described = _read_model(folder)
    if described is None:
        raise HarnessError(
            f"{folder}: this is no model that this version of the harness can read. "
            "Give a folder that `harness run --save` wrote, such as models/baseline."
        )
    _check_versions(folder, described.versions, force)
    folder /= described.contents
    state = (folder / STATE).read_bytes() if (folder / STATE).is_file() else b""
    if digest(state) != described.sha256:
        raise HarnessError(f"{folder / STATE}: the file is missing, damaged or another model's. Save the model again.")
    items = read_texts(texts, described.columns | ({"text": text} if text else {}), strict=text is not None)
    context = Context(described.seed, described.labels, threads=cores())
    sources = read_sources(folder.resolve() / PACKAGE)
    order = Order(described.system, state, None, {"new": items}, context, sources, want_probabilities=True)
    with tempfile.TemporaryDirectory(prefix="harness-", ignore_cleanup_errors=True) as scratch:
        [(_, outcome)] = run_here([order], Path(scratch), jobs=1, timeout=None, tidy=False)
    if isinstance(outcome, str):
        raise HarnessError(f"{described.system} failed: {outcome}")
    ids, probabilities = items["id"].tolist(), outcome.probabilities.get("new")
    return Predictions(described.system, ids, outcome.labels["new"], described.labels, probabilities)


def _read_model(folder: Path) -> Model | None:
    return parse_json(Model, (folder / DESCRIPTION).read_bytes()) if (folder / DESCRIPTION).is_file() else None


def _check_versions(folder: Path, saved: dict[str, str], force: bool) -> None:
    """Before anything is loaded: a pickle from another Python can crash the interpreter, or mispredict in silence."""
    ours = {"python": platform.python_version(), "harness": VERSION}
    for name, then in ({"python": "unknown"} | saved).items():
        now = ours.get(name) or installed_version(name)
        if (now or "").split(".")[:2] != then.split(".")[:2] and (name == "python" or not force):
            way_out = "" if name == "python" else " Or pass --force to load it all the same."
            raise HarnessError(
                f"{folder}: the model was saved with {name} {then}, but this is {now or 'not installed'}. "
                f"Use that version, or train it again with `harness run --save`.{way_out}"
            )
