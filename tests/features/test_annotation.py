"""Annotation with spaCy, and foreign words."""

import sys

import pytest

from harness import HarnessError
from harness.features import Annotation, annotate, foreign_words
from tests.features.pipelines import need_english, rule_pipeline


def test_the_language_picks_the_pipeline():
    need_english()
    text = "The children went  to\nVietnam."
    empty, first, again = annotate(["", text, text], language="en-US")
    assert first == again
    assert first.lemmas == ("the", "child", "go", "to", "Vietnam", ".")
    assert first.parts_of_speech == ("DET", "NOUN", "VERB", "ADP", "PROPN", "PUNCT")
    assert first.tags == ("DT", "NNS", "VBD", "IN", "NNP", ".")
    assert first.entities == (("Vietnam", "GPE"),)
    assert empty == Annotation((), (), (), ())


def test_entities_do_not_depend_on_what_was_asked_before():
    need_english()
    found = [annotate(["We flew to Peru."], language="en", entities=asked)[0] for asked in (False, True, False)]
    assert [own.entities for own in found] == [(), (("Peru", "GPE"),), ()]


def test_a_folder_is_a_pipeline_and_morphology_stands_in_for_missing_tags(tmp_path):
    (found,) = annotate(["to Goa"], pipeline=rule_pipeline(tmp_path))
    assert found == Annotation(("other", "name"), ("X", "PROPN"), ("X", "PROPN|Number=Sing"), (("Goa", "GPE"),))


def test_a_rewritten_folder_is_read_again(tmp_path):
    assert annotate(["Goa Pune"], pipeline=rule_pipeline(tmp_path))[0].entities == (("Goa", "GPE"),)
    assert annotate(["Goa Pune"], pipeline=rule_pipeline(tmp_path, ["Pune"]))[0].entities == (("Pune", "GPE"),)


def test_a_long_text_is_annotated_to_its_end(tmp_path):
    long, broken = annotate(["we saw Goa . " * 2000, "a \ud800 Goa"], pipeline=rule_pipeline(tmp_path))
    assert (len(long.tags), len(long.entities), len(broken.entities)) == (8000, 2000, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"language": "sl"}, "python -m spacy download sl_core_news_sm"),
        ({"pipeline": "en_core_web_xl"}, "python -m spacy download en_core_web_xl"),
        ({"pipeline": "numpy"}, "is not installed"),
        ({"pipeline": "models/mine"}, "folder that holds its config.cfg"),
        ({"language": "tlh"}, 'no standard pipeline for "tlh"'),
        ({}, "Set `language`"),
    ],
)
def test_a_missing_pipeline_says_what_to_do(arguments, message):
    pytest.importorskip("spacy")
    with pytest.raises(HarnessError, match=message):
        annotate(["text"], **arguments)


def test_a_damaged_pipeline_is_named(tmp_path):
    (rule_pipeline(tmp_path) / "meta.json").unlink()
    with pytest.raises(HarnessError, match="spaCy cannot load this pipeline"):
        annotate(["text"], pipeline=tmp_path)


def test_without_spacy_the_message_installs_both(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(HarnessError, match=r"pip install .*linguistic.* && python -m spacy download en_core_web_sm"):
        annotate(["text"], language="en")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "My teacher said gracias, and then dziękuję.", {"gracias": "es", "dziękuję": "pl"}),
        ("en", "It means 三日坊主 or Привет or नमस्ते", {"三日坊主": "Han", "привет": "Cyrillic", "नमस्ते": "Devanagari"}),
        ("en", "The chef’s café has no adress: ｈｅｌｌｏ, 3x ½", {}),
        ("en", "", {}),
        ("es", "Mi casa es muy comfortable y pequeña", {"comfortable": "en"}),
        ("ru", "Я живу в Москве, baby", {"baby": "Latin"}),
    ],
)
def test_foreign_words_are_found_and_misspellings_are_not(language, text, expected):
    pytest.importorskip("wordfreq")
    assert {found.word: found.origin for found in foreign_words([text], language)[0]} == expected


def test_a_near_miss_is_foreign_only_beside_another_foreign_word():
    pytest.importorskip("wordfreq")
    alone, together = foreign_words(["it is pero fine", "it is pero quiero"], "en")
    assert (alone, [found.word for found in together]) == ([], ["pero", "quiero"])


@pytest.mark.parametrize(("language", "message"), [(None, "Set `language`"), ("tlh", 'no list of words for "tlh"')])
def test_foreign_words_need_a_known_language(language, message):
    pytest.importorskip("wordfreq")
    with pytest.raises(HarnessError, match=message):
        foreign_words(["text"], language)
