from itertools import product
from random import Random

import pytest

import harness
from harness.corpus.duplicates import near_pairs
from tests.corpus.made import LABELS, essays, sentence, table

TASK = """
[data]
group = "author"
slices = ["prompt"]
{data}
[splits]
train.path = "train.csv"
test = {{ path = "test.csv" {test} }}
"""


@pytest.fixture
def train():
    return essays(90, seed=1)


@pytest.fixture
def held():
    return essays(60, seed=2, first=1000)


@pytest.fixture
def audited(write, train, held):
    """The findings on the two fixtures as they are now, by name."""

    def run(data="", test=""):
        files = {"task.toml": TASK.format(data=data, test=test), "train.csv": table(train), "test.csv": table(held)}
        return {finding.name: finding for finding in harness.audit(write(files)).findings}

    return run


def test_clean_data_has_no_finding(audited):
    assert audited() == {}


def test_clean_data_of_any_size_and_balance_has_no_leak(audited, train, held):
    for seed, (authors, weights, each) in enumerate(product([6, 25, 150], [None, [20, 3, 1]], [1, 3])):
        train[:] = essays(3 * authors, seed=seed, each=each, weights=weights)
        held[:] = essays(authors, seed=100 + seed, first=1000, each=each, weights=weights)
        held.sort(key=lambda row: row["author"])  # an author's texts side by side are no leak
        assert [name for name, found in audited().items() if found.severity == "leak"] == []


@pytest.mark.parametrize(
    "spell",
    [
        lambda label, n: f"{label}_{n}",
        lambda label, n: f"W_{label[:3].upper()}_P1_{n}.txt",
        lambda label, n: f"{n}{label.lower()}",
        lambda label, n: f"essay{label}{n}",
        lambda label, n: f"{label}-{n}" if label == "Korean" else str(n),
    ],
)
def test_an_id_that_spells_the_label_is_a_leak(audited, held, spell):
    for number, row in enumerate(held):
        row["id"] = spell(row["label"], number)
    assert list(audited()) == ["spells:test:id"]


def test_a_numeric_label_inside_an_id_is_a_leak(audited, train, held):
    for row in train + held:
        row["label"] = str(LABELS.index(row["label"]))
    for number, row in enumerate(held):
        row["id"] = f"1_{number + 5}_{row['label']}"
    assert list(audited()) == ["spells:test:id"]


def test_a_label_left_in_the_texts_is_a_leak_but_a_few_mentions_are_not(audited, held):
    for row in held[:30]:
        row["text"] += f" I am {row['label']}."
    assert audited() == {}
    for row in held[30:]:
        row["text"] = f"__label__{row['label']} {row['text']}"
    assert list(audited()) == ["spells:test:text"]


def test_a_slice_that_recodes_the_label_is_a_leak_until_it_is_private(audited, held):
    for row in held:
        row["prompt"] = {"Hindi": "Delhi", "Korean": "Seoul", "Polish": "Warsaw"}[row["label"]]
    assert list(audited()) == ["spells:test:prompt"]
    assert audited('private = ["prompt"]') == {}


def test_an_undeclared_column_is_not_released_and_no_leak(audited, held):
    for row in held:
        row["native"] = row["label"]
    assert audited() == {}


@pytest.mark.parametrize(
    "key", [lambda row: row["label"], lambda row: row["label"] == "Polish"], ids=["all classes", "one appended"]
)
def test_rows_sorted_by_label_are_a_leak(audited, held, key):
    held.sort(key=key)
    assert list(audited()) == ["sorted:test:rows"]


def test_many_small_classes_in_order_are_a_leak(audited, held):
    for number, row in enumerate(held):
        row.update(label=f"class {number // 3}", author=f"b{number * 37 % 127}", id=f"t{number * 53 % 127}")
    held[0], held[70] = held[70], held[0]
    assert "sorted:test:rows" in audited()


