"""Which colourings make good patterns, found from the moves alone.

A *colouring* keeps all the pieces of a set, but in fewer colours; Holte calls this a domain
abstraction. On a cube, "the twist of every corner, the flip of every edge, and which slice each
belongs to" cuts far more than "where these six are". Kociemba's coordinates are of this sort, and
they say in which coset of a subgroup a board lies. So here a colouring gives one colour to each
orbit of a subgroup that powers of some moves generate. The subgroups tried are those that many
symmetries keep, since each symmetry shrinks the table.

A pattern colours two sets of pieces. On `cube3` the best is that of the half turns, which all 48
symmetries keep. It shows the corners' twists and tetrads (153,090 boards), and the edges' flips and
slices (71 million). `reduced.py` folds it into a table of any size.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations, product
from math import log
from typing import NamedTuple

import numpy as np

from shortlex._group.orbits import join
from shortlex._group.powers import Powers
from shortlex._group.random_chain import sample
from shortlex._model import perm as perms
from shortlex._model.perm import Perm
from shortlex._runtime import store
from shortlex._tables.bounds import reduced
from shortlex._tables.bounds.goal import GoalFacts, Numbers
from shortlex._tables.bounds.offers import Candidate, Demand, Offer, Prices
from shortlex._tables.dense.numbering import Boards, cut

Partition = tuple[int, ...]  # the least cell of each cell's class

LEAST_GROWTH = 3  # two bits tell only four distances apart, so layers must grow fast
_SAMPLES = 2**13  # random boards; with a million boards in all, some 30 pairs of them are equal
_MOST_BOARDS, _MOST_CLASSES = 2**20, 2**15  # limits on the outer set, whose boards are listed
_STEPS = range(5, 17)  # sixteenths of a size, so that a table comes close to any memory
# These three are estimates.
_LEAST_USE = 8  # a table is at most about so many times as large as an exact one
_BONUS = log(3)  # in strength, over placements of equal size: all the pieces count in each look-up
_LAST_BALL = 1.8  # boards an entry, at most; a sixth of the entries then lie beyond the last layer
# Limits on the time of choosing: a move's order, the sets, and the partitions of one set that are
# tried for one group of symmetries.
_MOST_ORDER, _MOST_SETS, _MOST_PARTITIONS = 32, 4, 48


class _SetColouring(NamedTuple):
    """A colouring of one set of pieces."""

    colours: Numbers  # [home]: from 1, or 0 outside the set
    boards: float  # about how many it has
    kept_by: frozenset[int]  # these symmetries only rename its colours
    fields: int  # that it takes as the inner set
    is_short: bool  # its coordinate can be the outer part


class _Pair(NamedTuple):
    """A pattern."""

    outer: _SetColouring
    inner: _SetColouring
    symmetries: int
    strength: float  # as if it had one board

    def boards(self, entries: int) -> float:
        """The size of an exact table that lets as many far boards pass as this folded one does."""
        return 1 / (1 / self.outer.boards / self.inner.boards + 1 / entries / self.symmetries)


class Colourings:
    """The kind. It needs one mode, and one goal board."""

    def __init__(self, goal: GoalFacts, prices: Prices) -> None:
        self._goal, self._prices, self._moves = goal, prices, goal.puzzle.move_table.perms

    def offers(self, demand: Demand) -> Iterator[Offer]:
        """The best pattern for each of some sizes between this one and the one before."""
        goal, prices, growth = self._goal, self._prices, demand.growth
        if goal.question.target is None or not self._moves or growth < LEAST_GROWTH:
            return
        for entries in (demand.size * step // 8 for step in _STEPS if self._patterns):
            pair = max(self._patterns, key=lambda one: one.strength + log(one.boards(entries)))
            boards, (outer, inner, symmetries, strength) = pair.boards(entries), pair
            if boards < entries * symmetries / _LEAST_USE:
                return
            listed = _LAST_BALL * boards / symmetries / growth**2
            folding = reduced.Folding(outer.colours, inner.colours, entries // 4, listed)
            both = outer.colours.tolist(), inner.colours.tolist()
            key = goal.key("pattern database", "folded colouring", *both, folding.bytes)
            listing = outer.boards * (
                goal.cells + 12 * symmetries
            )  # their images, a few times over
            candidate = Candidate(
                key=key,
                bytes=folding.bytes,
                scratch_bytes=int(max(listing, listed * (4 if inner.fields <= 4 else 8))),
                price=prices.colouring + entries * prices.colouring_entry,
                stored=bool(store.peek(key)),
                make=partial(reduced.make, goal, key, folding),
            )
            yield Offer(strength + log(boards) + _BONUS, [candidate])

    @cached_property
    def _patterns(self) -> list[_Pair]:
        """The pairs of colourings of two sets that a coordinate has room for."""
        sets = np.array(join([self._goal.orbits.tolist(), self._goal.slots.tolist()]))
        found = [np.flatnonzero(sets == first).tolist() for first in np.unique(sets)]
        found = sorted((cells for cells in found if len(cells) > 3), key=len, reverse=True)
        each = [self._colourings(cells) for cells in found[:_MOST_SETS] if len(found) > 1]
        patterns = []
        for pair in (pair for two in combinations(each, 2) for pair in product(*two)):
            outer, inner = sorted(pair, key=lambda one: one.boards)
            symmetries = len(outer.kept_by & inner.kept_by)
            few = outer.boards <= min(_MOST_BOARDS, _MOST_CLASSES * symmetries)
            if few and outer.is_short and inner.fields <= reduced.FIELDS:
                strength = self._goal.strength(1, reduced.joined(outer.colours, inner.colours))
                patterns.append(_Pair(outer, inner, symmetries, strength))
        return patterns

    @cached_property
    def _pieces(self) -> Partition:
        """The cells of each piece, whether the definition names them or they just never part."""
        return join([self._goal.blocks, self._goal.slots.tolist()])

    @cached_property
    def _subgroups(self) -> list[list[Partition]]:
        """For each group of symmetries, the orbits of some subgroups that it keeps.

        A power of a move generates one, with its images. One more forgets the twists.
        """
        cells, powers = self._goal.cells, Powers(self._moves)
        cyclic = dict.fromkeys(
            tuple(perms.orbits(cells, [perms.power(self._moves[move], exponent)]))
            for move, order in sorted(powers.orders.items())
            for exponent in range(1, order if order <= _MOST_ORDER else 0)
            if order % exponent == 0
        )
        subgroups = []
        for group in self._symmetry_groups(powers):
            classes, left = [], set(cyclic)
            for orbits in filter(left.__contains__, cyclic):
                images = {_least(perms.apply(orbits, symmetry)) for symmetry in group}
                classes.append(join([*images]))
                left -= images
            subgroups.append([*dict.fromkeys(classes), self._pieces])
        return subgroups

    def _symmetry_groups(self, powers: Powers) -> Iterator[list[Perm]]:
        """All the symmetries; and for each kind of axis, those that keep the moves round it."""
        every, seen, moves = self._goal.symmetries, set[frozenset[int]](), range(len(self._moves))
        yield [one.cells for one in every]
        for move in moves:
            axis = frozenset(other for other in moves if powers.commute(move, other))
            if axis not in seen:
                images = [frozenset(one.moves[other] for other in axis) for one in every]
                seen.update(images)
                yield [one.cells for one, image in zip(every, images, strict=True) if image == axis]

    def _colourings(self, cells: list[int]) -> list[_SetColouring]:
        """Those of one set: what the goal cannot tell apart, joined with any of the subgroups."""
        goal, found = self._goal, dict[Partition, None]()
        cells = sorted(cells, key=self._pieces.__getitem__)

        def inside(labels: Sequence[object]) -> Partition:
            return _least([labels[cell] for cell in cells])

        alike = inside(list(zip(goal.question.target or (), goal.orbits, strict=True)))
        for subgroups in self._subgroups:
            joins, steps = [alike], list(map(inside, subgroups))
            for partition in joins:
                more = dict.fromkeys(join([partition, step]) for step in steps)
                joins += [one for one in more if one not in joins][: _MOST_PARTITIONS - len(joins)]
            found.update(dict.fromkeys(joins))
        colourings, random_boards = [], sample(goal.pushes, _SAMPLES)
        for partition in found:
            colours = np.zeros(goal.cells, np.int64)
            colours[cells] = 1 + np.unique(partition, return_inverse=True)[1]
            shown = colours.astype(np.uint8)[random_boards]
            if (boards := _count(shown[:, cells])) > 1:
                names = (reduced.renaming(colours, one.cells) for one in goal.symmetries)
                kept_by = frozenset(at for at, each in enumerate(names) if each is not None)
                parts = partial(cut, shown, cells, colours.max() + 1)
                is_short = boards <= _MOST_BOARDS and len(parts(reduced.MOST_OUTERS)) == 1
                fields = len(parts(2**reduced.FIELD_BITS))
                colourings.append(_SetColouring(colours, boards, kept_by, fields, is_short))
        return colourings


def _count(boards: Boards) -> float:
    """About how many boards there are, by the birthday rule: from how many of these are equal."""
    terms = np.random.default_rng(0).integers(2**56, size=boards.shape[1])
    copies = np.unique(boards @ terms, return_counts=True)[1]
    return len(boards) * (len(boards) - 1) / max(1, int(copies @ (copies - 1)))


def _least(labels: Sequence[object]) -> Partition:
    """The partition in which cells with equal labels are together."""
    firsts: dict[object, int] = {}
    return tuple(firsts.setdefault(label, cell) for cell, label in enumerate(labels))
