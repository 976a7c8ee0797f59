"""A shard's file: its bitmap, and before that, for a colouring, a list of the boards gained last.

A file is named by its shard and distance, is read against its checksum, and appears by renaming. So
a task may run twice or be killed at any moment. `docs/large-census.md` has the format.

Most layers leave a bitmap nearly empty or nearly full: 25 of the 38 of `magic:6` have under one bit
in 200 that differs. So a file may hold just the differences from that *background*. A *limb* is 64
bits, a *group* is 64 limbs and a *section* is 64 groups. Each section gives a bitmask of its groups
that differ; each of those gives a bitmask of its limbs that differ, and then those limbs.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from shortlex._model.errors import InputError
from shortlex._runtime.files import replacing
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import popcount, trailing_zeros
from shortlex._tables.dense.layout import PADDING
from shortlex._tables.dense.sweep import Bitmap
from shortlex._tables.dense.transitions import aligned_zeros

Limbs = NDArray[np.uint64]

GROUP = 64  # limbs; a bitmap's length is a multiple of it
SECTION = 64 * GROUP
OVERRUN = SECTION + 66  # limbs that `pack` may write past its limit
_DIGITS = 16  # of the bitmap's checksum, which that of any list follows
_PAGE = 4096  # buffers start on one, or some processors copy files to and from them far more slowly
_PACKED_SHARE = 0.85  # of a bitmap's size: an estimate of where unpacking costs more than it saves


class DamagedFileError(InputError):
    """A file of the work folder is missing, or is not what was written."""


class Shard(NamedTuple):
    """A shard as it stands since `distance`, the last at which it gained boards."""

    number: int
    boards: int = 0
    distance: int = 0
    checksum: str = ""  # of its file; an empty or a full bitmap alone needs none

    @property
    def file(self) -> str:
        """The name of its file."""
        return f"{self.distance:03}-{self.number:06}.bin"


class ShardSizes(NamedTuple):
    """A shard has `boards` numbers, in chunks of `bits`, and its bitmap has `size` bytes."""

    boards: int
    bits: int
    size: int

    @property
    def buffer_bytes(self) -> int:
        """Those of a bitmap in memory, where it is padded to whole groups."""
        return -(-(self.size + PADDING) // (8 * GROUP)) * 8 * GROUP


class Buffers(NamedTuple):
    """One task's memory."""

    own: Bitmap
    sources: Bitmap  # room for several
    packed: Bitmap


def write_work_file(path: Path, *content: bytes | memoryview, flushed: bool = False) -> None:
    """Replace a file of the work folder. A later run knows a leftover draft by its name."""
    with replacing(path, f"{path}.{os.urandom(8).hex()}.part", flushed) as file:
        file.writelines(content)


