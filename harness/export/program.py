"""The scoring program: this project's own source, with the libraries that the platform's image lacks."""

import re
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from harness.problems import HarnessError

IMAGE = "codalab/codalab-legacy:py312"

# Evaluation and all that it imports, and the modules that call it on the platform.
OWN = (
    "__init__.py",
    "output.py",
    "problems.py",
    "progress.py",
    "version.py",
    "scoring/*.py",
    "formats/*.py",
    "task/*.py",
    "submission/*.py",
    "evaluation/*.py",
    "export/__init__.py",
    "export/worker.py",
    "export/scoresheet.py",
    "export/feedback.py",
)
LIBRARIES = ("chardet", "dacite", "et_xmlfile", "openpyxl", "pathvalidate")

_PACKAGE = Path(__file__).parents[1]
_BUILT = {".so", ".pyd", ".dll", ".dylib", ".pyc"}  # made for one Python; each has its source beside it
_LICENCE = re.compile(r"LICEN[CS]E|COPYING|NOTICE|AUTHORS")
_LAUNCHER = b'''"""Score one submission: score.py INPUT_FOLDER OUTPUT_FOLDER."""

from harness.export.worker import main

main()
'''


def scoring_program() -> dict[str, bytes]:
    """The program's files. It holds nothing of any task."""
    files = {
        "score.py": _LAUNCHER,
        "metadata.yaml": b"command: python3 /app/program/score.py /app/input /app/output\n",
        "metadata": b"command: python3 $program/score.py $input $output\n",  # CodaLab's
    }
    for path in (path for pattern in OWN for path in _PACKAGE.glob(pattern)):
        files[f"harness/{path.relative_to(_PACKAGE).as_posix()}"] = path.read_bytes()
    for name in LIBRARIES:
        files |= _library(name)
    for name in (*LIBRARIES, "shared-task-harness"):
        files |= _licences(name)
    return files


def _library(name: str) -> dict[str, bytes]:
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise HarnessError(f"the scoring program needs a copy of {name}. Install it: pip install {name}")
    folder = Path(spec.origin).parent
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix not in _BUILT]
    return {path.relative_to(folder.parent).as_posix(): path.read_bytes() for path in paths}


def _licences(name: str) -> dict[str, bytes]:
    found = [file for file in distribution(name).files or () if _LICENCE.match(file.name)]
    return {f"licences/{name}/{file.name}": file.read_binary() for file in found}
