"""Rebuild the committed samples: runs/, the showcase reports/dsl2015, and its picture, docs/leaderboard.png.

The showcase needs dsl2015 among the real data, and the picture needs Chromium.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import harness
from benchmarks.measure import real_task
from harness.corpus.synthetic import write_demo_workspace

ROOT = Path(__file__).resolve().parents[1]
SHOWCASE = ROOT / "reports" / "dsl2015"
PICTURE = ROOT / "docs" / "leaderboard.png"


def write_runs(scratch: Path) -> None:
    workspace = scratch / "demo"
    harness.run(["baseline"], task=write_demo_workspace(workspace))
    shutil.rmtree(ROOT / "runs" / "baseline", ignore_errors=True)
    shutil.copytree(workspace / "runs" / "baseline", ROOT / "runs" / "baseline")


def write_showcase(scratch: Path) -> None:
    board = harness.leaderboard(real_task("dsl2015", scratch))
    shutil.rmtree(SHOWCASE, ignore_errors=True)  # a clone has no ledger to tell stale pages by
    harness.write_report(board, SHOWCASE)


def take_picture() -> None:
    """The first track's page, down to the end of its leaderboard."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1080, "height": 800}, device_scale_factor=2)
        page.goto((SHOWCASE / "tracks" / "closed-a.html").as_uri())
        box = page.locator(".table").first.bounding_box()
        assert box is not None
        page.screenshot(path=PICTURE, clip={"x": 0, "y": 0, "width": 1080, "height": box["y"] + box["height"] + 16})


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        write_runs(Path(folder))
        write_showcase(Path(folder))
    take_picture()
