"""The check that comes before anything about a private split is released."""

from collections.abc import Collection

from harness.corpus.auditing import find_leaks
from harness.problems import HarnessError, counted
from harness.task.task import Task


def refuse_leaks(task: Task, accept: Collection[str], withheld: Collection[str] = ()) -> None:
    """Raise unless every leak that the audit finds is accepted by name."""
    if leaks := find_leaks(task, withheld).unaccepted([accept] if isinstance(accept, str) else accept):
        heading = f"nothing was exported, since private gold could be worked out: {counted(len(leaks), 'leak')}."
        remedy = f"Mend the data, or release it as it is with --accept NAME for each, such as --accept {leaks[0].name}"
        raise HarnessError("\n".join([heading, *map(str, leaks), remedy]))
