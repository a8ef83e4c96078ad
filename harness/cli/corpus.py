"""The commands that prepare a task's data: `init`, `split` and `audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from harness.cli.console import say, say_json, say_table, warn
from harness.cli.options import JsonOption, SeedOption, TaskOption

if TYPE_CHECKING:
    from harness.corpus.workspace import Workspace

_MOST_CLASSES_SHOWN = 12


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


Text = str | None
Texts = list[str] | None
IdOption = Annotated[Text, _option("--id", "COLUMN", 'The column of ids, or "" for none. Default: guessed.')]
TextOption = Annotated[Text, _option("--text", "COLUMN", "The column of texts. Default: guessed.")]
LabelOption = Annotated[Text, _option("--label", "COLUMN", "The column of labels. Default: guessed.")]
GroupOption = Annotated[
    Text, _option("--group", "COLUMN", 'The column of authors or other groups, or "" for none. Default: guessed.')
]
ColumnsOption = Annotated[Text, _option("--columns", "A,B,C", "Names for the columns of a file without a header.")]


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The workspace.")] = Path(),
    train: Annotated[Text, _option("--train", "PATH", "A table, a quoted glob, or a folder per label.")] = None,
    dev: Annotated[Text, _option("--dev", "PATH", "The development data.")] = None,
    test: Annotated[Texts, _option("--test", "PATH", "The test data, with or without labels. Repeatable.")] = None,
    gold: Annotated[Text, _option("--gold", "FILE", "The labels of the first test split, if apart.")] = None,
    train_gold: Annotated[Text, _option("--train-gold", "FILE", "The labels of train, if apart.")] = None,
    dev_gold: Annotated[Text, _option("--dev-gold", "FILE", "The labels of dev, if apart.")] = None,
    id: IdOption = None,
    text: TextOption = None,
    label: LabelOption = None,
    group: GroupOption = None,
    columns: ColumnsOption = None,
    title: Annotated[Text, _option("--title", "TEXT", "The task's title. Default: the folder's name.")] = None,
    language: Annotated[Text, _option("--language", "CODE", "The language of the texts, such as en.")] = None,
    metric: Annotated[str, _option("--metric", "NAME", "What runs are ranked by. Default: macro_f1.")] = "macro_f1",
    recipe: Annotated[
        Text, _option("--recipe", "NAME", "cowsl2h, dsl2015, icnale, inli, nli2017, toefl11, or a recipe's file.")
    ] = None,
    source: Annotated[Path | None, _option("--from", "DIR", "Your copy of the recipe's corpus.")] = None,
    mirror: Annotated[Text, _option("--mirror", "URL", "Download the recipe's files from here instead.")] = None,
    json: JsonOption = False,
) -> None:
    """Write a commented task.toml for your own files or a known corpus, and an example system."""
    from harness.corpus import initialising

    apart = {name: file for name, file in (("train", train_gold), ("dev", dev_gold), ("test", gold)) if file}
    made = initialising.init(
        folder,
        train=train,
        dev=dev,
        test=test,
        gold=apart,
        id=id,
        text=text,
        label=label,
        group=group,
        columns=_cells(columns),
        title=title,
        language=language,
        metric=metric,
        recipe=recipe,
        source=source,
        mirror=mirror,
    )
    _show(made, json)


def split(
    corpus: Annotated[
        str, typer.Argument(help="A table, a quoted glob, a folder per label, or a task file with one split.")
    ],
    out: Annotated[Path, _option("--out", "DIR", "The new workspace. Default: here.")] = Path(),
    sizes: Annotated[
        str, _option("--sizes", "N,N,N", "Proportions: 80,20, or train=70,a=15,b=15. Default: 75,12.5,12.5.")
    ] = "75,12.5,12.5",
    id: IdOption = None,
    text: TextOption = None,
    label: LabelOption = None,
    group: GroupOption = None,
    columns: ColumnsOption = None,
    topic: Annotated[Text, _option("--topic", "COLUMN", "The column of topics. Default: prompt or topic.")] = None,
    slices: Annotated[Texts, _option("--slice", "COLUMN", "Keep this column as a slice. Repeatable.")] = None,
    private: Annotated[Texts, _option("--private", "COLUMN", "Keep it as a private slice. Repeatable.")] = None,
    hold_out: Annotated[Texts, _option("--hold-out", "TOPIC", "Put it in test-topic alone. Repeatable.")] = None,
    rename: Annotated[Texts, _option("--rename", "OLD=NEW", "Rename or merge a label. Repeatable.")] = None,
    drop: Annotated[Texts, _option("--drop", "LABEL", "Leave this label's items out. Repeatable.")] = None,
    keep: Annotated[Texts, _option("--keep", "LABEL", "Keep only the labels named. Repeatable.")] = None,
    balance: Annotated[
        int | None, typer.Option("--balance", metavar="N", min=1, help="Keep N items of each class on each topic.")
    ] = None,
    seed: SeedOption = 0,
    json: JsonOption = False,
) -> None:
    """Make stratified, author-disjoint splits with opaque ids from one labelled corpus, and their task.toml."""
    from harness.corpus import splitting

    made = splitting.split(
        corpus,
        out,
        sizes=_sizes(sizes),
        id=id,
        text=text,
        label=label,
        group=group,
        columns=_cells(columns),
        topic=topic,
        slices=slices or (),
        private=private or (),
        hold_out=hold_out or (),
        rename=_pairs(rename or [], "--rename"),
        drop=drop or (),
        keep=keep or (),
        balance=balance,
        seed=seed,
    )
    _show(made, json)


def audit(
    task: TaskOption = None,
    accept: Annotated[Texts, _option("--accept", "LEAK", "A leak to live with, by its name. Repeatable.")] = None,
    json: JsonOption = False,
) -> None:
    """Find faults and leaks of private gold in the task's data. Exit 1 for an error, or a leak that is not accepted."""
    from harness.corpus import auditing
    from harness.problems import counted

    result = auditing.audit(task)
    standing = result.unaccepted(accept or [])
    if json:
        say_json(result.to_json())
    else:
        for finding in result.findings:
            say(f"accepted {finding}" if finding.name in (accept or []) else str(finding))
        notes = len(result.findings) - len(result.leaks) - len(result.errors)
        counts = (("leak", len(result.leaks)), ("error", len(result.errors)), ("note", notes))
        say("Found " + ", ".join(counted(count, noun) for noun, count in counts) + ".")
    if standing or result.errors:
        raise typer.Exit(1)


