"""A census of boards as far as a mask or a subgroup tells them apart.

Both usually amount to a colouring, and then any engine counts the puzzle that has those colours.
The cosets of a subgroup that no colouring describes are counted here, each by its least element
(Holt, Eick and O'Brien, "Handbook of Computational Group Theory", on canonical coset
representatives). So the 29,400 cosets of the cube's half turns in <U, D, R2, L2, F2, B2> are
counted, and the 663,552 boards of each are not.
"""

from __future__ import annotations

from heapq import nsmallest
from itertools import islice

from shortlex._group.reach import Reach
from shortlex._group.subgroup import GoalSubgroup
from shortlex._model import perm as perms
from shortlex._model.errors import InputError, LimitError
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Terms, masked
from shortlex._runtime.run import Run
from shortlex._tables.outcomes import Counting, Layers

_COSET_BYTES = 120  # in a set, beside two for each cell
_CELLS_AT_ONCE = 2**20  # of the boards that NumPy takes together, which then stay in the cache


class Quotient:
    """`coloured` is the puzzle with one board for each class; None where no colouring serves."""

    def __init__(self, puzzle: Puzzle, terms: Terms) -> None:
        if terms.mask and terms.into:
            raise InputError("a census takes a mask or a subgroup, but not both")
        self._puzzle, pieces = puzzle, puzzle.pieces
        self._subgroup = (
            GoalSubgroup(pieces, terms.into, puzzle.move_table.perms) if terms.into else None
        )
        self.coloured: Puzzle | None = None
        if self._subgroup is None:
            codes = zip(masked(pieces, pieces.solved, terms.mask), pieces.solved, strict=True)
            watched = pieces.mode_of.watched
            self.coloured = puzzle.recoloured([c if c in watched else code for code, c in codes])
        elif self._subgroup.is_exact(perms.identity(puzzle.cells)):
            self.coloured = puzzle.recoloured(self._subgroup.orbits)

    def puzzle_for(self, what: str) -> Puzzle:
        """The coloured puzzle, which `what` needs."""
        if self.coloured is None:
            raise InputError(f"{what} needs a subgroup whose orbits tell its cosets apart")
        return self.coloured

    def original(self, board: Board) -> Board:
        """A board that was counted, in the puzzle's own terms: with `?`, or as one of its coset."""
        if self.coloured is None:
            return perms.apply(self._puzzle.pieces.solved, board)
        pieces = self.coloured.pieces
        if self._subgroup is None:
            return tuple(int(pieces.meanings[colour].label or 0) for colour in board)
        goal = tuple(frozenset((colour,)) for colour in board)
        if not (element := Reach(self._puzzle).element(pieces.solved, goal, pieces.mode_of)):
            raise LimitError("the group is too hard to name a board of the farthest cosets")
        return perms.apply(self._puzzle.pieces.solved, element)

    def cosets(self, run: Run, max_length: int | None) -> Counting:
        """The layers of cosets, by breadth-first search over their least elements."""
        assert self._subgroup  # a mask is always a colouring
        if (chain := self._subgroup.group.chain) is None:
            raise LimitError("the subgroup is too large to count its cosets")
        import numpy as np

        cells, moves = self._puzzle.cells, self._puzzle.move_table.perms
        if (index := self._subgroup.index()) and max_length is None:
            hint = "; --max-length counts the first layers"
            run.need(index * (_COSET_BYTES + 2 * cells), f"a census of {index:,} cosets", hint)
        pushes = np.array([perms.inverse(move) for move in moves], np.uint16)
        levels = [(piece, np.array([*factors.values()])) for piece, factors in chain.levels]

        def canonical(places: np.ndarray) -> list[bytes]:
            """At each level, the factor that puts the level's piece in the least cell."""
            for piece, factors in levels:
                chosen = factors[places[:, factors[:, piece]].argmin(axis=1)]
                places = np.take_along_axis(places, chosen, axis=1)
            return [row.tobytes() for row in places]

        layer = set(canonical(np.arange(cells, dtype=np.uint16)[None]))
        seen, counts = set(layer), [1]

        def least(keep: int) -> list[Board]:
            return nsmallest(keep, (perms.inverse(memoryview(row).cast("H")) for row in layer))

        yield Layers(counts, index == 1, least)
        while len(seen) != index and len(counts) - 1 != max_length:
            rows, following = iter(layer), set[bytes]()
            while batch := b"".join(islice(rows, 1 + _CELLS_AT_ONCE // cells // len(moves))):
                run.check()
                run.need(len(following) * _COSET_BYTES, "the next layer of cosets")
                places = np.frombuffer(batch, np.uint16).reshape(-1, cells)
                following |= set(canonical(pushes[:, places].reshape(-1, cells))) - seen
            seen |= following
            if following:
                layer, counts = following, [*counts, len(following)]
            else:
                index = len(seen)
            yield Layers(counts, len(seen) == index, least)
