"""A subgroup as the goal: the boards that some of the moves can solve, without listing them.

The engines can search for a colouring, so a subgroup H is put to them as one. Pieces whose cells
are in one orbit of H get one colour. For the cube's <U, D, R2, L2, F2, B2> that leaves just the
twists, the flips and which four edges are in the middle layer, as in Kociemba's first phase.

A colouring is *exact* if it admits no board but those of the goal, which counting shows. That of
the cube's half turns admits six times too many. Then the goal is split into the cosets of a smaller
subgroup whose colouring is exact, taken from the stabiliser chain of H: holding the corners still
gives 96 cosets, for a group of 663,552 elements.

>>> from shortlex import load
>>> from shortlex._model.query import turns
>>> cube = load("cube3")
>>> def cosets(names):
...     subgroup = GoalSubgroup(cube.pieces, turns(cube, names, "they"), cube.move_table.perms)
...     return len(subgroup.colourings(cube.pieces.solved, 0, 1000, lambda: None))
>>> cosets("U,D,R2,L2,F2,B2"), cosets("U2,D2,R2,L2,F2,B2")
(1, 96)
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from operator import mul

from shortlex._group.backtrack import Backtrack, OverBudgetError, WorkLeft
from shortlex._group.blocks import block_orbits
from shortlex._group.chain import Chain, group_chain
from shortlex._group.group import Group
from shortlex._group.orbits import cell_orbits, join, sparse
from shortlex._model import perm as perms
from shortlex._model.errors import LimitError
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board, Pieces
from shortlex._model.query import Colourings, meets
from shortlex._model.question import OrbitGoal, pose

_MOST_SEARCHED = 5_000_000  # a limit on the cells looked at to decide on one board: a few seconds
_MOST_CHECKED = 64  # a limit on the cosets whose equal pieces stand differently: each is counted


class GoalSubgroup:
    """What some permutations generate, within the group that they and the `moves` generate."""

    def __init__(self, pieces: Pieces, generators: Sequence[Perm], moves: Sequence[Perm]) -> None:
        self._pieces, self._generators, self._moves = pieces, generators, moves
        self.group = Group(pieces, [*map(sparse, generators)])
        self._whole = Group(pieces, [*map(sparse, dict.fromkeys([*moves, *generators]))])
        self.orbits = tuple(perms.orbits(pieces.cells, generators))
        self._known: dict[tuple[Board, int, int], Colourings | None] = {}
        # Whether the moves and the subgroup together take a start to a target, but for some cells.
        self.may_reach = lru_cache(maxsize=64)(partial(self._connects, self._whole))

    def solves(self, board: Board, target: Board, wrong: int) -> bool:
        """Whether some element takes the board to the target, but for `wrong` cells."""
        fits = meets(self._pieces, board, target, wrong, OrbitGoal(self.orbits))
        return fits and self._connects(self.group, board, target, wrong)

    def index(self) -> int | None:
        """How many cosets the moves make of it, if it lies within their group and that is known."""
        pieces, distinct = self._pieces, perms.identity(self._pieces.cells)
        own, whole = self.group.count(distinct), self._whole.count(distinct)
        inside = whole == Group(pieces, [*map(sparse, self._moves)]).count(distinct)
        return whole // own if own and whole and inside else None

    def is_exact(self, colours: Board) -> bool:
        """Whether the subgroup makes all the boards of these colours that its colouring admits."""
        return self._is_exact(colours, self.orbits, self.group.count(colours))

    def colourings(
        self, target: Board, wrong: int, most: int, check: Callable[[], None]
    ) -> Colourings | None:
        """The fewest exact colourings that make up the goal; None if that takes over `most`."""
        if (key := (target, wrong, most)) not in self._known:
            self._known[key] = self._fewest(*key, check)
        return self._known[key]

    def _fewest(
        self, target: Board, wrong: int, most: int, check: Callable[[], None]
    ) -> Colourings | None:
        pieces = self._pieces
        is_plain = pieces.distinct or wrong or not pieces.is_exact(target)
        pooled = OrbitGoal(self.orbits, () if is_plain else self._blocks)
        pieces, _, named = pooled.named(pieces, target, target)
        colours = pose(pieces, pieces.solved, named, wrong).target
        if colours and self.is_exact(colours):
            return [(target, pooled)]
        if colours and (own := self.group.count(colours)) and (whole := self._whole.count(colours)):
            most = min(most, whole // own)  # a blind search meets only about so many boards
        splits = [
            (cosets, depth, chain)
            for chain in self._chains
            for depth, cosets in enumerate(accumulate(chain.radices, mul, initial=1))
            if cosets <= most
        ]
        for _, depth, chain in sorted(splits, key=lambda split: split[:2]):
            if goals := self._split(colours, chain, depth, check):
                return [
                    (perms.apply(target, coset), pooled._replace(orbits=orbits) if orbits else None)
                    for coset, orbits in goals
                ]
        return None

    def _split(
        self, colours: Board | None, chain: Chain, depth: int, check: Callable[[], None]
    ) -> list[tuple[Perm, tuple[int, ...]]] | None:
        """The cosets of the chain's levels from `depth` down and their orbits, if those are exact.

        `colours` are the target's as a question has them, or None where its cells have choices.
        """
        cells, top = self._pieces.cells, chain.top(depth)
        lower = Chain(chain.cells, chain.levels[depth:])
        cosets = (top.element(number)[:cells] for number in range(top.order))
        if not lower.levels:  # each coset is one board
            return [(coset, ()) for coset in cosets]
        if colours is None:
            return None
        factors = [sparse(one) for level in lower.levels for one in level.transversal.values()]
        orbits, backtrack = cell_orbits(chain.cells, factors)[:cells], Backtrack(lower)
        goals, exact = [], set[Board]()
        for coset in cosets:
            check()
            moved = perms.apply(colours, coset)
            if (renamed := tuple(map(moved.index, moved))) not in exact:
                boards = backtrack.count(renamed + (-1,) * (chain.cells - cells))
                if len(exact) == _MOST_CHECKED or not self._is_exact(renamed, orbits, boards):
                    return None
                exact.add(renamed)
            goals.append((coset, orbits))
        return goals

    def _is_exact(self, colours: Board, orbits: Sequence[int], boards: int | None) -> bool:
        """Whether each board of the merged colours stands for just so many of the true ones."""
        merged = join([[*map(colours.index, colours)], orbits])
        fewer = self._whole.count(merged)
        return bool(boards and fewer and boards * fewer == self._whole.count(colours))

    @cached_property
    def _blocks(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, its orbit under the whole group and then the cells of its piece."""
        cells, generators = self._pieces.cells, [*map(sparse, [*self._moves, *self._generators])]
        orbit_of = cell_orbits(cells, generators)
        blocks = [block for orbit in block_orbits(cells, generators) for block in orbit.blocks]
        block_of = {cell: block for block in blocks for cell in block}
        return tuple((orbit_of[cell], *block_of[cell]) for cell in range(cells))

    @cached_property
    def _chains(self) -> list[Chain]:
        """One for each orbit of the whole group, which holds that orbit's pieces still first.

        Each piece is one more point, so that a level can hold it in place and let it twist.
        """
        if self.group.chain is None:
            return []
        cells, firsts = self._pieces.cells, sorted({block[1] for block in self._blocks})
        point = [cells + firsts.index(first) for _, first, *_ in self._blocks]
        widened = [(*one, *(point[one[first]] for first in firsts)) for one in self._generators]
        bases: dict[int, list[int]] = {}
        for first in firsts:
            kind = min(self._blocks[cell][0] for cell in self._blocks[first][1:])
            bases.setdefault(kind, []).append(point[first])
        chains = (group_chain(cells + len(firsts), widened, base) for base in bases.values())
        return [chain for chain in chains if chain]

    def _connects(self, group: Group, start: Board, target: Board, wrong: int) -> bool:
        question = pose(self._pieces, start, target, wrong)
        try:
            return bool(
                group.element(question.start, question.goal, wrong, WorkLeft(_MOST_SEARCHED))
            )
        except OverBudgetError:
            raise LimitError("the subgroup is too hard to tell which boards it solves") from None
