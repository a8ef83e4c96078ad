"""Made-up fields of runs, and reading the pages that report them."""

import csv
import io
from html.parser import HTMLParser

import numpy as np

HOSTILE = [
    "<b>A&B_#1|x</b>",
    "=1+1",
    "../x",
    "\\input{/x} 50% $y^2$ ~",
    '[a](http://example.org) *b* `c` "d"',
    "<script>alert(1)</script>",
    "北京大学",
    "Команда Ελλάς",
    "فريق",
    "Zoë’s team -- 😀",
    "Institute" + "OfVeryLongNames" * 8,
]
NOTE = "The data is synthetic & <made up>."


def as_csv(rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def item_id(number):
    return f"doc{number * 7919 % 1_000_003:07d}"


def item_text(number):
    return f"Secret sentence quux{number}z about <i>nothing</i>."


def make_field(root, teams, *, labels=("de", "fr", "it"), items=300, authors=None, extra=""):
    """Write a workspace with one run for each (team, accuracy). Returns the gold, and the predictions by file."""
    random = np.random.default_rng(0)
    labels = np.array(labels)
    gold = random.permutation(items) % len(labels)
    (root / "runs").mkdir(parents=True)
    grouping = 'group = "author"\nslices = ["prompt", "author"]' if authors else 'slices = ["prompt"]'
    task = f'title = "A made-up task"\nnote = "{NOTE}"\nmetric = "macro_f1"\n[data]\n{grouping}\n'
    (root / "task.toml").write_text(f'{task}[splits]\ntest.path = "test.csv"\n{extra}', encoding="utf-8")
    rows = [
        (item_id(n), item_text(n), labels[gold[n]], f"writer{n % (authors or items)}w", f"prompt {n * 3 // items}")
        for n in range(items)
    ]
    (root / "test.csv").write_bytes(as_csv([("id", "text", "label", "author", "prompt"), *rows]).encode())

    predictions, index = {}, [("file", "team", "track")]
    for number, (team, accuracy) in enumerate(teams):
        wrong = (gold + random.geometric(0.6, items).clip(max=len(labels) - 1)) % len(labels)
        given = np.where(random.random(items) < accuracy, gold, wrong)
        given[0] = (gold[0] + 1) % len(labels)  # the item that every run gets wrong
        file = f"runs/entry{number}.csv"
        predictions[file] = labels[given].tolist()
        (root / file).write_bytes(
            as_csv([("id", "label"), *zip((r[0] for r in rows), labels[given], strict=True)]).encode()
        )
        index.append((file, team, "test"))
    (root / "runs.csv").write_bytes(as_csv(index).encode())
    return labels[gold].tolist(), predictions


class Html(HTMLParser):
    """A page's tags, links, text, and tables as rows of cell texts (their first view)."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.tables, self.text = set(), [], [], ""
        self._in_cell = self._hidden = False
        self.feed(source if isinstance(source, str) else source.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._hidden = tag in ("style", "script", "small") or ("class", "second") in attrs
        if tag == "a":
            self.links.append(dict(attrs)["href"])
        elif tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self._in_cell = True
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        self._hidden = False
        if tag in ("td", "th"):
            self._in_cell = False
            self.tables[-1][-1][-1] = self.tables[-1][-1][-1].strip()

    def handle_data(self, data):
        if self.lasttag not in ("style", "script"):
            self.text += data
        if self._in_cell and not self._hidden:
            self.tables[-1][-1][-1] += data

    def table(self, *headings):
        """The first table with these headings, as a dict per row."""
        head, *rows = next(table for table in self.tables if set(headings) <= set(table[0]))
        return [dict(zip(head, row, strict=True)) for row in rows]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