def test_classes_dealt_in_turn_are_a_leak(audited, held):
    numbers = Random(0).sample(range(5000, 6000), len(held))
    for position, (number, row) in enumerate(zip(numbers, held, strict=True)):
        row.update(label=LABELS[position % 3], author=f"b{number}", id=f"t{number}")
    assert "every 3 items" in audited()["cycles:test:rows"].message


@pytest.mark.parametrize("column", ["id", "author"])
def test_names_numbered_class_by_class_are_a_leak_though_the_rows_are_shuffled(audited, held, column):
    numbers = {}
    for row in sorted(held, key=lambda row: row["label"]):
        row[column] = numbers.setdefault(row[column], f"n{len(numbers) + 1}")
    assert list(audited()) == [f"sorted:test:{column}"]


def test_a_code_in_the_ids_that_train_explains_is_a_leak(audited, train, held):
    for row in train + held:
        row["id"] += "-" + "xyz"[LABELS.index(row["label"])]
    assert list(audited()) == ["predicts:test:id"]


def test_a_slice_value_that_gives_away_one_class_is_a_leak(audited, train, held):
    for row in train + held:
        if row["label"] == "Korean" and row["prompt"] != "city":
            row["prompt"] = "forum"
    assert list(audited()) == ["predicts:test:prompt"]


@pytest.mark.parametrize("spell", [str, str.upper])
def test_one_author_in_train_and_test_is_a_leak(audited, train, held, spell):
    held[5].update(author=spell(train[0]["author"]), label=train[0]["label"])
    found = audited()
    assert list(found) == ["predicts:test:author"]
    assert found["predicts:test:author"].count == 1
    assert held[5]["author"] in found["predicts:test:author"].message


def test_a_shared_author_is_a_note_when_the_column_is_private(audited, train, held):
    held[5].update(author=train[0]["author"], label=train[0]["label"])
    assert {n: f.severity for n, f in audited('private = ["author"]').items()} == {"shared-group:test:train": "note"}


def test_a_shared_author_is_a_note_when_no_group_is_declared(write, train, held):
    held[5]["author"] = train[0]["author"]
    task = '[splits]\ntrain.path = "train.csv"\ntest.path = "test.csv"'
    result = harness.audit(write({"task.toml": task, "train.csv": table(train), "test.csv": table(held)}))
    assert [finding.name for finding in result.findings] == ["shared-group:test:train"]


def test_shared_groups_that_say_nothing_of_the_label_are_a_note(audited, train, held):
    chance = Random(0)
    for row in train + held:
        row["author"] = f"thread{chance.randrange(30)}"
    assert {name: found.severity for name, found in audited().items()} == {"shared-group:test:train": "note"}


def test_a_public_split_has_nothing_to_leak(audited, held):
    held.sort(key=lambda row: row["label"])
    assert audited(test=", public = true") == {}


def test_copied_texts_are_a_note_when_few_and_a_leak_when_many(audited, train, held):
    def copy(rows):
        for own, row in zip(held, train[:rows], strict=False):
            own.update(text=row["text"].replace(" ", "  "), label=row["label"])

    copy(2)
    assert {name: found.count for name, found in audited().items()} == {"identical-text:test:train": 2}
    copy(30)
    assert audited()["predicts:test:text"].count == 30


def test_near_identical_texts_are_found_in_any_script(audited, train, held):
    chinese = "".join(chr(0x4E00 + n * 7) for n in range(80))
    train[1]["text"], held[1]["text"] = chinese, chinese[:40] + "口" + chinese[41:]
    held[2]["text"] = train[2]["text"].upper() + "!"
    held[3]["text"] = train[3]["text"] + " thanks"
    held[4]["text"] = train[4]["text"][:30] + held[4]["text"]
    assert {name: found.count for name, found in audited().items()} == {"similar-text:test:train": 3}


