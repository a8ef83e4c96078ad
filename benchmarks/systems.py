"""Every bundled system on both corpora: macro-F1 with its interval, and the whole command's time and memory."""

import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from benchmarks.measure import Table, real_task
from benchmarks.ngrams import CORPORA, run_system

# Each row's name, and its system for lang8 and for cowsl2h. `command` has no model of its own, so it has no row.
ROWS = {
    "majority": ("majority", "majority"),
    "random": ("random", "random"),
    "baseline": ("baseline", "baseline"),
    "ann": ("ann", "ann"),
    "ensemble": ("ensemble", "ensemble"),
    "stylometric": ("stylometric", "stylometric:lemmas=false,pos=false,entities=false"),  # needs no Spanish pipeline
    "char-cnn": ("char-cnn", "char-cnn"),
    "char-svm": ("char-svm", "char-svm"),
    "stack": ("stack", "stack"),
    "stack with pooling": ("stack:pool=true", "stack:pool=true"),  # lang8 names no authors, so it gains nothing
    "stack with an encoder": (
        "stack:encoder=FacebookAI/roberta-base",
        "stack:encoder=distilbert/distilbert-base-multilingual-cased",
    ),
    "transformer": ("transformer", "transformer"),
}


def run(scratch: Path, only: Collection[str] = ROWS) -> Iterator[Table]:
    """`only` names the rows to measure."""
    if unknown := set(only) - set(ROWS):
        raise ValueError(f"no such rows: {sorted(unknown)}. The rows are {list(ROWS)}.")
    header = ["System"]
    for corpus, (_, splits) in CORPORA.items():
        header += [*(f"{corpus} {split}" for split in splits), "Seconds", "Peak MB"]
    rows = []
    for name in (name for name in ROWS if name in only):
        rows.append([name, *_cells(ROWS[name], scratch)])
        print(*rows[-1], sep=" | ", file=sys.stderr)  # the whole table takes long
    yield Table("Bundled systems: macro-F1 with its 95% interval, and one whole `harness run` per corpus", header, rows)


def _cells(systems: tuple[str, str], scratch: Path) -> Iterator[str]:
    for system, (corpus, (_, splits)) in zip(systems, CORPORA.items(), strict=True):
        usage, scored = run_system(system, real_task(corpus, scratch), splits)
        for split in splits:
            low, high = scored[split]["interval"]
            yield f"{scored[split]['score']:.3f} [{low:.3f}, {high:.3f}]"
        yield f"{usage.seconds:.0f}"
        yield f"{usage.megabytes:,.0f}"
