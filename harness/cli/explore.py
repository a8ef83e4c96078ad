"""`harness explore`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.console import say, say_json, say_table, warn
from harness.cli.options import ForceOption, JsonOption, SeedOption, TaskOption, TrackOption


def explore(
    task: TaskOption = None,
    track: TrackOption = None,
    splits: Annotated[
        str,
        typer.Option(
            metavar="A,B", help="The splits that describe the classes. Default: the training data.", show_default=False
        ),
    ] = "",
    pipeline: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A spaCy pipeline's name or folder. Default: the small one for the language."
        ),
    ] = None,
    sample: Annotated[
        int, typer.Option(metavar="WORDS", min=0, help="How much text spaCy reads; 0 leaves its sections out.")
    ] = 200_000,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for explore.html. Default: the workspace's reports/.")
    ] = None,
    seed: SeedOption = 0,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Report on the corpus: sizes, style and words by class, and vocabulary drift. Reads public gold only."""
    from harness.corpus import exploring
    from harness.evaluation.display import percent, rounded
    from harness.report.writing import write_report
    from harness.task.loading import load_task

    loaded = load_task(task)
    result = exploring.explore(loaded, track=track, splits=splits, pipeline=pipeline, sample=sample, seed=seed)
    page = write_report(result, out or loaded.root / "reports", force=force)
    for omission in result.omissions:
        warn(f"note: left out: {omission.part.lower()}. {omission.reason}")
    if json:
        say_json(result.to_json())
        return
    say(result.headline + "\n")
    rows = [
        [
            own.title,
            f"{own.items:,}",
            rounded(own.measures["words"].median, 0),
            ", ".join(term.text for term in own.distinctive_words[:5]),
        ]
        for own in result.classes
    ]
    say_table(["Class", "Items", "Median words", "Distinctive words"], rows, right=(1, 2))
    if result.drift:
        say()
        rows = [
            [
                d.split,
                percent(d.unseen),
                percent(d.unseen_by_chance),
                rounded(d.divergence),
                rounded(d.divergence_by_chance),
            ]
            for d in result.drift
        ]
        say_table(["Split", "Unseen words", "By chance", "Divergence", "By chance"], rows, right=range(1, 5))
    say(f"\nReport: {page}")
