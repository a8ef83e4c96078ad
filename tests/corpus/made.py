"""Small made-up corpora."""

import csv
import io
from random import Random

LABELS = ["Hindi", "Korean", "Polish"]


def sentence(chance, words=12):
    return " ".join("".join(chance.choices("abcdefghijklmnoprstu", k=chance.randint(3, 7))) for _ in range(words))


def essays(authors=60, seed=0, first=0, each=2, weights=None):
    """Rows in random order, whose ids, authors and prompts say nothing of the label."""
    chance = Random(seed)
    rows = []
    for author in range(first, first + authors):
        label = chance.choices(LABELS, weights)[0]
        for prompt in chance.sample(["city", "food", "work"], each):
            text = sentence(chance, chance.randint(11, 16))
            rows.append({"author": f"a{author}", "prompt": prompt, "label": label, "text": text})
    chance.shuffle(rows)
    return [{"id": f"e{first * each + number}", **row} for number, row in enumerate(rows)]


def table(rows, columns=None, separator=",", header=True):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, columns or rows[0], delimiter=separator, extrasaction="ignore", lineterminator="\n")
    if header:
        writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue()


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
