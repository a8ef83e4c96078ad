"""Pages as the files of a report."""

import json

from harness.report.as_csv import table_csv
from harness.report.as_html import page_html
from harness.report.as_latex import table_latex
from harness.report.as_markdown import markdown_path, page_markdown
from harness.report.model import Figure, Page, Table

Files = dict[str, bytes | str]


def page_files(page: Page, *, markdown: str | None = None, tables: bool = True) -> Files:
    """A page in every format: HTML first, Markdown beside it, `figures/`, and CSV and LaTeX under `tables/`."""
    files: Files = {page.path: page_html(page), markdown or markdown_path(page.path): page_markdown(page)}
    for block in page.blocks():
        if isinstance(block, Table) and block.export and block.rows and tables:
            files |= table_files(block, page)
        elif isinstance(block, Figure):
            files[block.path] = block.image
            if block.pdf is not None:
                files[f"figures/{block.name}.pdf"] = block.pdf
    return files


def table_files(table: Table, page: Page) -> Files:
    """A table of a page as CSV and LaTeX."""
    return {
        f"tables/{table.name}.csv": table_csv(table),
        f"tables/{table.name}.tex": table_latex(table, about=page.title, note=page.note),
    }


def json_file(value: object) -> str:
    """Compact JSON, on one line."""
    return json.dumps(value, allow_nan=False, separators=(",", ":")) + "\n"
