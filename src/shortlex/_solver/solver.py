"""The solver: one object that answers questions about one puzzle and keeps its tables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shortlex._engines.memory import parse_size
from shortlex._engines.run import Progress, Run
from shortlex._engines.small import IDENTITY, SmallTable, relabelled
from shortlex._model.boards import public_board
from shortlex._model.errors import NoAnswerError, none_within
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import pose
from shortlex._solver.results import Answer, Census


class Solver:
    """Answers questions about one puzzle, and keeps its tables between them."""

    def __init__(
        self,
        puzzle: Puzzle,
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.puzzle = puzzle
        self._limits = threads, None if memory is None else parse_size(memory)
        self._progress = progress
        self._tables: dict[Any, SmallTable] = {}

    def _run(self, timeout: float | None = None) -> Run:
        return Run(*self._limits, timeout, self._progress)

    def solve(
        self,
        target: Any = None,
        *,
        start: Any = None,
        max_length: int | None = None,
        timeout: float | None = None,
    ) -> Answer:
        """The shortlex word from `start` to `target`; each defaults to the solved board."""
        begin, end = self.puzzle.read(start), self.puzzle.read(target, target=True)
        question = pose(self.puzzle.pieces, begin, end)
        root, blank, goal = bytes(question.start), question.blank, None
        if question.distinct:
            goal = relabelled(root, bytes(question.target or ()))
            root = IDENTITY[: len(root)]
            blank = None if blank is None else question.mode(question.start)
        table = self._tables.setdefault((root, blank), SmallTable(self.puzzle, root, blank))
        while True:
            found = goal if goal else next(filter(question.is_met, table.words), None)
            if found in table.words:
                word = tuple(map(ord, table.words[found]))
                if max_length is not None and len(word) > max_length:
                    raise none_within(max_length)
                return Answer(self.puzzle, begin, end, word)
            if table.complete:
                raise NoAnswerError("unreachable")
            table.grow()

    def census(self, *, max_length: int | None = None, farthest: int = 20) -> Census:
        """The number of boards at each distance from the solved board."""
        pieces = self.puzzle.pieces
        table = SmallTable(self.puzzle, pieces.solved, pieces.blank)
        while not table.complete and (max_length is None or len(table.counts) <= max_length):
            table.grow()
        least = [public_board(pieces, board) for board in sorted(table.frontier)[:farthest]]
        return Census(tuple(table.counts), table.complete, tuple(least))
