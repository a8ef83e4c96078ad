"""Users' text stays text in every format, as that format's own reader sees it."""

import subprocess
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from harness.report.as_latex import table_latex
from harness.report.as_markdown import page_markdown
from harness.report.model import Cell, Column, Page, Section, Table, Text
from harness.report.text import slugs
from tests.report.fields import HOSTILE, Html, read_csv

PREAMBLE = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{booktabs,graphicx,longtable}\begin{document}"
OUR_TAGS = {"h1", "h2", "p", "blockquote", "hr", "ul", "li", "strong", "a", "table", "thead", "tbody", "tr", "th", "td"}


def github(markdown):
    """As GitHub's own parser renders it, with raw HTML let through so that any would show."""
    cmark = pytest.importorskip("cmarkgfm")
    return Html(cmark.github_flavored_markdown_to_html(markdown, options=cmark.Options.CMARK_OPT_UNSAFE))


def compiled(program, folder, body):
    (folder / "paper.tex").write_text(f"{PREAMBLE}\n{body}\n\\end{{document}}\n", encoding="utf-8")
    command = [program("pdflatex"), "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    return "".join(page.extract_text() for page in PdfReader(folder / "paper.pdf").pages)


def test_names_are_text_in_html(hostile):
    page = Html(hostile.out / "index.html")
    assert sorted(row["Team"] for row in page.table("Team")) == sorted(HOSTILE)
    for file in [*hostile.out.rglob("*.html"), *hostile.private.rglob("*.html")]:
        source = file.read_text(encoding="utf-8")
        assert source.count("<script>") == 1 and "<b>A&" not in source and "<i>x" not in source


def test_names_are_never_paths(hostile):
    assert {path.name for path in hostile.root.iterdir()} == {
        "task.toml", "test.csv", "runs.csv", "runs", "reports", "private",
    }  # fmt: skip
    assert len(list(hostile.out.glob("tracks/test/*.html"))) == len(HOSTILE)
    assert len(list(hostile.private.glob("teams/*.html"))) == len(HOSTILE)


def test_names_that_a_file_system_would_confuse_get_files_of_their_own():
    assert slugs(["Team", "team", "TEAM-2", "Zoë"]) == ["team", "team-2", "team-2-2", "zoe"]
    assert len(set(slugs(["北京", "東京", "..", "NUL"])) - {"", "nul"}) == 4


def test_github_shows_the_same_tables_as_the_html(hostile):
    for page in hostile.out.rglob("*.html"):
        twin = page.with_name("leaderboard.md") if page.name == "index.html" else page.with_suffix(".md")
        rendered = github(twin.read_text(encoding="utf-8"))
        tables = [
            [[cell for cell, head in zip(row, table[0], strict=True) if "drawn" not in head] for row in table]
            for table in Html(page).tables
        ]
        assert rendered.tables == tables
        assert rendered.tags <= OUR_TAGS
        assert all((twin.parent / link).is_file() for link in rendered.links)


PIECES = [*"\\`*_[]()<>|~&$#!:-+=.1 a\"'", "www.", "a@b.org", "http://", "&amp;", "1. ", "---", "é北"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).map(str.strip).filter(bool))
def test_any_text_survives_markdown(text):
    table = Table("t", "T", [Column("Name"), Column("Other")], [[Cell(text), Cell(text, strong=True)]])
    rendered = github(page_markdown(Page("p.html", "P", [Section("", [Text(text), table])])))
    assert rendered.tables == [[["Name", "Other"], [text, text]]]
    assert rendered.text.split("\n")[1] == text
    assert rendered.links == []


def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers(hostile):
    teams = {row["team"] for row in read_csv(hostile.out / "leaderboard.csv")}
    assert teams == {"'=1+1" if team == "=1+1" else team for team in HOSTILE}
    assert any(row["low"].startswith("-0.") for row in read_csv(hostile.out / "pairs.csv"))
    for file in [*hostile.out.rglob("*.csv"), *hostile.private.rglob("*.csv")]:
        cells = {cell for row in read_csv(file) for cell in [*row, *row.values()]}
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@")) or cell == "-1"], file


def test_every_table_and_figure_compiles_into_a_paper(hostile, program, tmp_path):
    tables, figures = sorted(hostile.out.glob("tables/*.tex")), sorted(hostile.out.glob("figures/*.pdf"))
    assert len(tables) >= 9 and len(figures) >= 5
    body = [rf"\input{{{table.as_posix()}}}\clearpage" for table in tables]
    body += [rf"\includegraphics[width=\linewidth]{{{figure.as_posix()}}}\par" for figure in figures]
    text = compiled(program, tmp_path, "\n".join(body))
    assert "BeiJingDaXue" in text and "Komanda" in text and "\\input" in text and "<b>A&B_#1|x</b>" in text


def test_a_long_table_of_every_kind_of_character_compiles(program, tmp_path):
    characters = [chr(point) for point in [*range(0x250), *range(0x2000, 0x2030), 0x301, 0xFEFF, 0x1F600]]
    rows = [[Cell("[*" + "".join(characters[at : at + 8])), Cell("1")] for at in range(0, len(characters), 8)]
    table = Table("long", "Long", [Column("Name"), Column("N", "number")], [*rows, [Cell("lastrow"), Cell("2")]])
    assert "lastrow" in compiled(program, tmp_path, table_latex(table))


def test_a_figure_holds_the_names_and_the_scores(hostile):
    text = unicodedata.normalize("NFC", PdfReader(hostile.out / "figures/test.leaderboard.pdf").pages[0].extract_text())
    best = Html(hostile.out / "index.html").table("Team")[0]["Macro-F1"]
    for expected in [best, "<b>A&B_#1|x</b>", "Команда Ελλάς", "BeiJingDaXue", "The data is synthetic"]:
        assert expected in text


def test_a_figure_embeds_every_font(hostile):
    fonts = PdfReader(hostile.out / "figures/test.class-f1.pdf").pages[0]["/Resources"]["/Font"].values()
    assert [("/FontFile2" in font.get_object()["/FontDescriptor"]) for font in fonts] == [True]
