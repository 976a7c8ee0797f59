"""One layer of the search over a colouring's numbers: each board of the frontier marks its images.

A move scatters these numbers, so a sweep cannot take them in chunks. This is the two-bit search of
Korf ("Minimizing disk I/O in two-bit breadth-first search", 2008), with four states for a number:

    00  unseen      01  open, at an even distance      10  open, at an odd one      11  expanded

Bits are only ever set, so any order of the marks, on any number of threads, gives the same bits.
A layer is done in batches: `_list_frontier` collects a thousand numbers or so, `find_images` moves
them, and `_mark` opens those that are unseen. A flag for each span of numbers tells where the
frontier lies, for puzzles whose layers are many and thin.

The ring of 16 black and 16 white tiles has 601,080,390 boards in 187 layers, and takes 150 MB.
A percentage here is how much longer such a ring of 26 tiles takes without the thing beside it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._model.pieces import Board
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import popcount, prefetch, set_bit, set_bits, trailing_zeros
from shortlex._runtime.run import Run
from shortlex._tables.dense.colouring import SPAN, Colouring
from shortlex._tables.dense.images import AHEAD, ImageScratch, ImageTables, find_images
from shortlex._tables.dense.numbering import Numbering, Numbers
from shortlex._tables.dense.search import FirstMoves, Gains, LayerSearch, Rows

PER_LIMB = 32  # numbers
LOW_BITS, _ONE = np.uint64(0x5555555555555555), np.uint64(1)

_TASK_IMAGES = 2**24  # numbers times moves in one call: under 0.2 s even if all are open
_LISTED = 2**10  # numbers of the frontier that are collected before they are expanded
_UNRANKED_SPANS = 2**7  # whose frontier is made into boards at once: at most 67 MB of them
_AT_ONCE = 4  # see `_append`
_SPAN_LIMBS = SPAN // PER_LIMB


class _FrontierPass(NamedTuple):
    """One pass through the frontier."""

    entries: NDArray[np.uint64]
    flags: NDArray[np.uint8]  # [parity, span]
    parity: int  # of the frontier's distance
    moves: Numbers
    closes: bool  # whether the frontier counts as expanded after these moves
    first_moves: FirstMoves  # a row for each 64 numbers, with one more than the move


class TwoBitSearch(LayerSearch):
    """From the colouring's board, which leads to so many `boards` if that is known."""

    def __init__(
        self,
        colouring: Colouring,
        numbering: Numbering,
        boards: int | None,
        run: Run,
        backward: bool = False,
    ) -> None:
        super().__init__(1, boards or numbering.size, boards is not None, run)
        self._numbering = numbering
        self._tables = ImageTables.of(colouring, numbering, backward)
        self._moves, self._spans = np.arange(colouring.moves.moves), -(-numbering.size // SPAN)
        self._entries = np.zeros(self._spans * _SPAN_LIMBS, np.uint64)
        self._flags, seed = np.zeros((2, self._spans), np.uint8), numbering.number(colouring.board)
        self._entries[seed // PER_LIMB] = 1 << 2 * (seed % PER_LIMB)
        self._flags[0, seed // SPAN] = 1

    def _next_layer(self) -> Gains:
        if len(self._first_moves):  # a pass for each move, so that the lowest marks first
            for move in self._moves:
                yield from self._marking(np.array([move]), closes=bool(move == self._moves[-1]))
        elif self._knows_total:
            yield from self._marking(self._moves, closes=True)
        # The last layer must stay open to be listed, so first make sure that this is not it.
        elif found := next(filter(None, self._marking(self._moves, closes=False, in_turn=True)), 0):
            yield found
            yield from self._marking(self._moves, closes=True)

    def _pass(self, moves: Numbers, closes: bool) -> _FrontierPass:
        return _FrontierPass(
            self._entries, self._flags, self.depth % 2, moves, closes, self._first_moves
        )

    def _marking(self, moves: Numbers, closes: bool, in_turn: bool = False) -> Iterator[int]:
        """Mark the frontier's images, task by task. `in_turn`, no task is begun ahead."""
        one, tables, spans = self._pass(moves, closes), self._tables, self._spans
        step = max(1, min(_TASK_IMAGES // (SPAN * len(moves)), spans // self._run.threads))
        flagged = np.bitwise_or.reduceat(self._flags[one.parity], range(0, spans, step))

        def task(first: int) -> int:
            return _expand(tables, ImageScratch.of(tables), one, first, min(first + step, spans))

        tasks = (step * np.flatnonzero(flagged)).tolist()
        in_turn = in_turn or len(tasks) == 1 or self.counts[-1] < _LISTED
        return map(task, tasks) if in_turn else self._run.map(task, tasks)

    def _least_boards(self, solved: Board, keep: int) -> Rows:
        return self._numbering.least_boards(self._frontier(), keep)

    def _frontier(self) -> Iterator[Numbers]:
        one = self._pass(self._moves, closes=False)
        numbers = np.empty(_UNRANKED_SPANS * SPAN + _AT_ONCE, np.int64)
        for first in range(0, self._spans, _UNRANKED_SPANS):
            self._run.check()
            end = min(first + _UNRANKED_SPANS, self._spans)
            yield numbers[: _listed(one, first, end, numbers)]


@kernel
def _expand(
    tables: ImageTables, scratch: ImageScratch, one: _FrontierPass, span: int, end: int
) -> int:
    """Mark the images of the frontier in a range of spans. Returns how many were unseen."""
    numbers, found = np.empty(_LISTED + SPAN + _AT_ONCE, np.int64), 0
    while span < end:
        span, count = _list_frontier(one, span, end, numbers)
        done = 0
        while done < count:
            used, made = find_images(tables, scratch, numbers[done:count], one.moves)
            found += _mark(one, scratch.found, made)
            done += used
    return found


@kernel
def _listed(one: _FrontierPass, span: int, end: int, numbers: Numbers) -> int:
    return _list_frontier(one, span, end, numbers)[1]


@helper
def _list_frontier(one: _FrontierPass, span: int, end: int, numbers: Numbers) -> tuple[int, int]:
    """List the frontier from a span on, while there is room: the next span, and how many."""
    entries, flags, count = one.entries, one.flags[one.parity], 0
    own, other = np.uint64(one.parity & 1), np.uint64(1 - one.parity & 1)
    while span < end and count + SPAN + _AT_ONCE <= len(numbers):
        if flags[np.uint64(span)]:
            for line in range(_SPAN_LIMBS // 8):
                prefetch(entries, 8 * _SPAN_LIMBS * (span + 2) + 64 * line)
            busy = np.uint64(0)  # the limbs that have any, found without a branch (45%)
            for at in range(_SPAN_LIMBS):
                pairs = entries[np.uint64(_SPAN_LIMBS * span + at)]
                busy |= np.uint64(pairs >> own & ~(pairs >> other) & LOW_BITS != 0) << np.uint64(at)
            while busy:
                limb = _SPAN_LIMBS * span + trailing_zeros(busy)
                busy &= busy - _ONE
                pairs = entries[np.uint64(limb)]
                frontier = pairs >> own & ~(pairs >> other) & LOW_BITS
                if one.closes:
                    set_bits(entries, np.uint64(limb), frontier << other)
                count = _append(frontier, PER_LIMB * limb, numbers, count)
            flags[np.uint64(span)] = not one.closes
        span += 1
    return span, count


@helper
def _append(frontier: np.uint64, first: int, numbers: Numbers, count: int) -> int:
    """Add a limb's numbers to the list. A few too many cost less than a wrong branch (35%)."""
    end: int = count + popcount(frontier)
    while count < end:
        for at in range(_AT_ONCE):
            numbers[np.uint64(count + at)] = first + (trailing_zeros(frontier) >> 1)
            frontier &= frontier - _ONE
        count += _AT_ONCE
    return end


@helper
def _mark(one: _FrontierPass, images: Numbers, count: int) -> int:
    """Open and count the unseen. They are found 64 at a time, so that no branch waits (35%)."""
    entries, flags, found = one.entries, one.flags[1 - one.parity], 0
    for first in range(0, count, 64):
        unseen = np.uint64(0)
        for at in range(min(64, count - first)):
            prefetch(entries, images[np.uint64(first + at + AHEAD)] >> 2)
            image = images[np.uint64(first + at)]
            pair = entries[np.uint64(image >> 5)] >> np.uint64(2 * image & 63) & np.uint64(3)
            unseen |= np.uint64(pair == 0) << np.uint64(at)
        while unseen:
            image = images[np.uint64(first + trailing_zeros(unseen))]
            unseen &= unseen - _ONE
            found += set_bit(entries, np.uint64(2 * image + 1 - one.parity))
            span = np.uint64(image) // np.uint64(SPAN)
            if not flags[span]:  # a store would hold up the next mark
                flags[span] = 1
            for k in range(one.first_moves.shape[1]):
                if one.moves[0] + 1 >> k & 1:
                    set_bit(one.first_moves[image >> 6], np.uint64(64 * k + (image & 63)))
    return found
