"""Columns of strings as the bytes of a file. The same input always gives the same bytes."""

import csv
import io
import json
from collections.abc import Callable, Mapping, Sequence

Columns = Mapping[str, Sequence[str]]

EXTENSIONS = {"csv": ".csv", "tsv": ".tsv", "jsonl": ".jsonl", "json": ".json", "lines": ".txt"}


def render_table(columns: Columns, format: str, *, header: bool = True) -> bytes:
    """A table in one of the formats of `EXTENSIONS`, as UTF-8. `lines` holds the last column alone."""
    return _RENDERERS[format](columns, header).encode(errors="backslashreplace")


def render_zip(files: Mapping[str, bytes]) -> bytes:
    """A zip with no trace of the time, the system or the order in which its files were given."""
    import zipfile

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            info = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system, info.external_attr = 3, 0o100644 << 16
            archive.writestr(info, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _rows(columns: Columns, header: bool) -> list[tuple[str, ...]]:
    return [*([tuple(columns)] if header else []), *zip(*columns.values(), strict=True)]


def _csv(columns: Columns, header: bool, separator: str = ",") -> str:
    buffer = io.StringIO()
    # Older Pythons leave a lone carriage return unquoted unless the line terminator has one.
    returns = any("\r" in "".join(column) for column in columns.values())
    writer = csv.writer(buffer, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL if returns else 0)
    writer.writerows(_rows(columns, header))
    return buffer.getvalue()


def _tsv(columns: Columns, header: bool) -> str:
    """Unquoted, as other tools expect, unless a cell would then break its row."""
    if any(mark in joined for joined in map("".join, columns.values()) for mark in "\t\n\r"):
        return _csv(columns, header, "\t")
    return "".join("\t".join(row) + "\n" for row in _rows(columns, header))


def _objects(columns: Columns) -> list[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return [encode(dict(zip(columns, row, strict=True))) for row in _rows(columns, header=False)]


_RENDERERS: dict[str, Callable[[Columns, bool], str]] = {
    "csv": _csv,
    "tsv": _tsv,
    "jsonl": lambda columns, _: "".join(line + "\n" for line in _objects(columns)),
    "json": lambda columns, _: "[\n" + ",\n".join(_objects(columns)) + "\n]\n",
    "lines": lambda columns, _: "".join(cell + "\n" for cell in list(columns.values())[-1]),
}
