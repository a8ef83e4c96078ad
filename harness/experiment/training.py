"""Training one system in this process: on a copy, seeded, and once for equal work."""

from __future__ import annotations

import copy
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.experiment.choices import Choice
from harness.experiment.plugin import Context
from harness.output import digest

if TYPE_CHECKING:
    import pandas as pd


def trained(choice: Choice, items: pd.DataFrame, context: Context, *, keep: bool = True) -> Any:
    """The chosen system, trained. Without `keep` it is not stored for others who might ask for the same."""
    labels = context.labels or tuple(sorted(set(items["label"])))
    threads = (context.session.cores or context.threads) if choice.takes_all_cores else context.threads
    session = context.session.within(digest(repr((items_digest(items), context.seed, labels)).encode()))

    def compute() -> tuple[Any, bool]:
        instance = copy.deepcopy(choice.instance)
        with seeded(context.seed, torch_threads=threads if choice.uses_torch else None):
            own = replace(context, labels=labels, threads=threads, session=session)
            instance.train(items.reset_index(drop=True).copy(), own)
        return instance, choice.outside_data or session.outside_data

    instance, outside_data = session.once((choice.key, repr(context.metric), context.language), compute, keep=keep)
    context.session.outside_data |= outside_data
    return instance


def items_digest(items: pd.DataFrame) -> str:
    """Equal for tables with the same cells in the same order."""
    cells = (cell for column in items.columns for cell in [column, *items[column].tolist()])
    return digest("\0".join(map(str, cells)).encode(errors="surrogatepass"))


@contextmanager
def seeded(seed: int, torch_threads: int | None = None) -> Iterator[None]:
    """Seed the global generators for a while, so that a hook draws the same whatever ran before it."""
    if torch_threads:
        import torch

        before = torch.get_num_threads()
        torch.set_num_threads(torch_threads)
    loaded = sys.modules.get("torch")
    states = random.getstate(), np.random.get_state(), loaded.get_rng_state() if loaded else None
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if loaded:
        loaded.manual_seed(seed)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        if loaded:
            loaded.set_rng_state(states[2])
        if torch_threads:
            torch.set_num_threads(before)
