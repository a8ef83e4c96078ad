"""A run that can mean only one thing gives the clean file's predictions."""

import csv
import gzip
import io
import json

import pandas as pd
import pytest

from tests.submission.field import GOLD, IDS, SAID, TEXTS, by_position, read, run_file, table, tarred, with_ids, zipped

CLEAN = run_file()
FRAME = pd.DataFrame({"id": IDS, "label": SAID})
FULL = {"BE": "Bengali", "HI": "Hindi", "TA": "Tamil"}


def workbook(*frames, **options):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for number, frame in enumerate(frames):
            frame.to_excel(writer, sheet_name=f"s{number}", index=False, **options)
    return buffer.getvalue()


WITH_IDS = {
    "clean": CLEAN,
    "no header": table(IDS, SAID),
    "another header": table(IDS, SAID, header="ID,Prediction"),
    "a header of unknown words": table(IDS, SAID, header="essay no.,Muttersprache"),
    "a # header": table(IDS, SAID, header="#id\tcorrectLabel", sep="\t"),
    "spaces for tabs": table(IDS, SAID, sep=" "),
    "spaces and tabs": table(IDS[:6], SAID[:6], sep="  ") + table(IDS[6:], SAID[6:], sep="\t"),
    "rows in another order": table(IDS[::-1], SAID[::-1]),
    "swapped columns": table(SAID, IDS),
    "swapped columns under the usual header": table(SAID, IDS, header="id,label"),
    "a pandas index": FRAME.to_csv(),
    "a pandas index and no header": FRAME.to_csv(header=False),
    "a shuffled pandas index": FRAME.sample(frac=1, random_state=0).to_csv(),
    "pandas' numbers for a header": table(IDS, SAID, header="0,1"),
    "R's row names": table(range(1, 13), IDS, SAID, GOLD, header="id\tpred\tgold", sep="\t"),
    "gold beside the prediction": table(IDS, GOLD, SAID, header="id,label,prediction"),
    "gold after the prediction": table(IDS, SAID, GOLD, header="id,label,true_label"),
    "gold under another name": table(IDS, GOLD, SAID, header="id,L1,y_pred"),
    "a guess beside the gold": table(IDS, GOLD, SAID, header="id,label,guess"),
    "the system's name": table(IDS, SAID, ["bert"] * 12, ["svm"] * 12, header="id,label,predictor,model"),
    "a prediction called an id": table(IDS, GOLD, SAID, header="id,label,pred_label_id"),
    "an id of the prediction": table(IDS, SAID, range(100, 112), header="id,label,prediction_id"),
    "the label's number too": table(IDS, SAID, map(list(FULL).index, SAID), header="id,label,label_id"),
    "reasons": table(IDS, SAID, [f"{x} for {n} reasons" for n, x in enumerate(SAID)], header="id,label,why"),
    "a time": table(IDS, SAID, [n * 1.5 for n in range(12)], header="id,label,pred_time"),
    "PAN's colons": table(IDS, SAID, sep=":::"),
    "JSON split, indexed by id": FRAME[::-1].set_index("id").to_json(orient="split"),
    "JSON lists beside the gold and the classes": json.dumps(
        {"ids": IDS[::-1], "gold": GOLD[::-1], "predictions": SAID[::-1], "classes": list(FULL)}
    ),
    "a confidence": table(IDS, SAID, [n / 13 for n in range(12)], header="id,label,pred_prob"),
    "the whole test file": pd.DataFrame({"id": IDS, "text": TEXTS, "label": SAID}).to_csv(index=False),
    "texts with bare commas": table(IDS, [text.replace('"', "") + ", x" * n for n, text in enumerate(TEXTS)], SAID)
    .replace(", x", ",")
    .encode(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CRCRLF": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 3).replace("TA\n", "TA\r", 1),
    "no final newline": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "Excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "all quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": table(IDS, TEXTS, SAID, sep="\t").encode("cp1252"),
    "a title row": "Our best run\n\n" + CLEAN,
    "a padded title row": "Our best run,\n,\n" + CLEAN,
    "empty rows": CLEAN.replace("TA\n", "TA\n\n,\n"),
    "xlsx": workbook(FRAME),
    "xlsx, below a gap and after a sheet of notes": workbook(pd.DataFrame({"notes": ["hello"]}), FRAME, startrow=2),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    **{f"JSON {shape}": FRAME.to_json(orient=shape) for shape in ("records", "columns", "index", "split", "values")},
    "JSON by id": json.dumps(dict(zip(IDS, SAID, strict=True))),
    "JSON lists": json.dumps({"id": IDS, "label": SAID}),
    "JSON under a key": json.dumps({"team": "x", "predictions": FRAME.to_dict("records")}),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip of a folder from a Mac": zipped({"r/a/run.csv": CLEAN, "__MACOSX/r/._run.csv": b"\0\5", "r/.DS_Store": b"\0"}),
    "tar.gz": tarred({"./run.csv": CLEAN, "._run.csv": b"\0"}),
    "zip in a tar.xz": tarred({"a.zip": zipped({"run.csv": CLEAN})}, "w:xz"),
}
BY_POSITION = {
    "one label a line": table(SAID),
    "a header": table(SAID, header="label"),
    "a header of an unknown word": table(SAID, header="Muttersprache"),
    "pandas' header": table(SAID, header="0"),
    "a pandas Series": pd.Series(SAID).to_csv(),
    "R's row names": table(range(1, 13), SAID, header='"","x"'),
    "a shuffled pandas Series": pd.Series(SAID).sample(frac=1, random_state=0).to_csv(),
    "blank lines after the last item": table(SAID) + "\n \n",
    "a JSON list": json.dumps(SAID),
    "quoted labels": table(map(json.dumps, SAID)),
    "texts with bare quotes": table(TEXTS, SAID, sep="\t"),
    "texts in quoted TSV": pd.DataFrame([TEXTS, SAID]).T.to_csv(sep="\t", index=False, header=False),
    "texts with newlines": pd.DataFrame({"t": [t.replace(" ", "\n", 1) for t in TEXTS], "l": SAID}).to_csv(index=False),
    "tabs inside texts": table([t.replace(" ", "\t", n % 3) for n, t in enumerate(TEXTS)], SAID, sep="\t"),
    "texts spaced differently": table([t.replace(",", " ,  ").lower() for t in TEXTS], SAID, sep="\t"),
    "a space before the label": table(TEXTS, SAID, sep=" "),
    "the label first": table(SAID, TEXTS, sep="\t"),
    "empty rows among texts": table(TEXTS, SAID, sep="\t", end="\n\n"),
}


@pytest.mark.parametrize("kind", WITH_IDS)
def test_a_run_with_ids_is_read_however_it_was_saved(write, kind):
    assert read(write(with_ids() | {"run.csv": WITH_IDS[kind]})) == (SAID, {})


@pytest.mark.parametrize("kind", BY_POSITION)
def test_a_run_without_ids_is_read_however_it_was_saved(write, kind):
    assert read(write(by_position() | {"run.csv": BY_POSITION[kind]})) == (SAID, {})


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (run_file([label.lower() for label in SAID]), "label-spelling"),
        (run_file([FULL[label] for label in SAID]), "label-spelling"),
        (table(range(12), SAID), "id-spelling"),
        (table([f"{n}.0" for n in range(12)], SAID), "id-spelling"),
        (table([f"{key}.txt" for key in IDS], SAID), "id-spelling"),
        (table(SAID), "by-position"),
        (table(IDS, ["#NAME?", *TEXTS[1:]], SAID, sep="\t"), "edited-text"),
    ],
)
def test_what_was_adjusted_is_noted(write, content, note):
    labels, problems = read(write(with_ids() | {"run.csv": content}))
    assert (labels, list(problems), problems[note].severity) == (SAID, [note], "note")


