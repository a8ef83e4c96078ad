"""`harness explore` and its report."""

import sys
from collections import Counter
from random import Random
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import jensenshannon

import harness
from tests.features.pipelines import rule_pipeline

TASK = """
language = "en"
[data]
group = "author"
slices = ["prompt", "level"]
private = ["level"]
[splits]
train.path = "train.csv"
dev.path = "dev.csv"
test.path = "test.csv"
"""


def table(name, size, topic="food"):
    """Two texts an author. Class `a` names Goa; one author of class `b` keeps saying a word of their own."""
    generator = Random(name)
    rows = []
    for number in range(size):
        label = "abb"[number // 2 % 3]
        words = generator.choices(["the", "of", "rice", "river", "train", topic], k=generator.randint(8, 30))
        words += [f"w{generator.randrange(150)}", "Goa" if label == "a" else "there"] + ["habit"] * 40 * (number == 2)
        rows.append([f"{name}{number}", f"{name}-{number // 2}", topic, "secret-level", label, " ".join(words)])
    return pd.DataFrame(rows, columns=["id", "author", "prompt", "level", "label", "text"])


TRAIN, DEV, TEST = table("train", 120), table("dev", 30), table("test", 30, "cricket")


@pytest.fixture
def workspace(write, monkeypatch):
    """Makes the task, where wordfreq is absent unless asked for: its lists take a second to load."""

    def make(task=TASK, wordfreq=False, **tables):
        if not wordfreq:
            monkeypatch.setitem(sys.modules, "wordfreq", None)
        tables = {"train": TRAIN, "dev": DEV, "test": TEST} | tables
        files = {f"{name}.csv": own.to_csv(index=False) for name, own in tables.items()}
        return write({"task.toml": task, **files}) / "task.toml"

    return make


def test_sizes_and_measures_match_pandas(workspace):
    result = harness.explore(workspace(), sample=0)
    lengths = TRAIN["text"].str.split().str.len()
    assert [(s.name, s.items, s.groups, s.classes) for s in result.splits] == [
        ("train", 120, 60, {"a": 40, "b": 80}),
        ("dev", 30, 15, {"a": 10, "b": 20}),
        ("test", 30, 15, None),
    ]
    assert result.splits[0].words == lengths.sum()
    assert [(own.value, own.splits, own.classes) for own in result.slices["prompt"]] == [
        ("food", {"train": 120, "dev": 30, "test": 0}, {"a": 40, "b": 80}),
        ("cricket", {"train": 0, "dev": 0, "test": 30}, {}),
    ]
    quantiles = lengths[TRAIN["label"] == "b"].quantile([0.05, 0.25, 0.5, 0.75, 0.95])
    np.testing.assert_allclose(result.classes[1].measures["words"], quantiles)
    assert result.to_dataframe()["words"].to_dict() == lengths.groupby(TRAIN["label"]).median().to_dict()


def test_words_are_counted_with_and_without_stop_words(workspace):
    a, _ = harness.explore(workspace(train=TRAIN.replace("there|of", "it’s", regex=True)), sample=0).classes
    counts = Counter(" ".join(TRAIN["text"][TRAIN["label"] == "a"]).split())
    assert (a.frequent_words["the"], a.frequent_words["it's"]) == (counts["the"], counts["of"])
    assert a.content_words["rice"] == counts["rice"]
    assert not {"the", "it's"} & a.content_words.keys()


def test_distinctive_words_are_a_class_s_and_neither_one_author_s_nor_chance(workspace):
    a, b = harness.explore(workspace(), sample=0).classes
    assert [(term.text, term.groups, term.elsewhere) for term in a.distinctive_words] == [("goa", 20, 0)]
    assert [term.text for term in b.distinctive_words] == ["there"]


def test_drift_matches_scipy_and_holding_each_author_out(workspace):
    result = harness.explore(workspace(), sample=0)
    dev, test = result.drift
    known, new = (Counter(" ".join(own["text"]).split()) for own in (TRAIN, TEST))
    unseen = sum(count for word, count in new.items() if word not in known)
    expected = jensenshannon([*known.values(), 0], [*(new[word] for word in known), unseen], base=2) ** 2
    assert (test.unseen, test.divergence) == pytest.approx((unseen / new.total(), expected))
    by_author = [Counter(" ".join(texts).split()) for _, texts in TRAIN.groupby("author")["text"]]
    lost = sum(count for own in by_author for word, count in own.items() if word not in known - own)
    assert test.unseen_by_chance == pytest.approx(lost / known.total())
    assert dev.divergence < 2 * dev.divergence_by_chance < test.divergence
    assert ([term.text for term in test.words], dev.words) == (["cricket"], [])
    assert "The vocabulary of test has drifted" in result.headline


def test_private_gold_and_columns_change_no_byte_of_the_output(workspace, cli, tmp_path):
    outputs = []
    for name, test in [("one", TEST), ("two", TEST.assign(label=["secret-label", "a", "a"] * 10, level="other"))]:
        workspace(test=test)
        printed = cli("explore", "--sample", 0, "--json", "--out", name).out
        files = {path.name: path.read_bytes() for path in (tmp_path / name).rglob("*.*")}
        outputs.append(files | {"stdout": printed.encode()})
    assert outputs[0] == outputs[1]
    assert {"explore.html", "explore.md", "explore-words.svg", "explore-cloud-content-a.svg"} <= outputs[0].keys()
    assert not any(b"secret" in data or str(tmp_path).encode() in data for data in outputs[1].values())


def test_a_private_gold_file_is_not_opened(workspace, tmp_path):
    task = workspace(TASK + 'test.gold = "gold.csv"', test=TEST.drop(columns="label"))
    (tmp_path / "gold.csv").mkdir()  # reading it would fail
    assert harness.explore(task, sample=0).splits[2].classes is None


def test_a_private_group_is_not_used(workspace):
    result = harness.explore(workspace(TASK.replace('["level"]', '["level", "author"]')), sample=0)
    assert (result.group, result.splits[0].groups) == (None, None)
    assert result.classes[0].distinctive_words[0].groups == 40


def test_other_public_splits_can_be_described_too(workspace):
    result = harness.explore(workspace(), splits="train,dev", sample=0)
    assert (result.items, [drift.split for drift in result.drift]) == (150, ["test"])


@pytest.mark.parametrize(
    ("task", "arguments", "message"),
    [
        (TASK, ["--splits", "test"], '"test" has no texts with public gold'),
        (TASK, ["--splits", "trian"], 'Did you mean "train"?'),
        (TASK, ["--pipeline", "en_core_web_xl"], "spacy download en_core_web_xl"),
        ('[splits]\ntest.path = "test.csv"', [], "no split has both texts and public gold"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(workspace, cli, tmp_path, task, arguments, message):
    workspace(task)
    outcome = cli("explore", *arguments)
    assert (outcome.code, message in outcome.err, (tmp_path / "reports").exists()) == (1, True, False)


def test_without_the_extra_it_says_what_is_left_out_and_how_to_get_it(workspace, cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    workspace()
    outcome = cli("explore")
    assert (outcome.code, "goa" in outcome.out) == (0, True)
    for text in (outcome.err, (tmp_path / "reports/explore.html").read_text(encoding="utf-8")):
        assert "parts of speech and named entities" in text.lower()
        assert "foreign words" in text.lower()
        assert "[linguistic]" in text
        assert "spacy download en_core_web_sm" in text


def test_tags_entities_and_foreign_words_by_class(workspace, tmp_path):
    pytest.importorskip("wordfreq")
    train = TRAIN.assign(text=np.where(TRAIN["label"] == "a", "we love Goa gracias", "we stay at home"))
    train.loc[2, "text"] = "Pune " * 400  # counts as one text of the median length
    result = harness.explore(workspace(wordfreq=True, train=train), pipeline=rule_pipeline(tmp_path / "rules"))
    a, b = result.classes
    assert a.parts_of_speech == pytest.approx({"X": 0.75, "PROPN": 0.25})
    assert b.parts_of_speech == pytest.approx({"X": 79 / 80, "PROPN": 1 / 80})
    assert (a.entities.kinds, a.foreign_words.kinds) == (pytest.approx({"GPE": 250}), pytest.approx({"es": 250}))
    assert [term.text for term in a.entities.terms + a.foreign_words.terms] == ["Goa", "gracias"]
    assert (b.entities.per_thousand, b.foreign_words.per_thousand, result.omissions) == (0, 0, [])
    page = harness.write_report(result, tmp_path / "out").read_text(encoding="utf-8")
    assert all(word in page for word in ["PROPN", "GPE", "gracias"])


def test_spacy_reads_a_sample_from_every_class(workspace, tmp_path):
    result = harness.explore(workspace(), pipeline=rule_pipeline(tmp_path / "rules"), sample=1)
    assert result.annotated == 2
    assert all(profile.parts_of_speech for profile in result.classes)


def test_any_label_or_script_stays_text(workspace, tmp_path):
    labels = ["<script>$x^$", "../中文", "1.10"]
    train = pd.DataFrame({"label": labels, "text": ["नमस्ते दुनिया 你好 " + "long" * 500, "", "a < b & c"]})
    result = harness.explore(workspace('[splits]\ntrain.path = "train.csv"', train=train))
    page = harness.write_report(result, tmp_path / "out")
    assert "<script>$" not in page.read_text(encoding="utf-8")
    drawn = {
        text
        for path in (tmp_path / "out/figures").glob("*.svg")
        for text in ElementTree.parse(path).getroot().itertext()
    }
    assert {*labels, "नमस्ते", "你"} <= drawn
    assert "Word clouds without stop words" in [omission.part for omission in result.omissions]
