"""The answer in plain words: who won, and whether the lead is real."""

from collections.abc import Sequence

from harness.evaluation.display import FINE, p_value, rounded
from harness.evaluation.results import RunResult
from harness.evaluation.standings import Headline
from harness.scoring.paired import ALPHA

_NAMED = 3  # rivals, at most


def headline(ranked: Sequence[RunResult], p: Sequence[float], metric: str) -> Headline:
    """Judge the first of the ranked runs, given its raw p against each of them.

    It is a clear winner only if it beats every other team's runs at a p below 0.05 divided by the number of runs that
    its team chose from: the best of several tries is ahead by chance that much more often.
    """
    if not ranked:
        return Headline("No run is ranked.")
    leader = ranked[0]
    score = f"{metric} {rounded(leader.score, FINE)}"
    if len(ranked) == 1:
        return Headline(f"{leader.team} has the only ranked run, with {score}.")

    # A team that compares its own runs has no other team to beat.
    alone = all(run.team == leader.team for run in ranked)
    names = [run.file if alone else run.team for run in ranked]
    rivals = [number for number, name in enumerate(names) if name != names[0]]
    tries = leader.chosen_from or 1
    level = [names[number] for number in rivals if ranked[number].rank == leader.rank]
    close = [number for number in rivals if number and p[number] >= ALPHA / tries]
    if level:
        return Headline(f"No clear winner: {_joined([names[0], *level])} share first place, with {score}.")
    if not close:
        beaten = "every other run" if alone else "every other team"
        closest = max(rivals, key=p.__getitem__)
        return Headline(
            f"{names[0]} is the clear winner, with {score}: it beats {beaten} "
            f"({p_value(p[closest], named=True)} in the closest test, against {names[closest]}).",
            winner=None if alone else leader.team,
        )
    nearest = max(close, key=p.__getitem__)
    evidence = p_value(p[nearest], named=True)
    if len({names[number] for number in close}) > 1:
        evidence += f" against {names[nearest]}"
    if any(p[number] < ALPHA for number in close):
        evidence += f"; the best of {tries} runs needs p < {rounded(ALPHA / tries, FINE).rstrip('0')}"
    return Headline(
        f"No clear winner: {names[0]} leads with {score}, but the test does not separate it from "
        f"{_joined([names[number] for number in close])} ({evidence})."
    )


def _joined(names: Sequence[str]) -> str:
    """`A, B and C`, or `A, B, C and 4 others`."""
    shown = list(dict.fromkeys(names))
    if len(shown) > _NAMED + 1:
        shown[_NAMED:] = [f"{len(shown) - _NAMED} others"]
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else shown[0]
