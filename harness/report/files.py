"""Pages as the files of a report."""

from harness.report.as_csv import table_csv
from harness.report.as_html import page_html
from harness.report.as_latex import table_latex
from harness.report.as_markdown import pages_markdown
from harness.report.model import Figure, Page, Table


def page_files(page: Page, *, markdown: str | None = None) -> dict[str, bytes | str]:
    """A page in every format: HTML first, Markdown (by default beside it), `tables/` and `figures/`."""
    markdown = markdown or page.path.removesuffix(".html") + ".md"
    files: dict[str, bytes | str] = {
        page.path: page_html(page),
        markdown: pages_markdown([page], root="../" * markdown.count("/")),
    }
    for block in page.blocks():
        if isinstance(block, Table) and block.export:
            files[f"tables/{block.name}.csv"] = table_csv(block)
            files[f"tables/{block.name}.tex"] = table_latex(block, about=page.title, note=page.note)
        elif isinstance(block, Figure):
            files[block.path] = block.image
            if block.pdf is not None:
                files[f"figures/{block.name}.pdf"] = block.pdf
    return files
