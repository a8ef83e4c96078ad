"""Which runs are ranked, in what order, and what the leaderboard says of the winner."""

import json

import numpy as np
import pytest

import harness
from tests.evaluation.fields import csv, labels, macro_f1, noisy, workspace, wrong_at

GOLD = labels(400)


def track_of(root, errors, *, all_runs=False, **options):
    """The accuracy leaderboard of runs that are wrong on these rows, or on so many from the top."""
    runs = {name: wrong_at(GOLD, range(rows) if isinstance(rows, int) else rows) for name, rows in errors.items()}
    workspace(root, GOLD, runs, metric='"accuracy"', **options)
    return harness.leaderboard(root, all_runs=all_runs).tracks["test"]


def ranks(track):
    return [(run.file.removeprefix("runs/").removesuffix(".csv"), run.rank) for run in track.ranked]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("", [("x/2", 1), ("y/1", 1), ("z/1", 3)]),
        ('ties = "dense"', [("x/2", 1), ("y/1", 1), ("z/1", 2)]),
        ('select = "last"', [("y/1", 1), ("z/1", 2), ("x/10", 3)]),
        ('select = "all"', [("x/2", 1), ("x/3", 1), ("y/1", 1), ("z/1", 4), ("x/1", 5), ("x/10", 6)]),
    ],
)
def test_selection_and_ties(tmp_path, rules, expected):
    errors = {"x/1": 50, "x/2": 20, "x/3": range(1, 21), "x/10": 60, "y/1": range(5, 25), "z/1": 30}
    track = track_of(tmp_path, errors, tables=f"[ranking]\n{rules}")
    assert ranks(track) == expected
    assert {run.team: run.chosen_from for run in track.ranked} == {"x": 4, "y": 1, "z": 1}
    assert len(track.pairs) == len(expected) * (len(expected) - 1) / 2
    assert all(run.rank_range[0] <= run.rank <= run.rank_range[1] for run in track.ranked)


def test_runs_past_the_limit_do_not_count_unless_all_are_asked_for(tmp_path):
    errors, limit = {"x/1": 50, "x/2": 40, "x/3": 10}, "[submission]\nmax_runs = 2"
    track = track_of(tmp_path, errors, tables=limit)
    assert ranks(track) == [("x/2", 1)] and track.ranked[0].chosen_from == 2
    assert [run.reason for run in track.unranked] == ["past the limit on runs", "not the team's best run"]
    track = track_of(tmp_path, errors, tables=limit, all_runs=True)
    assert ranks(track) == [("x/3", 1), ("x/2", 2), ("x/1", 3)]
    assert track.headline.text.startswith("runs/x/3.csv is the clear winner") and track.headline.winner is None


def test_baselines_and_late_runs_are_shown_but_not_tested_and_withdrawn_ones_are_gone(tmp_path):
    statuses = {"a": "ranked", "b": "ranked", "base": "baseline", "slow": "late", "quitter": "withdrawn"}
    index = "file,team,track,status\n" + "".join(f"runs/{t}/1.csv,{t},test,{s}\n" for t, s in statuses.items())
    track = track_of(
        tmp_path, {"a/1": 20, "b/1": 40, "base/1": 30, "slow/1": 5, "quitter/1": 1}, files={"runs.csv": index}
    )
    assert [(r.team, r.rank, r.rank_group) for r in track.table] == [
        ("slow", None, None),
        ("a", 1, 1),
        ("base", None, None),
        ("b", 2, 2),
    ]
    assert [(pair.a, pair.b) for pair in track.pairs] == [("runs/a/1.csv", "runs/b/1.csv")]
    assert (track.headline.winner, track.field.runs) == ("a", 2)
    assert "quitter" not in json.dumps(harness.leaderboard(tmp_path).to_json())


def test_excluded_items_are_left_out_of_every_figure(tmp_path):
    dropped = {"dropped.txt": "".join(f"item{n}\n" for n in range(10))}
    track = track_of(tmp_path, {"a/1": 10, "b/1": range(10, 15)}, split=', exclude = "dropped.txt"', files=dropped)
    assert (track.items, track.excluded, [run.score for run in track.ranked]) == (390, 10, [1, 385 / 390])
    assert track.pairs[0].p == pytest.approx(2 / 2**5)
    assert [[problem.kind for problem in run.problems] for run in track.ranked] == [["perfect-score"], []]


