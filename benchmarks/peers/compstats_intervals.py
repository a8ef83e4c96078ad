"""Macro-F1 intervals by CompStats, for the gold and runs in an .npy file. Prints the seconds that they took."""

import sys
import time

import numpy as np
from CompStats.metrics import f1_score

gold, *runs = np.load(sys.argv[1])
start = time.perf_counter()
intervals = f1_score(gold, *runs, average="macro", num_samples=int(sys.argv[2]), use_tqdm=False).ci
print(time.perf_counter() - start, *np.ravel([intervals[f"alg-{n + 1}"] for n in range(len(runs))]))
