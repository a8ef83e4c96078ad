"""The network of `char-cnn`: characters to sentence vectors to a document's class."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ._char_batches import PADDING, UNKNOWN, Codes, Document, by_length


class SentenceEncoder(nn.Module):
    """Convolutions over character embeddings, and each filter's maximum over a sentence.

    A filter's response is a sum of one number per character in its window, so it is looked up in a table rather than
    multiplied out. And only the window that gives the maximum has a gradient, so the search for it keeps no graph.
    The values and gradients are those of `Conv1d` and `max` on sentences with zeros after their end.
    """

    def __init__(self, characters: int, embedding: int, widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(characters, embedding, padding_idx=PADDING)
        self.convolutions = nn.ModuleList(nn.Conv1d(embedding, filters, width, bias=False) for width in widths)
        self.span = max(widths)
        self.size = filters * len(widths)

    def forward(self, codes: Codes, lengths: Codes) -> Tensor:
        """A vector per sentence, from the codes of all sentences end to end."""
        device = self.embedding.weight.device
        used = np.bincount(codes) > 0  # a batch holds few of a large alphabet's characters
        used[PADDING] = True
        rows = torch.as_tensor(np.flatnonzero(used), device=device)
        kernels = [
            functional.pad(kernel, (0, self.span - kernel.shape[2])) for kernel in self.convolutions.parameters()
        ]
        table = self.embedding(rows) @ torch.cat(kernels).permute(2, 1, 0)  # offset in window, character, filter

        # The sentences end to end again, with enough padding after each that no window reaches the next.
        gaps = np.arange(len(lengths)) * self.span
        spaced = np.full(len(codes) + len(lengths) * self.span, PADDING)
        spaced[np.arange(len(codes)) + gaps.repeat(lengths)] = (used.cumsum() - 1)[codes]
        text = torch.as_tensor(spaced, device=device)
        best = _best_windows(table.detach(), text, lengths.cumsum() - lengths + gaps, lengths).flatten()
        responses = [
            part.gather(0, text[offset:].index_select(0, best).view(len(lengths), -1))
            for offset, part in enumerate(table)
        ]
        vectors: Tensor = sum(responses[1:], responses[0])
        return vectors


def _best_windows(table: Tensor, text: Tensor, starts: Codes, lengths: Codes) -> Tensor:
    """For each sentence and filter, where in the text the window with the highest response starts."""
    span, characters, filters = table.shape
    table = table.clone()
    table[0, PADDING] = -torch.inf  # no window starts past a sentence's end
    windows = text.unfold(0, span, 1) + torch.arange(span, device=text.device) * characters
    best = text.new_empty(len(lengths), filters)
    for group in by_length(lengths, 2048 if text.is_cpu else 2**18):  # on a CPU, what its cache holds
        places = starts[group, None] + np.minimum(np.arange(lengths[group[0]]), lengths[group, None])
        chosen = windows.index_select(0, torch.as_tensor(places.ravel(), device=text.device))
        responses = functional.embedding_bag(chosen, table.flatten(0, 1), mode="sum").view(*places.shape, 1, filters)
        # Pooling with the channels last is the one vectorised argmax that PyTorch has on a CPU.
        _, found = functional.max_pool2d(responses.permute(0, 3, 1, 2), (places.shape[1], 1), return_indices=True)
        best[group] = found.flatten(1)
    return best + torch.as_tensor(starts[:, None], device=text.device)


class Network(nn.Module):
    """Sentence vectors into a bidirectional LSTM, and its mean state into two dense layers."""

    def __init__(self, encoder: SentenceEncoder, hidden: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.encoder = encoder
        self.classes, self.dropout = classes, dropout
        self.norm = nn.BatchNorm1d(encoder.size)
        # Two one-way LSTMs, each with its padding last, are exact and much faster than one on packed sequences.
        self.directions = nn.ModuleList(nn.LSTM(encoder.size, hidden, batch_first=True) for _ in range(2))
        self.dense = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(2 * hidden, 2 * hidden), nn.ReLU(), nn.Linear(2 * hidden, classes)
        )

    def forward(self, documents: Sequence[Document]) -> Tensor:
        """A row of class scores per document."""
        codes = np.concatenate([document.codes for document in documents])
        if self.training:  # a thirtieth of the rate, since each lost character spoils a dozen windows
            codes[torch.rand(len(codes)).numpy() < self.dropout / 30] = UNKNOWN
        vectors = self.encoder(codes, np.concatenate([document.lengths for document in documents]))
        self.norm.train(self.training and len(vectors) > 1)  # one sentence has no variance
        vectors = functional.dropout(self.norm(vectors).relu(), self.dropout, self.training)
        scores: Tensor = self.dense(self.read(vectors, [len(document.lengths) for document in documents]))
        return scores

    def read(self, vectors: Tensor, sentences: Sequence[int]) -> Tensor:
        """Each document's mean LSTM state, from all sentence vectors end to end and the number in each document."""
        counts = torch.tensor(sentences, device=vectors.device).unsqueeze(1)
        steps = torch.arange(max(sentences), device=vectors.device)
        last = counts.cumsum(0) - 1
        orders = (last - counts + 1 + steps).minimum(last), (last - steps).clamp(min=0)
        states = [
            lstm(functional.embedding(order, vectors))[0] for lstm, order in zip(self.directions, orders, strict=True)
        ]
        return (torch.cat(states, 2) * (steps < counts).unsqueeze(2)).sum(1) / counts
