"""Stop words by language, from packages that need no download."""

import re
from functools import cache


def base_language(language: str | None) -> str:
    """The language of a tag without its region or script: `pt` for `pt-BR`, and nothing for no tag."""
    return re.split("[-_]", (language or "").strip().lower())[0]


@cache
def stop_words(language: str | None) -> frozenset[str]:
    """A language's stop words in lower case. Empty where the language is not given or has no list."""
    code = base_language(language)
    if code == "en":
        # The English list of stopwords-iso is four times as long, and holds content words such as "home" and "world".
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return frozenset(ENGLISH_STOP_WORDS)

    import stopwordsiso

    code = {"nb": "no", "nn": "no", "fil": "tl"}.get(code, code)
    return frozenset(word.lower() for word in stopwordsiso.stopwords(code))
