"""The demo's workspace: a small synthetic task, and runs from made-up teams."""

from dataclasses import astuple, dataclass, fields
from pathlib import Path
from random import Random

from harness.corpus.learners import LANGUAGES, PROMPTS, invent_learner, write_essay
from harness.formats.writing import render_table
from harness.output import publish
from harness.problems import HarnessError

_SEEN, _UNSEEN = list(PROMPTS)[:5], list(PROMPTS)[5:]

# Split -> its prompts and its authors per language. Every author writes two essays.
_SPLITS = {"train": (_SEEN, 50), "dev": (_SEEN, 10), "test": (_SEEN, 25), "test-topic": (_UNSEEN, 25)}

# Team, system -> the share of items that it knows in each track. It guesses the rest.
_TEAMS = {
    ("made-up-otters", "svm"): {"test": 0.62, "test-topic": 0.42},
    ("made-up-otters", "forest"): {"test": 0.55, "test-topic": 0.33},
    ("made-up-herons", "lstm"): {"test": 0.48, "test-topic": 0.3},
    ("made-up-newts", "rules"): {"test": 0.25, "test-topic": 0.22},
}
_INVALID = "runs/made-up-newts/made-up-newts-rules-test-topic.csv"

_TASK = f"""\
title = "Demo: first language of made-up learners of English"
note = "The data is synthetic: the essays, their writers' languages and the made-up teams' runs are all generated."
language = "en"
labels = {{ {", ".join(f'{code} = "{name}"' for code, name in LANGUAGES.items())} }}
metric = "macro_f1"

[data]
group = "author"  # an author's essays stay together in folds and resamples
slices = ["prompt", "level"]  # scores are broken down by these
private = ["level"]  # reaches neither systems nor the participants' kit

[splits]
train.path = "data/train.csv"
dev.path = "data/dev.csv"
test.path = "data/test.csv"  # new authors on the training prompts
test-topic.path = "data/test-topic.csv"  # new authors on new prompts

[ranking]
show = ["accuracy"]
"""


@dataclass(frozen=True)
class _Essay:
    id: str
    author: str
    prompt: str
    level: str
    label: str
    text: str


def write_demo_workspace(folder: Path | str, seed: int = 0, *, force: bool = False) -> Path:
    """Write the demo's task, data and made-up runs into a folder, and return the task file. No system is run."""
    task_file = Path(folder) / "task.toml"
    task = f"# The demo's task, from seed {seed}. `harness init` writes such a file for your own data.\n{_TASK}"
    if task_file.exists() and task_file.read_bytes() != task.encode() and not force:
        raise HarnessError(
            f"{task_file} is not the demo's with seed {seed}, or was edited. Name another folder, or pass --force."
        )
    chance = Random(seed)
    splits = _invent_splits(chance)
    files: dict[str, bytes | str] = {task_file.name: task}
    for name, essays in splits.items():
        header = [field.name for field in fields(_Essay)]
        columns = zip(*map(astuple, essays), strict=True)
        files[f"data/{name}.csv"] = render_table(dict(zip(header, columns, strict=True)), "csv")
    for (team, system), skills in _TEAMS.items():
        for track, skill in skills.items():
            name = f"runs/{team}/{team}-{system}-{track}.csv"
            essays = splits[track][:-12] if name == _INVALID else splits[track]
            labels = [_guess(essay.label, skill, chance) for essay in essays]
            files[name] = render_table({"id": [essay.id for essay in essays], "label": labels}, "csv")
    publish(task_file.parent, files, owner="demo", force=force)
    return task_file


def _invent_splits(chance: Random) -> dict[str, list[_Essay]]:
    """Ids and authors are numbered at random, so that they say nothing of the label."""
    authors = len(LANGUAGES) * sum(size for _, size in _SPLITS.values())
    author_numbers = chance.sample(range(1, authors + 1), authors)
    essay_numbers = chance.sample(range(1, 2 * authors + 1), 2 * authors)
    splits = {}
    for name, (prompts, size) in _SPLITS.items():
        essays = []
        for language in list(LANGUAGES) * size:
            learner, author = invent_learner(language, chance), f"a{author_numbers.pop():03}"
            for prompt in chance.sample(prompts, 2):
                text = write_essay(learner, prompt, chance)
                essays.append(_Essay(f"e{essay_numbers.pop():04}", author, prompt, learner.level, language, text))
        splits[name] = sorted(essays, key=lambda essay: essay.id)
    return splits


def _guess(gold: str, skill: float, chance: Random) -> str:
    """The gold, or else a language that is more often a neighbour of it than not."""
    codes = list(LANGUAGES)
    step = 0 if chance.random() < skill else chance.choice([-2, -1, -1, 0, 1, 1, 2, 3])
    return codes[(codes.index(gold) + step) % len(codes)]
