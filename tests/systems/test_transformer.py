"""`transformer` and `stack`'s encoder view, on a tiny encoder with random weights."""

import json
import pickle
import random
import shutil

import numpy as np
import pandas as pd
import pytest

import harness

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from harness_systems._encoder import Encoder  # noqa: E402

WORDS = [f"w{n}" for n in range(20)]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "red", "blue", *WORDS]
    transformers.BertTokenizer({token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        config = transformers.BertConfig(vocab_size=len(tokens), max_position_embeddings=18, **sizes)
        transformers.BertModel(config).save_pretrained(folder)
    return folder


def items(texts, labels=None):
    return pd.DataFrame({"text": texts, "label": labels, "group": range(len(texts))})


def colours(size, seed):
    generator = random.Random(seed)
    labels = generator.choices(["red", "blue"], k=size)
    return items([" ".join(generator.sample([label, *generator.sample(WORDS, 3)], 4)) for label in labels], labels)


@pytest.fixture(scope="module")
def tuned(tiny):
    return harness.Context().train(f"transformer:model={tiny},learning_rate=0.005,epochs=5", colours(160, 0))


def test_fine_tuning_changes_the_encoder_and_learns(tiny, tuned):
    test = colours(40, 1)
    assert tuned.predict(test) == list(test.label)
    before, after = (encoder.vectors(["red w1"], "cpu", 1) for encoder in (Encoder.load(str(tiny), 256), tuned.encoder))
    assert (before - after).abs().max() > 0.3


def test_training_that_learns_nothing_says_so(tiny, recwarn):
    spec, table = f"transformer:model={tiny},learning_rate=0.005,epochs=5", colours(160, 0)
    harness.Context().train(spec, table)
    assert not [warning for warning in recwarn if "next to nothing" in str(warning.message)]
    with pytest.warns(UserWarning, match="next to nothing"):
        harness.Context().train(spec, table.assign(text="w1"))


@pytest.mark.parametrize("length", [0, 1, 14, 15, 500])
def test_windows_hold_every_token_once_and_fit_the_model(tiny, length):
    encoder, text = Encoder.load(str(tiny), 256), " ".join(random.Random(0).choices(WORDS, k=length))
    (windows,) = encoder.windows([text])
    assert all(window[0] == 2 and window[-1] == 3 and len(window) <= 16 for window in windows)
    assert " ".join(encoder.tokeniser.convert_ids_to_tokens([t for window in windows for t in window[1:-1]])) == text
    assert len(windows) == max(1, np.ceil(length / 14))


def test_the_end_of_a_long_text_counts(tuned):
    start = "red w1 w2 w3 " * 4
    assert tuned.predict(items([start, start + "blue w4 w5 w6 " * 100])) == ["red", "blue"]


def test_padding_does_not_change_a_windows_state(tiny):
    encoder = Encoder.load(str(tiny), 256)
    short, long = (windows[0] for windows in encoder.windows(["red", "w1 w2 w3 w4 w5"]))
    expected = encoder.network(torch.tensor([short])).last_hidden_state.mean(dim=1)[0]
    assert torch.allclose(encoder.pooled([short, long])[0], expected, atol=1e-5)


def test_a_prediction_depends_on_neither_batch_nor_pickling(tuned):
    test = items(["", "\ud83d 中", "red w3", "blue " * 90])
    together = tuned.predict_proba(test).to_numpy()
    assert together.sum(axis=1) == pytest.approx(1)
    assert pickle.loads(pickle.dumps(tuned)).predict_proba(test[2:3]).to_numpy() == pytest.approx(
        together[2:3], abs=1e-6
    )


def test_the_seed_fixes_the_result(tiny):
    table = colours(40, 0)
    first, again, other = (
        harness.Context(seed=seed).train(f"transformer:model={tiny}", table).predict_proba(table) for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("solver", ["exact", "stochastic"])
def test_stack_uses_a_frozen_encoder(tiny, solver):
    # Only the encoder's tokeniser knows that "RÉD" and "BLÚÉ" are words that it has seen.
    test = colours(200, 1)
    test["text"] = test.text.str.replace("red", "RÉD").str.replace("blue", "BLÚÉ")

    def accuracy(system):
        model = pickle.loads(pickle.dumps(harness.Context().train(system, colours(120, 0))))
        return np.mean(model.predict(test) == test.label)

    assert accuracy(f"stack:encoder={tiny},solver={solver}") > accuracy(f"stack:solver={solver}") + 0.1


def test_stack_encodes_a_text_once_until_the_weights_change(tiny, tmp_path, monkeypatch):
    folder, table, encoded, vectors = shutil.copytree(tiny, tmp_path / "copy"), colours(10, 0), [], Encoder.vectors
    monkeypatch.setattr(
        Encoder, "vectors", lambda *given, **named: encoded.append(len(given[1])) or vectors(*given, **named)
    )
    for size in (6, 10):
        harness.Context().train(f"stack:encoder={folder}", table[:size])
    transformers.BertModel(transformers.AutoConfig.from_pretrained(folder)).save_pretrained(folder)
    harness.Context().train(f"stack:encoder={folder}", table)
    assert encoded == [6, 4, 10]


def test_runs_say_that_they_used_outside_data(tiny, cli, write):
    files = {f"{name}.csv": colours(20, 0).to_csv(columns=["text", "label"], index=False) for name in ("train", "dev")}
    folder = write(files | {"task.toml": 'title = "T"\n[splits]\ntrain.path = "train.csv"\ndev.path = "dev.csv"\n'})
    runs = cli("run", f"transformer:model={tiny}", f"stack:encoder={tiny}", "--json").json["runs"]
    assert [json.loads((folder / f"{run['file']}.record.json").read_text())["outside_data"] for run in runs] == [
        True
    ] * 2


@pytest.mark.parametrize(
    ("language", "name"),
    [("en", "distilroberta"), ("en-GB", "distilroberta"), ("es", "multilingual"), (None, "multilingual")],
)
def test_the_default_model_suits_the_language(tiny, monkeypatch, language, name):
    asked, load = [], Encoder.load
    monkeypatch.setattr(Encoder, "load", lambda name, window: asked.append(name) or load(str(tiny), window))
    harness.Context(language=language).train("transformer:epochs=1", colours(4, 0))
    assert name in asked[0]


def test_what_cannot_be_loaded_is_explained(tiny, tmp_path):
    def refused(system, message):
        with pytest.raises(harness.HarnessError, match=message):
            harness.Context().train(system, colours(4, 0))

    refused(f"transformer:model={tmp_path}", "cannot load the encoder")
    refused(f"transformer:model={tiny},device=abacus", "abacus")
    refused(f"transformer:model={tiny},window=2", "8 tokens or more")
    transformers.AutoModel.from_pretrained(tiny).save_pretrained(tmp_path)
    refused(f"stack:encoder={tmp_path}", "no tokeniser")
