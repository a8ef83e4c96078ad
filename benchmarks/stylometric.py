"""`stylometric` on lang8: what each family of features adds, beside the word-unigram SVM."""

from collections.abc import Iterator
from pathlib import Path

import harness
from benchmarks.measure import Table, real_task


def run(scratch: Path) -> Iterator[Table]:
    from harness_systems.stylometric import Stylometric
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import f1_score
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    task = harness.load_task(real_task("lang8", scratch) / "task.toml")
    train, dev = task.items("train"), task.items("dev")
    families = Stylometric().families

    def score(chosen: list[str]) -> float:
        """In this process, so that spaCy reads each text once."""
        system = Stylometric(**{name: name in chosen for name in families})
        model = harness.Context(language=task.language).train(system, train)
        return float(f1_score(dev["label"], model.predict(dev.drop(columns="label")), average="macro"))

    peer = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0)).fit(train["text"], train["label"])
    unigrams = f1_score(dev["label"], peer.predict(dev["text"]), average="macro")
    whole = score(families)
    rows = [
        ["word unigrams, LinearSVC", f"{unigrams:.3f}", ""],
        ["stylometric", f"{whole:.3f}", f"{whole - unigrams:+.3f}"],
    ]
    yield Table("stylometric on lang8 dev", ["system", "macro-F1", "difference"], rows)

    rows = []
    for name in families:
        alone, without = score([name]), score([other for other in families if other != name])
        rows.append([name, f"{alone:.3f}", f"{without:.3f}", f"{whole - without:+.3f}"])
    yield Table("What each family adds, in macro-F1 on lang8 dev", ["family", "alone", "all but it", "it adds"], rows)
