"""Train, submit, score and report on text classification shared tasks.

Names are imported on first use, so that a command pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from harness.version import VERSION

__version__ = VERSION

_HOMES = {
    "Context": "experiment.plugin",
    "HarnessError": "problems",
    "Task": "task.task",
    "audit": "corpus.auditing",
    "compare": "evaluation.comparing",
    "cv": "experiment.crossvalidation",
    "demo": "demonstration",
    "explore": "corpus.exploring",
    "export_codabench": "export.codabench",
    "export_kaggle": "export.kaggle",
    "export_kit": "export.kit",
    "init": "corpus.initialising",
    "leaderboard": "evaluation.ranking",
    "load_task": "task.loading",
    "pack": "submission.packing",
    "predict": "experiment.saved",
    "run": "experiment.running",
    "score": "evaluation.single",
    "score_run": "evaluation.single",
    "split": "corpus.splitting",
    "system": "experiment.plugin",
    "systems": "experiment.discovery",
    "tune": "experiment.tuning",
    "validate": "evaluation.single",
    "write_report": "report.writing",
    "write_run": "submission.writing",
}

if TYPE_CHECKING:
    from harness.corpus.auditing import audit as audit
    from harness.corpus.exploring import explore as explore
    from harness.corpus.initialising import init as init
    from harness.corpus.splitting import split as split
    from harness.demonstration import demo as demo
    from harness.evaluation.comparing import compare as compare
    from harness.evaluation.ranking import leaderboard as leaderboard
    from harness.evaluation.single import score as score
    from harness.evaluation.single import score_run as score_run
    from harness.evaluation.single import validate as validate
    from harness.experiment.crossvalidation import cv as cv
    from harness.experiment.discovery import systems as systems
    from harness.experiment.plugin import Context as Context
    from harness.experiment.plugin import system as system
    from harness.experiment.running import run as run
    from harness.experiment.saved import predict as predict
    from harness.experiment.tuning import tune as tune
    from harness.export.codabench import export_codabench as export_codabench
    from harness.export.kaggle import export_kaggle as export_kaggle
    from harness.export.kit import export_kit as export_kit
    from harness.problems import HarnessError as HarnessError
    from harness.report.writing import write_report as write_report
    from harness.submission.packing import pack as pack
    from harness.submission.writing import write_run as write_run
    from harness.task.loading import load_task as load_task
    from harness.task.task import Task as Task
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'harness' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"harness.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
