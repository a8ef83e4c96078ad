"""Downloads go to a server on loopback. The licensed corpora are made up, in the layouts that their loaders expect."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest
import tomlkit

import harness
from harness.corpus.following import RECIPES
from tests.corpus.made import read, sentence, table


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """`serve(folder)`: the address of a server of that folder."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(folder):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def recipe(name):
    return tomlkit.parse((RECIPES / f"{name}.toml").read_text())


def cows():
    chance = Random(0)
    languages = {str(writer): chance.choice(["English", "Mandarin", "Spanish", "Other", "21"]) for writer in range(150)}
    return {
        f"csv/{prompt}.F18.csv": table(
            [
                {"": n, "id": writer, "prompt": prompt, "l1 language": languages[writer], "essay": sentence(chance)}
                for n, writer in enumerate(chance.sample(list(languages), size))
            ]
        )
        for prompt, size in (("famous", 100), ("special", 100), ("terrible", 40))
    }


@pytest.fixture
def local_cows(write, serve, tmp_path):
    """The cowsl2h recipe, pinned to made-up files on a local server."""
    own = recipe("cowsl2h")
    own["recipe"]["url"] = serve(write(cows(), tmp_path / "server"))
    own["recipe"]["files"] = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in cows().items()}
    write({"cows.toml": tomlkit.dumps(own)})


@pytest.mark.parametrize("name", ["cowsl2h", "dsl2015"])
def test_downloads_are_pinned_to_the_sources_of_the_real_data(real_task, name):
    own = recipe(name)["recipe"]
    lines = [line.split("\t")[-4:] for line in (real_task(name) / "SOURCES.tsv").read_text().splitlines()[1:]]
    wanted = {"/".join(line[:3]): line[3] for line in lines if not line[2].startswith("submissions/")}
    assert {(own["url"] + file).split("/", 3)[3]: sha for file, sha in own["files"].items()} == wanted


def test_dsl2015_downloads_and_gives_the_winners_published_accuracy(cli, real_task, serve, tmp_path):
    real = real_task("dsl2015")
    assert cli("init", "--recipe", "dsl2015", "--mirror", serve(real / "gold")).code == 0
    assert (tmp_path / "corpus/test-gold.txt").is_file()
    scored = cli("score", real / "runs/mac/mac-lad-close-run3.txt", "--track", "closed-a", "--json")
    assert round(100 * scored.json["runs"][0]["score"], 2) == 95.54


def test_dsl2015_uses_files_that_are_already_there(real_task, tmp_path):
    made = harness.init(tmp_path, recipe="dsl2015", source=real_task("dsl2015"))
    assert ([size.items for size in made.splits], made.remarks) == ([14000, 14000], ())


def test_cowsl2h_downloads_and_is_split_by_writer(cli, local_cows, tmp_path):
    assert cli("init", "task", "--recipe", "cows.toml").code == 0
    task = harness.load_task(tmp_path / "task")
    assert (list(task.declared_labels), task.language) == (["English", "Mandarin", "Spanish"], "es")
    assert set(task.items("test-topic").prompt) == {"terrible"}
    back = read(tmp_path / "task/private/map.csv")
    writers = {name: {row["original_group"] for row in back if row["split"] == name} for name in task.splits}
    assert writers["train"].isdisjoint(writers["test"] | writers["dev"] | writers["test-topic"])
    assert harness.audit(task).leaks == ()


@pytest.mark.parametrize("damage", [lambda file: file.write_text("changed"), lambda file: file.unlink()])
def test_a_failed_download_leaves_no_bad_file_and_can_be_resumed(cli, write, local_cows, tmp_path, damage):
    damage(tmp_path / "server/csv/special.F18.csv")
    failed = cli("init", "task", "--recipe", "cows.toml")
    assert failed.code == 1
    assert "special.F18.csv: the download failed" in failed.err
    assert [path.name for path in (tmp_path / "task").rglob("*") if path.is_file()] == ["famous.F18.csv"]
    write(cows(), tmp_path / "server")
    assert cli("init", "task", "--recipe", "cows.toml").code == 0


def test_a_download_replaces_no_file(cli, write, local_cows, tmp_path):
    write({"corpus/csv/famous.F18.csv": "mine"})
    assert "never replaced" in cli("init", "--recipe", "cows.toml").err
    assert (tmp_path / "corpus/csv/famous.F18.csv").read_text() == "mine"


@pytest.mark.parametrize("given", ["", "my [copy]", "my [copy]/csv"])
def test_a_copy_is_found_near_the_folder_given_and_said_to_differ(cli, write, tmp_path, given):
    write(cows(), tmp_path / "downloads/my [copy]")
    done = cli("init", "task", "--recipe", "cowsl2h", "--from", f"downloads/{given}")
    assert done.code == 0
    assert "not comparable" in done.err


