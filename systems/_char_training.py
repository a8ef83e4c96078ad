"""Training the network of `char-cnn` until a held-out part stops improving, and predicting with it."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

import harness

from ._char_batches import Alphabet, Codes, Document, by_length, shuffled_batches
from ._char_network import Network, SentenceEncoder

if TYPE_CHECKING:
    from .char_cnn import CharCnn


@dataclass(frozen=True)
class Examples:
    """Documents, their classes' numbers, and each one's weight in the loss."""

    documents: Sequence[Document]
    classes: Codes
    weights: NDArray[np.float32]

    def __getitem__(self, rows: Codes) -> "Examples":
        return Examples([self.documents[row] for row in rows], self.classes[rows], self.weights[rows])

    def loss(self, scores: torch.Tensor) -> torch.Tensor:
        classes, weights = (torch.as_tensor(values, device=scores.device) for values in (self.classes, self.weights))
        return (cross_entropy(scores, classes, reduction="none") * weights).mean()


@dataclass(frozen=True)
class Epoch:
    """How the network did on the held-out items after one epoch."""

    score: float
    loss: float


class Trainer:
    """A network under training, and the moving average of its weights, which is steadier and is what predicts."""

    def __init__(self, network: Network, settings: "CharCnn", seed: int) -> None:
        self.network, self.settings = network.train(), settings
        self.average = copy.deepcopy(network).eval()
        self.optimiser = torch.optim.AdamW(
            network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
        )
        self.generator = np.random.default_rng(seed)
        self.steps = 0

    def epoch(self, examples: Examples) -> None:
        """One pass over the examples, each as a fresh excerpt."""
        excerpts = [document.excerpt(self.settings.excerpt, self.generator) for document in examples.documents]
        examples = Examples(excerpts, examples.classes, examples.weights)
        size = min(self.settings.batch, max(8, len(excerpts) // 16))  # a small corpus needs its share of steps too
        states = (model.state_dict().values() for model in (self.average, self.network))
        pairs = [pair for pair in zip(*states, strict=True) if pair[0].is_floating_point()]
        for rows in shuffled_batches(excerpts, size, self.generator):
            batch = examples[rows]
            self.optimiser.zero_grad()
            torch.autograd.backward(batch.loss(self.network(batch.documents)))
            self.optimiser.step()
            self.steps += 1
            for average, value in pairs:
                average.lerp_(value, max(0.01, 8 / (self.steps + 7)))


def build(settings: "CharCnn", alphabet: Alphabet, classes: int) -> Network:
    """An untrained network."""
    encoder = SentenceEncoder(len(alphabet), settings.embedding, settings.widths, settings.filters)
    return Network(encoder, settings.hidden, classes, settings.dropout)


def fit(
    settings: "CharCnn",
    alphabet: Alphabet,
    labels: Sequence[str],
    seen: Examples,
    held: Examples,
    context: harness.Context,
) -> tuple[Network, list[Epoch]]:
    """The network at its best epoch, or with nothing held out at its last, on the CPU; and each epoch's result."""
    history: list[Epoch] = []
    names = np.array(labels, dtype=object)
    with _device(settings.device) as device, torch.random.fork_rng([] if device.type == "cpu" else None):
        torch.manual_seed(context.seed)
        trainer = Trainer(build(settings, alphabet, len(labels)).to(device), settings, context.seed)
        best = trainer.average
        for number in range(settings.epochs):
            context.progress(f"epoch {number + 1}")
            trainer.epoch(seen)
            if not held.documents:
                continue
            scores = _scores(trainer.average, held.documents)
            score = context.score(list(names[held.classes]), list(names[scores.argmax(1).numpy()]))
            history.append(Epoch(score, float(held.loss(scores))))
            by_score = max(range(number + 1), key=lambda at: (history[at].score, -history[at].loss))
            by_loss = min(range(number + 1), key=lambda at: history[at].loss)
            if by_score == number:
                best = copy.deepcopy(trainer.average)
            if number - max(by_score, by_loss) >= settings.patience:  # the score alone stalls early on few items
                break
    return best.cpu(), history


def probabilities(network: Network, documents: Sequence[Document], device_name: str) -> NDArray[np.float64]:
    """A row per document."""
    with _device(device_name) as device:
        return _scores(copy.deepcopy(network).to(device), documents).double().softmax(1).numpy()


@torch.no_grad()
def _scores(network: Network, documents: Sequence[Document]) -> torch.Tensor:
    scores = torch.empty(len(documents), network.classes)
    for rows in by_length(np.array([len(document.lengths) for document in documents], dtype=int), 2048):
        scores[rows] = network([documents[row] for row in rows]).cpu()
    return scores


@contextmanager
def _device(name: str) -> Iterator[torch.device]:
    """The device to use. On a CPU, one thread: more gain little on arrays this small, and would change the sums."""
    try:
        device = torch.device(
            name
            if name != "auto"
            else "cuda"
            if torch.cuda.is_available()
            else "mps"
            if torch.mps.is_available()
            else "cpu"
        )
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise harness.HarnessError(f"char-cnn: PyTorch cannot use device={name} ({reason}). Try device=cpu.") from None
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield device
    finally:
        torch.set_num_threads(threads)
