"""Fitting the pieces to a goal as well as their orbits and the invariants allow.

A largest matching gives each orbit's positions the pieces that they accept; the positions that it
leaves are wrong on every reachable board. What it does to the parities and twist sums is then put
right by single swaps and turns. The lattice leaves a choice of which to change, and taking the
dearest columns first makes the changes fall on the cheapest.

Say a goal asks for a cube with two corners swapped, and accepts anything on two edges. The matching
may be odd on the corners and even on the edges, which no word is. A swap of corners would cost six
cells and one of those edges none, so the edges' parity comes last and is the one to be changed.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise

from shortlex._group.blocks import Orbit
from shortlex._group.invariants import Invariants, Lattice
from shortlex._model import perm as perms
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._model.question import Goal

_Source = tuple[int, int]  # the position that a piece comes from, and how far it is turned
_Exchange = dict[int, _Source]  # what some positions get instead

_LOOSE = 12  # a limit: of so many positions, those that ask least, every pair is tried for a swap


class _Fit:
    """Which piece each position of one orbit gets."""

    def __init__(self, orbit: Orbit, start: Board, goal: Goal) -> None:
        self.orbit = orbit
        self._pieces = [perms.apply(start, cells) for cells in orbit.positions]
        self._wanted = [perms.apply(goal, cells) for cells in orbit.positions]
        self._positions = range(len(orbit.positions))
        firsts: dict[Goal, int] = {}  # a position's kind is the first that wants the same
        self._kinds = [firsts.setdefault(wanted, at) for at, wanted in enumerate(self._wanted)]
        sources = self._matching()
        self.unmatched = len(self._positions) - len(sources)
        spare = sorted(set(self._positions) - set(sources.values()))
        rest = [position for position in self._positions if position not in sources]
        sources.update(zip(rest, spare, strict=True))
        self.held = [self._best_turned(position, sources[position]) for position in self._positions]

    def _wrong(self, position: int, choice: _Source) -> int:
        colours, side = self._pieces[choice[0]], -choice[1] * self.orbit.step
        turned = colours[side:] + colours[:side]
        return len(colours) - sum(map(frozenset.__contains__, self._wanted[position], turned))

    def _best_turned(self, position: int, source: int) -> _Source:
        choices = ((source, turn) for turn in range(self.orbit.twists))
        return min(choices, key=lambda choice: self._wrong(position, choice))

    def _fitting(self) -> dict[int, list[int]]:
        """The pieces that fit each kind of position."""
        showing: dict[int, list[int]] = {}
        for source, colours in enumerate(self._pieces):
            for colour in set(colours[:: self.orbit.step]):
                showing.setdefault(colour, []).append(source)
        return {
            kind: [
                source
                for colour in sorted(self._wanted[kind][0])
                for source in showing.get(colour, ())
                if not self._wrong(kind, self._best_turned(kind, source))
            ]
            for kind in set(self._kinds)
        }

    def _matching(self) -> dict[int, int]:
        """A piece that fits for as many positions as can have one, by shortest augmenting paths."""
        fits, kinds = self._fitting(), self._kinds
        unseen = {kind: iter(pieces) for kind, pieces in fits.items()}  # an owned piece stays owned
        sources: dict[int, int] = {}
        owners: dict[int, int] = {}
        full: set[int] = set()  # kinds from which no path leads to a free piece
        for first in sorted(self._positions, key=lambda position: len(fits[kinds[position]])):
            queue, asked, asked_by, free = [first], set(), {}, None
            for position in queue:
                if (kind := kinds[position]) not in asked and kind not in full:
                    asked.add(kind)
                    free = next((piece for piece in unseen[kind] if piece not in owners), None)
                    if free is not None:
                        asked_by[free] = position
                        break
                    new = dict.fromkeys((p for p in fits[kind] if p not in asked_by), position)
                    asked_by.update(new)
                    queue += [owners[piece] for piece in new]
            else:
                full |= asked
            while free is not None:
                position = owners[free] = asked_by[free]
                sources[position], free = free, sources.get(position)
        return sources

    def entry(self, is_parity: bool) -> int:
        """Its entry in the signature."""
        sources, turns = zip(*self.held, strict=True)
        return perms.is_odd(sources) if is_parity else sum(turns) % self.orbit.twists

    def cheapest(self, is_parity: bool, amounts: range) -> tuple[int, _Exchange]:
        """The least change that adds one of the amounts to that entry alone, and what it costs."""
        changes = self._swaps() if is_parity else self._turns(amounts)
        return min(((self._cost(change), change) for change in changes), key=lambda pair: pair[0])

    def _cost(self, change: _Exchange) -> int:
        return sum(
            self._wrong(at, new) - self._wrong(at, self.held[at]) for at, new in change.items()
        )

    def _turns(self, amounts: range) -> Iterator[_Exchange]:
        for position, (source, turn) in enumerate(self.held):
            yield from ({position: (source, (turn + more) % self.orbit.twists)} for more in amounts)

    def _swaps(self) -> Iterator[_Exchange]:
        loose = sorted(
            self._positions,
            key=lambda at: (-self._wrong(at, self.held[at]), -len(self._wanted[at][0])),
        )
        alike = sorted(self._positions, key=lambda at: sorted(self._pieces[self.held[at][0]]))
        alike += sorted(self._positions, key=self._kinds.__getitem__)
        for one, other in [*pairwise(alike), *combinations(loose[:_LOOSE], 2)]:
            (first, turn), (second, more) = self.held[one], self.held[other]
            for share in range(self.orbit.twists * (one != other)):
                yield {
                    one: (second, share),
                    other: (first, (turn + more - share) % self.orbit.twists),
                }


def fit(invariants: Invariants, start: Board, goal: Goal) -> tuple[int, Perm]:
    """How many cells must be wrong at least, and an element of the full group with few wrong."""
    fits = [_Fit(orbit, start, goal) for orbit in invariants.orbits]
    columns, moduli = invariants.columns, invariants.lattice.moduli
    costs = [
        fits[orbit].cheapest(is_parity, range(1, modulus))[0]
        for (orbit, is_parity), modulus in zip(columns, moduli, strict=True)
    ]
    order = sorted(range(len(columns)), key=lambda at: -costs[at])
    rows = [perms.apply(row, order) for row in invariants.lattice.rows.values()]
    lattice, columns = Lattice(perms.apply(moduli, order), rows), [columns[at] for at in order]
    rest = [fits[orbit].entry(is_parity) for orbit, is_parity in columns]
    for at, (orbit, is_parity) in enumerate(columns):
        one, pivot = fits[orbit], lattice.pivot(at)
        if lacking := -rest[at] % pivot:
            before, amounts = one.entry(is_parity), range(lacking, lattice.moduli[at], pivot)
            for position, choice in one.cheapest(is_parity, amounts)[1].items():
                one.held[position] = choice
            rest[at] += one.entry(is_parity) - before
        rest = lattice.reduced(rest, at)
    pull: dict[int, int] = {}
    for one in fits:
        for there, (source, turn) in zip(one.orbit.positions, one.held, strict=True):
            side = turn * one.orbit.step
            pull.update(zip(there[side:] + there[:side], one.orbit.positions[source], strict=True))
    return sum(one.unmatched for one in fits), tuple(pull[cell] for cell in range(len(pull)))
