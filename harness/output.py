"""Writing files: each appears whole or not at all, and only the harness's own unedited output is replaced."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from harness.problems import HarnessError, listed

LEDGER = ".harness-output.json"
_STAGED = ".harness-{}.tmp"

# Owner -> file -> the hashes that it may have. There are two while a replacement is under way.
_Ledger = dict[str, dict[str, list[str]]]


def digest(data: bytes) -> str:
    """The SHA-256 of some bytes, in hex."""
    return hashlib.sha256(data).hexdigest()


def safe_name(text: str) -> str:
    """A user's text as one file name that is valid everywhere, and neither hidden nor a path."""
    from pathvalidate import sanitize_filename

    return sanitize_filename(text, replacement_text="_", max_len=120).lstrip(". ") or "_"


def write_whole(path: Path, data: bytes | str) -> None:
    """Create or replace a file in one step, whatever was there."""
    _sweep(path.parent)
    _replace(path, _bytes(data))


def write_output(path: Path, data: bytes | str, *, force: bool = False) -> None:
    """Write one file, replacing only the harness's own unedited output unless forced."""
    publish(path.parent, {path.name: data}, owner=path.name, force=force)


def publish(folder: Path, files: Mapping[str, bytes | str], *, owner: str, force: bool = False) -> None:
    """Write a set of files by relative name, and drop the unedited ones that this owner wrote before and not now.

    Nothing is written if any file would replace one that the harness did not write, or that was edited since.
    """
    contents = {name: _bytes(data) for name, data in files.items()}
    hashes = {name: digest(content) for name, content in contents.items()}
    ledger = _read_ledger(folder)
    before = ledger.get(owner, {})
    present = {name: digest((folder / name).read_bytes()) for name in {*hashes, *before} if (folder / name).exists()}
    ours = {name for written in ledger.values() for name in written if present.get(name) in written[name]}
    changed = [name for name in hashes if present.get(name) != hashes[name]]
    foreign = [name for name in changed if name in present and name not in ours]
    if foreign and not force:
        raise HarnessError(
            f"{folder}: {listed(foreign)} would be overwritten, but the harness did not write it, or it was edited. "
            "Write elsewhere, or pass --force."
        )

    stale = [name for name in before if name not in hashes and name in ours]
    after = {name: [value] for name, value in hashes.items()}
    meanwhile = {name: after.get(name, []) + ([present[name]] if name in ours else []) for name in [*after, *stale]}
    for parent in {(folder / name).parent for name in [*hashes, *before]}:
        _sweep(parent)
    _write_ledger(folder, ledger | {owner: meanwhile})
    for name in changed:
        _replace(folder / name, contents[name])
    for name in stale:
        (folder / name).unlink()
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # not empty
                (folder / parent).rmdir()
    _write_ledger(folder, ledger | {owner: after})


def owners(folder: Path) -> set[str]:
    """Who has files in a folder."""
    return {owner for owner, files in _read_ledger(folder).items() if any((folder / name).exists() for name in files)}


def _bytes(data: bytes | str) -> bytes:
    return data.encode(errors="backslashreplace") if isinstance(data, str) else data


def _replace(path: Path, content: bytes) -> None:
    while True:
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(_STAGED.format(os.urandom(6).hex()))
        try:
            if not _write_unnamed(staged, content):
                staged.write_bytes(content)
            with suppress(FileNotFoundError):  # another command has just swept the folder
                staged.replace(path)
                return
        except BaseException:
            staged.unlink(missing_ok=True)
            raise


def _sweep(folder: Path) -> None:
    """Remove what a killed command had staged. It may hold data that the folder is no longer meant to release."""
    for staged in folder.glob(_STAGED.format("?" * 12)):
        with suppress(OSError):
            staged.unlink()


def _write_unnamed(path: Path, content: bytes) -> bool:
    """Give a file its name only once it is complete, so that even a kill leaves no part. False where unsupported."""
    if not hasattr(os, "O_TMPFILE"):
        return False
    try:
        with os.fdopen(os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
            file.write(content)
            file.flush()
            # Naming a directory descriptor makes Python call linkat, which can follow /proc's link.
            os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno(), follow_symlinks=True)
    except OSError:
        return False
    return True


def _read_ledger(folder: Path) -> _Ledger:
    """What the harness wrote here. A lost or damaged ledger owns nothing, which errs towards keeping files."""
    try:
        owners = json.loads((folder / LEDGER).read_bytes())["owners"]
        return {
            owner: {name: list(hashes) for name, hashes in files.items() if _is_inside(Path(name))}
            for owner, files in owners.items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _is_inside(relative: Path) -> bool:
    return not relative.anchor and ".." not in relative.parts


def _write_ledger(folder: Path, ledger: _Ledger) -> None:
    write_whole(folder / LEDGER, json.dumps({"format": 1, "owners": ledger}, sort_keys=True))
