"""Searching a stabiliser chain for an element that takes one colouring to another.

An element is one carrier from each level. Once the first few are chosen, the rest can only move
cells within the orbits of the levels below, so each of those orbits must already hold the colours
that it is asked for. With distinct pieces only one carrier a level passes, and this is a sift.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod

from shortlex._model import perm as perms
from shortlex._model.chain import Chain
from shortlex._model.pieces import Board
from shortlex._model.question import Goal
from shortlex._model.reach.orbits import Partition

QUESTION_BUDGET = 1_000_000  # cells looked at: under a second
COUNT_BUDGET = 6_000_000


class OverBudgetError(Exception):
    """The search was given up."""


def unmet_cells(cell_orbits: Sequence[int], start: Board, goal: Goal) -> Iterator[int]:
    """Cells for which, as is plain to see, their orbit has no fitting colour left."""
    supply = Counter(zip(cell_orbits, start, strict=True))
    wide = {}
    for cell, (orbit, colours) in enumerate(zip(cell_orbits, goal, strict=True)):
        if len(colours) != 1:
            wide[orbit, colours] = cell
            continue
        (colour,) = colours
        if supply[orbit, colour]:
            supply[orbit, colour] -= 1
        else:
            yield cell
    for (orbit, colours), cell in wide.items():
        if not any(supply[orbit, colour] for colour in colours):
            yield cell


class Backtrack:
    """The search, with what it knows of one chain."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        partition = Partition(chain.cells)
        self._orbits = [tuple(partition.of)]  # under the levels from each depth down
        for level in reversed(chain.levels):
            for carrier in level.carriers.values():
                partition.join(enumerate(carrier))
            self._orbits.insert(0, tuple(partition.of))

    def connects(self, start: Board, goal: Goal) -> bool | None:
        """Whether some element makes the start meet the goal; None past the budget."""
        try:
            return self._search(start, goal, 0, [QUESTION_BUDGET])
        except OverBudgetError:
            return None

    def count(self, board: Board) -> int | None:
        """How many boards the group makes of this one: its order over that of the stabiliser."""
        goal, budget = tuple(frozenset((colour,)) for colour in board), [COUNT_BUDGET]
        try:
            return self._chain.order // prod(
                sum(
                    self._search(board, perms.apply(goal, carrier), depth + 1, budget)
                    for cell, carrier in carriers.items()
                    if board[cell] == board[piece]
                )
                for depth, (piece, carriers) in enumerate(self._chain.levels)
            )
        except OverBudgetError:
            return None

    def _search(self, start: Board, goal: Goal, depth: int, budget: list[int]) -> bool:
        """Whether the levels from `depth` down can do it. The work is taken from `budget[0]`."""
        stack, seen = [(depth, goal, perms.identity(len(start)))], set()
        while stack:
            depth, goal, carrier = stack.pop()
            goal = perms.apply(goal, carrier)
            budget[0] -= len(start)
            if budget[0] < 0:
                raise OverBudgetError
            if all(map(frozenset.__contains__, goal, start)):
                return True
            unmet = unmet_cells(self._orbits[depth], start, goal)
            if (depth, goal) in seen or next(unmet, None) is not None:
                continue
            seen.add((depth, goal))
            piece, carriers = self._chain.levels[depth]
            fitting = [cell for cell in reversed(carriers) if start[piece] in goal[cell]]
            fitting.sort(key=lambda cell: -len(goal[cell]))  # wildcards are tried last
            stack += [(depth + 1, goal, carriers[cell]) for cell in fitting]
        return False
