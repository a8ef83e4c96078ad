"""Users' text made fit to show, before any format escapes it."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from itertools import chain, count

_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # no file on Windows may have these names


def visible(text: str) -> str:
    """Spell out characters that would vanish, end a line, or reverse the text around them."""
    return text if text.isprintable() else _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """The same, with line breaks and tabs as spaces."""
    return visible(text).replace("\n", " ").replace("\t", " ")


def romanised(text: str) -> str:
    """Text in ASCII, for a font that lacks its script: by its sound or name, else by its code points."""
    from anyascii import anyascii

    return anyascii(text) or " ".join(f"U+{ord(character):04X}" for character in text)


def shortened(text: str, limit: int) -> str:
    """A long name cut in the middle, since names of one family differ at either end."""
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[len(text) - (limit - 1) // 2 :]}"


def slugs(names: Iterable[str]) -> list[str]:
    """A different stem for each name, safe in any file system, address or LaTeX source."""
    taken: dict[str, None] = {}
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        stem = re.sub("[^a-z0-9]+", "-", letters)[:60].strip("-")
        if not stem or _DEVICE.fullmatch(stem):
            stem = f"{stem}-{zlib.crc32(name.encode(errors='replace')):08x}".lstrip("-")
        candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
        taken[next(candidate for candidate in candidates if candidate not in taken)] = None
    return list(taken)
