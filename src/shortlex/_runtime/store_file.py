"""One stored table: a file that is read, and checked, a page at a time.

    prefix     magic, format version, the header's length, the header's checksum
    header     JSON: the key, a label, the data's size, the builder's own facts
    checksums  eight bytes for each page of data, seeded with the page's number
    data       from the next multiple of the page size

Every page is copied into the process's own memory and then compared with the checksum that the
file had when it was opened. So a file may be overwritten, cut or deleted at any time, and it need
not be flushed to disk: all of that is noticed as damage. One question to the 120 MB table of
`magic:6` reads some 60 pages, or 1 MB.

A large pattern database is mapped instead, where `mapping.py` can keep it from changing.
"""

from __future__ import annotations

import json
import os
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from xxhash import xxh3_64_digest, xxh3_64_intdigest

from shortlex._model.hints import TYPE_CHECKING
from shortlex._runtime.memory import huge_zeros
from shortlex._runtime.run import Run

if TYPE_CHECKING:
    from shortlex._runtime.mapping import LeasedFile

VERSION = 1
PAGE = 2**14

_MAGIC = b"shortlex"
_PREFIX = struct.Struct("<8sIIQ")
_SUM = 8  # bytes in a page's checksum
_LOAD_BYTES = 2**22  # that one thread reads at a time, between checks of the time limit
_MAPPED_BYTES = 2**26  # a smaller table is copied in a few hundredths of a second
_KEPT_PAGES = 2**10  # 16 MB, so that many look-ups in a small table read each page once


class DamagedTableError(Exception):
    """A page of a stored table cannot be read, or does not match its checksum."""


class _Pages(NamedTuple):
    """Where a table's data lies on disk, and what it must be."""

    path: str
    begin: int
    size: int
    sums: bytes

    def read_into(self, memory: memoryview, offset: int) -> None:
        """Fill `memory` with the whole pages from this offset on."""
        try:
            with open(self.path, "rb") as file:
                file.seek(self.begin + offset)
                file.readinto(memory)
        except OSError as error:
            raise DamagedTableError(self.path) from error
        self.check(memory, offset)

    def check(self, memory: memoryview, offset: int) -> None:
        """Raise unless `memory` holds the pages from this offset on."""
        sums = self.sums[offset // PAGE * _SUM : _pages(offset + len(memory)) * _SUM]
        if _checksums(memory, offset // PAGE) != sums:
            raise DamagedTableError(self.path)


class StoredTable:
    """A table's bytes, in memory or still on disk, with the facts that its builder kept."""

    def __init__(self, label: str, meta: dict[str, Any], source: memoryview | _Pages) -> None:
        self.label, self.meta, self._source = label, meta, source
        self.trouble = ""  # why it is not in the cache, if it is not
        self._kept: dict[int, memoryview] = {}
        self._lease: tuple[LeasedFile, _Pages] | None = None  # while it is mapped
        self._intact = True

    @property
    def data(self) -> memoryview:
        """All the bytes of a table that has just been built, or has been loaded."""
        assert isinstance(self._source, memoryview)
        return self._source

    def read(self, offset: int, size: int) -> bytes:
        """Some of the bytes, for which only their own pages are read."""
        if isinstance(source := self._source, memoryview):
            return bytes(source[offset : offset + size])
        pages = range(offset // PAGE, _pages(min(offset + size, source.size)))
        begin, parts = offset % PAGE, [self._page(source, page) for page in pages]
        return bytes((parts[0] if len(parts) == 1 else b"".join(parts))[begin : begin + size])

    def _page(self, source: _Pages, page: int) -> memoryview:
        if (memory := self._kept.get(page)) is None:
            memory = memoryview(bytearray(min(PAGE, source.size - page * PAGE)))
            source.read_into(memory, page * PAGE)
            if len(self._kept) >= _KEPT_PAGES:
                self._kept.clear()
            self._kept[page] = memory
        return memory

    def load(self, run: Run) -> StoredTable:
        """The table itself, with all its bytes in huge pages. The file is then not needed."""
        if isinstance(source := self._source, _Pages):
            whole = huge_zeros(max(1, source.size))[: source.size]
            _in_parts(source.read_into, whole, run)
            self._source, self._kept = whole, {}
        return self

    def map(self, run: Run) -> StoredTable:
        """As `load`, but in place if that can be done. Its reader must then call `is_intact`."""
        source = self._source
        if sys.platform == "linux" and isinstance(source, _Pages) and source.size >= _MAPPED_BYTES:
            from shortlex._runtime.mapping import LeasedFile

            with suppress(OSError, ValueError):  # the latter: the file is empty by now
                file = LeasedFile(source.path)
                if len(file.pages) == source.begin + source.size and file.in_huge_pages(run):
                    whole = memoryview(file.pages)[source.begin :]
                    _in_parts(source.check, whole, run)
                    self._source, self._lease = whole, (file, source)
                del file  # before a copy takes as much memory again
        return self.load(run)

    def is_intact(self, run: Run) -> bool:
        """Whether `data` is still what was checked. Ask before and after each spell of reading.

        If someone waits to write to a mapped file, it is first copied, to the same address. Only a
        process that was idle or suspended for as long as a writer waits can find that it is late.
        """
        if self._lease and self._lease[0].is_wanted:
            (file, source), self._lease, self._intact = self._lease, None, False
            with file.detached(), suppress(DamagedTableError):
                _in_parts(source._replace(path=file.path).read_into, self.data, run)
                self._intact = True
        return self._intact


def _in_parts(task: Callable[[memoryview, int], None], whole: memoryview, run: Run) -> None:
    """`task(part, its offset)` for all of a table, on the threads."""
    offsets = range(0, len(whole), _LOAD_BYTES)
    each = run.map if len(offsets) > 1 else map
    for _ in each(lambda offset: task(whole[offset : offset + _LOAD_BYTES], offset), offsets):
        run.check()


def _pages(size: int) -> int:
    return -(-size // PAGE)


def _checksums(data: memoryview, first_page: int = 0) -> bytes:
    offsets = enumerate(range(0, len(data), PAGE), first_page)
    return b"".join([xxh3_64_digest(data[at : at + PAGE], page) for page, at in offsets])


def preamble(key: str, table: StoredTable) -> bytes:
    """All that comes before the table's data in its file."""
    facts = {"key": key, "label": table.label, "size": len(table.data), "meta": table.meta}
    header = json.dumps(facts).encode()
    prefix = _PREFIX.pack(_MAGIC, VERSION, len(header), xxh3_64_intdigest(header))
    whole = prefix + header + _checksums(table.data)
    return whole.ljust(_pages(len(whole)) * PAGE, b"\0")


def read_header(path: str, key: str) -> StoredTable | None:
    """The table in a file, or None if the file is not that table, whole, in this format."""
    with open(path, "rb") as file:
        length = os.fstat(file.fileno()).st_size
        prefix = file.read(_PREFIX.size).ljust(_PREFIX.size)
        magic, version, header_size, header_sum = _PREFIX.unpack(prefix)
        if (magic, version) != (_MAGIC, VERSION) or header_size > length:
            return None
        header = file.read(header_size)
        if xxh3_64_intdigest(header) != header_sum:
            return None
        facts = json.loads(header)
        sums = file.read(_SUM * _pages(facts["size"]))
        begin = _pages(file.tell()) * PAGE
    if facts["key"] != key or length != begin + facts["size"]:
        return None
    return StoredTable(facts["label"], facts["meta"], _Pages(path, begin, facts["size"], sums))
