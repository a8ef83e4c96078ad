"""A frozen pretrained encoder as one more view of `stack`."""

from collections.abc import Callable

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

    def fit_transform(self, texts: list[str], progress: Callable[[str], None]) -> Floats:
        self.scaler = StandardScaler(copy=False)
        return np.asarray(normalize(self.scaler.fit_transform(self._states(texts, progress)), copy=False))

    def transform(self, texts: list[str]) -> Floats:
        return np.asarray(normalize(self.scaler.transform(self._states(texts, lambda _: None)), copy=False))

    def _states(self, texts: list[str], progress: Callable[[str], None]) -> Floats:
        return self.encoder.vectors(texts, self.device, self.threads, every_layer=True, progress=progress).numpy()
