"""Following a recipe: a task file for a known corpus, with a `[recipe]` table that says how to get the corpus."""

import glob
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from harness.corpus.splitting import split
from harness.corpus.taskfile import path_from, refuse_existing, write_new
from harness.corpus.workspace import SplitSize, Workspace
from harness.formats.sources import read_source
from harness.output import digest, write_whole
from harness.problems import HarnessError, counted, listed, quoted, suggestion
from harness.progress import progress
from harness.task.loading import load_task
from harness.task.schema import build

RECIPES = files("harness.corpus") / "recipes"
_HOME = "corpus"  # the folder of the workspace for a corpus that is not elsewhere
_DEPTH = 4  # how far below --from the corpus may be


@dataclass(frozen=True)
class _Recipe:
    url: str | None = None  # none: the corpus is licensed, and the user has a copy
    files: dict[str, str] = field(default_factory=dict)  # path below the url -> SHA-256
    sizes: list[float] | None = None  # given for a corpus without official splits, to have them drawn
    hold_out: list[str] = field(default_factory=list)


def follow_recipe(name: str, folder: Path, source: Path | None, mirror: str | None) -> Workspace:
    """Get or find a recipe's corpus, and write its task file."""
    document = _read(name)
    recipe = build(_Recipe, document.unwrap().get("recipe", {}), "recipe")
    document.pop("recipe", None)
    written = "corpus.toml" if recipe.sizes else "task.toml"
    splits: dict[str, Any] = document.get("splits", {})
    if not splits or not all(isinstance(table, dict) and "path" in table for table in splits.values()):
        raise HarnessError(f"{name}: a recipe needs [splits], each a table with a `path`.")
    remarks = []
    if source is not None:
        root = _find_root(source, str(next(iter(splits.values()))["path"]))
        remarks += [*_differences(recipe, root), *_drop_absent(splits, root)]
    elif recipe.url:
        root = _download(recipe, mirror or recipe.url, folder / _HOME)
    else:
        refuse_existing(folder, [written])
        _point_at(document, _HOME)
        write_new(folder, {written: tomlkit.dumps(document)})
        then = f", then run `harness split {written}`" if recipe.sizes else ""
        return Workspace(folder / written, (), (f"Put your copy of the corpus in {folder / _HOME}{then}.",))

    _point_at(document, path_from(folder, root))
    write_new(folder, {written: tomlkit.dumps(document)})
    try:
        if recipe.sizes:
            made = split(folder / written, folder, sizes=recipe.sizes, hold_out=recipe.hold_out)
            return replace(made, remarks=(*remarks, *made.remarks))
        task = load_task(folder / written)
        labels = task.labels(next(iter(task.tracks.values()), None) or task.training_track())
        sizes = tuple(SplitSize.of(task.data(name), labels) for name in task.splits)
        for track in task.tracks.values():
            task.gold(track)
    except HarnessError as error:
        raise HarnessError(f"{error}\n{folder / written} is written: edit it to fit your copy, or delete it.") from None
    return Workspace(folder / written, sizes, tuple(remarks))


def _read(name: str) -> tomlkit.TOMLDocument:
    bundled = {file.name.removesuffix(".toml"): file for file in RECIPES.iterdir()}
    if name not in bundled and not name.endswith(".toml"):
        hint = suggestion(name, bundled) or f" The recipes are {listed(sorted(bundled))}."
        raise HarnessError(f"unknown recipe {quoted(name)}.{hint}")
    try:
        return tomlkit.parse(bundled[name].read_text("utf-8") if name in bundled else read_source(name).text())
    except TOMLKitError as error:
        raise HarnessError(f"{name}: this is not valid TOML: {error}.") from None


def _download(recipe: _Recipe, url: str, root: Path) -> Path:
    """Fetch the files that are not there yet. Each gets its name only once its hash is right."""
    import pooch

    present = [name for name in recipe.files if (root / name).exists()]
    refuse_existing(root, [name for name in present if digest((root / name).read_bytes()) != recipe.files[name]])
    if strays := [name for name in recipe.files if not (root / name).resolve().is_relative_to(root.resolve())]:
        raise HarnessError(f"the recipe's file {listed(strays)} is outside the corpus's folder.")
    pooch.get_logger().setLevel("WARNING")
    wanted = {name: f"{url.rstrip('/')}/{name}" for name in recipe.files if name not in present}
    with TemporaryDirectory() as scratch, progress("Downloading", len(wanted)) as advance:
        for name, address in wanted.items():
            try:
                fetched = pooch.retrieve(address, known_hash=recipe.files[name], path=scratch)
            except (OSError, ValueError) as error:  # requests' errors are OSErrors; a wrong hash is a ValueError
                raise HarnessError(
                    f"{address}: the download failed: {error}\nRun the command again to go on, or get the files "
                    "another way and name their folder with --from."
                ) from None
            write_whole(root / name, Path(fetched).read_bytes())
            advance()
    return root


def _find_root(source: Path, path: str) -> Path:
    """The folder, at or near the one given, in which the first split's path leads somewhere."""
    if not source.is_dir():
        raise HarnessError(f"{source}: no such folder.")
    if path == ".":
        return source
    below = (sorted(source.glob("*/" * depth)) for depth in range(1, _DEPTH + 1))
    above = [source.resolve().parent] if Path(path).parts[0] == source.resolve().name else []
    for level in ([source, *above], *below):
        if root := next((folder for folder in level if _is_there(folder, path)), None):
            return root
    raise HarnessError(f"{source}: no folder in it holds {quoted(path)}, as the recipe expects. See docs/recipes.md.")


def _is_there(root: Path, path: str) -> bool:
    return root.is_dir() and (path == "." or any(root.glob(str(path))))


def _differences(recipe: _Recipe, root: Path) -> Iterator[str]:
    found = {name: digest((root / name).read_bytes()) for name in recipe.files if (root / name).is_file()}
    if other := [name for name, wanted in recipe.files.items() if found.get(name) != wanted]:
        what = f"{counted(len(other), 'file')} of the recipe missing or changed in {root}: {listed(other, 3)}."
        yield f"{what} Scores on this copy are not comparable with those on the recipe's."


def _drop_absent(splits: dict[str, Any], root: Path) -> Iterator[str]:
    """A licensed copy often comes without its test set, or without that set's gold."""
    for name, table in list(splits.items()):
        if not _is_there(root, table["path"]):
            del splits[name]
            yield f"The split {quoted(name)} is left out: there is no {root / table['path']}."
        elif "gold" in table and not _is_there(root, table["gold"]):
            del table["gold"]


def _point_at(document: tomlkit.TOMLDocument, root: str) -> None:
    for table in (document.get("data", {}), *document.get("splits", {}).values()):
        for key in ("path", "gold", "exclude", "text_file"):
            if key in table:
                prefix = glob.escape(root) if key == "path" and glob.has_magic(table[key]) else root
                table[key] = Path(prefix, str(table[key])).as_posix()
