"""The files inside zip, tar, gzip, bzip2 and xz archives, at any depth: within limits, and never put on disk."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path, PureWindowsPath
from typing import IO

from harness.formats.sources import MAX_FILE_BYTES, Source, Unreadable, require_file
from harness.problems import quoted

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_MEMBERS = 10_000
MAX_DEPTH = 4
MAX_NESTED_BYTES = 100_000_000  # an archive inside another is held in memory
MAX_RATIO = 200  # unpacked to packed size; it applies only past FREE_BYTES, since a file of labels packs very well
FREE_BYTES = 100_000_000

_HEAD = 512
_COMPRESSORS = {"gzip": rb"\x1f\x8b\x08", "bz2": rb"BZh[1-9]1AY&SY", "lzma": rb"\xfd7zXZ\x00"}
_CLUTTER = re.compile(
    r"__MACOSX|\._.*|~\$.*|\.DS_Store|Thumbs\.db|desktop\.ini|\.git|\.gitkeep|\.gitignore|\.ipynb_checkpoints"
    r"|\.harness-.*|\.[0-9a-f]{12}\.tmp"
)


class Refused(Unreadable):
    """An archive that is damaged, unsafe or past a limit."""


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    office: bool = False  # a spreadsheet or document: a zip by its bytes, but one file


@dataclass
class _Budget:
    """What one archive, with all those inside it, has claimed so far."""

    name: str
    file: IO[bytes]
    packed: int = 0
    unpacked: int = 0
    members: int = 0

    def claim(self, size: int, members: int = 0) -> None:
        self.packed = max(self.packed, self.file.tell())
        self.unpacked += size
        self.members += members
        if self.members > MAX_MEMBERS:
            raise self.refusal(f"has more than {MAX_MEMBERS:,} members")
        if self.unpacked > MAX_UNPACKED_BYTES:
            raise self.refusal(f"unpacks to more than the size limit of {MAX_UNPACKED_BYTES // 10**9} GB")
        if self.unpacked > max(FREE_BYTES, MAX_RATIO * self.packed):
            raise self.refusal(f"unpacks past the size limit of {MAX_RATIO} times its packed size")

    def admit(self, member: str, size: int, *, plain: bool) -> None:
        path = PureWindowsPath(member)  # splits at both kinds of slash
        if path.anchor or ".." in path.parts:
            raise self.refusal(f"has a member whose path leads outside it: {quoted(member)}")
        if not plain:
            raise self.refusal(f"has a member that is a link or a special file: {quoted(member)}")
        self.limit_file(size)
        self.claim(size, members=1)

    def limit_file(self, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise self.refusal(f"has a member that unpacks past the size limit of {MAX_FILE_BYTES // 10**6} MB")

    def refusal(self, reason: str) -> Refused:
        return Refused(self.name, f"the archive {reason}.")


def is_clutter(part: str) -> bool:
    """Whether a file or folder name is one that systems and editors leave behind."""
    return _CLUTTER.fullmatch(part) is not None


def unpack(path: Path, name: str) -> Iterator[Source | Unreadable]:
    """The file itself or, of an archive, each file in it, named `a.zip!member`. A fault is yielded, not raised."""
    try:
        require_file(path, name)
        with path.open("rb") as file:
            if not _is_packed(file.read(_HEAD)):
                file.seek(0)
                yield Source(name, file.read())
                return
            # Walk it all once without keeping anything, so that a refusal comes first and costs no memory.
            for _ in _walk(file, name, _Budget(name, file), depth=1):
                pass
            for member in _walk(file, name, _Budget(name, file), depth=1):
                yield member if isinstance(member, Unreadable) else _load(member)
    except Unreadable as fault:
        yield fault
    except OSError as error:
        yield Unreadable(name, f"the file cannot be opened: {error.strerror}.")


def read_only_file(path: Path, name: str) -> Source:
    """A file that may be compressed, or alone in an archive."""
    found = list(unpack(path, name))
    if len(found) != 1:
        raise Unreadable(
            name, f"the archive holds {len(found)} files where one is needed. Unpack it and name the file."
        )
    if isinstance(found[0], Unreadable):
        raise found[0]
    return found[0]


def _is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\x00", b"ustar ") and b"\x00" in head[:257]


def _compressor(head: bytes) -> str | None:
    return next((module for module, magic in _COMPRESSORS.items() if re.match(magic, head)), None)


def _is_packed(head: bytes) -> bool:
    return _is_zip(head) or _is_tar(head) or _compressor(head) is not None


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # each of the archive libraries has its own family of errors
        raise Unreadable(name, f"this is a damaged, truncated or encrypted archive ({error}). Pack it again.") from None


def _load(member: _Member) -> Source | Unreadable:
    try:
        with _damage_reported(member.name):
            return Source(member.name, member.open().read(member.size + 1))
    except Unreadable as fault:
        return fault


def _walk(file: IO[bytes], name: str, budget: _Budget, depth: int) -> Iterator[_Member | Unreadable]:
    if depth > MAX_DEPTH:
        raise budget.refusal(f"nests more than {MAX_DEPTH} archives deep")
    with _damage_reported(name):
        seen = set()
        for member in _members(file, name, budget):
            if member.name in seen:
                raise Unreadable(name, f"the archive holds {quoted(member.name[len(name) + 1 :])} twice. Pack it anew.")
            seen.add(member.name)
            if any(map(is_clutter, member.name[len(name) + 1 :].split("/"))):
                continue
            if member.office or not _is_packed(member.open().read(_HEAD)):
                yield member
                continue
            if member.size > MAX_NESTED_BYTES:
                raise budget.refusal(f"holds an archive past the size limit of {MAX_NESTED_BYTES // 10**6} MB")
            try:
                yield from _walk(io.BytesIO(member.open().read(member.size + 1)), member.name, budget, depth + 1)
            except Refused:
                raise
            except Unreadable as fault:  # one team's damaged zip leaves the rest of an inbox readable
                yield fault


def _rewound(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return file


def _members(file: IO[bytes], name: str, budget: _Budget) -> Iterator[_Member]:
    head = _rewound(file).read(_HEAD)
    if _is_zip(head):
        return _zip_members(file, name, budget)
    if module := _compressor(head):
        file = import_module(module).open(_rewound(file))
        head = file.read(_HEAD)
    if _is_tar(head):
        return _tar_members(_rewound(file), name, budget)
    size = len(head)
    while chunk := file.read(1 << 20):
        size += len(chunk)
        budget.limit_file(size)
        budget.claim(len(chunk))
    return iter([_Member(name, size, lambda: _rewound(file))])


def _zip_members(file: IO[bytes], name: str, budget: _Budget) -> Iterator[_Member]:
    import stat
    import zipfile

    archive = zipfile.ZipFile(file)
    files = [info for info in archive.infolist() if not info.is_dir()]
    for info in files:
        budget.admit(info.filename, info.file_size, plain=not stat.S_ISLNK(info.external_attr >> 16))
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot bound the others
            raise budget.refusal("uses an unusual compression method. Make an ordinary zip")
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        yield _Member(name, file.seek(0, io.SEEK_END), lambda: _rewound(file), office=True)
        return
    for info in files:
        yield _Member(_inside(name, info.filename), info.file_size, partial(archive.open, info))


def _tar_members(file: IO[bytes], name: str, budget: _Budget) -> Iterator[_Member]:
    import tarfile

    with tarfile.open(fileobj=file, mode="r:") as archive:
        for info in archive:
            budget.admit(info.name, info.size, plain=info.isfile() or info.isdir())
            if content := archive.extractfile(info):
                yield _Member(_inside(name, info.name), info.size, partial(_rewound, content))


def _inside(archive: str, member: str) -> str:
    return f"{archive}!{PureWindowsPath(member).as_posix()}"