def test_near_pairs_are_those_of_a_comparison_of_all_pairs():
    chance = Random(0)
    first = [sentence(chance, 40) for _ in range(80)]
    second = [" ".join(w if chance.random() > n / 200 else "zzz" for w in t.split()) for n, t in enumerate(first)]
    sets = [{t[at : at + 5] for at in range(len(t) - 4)} for t in (text.replace(" ", "") for text in first + second)]
    jaccard = {(a, b): len(sets[a] & sets[b]) / len(sets[a] | sets[b]) for a in range(80) for b in range(80, 160)}
    found = set(near_pairs(first + second, [0] * 80 + [1] * 80))
    sure = {pair for pair, value in jaccard.items() if value >= 0.8}
    assert len(sure) > 5
    assert sure <= found <= {pair for pair, value in jaccard.items() if value >= 0.7}


def test_one_template_throughout_gives_a_few_pairs_for_each_text():
    texts = [f"this message was removed by a moderator of the forum, case {n}" for n in range(2000)]
    pairs = near_pairs(texts, [n % 2 for n in range(2000)])
    assert len({row for pair in pairs for row in pair}) == 2000
    assert len(pairs) <= 2000


def test_faults_of_items_and_classes_are_all_reported_at_once(audited, train, held):
    held[:] = [row for row in held if row["label"] != "Polish"]
    held[7]["id"] = held[2]["id"]
    held[3]["id"] = train[0]["id"]
    train[4]["text"] = " "
    train[5]["label"] = ""
    found = audited()
    assert {name: finding.severity for name, finding in found.items()} == {
        "repeated-id:test": "error",
        "bad-gold:train:label": "error",
        "empty-text:train": "note",
        "missing-class:test:label": "note",
        "shared-id:test:train": "note",
    }
    assert "test.csv:4, test.csv:9" in found["repeated-id:test"].message
    assert "train.csv:6" in found["empty-text:train"].message
    assert "Polish" in found["missing-class:test:label"].message


def test_a_blind_split_is_said_to_be_unchecked(audited, held):
    for row in held:
        del row["label"]
    assert list(audited()) == ["no-gold:test"]


def test_a_leak_fails_the_command_until_it_is_accepted_by_name(cli, audited, held):
    held.sort(key=lambda row: row["label"])
    audited()
    refused = cli("audit")
    assert (refused.code, refused.out[:22]) == (1, "leak sorted:test:rows:")
    assert cli("audit", "--json").json["findings"][0]["name"] == "sorted:test:rows"
    assert cli("audit", "--accept", "sorted:test:rows").code == 0
    misspelt = cli("audit", "--accept", "sorted:test:row")
    assert misspelt.code == 1
    assert 'Did you mean "sorted:test:rows"?' in misspelt.err


def test_cowsl2h_has_no_finding(real_task):
    assert harness.audit(real_task("cowsl2h")).findings == ()


def test_lang8_has_four_identical_texts_and_no_leak(real_task):
    result = harness.audit(real_task("lang8"))
    assert result.to_dataframe().set_index("name")["count"]["identical-text:dev:train"] == 4
    assert result.leaks == result.errors == ()


def test_a_part_of_an_id_that_is_the_label_under_another_name_is_a_leak(audited, held):
    for row, number in zip(held, Random(0).sample(range(10_000, 99_999), len(held)), strict=True):
        row["id"] = f"{number}_{'xyz'[LABELS.index(row['label'])] * 3}"
    assert "spells:test:id" in audited()


@pytest.mark.parametrize("columns", [["id", "label", "text"], ["label", "text"]])
def test_a_split_of_one_classs_items_leaks_that_class_until_it_is_withheld(write, train, held, columns):
    def nested(rows):
        task = TASK.format(data="", test="") + 'second.path = "second.csv"\n'
        files = {"task.toml": task, "train.csv": table(train), "test.csv": table(held)}
        relabelled = [row | {"label": Random(row["text"]).choice(LABELS)} for row in rows]
        return write(files | {"second.csv": table(relabelled, columns)})

    assert harness.audit(nested(held[::3])).leaks == ()
    folder = nested([row for row in held if row["label"] == "Hindi"])
    assert [leak.name for leak in harness.audit(folder).leaks] == ["selects:test:second"]
    with pytest.raises(harness.HarnessError, match="--withhold"):
        harness.export_kit(folder, folder / "kit")
    assert harness.export_kit(folder, folder / "kit", withhold=["second"]).is_dir()
