"""Scores: how far from the target a board looks. They rank boards, and none is a bound.

Every score is a sum over pairs of cells, a cell with itself included. A term depends on the
*relation* of the two cells and on the *kind* of their two colours. For pancakes, two cells are
neighbours or not, two colours are neighbours in the target or not, and the score is the number of
gaps (Helmert's gap heuristic). A flip of 40 pancakes changes one gap, so a child is scored by two
terms. That holds for all of these scores: a move changes few relations.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from shortlex._engines.quick.beam.graphs import CellGraph
from shortlex._engines.quick.beam.moves import Shifts
from shortlex._group.orbits import sparse
from shortlex._group.random_chain import Array
from shortlex._model import perm as perms
from shortlex._model.move_table import MoveTable
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._runtime.run import Run
from shortlex._tables.move_arrays import MoveArrays

_Bonds = list[tuple[int, int]]  # pairs of cells whose pieces tend to stay together

_LONGEST_FACE = 5  # of a regular solid; a longer cycle is a ring
_SMALL = 40  # cells; an estimate of how far a beam copes even if some moves turn no ring
_NARROW = 64  # cells; on wider rings only the squares keep a beam on course
_MOST_COSTS = 5_000_000  # a limit on the table of costs by relation and pair of colours
_SMOOTHING, _NEAR = 8, 4  # steps, and the weight of the last two moves; 12% on `magic:30`
_POWER = 1.5  # of a distance, so that far pieces come first
_AROUND = 0.3  # without it, swaps on a grid of 6 by 6 take 6% more moves
_TILE_POWER, _PASSING = 1.7, 4  # without a cost for passing, 10 by 10 tiles take 40% more moves


class ScoreChanges(NamedTuple):
    """A score as the kernel takes it: what each step changes."""

    first: Array  # step s has the terms from `first[s]` to `first[s + 1]`
    terms: Array  # two cells, and where their row of `costs` starts before and after the step
    kinds: Array
    costs: Array


class Score(NamedTuple):
    """The sum of `costs[relations[a, b], kinds[board[a], board[b]]]`, each pair taken once.

    A pair must cost the same in either order, or a walk in a circle could lower the score for ever.
    """

    relations: Array
    kinds: Array
    costs: Array

    def changes(self, steps: MoveArrays, run: Run) -> ScoreChanges:
        """The terms that each step changes."""
        terms = []
        for step in range(len(steps.first) - 1):
            run.check()
            sources, cells = steps.change(step)
            goes = np.arange(len(self.relations))
            stays = np.ones(len(goes), bool)
            goes[sources], stays[sources] = cells, False
            before, after = self.relations[sources], self.relations[cells][:, goes]
            at, other = np.nonzero(before != after)
            changed = np.stack([sources[at], other, before[at, other], after[at, other]], 1)
            terms.append(changed[stays[other] | (sources[at] <= other)])
        return ScoreChanges(
            np.cumsum([0, *map(len, terms)]).astype(np.uint64),
            (np.concatenate(terms) * [1, 1, *[self.costs.shape[1]] * 2]).astype(np.uint32),
            np.ascontiguousarray(self.kinds, np.uint32),
            np.rint(self.costs * min(256, 2**20 / (self.costs.max() + 1))).astype(np.int32).ravel(),
        )


def suited(table: MoveTable, shifts: Shifts, colours: int) -> dict[str, Callable[[Board], Score]]:
    """The scores that are worth trying without a blank, each as a function of the target."""
    moves, row = table.perms, list(pairwise(range(table.cells)))
    scores: dict[str, Callable[[Board], Score]] = {}
    if shifts.exist:
        if colours == table.cells or colours**2 * table.cells <= _MOST_COSTS:
            scores["squared pairs"] = partial(_pairs, shifts, 2, 0)
            if table.cells <= _NARROW:  # each saves about 10% on some widths of Magic Squares
                scores["plain pairs"] = partial(_pairs, shifts, 1, 0)
                scores["near pairs"] = partial(_pairs, shifts, _POWER, 1)
    elif all(len(sparse(move)) <= 2 for move in moves):  # swaps, for which gaps cost nothing
        scores["distances"] = partial(_pieces, moves, row, _POWER, 0)  # for trees and large grids
        scores["smoothed distances"] = partial(_pieces, moves, row, 1, 0, around=_AROUND)
    elif all(sum(abs(move[a] - move[b]) != 1 for a, b in row) <= 2 for move in moves):
        scores["gaps"] = partial(_gaps, moves, row)
    elif bonds := _ring_bonds(moves):  # the first suits wreaths, and the second a torus
        scores["wrong cells"] = partial(_pieces, moves, bonds, 0, 1)
        scores["distances"] = partial(_pieces, moves, bonds, _POWER, 0.5)
    return scores


def _pairs(shifts: Shifts, power: float, fading: float, target: Board) -> Score:
    """How many local moves each pair of pieces is from standing as it does in the target.

    A relation is an orbit of the shifts, so a board that only travels keeps its score. With
    `fading`, pieces count for more if they belong close together.
    """
    cells, colours = len(target), max(target) + 1
    relations, size = np.full((cells, cells), -1), 0
    frames, local = np.array(list(shifts.frames)), shifts.local.values()
    for a in range(cells):
        while relations[a, b := relations[a].argmin()] < 0:
            relations[frames[:, a], frames[:, b]], size = size, size + 1
    edges = [(relations.ravel(), relations[np.ix_(move, move)].ravel()) for move in local]
    graph = CellGraph(size, np.hstack([*edges, np.tile(np.arange(size), (2, 1))]))
    if colours == cells:
        kinds, homes = relations, list(np.arange(size)[:, None])
    else:
        kinds = np.arange(colours**2).reshape(colours, colours)
        wanted = kinds[np.ix_(target, target)].ravel()
        homes = np.split(relations.ravel()[wanted.argsort()], np.bincount(wanted).cumsum()[:-1])
    away = np.transpose([graph.distances(home) % size for home in homes]).astype(float)
    if power == 2:  # without smoothing, small offsets across the ring drown the way along it
        costs = graph.smoothed(away**2, _SMOOTHING).astype(np.float32)
        return Score(relations, kinds, costs + _NEAR * np.minimum(away, 2))
    close = [relations[np.ix_(moved, moved)].ravel() for moved in map(list, map(sparse, local))]
    apart = 1.0 + graph.distances(np.concatenate(close))
    return Score(relations, kinds, away**power / [apart[home].min() ** fading for home in homes])


def _ring_bonds(moves: Sequence[Perm]) -> _Bonds:
    """The pairs of cells whose pieces a ring carries together; none if rings do too little.

    Where two rings cross twice, they stand as far apart as the crossings, and elsewhere they are
    neighbours. A ring is a move's only cycle, or one that is longer than a solid's face has.
    """
    rings: dict[frozenset[int], tuple[int, ...]] = {}
    for cycles in map(perms.cycles, moves):
        for cycle in cycles:
            if len(cycles) == 1 or len(cycle) > _LONGEST_FACE:
                rings.setdefault(frozenset(cycle), cycle)
    if any(len(move) > _SMALL and frozenset(sparse(move)) not in rings for move in moves):
        return []
    bonds: _Bonds = []
    for cells, ring in rings.items():
        crossings = [cells & other for other in rings if len(cells & other) == 2]
        for apart in {ring.index(a) - ring.index(b) for a, b in crossings} or {1}:
            bonds += zip(ring, ring[apart:] + ring[:apart], strict=True)
    return bonds


def _pieces(
    moves: Sequence[Perm], bonds: _Bonds, power: float, gap: float, target: Board, around: float = 0
) -> Score:
    """How far each piece is from a cell that wants it, to a power, and a cost for each gap.

    A share of the mean distance `around` its cell favours a piece that has several ways home.
    """
    cells = np.arange(len(target))
    graph = CellGraph(len(cells), np.hstack([np.array([cells, to]) for to in moves]))
    away = np.transpose([graph.distances(home) for home in homes_of(target)])
    costs = (away > 0) * away ** float(power) + around * graph.smoothed(away.astype(float), 2)
    return _with_gaps(costs, bonds, gap, target)


def _gaps(moves: Sequence[Perm], bonds: _Bonds, target: Board) -> Score:
    """The gaps in a row of cells, whose stiller end stands against a wall."""
    end = min(0, len(target) - 1, key=lambda cell: sum(move[cell] != cell for move in moves))
    singles = np.zeros((len(target), max(target) + 1))
    singles[end] = np.arange(max(target) + 1) != target[end]
    return _with_gaps(singles, bonds, 1, target)


def _with_gaps(singles: Array, bonds: _Bonds, gap: float, target: Board) -> Score:
    """Costs by cell and colour, and gaps: bonds whose colours share no bond in the target."""
    (left, right), (cells, colours) = np.transpose(bonds), singles.shape
    relations = np.diag(np.arange(cells) + 2)
    relations[left, right] = relations[right, left] = 1
    gaps = np.ones((colours, colours), np.int64)
    gaps[np.take(target, [left, right]), np.take(target, [right, left])] = 0
    kinds = gaps.copy()
    np.fill_diagonal(kinds, np.arange(colours) + 2)
    costs = np.pad(singles, ((2, 0), (2, 0)))
    costs[1] = gap * np.array([0, 1, *gaps.diagonal()])
    costs, rows = np.unique(costs, axis=0, return_inverse=True)  # equal rows need no term
    return Score(rows.ravel()[relations], kinds, costs)


def homes_of(target: Board) -> list[Array]:
    """The cells of each colour."""
    return [np.flatnonzero(np.equal(target, colour)) for colour in range(max(target) + 1)]


class Tiles:
    """The geometry of a sliding puzzle. An *offset* counts a shortest way's steps by direction."""

    def __init__(self, table: MoveTable, run: Run) -> None:
        cells = table.cells
        ways: list[dict[int, int]] = [{} for _ in range(cells)]  # direction d ^ 1 is back along d
        axes: dict[int, int] = {}
        for move, here, there in sorted(tile_steps(table)):
            if there not in ways[here]:
                axis = axes.setdefault(move, len(axes))
                ways[here][there], ways[there][here] = 2 * axis, 2 * axis + 1
        self._ways, self._directions = ways, 2 * len(axes)
        known: dict[int, int] = {}  # an offset is a number in base `cells`
        self._kinds = np.zeros((cells, cells), np.int64)
        for root in range(cells):
            run.check()
            queue, offsets = [root], {root: 0}
            for cell in queue:
                for there, direction in ways[cell].items():
                    if there not in offsets:
                        offsets[there] = offsets[cell] + cells**direction
                        queue.append(there)
            self._kinds[root, queue] = [known.setdefault(offsets[at], len(known)) for at in queue]
        digits = range(self._directions)
        self._offsets = np.array([[each // cells**at % cells for at in digits] for each in known])

    def score(self, target: Board, blank: int) -> Score:
        """Straight-line distances from home, and more for neighbours that must pass each other."""
        cells, homes = len(target), homes_of(target)
        back = self._offsets[:, np.arange(self._directions) ^ 1]
        lengths = np.sqrt((self._offsets**2).sum(1))
        passing = _PASSING * np.vstack([back, self._offsets]).T ** 2
        offsets = passing.shape[1]  # the kinds are offsets, those reversed, and single colours
        costs = np.zeros((cells + self._directions + 1, offsets + len(homes)))
        costs[cells:-1, :offsets] = passing / np.tile(np.maximum(lengths, 1), 2) ** 3
        for colour, home in enumerate(homes):
            away = lengths[self._kinds[:, home]].min(1)
            costs[:cells, offsets + colour] = (colour != blank) * away**_TILE_POWER
        relations = np.full((cells, cells), len(costs) - 1)
        for cell, ways in enumerate(self._ways):
            relations[cell, [cell, *ways]] = [cell, *(cells + way for way in ways.values())]
        first = [home[0] for home in homes]
        alone = [len(home) == 1 and colour != blank for colour, home in enumerate(homes)]
        kinds = np.triu(self._kinds[np.ix_(first, first)] * np.outer(alone, alone))
        kinds = kinds + np.tril(kinds.T + len(lengths), -1)
        return Score(relations, kinds + np.diag(offsets + np.arange(len(homes))), costs)


def tile_steps(table: MoveTable) -> Iterator[tuple[int, int, int]]:
    """Each way that a tile slides: the move, the cell that it reaches and the one that it left."""
    for blank, move, change in table.legal():
        yield from ((move, *pair) for pair in change.sources.items() if pair[1] != blank)