def test_ids_are_joined_as_strings_in_any_order(write):
    ids = list(map(str, range(12)))
    rows = sorted(zip(ids, SAID, strict=True))
    assert read(write(with_ids(ids=ids) | {"run.csv": table(*zip(*rows, strict=True))})) == (SAID, {})


def test_a_pandas_index_is_not_taken_for_ids_that_are_also_numbers(write):
    ids = [str(n * 5 % 12) for n in range(12)]
    assert read(write(with_ids(ids=ids) | {"run.csv": table(range(12), ids, SAID)})) == (SAID, {})


@pytest.mark.parametrize("first", [0, 1])
def test_the_column_headed_id_beats_a_shuffled_pandas_index(write, first):
    ids = [str(first + n * 5 % 12) for n in range(12)]
    content = pd.DataFrame({"id": ids, "label": SAID}).sort_values("id").to_csv()
    assert read(write(with_ids(ids=ids) | {"run.csv": content})) == (SAID, {})


def test_rs_row_names_are_the_ids_where_those_count_the_rows_too(write):
    files = with_ids(ids=[f"{n:03d}" for n in range(1, 13)]) | {"run.csv": table(range(1, 13), SAID, header=",x")}
    assert read(write(files))[0] == SAID


def test_an_undeclared_id_column_still_joins_a_shuffled_run(write):
    files = with_ids() | {"run.csv": table(IDS[::-1], SAID[::-1], header="doc,label")}
    files["test.tsv"] = files["test.tsv"].replace("id\t", "doc\t", 1)
    assert read(write(files)) == (SAID, {})