def test_the_overall_table_ranks_teams_that_entered_every_track(tmp_path):
    tables = '[tracks]\none.split = "test"\ntwo.split = "test"\n[ranking]\noverall = ["one", "two"]'
    errors = {"one/a/1": 40, "two/a/1": 80, "two/a/2": 200, "one/b/1": 100, "two/b/1": 4, "one/c/1": 1}
    files = {"runs.csv": "file,team,track\n" + "".join(f"runs/{n}.csv,{n[4]},{n[:3]}\n" for n in errors)}
    runs = {name: wrong_at(GOLD, range(count)) for name, count in errors.items()}
    overall = harness.leaderboard(
        workspace(tmp_path, GOLD, runs, metric='"accuracy"', tables=tables, files=files)
    ).overall
    expected = [("b", 1, pytest.approx(0.87)), ("a", 2, pytest.approx(0.85)), ("c", None, None)]
    assert [(row.team, row.rank, row.score) for row in overall.rows] == expected


def test_holm_and_groups_that_follow_their_leader(tmp_path):
    track = track_of(tmp_path, {"a/1": 10, "b/1": 15, "c/1": 20, "d/1": 26, "e/1": 60})
    p = np.array(sorted(pair.p for pair in track.pairs))
    assert sorted(pair.p_adjusted for pair in track.pairs) == pytest.approx(np.maximum.accumulate(p * range(10, 0, -1)))
    # d's raw p against c is 1/32, which the adjustment does not leave below 0.05.
    assert [run.rank_group for run in track.ranked] == [1, 1, 2, 2, 3]
    assert [run.rank_range for run in track.ranked][::4] == [(1, 1), (5, 5)]


def test_the_best_of_several_runs_needs_stronger_evidence(tmp_path):
    errors = {"a/1": 10, "b/1": 16}  # p = 1/32
    assert track_of(tmp_path, errors).headline.winner == "a"
    headline = track_of(tmp_path, errors | {"a/2": 90}).headline
    assert headline.winner is None
    assert "from b (p = 0.031; the best of 2 runs needs p < 0.025)" in headline.text


def test_a_winner_must_beat_every_team_not_only_the_second(tmp_path):
    headline = track_of(tmp_path, {"a/1": 60, "b/1": 68, "c/1": range(100, 170)}).headline
    assert headline.winner is None and "separate it from c (" in headline.text


def test_equal_runs_share_first_place_and_span_the_ranks(tmp_path):
    track = track_of(tmp_path, {name + "/1": range(50 * n, 50 * n + 50) for n, name in enumerate("abc")})
    assert "a, b and c share first place" in track.headline.text
    assert [run.rank_range for run in track.ranked] == [(1, 3)] * 3


def test_a_metric_over_no_class_ranks_nobody(tmp_path):
    metric, top = '{ name = "macro_f1", labels = ["z"] }', 'labels = ["a", "b", "c", "z"]'
    board = harness.leaderboard(workspace(tmp_path, GOLD, {"a/1": noisy(GOLD, 0.5, 1)}, metric=metric, top=top))
    (run,) = json.loads(json.dumps(board.to_json(), allow_nan=False))["tracks"]["test"]["runs"]
    assert (run["score"], run["interval"], run["rank"]) == (None, None, None)


def figures(board):
    track = board.to_json()["tracks"]["test"]
    return track | {"runs": [run | {"signature": None} for run in track["runs"]]}


@pytest.mark.parametrize(("ids", "data"), [(True, ""), (False, ""), (True, 'group = "author"')])
def test_row_order_changes_no_figure(tmp_path, ids, data):
    runs = {f"t{n}/1": noisy(GOLD, 0.5 + n / 50, n) for n in range(4)}
    options = {"ids": ids, "data": data, "columns": {"author": np.arange(400) % 37}}
    plain = workspace(tmp_path / "plain", GOLD, runs, **options)
    shuffled = workspace(tmp_path / "mixed", GOLD, runs, order=np.random.default_rng(0).permutation(400), **options)
    assert figures(harness.leaderboard(plain)) == figures(harness.leaderboard(shuffled))


