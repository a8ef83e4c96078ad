"""The network of `char-cnn` as it is usually written in PyTorch: `Conv1d` on padded batches, and a packed LSTM."""

from collections.abc import Sequence

import numpy as np
import torch
from harness_systems._char_batches import PADDING, Codes, by_length
from harness_systems._char_network import Network, SentenceEncoder
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence


class PaddedEncoder(nn.Module):
    """A batch's sentences padded to the longest, or `bucketed` by length first, which leaves next to no padding."""

    def __init__(self, ours: SentenceEncoder, bucketed: bool) -> None:
        super().__init__()
        self.bucketed = bucketed
        self.embedding, self.convolutions, self.span = ours.embedding, ours.convolutions, ours.span

    def forward(self, codes: Codes, lengths: Codes) -> Tensor:
        real = np.arange(lengths.max() + self.span - 1) < lengths[:, None]
        padded = np.full(real.shape, PADDING)
        padded[real] = codes
        groups = list(by_length(lengths, 4096)) if self.bucketed else [np.arange(len(lengths))]
        vectors = torch.cat([self._encode(padded[rows, : lengths[rows].max() + self.span - 1]) for rows in groups])
        return vectors[np.concatenate(groups).argsort()]

    def _encode(self, padded: Codes) -> Tensor:
        longest, real = padded.shape[1] - self.span + 1, padded != PADDING
        embedded = self.embedding(torch.from_numpy(padded)).transpose(1, 2)
        mask = torch.from_numpy(np.where(real[:, None, :longest], 0, -np.inf)).to(embedded.dtype)
        maxima = [
            functional.max_pool1d(convolution(embedded)[:, :, :longest] + mask, longest).squeeze(2)
            for convolution in self.convolutions
        ]
        return torch.cat(maxima, 1)


class PaddedNetwork(Network):
    """Takes over a network's weights, and gives its scores."""

    def __init__(self, ours: Network, bucketed: bool = False) -> None:
        nn.Module.__init__(self)
        self.classes, self.dropout, self.norm, self.dense = ours.classes, ours.dropout, ours.norm, ours.dense
        self.encoder = PaddedEncoder(ours.encoder, bucketed)
        forward, backward = (lstm.state_dict() for lstm in ours.directions)
        self.lstm = nn.LSTM(ours.encoder.size, ours.directions[0].hidden_size, batch_first=True, bidirectional=True)
        self.lstm.load_state_dict(forward | {f"{name}_reverse": value for name, value in backward.items()})

    def read(self, vectors: Tensor, sentences: Sequence[int]) -> Tensor:
        padded = pad_sequence(list(vectors.split(list(sentences))), batch_first=True)
        packed = pack_padded_sequence(padded, list(sentences), batch_first=True, enforce_sorted=False)
        states, counts = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return states.sum(1) / counts.unsqueeze(1)
