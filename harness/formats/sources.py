"""A file's bytes, and their text."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from harness.problems import HarnessError

MAX_FILE_BYTES = 500_000_000


class Unreadable(HarnessError):
    """A file that holds no table, and why."""

    def __init__(self, name: str, reason: str, line: int | None = None) -> None:
        super().__init__(name, reason, line)
        self.name, self.reason, self.line = name, reason, line

    def __str__(self) -> str:
        return f"{self.name}{f':{self.line}' if self.line else ''}: {self.reason}"


@dataclass(frozen=True)
class Source:
    """The content of a file or of an archive's member, and the name that messages call it by."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def text(self) -> str:
        """The content as text, whether it was saved as UTF-8, UTF-16 or Windows-1252."""
        return self.utf8().decode(errors="replace")

    def utf8(self) -> bytes:
        """That text as UTF-8."""
        import chardet

        found = chardet.detect(
            self.data, include_encodings=["utf-8", "utf-8-sig", "utf-16", "cp1252"], max_bytes=len(self.data) + 1
        )
        if found["encoding"] is None:
            raise Unreadable(self.name, f"this is not text but {_described(found['mime_type'] or '')}.")
        try:
            return self.data if found["encoding"] == "utf-8" else self.data.decode(found["encoding"]).encode()
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise Unreadable(self.name, "the text's encoding is damaged or unknown. Save it as UTF-8.", line) from None


def natural_key(name: str) -> list[tuple[int, str]]:
    """For sorting names as people do: `run2` before `run10`."""
    return [(int(digits or -1), text) for digits, text in re.findall(r"([0-9]{1,18})|([^0-9]+)", name.casefold())]


def require_file(path: Path, name: str) -> None:
    """Refuse what is no file, or too large a one, without reading it."""
    if path.is_dir():
        raise Unreadable(name, "this is a directory, not a file.")
    if not path.is_file():
        raise Unreadable(name, "no such file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(name, f"the file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")


def read_source(path: Path | str, name: str | None = None) -> Source:
    """Read a file whole."""
    name = name or str(path)
    require_file(Path(path), name)
    return Source(name, Path(path).read_bytes())


def _described(mime_type: str) -> str:
    kinds = {
        "image/": "an image",
        "pdf": "a PDF document",
        "spreadsheet": "a spreadsheet; save it as .xlsx or CSV",
        "document": "an office document",
        "octet-stream": "binary data",
    }
    return next((words for mark, words in kinds.items() if mark in mime_type), f"a file of type {mime_type}")
