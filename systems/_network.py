"""A network with one hidden layer: the steps of scikit-learn's `MLPClassifier`, in single precision and in place.

Nearly all of that class's time goes to Adam's temporary copies of the first layer, which has a row for every word.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_softmax, softmax
from sklearn.utils import shuffle

Floats = NDArray[np.float32]

# Each activation, and its slope in terms of its output.
ACTIVATIONS: dict[str, tuple[Callable[[Floats], Any], Callable[[Floats], Any]]] = {
    "logistic": (expit, lambda out: out * (1 - out)),
    "identity": (lambda summed: summed, lambda out: 1),
    "tanh": (np.tanh, lambda out: 1 - out**2),
    "relu": (lambda summed: np.maximum(summed, 0), lambda out: out > 0),
}
TOLERANCE, PATIENCE = 1e-4, 10  # training ends after more than PATIENCE epochs that gain less than TOLERANCE
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8
BLOCK = 32_768  # numbers updated at a time, so that the arrays stay in the processor's cache


class Network:
    """Sparse inputs, a hidden layer and a softmax."""

    def __init__(self, inputs: int, hidden: int, outputs: int, activation: str, seed: int) -> None:
        self.activation, self.random = activation, np.random.RandomState(seed)
        self.layers: list[Floats] = []  # weights, biases, weights, biases
        for rows, columns in ((inputs, hidden), (hidden, outputs)):
            bound = ((2 if activation == "logistic" else 6) / (rows + columns)) ** 0.5
            self.layers += [
                self.random.uniform(-bound, bound, n).astype(np.float32) for n in ((rows, columns), columns)
            ]

    def fit(
        self,
        features: Any,
        codes: NDArray[np.intp],
        *,
        epochs: int,
        batch: int,
        rate: float,
        alpha: float,
        progress: Callable[[str], None],
    ) -> None:
        """Minimise cross-entropy plus `alpha` times the squared weights, with Adam."""
        features, order = features.astype(np.float32), np.arange(len(codes))
        optimisers = [_Adam(layer, rate) for layer in self.layers]
        best, stalled = np.inf, 0
        for epoch in range(epochs):
            progress(f"epoch {epoch + 1}")
            order, loss = shuffle(order, random_state=self.random), 0.0
            for start in range(0, len(order), batch):
                rows = order[start : start + batch]
                entropy, gradients = self._gradients(features[rows], codes[rows])
                steps = zip(optimisers, gradients, (alpha / len(rows), 0) * 2, strict=True)
                loss += entropy + alpha / 2 * sum(adam.step(gradient, decay) for adam, gradient, decay in steps)
            loss /= len(order)
            best, stalled = min(best, loss), stalled + 1 if loss > best - TOLERANCE else 0
            if stalled > PATIENCE:
                break

    def probabilities(self, features: Any) -> NDArray[np.float64]:
        """A row of class probabilities for each row of features."""
        return np.asarray(softmax(self._forward(features.astype(np.float32))[1].astype(float), axis=1))

    def _forward(self, features: Any) -> tuple[Floats, Floats]:
        first, first_bias, second, second_bias = self.layers
        hidden = ACTIVATIONS[self.activation][0](features @ first + first_bias)
        return hidden, _product(hidden, second) + second_bias

    def _gradients(self, features: Any, codes: NDArray[np.intp]) -> tuple[float, list[Floats]]:
        """A batch's summed cross-entropy, and the gradient of its mean for each layer."""
        hidden, scores = self._forward(features)
        logs, right = log_softmax(scores, axis=1), (np.arange(len(codes)), codes)
        outer = np.exp(logs)
        outer[right] -= 1
        outer /= len(codes)
        inner = _product(outer, self.layers[2].T) * ACTIVATIONS[self.activation][1](hidden)
        gradients = [features.T @ inner, inner.sum(axis=0), _product(hidden.T, outer), outer.sum(axis=0)]
        return -float(logs[right].sum()), gradients


class _Adam:
    """Adam for one array. The moments are kept without their factors of 1 - beta, which saves two passes."""

    def __init__(self, values: Floats, rate: float) -> None:
        self.values, self.rate, self.steps = values.reshape(-1), rate, 0
        self.first, self.second = np.zeros_like(self.values), np.zeros_like(self.values)

    def step(self, gradient: Floats, decay: float) -> float:
        """Move the values, using up the gradient. With a decay, give the sum of their squares before the move."""
        self.steps += 1
        scale = (1 - BETA_2) ** 0.5
        rate = self.rate * (1 - BETA_2**self.steps) ** 0.5 / (1 - BETA_1**self.steps) * (1 - BETA_1) / scale
        arrays, squares = (self.values, self.first, self.second, gradient.reshape(-1)), 0.0
        for start in range(0, len(self.values), BLOCK):
            values, first, second, work = (array[start : start + BLOCK] for array in arrays)
            if decay:
                squares += float(np.einsum("i,i", values, values))
                work += decay * values
            first *= BETA_1
            first += work
            second *= BETA_2
            second += np.square(work, out=work)
            np.sqrt(second, out=work)
            work += EPSILON / scale
            np.divide(first, work, out=work)
            work *= rate
            values -= work
        return squares


def _product(left: Floats, right: Floats) -> Floats:
    """A small matrix product without BLAS, whose rounding may depend on its number of threads."""
    return np.asarray(np.einsum("ij,jk->ik", left, right))
