"""The textbook method on thousands of boards at a time, in plain Python, for up to eight tiles.

A *column* is one cell of many boards: a huge integer with a byte, or *lane*, for each board. One
`+` or `&` then works on every board, so long as no lane overflows: the trick that is known as SIMD
within a register. A lane's top bit serves as a test, since adding 127 sets it exactly where the
lane was above 0. Against a dict of boards, the table of Magic Squares is built in 21 ms and not 47,
and a pair is answered in 180 ns and not 480.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import reduce
from math import factorial
from operator import add, or_

from shortlex._model.hints import Any
from shortlex._model.puzzle import Puzzle

TABLE_BYTES = 6 * 2**20
_LOW = int(sys.byteorder == "big")  # where a rank has its low byte


def column(lanes: bytes) -> int:
    """These bytes as one integer."""
    return int.from_bytes(lanes, "little")


class Lanes:
    """Arithmetic on the columns of so many boards."""

    def __init__(self, boards: int) -> None:
        self._boards, self.ones = boards, column(b"\1" * boards)
        self._top, self._below_top = 128 * self.ones, 127 * self.ones

    def sound(self, *boards: Sequence[int]) -> int:
        """How many lanes come before the first in which a tile is missing. A tile is one bit."""
        every = (2 ** len(boards[0]) - 1) * self.ones
        missing = reduce(or_, (every ^ reduce(or_, board) for board in boards))
        return ((missing & -missing).bit_length() - 1) // 8 if missing else self._boards

    def relabelled(self, start: Sequence[int], target: Sequence[int]) -> list[int]:
        """For each tile of the target, the cell that it starts in. A tile is one bit."""
        cells = [0] * len(target)
        for bit in (4, 2, 1):
            tiles = reduce(or_, (tile for cell, tile in enumerate(start) if cell & bit), 0)
            for at, tile in enumerate(target):
                cells[at] += cells[at] + ((tiles & tile) + self._below_top & self._top)
        return [cell >> 7 for cell in cells]

    def ranks(self, board: Sequence[int]) -> Sequence[int]:
        """The Cantor ranks. Each takes two lanes, so even and odd boards are summed apart."""
        pairs = (self._boards + 1) // 2
        low, even, odd = column(b"\xff\0" * pairs), 0, 0
        for cell, tile in enumerate(board[:-1]):
            raised = tile + self._below_top
            smaller = reduce(add, (raised - later & self._top for later in board[cell + 1 :])) >> 7
            even = even * (len(board) - cell) + (smaller & low)
            odd = odd * (len(board) - cell) + (smaller >> 8 & low)
        ranks = bytearray(4 * pairs)
        for at, half in ((0, even), (2, odd)):
            lanes = half.to_bytes(2 * pairs, "little")
            ranks[at + _LOW :: 4], ranks[at + 1 - _LOW :: 4] = lanes[::2], lanes[1::2]
        return memoryview(ranks).cast("H")[: self._boards]


def all_boards(cells: int) -> list[bytes]:
    """Every order of `0 1 ... n-1`, by rank, cell by cell.

    >>> [list(lanes) for lanes in all_boards(3)]
    [[0, 0, 1, 1, 2, 2], [1, 2, 0, 2, 0, 1], [2, 1, 2, 0, 1, 0]]
    """
    if not cells:
        return []
    firsts = b"".join(bytes([first]) * factorial(cells - 1) for first in range(cells))
    others = [bytes([*range(first), *range(first + 1, cells)]).ljust(256) for first in range(cells)]
    return [firsts, *(b"".join(map(rest.translate, others)) for rest in all_boards(cells - 1))]


class LaneTable:
    """The words of the small table from `0 1 ... n-1`, found by breadth-first search over ranks.

    Each move in turn is put in *front* of the last layer's words, which also meets words in
    shortlex order. That renames the tiles of their boards: one `translate` for a whole column.
    `words` are by rank, in `letters`: the moves' own names where those run together.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._cells, size = puzzle.cells, factorial(puzzle.cells)
        numbers = "".join(map(chr, range(len(puzzle.moves))))
        self.letters = "".join(puzzle.moves) if puzzle.joiner == "" else numbers
        self.numbers = str.maketrans(self.letters, numbers)
        lanes, boards = Lanes(size), all_boards(puzzle.cells)
        renamings = (bytes(step.perm).ljust(256) for step in puzzle.move_table.steps(0) if step)
        moves = [lanes.ranks([column(b.translate(names)) for b in boards]) for names in renamings]
        words: list[Any] = [None] * size  # a word, or None where none leads
        words[0], layer = "", [0]
        while layer:
            last, layer = layer, []
            for letter, leads_to in zip(self.letters, moves, strict=True):
                for rank in last:
                    after = leads_to[rank]
                    if words[after] is None:
                        words[after] = letter + words[rank]
                        layer.append(after)
        self.words = words

    def words_to(self, boards: Sequence[bytes]) -> Iterator[str | None]:
        """The word to each board, as a small table has it; None where there is none."""
        rows = b"".join(boards)
        columns = [column(rows[cell :: self._cells]) for cell in range(self._cells)]
        words = map(self.words.__getitem__, Lanes(len(boards)).ranks(columns))
        return (word and word.translate(self.numbers) for word in words)
