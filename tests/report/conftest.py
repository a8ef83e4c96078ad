"""Reports that several test files read, each written once."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

import harness
from tests.report.fields import HOSTILE, make_field


@dataclass
class Written:
    root: Path
    gold: list
    predictions: dict

    @property
    def out(self):
        return self.root / "reports"

    @property
    def private(self):
        return self.root / "private"


def written(root, teams, **options):
    result = Written(root, *make_field(root, teams, **options))
    harness.write_report(harness.leaderboard(task=root), result.out, private=result.private)
    return result


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """Four teams, one of them with two runs, on items by 60 authors."""
    teams = [("alpha", 0.6), ("bravo", 0.9), ("charlie", 0.62), ("delta", 0.3), ("bravo", 0.8)]
    return written(tmp_path_factory.mktemp("plain"), teams, authors=60)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """Teams and labels whose names are markup, formulas, paths, long, or in other scripts."""
    teams = [(team, 0.9 - number / 30) for number, team in enumerate(HOSTILE)]
    return written(tmp_path_factory.mktemp("hostile"), teams, labels=["-1", "<i>x|y</i>", "@SUM(A1)", "[日本語]"])


@pytest.fixture(scope="session")
def program():
    """`program("pdflatex")`: its path. Where it is missing the test is skipped, or in CI fails."""

    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        reason = f"{names[0]} is not installed"
        return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)

    return find
