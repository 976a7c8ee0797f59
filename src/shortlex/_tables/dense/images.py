"""Where the moves take a colouring's numbers, a batch at a time, without making any board.

A board is one *entry* from each field of the numbering. For each permutation that some move makes,
a table has what each entry adds to the coordinates of the board's image. The boards of a row share
all their entries but the last, so the sum of those terms, the *head*, is made once for the row. An
image then costs two look-ups for each field: one for its coordinate, and one to rank it.

A ring of 16 black and 16 white tiles has two fields of 65,536 entries, and rows of up to 12,870
boards. The table for its three moves takes 1.8 MB.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._model.perm import inverse
from shortlex._runtime.jit import helper
from shortlex._tables.dense.colouring import Colouring
from shortlex._tables.dense.numbering import Numbering, Numbers, RankTables
from shortlex._tables.move_arrays import ModeArrays

AHEAD = 64  # an image's bit is fetched this long before its turn, so `found` has as many to spare
_BATCH = 1024  # images that are found at once: 8K, which stay in the first-level cache
_ENTRY, _START, _END, _STATE = range(4)  # the columns of a cursor


class ImageTables(NamedTuple):
    """What the kernels need."""

    ranks: RankTables
    size: int
    perm_of: Numbers  # [mode, move]: which distinct permutation it makes; -1 where it is illegal
    terms: NDArray[np.uint16]  # [entry, perm * fields + field]; and last, what it adds to the mode

    @classmethod
    def of(cls, colouring: Colouring, numbering: Numbering, backward: bool = False) -> ImageTables:
        """Those of the moves or, `backward`, of each move undone."""
        moves, numbers = colouring.moves, {perm: at for at, perm in enumerate(colouring.perms)}
        perm_of = np.full((moves.modes, moves.moves), -1)
        for mode, move in np.ndindex(perm_of.shape):
            if step := moves.steps(mode)[move]:
                perm_of[step.mode if backward else mode, move] = numbers[step.perm]
        pushes = (list(perm if backward else inverse(perm)) for perm in numbers)
        sums = (field.weights[push] for push in pushes for field in numbering.fields)
        modes = ModeArrays.of(colouring.mode_of, numbering.cells, numbering.colours)
        columns = [numbering.terms(weights) for weights in sums]
        columns.append(numbering.terms(modes.terms[modes.rows].T))
        return cls(numbering.ranks, numbering.size, perm_of, np.stack(columns, axis=1))


class ImageScratch(NamedTuple):
    """One caller's own arrays. They remember the present row, so numbers must come in order."""

    # [1 + field]: the field's entry, the range of numbers that share the entries so far, and the
    # state after it. Row 0 has all the numbers, and what to add to one to get its last entry.
    cursor: Numbers
    heads: Numbers  # like a row of `terms`
    tails: Numbers  # the last entries of the numbers at hand
    found: Numbers

    @classmethod
    def of(cls, tables: ImageTables) -> ImageScratch:
        """With the cursor before the first number."""
        cursor = np.zeros((len(tables.ranks.widths), 4), np.int64)
        cursor[0, _END] = tables.size
        tails, found = np.empty((2, _BATCH + AHEAD + tables.perm_of.shape[1]), np.int64)
        return cls(cursor, np.zeros(tables.terms.shape[1], np.int64), tails, found)


@helper
def find_images(
    tables: ImageTables, scratch: ImageScratch, numbers: Numbers, moves: Numbers
) -> tuple[int, int]:
    """Fill `found` from the first numbers: how many were used, and how many images they have."""
    cursor, heads, tails, found = scratch
    is_plain = len(cursor) == 2 and len(tables.perm_of) == 1
    most, used, count = min(len(numbers), max(1, _BATCH // len(moves))), 0, 0
    while used < most:
        if numbers[used] >= cursor[-1, _END]:
            _seek(tables, scratch, numbers[used])
        first_tail, end, row = cursor[0, _ENTRY], cursor[-1, _END], 0
        while used < most and numbers[np.uint64(used)] < end:
            tails[np.uint64(row)] = first_tail + numbers[np.uint64(used)]
            row, used = row + 1, used + 1
        for move in moves:
            if is_plain:
                _plain_images(tables, heads, tables.perm_of[0, move], tails[:row], found[count:])
                count += row
                continue
            for at in range(row):
                tail = np.uint64(tails[at])
                perm = tables.perm_of[
                    np.uint64(heads[-1] + tables.terms[tail, -1]), np.uint64(move)
                ]
                if perm >= 0:
                    found[np.uint64(count)] = _image(tables, heads, tail, perm)
                    count += 1
    return used, count


@helper
def _seek(tables: ImageTables, scratch: ImageScratch, number: int) -> None:
    """Move the cursor on to the number's row, and sum that row's head."""
    ranks, cursor, heads, first_entry = tables.ranks, scratch.cursor, scratch.heads, 0
    for field in range(len(cursor) - 1):
        width = ranks.widths[field]
        if number >= cursor[field + 1, _END]:
            first, start = cursor[field, _STATE], cursor[field, _START]
            at = _last_at_most(ranks.offsets, first, width, number - start)
            is_last = at + 1 == first + (1 << width)
            cursor[field + 1, _ENTRY] = first_entry + at - first
            cursor[field + 1, _START] = start + ranks.offsets[at]
            cursor[field + 1, _END] = (
                cursor[field, _END] if is_last else start + ranks.offsets[at + 1]
            )
            cursor[field + 1, _STATE] = ranks.states[at]
        first_entry += 1 << width
    cursor[0, _ENTRY] = first_entry + cursor[-1, _STATE] - cursor[-1, _START]
    for column in range(len(heads)):
        total = 0
        for field in range(1, len(cursor)):
            total += tables.terms[np.uint64(cursor[field, _ENTRY]), column]
        heads[column] = total


@helper
def _last_at_most(offsets: Numbers, first: int, width: int, number: int) -> int:
    """A binary search, without branches, among the 2^`width` offsets from `first` on."""
    for bit in range(width - 1, -1, -1):
        first += (offsets[np.uint64(first + (1 << bit))] <= number) << bit
    return first


@helper
def _image(tables: ImageTables, heads: Numbers, tail: Any, perm: int) -> int:
    ranks, terms, number, state = tables.ranks, tables.terms, 0, np.int64(0)
    last = (perm + 1) * len(ranks.widths) - 1
    for column in range(perm * len(ranks.widths), last):
        at = np.uint64(state + heads[np.uint64(column)] + terms[tail, np.uint64(column)])
        number, state = number + ranks.offsets[at], np.int64(ranks.states[at])
    coordinate = heads[np.uint64(last)] + terms[tail, np.uint64(last)]
    return number + int(ranks.places[np.uint64(coordinate)])


@helper
def _plain_images(
    tables: ImageTables, heads: Numbers, perm: int, tails: Numbers, found: Numbers
) -> None:
    """The same for two fields and one mode, without which a ring's census takes 85% longer."""
    terms, first, last = tables.terms, np.uint64(2 * perm), np.uint64(2 * perm + 1)
    offsets, places = tables.ranks.offsets[heads[first] :], tables.ranks.places[heads[last] :]
    for at in range(len(tails)):
        tail = np.uint64(tails[at])
        found[at] = offsets[terms[tail, first]] + places[terms[tail, last]]
