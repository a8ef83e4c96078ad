"""The manual's examples run, its links lead somewhere, and its command reference is the command line's help."""

import re
import shlex
import subprocess
import sys
from glob import glob
from pathlib import Path

import pytest

from harness.corpus.synthetic import write_demo_workspace
from scripts import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python|toml|csv)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def as_a_shell_expands(argument, line, folder):
    found = [] if f'"{argument}"' in line else glob(argument, root_dir=folder)  # noqa: PTH207
    return sorted(found) or [argument]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_of_a_page_run_in_the_demo_workspace(page, cli, tmp_path):
    folder = tmp_path / "harness-demo"
    write_demo_workspace(folder)
    program = ""
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if file := re.match(r"# file: (\S+)\n", code):
            (folder / file[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / file[1]).write_text(code[file.end() :], "utf-8")
        elif language == "python":
            program += code
        elif language == "console":
            for line in re.findall(r"^\$ (.*)", code.replace("\\\n", " "), re.MULTILINE):
                name, *arguments = shlex.split(line, comments=True)
                if name == "cd":
                    folder = (folder / arguments[0]).resolve()
                elif name == "harness":
                    expanded = [word for argument in arguments for word in as_a_shell_expands(argument, line, folder)]
                    outcome = cli(*expanded, cwd=folder)
                    assert outcome.code == (1 if "# exits with 1" in line else 0), f"{line}\n{outcome.err}"
                else:
                    subprocess.run(line, shell=True, cwd=folder, check=True)
    if program:
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path / "harness-demo", check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_command_reference_is_current(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert commands.PAGE.read_text("utf-8").split() == commands.page().split(), "run `python -m scripts.commands`"
