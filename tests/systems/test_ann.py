"""`ann`, against scikit-learn's network."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

import harness
from tests.experiment import toy


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("activation", "hidden", "rate", "epochs"),
    [("logistic", 70, 0.001, 40), ("identity", 700, 0.001, 10), ("relu", 20, 0.001, 40), ("tanh", 20, 0.05, 200)],
)
def test_it_takes_the_same_steps_and_stops_at_the_same_epoch(activation, hidden, rate, epochs):
    train, test = toy.items(), toy.items("test", 9)
    spec = f"ann:activation={activation},hidden={hidden},rate={rate},epochs={epochs},batch=20,alpha=0.001"
    ours = harness.Context(seed=3).train(spec, train)
    network = MLPClassifier(
        hidden, activation, alpha=0.001, batch_size=20, learning_rate_init=rate, max_iter=epochs, random_state=3
    )
    peer = make_pipeline(TfidfVectorizer(), network).fit(train.text, train.label)
    assert (network.n_iter_ < epochs) == (epochs == 200)
    np.testing.assert_allclose(ours.predict_proba(test), peer.predict_proba(test.text), atol=1e-4)
    assert list(ours.predict(test)) == list(peer.predict(test.text))


def test_two_classes_and_an_empty_text():
    train = toy.items().query("label != 'fr'")
    model = harness.Context().train("ann:rate=0.05", train)
    assert list(model.predict(train)) == list(train.label)
    assert model.predict_proba(train.assign(text="")).sum(axis=1).tolist() == pytest.approx([1] * len(train))
