"""The team's results as tables for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli.console import say, say_table
from harness.evaluation.display import bracketed, rounded
from harness.experiment.parameters import REQUIRED, write_value
from harness.problems import HarnessError

if TYPE_CHECKING:
    from harness.experiment.discovery import Catalogue
    from harness.experiment.results import CrossValidation, Experiment, Predictions, Tuning


def show_catalogue(catalogue: Catalogue) -> None:
    """Each system: its summary, its parameters with their defaults and choices, and any obstacle."""
    for plugin in catalogue.plugins:
        say(f"{plugin.name}  ({plugin.origin})")
        settings = [
            default + (f" ({parameter.kind})" if "one of" in parameter.kind else "")
            for default, parameter in zip(plugin.defaults, plugin.parameters, strict=True)
        ]
        wrapped = textwrap.wrap(
            "  ".join(text.replace(" ", "\0") for text in settings), 110, break_long_words=False, break_on_hyphens=False
        )
        for line in filter(None, [plugin.summary, *wrapped, plugin.obstacle and f"Not available. {plugin.obstacle}"]):
            say("    " + line.replace("\0", " "))


def catalogue_json(catalogue: Catalogue) -> dict[str, object]:
    """The same for programs. Defaults are spelt as the command line takes them."""
    systems = [
        {
            "name": plugin.name,
            "summary": plugin.summary,
            "origin": plugin.origin,
            "available": plugin.obstacle is None and plugin.name not in catalogue.clashes,
            "problem": plugin.obstacle or catalogue.clashes.get(plugin.name),
            "parameters": {
                p.name: {"default": None if p.default is REQUIRED else write_value(p.default), "takes": p.kind}
                for p in plugin.parameters
            },
        }
        for plugin in catalogue.plugins
    ]
    return {"format": 1, "systems": systems, "broken": [vars(failure) for failure in catalogue.broken]}


def show_experiment(result: Experiment) -> None:
    """A row per run, without the columns that no run has a value for."""
    runs = result.runs
    metrics = [run.result.scores.metric.heading if run.result.scores else None for run in runs]
    heading = next(iter(named)) if len(named := set(metrics) - {None}) == 1 else None
    columns: dict[str, Sequence[object]] = {
        "System": [run.system for run in runs],
        "Seed": [run.seed if result.over_seeds else None for run in runs],
        "Track": [run.result.track for run in runs],
        "Metric": [None if heading else metric for metric in metrics],
        heading or "Score": [run.result.scores and rounded(run.result.score) for run in runs],
        "95% interval": [run.result.scores and bracketed(run.result.interval) for run in runs],
        "Cross-validated": [None if run.cross_validated is None else rounded(run.cross_validated) for run in runs],
        "Seconds": [f"{run.seconds:.1f}" for run in runs],
        "File": [run.result.file for run in runs],
    }
    shown = {title: cells for title, cells in columns.items() if any(cell is not None for cell in cells)}
    right = [n for n, title in enumerate(shown) if title not in ("System", "Track", "Metric", "File")]
    rows = (["" if cell is None else cell for cell in row] for row in zip(*shown.values(), strict=True))
    say_table(list(shown), rows, right=right)
    if summaries := [summary for summary in result.over_seeds if summary.mean is not None]:
        say()
        lines = [(s.system, s.track, s.seeds, rounded(s.mean), rounded(s.spread)) for s in summaries]
        say_table(["System", "Track", "Seeds", "Mean", "Standard deviation"], lines, right=(2, 3, 4))
    for model in dict.fromkeys(run.model for run in runs if run.model):
        say(f"Model: {model.relative_to(Path.cwd()) if model.is_relative_to(Path.cwd()) else model}")


def show_folds(result: CrossValidation) -> None:
    """Folds by systems, then the mean, the spread, and the score of all folds' predictions together."""
    trials = result.systems
    rows = [[f.name, f"{f.items:,}", *(rounded(t.folds[n]) for t in trials)] for n, f in enumerate(result.folds)]
    rows += [
        ["Mean", "", *(rounded(trial.mean) for trial in trials)],
        ["Standard deviation", "", *(rounded(trial.spread) for trial in trials)],
        ["Pooled", f"{trials[0].pooled.items:,}", *(rounded(trial.pooled.score) for trial in trials)],
    ]
    say(f"{result.metric.heading} on {result.method}")
    say_table(["Fold", "Items", *(trial.system for trial in trials)], rows, right=range(1, len(trials) + 2))


def show_tuning(result: Tuning) -> None:
    """The settings, best first; the floor; and how to run the winner."""
    figures = {result.metric.heading: [trial.mean for trial in result.trials]}
    if result.on == "cv":
        figures["Standard deviation"] = [trial.spread for trial in result.trials]
    if result.metric.name != "accuracy":
        figures["Accuracy"] = [trial.pooled.metrics["accuracy"] for trial in result.trials]
    rows = [
        [rank, *(write_value(trial.parameters[key]) for key in result.keys), *map(rounded, own)]
        for rank, trial, *own in zip(result.ranks, result.trials, *figures.values(), strict=True)
    ]
    header = ["Rank", *result.keys, *figures]
    say(result.method)
    say_table(header, rows, right=[0, *range(len(result.keys) + 1, len(header))])
    floor = "" if result.metric.name == "accuracy" else f", {result.metric.heading} {rounded(result.null_score)}"
    say(f"\nNull accuracy (always the most frequent training label): {rounded(result.null_accuracy)}{floor}")
    say(f"Run the winner with: {result.command}")


def show_predictions(result: Predictions) -> None:
    """A row per text."""
    columns = result.columns
    rows = ([key, label, *map(rounded, shares)] for key, label, *shares in zip(*columns.values(), strict=True))
    say_table(list(columns), rows, right=range(2, len(columns)))


def write_predictions(result: Predictions, path: Path, *, force: bool) -> None:
    """A file in the format that its extension names."""
    from harness.formats.writing import EXTENSIONS, render_table
    from harness.output import write_output

    formats = {extension: name for name, extension in EXTENSIONS.items()}
    if (chosen := formats.get(path.suffix.lower())) is None:
        raise HarnessError(f"{path}: give --out one of the extensions {', '.join(formats)}.")
    spelt = chosen not in ("json", "jsonl")  # there, probabilities stay numbers
    columns = {name: list(map(str, cells)) if spelt else cells for name, cells in result.columns.items()}
    write_output(path, render_table({"label": result.labels} if chosen == "lines" else columns, chosen), force=force)
