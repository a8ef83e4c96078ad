"""A small task, and the files that teams send for it."""

import io
import tarfile
import zipfile

import harness
from harness.submission.inbox import check

NAMES = ["Bengali", "Hindi", "Tamil"]
IDS = [f"{n:05d}" for n in range(12)]
TEXTS = [f'{w} is "what" I wrote, on day {n}' for n, w in enumerate(["Café", '"This', "#That", "It"] * 3)]
GOLD = ["BE", "HI", "TA"] * 4
SAID = ["HI", "HI", "TA", "BE", "TA", "TA", "BE", "HI", "BE", "BE", "HI", "TA"]
LABELS = 'labels = { BE = "Bengali", HI = "Hindi", TA = "Tamil" }\n'


def table(*columns, header=None, sep=",", end="\n"):
    rows = ([header] if header else []) + [sep.join(map(str, row)) for row in zip(*columns, strict=True)]
    return "".join(row + end for row in rows)


def with_ids(more="", *, ids=IDS, gold=GOLD, labels=LABELS):
    """The files of a task whose items have ids and texts."""
    return {
        "task.toml": labels + '[splits]\ntest.path = "test.tsv"\n' + more,
        "test.tsv": table(ids, TEXTS, gold, header="id\ttext\tlabel", sep="\t"),
    }


def by_position(more="", *, gold=GOLD, labels=LABELS, data=""):
    """The files of a task whose items have texts only."""
    return {
        "task.toml": f'{labels}[data]\ncolumns = ["text", "label"]\n{data}[splits]\ntest.path = "test.tsv"\n{more}',
        "test.tsv": table(TEXTS, gold, sep="\t"),
    }


def run_file(said=SAID):
    return table(IDS, said, header="id,label")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def labels_of(task, run):
    """A run's predictions as labels, None standing for no class."""
    names = [*task.labels(task.track(run.track)).names, None]
    return None if run.codes is None else [names[code] for code in run.codes]


def read(folder, name="run.csv", track=None):
    """The predictions in a file, or None if it is invalid, and its problems by kind."""
    task = harness.load_task(folder)
    (run,) = check(task, [folder / name], track=track).runs
    return labels_of(task, run), {problem.kind: problem for problem in run.problems}