@pytest.mark.parametrize("grouped", [False, True])
def test_every_command_gives_a_run_the_same_figures(tmp_path, grouped):
    runs, author = {f"t{n}/1": noisy(GOLD, 0.6 - n / 20, n) for n in range(4)}, np.arange(400) % 37
    workspace(tmp_path, GOLD, runs, columns={"author": author}, data='group = "author"' * grouped)
    track = harness.leaderboard(tmp_path).tracks["test"]
    a, b = (run for run in track.ranked if run.team in ("t1", "t2"))
    comparison = harness.compare(tmp_path / a.file, tmp_path / b.file, task=tmp_path)
    plain = harness.score(GOLD, runs[f"{a.team}/1"], groups=author if grouped else None)
    assert a.scores == comparison.a.scores == harness.score_run(tmp_path / a.file, task=tmp_path).runs[0].scores
    assert (a.score, a.interval) == (plain.score, plain.interval)
    assert comparison.pair.p == track.pair(a.file, b.file).p
    assert comparison.pair.interval == pytest.approx(track.pair(a.file, b.file).interval, abs=1e-8)


def test_the_field_taken_together(tmp_path):
    runs = {"x/1": "aabbcaba", "y/1": "aaccabba", "z/1": "baacbbba"}
    gold = list("aabbccac")
    workspace(tmp_path, gold, {name: list(run) for name, run in runs.items()}, metric='"accuracy"')
    track = harness.leaderboard(tmp_path).tracks["test"]
    field = track.field
    # The vote is a a b c c b b a: the best run, x, decides the third and the fifth item.
    assert (field.vote_accuracy, field.top_two_accuracy, field.oracle_accuracy) == (4 / 8, 5 / 8, 5 / 8)
    assert field.agreement == [[1, 4 / 8, 3 / 8], [4 / 8, 1, 5 / 8], [3 / 8, 5 / 8, 1]]
    assert [row.label for row in field.hardest] == ["c", "b", "a"]
    assert vars(field.confused[0]) == {"gold": "c", "predicted": "a", "count": 5, "share": 5 / 9}
    details = track.private()
    suspects = [(s.item.key, s.wrong, s.favourite, s.votes) for s in details.suspects]
    assert suspects == [("item6", 3, "b", 3), ("item7", 3, "a", 3), ("item5", 3, "b", 2)]
    assert details.mistakes("runs/x/1.csv") == {(2, 0): [5, 7], (0, 1): [6]}


def test_only_slices_that_give_nothing_away_are_public(tmp_path):
    gold = np.array([*labels(200), *labels(100, "ab"), *labels(19), *labels(41), *["c"] * 40])
    prompt = np.repeat(["wide", "lacks-c", "small", "few-authors", "one-class"], [200, 100, 19, 41, 40])
    author = np.where(prompt == "few-authors", np.arange(400) % 4, np.arange(400))
    run, columns = noisy(gold, 0.6, 1), {"prompt": prompt, "author": author}
    workspace(tmp_path, gold, {"a/1": run}, columns=columns, data='group = "author"\nslices = ["prompt"]')
    track = harness.leaderboard(tmp_path).tracks["test"]
    expected = {v: pytest.approx(macro_f1(gold[prompt == v], run[prompt == v])) for v in set(prompt)}
    (public,), (private,) = track.ranked[0].scores.slices, track.private().slices["runs/a/1.csv"]
    assert {row.value: row.score for row in private.rows} == expected
    assert [(r.value, r.items, r.score) for r in public.rows] == [
        ("lacks-c", 100, expected["lacks-c"]),
        ("wide", 200, expected["wide"]),
    ]
    assert public.withheld == 3


def test_a_leaderboard_converts_to_a_dataframe(tmp_path):
    files = {"runs/bad/1.csv": csv({"id": ["item0"], "label": ["a"]})}
    track_of(tmp_path, {"a/1": 40, "A&B/1": 80}, tables='[ranking]\nshow = ["accuracy", "micro_f1"]', files=files)
    board = harness.leaderboard(tmp_path)
    table = board.to_dataframe().set_index("team")
    assert table.loc["a", ["rank", "score", "micro_f1"]].tolist() == [1, 0.9, 0.9] and "accuracy" not in table
    assert table.loc["bad", "reason"] == "invalid"
    assert "A&B" not in board._repr_html_() and "A&amp;B" in board._repr_html_()
