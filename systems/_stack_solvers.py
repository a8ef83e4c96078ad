"""One view's model, with a score for every training item from a model that never saw the item's group."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack
from sklearn.linear_model import SGDRegressor
from sklearn.utils.extmath import safe_sparse_dot

from ._stack_tokens import Integers

Floats = NDArray[np.floating[Any]]
Matrix = Any  # rows of float32 features, sparse or dense

_BLOCK = 768  # rows and columns of one product
_COMMON = 0.09  # a column in a greater share of the rows multiplies faster as a dense one
_FOLDS = 3


@dataclass(frozen=True)
class Targets:
    """The training items' classes, the groups held out together, and folds that respect both."""

    classes: Integers
    groups: Integers
    folds: Integers

    @classmethod
    def of(cls, classes: Integers, groups: Integers, seed: int) -> "Targets":
        # Where most classes are one group each, as when the label is the author, holding groups out leaves nothing.
        if _alone(classes, groups).mean() > 0.5:
            groups = np.arange(len(classes))
        first = np.unique(groups, return_index=True)[1]
        dealt = np.lexsort((np.random.default_rng(seed).permutation(len(first)), classes[first]))
        return cls(classes, groups, np.argsort(dealt)[groups])

    @property
    def marks(self) -> Floats:
        """A column per class, with 1 for its items."""
        return np.eye(self.classes.max() + 1, dtype=np.float32)[self.classes]

    @property
    def telling(self) -> Integers:
        """The items whose held-out scores say something of the model, since another group has their class."""
        return np.flatnonzero(~_alone(self.classes, self.groups))

    def held(self, folds: int) -> list[NDArray[np.bool_]]:
        """The items of each of that many folds, or fewer where groups are few."""
        return [self.folds % folds == fold for fold in range(min(folds, self.folds.max() + 1))]


@dataclass(frozen=True)
class Linear:
    """Scores as a weighted sum of features."""

    weights: Floats

    def __call__(self, features: Matrix) -> Floats:
        return np.asarray(features @ self.weights)


@dataclass(frozen=True)
class Radial:
    """Scores as a weighted sum of closeness to the training items, for dense rows of length 1."""

    rows: Floats
    weights: Floats

    def __call__(self, features: Matrix) -> Floats:
        return np.asarray(_closeness(features @ self.rows.T) @ self.weights)


def exact(features: Matrix, targets: Targets, ridge: float) -> tuple[Linear | Radial, Floats]:
    """Kernel ridge regression. One factorisation gives the model and every leave-one-group-out score, exactly.

    With G the inverse of the regularised kernel and a the dual weights, a group's held-out residuals are
    `solve(G[group, group], a[group])`. Memory is quadratic in the number of items.
    """
    kernel = _upper_gram(features) if sparse.issparse(features) else _closeness(features @ features.T)
    kernel[np.diag_indices_from(kernel)] += ridge
    factor, failed = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the kernel is not positive definite; raise the parameter `ridge`")
    root = lapack.strtri(factor, lower=True, overwrite_c=True)[0]  # G is root.T @ root

    # The score for a last column of ones says how fully the model follows the classes' shares.
    wanted = np.column_stack([_centred(targets), np.ones(len(root), np.float32)])
    dual = root.T @ (root @ wanted)
    residuals = dual / np.einsum("ij,ij->j", root, root)[:, None]
    for members in np.split(np.argsort(targets.groups, kind="stable"), np.cumsum(np.bincount(targets.groups))):
        if len(members) > 1:
            columns = root[:, members].astype(np.float64)
            residuals[members] = np.linalg.solve(columns.T @ columns, dual[members])
    scores, weights = wanted - residuals, np.ascontiguousarray(dual[:, :-1])
    model = Linear(features.T @ weights) if sparse.issparse(features) else Radial(features, weights)
    # Holding a group out makes its class rarer, so in a small corpus the scores would lean against the right answer.
    return model, scores[:, :-1] + scores[:, -1:] * _lost_shares(targets)


def stochastic(features: Matrix, targets: Targets, ridge: float, seed: int) -> tuple[Linear, Floats]:
    """The same loss by averaged gradient descent, in linear time and memory. The model is the mean of the folds'."""
    wanted = _centred(targets)
    scores = np.zeros_like(wanted)
    total = np.zeros((features.shape[1], wanted.shape[1]), np.float32)
    folds = targets.held(_FOLDS)
    for held in folds:
        rows = features[~held]
        descent = SGDRegressor(
            alpha=ridge / rows.shape[0] / 10,
            fit_intercept=False,
            learning_rate="constant",
            eta0=0.3,
            average=True,
            max_iter=4 if rows.shape[0] < 100_000 else 2,
            tol=None,
            random_state=seed,
        )
        weights = np.column_stack([descent.fit(rows, column).coef_ for column in wanted[~held].T])
        del rows
        scores[held] = features[held] @ weights
        total += weights
    return Linear(total / len(folds)), scores


def _alone(classes: Integers, groups: Integers) -> NDArray[np.bool_]:
    groups_of_class = np.bincount(np.unique(np.column_stack([classes, groups]), axis=0)[:, 0])
    return np.asarray(groups_of_class[classes] == 1)


def _lost_shares(targets: Targets) -> Floats:
    """For each item, how much each class's share of the items falls without the item's group."""
    marks = targets.marks
    by_group = np.zeros((targets.groups.max() + 1, marks.shape[1]), np.float32)
    np.add.at(by_group, targets.groups, marks)
    rest = marks.sum(axis=0) - by_group[targets.groups]
    return np.asarray(marks.mean(axis=0) - rest / rest.sum(axis=1, keepdims=True))


def _centred(targets: Targets) -> Floats:
    marks = targets.marks
    return np.asarray(marks - marks.mean(axis=0))


def _closeness(cosines: Floats) -> Floats:
    cosines -= 1
    return np.exp(cosines, out=cosines)


def _upper_gram(features: sparse.csr_matrix) -> Floats:
    """The rows' dot products, valid on and above the diagonal. Common columns go through BLAS; others stay sparse."""
    size = features.shape[0]
    common = np.bincount(features.indices, minlength=features.shape[1]) > _COMMON * size
    dense, rare = features[:, common].toarray(), features[:, ~common]
    gram: Floats = dense @ dense.T
    del dense
    for start in range(0, size, _BLOCK):
        end = start + _BLOCK
        gram[:end, start:end] += safe_sparse_dot(rare[:end], rare[start:end].T.tocsr(), dense_output=True)
    return gram
