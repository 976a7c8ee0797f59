"""What all heuristics need to know about the moves and the goal, each fact worked out on demand.

A piece's *home* is a cell that it may end in. With distinct pieces, the goal is `0 1 ... n-1`, so a
piece's colour is its home. A *step* is one move in one mode.

One table can be looked up in several ways, and the greatest entry counts (Felner, Zahavi, Schaeffer
and Holte, 2005). A *symmetric* look-up first renames the cells by a symmetry of the moves. A *dual*
look-up reads the inverse board, which is as far from solved as the board itself. Without dual
look-ups, ten boards of `magic:8` take four times the nodes, and 13-move cubes three times.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._group.blocks import block_orbits
from shortlex._group.orbits import sparse
from shortlex._group.symmetry import Symmetry, reflection, symmetries
from shortlex._model import perm as perms
from shortlex._model.modes import ModeReader
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Question
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.meaning import moves_meaning
from shortlex._tables.move_arrays import MoveArrays
from shortlex._tables.small import SmallTable

Numbers = NDArray[np.int64]

MOST_CELLS = 256  # for any heuristic here but the gaps, since a cell's number must fit a byte
MASK_BITS = 64  # of `Lookup.not_first`; with this many moves or more, it is 0
NEAR_STEPS = 12_000  # boards times moves in the sample near the goal: about 10 ms of Python
_NEAR_AVERAGED = 500  # of those boards, for `together`; a limit on its time


class Lookup(NamedTuple):
    """One way to read a heuristic, for the boards that one start leads to.

    A piece is named by its cell in that start. A coordinate is the sum of its pieces' terms.
    """

    terms: Numbers  # [coordinate, cell, piece]
    not_first: int = 0  # bit m: a word as short as the bound cannot begin with move m


class GoalFacts:
    """The facts for one puzzle and one goal, which serve every start."""

    def __init__(self, puzzle: Puzzle, question: Question) -> None:
        self.puzzle, self.question, self.cells = puzzle, question, puzzle.cells
        self.homes: dict[int, list[int]] = {}  # of each colour
        for cell, colours in enumerate(question.goal):
            for colour in colours:
                self.homes.setdefault(colour, []).append(cell)

    @cached_property
    def relaxed(self) -> GoalFacts:
        """Those of the puzzle without its glue and illegal boards, whose bounds hold here too."""
        free, question = self.puzzle.relaxed, self.question._replace(mode_of=ModeReader())
        return GoalFacts(free, question) if free else self

    def key(self, kind: str, *pattern: object) -> str:
        """The name in the store of a table that the moves and this pattern determine."""
        return store.table_key(kind, self._moves_digest, *pattern)

    def label(self, text: str) -> str:
        """What the store calls a table."""
        return f"pattern database of {self.puzzle.name} ({self.puzzle.metric}), {text}"

    @cached_property
    def _moves_digest(self) -> str:
        return store.digest(moves_meaning(self.puzzle))

    @cached_property
    def pushes(self) -> NDArray[np.uint8]:
        """[step, cell]: where the step takes the cell's piece. An illegal step moves nothing."""
        arrays = MoveArrays.of(self.puzzle.move_table)
        pushes = np.tile(np.arange(self.cells, dtype=np.uint8), (arrays.after.size, 1))
        steps = np.repeat(np.arange(len(pushes)), np.diff(arrays.first).astype(np.int64))
        pushes[steps, arrays.sources] = arrays.cells
        return pushes

    @cached_property
    def displaced(self) -> NDArray[np.bool_]:
        """[step, cell]: whether the step moves a piece whose first cell this is."""
        unit = np.arange(self.cells)
        displaced: NDArray[np.bool_] = (self.pushes != unit) & (self.slots == unit)
        return displaced

    @cached_property
    def orbits(self) -> Numbers:
        """The least cell of each cell's orbit."""
        return np.array(perms.orbits(self.cells, self.pushes.tolist()))

    @cached_property
    def twist(self) -> Perm:
        """The permutation that twists every piece once where it stands."""
        pieces = self.puzzle.pieces
        return tuple(
            first + cell - cell % one.twists + (cell + 1) % one.twists
            for one, first in zip(pieces.sets, pieces.offsets, strict=True)
            for cell in range(len(one.labels) * one.twists)
        )

    @cached_property
    def slots(self) -> Numbers:
        """The first cell of each cell's slot. A piece with k twists fills a slot of k cells."""
        return np.array(perms.orbits(self.cells, [self.twist]))

    @cached_property
    def blocks(self) -> tuple[int, ...]:
        """The least cell of each cell's block: the cells that the moves never part."""
        orbits = block_orbits(self.cells, [*map(sparse, self.pushes.tolist())])
        first = {cell: min(block) for orbit in orbits for block in orbit.blocks for cell in block}
        return tuple(first[cell] for cell in range(self.cells))

    def images(self, cells: Numbers) -> Numbers:
        """[image, cell]: all the places to which words take these cells together."""
        found, size = cells[None], 0
        while size < len(found):
            found, size = np.unique(np.vstack([found, *self.pushes[:, found]]), axis=0), len(found)
        return found

    @cached_property
    def pieces(self) -> dict[int, int]:
        """{a slot's first cell: its colour}, for the slots whose goal allows only one colour.

        The blank is left out, since it travels for free.
        """
        return {
            cell: min(colours)
            for cell, colours in enumerate(self.question.goal)
            if self.slots[cell] == cell and len(colours) == 1 and self.question.blank not in colours
        }

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        """Those of the moves, the identity first."""
        return symmetries(self.puzzle)

    @cached_property
    def _reflection(self) -> Perm | None:
        usable = self.question.distinct and self.puzzle.move_table.has_one_mode
        return reflection(self.puzzle) if usable else None

    def dual(
        self, terms: Numbers, cells: Perm, solved: NDArray[Any], start: Board
    ) -> Iterator[Lookup]:
        """The dual look-up, if there is one, for `terms[cell, home]` and the symmetry `cells`.

        A move that leaves the pattern's `solved[cell]` as it is cannot end a shortest word of the
        pattern. The inverse board's words run backwards, so here it cannot begin one. On 13-move
        cubes, that spares a fifth of the nodes.
        """
        if self._reflection:
            names = np.take(cells, self._reflection)
            idle = solved[names][self.pushes] == solved[names]
            moves = np.flatnonzero(idle.reshape(len(idle), -1).all(axis=1)).tolist()
            mask = sum(1 << move for move in moves) if len(idle) < MASK_BITS else 0
            yield Lookup(terms[np.ix_(names[list(start)], names)].T[None], mask)

    @cached_property
    def _near(self) -> NDArray[np.uint8]:
        """[board, cell]: the home of its piece, on some thousands of boards round the goal."""
        if self.question.mode_of.shapes:  # which cannot be read once equal pieces are told apart
            return np.arange(self.cells, dtype=np.uint8)[None]
        mode_of = self.question.mode_of.renamed(lambda colour: self.homes[colour][0])
        table = SmallTable(self.puzzle, range(self.cells), mode_of, True)
        moves = self.puzzle.move_table.moves
        table.grow_while(lambda _: len(table.words) * moves < NEAR_STEPS, Run())
        return np.frombuffer(b"".join(table.words), np.uint8).reshape(-1, self.cells)

    @cached_property
    def together(self) -> NDArray[np.float64]:
        """[home, home]: how often a move near the goal displaces both pieces, as a cosine.

        A move that displaces every piece tells nothing, and is left out. On `magic:8`, counting
        such moves makes 1.6 times the nodes, and looking at the goal alone makes twice as many.
        """
        moved = self.pushes != np.arange(self.cells)
        moved = moved[moved.sum(axis=1) < moved.any(axis=0).sum()].astype(np.float64)
        shared, places = moved.T @ moved, self._near.argsort(axis=1)
        both = sum(shared[np.ix_(row, row)] for row in places[:: 1 + len(places) // _NEAR_AVERAGED])
        alone = np.sqrt(np.maximum(np.diag(both), 1))
        cosines: NDArray[np.float64] = both / alone / alone[:, None]
        return cosines

    def strength(self, boards: float, colours: Numbers) -> float:
        """The `Offer.strength` of a pattern of so many boards, which shows `colours[home]`.

        The boards near the goal come to only some of the pattern's boards. The smaller their share
        of all, the fewer far boards pass for near ones. Judging by size alone picks a table that
        takes five times the nodes on 13-move cubes.
        """
        shown = colours.astype(np.uint8).take(self._near)
        distinct = len(set(shown.view(f"V{self.cells}").ravel().tolist()))
        return log(boards * len(shown) / distinct)