class ShardFiles:
    """Reads and writes the files in `folder`, from any number of threads."""

    def __init__(self, folder: Path, sizes: ShardSizes, source_bytes: int) -> None:
        self.folder, self._sizes, self._source_bytes = folder, sizes, source_bytes
        self._empty, self._full = (aligned_zeros(sizes.buffer_bytes, _PAGE) for _ in range(2))
        chunk = np.packbits(np.ones(sizes.bits, np.uint8), bitorder="little")
        self._full[: sizes.size].reshape(-1, len(chunk))[:] = chunk
        self.spare: list[Buffers] = []

    @contextmanager
    def buffers(self) -> Iterator[Buffers]:
        """Some for one task. They are used again, which spares the system clearing fresh pages."""
        try:
            buffers = self.spare.pop()
        except IndexError:
            size = self._sizes.buffer_bytes
            lengths = size, self._source_bytes, size + 8 * OVERRUN
            buffers = Buffers(*(aligned_zeros(length, _PAGE) for length in lengths))
        try:
            yield buffers
        finally:
            self.spare.append(buffers)

    def load(self, shard: Shard, bitmap: Bitmap, buffers: Buffers) -> Bitmap:
        """Read a shard's bitmap into the start of `bitmap`, and return it."""
        bitmap, background = bitmap[: self._sizes.buffer_bytes], self._background(shard)
        if not shard.checksum:
            np.copyto(bitmap, background)
            return bitmap
        with self._opened(shard) as file:
            size = os.fstat(file.fileno()).st_size
            if shard.checksum[_DIGITS:]:
                size -= file.seek(8 + min(int.from_bytes(file.read(8), "little"), size))
            is_packed = size != self._sizes.size
            content = (buffers.packed if is_packed else bitmap)[: max(0, size)]
            self._read(shard, file, content, shard.checksum[:_DIGITS])
        if is_packed:
            np.copyto(bitmap, 0 if background is self._empty else background)
            if size % 8 or not unpack(content.view("u8"), bitmap.view("u8")):
                raise DamagedFileError(f"{self.folder / shard.file} is damaged")
        return bitmap

    def load_list(self, shard: Shard, listed: Bitmap) -> None:
        """Read a shard's list, if it has one, into the start of `listed`."""
        if checksum := shard.checksum[_DIGITS:]:
            with self._opened(shard) as file:
                self._read(shard, file, listed[: int.from_bytes(file.read(8), "little")], checksum)

    def is_sound(self, shard: Shard) -> bool:
        """Whether its file is what was written."""
        with suppress(DamagedFileError), self.buffers() as buffers:
            self.load_list(shard, buffers.sources)
            self.load(shard, buffers.own, buffers)
            return True
        return False

    def save(self, shard: Shard, buffers: Buffers, listed: Bitmap | None = None) -> Shard:
        """Write `buffers.own`, and any list, as this shard. Returns it with its checksum."""
        if listed is None and shard.boards in (0, self._sizes.boards):
            return shard
        own, packed, size = buffers.own, buffers.packed, self._sizes.size
        background, limit = self._background(shard), int(_PACKED_SHARE * size) // 8
        limbs = pack(own.view("u8"), background.view("u8"), packed.view("u8"), limit)
        bitmap = (own[:size] if limbs < 0 else packed[: 8 * limbs]).data
        path = self.folder / shard.file
        if listed is None:
            write_work_file(path, bitmap)
            return shard._replace(checksum=xxh3_64_hexdigest(bitmap))
        write_work_file(path, len(listed).to_bytes(8, "little"), listed.data, bitmap)
        return shard._replace(checksum=xxh3_64_hexdigest(bitmap) + xxh3_64_hexdigest(listed.data))

    def _background(self, shard: Shard) -> Bitmap:
        return self._full if 2 * shard.boards > self._sizes.boards else self._empty

    def _opened(self, shard: Shard) -> BufferedReader:
        try:
            return (self.folder / shard.file).open("rb")
        except FileNotFoundError:
            raise DamagedFileError(f"{self.folder / shard.file} is missing") from None

    def _read(self, shard: Shard, file: BufferedReader, into: Bitmap, checksum: str) -> None:
        if file.readinto(into.data) != len(into) or xxh3_64_hexdigest(into.data) != checksum:
            raise DamagedFileError(f"{self.folder / shard.file} is damaged")


@kernel
def pack(bitmap: Limbs, background: Limbs, packed: Limbs, limit: int) -> int:
    """Write the packed form and return its length; give up, with -1, once it is over `limit`."""
    length = 0
    for section in range(0, len(bitmap), SECTION):
        head, groups = length, np.uint64(0)
        length += 1
        for group in range(min(SECTION, len(bitmap) - section) // GROUP):
            first = section + group * GROUP
            written = _pack_group(bitmap[first:], background[first:], packed[length:])
            groups |= np.uint64(written > 0) << np.uint64(group)
            length += written
        packed[head] = groups
        if length > limit:
            return -1
    return length


@helper
def _pack_group(bitmap: Limbs, background: Limbs, packed: Limbs) -> int:
    limbs = np.uint64(0)
    for limb in range(GROUP):
        limbs |= np.uint64(bitmap[limb] != background[limb]) << np.uint64(limb)
    packed[0] = limbs
    length = 1 if limbs else 0
    while limbs:
        packed[np.uint64(length)] = bitmap[np.uint64(trailing_zeros(limbs))]
        limbs &= limbs - np.uint64(1)
        length += 1
    return length


@kernel
def unpack(packed: Limbs, bitmap: Limbs) -> bool:
    """Write the packed limbs into a copy of the background. False if they do not fit it."""
    at = 0
    for section in range(0, len(bitmap), SECTION):
        if at >= len(packed):
            return False
        groups = packed[at]
        at += 1
        while groups:
            first = section + trailing_zeros(groups) * GROUP
            groups &= groups - np.uint64(1)
            if first >= len(bitmap) or at >= len(packed):
                return False
            limbs = packed[at]
            at += 1
            if at + popcount(limbs) > len(packed):
                return False
            while limbs:
                bitmap[np.uint64(first + trailing_zeros(limbs))] = packed[np.uint64(at)]
                limbs &= limbs - np.uint64(1)
                at += 1
    return at == len(packed)