@pytest.mark.parametrize("gold_apart", [True, False])
def test_toefl11(cli, write, tmp_path, gold_apart):
    chance, root = Random(0), tmp_path / "ets/data/text"
    rows = [(f"{n}.txt", f"P{n % 8 + 1}", ["KOR", "ZHO", "ARA"][n % 3], ["low", "high"][n % 2]) for n in range(60)]
    write({f"responses/original/{row[0]}": sentence(chance) for row in rows}, root)
    test = [(*row[:2], row[3]) for row in rows[54:]] if gold_apart else rows[54:]
    indexes = {"index-training.csv": rows[:48], "index-dev.csv": rows[48:54], "index-test.csv": test}
    if gold_apart:
        indexes["index.csv"] = [("Filename", "Prompt", "Language", "Score Level"), *rows]
    write({name: "".join(",".join(row) + "\n" for row in own) for name, own in indexes.items()}, root)
    assert cli("init", "--recipe", "toefl11", "--from", "ets").code == 0
    task = harness.load_task(tmp_path)
    items = task.items("test", gold=True)
    assert list(items.label) == ["KOR", "CHI", "ARA"] * 2
    assert items.text[0] == (root / "responses/original/54.txt").read_text()
    assert list(items) == ["id", "text", "label", "group", "prompt"]
    assert task.data("test").slices["score level"] == ["low", "high"] * 3
    run = harness.write_run(task, items.label, track="test", team="NAI")
    assert (run.name, run.read_text().splitlines()[0]) == ("NAI-closed-1.csv", "54.txt,KOR")


def test_nli2017_without_its_test_set(cli, write, tmp_path):
    for name in ("train", "dev"):
        rows = [f"{name[0]}000{n},P1,P{n},{label}\n" for n, label in enumerate(["HIN", "TEL"])]
        write(
            {
                f"nli/data/labels/{name}/labels.{name}.csv": "test_taker_id,speech_prompt,essay_prompt,L1\n"
                + "".join(rows)
            }
        )
        write({f"nli/data/essays/{name}/original/{name[0]}000{n}.txt": f"Essay {n}." for n in range(2)})
    assert '"test" is left out' in cli("init", "--recipe", "nli2017", "--from", "nli").err
    task = harness.load_task(tmp_path)
    assert list(task.items("dev").text) == ["Essay 0.", "Essay 1."]
    run = harness.write_run(task, ["HIN", "HIN"], track="dev", team="a")
    assert run.read_text() == "test_taker_id,prediction\nd0000,HIN\nd0001,HIN\n"


def test_icnale_keeps_each_writer_together_and_hides_the_region(cli, write, tmp_path):
    chance = Random(0)
    for prefix, region, level in (("WE", "CHN", "B1_1"), ("W", "JPN", "A2_0"), ("WE", "ENS", "XX_1")):
        names = [f"{prefix}_{region}_{topic}_{n:03}_{level}.txt" for topic in ("PTJ0", "SMK0") for n in range(16)]
        write({f"icnale/{region}/{name}": "\ufeff" + sentence(chance) for name in names})
    made = cli("init", "--recipe", "icnale", "--from", "icnale", "--json").json
    assert [(size["items"], size["groups"]) for size in made["splits"]] == [(72, 36), (12, 6), (12, 6)]
    items = harness.load_task(tmp_path).items("train")
    assert (set(items.label), set(items.topic)) == ({"CHN", "ENS", "JPN"}, {"PTJ0", "SMK0"})
    assert not items.text.str.contains("\ufeff").any()
    assert harness.audit(tmp_path).findings == ()


def test_inli(cli, write, tmp_path):
    item = "<author><documents><document>{}</document></documents></author>"
    write({f"inli/train/{label}/{n}a-f.xml": item.format(f"Text {n}") for n, label in enumerate(["BE", "TA"])})
    write({"inli/test/7c-e.xml": item.format("Other"), "inli/test-gold.tsv": "7c-e.xml\tTA\n"})
    assert cli("init", "--recipe", "inli", "--from", "inli").code == 0
    task = harness.load_task(tmp_path)
    assert task.items("train")[["text", "label"]].to_numpy().tolist() == [["Text 0", "BE"], ["Text 1", "TA"]]
    assert harness.write_run(task, ["BE"], team="a").read_text() == "7c-e.xml\tBE\n"


@pytest.mark.parametrize("name", ["toefl11", "nli2017", "icnale", "inli"])
def test_a_licensed_recipe_without_a_copy_says_where_to_put_one(cli, tmp_path, name):
    assert "Put your copy of the corpus in corpus" in cli("init", "--recipe", name).err
    task = harness.load_task(next(tmp_path.glob("*.toml")))
    assert all(split.path.startswith("corpus") for split in task.splits.values())


def test_a_wrong_name_or_folder_is_named(cli, tmp_path):
    assert 'Did you mean "toefl11"?' in cli("init", "--recipe", "toefl").err
    assert "index-training.csv" in cli("init", "--recipe", "toefl11", "--from", ".").err
    assert list(tmp_path.iterdir()) == []
