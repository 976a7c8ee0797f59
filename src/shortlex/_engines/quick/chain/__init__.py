"""The guarantee: a word for any reachable board, from a stabiliser chain with short words.

The chain solves one cell at each level, with a word that keeps the cells before it. Minkwitz (1998)
showed how to make those words short, which `_group/word_chain.py` does. For `magic:10` there are 19
levels and 190 words, and a board takes at most one word from each level. So the method always ends,
but each word ignores the cells after it, and the others' words are shorter where they find one.

    base      the order in which the cells are solved
    descent   a beam search down the levels

The table is made for the target, since that decides the base, but it serves any other.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from math import prod

import numpy as np

from shortlex._engines.quick.chain.base import base_order
from shortlex._engines.quick.chain.descent import Descent, Levels
from shortlex._engines.quick.method import Method, Problem
from shortlex._group import word_chain
from shortlex._group.powers import Powers
from shortlex._group.random_chain import Array
from shortlex._group.reach import Reach
from shortlex._model import perm as perms
from shortlex._model.errors import counted
from shortlex._model.modes import ModeReader
from shortlex._model.moves import Word
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.arrays import stored_arrays
from shortlex._tables.meaning import moves_meaning

_FORMAT = 3  # of a stored table; raise it with any change to the words that one holds
_MAX_TABLE = 100_000_000  # a limit on the cells in all entries, which take 2 bytes each
_MAX_POWERS = 2**20  # a limit on the powers of all moves, since the table's builder lists them
_MIN_STORED = 100_000  # a table with fewer cells is built in well under a second
# Estimates. A board costs a step for each cell and `_OVERHEAD`, and a level as much as some boards.
_STEPS, _OVERHEAD, _LEVEL_BOARDS = 250_000_000, 200, 300  # the first is a unit of work
_LEVEL_STEPS = 16_000_000  # the most that a beam spends on one level, so that Ctrl-C is prompt
_DETOURS = (8, 32)  # of the two beams, which run side by side


def plan(puzzle: Puzzle, colours: Board, mode_of: ModeReader) -> Method | None:
    """The chain method, where every move is always legal and the table is not huge."""
    if not puzzle.move_table.has_one_mode or puzzle.cells**2 > _MAX_TABLE:
        return None
    chain = _Chain(puzzle, colours)
    if chain.entries * puzzle.cells > _MAX_TABLE:
        return None
    return chain if sum(map(perms.order, chain.moves)) <= _MAX_POWERS else None


class _Chain:
    def __init__(self, puzzle: Puzzle, target: Board) -> None:
        self._puzzle, self._target = puzzle, target
        self.moves: list[Perm] = list(puzzle.move_table.perms)
        self._orbits = perms.orbits(puzzle.cells, self.moves)
        self.entries = sum(n * (n - 1) // 2 for n in Counter(self._orbits).values())  # at most
        self._levels: Levels | None = None

    @cached_property
    def _powers(self) -> Powers:
        return Powers(self.moves)

    @cached_property
    def _base(self) -> Array:
        return base_order(np.argsort(self.moves, axis=1), self._orbits, self._target)

    def words(self, problem: Problem, work: float, run: Run) -> Iterator[Word]:
        """Words from ever wider beams."""
        levels = self._prepared(run)
        steps = len(problem.start) + _OVERHEAD
        memory = run.room() // (len(_DETOURS) * levels.bytes_a_board)
        most = min(_LEVEL_STEPS // steps, 1 << max(memory.bit_length() - 1, 0))
        # The widths grow fourfold, so the last round takes three quarters of the work.
        widest = int(0.75 * work * _STEPS / (len(_DETOURS) * steps * (len(levels.cells) + 1)))
        widths = sorted({max(min(widest, most) >> shift, 1) for shift in range(0, 64, 2)})
        best: Word | None = None
        for width in widths:
            word = self._shortest(problem, width, _DETOURS, run)
            if word is None and best is None:
                word = self._rescued(problem, most, run)
                if word is None:
                    return
            if word is not None and (best is None or len(word) < len(best)):
                best = word
                yield word

    def _rescued(self, problem: Problem, most: int, run: Run) -> Word | None:
        """A word after all, where a choice between equal pieces led nowhere.

        Once it is known where each piece may go there is no choice left. Where that is unknown,
        a beam without detours is a full search if it is wide enough.
        """
        goal = tuple(frozenset((colour,)) for colour in problem.target)
        if move := Reach(self._puzzle).element(problem.start, goal, ModeReader()):
            return self._shortest(Problem(perms.identity(len(move)), move), 1, _DETOURS, run)
        for shift in reversed(range(0, most.bit_length(), 2)):
            if (word := self._shortest(problem, most >> shift, (0, 1), run)) is not None:
                return word
        return None

    def _shortest(
        self, problem: Problem, width: int, detours: Sequence[int], run: Run
    ) -> Word | None:
        """The best word of some beams, one for each number of detours."""
        levels = self._prepared(run)
        start, target = (
            np.array(board, np.uint16)[self._base] for board in (problem.start, problem.target)
        )
        beams = [Descent(levels, start, target, width, count) for count in detours]
        stride = max(1, _LEVEL_STEPS // ((width + _LEVEL_BOARDS) * (len(start) + _OVERHEAD)))
        for _ in range(0, len(levels.cells), stride):
            list(run.map(lambda beam: beam.descend(stride), beams))
            run.check()
        found = [letters for beam in beams if (letters := beam.letters()) is not None]
        listed = list(self._powers)
        words = (self._powers.spell(listed[at] for at in each) for each in found)
        return min(words, key=len, default=None)

    def _prepared(self, run: Run) -> Levels:
        if self._levels is None:
            self._levels = Levels(self._table(run))
            sizes = (self._levels.table.entry >= 0).sum(axis=1).tolist()
            run.note(
                f"stabiliser chain: {counted(len(self._levels.cells), 'level')}, "
                f"{counted(sum(sizes) - len(sizes), 'word')}, "
                f"for about 2^{prod(sizes).bit_length() - 1} arrangements"
            )
        return self._levels

    def _table(self, run: Run) -> word_chain.WordChain:
        pushes = np.argsort(self._base)[np.argsort(self.moves, axis=1)[:, self._base]]
        build = partial(word_chain.build, pushes, self._powers, self.entries, run)
        if self.entries * self._puzzle.cells < _MIN_STORED:
            return build()
        key = store.table_key("chain", _FORMAT, moves_meaning(self._puzzle), self._base.tolist())
        label = f"chain of {self._puzzle.name} ({self._puzzle.metric})"
        return word_chain.WordChain(*stored_arrays(key, label, build, run))
