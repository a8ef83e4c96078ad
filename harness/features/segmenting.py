"""Words and sentences in any script, by rule, so that no language needs a model."""

import regex

# Chinese and Japanese leave no spaces, so there each ideograph or hiragana counts as a word, as Unicode suggests.
_LETTER = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}]]"
_REST = rf"[{_LETTER}\p{{M}}\u200c\u200d]*"
_WORD = regex.compile(rf"{_LETTER}{_REST}(?:['’]{_LETTER}{_REST})*|[\p{{Han}}\p{{Hiragana}}]", regex.VERSION1)
_TOKEN = regex.compile(rf"{_WORD.pattern}|\S", regex.VERSION1)

_CLOSERS = r"[\p{Pe}\p{Pf}\"']*+"
_ABBREVIATION = r"\b(?:Mr|Mrs|Ms|Dr|Dra|Prof|Sr|Sra|Srta|St|vs|e\.g|i\.e|[\p{Lu}--I])\."
_STOP = r"[\p{Sentence_Terminal}…]"
_SENTENCE_END = regex.compile(
    rf"(?<!{_STOP}){_STOP}++(?<!{_ABBREVIATION}){_CLOSERS}\s+|[。！？]+{_CLOSERS}\s*|[\r\n]\s*", regex.VERSION1
)


def words(text: str, *, punctuation: bool = False) -> list[str]:
    """The words and numbers of a text, as written. An apostrophe joins, and a hyphen divides.

    With `punctuation`, every other visible character is in the list too, each by itself.
    """
    return (_TOKEN if punctuation else _WORD).findall(text)


def sentences(text: str) -> list[str]:
    """A text cut after each sentence and line. Each piece keeps the space after it, so the pieces join to the text."""
    start = len(text) - len(text.lstrip())
    ends = [end.end() for end in _SENTENCE_END.finditer(text, start)]
    return [text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True) if a < b]
