"""A run that is wrong or ambiguous is invalid, with the line, the cause and the fix."""

import json

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.submission.field import GOLD, IDS, SAID, TEXTS, by_position, read, run_file, table, with_ids, zipped
from tests.submission.test_reading import BY_POSITION, WITH_IDS, workbook

LENIENT = '[submission]\nmissing = "wrong"\nunknown = "wrong"\n'
NUMBERS = [str(n % 3) for n in range(12)]
SAID_NUMBERS = [["BE", "HI", "TA"].index(label) for label in SAID]


def swap(values, at, value):
    return [*values[:at], value, *values[at + 1 :]]


def test_one_pass_reports_each_kind_with_its_count_and_lines(write):
    content = table([*IDS[2:], "x1", IDS[5]], swap(SAID, 2, "Hindy"), header="id,label")
    labels, problems = read(write(with_ids() | {"run.csv": content}))
    assert labels is None
    assert {kind: (problem.count, problem.line) for kind, problem in problems.items()} == {
        "missing-id": (2, None),
        "extra-id": (1, 12),
        "duplicate-id": (1, 13),
        "unknown-label": (1, 4),
    }
    assert '"00005" (lines 5 and 13)' in problems["duplicate-id"].message
    assert '"00000", "00001"' in problems["missing-id"].message
    assert 'unknown label "Hindy". Did you mean "Hindi"?' in problems["unknown-label"].message


@pytest.mark.parametrize("rules", ["", LENIENT])
@pytest.mark.parametrize(
    ("content", "kind", "words"),
    [
        (run_file(NUMBERS), "unknown-label", "class numbers"),
        (run_file([n / 13 for n in range(12)]), "unknown-label", "probabilities"),
        (table(IDS, GOLD, NUMBERS, header="id,label,prediction"), "unknown-label", "class numbers"),
        (table(IDS, GOLD, NUMBERS, header="id,label,output"), "unknown-label", "class numbers"),
        (table(IDS, GOLD, [""] * 12, header="id,label,prediction"), "missing-label", "12 rows"),
        (table(IDS[1:], GOLD[1:], [""] * 11, header="id,label,prediction"), "missing-label", "11 rows"),
        (table(["1.1E+18"] * 12, SAID), "extra-id", "1.1E+18"),
        ("99,MAYBE\n" + table(IDS, SAID), "extra-id", "99"),
        (table(IDS, GOLD, SAID), "ambiguous-column", "header"),
        (table(IDS, GOLD, SAID, header="id,label,svm"), "ambiguous-column", "header"),
        (table(IDS, GOLD, SAID_NUMBERS), "ambiguous-column", "header"),
        (table(IDS, GOLD, SAID_NUMBERS, header="id,label,label_id"), "ambiguous-column", "label_id"),
        (table(IDS, GOLD, [f"LABEL_{n}" for n in SAID_NUMBERS], header="id,label,bert"), "ambiguous-column", "bert"),
        (table(IDS, GOLD, [f"It is {x}." for x in SAID], header="id,label,llm"), "ambiguous-column", "llm"),
        (table(IDS, GOLD, SAID_NUMBERS, header="id,label,pred_id"), "unknown-label", "class numbers"),
        (table(IDS, GOLD, header="id,gold"), "no-label-column", "no column"),
        (workbook(*(pd.DataFrame({"id": IDS, "label": c}) for c in (GOLD, SAID))), "ambiguous-column", "Keep one"),
        (table([f"other-{n}" for n in range(12)], SAID), "extra-id", "other-0"),
        (table(range(100, 112), SAID), "extra-id", "100"),
        (table(IDS, TEXTS[1:] + TEXTS[:1], SAID, sep="\t"), "text-mismatch", "part"),
        (json.dumps(dict(zip(IDS, SAID, strict=True)))[:-1] + ', "00003": "TA"}', "duplicate-id", "00003"),
        ('{"id": "00000", "label": "HI"}\n{"id": oops}\n', "unreadable", "not valid JSON"),
        (run_file(swap(SAID, 3, "BE,HI")), "malformed-row", "more than 2 cells"),
        ("", "unreadable", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), "unreadable", "an image"),
        (zipped({"run.csv": run_file()})[:-30], "unreadable", "truncated"),
    ],
)
def test_no_policy_lets_a_wrong_file_score(write, rules, content, kind, words):
    labels, problems = read(write(with_ids(rules) | {"run.csv": content}))
    assert labels is None
    assert words in problems[kind].message


def test_a_header_alone_is_invalid_even_where_rows_may_be_missing(write):
    assert read(write(with_ids(LENIENT) | {"run.csv": "id,label\n"}))[0] is None


def test_a_directory_without_runs_is_invalid(write):
    labels, problems = read(write(with_ids() | {"run.csv/notes.md": "Hello."}))
    assert labels is None
    assert "directory" in problems["not-a-run"].message


@pytest.mark.parametrize(("declared", "value"), [(["0", "1"], "-1"), (["aa", "AA"], "Aa"), (["a.b", "c"], "ab")])
def test_a_label_is_never_folded_into_a_different_one(write, declared, value):
    files = with_ids(gold=declared * 6, labels=f"labels = {json.dumps(declared)}\n")
    labels, problems = read(write(files | {"run.csv": run_file(swap(declared * 6, 4, value))}))
    assert (labels, problems["unknown-label"].line) == (None, 6)


