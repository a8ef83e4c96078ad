"""A frozen pretrained encoder as one more view of `stack`."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from sklearn.preprocessing import StandardScaler, normalize

from ._encoder import Encoder
from ._stack_solvers import Floats

_WINDOW = 256


class EncoderView:
    """The mean state of every layer: the lower ones keep spelling and grammar, and the upper ones the subject."""

    def __init__(self, name: str, device: str, threads: int) -> None:
        self.encoder = Encoder.load(name, _WINDOW)
        self.device, self.threads = device, threads
        # The sums tell a folder's new weights from its old ones.
        parameters = self.encoder.network.named_parameters()  # an unused pooler may be random
        sums = [float(weights.detach().double().sum()) for key, weights in parameters if "pooler" not in key]
        self.identity = name, device, tuple(sums)

    def fit_transform(self, texts: list[str], progress: Callable[[str], None]) -> Floats:
        known = _training_states(self.identity)
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, self._states(new, progress), strict=True))
        self.scaler = StandardScaler(copy=False)
        return np.asarray(normalize(self.scaler.fit_transform(np.stack([known[text] for text in texts])), copy=False))

    def transform(self, texts: list[str]) -> Floats:
        return np.asarray(normalize(self.scaler.transform(self._states(texts, lambda _: None)), copy=False))

    def _states(self, texts: list[str], progress: Callable[[str], None]) -> Floats:
        return self.encoder.vectors(texts, self.device, self.threads, every_layer=True, progress=progress).numpy()


@lru_cache(maxsize=1)
def _training_states(identity: object) -> dict[str, Floats]:
    """The latest encoder's states by text, so that the folds of a cross-validation do not each compute them."""
    return {}
