"""Users' text made fit to show, before any format escapes it."""

import re

_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Spell out characters that would vanish, end a line, or reverse the text around them."""
    return text if text.isprintable() else _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """The same, with line breaks and tabs as spaces."""
    return visible(text).replace("\n", " ").replace("\t", " ")


def shortened(text: str, limit: int) -> str:
    """A long name cut in the middle, since names of one family differ at either end."""
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[len(text) - (limit - 1) // 2 :]}"
