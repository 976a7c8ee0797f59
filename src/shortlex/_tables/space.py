"""What engines share about one puzzle: its group, its small tables, and the questions so far."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from math import comb, inf, log

from shortlex._model.hints import TYPE_CHECKING
from shortlex._model.modes import ModeReader
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.run import Run
from shortlex._tables.small import BYTE_CELLS, IDENTITY, SmallTable

if TYPE_CHECKING:
    from shortlex._group.reach import Reach
    from shortlex._tables.lanes import LaneTable

SMALL_WORK = 1_500_000  # boards times moves in a small space: under half a second
COMPILED_START = 600_000_000  # rough costs in nanoseconds: loading Numba,
PLAIN_STEP = 300  # one move of one board in plain Python,
PLAIN_QUESTION = 40_000  # and any question that is asked on its own
_KEPT_BOARDS = 2_000_000
_MODEST_BOARDS = 2**29
RANKED_CELLS = 8  # since a lane has a bit for each tile


class Space:
    """The boards of a puzzle. Each fact is worked out when it is first needed."""

    def __init__(self, puzzle: Puzzle, small_work: int = SMALL_WORK) -> None:
        self.puzzle, self.small_work = puzzle, small_work
        self.asked = 0
        self._said: set[str] = set()
        self._tables: dict[tuple[bytes, ModeReader, bool], SmallTable] = {}
        self._kept = 0
        self._lanes: LaneTable | None = None

    @cached_property
    def reach(self) -> Reach:
        """What the puzzle's group tells without a search."""
        from shortlex._group.reach import Reach

        return Reach(self.puzzle)

    @cached_property
    def twin(self) -> Space:
        """The same space, with small tables of its own."""
        twin = Space(self.puzzle, self.small_work)
        twin.reach, twin._said = self.reach, self._said
        return twin

    def say(self, run: Run, text: str, detail: str = "") -> None:
        """Tell a decision, unless an earlier question has."""
        if text not in self._said:
            self._said.add(text)
            run.note(text, detail)

    def covers(self, board: Board) -> bool:
        """Whether the move table lists this board's mode. If not, only plain Python can search."""
        return self.puzzle.move_table.covers(self.puzzle.pieces.mode_of(board))

    def small_size(self, colours: Board) -> int | None:
        """A bound on the boards reachable with these colours, if it is small enough for Python."""
        if self.puzzle.cells > BYTE_CELLS:
            return None
        most, arrangements, placed = self.small_work // len(self.puzzle.in_play), 1, 0
        for copies in Counter(colours).values():
            placed += copies
            arrangements *= comb(placed, copies)
        if arrangements > most and not self.puzzle.rules and self.reach.chain:
            arrangements = self.reach.chain.order
        return arrangements if arrangements <= most else None

    @cached_property
    def small(self) -> int | None:
        """`small_size` of the puzzle's own colours."""
        return self.small_size(self.puzzle.pieces.solved)

    @cached_property
    def is_modest(self) -> bool:
        """Whether there are so few boards that any optimum takes a moment."""
        if self.puzzle.cells > BYTE_CELLS:  # counting its boards can take longer than that
            return False
        if not self.covers(self.puzzle.pieces.solved):
            return False
        if not self.puzzle.move_table.has_one_mode and not self.reach.reaches_every_mode():
            return False  # a start may lead to far more boards than the solved one does
        return self.small is not None or (self.reach.boards() or inf) <= _MODEST_BOARDS

    @cached_property
    def counting_bound(self) -> float:
        """Words much shorter than this are too few to reach most boards; 0 if that is unknown."""
        is_counted = self.puzzle.cells <= BYTE_CELLS and self.covers(self.puzzle.pieces.solved)
        boards = self.reach.boards() if is_counted else None
        return log(boards or 1, max(2, len(self.puzzle.in_play)))

    @property
    def has_one_table(self) -> bool:
        """Whether one small table, from `0 1 ... n-1`, serves every pair of boards."""
        return (
            self.puzzle.pieces.distinct
            and self.puzzle.move_table.has_one_mode
            and self.small is not None
        )

    @property
    def is_ranked(self) -> bool:
        """Whether that table also fits an array by Cantor rank."""
        return self.puzzle.cells <= RANKED_CELLS and self.has_one_table

    def one_table(self, run: Run) -> SmallTable | LaneTable | None:
        """That table, whole, if there is one: in lanes, which are quicker, where they serve."""
        if not self.has_one_table:
            return None
        self.say(run, f"using a table in plain Python: there are at most {self.small:,} boards")
        root = IDENTITY[: self.puzzle.cells]
        return self.lane_table(run) or self.table(root, ModeReader()).grow_while(
            lambda _: True, run
        )

    def lane_table(self, run: Run) -> LaneTable | None:
        """That table by Cantor rank, if it is ranked and fits."""
        from shortlex._tables.lanes import TABLE_BYTES, LaneTable

        if self._lanes is None and self.is_ranked and (run.memory is None or run.fits(TABLE_BYTES)):
            run.check()
            self._lanes = LaneTable(self.puzzle)
        return self._lanes

    def table(self, root: bytes, mode_of: ModeReader, backward: bool = False) -> SmallTable:
        """The small table from this root, as far as it has grown."""
        key = root, mode_of, backward
        if key not in self._tables:
            self._kept += len(next(reversed(self._tables.values())).words) if self._tables else 0
            if self._kept > _KEPT_BOARDS:
                self.forget()
            self._tables[key] = SmallTable(self.puzzle, *key)
        return self._tables[key]

    def forget(self) -> None:
        """Let go of the small tables."""
        self._tables.clear()
        self._kept, self._lanes = 0, None
