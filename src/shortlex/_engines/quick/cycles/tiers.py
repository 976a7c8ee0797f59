"""The order in which orbits are solved, and the macros of each.

An orbit that has a 3-cycle which moves nothing else can be left to the last. Once it is no longer
watched, others have 3-cycles too, or shorter ones. So the orbits fall into *tiers*, which are found
from the last to the first. A tier has pieces of one shape, and the smallest go last. With turns of
single layers the 10x10x10 cube has three tiers: the corners, 4 orbits of wings, and 16 of centres.
The macros are stored, and the rest is quick to make from them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shortlex._engines.quick.cycles.buffer import BufferSort, find_buffer
from shortlex._engines.quick.cycles.commutators import TASK, CommutatorSearch
from shortlex._engines.quick.cycles.insertion import ThreeCycles
from shortlex._engines.quick.cycles.letters import Letters
from shortlex._engines.quick.cycles.macros import Macros
from shortlex._engines.quick.cycles.points import Points
from shortlex._group.blocks import Orbit
from shortlex._group.invariants import Invariants
from shortlex._group.random_chain import Array
from shortlex._model.puzzle import Puzzle
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.arrays import stored_arrays
from shortlex._tables.meaning import moves_meaning

Sorter = ThreeCycles | BufferSort  # a way to every 3-cycle of one orbit

_FORMAT = 3  # of the stored macros, and of the way in which they are found
# A macro of 4 pieces may be as long as its orbit's shortest 3-cycle. One of 3 pieces may have so
# many letters more. One of 5 or 6 must have so many fewer: longer ones gained nothing on globes.
_SLACK = 2
# Orbits share a tier only if a 3-cycle is as short as `[r, U s U']`. Otherwise each that goes
# before another may find shorter ones: on the Big Chop 20 letters in place of 36, and so words of
# 960 moves in place of 1,230.
_SHARED = 8
# Limits. An orbit that is past one of the first four is sorted through a buffer.
_TABLE_POINTS = 256  # whose table takes 32 MB
_TABLE_STEPS = 600_000_000  # triples of points times letters: about a second
_CHEAP_UNDO = 8  # moves in one letter, since insertion counts every letter as one
_LONGEST_MACRO = 100
_LETTERS = 400_000  # in the macros of an orbit, with their rotations
_FEWEST_ROTATIONS = 8  # which is all of them for the usual commutator


class Tier(NamedTuple):
    """Some orbits, each with its sorter, and the macros that move only their pieces."""

    orbits: list[Orbit]
    sorters: list[Sorter]
    macros: Macros


class TierSearch:
    """The tiers among the orbits of `invariants`, whose generators are the letters."""

    def __init__(self, letters: Letters, invariants: Invariants, run: Run) -> None:
        self._letters, self._invariants, self._run = letters, invariants, run
        self._orbits = invariants.orbits
        self._points = [Points(letters, [orbit]) for orbit in self._orbits]
        self._sorters: dict[int, Sorter | None] = {}  # None where the moves lack some 3-cycles

    def load(self, puzzle: Puzzle) -> list[Tier]:
        """The tiers, the first to be solved first."""

        def make() -> list[Array]:
            with self._run.task(TASK):
                found = list(self._search())[::-1]
            return [array for numbers, macros in found for array in (np.array(numbers), *macros)]

        key = store.table_key("cycles", _FORMAT, moves_meaning(puzzle))
        label = f"3-cycles of {puzzle.name} ({puzzle.metric})"
        arrays, tiers = stored_arrays(key, label, make, self._run), []
        for at in range(0, len(arrays), 4):
            numbers, macros = arrays[at].tolist(), Macros(*arrays[at + 1 : at + 4])
            sorters = [one for number in numbers if (one := self._sorter(number, macros))]
            tiers.append(Tier([self._orbits[number] for number in numbers], sorters, macros))
        return tiers

    def _search(self) -> Iterator[tuple[list[int], Macros]]:
        """The orbits' numbers and the macros of each tier, from the last to the first."""
        search = CommutatorSearch(self._letters, self._orbits, self._run)
        while len(self._sorters) < len(self._orbits):
            for words in filter(None, search.rounds()):
                watched = [p for at, p in enumerate(self._points) if not self._sorters.get(at)]
                cells = np.concatenate([one.cells[:: one.twists, 0] for one in watched])
                found = self._even(Macros.of(words, self._letters, cells, self._run))
                if (tier := self._tier(found)) or len(self._sorters) == len(self._orbits):
                    break
            else:
                return
            if tier:
                yield tier
                search.ignore(np.unique(np.vstack([self._points[at].cells for at in tier[0]])))

    def _even(self, macros: Macros) -> Macros:
        """Those that keep every parity and twist sum, in the orbits that are not watched too."""
        invariants = self._invariants
        columns = np.array([invariants.lattice.moduli, *invariants.signatures]).T
        for modulus, *added in np.unique(columns, axis=0).tolist():
            macros = macros.only(np.array([*added, 0])[macros.words].sum(1) % modulus == 0)
        return macros

    def _tier(self, found: Macros) -> tuple[list[int], Macros] | None:
        """The orbits of the smallest pieces among those that these macros can sort."""
        shapes: dict[tuple[int, int, bool], dict[int, int]] = {}  # each orbit's shortest 3-cycle
        for number, points in enumerate(self._points):
            if number not in self._sorters and len(own := found.three_cycles(points)[0].lengths):
                shape = points.cells.shape[1], points.twists, self._has_table(points, own.min())
                shapes.setdefault(shape, {})[number] = own.min()
        for _, shortest in sorted(shapes.items()):
            best = min(shortest, key=shortest.__getitem__)
            if shortest[best] > _SHARED:
                shortest = {best: shortest[best]}
            macros = self._short(found, shortest)
            if numbers := [number for number in shortest if self._sorter(number, macros)]:
                if len(numbers) < len(shortest):
                    macros = self._short(found, {number: shortest[number] for number in numbers})
                return numbers, macros
        return None

    def _short(self, found: Macros, shortest: dict[int, int]) -> Macros:
        """The macros within these orbits that are about as short as their shortest 3-cycles."""
        longest = np.zeros(self._letters.goes.shape[1] + 1, np.int64)
        longest[-1] = _LETTERS  # the filler sets no limit
        for number, length in shortest.items():
            longest[self._points[number].cells] = length
        limits, pieces = longest[found.sources].min(1), found.pieces
        excess = found.lengths - limits
        found = found.only((limits > 0) & (excess <= _SLACK * np.sign(4 - pieces)))
        found = found._replace(words=found.words[:, : found.lengths.max()])
        rotations = _LETTERS * len(shortest) // (2 * found.words.size)
        rotations = min(max(rotations, _FEWEST_ROTATIONS), found.words.shape[1])
        size = 2 * rotations * sum(array.nbytes for array in found)
        self._run.need(4 * size, "the macros", compiled=True)  # sorting them makes three copies
        return found.with_rotations(self._letters, rotations)

    def _has_table(self, points: Points, shortest: int) -> bool:
        acting = (points.goes != np.arange(points.count)).any(1).sum()
        is_small = points.count <= _TABLE_POINTS and points.count**3 * acting <= _TABLE_STEPS
        return is_small and self._letters.dearest <= _CHEAP_UNDO and shortest <= _LONGEST_MACRO

    def _sorter(self, number: int, macros: Macros) -> Sorter | None:
        if number not in self._sorters:
            letters, points, run = self._letters, self._points[number], self._run
            macros = macros.three_cycles(points)[0]
            if self._has_table(points, macros.lengths.min()):
                table = ThreeCycles(letters, points, macros, run)
                self._sorters[number] = table if table.is_complete else None
            else:
                self._sorters[number] = find_buffer(letters, points, macros, run)
        return self._sorters[number]
