"""Finding systems, and reading their parameters."""

import pytest

import harness
from tests.experiment import toy


def test_systems_lists_the_bundled_ones_outside_a_workspace(cli):
    listed = {system["name"]: system for system in cli("systems", "--json").json["systems"]}
    assert {"majority", "random", "baseline", "ann", "ensemble", "command"} <= set(listed)
    assert listed["ann"]["parameters"]["hidden"] == {"default": "70", "takes": "a whole number"}
    assert "hidden=70" in cli("systems").out


def test_a_workspace_system_may_import_private_modules_in_each_usual_way(workspace, cli):
    imports = "from ._one import A; import _two; from systems._three import C; return [A + _two.B + C] * len(items)"
    folder = workspace(mine=toy.plugin("mine", predict=imports), _one="A = 'f'", _two="B = 'r'", _three="C = ''")
    assert cli("run", "mine", "--track", "dev").code == 0
    assert set(toy.read(folder / "runs/mine/mine-mine-dev.csv")["label"]) == {"fr"}


def test_an_edit_is_seen_by_the_next_call_in_the_same_process(workspace):
    for label in ("de", "fr"):
        workspace(mine=toy.plugin("mine", predict="from ._x import X; return [X] * len(items)"), _x=f"X = '{label}'")
        assert set(toy.read(harness.run("mine", track="dev").runs[0].path)["label"]) == {label}


def test_a_system_in_an_installed_package_runs(workspace, write, cli, monkeypatch):
    folder = workspace()
    write(
        {
            "site/outsider.py": toy.plugin("outsider", predict="return ['ja'] * len(items)"),
            "site/outsider-1.2.dist-info/METADATA": "Metadata-Version: 2.1\nName: outsider\nVersion: 1.2\n",
            "site/outsider-1.2.dist-info/entry_points.txt": "[harness.systems]\na = outsider\nb = no_such_module\n",
        }
    )
    monkeypatch.syspath_prepend(folder / "site")
    assert cli("run", "outsider", "--track", "dev").code == 0
    assert set(toy.read(folder / "runs/outsider/outsider-outsider-dev.csv")["label"]) == {"ja"}
    assert '"outsider": "1.2"' in (folder / "runs/outsider/outsider-outsider-dev.csv.record.json").read_text()
    assert "no_such_module" in cli("systems").err


def test_a_pipeline_registers_in_one_line_and_takes_scikit_learns_parameters(workspace, cli):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    source = (
        "import harness\nfrom sklearn.feature_extraction.text import TfidfVectorizer\n"
        "from sklearn.naive_bayes import MultinomialNB\nfrom sklearn.pipeline import make_pipeline\n"
        "nb = harness.system('nb')(make_pipeline(TfidfVectorizer(), MultinomialNB()))\n"
    )
    folder = workspace(nb=source)
    spec = "nb:multinomialnb__alpha=0.01,tfidfvectorizer__ngram_range=1+2"
    file = cli("run", spec, "--track", "test", "--json").json["runs"][0]["file"]
    train, test = toy.items(), toy.items("test", 9)
    peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), MultinomialNB(alpha=0.01)).fit(train.text, train.label)
    assert list(toy.read(folder / file)["label"]) == list(peer.predict(test.text))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import no_such_module", "no_such_module"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("import harness\n@harness.system('bad')\ndef bad(): pass", "goes on a class"),
        (toy.plugin("bad").replace("items, context", "items"), "def train(self, items, context)"),
        (toy.plugin("bad").replace("def predict", "def label"), "def predict(self, items)"),
        (toy.plugin("bad", options=', requires=["no_such_module"], extra="neural"'), 'harness[neural]"'),
    ],
)
def test_a_broken_plugin_fails_itself_alone(workspace, cli, source, said):
    workspace(bad=source)
    outcome = cli("run", "bad", "majority", "--track", "dev", "--json")
    assert outcome.code == 1 and said in outcome.err
    assert [run["system"] for run in outcome.json["runs"]] == ["majority"]


def test_a_pipeline_may_have_steps_whose_names_are_no_identifiers(workspace):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import SGDClassifier
    from sklearn.pipeline import make_pipeline, make_union

    workspace()
    pipeline = make_pipeline(make_union(CountVectorizer(), CountVectorizer(analyzer="char")), SGDClassifier())
    ours = toy.read(harness.run(pipeline, track="test", seed=7).runs[0].path)["label"]
    train, test = toy.items(), toy.items("test", 9)
    peer = pipeline.set_params(sgdclassifier__random_state=7).fit(train.text, train.label)
    assert list(ours) == list(peer.predict(test.text))


def test_a_clash_of_names_is_an_error_that_names_both_places(workspace, cli):
    workspace(one=toy.plugin("twin"), two=toy.plugin("twin"))
    for outcome in (cli("run", "twin"), cli("systems")):
        assert outcome.code == 1 and "systems/one.py and systems/two.py" in outcome.err


def test_importing_another_files_system_is_no_clash(workspace):
    child = "import harness\nfrom .parent import Mine\n@harness.system('child')\nclass Child(Mine): pass"
    workspace(parent=toy.plugin("parent"), child=child)
    catalogue = harness.systems()
    assert not catalogue.clashes
    assert [catalogue.find(name).origin for name in ("parent", "child")] == ["systems/parent.py", "systems/child.py"]


def test_values_take_the_type_of_their_annotation(workspace, cli):
    fields = "a: int = 0; b: float = 0; c: bool = True; d: str = ''; e: int | None = 1; f: tuple[int, ...] = ()"
    folder = workspace(typed=toy.plugin("typed", train="log(text=repr(self))", fields=fields))
    assert cli("run", "typed:a=3,b=1e-2,c=no,d=007, or 8,e=none,f=2+4", "--track", "dev").code == 0
    assert toy.logged(folder) == [{"text": "Mine(a=3, b=0.01, c=False, d='007, or 8', e=None, f=(2, 4))"}]


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("baselin", 'Did you mean "baseline"?'),
        ("models/mine", "after --models"),
        ("ann:hiden=3", 'Did you mean "hidden"?'),
        ("ann:hidden=1.5", "hidden must be a whole number"),
        ("ann:hidden=0", "hidden must be above 0"),
        ("ann:rate=nan", "rate must be a number"),
        ("ann:activation=sigmoid", "one of logistic, identity, tanh, relu"),
        ("ann:80", "NAME:KEY=VALUE"),
        ("ann:hidden=1,hidden=2", "set twice"),
        ("command", "needs a value for predict"),
    ],
)
def test_a_mistyped_system_stops_the_command_before_any_work(workspace, cli, spec, said):
    folder = workspace()
    outcome = cli("run", "majority", spec)
    assert outcome.code == 1 and said in outcome.err
    assert not (folder / "runs").exists()
