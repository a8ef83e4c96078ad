"""`char-cnn` on lang8: an epoch beside the same network on padded batches, and the whole command's score."""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import harness
from benchmarks.measure import HARNESS, Table, measure, real_task


def run(scratch: Path) -> Iterator[Table]:
    folder = real_task("lang8", scratch)
    yield epochs(folder)
    usage = measure([*HARNESS, "run", "char-cnn"], folder)
    scored = json.loads(measure([*HARNESS, "score", "--json", "runs/char-cnn"], folder).stdout)["runs"][0]
    row = ["harness run char-cnn", f"{usage.seconds:.0f}", f"{usage.megabytes:,.0f}", f"{scored['score']:.3f}"]
    yield Table("char-cnn on lang8, whole command", ["command", "seconds", "MB", "dev macro-F1"], [row])


def epochs(folder: Path) -> Table:
    """Both start from the same weights and see the same batches. Ours uses one thread; the peer gets every core."""
    import torch
    from harness_systems._char_batches import Alphabet
    from harness_systems._char_training import Examples, Trainer, build
    from harness_systems.char_cnn import CharCnn

    from benchmarks.peers.padded_char_cnn import PaddedNetwork

    items = harness.load_task(folder / "task.toml").items("train")
    alphabet = Alphabet.of(items["text"])
    labels, classes = np.unique(items["label"], return_inverse=True)
    examples = Examples([alphabet.encode(text) for text in items["text"]], classes, np.ones(len(items), np.float32))
    cores = len(os.sched_getaffinity(0))

    def seconds(settings: CharCnn, padded: bool, bucketed: bool = False) -> float:
        torch.manual_seed(0)
        torch.set_num_threads(cores if padded else 1)
        network = build(settings, alphabet, len(labels))
        trainer = Trainer(PaddedNetwork(network, bucketed) if padded else network, settings, seed=0)
        trainer.epoch(examples[np.arange(256)])  # the first calls compile kernels
        start = time.perf_counter()
        trainer.epoch(examples)
        return time.perf_counter() - start

    rows = []
    for texts, peer_name, settings, bucketed in [
        ("8-sentence excerpts (the default)", "padded to the batch's longest sentence", CharCnn(), False),
        ("8-sentence excerpts (the default)", "padded in buckets of like length", CharCnn(), True),
        ("whole texts", "padded in buckets of like length", CharCnn(excerpt=None), True),
    ]:
        ours, peer = seconds(settings, padded=False), seconds(settings, padded=True, bucketed=bucketed)
        rows.append([texts, peer_name, f"{ours:.1f}", f"{peer:.1f}", f"{peer / ours:.1f}"])
    header = ["an epoch on", "peer", "char-cnn (s, 1 thread)", f"peer (s, {cores} threads)", "ratio"]
    return Table(f"One epoch on lang8's {len(items):,} training texts", header, rows)
