"""The complete tables of a puzzle with distinct pieces, over the numbers of its stabiliser chain.

Renaming the pieces makes any target `0 1 ... n-1`, so one table serves every pair of boards.
Renaming cannot change a board's mode, so there is a table for each mode that a target is in. The
8-puzzle has up to nine tables of 181,440 boards, and `magic:6` has one of 479,001,600.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from shortlex._engines.complete.table import FORMAT, CompleteTable, Route, TableSizes
from shortlex._group.chain import Chain
from shortlex._model.errors import InputError
from shortlex._model.perm import apply, inverse
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Question
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.dense.layout import BitmapLayout
from shortlex._tables.meaning import moves_meaning

if TYPE_CHECKING:
    from shortlex._engines.complete.walk import Walker
    from shortlex._tables.dense.search import LayerSearch
    from shortlex._tables.dense.transitions import Transitions

_CHUNK_TIME = 60  # an estimate of the nanoseconds to build a table, for each chunk and each move
_MOST_WALKED = 256  # cells and moves: the compiled walk holds their numbers in bytes


class ChainTables(dict[int, "ChainTable"]):
    """A table for each mode of a target, built or not, and what they share."""

    _walker: Walker | None = None

    def __init__(self, puzzle: Puzzle, chain: Chain) -> None:
        self.puzzle, self.chain, self.layout = puzzle, chain, BitmapLayout.of(chain.radices)
        base = [level.piece for level in chain.levels]
        self.meaning = store.digest(FORMAT, moves_meaning(puzzle), base)
        # With several modes the first digit is the mode, and a table's root has no other digit.
        piece, firsts = chain.levels[0]
        for mode, root in (
            {0: firsts[piece]} if puzzle.move_table.has_one_mode else firsts
        ).items():
            self[mode] = ChainTable(self, mode, root)

    @cached_property
    def transitions(self) -> Transitions | None:
        """None for the rare group that makes them too large."""
        from shortlex._tables.dense.transitions import Transitions

        return Transitions.build(self.puzzle, self.chain)

    def route(self, question: Question, is_many: bool, run: Run) -> Route:
        """The way to a target. Many questions repay the compiled walk."""
        mode = question.mode_of(question.target or ())
        route = Route(self[mode], question.renamed(), False, run)
        route.walker = self.walker([mode], run) if is_many else None
        return route

    def walker(self, modes: Collection[int], run: Run) -> Walker | None:
        """The compiled look-up for targets in these modes, if their tables fit in memory."""
        if self._walker and all(mode in self._walker.tables for mode in modes):
            return self._walker
        unread = sum(prod(self[mode].sizes.shape) for mode in modes if not self[mode].is_resident)
        is_wide = max(self.puzzle.cells, self.puzzle.move_table.moves) > _MOST_WALKED
        if is_wide or not run.fits(unread, compiled=True) or self.transitions is None:
            return None
        from shortlex._engines.complete.walk import Walker

        self._walker = self._walker or Walker(self.transitions, self.puzzle.pieces.mode_of)
        for mode in modes:
            self._walker.add(mode, self[mode].root, self[mode].verified(run))
        return self._walker


class ChainTable(CompleteTable):
    """A row is a coset. `root` has the colour of each piece, as the chain names the pieces."""

    def __init__(self, shared: ChainTables, mode: int, root: Board) -> None:
        puzzle, self._shared, self.root = shared.puzzle, shared, root
        blank = "" if puzzle.pieces.mode_of.blank is None else f", blank in cell {mode + 1}"
        key = store.table_key("complete", shared.meaning, mode)
        super().__init__(puzzle, puzzle.move_table, key, blank)

    @cached_property
    def sizes(self) -> TableSizes:
        layout, moves = self._shared.layout, self.moves.moves
        shape = layout.cosets, max(1, (moves - 1).bit_length()), layout.coset_bytes
        time = layout.cosets * layout.chunks * moves * _CHUNK_TIME
        return TableSizes(layout.size, shape, layout.search_bytes, time)

    def can_be_built(self) -> bool:
        return self._shared.transitions is not None

    def holds(self, board: Board) -> bool:
        return self._number(board) is not None

    def first_move(self, board: Board, run: Run) -> int:
        return self._entry(self._shared.layout.place(self._number(board) or 0), run)

    def _number(self, board: Board) -> int | None:
        return self._shared.chain.number(apply(inverse(board), self.root))

    def _search(self, run: Run) -> LayerSearch:
        from shortlex._tables.dense.sweep import BitmapSearch

        if (transitions := self._shared.transitions) is None:
            raise InputError("this puzzle's moves are too irregular for a complete table")
        return BitmapSearch(transitions, [transitions.chain.number(self.root) or 0], run)
