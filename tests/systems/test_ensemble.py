"""`ensemble`: its three ways of combining any systems."""

from dataclasses import dataclass

import pandas as pd
import pytest
from harness_systems.ensemble import Ensemble

import harness
from tests.experiment import toy

TRAIN, TEST = toy.items(), toy.items("test", 9)


@dataclass
class Believer:
    shares: tuple

    def train(self, items, context):
        pass

    def predict(self, items):
        return self.predict_proba(items).idxmax(axis=1)

    def predict_proba(self, items):
        return pd.DataFrame([self.shares] * len(items), columns=toy.LABELS).iloc[:, ::-1]


class Memoriser:
    """Perfect on the authors that it has seen, and useless on others."""

    def train(self, items, context):
        self.known = dict(zip(items["group"], items["label"], strict=True))

    def predict(self, items):
        assert "label" not in items
        return [self.known.get(group, "de") for group in items["group"]]


@pytest.mark.parametrize(
    ("vote", "beliefs", "winner"),
    [
        ("hard", [(0.4, 0.3, 0.3), (0.4, 0.3, 0.3), (0, 1, 0)], "de"),
        ("soft", [(0.4, 0.3, 0.3), (0.4, 0.3, 0.3), (0, 1, 0)], "fr"),
        ("hard", [(0.5, 0.4, 0.1), (0.5, 0.4, 0.1), (0.1, 0.9, 0), (0.1, 0.9, 0)], "fr"),
        ("hard", [(0.55, 0, 0.45), (0, 0.6, 0.4)], "fr"),  # the tie is between those that got votes
    ],
)
def test_votes_and_ties(vote, beliefs, winner):
    model = harness.Context().train(Ensemble(tuple(map(Believer, beliefs)), vote), TRAIN)
    assert set(model.predict(TEST)) == {winner}
    assert model.predict_proba(TEST).sum(axis=1).tolist() == pytest.approx([1] * len(TEST))


def test_stacking_does_not_trust_members_that_only_know_their_training_authors():
    context, members = harness.Context(), (Memoriser(), Memoriser(), "baseline:classifier=svm")
    scores = {
        vote: context.score(
            TEST.label, context.train(Ensemble(members, vote), TRAIN).predict(TEST.drop(columns="label"))
        )
        for vote in ("hard", "stack")
    }
    alone = context.score(TEST.label, context.train(members[-1], TRAIN).predict(TEST))
    assert scores["hard"] == pytest.approx(1 / 6) and scores["stack"] == pytest.approx(alone, abs=0.1) and alone > 0.6


def test_the_default_members_are_the_papers_four_networks():
    members = harness.Context().train("ensemble", TRAIN.iloc[::9]).trained
    networks = [(member.hidden, member.activation) for member in members]
    assert networks == [(70, "logistic"), (80, "logistic"), (80, "tanh"), (80, "identity")]


def test_a_members_outside_data_is_in_the_ensembles_record(write):
    folder = write(toy.files() | {"systems/big.py": toy.plugin("big", options=", outside_data=True")})
    spec = "ensemble:members=big+[baseline:c=2,ngrams=2],vote=soft"
    run = harness.run(spec, task=folder, track="dev").runs[0]
    assert run.system == spec and run.result.record.outside_data


def test_a_members_numeric_labels_are_the_tasks():
    class Numeric(Believer):
        def predict_proba(self, items):
            return pd.DataFrame([self.shares] * len(items))

    train = TRAIN.assign(label=TRAIN.label.map({"de": "0", "fr": "1", "ja": "2"}))
    assert set(harness.Context().train(Ensemble((Numeric((0, 0.1, 0.9)),), "soft"), train).predict(TEST)) == {"2"}
    with pytest.raises(harness.HarnessError, match="member Numeric, predict_proba must"):
        harness.Context().train(Ensemble((Numeric((0, 0.1, 0.9)),), "soft"), TRAIN).predict(TEST)


def test_a_member_without_finite_probabilities_is_named():
    with pytest.raises(harness.HarnessError, match="member Believer"):
        harness.Context().train(Ensemble((Believer((float("nan"), 0, 1)),), "soft"), TRAIN).predict(TEST)


def test_a_class_of_one_item_does_not_take_over_a_stack():
    train = TRAIN.assign(label=["rare", *TRAIN.label[1:]])
    assert "rare" not in harness.Context().train(Ensemble(("baseline",), "stack"), train).predict(TEST)
