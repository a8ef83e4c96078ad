"""Training `stack` and predicting with it: the views, their models and the combiner, in order."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import harness
from harness.features import heaviest_features

from ._stack_combiner import fit_combiner, gains
from ._stack_evidence import fit_evidence
from ._stack_solvers import Floats, Linear, Matrix, Radial, Targets, exact, stochastic
from ._stack_tokens import Texts
from ._stack_views import plan

if TYPE_CHECKING:
    from .stack import Stack

EXACT_UP_TO = 15_000  # items; a kernel of that many takes 0.9 GB
_SIDE_BY_SIDE_UP_TO = 20_000_000  # characters; past that, one view at a time is enough to hold in memory
_BATCH = 5_000


class StackModel:
    """A trained stack. BLAS keeps to one thread, so that the result does not depend on the number of cores."""

    def __init__(self, settings: Stack, items: pd.DataFrame, context: harness.Context) -> None:
        classes, labels = items["label"].factorize(sort=True)
        self.labels, self.pool = [str(label) for label in labels], settings.pool
        targets = Targets.of(classes, items["group"].factorize()[0], context.seed)
        is_exact = settings.solver == "exact" or (settings.solver == "auto" and len(items) <= EXACT_UP_TO)

        def solve(features: Matrix, ridge: float) -> tuple[Linear | Radial, Floats]:
            return exact(features, targets, ridge) if is_exact else stochastic(features, targets, ridge, context.seed)

        texts = Texts.of(items["text"].tolist())
        self.plan = plan(texts, len(labels))
        self.encoder = None
        if settings.encoder is not None:
            from ._stack_encoder import EncoderView

            self.encoder = EncoderView(settings.encoder, settings.device, context.threads)
            states = self.encoder.fit_transform(texts.raw, context.progress)

        context.progress("fitting the views")
        workers = context.threads if sum(map(len, texts.raw)) <= _SIDE_BY_SIDE_UP_TO else 1
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(workers, 2)) as pool:
            fits = list(
                pool.map(lambda view: solve(view.fit_transform(texts), settings.ridge), self.plan.views.values())
            )
            if self.encoder:
                fits.append(solve(states, settings.ridge / 4))
            self.models = [model for model, _ in fits]
            cues = list(pool.map(lambda cue: fit_evidence(cue.fit_transform(texts), targets), self.plan.cues))
            self.evidence = [evidence for evidence, _ in cues]
            held_out = self._pooled(np.dstack([scores for _, scores in [*fits, *cues]]), items)
            self.combiner = fit_combiner(held_out, targets, len(fits), context.seed)
            self.gains = gains(self._combined(held_out), self.labels, context)

    def probabilities(self, items: pd.DataFrame) -> Floats:
        """A row per item and a column per label."""
        if not len(items):
            return np.empty((0, len(self.labels)))
        texts = items["text"].tolist()
        with threadpool_limits(1, "blas"):
            scores = np.vstack([self._scores(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)])
            return self._combined(self._pooled(scores, items))

    def decide(self, probabilities: Floats) -> list[str]:
        """For each row, the label with the greatest expected gain."""
        return [self.labels[column] for column in (probabilities @ self.gains).argmax(axis=1)]

    def heaviest_words(self) -> dict[str, list[str]]:
        """The words and word pairs that weigh most in the word model."""
        names = self.plan.phrases.get_feature_names_out()
        weights = self.models[list(self.plan.views).index("words")].weights[: len(names)]
        return heaviest_features(weights.T, names, self.labels)

    def _scores(self, raw: list[str]) -> Floats:
        texts = Texts.of(raw)
        features = [view.transform(texts) for view in self.plan.views.values()]
        if self.encoder:
            features.append(self.encoder.transform(raw))
        features += [cue.transform(texts) for cue in self.plan.cues]
        return np.dstack([model(rows) for model, rows in zip([*self.models, *self.evidence], features, strict=True)])

    def _pooled(self, scores: Floats, items: pd.DataFrame) -> Floats:
        """With `pool`, each item also gets its group's mean scores, and the combiner learns how far to trust them."""
        if not self.pool:
            return scores
        means = pd.DataFrame(scores.reshape(len(scores), -1)).groupby(items["group"].to_numpy()).transform("mean")
        return np.dstack([scores, means.to_numpy().reshape(scores.shape)])

    def _combined(self, scores: Floats) -> Floats:
        return np.vstack([self.combiner(scores[at : at + _BATCH]) for at in range(0, len(scores), _BATCH)])
