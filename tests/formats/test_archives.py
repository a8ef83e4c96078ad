"""Archives past a limit, or with unsafe members, are refused before anything in them is kept."""

import gzip
import io
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

from harness.formats.archives import MAX_DEPTH, MAX_MEMBERS, Refused, unpack
from tests.submission.field import tarred, zipped


def claiming(size, members):
    """A zip whose directory says that each member unpacks to `size` bytes."""
    data = bytearray(zipped({f"{n}.csv": "x" for n in range(members)}))
    at = -1
    while (at := data.find(b"PK\x01\x02", at + 1)) >= 0:
        struct.pack_into("<I", data, at + 24, size)
    return bytes(data)


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"run.csv": "x"})


def with_link(kind):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as archive:
            info = zipfile.ZipInfo("run.csv")
            info.external_attr = 0o120777 << 16
            archive.writestr(info, "gold.csv")
    else:
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            info = tarfile.TarInfo("run.csv")
            info.type, info.linkname = tarfile.SYMTYPE, "gold.csv"
            archive.addfile(info)
    return buffer.getvalue()


ARCHIVES = {
    "a gzip of 10 GB": (lambda: gzip.compress(bytes(10**7)) * 1000, "size limit"),
    "a zip of 10 GB": (lambda: claiming(10**8, 100), "size limit"),
    "a zip in a zip": (lambda: zipped({"ok.csv": "x", "inner.zip": claiming(10**8, 100)}), "size limit"),
    "too deep": (lambda: nested(MAX_DEPTH + 1), "nests"),
    "too many members": (lambda: zipped({str(n): "" for n in range(MAX_MEMBERS + 1)}), "members"),
    "../ in a zip": (lambda: zipped({"ok.csv": "x", "a/../../run.csv": "x"}), "outside"),
    "an absolute path": (lambda: tarred({"/run.csv": "x"}), "outside"),
    "a Windows path": (lambda: zipped({"..\\run.csv": "x"}), "outside"),
    "a link in a zip": (lambda: with_link("zip"), "link"),
    "a link in a tar": (lambda: with_link("tar"), "link"),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_an_unsafe_archive_is_refused_whole_in_little_memory(write, kind):
    make, words = ARCHIVES[kind]
    folder = write({"sent": make()})
    tracemalloc.start()
    found = list(unpack(folder / "sent", "sent"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [type(entry) for entry in found] == [Refused]
    assert words in found[0].reason
    assert peak < 30e6
    assert [path.name for path in folder.iterdir()] == ["sent"]


def test_nesting_up_to_the_limit_is_read(write):
    (source,) = unpack(write({"a.zip": nested(MAX_DEPTH)}) / "a.zip", "a.zip")
    assert (source.name, source.data) == ("a.zip" + "!inner.zip" * (MAX_DEPTH - 1) + "!run.csv", b"x")


def test_one_damaged_archive_inside_leaves_the_others_readable(write):
    folder = write({"all.zip": zipped({"a.zip": nested(1)[:40], "b.zip": nested(1)})})
    assert [hasattr(entry, "data") for entry in unpack(folder / "all.zip", "all.zip")] == [False, True]
