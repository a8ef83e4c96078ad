"""The three INLI runs as a plain scikit-learn script: `inli.py TRAIN TEST...` prints each run's macro-F1 on each."""

import sys

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.neural_network import MLPClassifier

RUNS = [
    [(70, "logistic")],
    [(80, "identity")],
    [(70, "logistic"), (80, "logistic"), (80, "tanh"), (80, "identity")],
]

train, *tests = map(pd.read_csv, sys.argv[1:])
for members in RUNS:
    vectoriser = TfidfVectorizer()
    features = vectoriser.fit_transform(train.text)
    networks = [MLPClassifier(*member, random_state=0).fit(features, train.label) for member in members]
    for test in tests:
        beliefs = np.array([network.predict_proba(vectoriser.transform(test.text)) for network in networks])
        votes = (beliefs == beliefs.max(axis=2, keepdims=True)).sum(axis=0)
        winners = (votes + beliefs.mean(axis=0) / 2).argmax(axis=1)  # mean probability breaks ties
        print(f1_score(test.label, networks[0].classes_[winners], average="macro"))
