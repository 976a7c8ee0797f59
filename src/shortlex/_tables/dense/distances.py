"""The layers of a search as a pattern database: each number's distance, in four bits.

Four bits an entry is Korf's layout ("Finding optimal solutions to Rubik's Cube using pattern
databases", 1997), where no distance is over 11. Magic Squares has distances of 50 and more, so the
entries count from a `floor`. That loses little, since the layers below it hold almost nothing: in
`magic:6` the first 17 layers have one board in 3,600.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shortlex._runtime.jit import kernel
from shortlex._runtime.jit.bits import load64
from shortlex._runtime.run import Run
from shortlex._tables.dense.sweep import Bitmap, BitmapSearch
from shortlex._tables.dense.transitions import Transitions

Nibbles = NDArray[np.unsignedinteger]  # the entries for each byte of a bitmap: eight, or four

_TASK = "pattern database"
_TASK_BYTES = 2**22  # of a bitmap, in one call of a kernel: some milliseconds
_TOP_ENTRY = 15
_NEGLIGIBLE = 2**12  # an estimate: first layers with under one board in so many are not told apart


class Distances(NamedTuple):
    """A nibble for each `fold` bits of a bitmap, low one first: their least distance less `floor`.

    An entry of 0 means "at most `floor`", and one of `len(counts) - floor` "at least that".
    """

    table: NDArray[np.uint8]
    counts: list[int]
    floor: int


def distances(
    transitions: Transitions, seeds: ArrayLike, run: Run, share: float = 1.0, fold: int = 1
) -> Distances:
    """Each number's distance to the nearest seed, until `share` of them have been reached."""
    size, search = transitions.layout.size, BitmapSearch(transitions, seeds, run)
    table, floor = np.zeros(transitions.layout.bitmap_bytes, f"u{4 // fold}"), 0
    with run.task(_TASK):
        while sum(search.counts) < share * size and search.advance(_TASK):
            if floor == search.depth - 1 and sum(search.counts) * _NEGLIGIBLE < size:
                floor += 1
                continue
            if search.depth - floor == _TOP_ENTRY:  # the entries have run out
                parts = np.array_split(table.view(np.uint8), 1 + len(table) // _TASK_BYTES)
                for _ in run.map(_lower, parts):
                    run.check()
                floor += 4
            _enter(table, search.newer, search.older, search.depth - floor, run)
        search.older.fill(0xFF)  # all the numbers that are left are at least one move farther
        _enter(table, search.older, search.newer, search.depth + 1 - floor, run)
    return Distances(table.view(np.uint8), search.counts, floor)


def _enter(table: Nibbles, newer: Bitmap, older: Bitmap, entry: int, run: Run) -> None:
    """Write `entry` for the bits, or pairs of bits, that `newer` has and `older` lacks."""
    bits = np.arange(256)[:, None] >> np.arange(0, 8, 4 // table.itemsize) & 1
    entries = (bits @ 16 ** np.arange(bits.shape[1]) * entry).astype(table.dtype)  # for each byte

    def task(first: int) -> None:
        _enter_bytes(table[first : first + _TASK_BYTES], newer[first:], older[first:], entries)

    for _ in run.map(task, range(0, len(table), _TASK_BYTES)):
        run.check()


@kernel
def _enter_bytes(table: Nibbles, newer: Bitmap, older: Bitmap, entries: Nibbles) -> None:
    partner = np.uint64(4 // table.itemsize - 1)
    for first in range(0, len(table), 8):
        new, old = load64(newer, first), load64(older, first)
        fresh = (new | new >> partner) & ~(old | old >> partner)
        if fresh:
            for at in range(first, min(first + 8, len(table))):
                table[at] |= entries[fresh & np.uint64(0xFF)]
                fresh >>= np.uint64(8)


@kernel
def _lower(table: NDArray[np.uint8]) -> None:
    """Take 4 from every nibble, stopping at 0."""
    for at in range(len(table)):
        fours = (table[at] | table[at] >> 1) & 0x44
        table[at] = (table[at] - fours) & (fours >> 2) * 15
