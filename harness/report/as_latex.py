"""A table as LaTeX, for booktabs."""

import re
import unicodedata
from functools import lru_cache

from harness.report.model import Cell, Table
from harness.report.text import one_line, romanised, shortened

LONG = 40  # rows that a float can hold

_COMMANDS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # else they could be read as part of the \\ before them
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", '"': r"\textquotedbl{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    "−": "$-$", "±": r"$\pm$", "≥": r"$\geq$", "≤": r"$\leq$", "→": r"$\rightarrow$", "↓": r"$\downarrow$",
    "↔": r"$\leftrightarrow$", "▲": r"$\bigtriangleup$", "▼": r"$\bigtriangledown$",
}  # fmt: skip
# What pdfLaTeX sets with T1 fonts.
_LATIN = " -~\xa1-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e\u0218-\u021b–—‘’“”…†"
_SIGNS = re.escape("".join(_COMMANDS))
_SPECIAL = re.compile(f"(?P<sign>[{_SIGNS}])|(?P<ligature>([-,'])(?=\\3))|[^{_LATIN}{_SIGNS}]+")

_HEADER = r"""% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,graphicx,longtable}.
% Other scripts are romanised. If your fonts have them, put \newcommand{\anyscript}[2]{#1} in the preamble.
\providecommand{\anyscript}[2]{#2}"""


@lru_cache(maxsize=8192)
def escaped(text: str) -> str:
    """Text that stays text, and that any engine compiles."""

    def replacement(found: re.Match[str]) -> str:
        if found["sign"]:
            return _COMMANDS[found[0]]
        if found["ligature"]:
            return found[0] + "{}"
        return rf"\anyscript{{{found[0]}}}{{{escaped(romanised(found[0]))}}}"

    return _SPECIAL.sub(replacement, unicodedata.normalize("NFC", one_line(text)).replace("\xa0", " "))


def table_latex(table: Table, *, about: str = "", note: str | None = None) -> str:
    """A float that shrinks to the line's width, or a long table. `about` and `note` join the caption."""
    kept = [(place, column) for place, column in enumerate(table.columns) if column.kind != "plot"]
    align = "".join({"number": "r", "prose": r"p{.4\linewidth}"}.get(column.kind, "l") for _, column in kept)
    headings = [escaped(shortened(column.title, 40)) for _, column in kept]
    if table.turned:
        headings[1:] = (rf"\rotatebox{{90}}{{{heading}}}" for heading in headings[1:])
    head = [r"\toprule", " & ".join(headings) + r" \\", r"\midrule"]
    body = [
        (r"\addlinespace " if number in table.breaks else "")
        + " & ".join(_cell(row[place], column.kind == "prose") for place, column in kept)
        + r" \\"
        for number, row in enumerate(table.rows)
    ]
    title = f"{table.title} ({about})." if about else f"{table.title}."
    caption = rf"\caption{{{escaped(' '.join(filter(None, [title, table.note, note])))}}}"
    label = rf"\label{{tab:{re.sub('[^A-Za-z0-9-]', '-', table.name)}}}"
    if len(body) > LONG:
        start = [r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}", rf"\begin{{longtable}}{{{align}}}"]
        lines = [*start, caption + label + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *body]
        lines += [r"\bottomrule", r"\end{longtable}", r"\endgroup"]
    else:
        start = [
            r"\begin{table}[htbp]",
            r"\centering\small",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        ]
        lines = [*start, rf"\begin{{tabular}}{{{align}}}", *head, *body, r"\bottomrule", r"\end{tabular}}"]
        lines += [caption, label, r"\end{table}"]
    return "\n".join([_HEADER, *lines]) + "\n"


def _cell(cell: Cell, whole: bool) -> str:
    text = escaped(cell.text if whole else shortened(cell.text, 60))
    text = rf"\textbf{{{text}}}" if cell.strong else text
    return rf"{text} \emph{{({escaped(shortened(cell.remark, 60))})}}" if cell.remark else text
