"""Fit 1- to 9-grams and transform: `vectorise.py harness|sklearn MIN_DF TRAIN TEST` prints seconds and checksums."""

import json
import sys
import time

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from harness.features import CharNgramVectorizer

which, min_df, *files = sys.argv[1:]
train, test = (pd.read_csv(file).text.tolist() for file in files)
kind = {"harness": CharNgramVectorizer, "sklearn": TfidfVectorizer}[which]
vectoriser = kind(analyzer="char", ngram_range=(1, 9), lowercase=False, binary=True, min_df=int(min_df))
start = time.perf_counter()
matrices = vectoriser.fit_transform(train), vectoriser.transform(test)
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "matrices": [[*m.shape, m.nnz, round(m.data.sum(), 2)] for m in matrices]}))
