"""Words of another language in a text, by their script or by wordfreq's lists."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

import regex

from harness.features.annotation import INSTALL_EXTRA
from harness.features.segmenting import words
from harness.features.stopwords import base_language
from harness.problems import HarnessError, quoted

# Frequencies are on the Zipf scale, log10 of occurrences in a billion words: "the" has 7.7, "tomb" 3.9.
COMMON_THERE = 4.0
RARE_HERE = 3.0
MARGIN = 2.0

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+")


@dataclass(frozen=True)
class ForeignWord:
    """A word in lower case, and where it seems to come from: a language's code, or a script's name."""

    word: str
    origin: str


def foreign_words(texts: Iterable[str], language: str | None) -> list[list[ForeignWord]]:
    """Each text's words that are in another script, or rare in its language and far more common in another.

    A word that is one slip from a common word of the language ("adress") counts only beside another foreign word.
    """
    code = _list_code(language)
    native = _scripts(code)
    tokens = [_tokens(text, join="Han" not in native) for text in texts]
    vocabulary = {word for text in tokens for word in text if not any(map(str.isdigit, word))}
    origins = {word: script for word in vocabulary if (script := _script(word)) and script not in native}
    candidates = {word for word in vocabulary - origins.keys() if len(word) > 2}
    languages = _likeliest_languages(candidates, code)
    near_misses = _near_misses(code)
    doubtful = {word for word in languages if not near_misses.isdisjoint(_shortenings(word))}
    origins |= languages
    return [
        [
            ForeignWord(word, origins[word])
            for before, word, after in zip(["", *text], text, [*text[1:], ""], strict=False)
            if word in origins and (word not in doubtful or before in origins or after in origins)
        ]
        for text in tokens
    ]


def _list_code(language: str | None) -> str:
    """wordfreq's code for a language."""
    if find_spec("wordfreq") is None:
        raise HarnessError(f"wordfreq is not installed. Run: {INSTALL_EXTRA}")
    if not language:
        raise HarnessError("The task has no language, so no word is foreign. Set `language` in task.toml.")

    from wordfreq import available_languages

    code = base_language(language)
    code = {"bs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}.get(code, code)
    if code not in available_languages("small"):
        raise HarnessError(f"wordfreq has no list of words for {quoted(language)}, so none can be told to be foreign.")
    return code


def _tokens(text: str, *, join: bool) -> list[str]:
    """With `join`, a run of Chinese or Japanese is one word, and not a word for each character."""
    text = unicodedata.normalize("NFC", text).replace("’", "'").lower()
    return [*words(_UNSPACED.sub(" ", text)), *_UNSPACED.findall(text)] if join else words(text)


def _script(word: str) -> str | None:
    """The script of a word's first letter, as the first word of its Unicode name gives it."""
    first = unicodedata.normalize("NFKC", word[0])[0]  # full-width and mathematical letters are Latin
    script = regex.split("[ -]", unicodedata.name(first, ""))[0].title() if first.isalpha() else ""
    return None if script in ("", "Modifier") else {"Cjk": "Han", "Ideographic": "Han"}.get(script, script)


@cache
def _scripts(code: str) -> frozenset[str | None]:
    """The scripts that a language is written in: those with a fair share of its commonest words."""
    counts = Counter(_script(word) for word in _common_words(code))
    own = {script for script, count in counts.items() if count > counts.total() / 10}
    return frozenset(own | {"Cyrillic"} if code == "sh" else own)  # that list is transliterated


@cache
def _common_words(code: str) -> dict[str, float]:
    from wordfreq import available_languages, read_cBpack

    # Read past wordfreq's own cache, which would keep forty whole lists. Each bucket is 0.01 rarer than the last.
    buckets = read_cBpack(available_languages("small")[code])[: round((9 - COMMON_THERE) * 100) + 1]
    return {word: 9 - place / 100 for place, bucket in enumerate(buckets) for word in bucket}


def _likeliest_languages(candidates: set[str], code: str) -> dict[str, str]:
    from langcodes import Language
    from wordfreq import available_languages, get_frequency_dict
    from wordfreq.preprocess import preprocess_text

    own = get_frequency_dict(code)
    here = {word: math.log10(own.get(preprocess_text(word, Language.get(code)), 1e-9)) + 9 for word in candidates}
    to_beat = {word: zipf + MARGIN for word, zipf in here.items() if zipf < RARE_HERE}
    origins = {}
    for other in sorted(available_languages("small").keys() - {code}):
        there = _common_words(other)
        for word in to_beat.keys() & there.keys():
            if there[word] > to_beat[word] and _script(word) in _scripts(other):
                to_beat[word], origins[word] = there[word], other
    return origins


@cache
def _near_misses(code: str) -> frozenset[str]:
    return frozenset(form for word in _common_words(code) for form in _shortenings(word))


def _shortenings(word: str) -> list[str]:
    """The word, and each way to drop a letter. Two words share one when a letter is added, changed or moved."""
    return [word[:place] + word[place + 1 :] for place in range(len(word) + 1)]
