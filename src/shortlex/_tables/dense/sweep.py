"""One layer of the search over a chain's numbers, as one sweep through a bitmap.

A bitmap holds every number within some distance d. A number is within d + 1 if it is within d, or
if some move takes it to a number that is. So a sweep computes, for every number x,

    out[x] = own[x] or own[x after the first move] or own[x after the second move] or ...

That finds distances *to* the seeds; a census, which counts *from* one, is given each move undone.
Reading the whole bitmap, and not just its last layer, finds the same new numbers. So two bitmaps
are the whole state, even where moves have no inverses. The numbers are never taken one by one:

1. For each coset of `out`, `_list_sources` finds the one coset that each move takes it to.
2. For each chunk of the coset, `_gather` loads one chunk of each of those *sources*, permutes its
   bits with a byte shuffle, and ORs the results. Rokicki's coset solver has such a *prepass*.
3. `_merge` ORs all that into the coset's own bits, and counts them.

A sweep of `magic:6` thus loads 3 chunks for each of the 336 chunks in each of 11,880 cosets, where
a plain search would rank 1.4 billion boards. Each coset is written by one task, and what is read
is never written, so any number of threads gives the same bits without locks.

A source can add something only if it grew in the last sweep, so the others are left out. Without
that, a census of `magic:6` or of the cube's corners takes 50% longer. The percentages in the
comments below say the same of other savings.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shortlex._model.pieces import Board
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import load64, popcount, prefetch, store64
from shortlex._runtime.jit.shuffle import gather_64, gather_128
from shortlex._runtime.run import Run
from shortlex._tables.dense.farthest import least_boards
from shortlex._tables.dense.layout import PADDING
from shortlex._tables.dense.search import NO_FIRST_MOVES, FirstMoves, Gains, LayerSearch, Rows
from shortlex._tables.dense.transitions import Transitions, TransitionTables

Bitmap = NDArray[np.uint8]  # with PADDING bytes after it
Sources = NDArray[np.int64]  # [k]: the byte offsets of a source coset and its row of `chunk_table`

_TASK_CHUNKS = 2**21  # chunks times moves in one call of the kernel: some milliseconds
_COSET_COST = 64  # a coset counts as at least so many chunks, which bounds a task's lists


class Sweep(NamedTuple):
    """The arrays of one layer. They span `len(grew)` cosets: all of them, or one shard's."""

    own: Bitmap
    out: Bitmap
    read: Bitmap  # holds the sources: in memory it is `own`, and for a shard, others end to end
    starts: NDArray[np.int64]  # [move]: where its source shard begins in `read`, or -1 to skip it
    grew: NDArray[np.bool_]  # [coset]: whether it gained in the last sweep
    grows: NDArray[np.bool_]  # and whether it does in this one
    first_moves: FirstMoves  # a row for each coset, if they are to be recorded


