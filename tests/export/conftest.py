import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import harness
from tests.export.hosting import Competition
from tests.export.tasks import PHASES, workspace


@dataclass
class Hosted:
    root: Path
    splits: dict
    bundle: Path
    competition: Competition


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """`host(extra=TOML, gold_seed=N)`: the small task, exported and uploaded."""

    def make(withhold=(), **options):
        root = tmp_path_factory.mktemp("hosted")
        splits = workspace(root / "task", **options)
        bundle = harness.export_codabench(root / "task", root / "bundle.zip", withhold=withhold)
        return Hosted(root / "task", splits, bundle, Competition(bundle, root / "app", sys.executable))

    return make


@pytest.fixture(scope="session")
def hosted(host):
    """Phase 0 has public gold, and phase 1 private gold."""
    return host(extra=PHASES)
