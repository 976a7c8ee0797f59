"""A small table laid out by Cantor rank, so that compiled code can answer pairs in bulk.

Row r holds the word from the identity to the permutation of rank r. A pair is relabelled, ranked
and copied out: the textbook solution of Magic Squares, for any moves on up to eight cells.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from shortlex._runtime.jit import kernel
from shortlex._runtime.jit.bits import popcount
from shortlex._tables.lanes import LaneTable
from shortlex._tables.outcomes import UNREACHABLE, Words

Boards = NDArray[np.uint8]


@kernel
def _rank(starts: Boards, targets: Boards, ranks: NDArray[np.int32]) -> None:
    """The rank of each target, once every piece is renamed after the cell that it starts in."""
    cells = starts.shape[1]
    for row in range(len(ranks)):
        names = 0  # four bits for each colour
        for cell in range(cells):
            names |= cell << 4 * starts[row, cell]
        rank = used = 0
        for cell in range(cells):
            name = names >> 4 * targets[row, cell] & 15
            smaller_later = name - popcount(np.uint64(used & (1 << name) - 1))
            rank = rank * (cells - cell) + smaller_later
            used |= 1 << name
        ranks[row] = rank


class RankedTable:
    """The words of a table in lanes, which are by rank already, as an array."""

    def __init__(self, table: LaneTable) -> None:
        lengths = [UNREACHABLE if word is None else len(word) for word in table.words]
        width = max(lengths) // 8 * 8 + 8
        text = "".join((word or "").ljust(width, table.letters[0]) for word in table.words)
        moves = np.frombuffer(text.translate(table.numbers).encode("utf-16-le"), "<u2")
        self._moves = moves.astype("u1" if len(table.letters) <= 256 else "u2").reshape(-1, width)
        self._lengths = np.array(lengths, np.int32)

    def look_up(self, starts: Boards, targets: Boards) -> Words:
        """The word for each row. The boards must be valid."""
        ranks = np.empty(len(starts), np.int32)
        _rank(starts, targets, ranks)
        return Words(self._moves.take(ranks, axis=0), self._lengths.take(ranks))