class BitmapSearch(LayerSearch):
    """`newer` holds the numbers within `depth` moves of the seeds, and `older` within one fewer."""

    def __init__(self, transitions: Transitions, seeds: ArrayLike, run: Run) -> None:
        self._transitions, layout = transitions, transitions.layout
        chunks, bits = np.divmod(np.unique(seeds), layout.bits)
        super().__init__(len(chunks), layout.size, True, run)
        size, ones = layout.bitmap_bytes + PADDING, (1 << bits % 8).astype(np.uint8)
        self.newer, self.older = np.zeros(size, np.uint8), np.zeros(size, np.uint8)
        np.bitwise_or.at(self.newer, chunks * layout.chunk_bytes + bits // 8, ones)
        self._grew = np.zeros(layout.cosets, np.bool_)
        self._grew[chunks // layout.chunks] = True

    def _next_layer(self) -> Gains:
        starts, grows = np.zeros(self._transitions.moves, np.int64), np.zeros_like(self._grew)
        own, out = self.newer, self.older
        sweep = Sweep(own, out, own, starts, self._grew, grows, self._first_moves)
        tables, tasks = self._transitions.tables, _tasks(self._transitions, 0, len(grows))
        each = self._run.map if len(tasks) > 1 else map
        yield from each(partial(_sweep_cosets, tables, sweep), tasks)
        self.newer, self.older, self._grew = out, own, grows

    def _least_boards(self, solved: Board, keep: int) -> Rows:
        chain, check = self._transitions.chain, self._run.check
        return least_boards(chain, solved, 0, self.newer, self.older, keep, check)


def sweep_shard(
    transitions: Transitions, cosets: range, own: Bitmap, sources: Bitmap, starts: Sequence[int]
) -> int:
    """Add to `own`, which holds just these cosets, what it gains from the sources; and count it."""
    grew, grows = np.ones((2, len(cosets)), np.bool_)
    sweep = Sweep(own, own, sources, np.array(starts, np.int64), grew, grows, NO_FIRST_MOVES)
    tasks = _tasks(transitions, cosets.start, cosets.stop)
    return sum(_sweep_cosets(transitions.tables, sweep, task) for task in tasks)


def _tasks(transitions: Transitions, first: int, end: int) -> list[tuple[int, int]]:
    cost = max(transitions.layout.chunks, _COSET_COST) * transitions.moves
    step = max(1, _TASK_CHUNKS // cost)
    return [(coset, min(coset + step, end)) for coset in range(first, end, step)]


@kernel
def _sweep_cosets(tables: TransitionTables, sweep: Sweep, task: tuple[int, int]) -> int:
    """Write the cosets of a range to `out`. Returns how many numbers they gained."""
    first, count = task[0], task[1] - task[0]
    # All the sources are listed first, so that the next coset's can be fetched ahead (up to 40%).
    sources = np.empty((count + 1, tables.moves, 2), np.int64)
    moves = np.empty((count, tables.moves), np.int64)  # the move behind each source
    listed, digits = np.zeros(count + 1, np.int64), np.empty(len(tables.radices), np.int64)
    for at in range(count):
        listed[at] = _list_sources(tables, sweep, first + at, digits, sources[at], moves[at])
    gathered, found = np.empty(_coset_bytes(tables) + PADDING, np.uint8), 0
    for at in range(count):
        present, coming = sources[at, : listed[at]], sources[at + 1, : listed[at + 1]]
        place = (first + at) % len(sweep.grew)
        found += _sweep_coset(tables, sweep, place, present, moves[at], coming, gathered)
    return found


@helper
def _coset_bytes(tables: TransitionTables) -> int:
    return tables.chunks * ((tables.bits + 7) // 8)


@helper
def _list_sources(
    tables: TransitionTables,
    sweep: Sweep,
    coset: int,
    digits: NDArray[np.int64],
    sources: Sources,
    moves: NDArray[np.int64],
) -> int:
    """List the cosets from which this one can gain, in move order. Returns how many there are."""
    span, count, rest = len(sweep.grew), 0, coset
    for level in range(len(digits) - 1, -1, -1):
        rest, digits[level] = divmod(rest, tables.radices[level])
    for move in range(tables.moves):
        source, carry = 0, move
        for level, digit in enumerate(digits):  # an illegal move leaves `source` negative
            source = source * tables.radices[level] + tables.top[level, carry, digit, 0]
            carry = tables.top[level, carry, digit, 1]
        if source >= 0 and sweep.starts[move] >= 0 and sweep.grew[source % span]:
            sources[count, 0] = sweep.starts[move] + source % span * _coset_bytes(tables)
            sources[count, 1] = carry * tables.chunk_table.strides[0]
            moves[count] = move
            count += 1
    return count


@helper
def _sweep_coset(
    tables: TransitionTables,
    sweep: Sweep,
    place: int,
    sources: Sources,
    moves: NDArray[np.int64],
    coming: Sources,
    gathered: Bitmap,
) -> int:
    """Write a coset to `out`, where `place` others lie before it. Returns what it gained."""
    size, numbers = _coset_bytes(tables), tables.chunks * tables.bits
    if len(sources) == 0 and not sweep.grew[place]:
        return 0  # `out` holds the layer before, in which this coset was the same
    own, out = sweep.own[place * size :][:size], sweep.out[place * size :][:size]
    before = after = _merge(own, own, out)
    if len(sources) == 0 or before == numbers:
        return 0
    at_once = 1 if len(sweep.first_moves) else len(sources)  # one by one, to tell which came first
    for k in range(0, len(sources), at_once):
        _gather(tables, sweep.read, sources[k : k + at_once], coming[k : k + at_once], gathered)
        if len(sweep.first_moves):
            _record(sweep.first_moves[place], moves[k], gathered, out)
        after = _merge(gathered, out, out)
    sweep.grows[place] = after > before
    return after - before


@helper
def _gather(
    tables: TransitionTables, bitmap: Bitmap, sources: Sources, coming: Sources, gathered: Bitmap
) -> None:
    """Fill `gathered` from the sources, while the coming ones are brought into the cache."""
    chunk_bytes, table, shuffles = (tables.bits + 7) // 8, tables.chunk_table, tables.shuffles
    fetched = 0
    for chunk in range(tables.chunks):
        offset = chunk * chunk_bytes
        if offset >= fetched:
            for k in range(len(coming)):
                prefetch(bitmap, coming[k, 0] + fetched)
            fetched += 64  # a cache line
        if tables.bits <= 64:  # as on cubes; such a chunk needs half as many shuffles (70%)
            gather_64(bitmap, table, shuffles, sources, len(sources), chunk, gathered, offset)
        else:
            gather_128(bitmap, table, shuffles, sources, len(sources), chunk, gathered, offset)


@helper
def _merge(first: Bitmap, second: Bitmap, out: Bitmap) -> int:
    """Write the bits that either coset has, and count them."""
    count, whole = 0, len(out) // 8
    for at in range(whole):
        bits = load64(first, 8 * at) | load64(second, 8 * at)
        store64(out, 8 * at, bits)
        count += popcount(bits)
    for at in range(8 * whole, len(out)):
        out[at] = first[at] | second[at]
        count += popcount(np.uint64(out[at]))
    return count


@helper
def _record(row: NDArray[np.uint8], move: int, gathered: Bitmap, out: Bitmap) -> None:
    """Record `move` for the numbers that it is the first to reach."""
    for k in range(len(row)):
        if move >> k & 1:
            for at in range(len(out)):
                row[k, at] |= gathered[at] & ~out[at]
