"""A simulation of what the statistics promise: intervals that cover, and equal runs that stay together.

`python -m benchmarks.coverage [TRIALS]` prints the tables in docs/metrics.md.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.measure import Table
from harness.evaluation.headline import headline
from harness.evaluation.results import RunResult
from harness.scoring import paired
from harness.scoring.intervals import run_interval
from harness.scoring.jackknife import jackknife
from harness.scoring.metrics import METRICS, Codes, Floats, Metric
from harness.scoring.scorer import Scorer

TRIALS = 1_000
TEAMS = 10
POPULATION = 2_000_000  # items, from which the true score is taken
GERMEVAL = (2330, 773, 381, 48)  # the class sizes of GermEval 2018's fine-grained test set
TIMID = (1500, 210, 80, 5)  # like a real run there, which seldom predicts the rare classes


@dataclass(frozen=True)
class World:
    """How test sets and runs come about. Items, and authors, are easier or harder for all runs alike."""

    name: str
    items: int
    shares: tuple[float, ...]  # of the classes
    recalls: tuple[float, ...]  # before the items' own difficulty
    authors: int | None = None
    one_class_each: bool = False  # as in native language identification
    lures: tuple[float, ...] | None = None  # how often each class is a wrong answer; by default, its share
    metrics: tuple[str, ...] = ("accuracy", "macro_f1")
    uneven: bool = False  # some authors write far more than others

    def draw(
        self, rng: np.random.Generator, skills: list[float], scale: int = 1
    ) -> tuple[Codes, list[Codes], Codes | None]:
        """Gold, a run for each skill (in log-odds), and the authors."""
        items, classes = self.items * scale, len(self.shares)
        shares = np.array(self.shares) / sum(self.shares)
        gold, ease, author = rng.choice(classes, items, p=shares), rng.normal(size=items), None
        if self.authors:
            count = self.authors * scale
            output = rng.lognormal(0, 0.8, count) if self.uneven else None
            author = np.arange(items) % count if output is None else rng.choice(count, items, p=output / output.sum())
            ease += rng.normal(size=count)[author]
            gold = author % classes if self.one_class_each else gold
        odds = np.log(np.array(self.recalls) / (1 - np.array(self.recalls)))[gold] + ease
        lures = np.array(self.lures or self.shares) / sum(self.lures or self.shares)
        bounds, runs = lures.cumsum(), []
        for skill in skills:
            own = rng.normal(0, 0.5, count)[author] if self.authors else 0  # runs differ in the authors they suit
            spot = rng.random(items) * (1 - lures[gold])
            wrong = np.searchsorted(bounds, spot + lures[gold] * (spot >= (bounds - lures)[gold]))
            runs.append(np.where(rng.logistic(size=items) < odds + own + skill, gold, wrong).astype(np.int32))
        return gold.astype(np.int32), runs, None if author is None else np.unique(author, return_inverse=True)[1]


EVEN = World("1,000 independent items", 1000, (1.0,) * 5, (0.75,) * 5)
RARE = World("", 3532, GERMEVAL, (0.94, 0.28, 0.11, 0.013), lures=TIMID, metrics=("macro_f1", "f1_of_macro_pr"))
NATIVE = replace(EVEN, one_class_each=True, metrics=("macro_f1",))
PLAIN = [EVEN, replace(EVEN, name="1,000 items, 100 authors", authors=100)]
HARD = [
    replace(RARE, name="GermEval's class sizes"),
    replace(RARE, name="The same, the rarest all but never predicted", lures=(*TIMID[:3], 1)),
    replace(RARE, name="GermEval's class shares in 1,000 items", items=1000),
    replace(EVEN, name="1,000 items, 20 authors", authors=20),
    replace(EVEN, name="The same, of uneven output", authors=20, uneven=True),
    replace(EVEN, name="The same, of uneven output, 95% correct", authors=20, uneven=True, recalls=(0.98,) * 5),
    replace(NATIVE, name="100 authors of one class each", authors=100),
    replace(NATIVE, name="20 authors of one class each", authors=20),
    replace(NATIVE, name="The same, with 10 classes", authors=20, shares=(1.0,) * 10, recalls=(0.75,) * 10),
    replace(EVEN, name="200 items, 99% correct", items=200, recalls=(0.994,) * 5),
    replace(
        EVEN,
        name="1,000 items, 50 classes, 58% correct",
        shares=(1.0,) * 50,
        recalls=(0.6,) * 50,
        metrics=("macro_f1",),
    ),
]


def run(scratch: Path, trials: int = TRIALS) -> Iterator[Table]:
    """The coverage of intervals, then the false findings among equal runs."""
    cases = [(world, metric) for world in PLAIN + HARD for metric in world.metrics]
    yield Table(
        f"Coverage of the 95% intervals in {trials:,} simulated test sets",
        ["Test set", "Metric", "Percentile bootstrap", "A run's interval", "A difference's interval", "Width ratio"],
        [[world.name, METRICS[metric].title, *coverage(world, metric, trials)] for world, metric in cases],
    )
    yield Table(
        f"False findings at 0.05 among {TEAMS} equal teams, in {trials:,} simulated test sets",
        ["Test set", "Metric", "False positives", "False group splits", "False winners", "Best of 3 against 1 run"],
        [[world.name, METRICS[metric].title, *false_findings(world, metric, trials)] for world, metric in cases[:4]],
    )


def coverage(world: World, metric: str, trials: int) -> list[str]:
    """How often each interval holds the true value, and the run's interval's mean width over the bootstrap's."""
    rng, scorer, skills = np.random.default_rng(1), _scorer(world, metric), [0.0, -0.3]
    gold, runs, _ = world.draw(rng, skills, POPULATION // world.items)
    truth, weaker = (scorer.score_codes(gold, codes) or 0.0 for codes in runs)
    ends = []
    for trial in range(trials):
        gold, runs, authors = world.draw(rng, skills)
        entrants = [_entrant(scorer, gold, codes, authors, trial // 100) for codes in runs]
        differences = paired.difference_intervals(entrants, paired.covariance(scorer, gold, runs, authors))
        ends.append([_percentile(scorer, gold, runs[0], authors, rng), entrants[0].interval, differences[:, 0, 1]])
    low, high = np.array(ends).transpose(2, 0, 1)
    true = np.array([truth, truth, truth - weaker])
    widths = (high - low).mean(axis=0)
    return [
        *(f"{share:.1%}" for share in ((low <= true) & (true <= high)).mean(axis=0)),
        f"{widths[1] / widths[0]:.2f}",
    ]


def false_findings(world: World, metric: str, trials: int) -> list[str]:
    """Among equal runs: the share of pairs at a raw p below 0.05, and of fields with a second group or a winner."""
    rng, scorer, found = np.random.default_rng(2), _scorer(world, metric), []
    for trial in range(trials):
        gold, runs, authors = world.draw(rng, [0.0] * TEAMS)
        order = np.argsort([-(scorer.score_codes(gold, codes) or 0.0) for codes in runs], kind="stable")
        units = authors if authors is not None or paired.is_exact(scorer, False) else np.arange(len(gold))
        p = paired.p_values(scorer, gold, [runs[number] for number in order], units, trial)
        places = np.argsort(order)
        found.append(
            [
                (p[np.triu_indices(TEAMS, 1)] < paired.ALPHA).mean(),
                paired.rank_groups(paired.holm(p))[-1] > 1,
                _has_winner(p, dict.fromkeys(range(TEAMS), 1)),
                _has_winner(p, {places[:3].min(): 3, places[3]: 1}),
            ]
        )
    return [f"{share:.1%}" for share in np.mean(found, axis=0)]


def _has_winner(p: Floats, tries: dict[int, int]) -> bool:
    """Whether the headline names a winner among the runs in these places, each the best of so many of its team's."""
    places = sorted(tries)
    ranked = [RunResult(str(place), str(place), "", True, rank=place, chosen_from=tries[place]) for place in places]
    return headline(ranked, p[places[0], places].tolist(), "").winner is not None


def _scorer(world: World, metric: str) -> Scorer:
    return Scorer(Metric(metric), [str(code) for code in range(len(world.shares))])


def _entrant(scorer: Scorer, gold: Codes, codes: Codes, authors: Codes | None, seed: int) -> paired.Entrant:
    own = jackknife(scorer, gold, codes, authors)
    return paired.Entrant(codes, own.score, run_interval(own, seed))


def _percentile(scorer: Scorer, gold: Codes, codes: Codes, authors: Codes | None, rng: np.random.Generator) -> Floats:
    """The plain percentile bootstrap, with 1,000 resamples of items or of authors."""
    own = jackknife(scorer, gold, codes, authors)
    weights = rng.multinomial(own.units, own.copies / own.units, 1_000)
    return np.quantile(
        scorer.score(scorer.tally(own.gold, own.predicted, own.kind, len(own.copies)) @ weights.T), [0.025, 0.975]
    )


if __name__ == "__main__":
    for table in run(Path(), *map(int, sys.argv[1:])):
        print(f"{table.title}\n\n{tabulate(table.rows, table.header, 'github', disable_numparse=True)}\n", flush=True)
