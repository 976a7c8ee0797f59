"""A table of first moves in the cache, and one question's way through it in plain Python.

A move's number has k bits. The table is cut into rows of boards, and each row has k bitmaps, one
for each of those bits, since the search writes whole bitmaps. A row of `magic:6` is two bitmaps of
5,040 bytes, so a look-up reads one or two of the file's 7,300 pages, and never loads the rest.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import partial
from math import isqrt, prod

from shortlex._engines.interface import Listing
from shortlex._model.errors import LimitError
from shortlex._model.hints import TYPE_CHECKING, NamedTuple
from shortlex._model.move_table import MoveTable
from shortlex._model.moves import Word
from shortlex._model.perm import apply
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Question
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.paths import ShortestPaths
from shortlex._tables.space import COMPILED_START, PLAIN_QUESTION, PLAIN_STEP, Space

if TYPE_CHECKING:
    from shortlex._engines.complete.walk import Walker
    from shortlex._tables.dense.search import LayerSearch

FORMAT = 1  # of the numberings and the layout: a change makes new keys, so tables are rebuilt


class TableSizes(NamedTuple):
    """What a table holds, and what it takes to build."""

    boards: int
    shape: tuple[int, int, int]  # the rows, the bitmaps in a row, and the bytes in each
    search_bytes: int
    time: int  # a rough estimate in nanoseconds, which changes no answer


class CompleteTable(ABC):
    """For each board, the lowest of the `moves` that gets closer to one board, the *root*.

    It is built when it is first read, and again if it turns out to be damaged.
    """

    def __init__(self, puzzle: Puzzle, moves: MoveTable, key: str, detail: str) -> None:
        self.puzzle, self.moves, self._key = puzzle, moves, key
        self._label = f"complete table of {puzzle.name} ({puzzle.metric}{detail})"
        self._stored: store.StoredTable | None = None
        self.is_resident = False  # whether all of it is in memory
        self.stopped_after = 0.0  # the longest time limit that a build has run into

    @property
    @abstractmethod
    def sizes(self) -> TableSizes:
        """Its sizes, which cost little to work out."""

    @abstractmethod
    def can_be_built(self) -> bool:
        """Whether the look-up tables of its search are within their limits."""

    @abstractmethod
    def holds(self, board: Board) -> bool:
        """Whether this board, in the root's colours, has an entry."""

    @abstractmethod
    def first_move(self, board: Board, run: Run) -> int:
        """That of a board which has an entry; -1 if no word leads from it to the root."""

    @abstractmethod
    def _search(self, run: Run) -> LayerSearch:
        """The search from the root."""

    def is_ready(self) -> bool:
        """Whether it is open or stored."""
        self._stored = self._stored or store.open_table(self._key)
        return self._stored is not None

    def verified(self, run: Run) -> store.StoredTable:
        """The table, all in memory, with every page checked."""
        if not (self._stored and self.is_resident):
            self._stored = store.get_verified(*self._source(run))
            self.is_resident = True
        return self._stored

    def _entry(self, place: int, run: Run) -> int:
        """The number that the bitmaps of a row have at this place."""
        _, bitmaps, size = self.sizes.shape
        row, bit = divmod(place, 8 * size)
        span, column = (row * bitmaps * size + bit // 8, (bitmaps - 1) * size + 1), None
        with suppress(store.DamagedTableError):
            self._stored = self._stored or store.get_or_build(*self._source(run))
            column = self._stored.read(*span)
        if column is None:
            self._stored = None  # in case the build fails
            self._stored = store.get_or_build(*self._source(run), damaged=True)
            column = self._stored.read(*span)
        return sum((byte >> bit % 8 & 1) << k for k, byte in enumerate(column[::size]))

    def _source(self, run: Run) -> tuple[str, str, store.Builder, Run]:
        return self._key, self._label, partial(self._build, run), run

    def _build(self, run: Run) -> store.Built:
        boards, shape, search_bytes, _ = self.sizes
        try:
            run.need(prod(shape) + search_bytes, f"the table of {boards:,} boards", compiled=True)
            search = self._search(run)
            first_moves = search.first_moves(shape)
        except LimitError:
            self.stopped_after = max(self.stopped_after, run.timeout or 0)
            raise
        self.is_resident = True
        return {"depth": search.depth}, first_moves.reshape(-1)


def pay(
    tables: Sequence[CompleteTable], questions: int, space: Space, run: Run, listing: int = 0
) -> bool:
    """Whether tables of one size are stored, or else save so many questions more than they cost.

    Without them, plain Python takes `listing` nanoseconds to list a small space. In a large one,
    each question is a search from both ends, which meets the square root of the boards.
    """
    missing = sum(not table.is_ready() for table in tables)
    boards, shape, search_bytes, time = tables[0].sizes
    what, cost = f"a complete table of {boards:,} boards", COMPILED_START + missing * time
    searching = questions * isqrt(boards) * len(space.puzzle.in_play) * PLAIN_STEP
    stopped_after = max(table.stopped_after for table in tables)
    if not missing:
        space.say(run, f"using {what}: it is ready")
        return True
    if questions * PLAIN_QUESTION + (listing or searching) < cost:
        space.say(run, f"{what} would cost more than these questions do")
    elif run.timeout is not None and run.timeout <= max(cost / 1e9, stopped_after):
        space.say(run, f"{what} would take longer than the time limit")
    elif not run.fits(search_bytes + len(tables) * prod(shape), compiled=True):
        space.say(run, f"{what} would not fit in memory")
    elif tables[0].can_be_built():
        space.say(run, f"building {what}: it pays for this many questions")
        return True
    return False


class Route:
    """A question in a table's colours. The root is its target or, `from_root`, its start."""

    walker: Walker | None = None  # the compiled walk, where there is one and it pays

    def __init__(self, table: CompleteTable, question: Question, from_root: bool, run: Run) -> None:
        self.table, self.question, self.from_root, self._run = table, question, from_root, run
        ends = question.start, question.target or ()
        self._root, self._other_end = ends if from_root else ends[::-1]
        self._distances = {self._root: 0}

    def word(self) -> Word | None:
        """The shortlex word, or None if there is none. Only a table to the target spells it."""
        if self.walker:
            return self.walker.word(self.question)
        end = self._other_end
        if not self.table.holds(end) or (walk := self._walk(end, {self._root})) is None:
            return None
        return next(self.paths().words()) if self.from_root else tuple(walk[0].values())

    def distance(self, board: Board) -> int | None:
        """To the root. Walks run together, so each goes only as far as a board that is known."""
        if walk := self._walk(board, self._distances):
            for distance, passed in enumerate(reversed(walk[0]), self._distances[walk[1]] + 1):
                self._distances[passed] = distance
        return self._distances.get(board)

    def _walk(self, board: Board, ends: Container[Board]) -> tuple[dict[Board, int], Board] | None:
        """The boards on the way to an end, each with its move, and that end."""
        passed: dict[Board, int] = {}
        while board not in ends:
            if (move := self.table.first_move(board, self._run)) < 0:
                return None
            step = self.table.moves.steps(self.question.mode_of(board))[move]
            if step is None or board in passed:
                raise RuntimeError("a walk through a sound table did not arrive")
            passed[board], board = move, apply(board, step.perm)
        return passed, board

    def paths(self) -> Listing:
        """All the shortest words."""
        known = {"from_start" if self.from_root else "to_target": self.distance}
        puzzle, mode_of = self.table.puzzle, self.question.mode_of
        return ShortestPaths(puzzle, mode_of, [self._other_end], self._run, **known)
