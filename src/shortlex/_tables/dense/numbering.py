"""Dense numbers for the boards of a colouring, where equal colours leave a chain nothing to follow.

The cells are cut into a few *fields*. A field's colours, read as digits, are its *coordinate*, in
Kociemba's sense. A coordinate is a sum with one term for each cell, and so the coordinates of the
board after any move are sums too, with one term for each field of the board before it.

Numbers follow the order of the coordinates. What the earlier fields leave open to the later ones is
a *state*, such as the colours that remain. The boards that differ in the last field alone are a
*row*. Take the 6 boards with two tiles of each of the colours 0 and 1, in two fields of two cells:

    first field    00    01      10      11
    its offset     0     1       3       5      the boards before its row
    last field     11    01  10  01  10  00
    its place      0     0   1   0   1   0      in the row, whichever row that is

So 1001 has the number 3 + 0. With more fields, each adds an offset that depends on the state.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._tables.least import LeastRows

Numbers = NDArray[np.int64]
Boards = NDArray[np.uint8]  # [board, cell]


class CellField(NamedTuple):
    """Some cells, with a coordinate below `size` for their colours."""

    cells: list[int]
    weights: Numbers  # [any cell, colour]: what it adds to the coordinate
    size: int

    @property
    def width(self) -> int:
        """The bits that a coordinate takes."""
        return (self.size - 1).bit_length()

    def coordinates(self, boards: Boards) -> Numbers:
        """That of each board."""
        return coordinates_of(self.weights, boards, self.cells)

    def colours(self, boards: Boards) -> Boards:
        """For each coordinate of that width, one of these boards that has it, or else zeros."""
        chosen = np.full(1 << self.width, -1)
        chosen[self.coordinates(boards)] = np.arange(len(boards))
        return np.where(chosen[:, None] < 0, 0, boards[chosen]).astype(np.uint8)


def coordinates_of(weights: Numbers, boards: Boards, cells: Sequence[int] | None = None) -> Numbers:
    """Each board's sum of `weights[cell, colour]`, over these cells or over all."""
    sums = np.zeros(len(boards), np.int64)
    for cell in range(len(weights)) if cells is None else cells:
        if weights[cell].any():
            sums += weights[cell].take(boards[:, cell])
    return sums


def cut(boards: Boards, cells: Sequence[int], colours: int, most: int) -> list[CellField]:
    """The cells of some listed boards, in order, as fields of at most `most` coordinates.

    A cell whose colour follows from the earlier ones of its field is no digit.
    """
    zeros = np.zeros((boards.shape[1], colours), np.int64)
    fields, coordinates = [CellField([], zeros.copy(), 1)], np.zeros(len(boards), np.int64)
    for cell in cells:
        column, follows = boards[:, cell], np.zeros(fields[-1].size, np.uint8)
        follows[coordinates] = column
        if (follows.take(coordinates) != column).any():
            shown = np.flatnonzero(np.bincount(column))
            if fields[-1].size * len(shown) > most:
                fields.append(CellField([], zeros.copy(), 1))
                coordinates[:] = 0
            field = fields[-1]
            field.weights[cell, shown] = field.size * np.arange(len(shown))
            coordinates += field.weights[cell].take(column)
            fields[-1] = field._replace(size=field.size * len(shown))
        fields[-1].cells.append(cell)
    return fields


class RankTables(NamedTuple):
    """An automaton that reads a board's coordinates, of which there are at least two.

    A state is the place in `offsets` and `states` where its coordinates begin; the first is 0.
    After the last field but one, it is instead the first of the row's entries.
    """

    widths: Numbers  # [field]: a state has 2^width places
    offsets: Numbers  # [state + coordinate]: the boards before it, among those of the state
    states: NDArray[np.int32]  # the next, at the same index
    places: NDArray[np.unsignedinteger]  # [coordinate of the last field]: its place in its row


class Numbering:
    """The numbers from 0 to `size - 1`, and what a renaming of cells and colours does to them.

    `entries[field]` has a board for each coordinate of the field. For the last field it has the
    boards of every row that there can be, in order.
    """

    def __init__(
        self, fields: Sequence[CellField], entries: Sequence[Boards], ranks: RankTables, size: int
    ) -> None:
        self.fields, self.entries, self.ranks, self.size = fields, entries, ranks, size
        self.cells, self.colours = fields[0].weights.shape
        self._terms = [[(at, field.weights[at].tolist()) for at in field.cells] for field in fields]

    def number(self, board: Sequence[int]) -> int:
        """That of one board, in plain Python."""
        *firsts, last = [sum([row[board[at]] for at, row in terms]) for terms in self._terms]
        before = state = 0
        for coordinate in firsts:
            before += self.ranks.offsets.item(state + coordinate)
            state = self.ranks.states.item(state + coordinate)
        return before + self.ranks.places.item(last)

    def boards(self, numbers: Numbers) -> Boards:
        """Those of some numbers, by a binary search in each field."""
        ranks, rest, states = self.ranks, numbers, np.zeros(len(numbers), np.int32)
        boards = np.zeros((len(numbers), self.cells), np.uint8)
        for field, entries in zip(self.fields[:-1], self.entries, strict=False):
            at = states
            for bit in reversed(range(field.width)):
                at = at + (ranks.offsets[at + (1 << bit)] <= rest) * (1 << bit)
            boards |= entries[at - states]
            rest, states = rest - ranks.offsets[at], ranks.states[at]
        boards |= self.entries[-1][states + rest]
        return boards

    def least_boards(self, batches: Iterable[Numbers], keep: int) -> Boards:
        """The `keep` least boards with these numbers, in label order."""
        least = LeastRows(keep, self.cells, np.uint8)
        for numbers in filter(len, batches):
            least.add(self.boards(numbers))
        return least.rows()

    def terms(self, weights: Numbers) -> NDArray[np.uint16]:
        """For every field's entries in turn: what each adds to a sum of `weights[cell, colour]`."""
        both = zip(self.fields, self.entries, strict=True)
        terms = [coordinates_of(weights, rows, field.cells) for field, rows in both]
        return np.concatenate(terms).astype(np.uint16)
