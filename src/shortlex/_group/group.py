"""Questions about a group of permutations, each answered by the cheapest means that is exact.

Most puzzles keep nothing but their orbits, parities and twist sums. Once that is proved, a count is
a product of factorials, and a board is reachable just when its signature is allowed. That serves
the 52x52x52 cube, whose chain would not fit in memory. The cube with only U and R keeps more: its
six corners have 120 arrangements of the 720. Such a group is asked through its stabiliser chain.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from random import Random

from shortlex._group import reasons
from shortlex._group.backtrack import Backtrack, OverBudgetError, WorkLeft, unmet_cells, wrong_cells
from shortlex._group.blocks import Orbit, declared_orbits, piece_orbits
from shortlex._group.chain import DEFAULT_BUDGET, Chain, group_chain
from shortlex._group.fitting import fit
from shortlex._group.fullness import is_proved_full
from shortlex._group.invariants import Invariants, occupants
from shortlex._group.orbits import Push, cell_orbits, dense, thinned
from shortlex._model import perm as perms
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board, Pieces
from shortlex._model.question import Goal, pose

QUESTION_BUDGET = 1_000_000  # a limit on the cells that the search looks at: under a second


class Group:
    """The group that some permutations of a puzzle's cells generate."""

    def __init__(self, pieces: Pieces, generators: Sequence[Push]) -> None:
        self._pieces, self._given, self._generators = pieces, generators, thinned(generators)
        self._orbit_of = cell_orbits(pieces.cells, self._generators)
        self.orbits = list(declared_orbits(pieces, self._orbit_of))

    @cached_property
    def chain(self) -> Chain | None:
        """The stabiliser chain; None if it is over budget."""
        cells = self._pieces.cells
        if cells * len(self._given) > DEFAULT_BUDGET:
            return None
        return group_chain(cells, [dense(push, cells) for push in self._given])

    @cached_property
    def _sticker_orbits(self) -> list[Orbit]:
        """The pieces of several cells, where the definition gives just a row of stickers."""
        if not self._pieces.plain or self._pieces.mode_of.watched:
            return []
        found = piece_orbits(self._pieces.cells, self._generators)
        return [orbit for orbit in found if len(orbit.positions[0]) > 1]

    @cached_property
    def invariants(self) -> Invariants:
        """The orbits of all pieces, and the sums that the moves keep."""
        taken = {cell for one in self._sticker_orbits for cells in one.positions for cell in cells}
        rest = [orbit for orbit in self.orbits if orbit.positions[0][0] not in taken]
        return Invariants(self._sticker_orbits + rest, self._generators)

    @cached_property
    def _is_full(self) -> bool:
        """Whether the invariants are known to be the only obstacles."""
        invariants, cells = self.invariants, self._pieces.cells
        if is_proved_full(invariants, self._generators, cells):
            return True
        chain = self.chain if invariants.is_complete else None
        return chain is not None and chain.order == invariants.count(perms.identity(cells))

    @cached_property
    def _backtrack(self) -> Backtrack | None:
        return Backtrack(self.chain) if self.chain else None

    def count(self, board: Board) -> int | None:
        """How many boards the group makes of this one; None if that is unknown."""
        if self._is_full:
            return self.invariants.count(board)
        if self.chain and len(set(board)) == len(board):
            return self.chain.order
        return self._backtrack.count(board) if self._backtrack else None

    def random_board(self, board: Board, rng: Random) -> Board | None:
        """One of those boards, each as likely as any other; None if they are unknown.

        Either way would do for stickers. The chain goes first so that a seed keeps its boards.
        """
        if self._is_full and not (self._sticker_orbits and self.chain):
            return perms.apply(board, self.invariants.random_element(rng))
        if self.chain:
            return perms.apply(board, self.chain.element(rng.randrange(self.chain.order)))
        return None

    def element(self, start: Board, goal: Goal, wrong: int, budget: WorkLeft) -> Perm | None:
        """An element, in pull form, that leaves at most `wrong` cells wrong; None if none does.

        Raises `OverBudgetError` where that is unknown.
        """
        least, element = fit(self.invariants, start, goal)
        if least > wrong:
            return None
        if wrong_cells(perms.apply(start, element), goal) <= wrong:
            if self._is_full or (self.chain and self.chain.number(element) is not None):
                return element
        elif not wrong and self._wrong_sum(*self._exact_orbits(start, goal)):
            return None
        if self._backtrack is None:
            raise OverBudgetError
        return self._backtrack.find(start, goal, budget, wrong)

    def why_unreachable(self, start: Board, target: Board) -> str | None:
        """A reason if it is proved that no element takes the start to the target."""
        pieces, question = self._pieces, pose(self._pieces, start, target)
        begin, end = self._exact_orbits(question.start, question.goal)
        odd = [orbit for orbit in self.invariants.orbits if _differ(orbit, begin, end)]
        unmet = list(unmet_cells(self._orbit_of, question.start, question.goal))
        if odd and (not unmet or odd[0] in self._sticker_orbits):  # a piece says more than a tile
            return reasons.wrong_pieces(pieces, odd[0], start, begin, end)
        if unmet:
            cell = min(unmet, key=lambda at: pieces.meanings[target[at]].label is None)
            orbit = next(one for one in self.orbits if any(cell in each for each in one.positions))
            return reasons.out_of_orbit(pieces, orbit, start, target, cell)
        reason = self._wrong_sum(begin, end)
        if reason or (question.target is not None and self._is_full):
            return reason
        with suppress(OverBudgetError):
            if self.element(question.start, question.goal, 0, WorkLeft(QUESTION_BUDGET)) is None:
                return "no combination of the moves arranges the pieces that way"
        return None

    def _exact_orbits(self, start: Board, goal: Goal) -> tuple[Board, Board]:
        """The start and one target, with each orbit where the goal has a choice in one colour."""
        begin, end = list(start), [min(colours, default=0) for colours in goal]
        for orbit in self.invariants.orbits:
            cells = [cell for position in orbit.positions for cell in position]
            if any(len(goal[cell]) != 1 for cell in cells):
                for cell in cells:
                    begin[cell] = end[cell] = 0
        return tuple(begin), tuple(end)

    def _wrong_sum(self, start: Board, target: Board) -> str | None:
        """The parity or twist sum that parts two boards with the same pieces in each orbit."""
        invariants = self.invariants
        fault = invariants.visible(start).first_fault(invariants.difference(start, target))
        if fault is None:
            return None
        orbit, is_parity = invariants.columns[fault]
        return reasons.wrong_sum(self._pieces, invariants.orbits[orbit], is_parity)


def _differ(orbit: Orbit, start: Board, target: Board) -> bool:
    """Whether the orbit holds other kinds of piece on one board than on the other."""
    have, want = (sorted(piece.kind for piece in occupants(orbit, b)) for b in (start, target))
    return have != want
