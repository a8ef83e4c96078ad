"""What a report is made of, in no particular format. Every string is plain text: the renderers escape it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

PRIVATE_MARKER = "PRIVATE.txt"  # in the folder of a report that must not be published


class Mark(NamedTuple):
    """A drawn point with its interval, each as a share of the column's axis. Below 0 is off the axis."""

    low: float
    point: float
    high: float


class Cell(NamedTuple):
    """One cell of a table. A tuple, since a large report makes hundreds of thousands."""

    text: str
    value: float | None = None  # unrounded: what sorting and CSV use in place of the text
    link: str | None = None  # a page's path from the report's root, with any #anchor
    strong: bool = False
    remark: str = ""  # a few quiet words after the text
    heat: float | None = None  # 0 to 1: the depth of the background
    bar: float | None = None  # 0 to 1: the length of a bar beside the text
    mark: Mark | None = None  # in a `plot` column
    other: str | None = None  # the text in the table's second view
    tip: str = ""  # shown on hover
    ends: tuple[float, float] | None = None  # of an interval, unrounded: two columns in CSV


@dataclass(frozen=True)
class Column:
    """A column's heading, and how its cells are set. A `plot` column is drawn in HTML and left out elsewhere."""

    title: str
    kind: Literal["text", "number", "prose", "plot"] = "text"
    tip: str = ""
    ticks: Sequence[tuple[float, str]] = ()  # of a plot's axis: share of the width, and label


@dataclass(frozen=True)
class Table:
    """A table, with one plain sentence on how to read it. `name` is its anchor, and the stem of its files."""

    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    legend: str = ""  # more of the note, on shades and clicks, which only HTML has
    key: int = 0  # the column that names each row
    matrix: bool = False  # a heat map, with compact cells
    square: bool = False  # rows and columns are the same things in the same order, so it cannot be sorted
    views: tuple[str, str] | None = None  # the names of the two views, where cells have an `other` text
    breaks: frozenset[int] = frozenset()  # rows with a rule above them
    folded: bool = False  # closed until the reader opens it
    export: bool = True  # whether it is also written as CSV and LaTeX

    @property
    def longest_heading(self) -> int:
        return max((len(column.title) for column in self.columns[1:]), default=0)

    @property
    def turned(self) -> bool:
        """Whether a heat map's headings must stand on end for it to fit a page."""
        longest = self.longest_heading
        return self.matrix and longest > 5 and (len(self.columns) - 1) * (min(longest, 18) + 2) > 110


@dataclass(frozen=True)
class Text:
    """A paragraph: the `answer` that a page opens with, `plain` or `quiet` prose, or `code` to copy."""

    text: str
    kind: Literal["answer", "plain", "quiet", "code"] = "plain"


@dataclass(frozen=True)
class Facts:
    """Named values. `large` sets a few of them side by side, as a page's key figures."""

    items: Sequence[tuple[str, Cell]]
    large: bool = False


@dataclass(frozen=True)
class Figure:
    """A picture on a white ground, written to `figures/<name>.<extension>`. Neighbouring `small` ones form a grid."""

    name: str
    title: str
    image: bytes
    extension: Literal["svg", "png"]
    note: str = ""
    pdf: bytes | None = None  # the same for a paper
    small: bool = False

    @property
    def path(self) -> str:
        return f"figures/{self.name}.{self.extension}"


@dataclass(frozen=True)
class Links:
    """A line of links."""

    title: str
    cells: Sequence[Cell]


Block = Table | Text | Facts | Figure | Links


@dataclass(frozen=True)
class Section:
    """Blocks under a heading; without a title, the opening of a page. An empty section is left out."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    """One page of a report."""

    path: str  # from the report's root: "index.html"
    title: str
    sections: Sequence[Section]
    subtitle: str = ""
    note: str | None = None  # the task's note, which every page shows
    trail: Sequence[Cell] = ()  # the pages above this one, or just the task's title
    warning: str = ""  # who may see a page that is not for everyone
    footer: str = ""

    def blocks(self) -> Iterator[Block]:
        for section in self.sections:
            yield from section.blocks


@dataclass(frozen=True)
class Report:
    """Files by relative name, the main page first."""

    files: dict[str, bytes | str]
