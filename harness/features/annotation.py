"""Lemmas, parts of speech and named entities, from a spaCy pipeline."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from harness.features.segmenting import sentences
from harness.features.stopwords import base_language
from harness.problems import HarnessError, quoted

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

INSTALL_EXTRA = 'pip install "shared-task-harness[linguistic]"'

# The languages that spaCy 3.8 publishes a small pipeline for.
_PIPELINES = {code: f"{code}_core_web_sm" for code in ("en", "zh")} | {
    code: f"{code}_core_news_sm"
    for code in "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk".split()  # noqa: SIM905
}
_PIECE = 10_000  # characters given to spaCy at once, whose memory grows with a text's length
_REMEMBERED = 30_000_000  # characters, whose annotations take about 200 MB


@dataclass(frozen=True)
class Annotation:
    """One text's tokens, white space left out. What the pipeline has no component for is empty."""

    lemmas: tuple[str, ...]
    parts_of_speech: tuple[str, ...]  # universal: NOUN
    tags: tuple[str, ...]  # the finest that the pipeline has: NNS
    entities: tuple[tuple[str, str], ...]  # text and type


@dataclass
class _Annotator:
    """A loaded pipeline. It remembers its texts, since the folds of a cross-validation hold the same ones."""

    nlp: "Language"
    known: dict[str, Annotation] = field(default_factory=dict)
    partial: set[str] = field(default_factory=set)  # the known texts whose entities were not looked for

    def __call__(self, texts: list[str], entities: bool) -> list[Annotation]:
        if sum(map(len, self.known)) > _REMEMBERED:
            self.known = {text: self.known[text] for text in texts if text in self.known}
            self.partial &= self.known.keys()
        new = [text for text in dict.fromkeys(texts) if text not in self.known or (entities and text in self.partial)]
        pieces = ((piece, text) for text in new for piece in _pieces(text))
        docs = self.nlp.pipe(pieces, as_tuples=True, batch_size=32, disable=[] if entities else ["ner"])
        with threadpool_limits(1):  # so that no tag depends on the number of cores
            for text, own in groupby(docs, key=lambda pair: pair[1]):
                self.known[text] = _annotation([doc for doc, _ in own])
                (self.partial.discard if entities else self.partial.add)(text)
        return [self.known[text] if entities else replace(self.known[text], entities=()) for text in texts]


def annotate(
    texts: Iterable[str], *, language: str | None = None, pipeline: str | Path | None = None, entities: bool = True
) -> list[Annotation]:
    """Annotate each text with a pipeline given by name or folder; by default spaCy's small one for the language.

    A missing pipeline is an error that gives the command to install it. `entities=False` saves time.
    """
    source = find_pipeline(language, pipeline)
    saved = (source / "config.cfg").stat().st_mtime_ns if isinstance(source, Path) else 0
    return _annotator(source, saved)(list(texts), entities)


def find_pipeline(language: str | None, pipeline: str | Path | None = None) -> str | Path:
    """The package name or absolute folder of the pipeline that `annotate` would use."""
    code = base_language(language)
    name = str(pipeline or _PIPELINES.get({"no": "nb"}.get(code, code), ""))
    if not name:
        subject = f"spaCy has no standard pipeline for {quoted(language)}" if language else "The task has no language"
        raise HarnessError(f"{subject}. Set `language` in task.toml, or give a spaCy pipeline by name or folder.")
    download = f"python -m spacy download {name}"
    if find_spec("spacy") is None:
        then = f" && {download}" if name.isidentifier() and not Path(name).is_dir() else ""
        raise HarnessError(f"spaCy is not installed. Run: {INSTALL_EXTRA}{then}")
    folder = Path(name).expanduser()
    if (folder / "config.cfg").is_file():
        return folder.resolve()

    from spacy.util import get_installed_models

    if name in get_installed_models():
        return name
    if name.isidentifier() and not folder.is_dir():
        raise HarnessError(f"The spaCy pipeline {quoted(name)} is not installed. Run: {download}")
    raise HarnessError(f"{name}: this is no spaCy pipeline. Give the folder that holds its config.cfg, or its name.")


@lru_cache(maxsize=2)
def _annotator(source: str | Path, saved: int) -> _Annotator:
    """`saved` only keys the cache, so that a folder is read again once it is rewritten."""
    import spacy
    from thinc.api import use_ops

    try:
        with use_ops("numpy", use_blis=False):  # NumPy's BLAS is the faster one
            return _Annotator(spacy.load(source, exclude=["parser", "senter"]))
    except (OSError, ValueError, ImportError) as error:
        raise HarnessError(f"{source}: spaCy cannot load this pipeline: {error}") from error


def _pieces(text: str) -> Iterator[str]:
    """The text whole, or if long in pieces that end with a sentence where they can."""
    text = text.encode(errors="replace").decode()  # spaCy cannot hash half of a surrogate pair
    start = 0
    while len(text) - start > _PIECE:
        piece = text[start : start + _PIECE]
        piece = "".join(sentences(piece)[:-1]) or piece
        yield piece
        start += len(piece)
    yield text[start:]


def _annotation(docs: "list[Doc]") -> Annotation:
    tokens = [token for doc in docs for token in doc if not token.is_space]
    parts = [token.pos_ for token in tokens]
    # Pipelines trained on Universal Dependencies have no finer tag than the part of speech, but have its morphology.
    tags = [
        t.tag_ if t.tag_ not in ("", part) else part and f"{part}|{t.morph}".rstrip("|")
        for t, part in zip(tokens, parts, strict=True)
    ]
    return Annotation(
        lemmas=_present(token.lemma_ for token in tokens),
        parts_of_speech=_present(parts),
        tags=_present(tags),
        entities=tuple((" ".join(span.text.split()), span.label_) for doc in docs for span in doc.ents),
    )


def _present(values: Iterable[str]) -> tuple[str, ...]:
    """Interned, since a corpus repeats a few strings millions of times."""
    return tuple(sys.intern(value) for value in values if value)
