"""The training loop of `transformer`."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

import torch
from transformers import get_linear_schedule_with_warmup

import harness

from ._encoder import choose_device, has_bfloat16

if TYPE_CHECKING:
    from .transformer import Transformer

_WINDOWS_PER_TEXT = 4  # in one epoch, drawn afresh each time, so that a very long text does not fill it
_BATCHES_PER_POOL = 20
_HEAD_RATE = 2e-3


@dataclass(frozen=True)
class _Example:
    window: list[int]
    label: int
    weight: float


def fine_tune(
    system: Transformer, texts: list[str], classes: list[int], weights: list[float], context: harness.Context
) -> torch.nn.Linear:
    """Train the system's encoder in place, each window on its text's label, and return the layer on top."""
    encoder, device, generator = system.encoder, choose_device(system.device), Random(context.seed)
    network = encoder.network.to(device)
    # The word embeddings are up to two thirds of the weights, and a small corpus says little about most of them.
    network.get_input_embeddings().requires_grad_(False)
    head = torch.nn.Linear(network.config.hidden_size, max(classes) + 1, device=device)
    torch.nn.init.zeros_(head.weight)
    torch.nn.init.zeros_(head.bias)
    tuned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(tuned, lr=system.learning_rate, fused=True)
    optimiser.add_param_group({"params": head.parameters(), "lr": _HEAD_RATE})

    documents = list(zip(encoder.windows(texts), classes, weights, strict=True))
    batches = [batch for _ in range(system.epochs) for batch in _epoch(documents, system.batch, generator)]
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))  # type: ignore[no-untyped-call]
    history: list[tuple[_Example, float]] = []
    # The network stays in evaluation mode: dropout is slow on a CPU, and a few epochs need little of it.
    for step, batch in enumerate(batches, 1):
        context.progress(f"step {step:,} of {len(batches):,}")
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            pooled = encoder.pooled([example.window for example in batch])
        labels = torch.tensor([example.label for example in batch], device=device)
        losses = torch.nn.functional.cross_entropy(head(pooled), labels, reduction="none")
        loss = losses @ torch.tensor([example.weight for example in batch], device=device) / system.batch
        if not loss.isfinite():
            raise harness.HarnessError(f"transformer: training diverged at step {step}. Lower learning_rate.")
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_([*tuned, *head.parameters()], 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        history += zip(batch, losses.tolist(), strict=True)
    if not _beats_guessing(history[len(history) * 2 // 3 :]):
        warnings.warn(
            "it learnt next to nothing. Try a lower learning_rate, more epochs or another model.", stacklevel=1
        )
    network.cpu()
    return head.cpu()


def _beats_guessing(history: list[tuple[_Example, float]]) -> bool:
    """Whether the loss is clearly below that of answering with the classes' shares, as a collapsed encoder does."""
    weights = torch.tensor([example.weight for example, _ in history])
    shares = torch.bincount(torch.tensor([example.label for example, _ in history]), weights) / weights.sum()
    loss = torch.tensor([loss for _, loss in history]) @ weights / weights.sum()
    return bool(loss < 0.97 * torch.special.entr(shares).sum())


def _epoch(documents: list[tuple[list[list[int]], int, float]], size: int, generator: Random) -> list[list[_Example]]:
    """Shuffled batches, each of windows of about one length, so that little of it is padding."""
    examples = [
        _Example(window, label, weight)
        for windows, label, weight in documents
        for window in generator.sample(windows, min(len(windows), _WINDOWS_PER_TEXT))
    ]
    generator.shuffle(examples)
    batches = []
    for start in range(0, len(examples), size * _BATCHES_PER_POOL):
        pool = sorted(examples[start : start + size * _BATCHES_PER_POOL], key=lambda example: len(example.window))
        batches += [pool[at : at + size] for at in range(0, len(pool), size)]
    generator.shuffle(batches)
    return batches