def test_ids_in_another_spelling_must_be_one_to_one(write):
    ids = ["01", "001", *map(str, range(2, 12))]
    assert read(write(with_ids(ids=ids) | {"run.csv": table(["1", "1", *ids[2:]], SAID)}))[0] is None


@pytest.mark.parametrize("first", [0, 1])
def test_a_nameless_counter_is_not_guessed_to_be_ids_or_positions(write, first):
    content = pd.Series(SAID, range(first, first + 12), name="label").to_csv()
    labels, problems = read(write(with_ids(ids=[str(first + n * 5 % 12) for n in range(12)]) | {"run.csv": content}))
    assert (labels, list(problems)) == (None, ["ambiguous-column"])


@pytest.mark.parametrize("said", [[n / 13 for n in range(12)], ["Yes", "No", "No"] * 4])
def test_a_runs_number_is_not_scored_in_place_of_predictions_that_are_no_labels(write, said):
    files = with_ids(gold=["0", "1"] * 6, labels="") | {"run.csv": table(IDS, said, [1] * 12, sep="\t")}
    labels, problems = read(write(files))
    assert (labels, list(problems)) == (None, ["ambiguous-column"])


@pytest.mark.parametrize("at", [0, 5, 11])
@pytest.mark.parametrize("echo", [False, True])
def test_a_missing_label_never_shifts_the_rest(write, at, echo):
    said = swap(SAID, at, "")
    content = table(TEXTS, said, sep="\t").replace("\t\n", "\n") if echo else table(said)
    labels, problems = read(write(by_position() | {"run.csv": content}))
    assert (labels, problems["missing-label"].line) == (None, at + 1)
    assert read(write(by_position(LENIENT) | {"run.csv": content}))[0] == swap(SAID, at, None)


def test_a_header_and_a_blank_last_line_never_pass_for_two_wrong_rows(write):
    assert read(write(by_position(LENIENT) | {"run.csv": table(SAID[:-1], header="Muttersprache") + "\n"}))[0] is None


def test_repeated_ids_are_not_matched_by_position(write):
    assert (
        "duplicate-id"
        in read(write(by_position() | {"run.csv": table(swap(IDS, 1, IDS[0]), SAID, header="id,label")}))[1]
    )


def test_lenient_policies_count_a_missing_row_and_an_unknown_label_as_no_class(write):
    labels, problems = read(write(with_ids(LENIENT) | {"run.csv": table(IDS[1:], swap(SAID, 4, "?")[1:])}))
    assert labels == swap(swap(SAID, 0, None), 4, None)
    assert {problem.severity for problem in problems.values()} == {"note"}


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (table(NUMBERS[1:]), 11),
        (table([*NUMBERS, "1"]), 13),
        (table(NUMBERS, header="0"), 13),
        (table(NUMBERS[1:], header="label"), 11),
        ("\n" + table(NUMBERS), 13),
    ],
)
def test_by_position_the_count_of_rows_must_be_exact(write, content, rows):
    labels, problems = read(write(by_position(LENIENT, gold=NUMBERS, labels="") | {"run.csv": content}))
    assert labels is None
    assert f"{rows} rows for 12 items" in problems["row-count"].message


def test_texts_out_of_step_name_the_first_line_where_they_part(write):
    texts = [*TEXTS[:4], TEXTS[5], TEXTS[4], *TEXTS[6:]]
    labels, problems = read(write(by_position() | {"run.csv": table(texts, SAID, sep="\t")}))
    assert (labels, problems["text-mismatch"].line) == (None, 5)


def test_a_run_for_another_split_is_said_to_be(write):
    others = [f"Something else entirely, {'very ' * n}different" for n in range(12)]
    files = by_position('b.path = "b.tsv"\n') | {"b.tsv": table(others, GOLD, sep="\t")}
    labels, problems = read(write(files | {"run.csv": table(TEXTS, SAID, sep="\t")}), track="b")
    assert (labels, list(problems)) == (None, ["wrong-split"])
    assert 'split "test"' in problems["wrong-split"].message


SEEDS = [content if isinstance(content, bytes) else content.encode() for content in (WITH_IDS | BY_POSITION).values()]
INSERTS = st.sampled_from([b"", b"\n", b"\r", b'"', b",", b"\t", b" ", b"#", b"\0", b"\xff", b"{", b"]", b"0", b"\n\n"])
EDITS = st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 2, 9, 40, 9999]), INSERTS | st.binary(max_size=3)))


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.sampled_from(SEEDS), edits=EDITS, make=st.sampled_from([with_ids, by_position]))
def test_no_mutation_of_a_run_yields_a_traceback(write, cli, seed, edits, make):
    for place, cut, insert in edits:
        at = int(place * len(seed))
        seed = seed[:at] + insert + seed[at + cut :]
    write(make() | {"run.csv": seed})
    outcome = cli("score", "run.csv", "--json")
    assert outcome.code == (0 if all(run["valid"] for run in outcome.json["runs"]) else 1)
