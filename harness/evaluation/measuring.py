"""From predictions to a run's figures. Every command measures through here, so they all give the same."""

from dataclasses import dataclass

from harness.evaluation.results import ClassScore, Confusion, Scores
from harness.evaluation.slicing import Slicing
from harness.scoring.intervals import RESAMPLES, run_interval
from harness.scoring.jackknife import jackknife
from harness.scoring.metrics import METRICS, Codes, Metric, f1, precision, recall
from harness.scoring.paired import is_exact
from harness.scoring.scorer import Scorer, class_counts, confusion_matrix, defined
from harness.task.labels import LabelSet
from harness.version import VERSION


@dataclass(frozen=True, eq=False)
class Yardstick:
    """What runs are measured against: the scored items' gold, and how to score them."""

    scorer: Scorer
    labels: LabelSet
    gold: Codes
    groups: Codes | None  # numbered from 0 without gaps
    digest: str
    seed: int
    slicings: tuple[Slicing, ...] = ()

    @property
    def metric(self) -> Metric:
        """The metric that decides."""
        return self.scorer.metric

    @property
    def group_count(self) -> int | None:
        """How many groups there are, if there are any."""
        return None if self.groups is None else int(self.groups.max()) + 1

    @property
    def exact(self) -> bool:
        """Whether closed forms take the place of resamples and shuffles."""
        return is_exact(self.scorer, self.groups is not None)

    @property
    def interval_method(self) -> str:
        """A sentence on how a run's interval is made."""
        if self.exact:
            return "Intervals are Wilson's, at 95%."
        if (self.group_count or len(self.gold)) == 1:
            return f"There is no interval, since that takes more than one {'group' if self.group_count else 'item'}."
        units = "the items" if self.groups is None else f"the {self.group_count:,} whole groups"
        return f"The 95% intervals come from {RESAMPLES:,} resamples of {units}."

    @property
    def signature(self) -> str:
        """All that must be equal for two scores to be comparable."""
        metric = self.metric
        parts = {
            "metric": metric.name + (f"({','.join(metric.labels)})" if metric.labels else ""),
            "table": metric.table,
            "labels": ",".join(self.labels.names),
            "gold": self.digest[:12],
            "groups": self.group_count,
            "resamples": RESAMPLES,
            "seed": self.seed,
            "version": VERSION,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)

    def measure(self, predicted: Codes, *, interval: bool = True) -> Scores:
        """All the figures of one run."""
        scorer, labels = self.scorer, self.labels
        confusion = confusion_matrix(self.gold, predicted, scorer.classes)
        counts = class_counts(confusion)
        score = defined(scorer.score(scorer.total(confusion)))
        metrics = {name: defined(formula.compute(counts)) for name, formula in METRICS.items() if name != "credit"}
        ratios = (figure(counts).tolist() for figure in (precision, recall, f1))
        sizes = (size.astype(int).tolist() for size in (counts.support, counts.predicted))
        return Scores(
            metric=self.metric,
            items=len(self.gold),
            score=score,
            interval=run_interval(jackknife(scorer, self.gold, predicted, self.groups), self.seed)
            if interval
            else None,
            metrics=metrics | ({"credit": score} if self.metric.table else {}),
            classes=tuple(map(ClassScore, labels.names, labels.titles, *ratios, *sizes)),
            confusion=Confusion(labels.names, confusion[:, :-1].tolist(), confusion[:, -1].tolist()),
            signature=self.signature,
            slices=tuple(slicing.scores(scorer, self.gold, predicted) for slicing in self.slicings),
            groups=self.group_count,
            method=self.interval_method if interval else "",
        )
