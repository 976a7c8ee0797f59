"""Questions answered in plain Python, which starts in a tenth of the time that compiled code does.

A small space gets its whole table. In a large one, the first layers still settle short questions.
"""

from __future__ import annotations

from itertools import islice

from shortlex._engines.paths import ShortestPaths
from shortlex._engines.run import Run
from shortlex._engines.small import IDENTITY, SmallTable, relabelled
from shortlex._model.moves import Word
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Question

SMALL_WORK = 1_500_000  # boards times moves: under half a second
PROBE_WORK = 250_000  # the same, for the first layers of a large space
_KEPT_BOARDS = 2_000_000
_BOARD_BYTES = 250  # in a table, beside its cells


class PlainSearch:
    """The small tables of one puzzle, by root and blank."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._tables: dict[tuple[bytes, int | None], SmallTable] = {}
        self._kept = 0

    def table(self, root: bytes, blank: int | None) -> SmallTable:
        """The table from this root, as far as it has grown."""
        if (root, blank) not in self._tables:
            if self._kept > _KEPT_BOARDS:
                self._forget()
            self._tables[root, blank] = SmallTable(self._puzzle, root, blank)
        return self._tables[root, blank]

    def _forget(self) -> None:
        self._tables.clear()
        self._kept = 0

    def grow(self, table: SmallTable, run: Run) -> None:
        """Add a layer, within the limits."""
        run.check()
        if run.memory is not None:
            size = self._next_bytes(table)
            if not run.fits(size):
                self._forget()
            run.need(size, "the search's next layer")
        table.grow()
        self._kept += len(table.frontier)

    def _next_bytes(self, table: SmallTable) -> int:
        boards = len(table.frontier) * len(self._puzzle.in_play)
        return boards * (_BOARD_BYTES + self._puzzle.cells)

    def can_probe(self, table: SmallTable, run: Run) -> bool:
        """Whether one more layer is cheap."""
        cheap = len(table.words) * len(self._puzzle.in_play) <= PROBE_WORK
        return cheap and (run.memory is None or run.fits(self._next_bytes(table), compiled=True))

    def _frame(self, question: Question) -> tuple[SmallTable, bytes | None, int | None]:
        """The table that holds the answer, the board to look up there, and the blank's colour."""
        start, target = bytes(question.start), question.target and bytes(question.target)
        if not question.distinct:
            return self.table(start, question.blank), target or None, question.blank
        blank = None if question.blank is None else question.mode(start)
        return self.table(IDENTITY[: len(start)], blank), relabelled(start, target or b""), blank

    def word(self, question: Question, run: Run, whole: bool) -> Word | None:
        """The word; None if the table is complete first or, unless `whole`, grows too dear."""
        table, goal, blank = self._frame(question)
        halves = not whole and question.distinct and blank is None
        scanned = 0
        while True:
            if goal is None:
                board = next(filter(question.is_met, islice(table.words, scanned, None)), b"")
                word, scanned = table.words.get(board), len(table.words)
            else:
                word = table.meet(goal) if halves else table.words.get(goal)
            if word is not None:
                return tuple(map(ord, word))
            run.lower_bound = (len(table.counts) - 1) * (1 + halves) + 1
            if table.complete or not (whole or self.can_probe(table, run)):
                return None
            self.grow(table, run)

    def is_exhausted(self, question: Question) -> bool:
        """Whether the question's table holds every board that can be reached."""
        return self._frame(question)[0].complete

    def paths(self, question: Question, length: int, run: Run) -> ShortestPaths:
        """All shortest words, which have this length."""
        table, goal, blank = self._frame(question)
        while len(table.counts) <= length:
            self.grow(table, run)
        layer = (board for board, word in table.words.items() if len(word) == length)
        ends = [goal] if goal else filter(question.is_met, layer)

        def distance(board: tuple[int, ...]) -> int | None:
            word = table.words.get(bytes(board))
            return None if word is None else len(word)

        return ShortestPaths(self._puzzle, blank, map(tuple, ends), distance, run, backward=True)
