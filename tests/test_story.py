"""From a raw corpus to a leaderboard, with the organiser and the team each in a folder of their own."""

import shutil
import zipfile
from random import Random

import pytest
from sklearn.metrics import f1_score

from harness.corpus.learners import LANGUAGES, invent_learner, write_essay
from tests.corpus.made import read, table


def raw_corpus():
    """As collected: sorted by language, with the language in each id and writer's name, and a column of remarks."""
    chance, rows = Random(0), []
    for language in list(LANGUAGES)[:3]:
        for number in range(48):
            learner = invent_learner(language, chance)
            for prompt in ("city", "food"):
                names = {"id": f"{language}_{number}_{prompt}", "writer": f"{language}_{number}", "prompt": prompt}
                secrets = {"level": f"level-{learner.level}", "remarks": f"born in {language}-land"}
                rows.append(names | secrets | {"L1": language, "essay": write_essay(learner, prompt, chance)})
    return rows


def spoilt(rows):
    """File name -> what a team might send in place of these predictions, and whether that is a valid run."""
    return {
        "semicolons.csv": ("\ufeff" + table(rows[::-1], separator=";").replace("\n", "\r\n"), True),
        "bare.tsv": (table([row | {"label": row["label"].lower()} for row in rows], None, "\t", header=False), True),
        "one-label.csv": (table([row | {"label": "AVA"} for row in rows]), True),
        "short.csv": (table(rows[:-2]), False),
        "twice.csv": (table([*rows, rows[0]]), False),
        "typo.csv": (table([rows[0] | {"label": "AVALON"}, *rows[1:]]), False),
        "blank.csv": (table([rows[0] | {"label": ""}, *rows[1:]]), False),
        "stranger.csv": (table([*rows, {"id": "i999", "label": "AVA"}]), False),
    }


def test_the_whole_story(cli, write, tmp_path):
    corpus = raw_corpus()
    organiser, team = write({"corpus.csv": table(corpus)}, tmp_path / "organiser"), tmp_path / "team"

    def do(folder, command):
        done = cli(*command.split(), cwd=folder)
        assert done.code == 0, done.err
        return done

    # The organiser splits the corpus, audits it and exports the kit.
    do(organiser, "split corpus.csv --sizes 50,25,25 --private level")
    assert do(organiser, "audit --json").json["findings"] == []
    do(organiser, "export kit --out kit.zip")
    with zipfile.ZipFile(organiser / "kit.zip") as kit:
        released = {name: kit.read(name) for name in kit.namelist()}
        kit.extractall(team)
    for secret in (b"AVA_", b"-land", b"level-", b"private/"):
        assert [name for name, data in released.items() if secret in data] == []
    assert list(read(team / "data/test.csv")[0]) == ["id", "text", "writer", "prompt"]

    # The team has nothing but the kit: the organiser's folder is out of its reach.
    hidden = organiser.rename(tmp_path / "elsewhere")
    do(team, "run baseline majority --team owls --track test")
    do(team, "validate runs/owls")
    assert cli("score", "runs/owls/owls-baseline-test.csv", cwd=team).code == 1
    do(team, "pack runs/owls --team owls")
    predicted = read(team / "runs/owls/owls-baseline-test.csv")
    others = spoilt(predicted)
    write({f"outbox/{name.partition('.')[0]}/{name}": text for name, (text, _) in others.items()}, team)
    shutil.copy(team / "owls.zip", team / "outbox")
    told = cli("validate", "outbox", "--json", cwd=team).json["runs"]
    hidden.rename(organiser)

    # The organiser scores the zip, and whatever else was sent.
    shutil.copytree(team / "outbox", organiser / "inbox")
    ranked = do(organiser, "leaderboard inbox --json").json["tracks"]["test"]["runs"]
    validity = [{run["file"].rpartition("/")[2]: run["valid"] for run in runs} for runs in (told, ranked)]
    assert validity[0] == validity[1]
    assert {name: validity[1].pop(name) for name in others} == {name: valid for name, (_, valid) in others.items()}
    assert list(validity[1].values()) == [True, True]

    language = {row["id"]: row["L1"] for row in corpus}
    gold = {row["id"]: language[row["original_id"]] for row in read(organiser / "private/map.csv")}
    expected = f1_score([gold[row["id"]] for row in predicted], [row["label"] for row in predicted], average="macro")
    best = {run["team"]: run["score"] for run in ranked if run["rank"]}
    assert [best["owls"], best["semicolons"], best["bare"]] == pytest.approx([expected] * 3)
    assert expected > 0.5 > best["one-label"]
    assert (organiser / "reports/index.html").is_file()


def test_splits_cut_by_hand_from_that_corpus_are_not_released(cli, write, tmp_path):
    corpus = raw_corpus()
    write({"train.csv": table(corpus[::2]), "test.csv": table(corpus[1::2])})
    assert cli("init", "--train", "train.csv", "--test", "test.csv").code == 0
    leaks = [found["name"] for found in cli("audit", "--json").json["findings"] if found["severity"] == "leak"]
    assert leaks == ["sorted:test:rows", "spells:test:id", "spells:test:writer"]
    assert cli("export", "kit", "--out", "kit", "--accept", leaks[0]).code == 1
    assert not (tmp_path / "kit").exists()
    assert cli("export", "kit", "--out", "kit", *(f"--accept={name}" for name in leaks)).code == 0
