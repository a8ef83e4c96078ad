"""spaCy pipelines for tests."""

import os
from importlib.util import find_spec

import pytest


def need_english():
    """Skip without the English pipeline, but in CI, which installs it wherever it installs spaCy."""
    pytest.importorskip("spacy")
    if find_spec("en_core_web_sm") is None:
        reason = "no English pipeline; run: python -m spacy download en_core_web_sm"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


def rule_pipeline(folder, places=("Goa",), tags=True):
    """A pipeline in a folder that knows some places, and with `tags` takes title case for a proper noun."""
    nlp = pytest.importorskip("spacy").blank("xx")
    if tags:
        ruler = nlp.add_pipe("attribute_ruler")
        ruler.add([[{"IS_TITLE": False}]], {"POS": "X", "LEMMA": "other"})
        ruler.add([[{"IS_TITLE": True}]], {"POS": "PROPN", "MORPH": "Number=Sing", "LEMMA": "name"})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": place} for place in places])
    nlp.to_disk(folder)
    return folder