def _show(made: "Workspace", json: bool) -> None:
    for remark in made.remarks:
        warn(remark)
    if json:
        say_json(made.to_json())
        return
    if made.splits:
        labels = sorted({label for size in made.splits for label in size.classes})
        shown = labels if len(labels) <= _MOST_CLASSES_SHOWN else []
        rows = [
            [size.name, size.items, size.groups or "-", len(size.classes) or "-"]
            + [size.classes.get(label, 0) if size.classes else "-" for label in shown]
            for size in made.splits
        ]
        say_table(["split", "items", "groups", "classes", *shown], rows, right=range(1, 4 + len(shown)))
        say()
        trainable = any(size.name == "train" for size in made.splits)
        then = "`harness run baseline example`, then" if trainable else "with runs in runs/,"
        say(f"Wrote {made.file}. Next, in its folder: `harness audit`; {then} `harness leaderboard`.")
    else:
        say(f"Wrote {made.file}.")


def _cells(text: str | None) -> list[str]:
    return [cell.strip() for cell in text.split(",")] if text else []


def _pairs(texts: list[str], flag: str) -> dict[str, str]:
    pairs = {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in texts)}
    if len(pairs) < len(texts) or not all([*pairs, *pairs.values()]):
        raise typer.BadParameter("write each as NAME=VALUE, and each name once.", param_hint=flag)
    return pairs


def _sizes(text: str) -> list[float] | dict[str, float]:
    cells = _cells(text.replace("/", ",").replace("%", ""))
    try:
        if "=" in text:
            return {name: float(size) for name, size in _pairs(cells, "--sizes").items()}
        return list(map(float, cells))
    except ValueError:
        raise typer.BadParameter("write numbers with commas between: 75,12.5,12.5.", param_hint="--sizes") from None
