"""The reference recipe as a scikit-learn script: `char_svm.py TRAIN LABEL_COLUMN TEST...` prints each macro-F1."""

import sys

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

train_file, label, *test_files = sys.argv[1:]
train = pd.read_csv(train_file)
vectoriser = TfidfVectorizer(analyzer="char", ngram_range=(1, 9), lowercase=False, binary=True, min_df=5)
model = make_pipeline(vectoriser, LinearSVC()).fit(train.text, train[label])
for test in map(pd.read_csv, test_files):
    print(f1_score(test[label], model.predict(test.text), average="macro"))
