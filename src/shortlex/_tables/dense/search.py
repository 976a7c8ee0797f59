"""The loop over layers, and the two things that are made from it: a census, and first moves.

A subclass holds the bits and adds one layer to them, and that is all it does. `BitmapSearch` does
so for a chain's numbers and `TwoBitSearch` for a colouring's. `GpuSearch` and `ShardSearch`, on
disk, are two more, since only the size of each layer need leave a search while it runs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shortlex._model.pieces import Board
from shortlex._runtime.run import Run
from shortlex._tables.outcomes import Counting, Layers

# [row, k, byte]: bit k of the move that first reached each of the row's numbers. A subclass says
# how long its rows are. A move's bits lie close together, so that a look-up reads one page.
FirstMoves = NDArray[np.uint8]

Rows = NDArray[np.unsignedinteger]  # [board, cell]
Gains = Generator[int, None, None]

NO_FIRST_MOVES = np.zeros((0, 0, 0), np.uint8)


class LayerSearch(ABC):
    """`counts` has the size of each layer so far; there are `total` boards, or at most so many."""

    def __init__(self, seeds: int, total: int, knows_total: bool, run: Run) -> None:
        self.counts, self.total, self._knows_total, self._run = [seeds], total, knows_total, run
        self._first_moves = NO_FIRST_MOVES  # unless they are to be recorded

    @abstractmethod
    def _next_layer(self) -> Gains:
        """Add a layer in short tasks, and yield how many numbers each of them newly reached."""

    @abstractmethod
    def _least_boards(self, solved: Board, keep: int) -> Rows:
        """The `keep` least boards of the last layer, in label order."""

    @property
    def depth(self) -> int:
        """The distance of the last layer."""
        return len(self.counts) - 1

    def advance(self, task: str) -> bool:
        """Add a layer, if there is one."""
        seen = before = sum(self.counts)
        if before == self.total:
            return False
        with closing(self._next_layer()) as gains:
            for gain in gains:
                seen += gain
                self._run.work(task, seen, self.total, "boards", f"distance {self.depth + 1}")
        if seen > before:
            self.counts.append(seen - before)
        elif not self._knows_total:
            self.total = seen
        return seen > before

    def census(self, solved: Board, max_length: int | None) -> Counting:
        """The layers up to `max_length`."""
        least = partial(self._least_boards, solved)
        with self._run.task("census"):
            while True:
                yield Layers(self.counts, sum(self.counts) == self.total, least)
                if self.depth == max_length or sum(self.counts) == self.total:
                    return
                if not self.advance("census") and self._knows_total:
                    raise AssertionError("the layers do not add up to the boards of the group")

    def first_moves(self, shape: tuple[int, int, int]) -> FirstMoves:
        """Search to the end, and record the lowest move that joins each board to a nearer one."""
        self._first_moves = np.zeros(shape, np.uint8)
        with self._run.task("complete table"):
            while self.advance("complete table"):
                pass
        return self._first_moves
