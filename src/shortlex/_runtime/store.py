"""The table cache: a folder of tables, each named by a digest of what it means.

A table is written under a temporary name and then renamed, so readers need no lock. Builders take
the table's lock, so that of several processes one builds and the rest wait. A file's modification
time is its last use, and the least recently used make room under the size cap. The cache is only
ever a convenience: no trouble with the disk reaches the caller.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from operator import index
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from shortlex._model.errors import InputError
from shortlex._runtime.files import locked, remove, replacing
from shortlex._runtime.memory import parse_size, size_text
from shortlex._runtime.run import Run
from shortlex._runtime.store_file import DamagedTableError as DamagedTableError
from shortlex._runtime.store_file import StoredTable as StoredTable
from shortlex._runtime.store_file import preamble, read_header

Built = tuple[dict[str, Any], Any]  # facts for JSON, and a contiguous buffer
Builder = Callable[[], Built]

DEFAULT_CAP = "8G"

_OWN_FILE = re.compile(r"(.+-[0-9a-f]{32})\.shortlex-(table|lock|part\d+)")
_WRITE_BYTES = 2**25  # at a time, so that Ctrl-C is heard


class TableFile(NamedTuple):
    """A table's file."""

    used: float  # seconds since the epoch
    key: str
    size: int


def cache_folder() -> str:
    """Where the tables are kept. It need not exist."""
    if chosen := os.environ.get("SHORTLEX_CACHE_DIR"):
        return os.path.abspath(os.path.expanduser(chosen))
    from platformdirs import user_cache_dir

    return user_cache_dir("shortlex", appauthor=False)


def cache_cap() -> int:
    """How many bytes the tables may take together."""
    chosen = os.environ.get("SHORTLEX_CACHE_SIZE", "").strip() or DEFAULT_CAP
    try:
        return 0 if chosen == "0" else parse_size(chosen)
    except InputError as error:
        raise InputError(f"SHORTLEX_CACHE_SIZE: {error}") from None


def digest(*meaning: object) -> str:
    """32 hexadecimal digits for nested sequences of integers, text, bytes and None."""

    def plain(item: Any) -> object:
        return list(item) if isinstance(item, bytes | range) else index(item)

    return xxh3_128_hexdigest(json.dumps(meaning, default=plain).encode())


def table_key(kind: str, *meaning: object) -> str:
    """The name of the table of this kind that `meaning` determines."""
    return f"{kind}-{digest(*meaning)}"


def _path(key: str, role: str = "table") -> str:
    return os.path.join(cache_folder(), f"{key}.shortlex-{role}")


def peek(key: str) -> StoredTable | None:
    """As `open_table`, but it does not count as a use."""
    try:
        return read_header(_path(key), key)
    except OSError:
        return None


def open_table(key: str) -> StoredTable | None:
    """The stored table; None if it is absent, cut short, of another format or has a bad header."""
    table = peek(key)
    if table:
        with suppress(OSError):
            os.utime(_path(key))
    return table


def get_or_build(
    key: str, label: str, build: Builder, run: Run, damaged: bool = False
) -> StoredTable:
    """The stored table, or else the one that `build` makes, which is stored if that can be done.

    `damaged` discards what is stored.
    """
    if not damaged and (table := open_table(key)):
        return table
    cap = cache_cap()
    with run.preparing(), _turn_to_build(key, label, run):
        if damaged:
            run.note(f"the stored {label} is damaged, and is built again")
            remove(_path(key))
        elif table := open_table(key):
            return table
        meta, buffer = build()
        table = StoredTable(label, json.loads(json.dumps(meta)), memoryview(buffer).cast("B"))
        try:
            _save(key, table, cap)
        except OSError as error:
            table.trouble = error.strerror or str(error)
            run.note(f"not storing the {label}: {table.trouble}")
        return table


def get_verified(
    key: str, label: str, build: Builder, run: Run, mapped: bool = False
) -> StoredTable:
    """As `get_or_build`, and then `load` or `map`. A damaged table is built again."""
    with run.preparing(), suppress(DamagedTableError):
        table = get_or_build(key, label, build, run)
        return table.map(run) if mapped else table.load(run)
    return get_or_build(key, label, build, run, damaged=True)


def _turn_to_build(key: str, label: str, run: Run) -> AbstractContextManager[object]:
    """Wait for the table's lock. Where no lock can be made, go on without."""
    try:
        os.makedirs(cache_folder(), exist_ok=True)
        task = f"waiting for another process to build the {label}"
        return run.wait(task, lambda: locked(_path(key, "lock")))
    except OSError:
        return nullcontext()


def _save(key: str, table: StoredTable, cap: int) -> None:
    head = preamble(key, table)
    size = len(head) + len(table.data)
    if size > cap:
        raise OSError(f"it takes {size_text(size)}, and the cache's cap is {size_text(cap)}")
    for name, owner, role in _own_files():
        if role.startswith("part") and owner == key:
            remove(name)
    _sweep("part")
    _evict(cap - size, spare=key)
    with replacing(_path(key), _path(key, f"part{os.getpid()}")) as file:
        file.write(head)
        for begin in range(0, len(table.data), _WRITE_BYTES):
            file.write(table.data[begin : begin + _WRITE_BYTES])


def _own_files() -> list[tuple[str, str, str]]:
    """The path, key and role of each file that the cache made."""
    folder = cache_folder()
    try:
        matches = map(_OWN_FILE.fullmatch, sorted(os.listdir(folder)))
    except OSError:
        return []
    return [(os.path.join(folder, match[0]), match[1], match[2]) for match in matches if match]


def _sweep(wanted: str) -> None:
    """Remove the temporaries or the locks of builders that are gone."""
    for path, key, role in _own_files():
        if role.startswith(wanted):
            with suppress(OSError):
                if lock := locked(_path(key, "lock")):
                    with lock:
                        remove(path)


def entries() -> list[TableFile]:
    """The tables' files, the most recently used first."""
    found = []
    for path, key, role in _own_files():
        if role == "table":
            with suppress(OSError):
                status = os.stat(path)
                found.append(TableFile(status.st_mtime, key, status.st_size))
    return sorted(found, reverse=True)


def _evict(room: int, spare: str) -> None:
    others = [entry for entry in entries() if entry.key != spare]
    total = sum(entry.size for entry in others)
    while others and total > room:
        oldest = others.pop()
        if remove(_path(oldest.key)):
            total -= oldest.size


def clear() -> list[TableFile]:
    """Remove the cache's own files, except those of a build under way. Returns the tables gone."""
    removed = [entry for entry in entries() if remove(_path(entry.key))]
    _sweep("part")
    _sweep("lock")
    return removed
