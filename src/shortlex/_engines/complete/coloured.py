"""Complete tables where colours repeat. Renaming fails there, so a table serves only its root.

An inward table holds each board's lowest move that gets closer to the root, and those moves spell
the shortlex word. From the root, the first word is traced among the shortest paths, for which any
table of distances will do: the same one if every move has an inverse, or else an outward one.

A ring of 11 black and 11 white tiles has 705,432 boards and three moves. An entry is one more than
the move, or 0 where no word joins the board to the root, so that table takes 176 KB.
"""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from shortlex._engines.complete.table import FORMAT, CompleteTable, Route, TableSizes, pay
from shortlex._engines.interface import Request
from shortlex._model.errors import InputError, LimitError
from shortlex._model.modes import ModeReader
from shortlex._model.perm import apply
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Question
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.dense.colouring import Colouring
from shortlex._tables.dense.layout import MAX_NUMBERS
from shortlex._tables.meaning import moves_meaning
from shortlex._tables.space import Space

if TYPE_CHECKING:
    from shortlex._tables.dense.numbering import Numbering
    from shortlex._tables.dense.search import LayerSearch

_STEP_TIME = 20  # an estimate of the nanoseconds to build a table, for each board and each move
_MOST_ROOTS, _KEPT_ROOTS = 2**10, 8  # past that limit, we remember only those most asked for
_TOO_MANY = "this puzzle has far too many boards for a complete table"


class Root(NamedTuple):
    """Its colours are numbered as they are met, so roots that differ in name only are equal."""

    board: Board
    mode_of: ModeReader
    outward: bool


class ColouredTables:
    """The tables of the roots that the questions have had, and how often each was `asked`."""

    def __init__(self, space: Space) -> None:
        self._space, self._puzzle = space, space.puzzle
        self._meaning = store.digest(FORMAT, moves_meaning(space.puzzle))
        self._tables: dict[Root, ColouredTable] = {}
        self.asked = Counter[CompleteTable]()

    def build(self, run: Run) -> store.StoredTable:
        """Build and store the tables to and from the solved board, or check the stored ones."""
        pieces = self._puzzle.pieces
        steps = filter(None, self._puzzle.move_table.steps(pieces.mode_of(pieces.solved)))
        if all(apply(pieces.solved, step.perm) == pieces.solved for step in steps):
            raise InputError("a complete table needs moves that change the board")
        if Colouring.of(self._puzzle, pieces.solved, pieces.mode_of) is None:
            raise LimitError(_TOO_MANY)
        solved = Question(pieces.solved, pieces.solved, None, pieces.mode_of)
        tables = [self._rooted(solved, end, run).table.verified(run) for end in (False, True)]
        return max(tables, key=lambda table: table.trouble)

    def route(self, request: Request, run: Run) -> Route | None:
        """Through a table at either end that is stored, or else through one that pays."""
        question, solved = request.question, self._puzzle.pieces.solved
        if len(self._tables) > _MOST_ROOTS:
            self.asked = Counter(dict(self.asked.most_common(_KEPT_ROOTS)))
            self._tables = {root: one for root, one in self._tables.items() if one in self.asked}
        routes = [self._rooted(question, from_root, run) for from_root in (False, True)]
        for route in sorted(routes, key=lambda route: not route.table.is_ready()):
            table, end = route.table, question.start if route.from_root else question.target
            # The questions to come are likely to share an end only if it is solved or has recurred.
            coming = request.expected if self.asked[table] or end == solved else 1
            others = self.asked[table] + coming - 1
            self.asked[table] += 1
            is_due = table.is_ready() or (others and 1 < table.sizes.boards < MAX_NUMBERS)
            if is_due and pay([table], others, self._space, run):
                return route
        return None

    def _rooted(self, question: Question, from_root: bool, run: Run) -> Route:
        """The way through the table whose root is at one end of the question."""
        question = question.renamed(by_start=from_root)
        board = question.start if from_root else question.target or ()
        root = Root(board, question.mode_of, from_root and None in self._puzzle.move_table.inverses)
        if root not in self._tables:
            self._tables[root] = ColouredTable(self._puzzle, root, self._meaning)
        return Route(self._tables[root], question, from_root, run)


class ColouredTable(CompleteTable):
    """A row is 64 boards."""

    def __init__(self, puzzle: Puzzle, root: Root, meaning: str) -> None:
        self._root, moves = root, puzzle.move_table
        named = root.board, *(root.mode_of.watched or [None]), root.outward
        key = store.table_key("complete", "colouring", meaning, named)
        what = f", {'from' if root.outward else 'to'} a board in {max(root.board) + 1} colours"
        super().__init__(puzzle, moves.inverted if root.outward else moves, key, what)

    @cached_property
    def _colouring(self) -> Colouring:
        return Colouring(self.puzzle, self._root.board, self._root.mode_of)

    @cached_property
    def _numbering(self) -> Numbering | None:
        from shortlex._tables.dense.automaton import RankAutomaton

        automaton = RankAutomaton.of(self._colouring)
        return automaton.numbering() if automaton else None

    @cached_property
    def sizes(self) -> TableSizes:
        boards, moves = self._colouring.size, self.moves.moves
        shape, time = (-(-boards // 64), moves.bit_length(), 8), boards * moves * _STEP_TIME
        return TableSizes(boards, shape, self._colouring.search_bytes, time)

    def can_be_built(self) -> bool:
        return self._numbering is not None

    def holds(self, board: Board) -> bool:
        return self._colouring.holds(board)

    def first_move(self, board: Board, run: Run) -> int:
        assert self._numbering  # no table could have been built without it
        return self._entry(self._numbering.number(board), run) - 1

    def _search(self, run: Run) -> LayerSearch:
        from shortlex._tables.dense.two_bit import TwoBitSearch

        if self._numbering is None:
            raise LimitError(_TOO_MANY)
        return TwoBitSearch(self._colouring, self._numbering, None, run, not self._root.outward)
