"""`stylometric`."""

import cloudpickle
import pandas as pd
import pytest

import harness
from tests.features.pipelines import need_english, rule_pipeline

pytest.importorskip("spacy")
pytest.importorskip("wordfreq")

# Family -> a training text of each class, then a new one of each that this family can still tell apart.
CASES = {
    "measures": ["Go. Run. Sit.", "Everybody considered travelling", "Do. It. Now.", "Somebody remembered something"],
    "words": ["it is , ok", "it is ; ok", "so , yes", "so ; yes"],
    "characters": ["colour", "color", "flavour", "flavor"],
    "lemmas": ["They went home.", "They ate home.", "We are going.", "We are eating."],
    "pos": ["She walked slowly.", "The big red house.", "He spoke quietly.", "A small green car."],
    "entities": ["I live in Japan.", "I paid 20 dollars.", "We flew to Poland.", "It costs 35 dollars."],
    "foreign": ["I said gracias", "I said привет", "he wrote siempre", "he wrote спасибо"],
}


def only(*families):
    return "stylometric:" + ",".join(f"{name}={name in families}" for name in CASES)


def train(spec, first, second, language="en"):
    items = pd.DataFrame({"text": [first, second] * 3, "label": ["a", "b"] * 3, "group": list("123456")})
    return harness.Context(language=language).train(spec, items)


def predict(model, *texts):
    return list(model.predict(pd.DataFrame({"text": texts})))


@pytest.mark.parametrize("family", CASES)
def test_each_family_works_alone(family):
    if family in ("lemmas", "pos", "entities"):
        need_english()
    model = train(only(family), *CASES[family][:2])
    assert predict(model, *CASES[family][2:]) == ["a", "b"]
    assert {name.split(": ")[0] for names in model.top_features().values() for name in names} == {family}


def test_all_families_together_survive_pickling_and_texts_with_nothing_to_find():
    need_english()
    model = cloudpickle.loads(cloudpickle.dumps(train("stylometric", *CASES["entities"][:2])))
    assert predict(model, "I live in Japan now.", "I paid 35 dollars.") == ["a", "b"]
    assert set(predict(model, "", " ", "\x00")) <= {"a", "b"}
    assert "entities: japan" in model.blocks.names()


def test_a_pipeline_folder_is_found_again_from_another_directory(tmp_path, monkeypatch):
    rule_pipeline(tmp_path / "rules")
    monkeypatch.chdir(tmp_path)
    model = train(only("pos") + ",pipeline=rules", "Goa Pune", "went there", language=None)
    monkeypatch.chdir(tmp_path.parent)
    assert predict(model, "Agra", "here") == ["a", "b"]


def test_a_pipeline_without_a_tagger_is_refused_and_not_ignored(tmp_path):
    with pytest.raises(harness.HarnessError, match="set pos=false"):
        train(f"{only('words', 'pos')},pipeline={rule_pipeline(tmp_path, tags=False)}", "one", "two")


def test_a_missing_pipeline_gives_the_install_command_and_a_way_without():
    with pytest.raises(harness.HarnessError, match="spacy download sl_core_news_sm") as raised:
        train("stylometric", "dober dan", "lahko noč", language="sl")
    without = str(raised.value).split()[-1]
    assert predict(train(without, "dober dan", "lahko noč", language="sl"), "dan", "noč") == ["a", "b"]


@pytest.mark.parametrize(("spec", "message"), [(only(), "at least one"), (only("foreign"), "no feature of foreign")])
def test_no_features_is_an_error(spec, message):
    with pytest.raises(harness.HarnessError, match=message):
        train(spec, "one", "two")
