"""The scoring script that organisers write: no checks and no intervals.

python score.py ids|texts GOLD RUN... [-- GOLD RUN...]
"""

import csv
import sys
from itertools import groupby

import pandas as pd
from sklearn.metrics import classification_report, confusion_matrix


def read(path: str, layout: str) -> pd.DataFrame:
    if layout == "ids":
        return pd.read_csv(path, dtype=str, keep_default_na=False)
    return pd.read_csv(
        path, sep="\t", names=["text", "label"], dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE
    )


def main(layout: str, *arguments: str) -> None:
    for gold_file, *run_files in (list(files) for cut, files in groupby(arguments, "--".__eq__) if not cut):
        gold = read(gold_file, layout)
        for run_file in run_files:
            run = read(run_file, layout)
            both = gold.merge(run, on="id") if layout == "ids" else gold.merge(run, left_index=True, right_index=True)
            print(classification_report(both["label_x"], both["label_y"], digits=4, zero_division=0))
            print(confusion_matrix(both["label_x"], both["label_y"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
