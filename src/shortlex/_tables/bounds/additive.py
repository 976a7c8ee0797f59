"""A heuristic that adds up the costs of disjoint groups of pieces (Korf and Felner, 2002).

If each group is charged only when its own pieces move, and a move displaces at most `divisor`
pieces, then the sum of the costs, divided by that, is a lower bound. With groups of one tile and a
divisor of 1, this is Manhattan distance.

A group's table has an axis for each of its pieces, so five tiles of the 15-puzzle take 16 ** 5
bytes. Half of those are wasted on tiles that share a cell. In return, an entry's address in memory
is a sum over the pieces, and can itself be the coordinate. Groups of one need no look-up at all:
their costs are summed in the bits of the first coordinate that lie above the address.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._model.perm import Perm, identity
from shortlex._model.pieces import Board
from shortlex._runtime.store import StoredTable
from shortlex._tables.bounds.goal import GoalFacts, Lookup

ADDRESS_BITS = 48  # all that x86-64 and Arm give a process that does not ask for more
_NO_TABLE = np.zeros(1, np.uint8)


class PieceGroup(NamedTuple):
    """Some pieces, by their colours in `GoalFacts.pieces`, and what it costs to bring them home."""

    colours: list[int]
    costs: NDArray[np.uint8]  # [the first one's cell, the second one's cell, ...]


class Additive:
    """The sum of the groups' costs, divided by `divisor` and rounded up.

    It is looked up once for each of the `renamings`: symmetries that take the goal to the groups'.
    """

    stored: Sequence[StoredTable] = ()  # where the groups' costs lie

    def __init__(
        self,
        goal: GoalFacts,
        groups: Sequence[PieceGroup],
        divisor: int,
        renamings: Sequence[Perm] = (),
    ) -> None:
        self._goal, self.divisor = goal, divisor
        self._renamings = np.array(renamings or [identity(goal.cells)])
        self._colours = [colour for group in groups for colour in group.colours]
        groups = [group._replace(costs=np.require(group.costs, np.uint8, "F")) for group in groups]
        tables = [group.costs for group in groups if len(group.colours) > 1]
        self._tables, self.bytes = tables or [_NO_TABLE], sum(table.nbytes for table in tables)
        self._terms = np.zeros((len(self._tables), goal.cells, len(self._colours)), np.int64)
        first, numbers = 0, iter(range(len(tables)))
        for colours, costs in groups:
            if len(colours) == 1:
                self._terms[0, :, first] = costs.astype(np.int64) << ADDRESS_BITS
            else:
                offsets = np.outer(range(goal.cells), costs.strides)
                self._terms[next(numbers), :, first : first + len(colours)] = offsets
            first += len(colours)
        self._terms[:, :, 0] += np.array([table.ctypes.data for table in self._tables])[:, None]

    def lookups(self, start: Board) -> list[Lookup]:
        """Pieces of one colour are taken in the order in which they stand, each in a slot apart."""
        slots, lookups = self._goal.slots.tolist(), []
        for cells in self._renamings:
            colours = cells.argsort()[self._colours].tolist()
            left, pieces, taken = Counter(colours), dict[int, list[int]](), set[int]()
            for cell, colour in enumerate(start):
                if left[colour] and slots[cell] not in taken:
                    left[colour] -= 1
                    taken.add(slots[cell])
                    pieces.setdefault(colour, []).append(cell)
            if not left.total():
                terms = np.zeros((len(self._terms), len(start), len(start)), np.int64)
                terms[:, :, [pieces[colour].pop() for colour in colours]] = self._terms[:, cells]
                lookups.append(Lookup(terms))
        return lookups

    def bound(self, coordinates: list[int]) -> int:
        """The moves that a board with these coordinates needs at least."""
        total = 0
        for coordinate, table in zip(coordinates, self._tables, strict=True):
            singles, address = divmod(coordinate % 2**64, 1 << ADDRESS_BITS)
            total += singles + int(table.ravel("K")[address - table.ctypes.data])
        return -(-total // self.divisor)