@pytest.mark.parametrize(
    ("declared", "written"),
    [
        (["NA", "None", "null"], None),
        (["nan", "2", "2.1"], None),
        (["1.1", "1.10", "x"], None),
        (["a", "A", "b"], None),
        (["label", "id", "#tag"], None),
        (["very good", "good", "bad, really"], None),
        (["BM", "MZ", "ID3"], None),
        (["0", "1", "-1"], ["0.0", "1.0", "-1.0"]),
        (["es-AR", "es-ES", "pt BR"], ["ES_AR", "es es", "PT-br"]),
        (["C", "C++", "C#"], ["c", "c++", "c#"]),
    ],
)
@pytest.mark.parametrize("layout", ["ids", "lines"])
def test_labels_are_strings_like_any_other(write, declared, written, layout):
    said = [(written or declared)[n % 3] for n in range(12)]
    labels, gold = f"labels = {json.dumps(declared)}\n", declared[::-1] * 4
    if layout == "ids":
        files = with_ids(gold=gold, labels=labels) | {"run.csv": table(IDS, said, sep="\t")}
    else:
        files = by_position(gold=gold, labels=labels, data='comment = "#"\n') | {"run.csv": table(said)}
    assert read(write(files))[0] == declared * 4


@pytest.mark.parametrize(
    ("declared", "values"), [(["false", "true"], [False, True]), (["0", "1"], [0, 1]), (["0", "1"], [False, True])]
)
def test_json_values_match_the_only_label_that_fits(write, declared, values):
    files = with_ids(gold=declared * 6, labels=f"labels = {json.dumps(declared)}\n")
    files["run.csv"] = json.dumps([{"id": key, "label": values[n % 2]} for n, key in enumerate(IDS)])
    assert read(write(files))[0] == declared * 6


def test_the_count_of_rows_shows_that_a_label_called_label_is_a_header(write):
    said = ["label", "other"] * 6
    files = by_position(gold=said, labels="") | {"run.csv": table(said, header="label")}
    assert read(write(files)) == (said, {})


def test_comments_are_skipped_and_a_text_that_starts_like_one_is_kept(write):
    files = by_position(data='comment = "#"\n') | {"run.csv": "# our run\n" + table(TEXTS, SAID, sep="\t") + "# end\n"}
    assert read(write(files)) == (SAID, {})


TWO_COLUMNS = {
    "task.toml": '[data]\ncolumns = ["id", "a", "b"]\n[splits]\ntest.path = "test.csv"\n'
    '[tracks]\na = { split = "test", label = "a" }\nb = { split = "test", label = "b" }\n',
    "test.csv": table(IDS, GOLD, GOLD[::-1]),
}


@pytest.mark.parametrize(
    "content",
    [
        table(IDS, ["XXX"] * 12, SAID),
        table(IDS, GOLD, SAID),
        table(IDS, SAID, GOLD, header="id,b,a"),
        table(IDS, GOLD, SAID, header="id,a_pred,b"),
        table(IDS, GOLD, SAID, header="id,a_pred,b_pred"),
    ],
)
def test_only_the_tracks_own_column_is_read(write, content):
    assert read(write(TWO_COLUMNS | {"run.csv": content}), track="b") == (SAID, {})


@pytest.mark.parametrize(
    "content", [table(IDS, ["XXX"] * 12, SAID), *(table(IDS, SAID, header=f"id,{name}") for name in ("b", "b_pred"))]
)
def test_another_tracks_column_is_never_scored_in_place_of_the_tracks_own(write, content):
    assert read(write(TWO_COLUMNS | {"run.csv": content}), track="a")[0] is None
