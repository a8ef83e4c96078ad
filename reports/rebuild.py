"""Rebuild the showcase, reports/dsl2015, and its picture, docs/leaderboard.png.

    python reports/rebuild.py DSL2015

DSL2015 is the task's workspace, with its gold, runs and index, or a tar archive of it. The picture needs Chromium.
"""

import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import harness

SHOWCASE = Path(__file__).resolve().with_name("dsl2015")
PICTURE = SHOWCASE.parents[1] / "docs" / "leaderboard.png"


def write_showcase(source: Path) -> None:
    with TemporaryDirectory() as scratch:
        if source.is_file():
            with tarfile.open(source) as archive:
                archive.extractall(scratch, filter="data")
            source = next(Path(scratch).rglob("task.toml"))
        board = harness.leaderboard(source)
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
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_showcase(Path(sys.argv[1]))
    take_picture()
