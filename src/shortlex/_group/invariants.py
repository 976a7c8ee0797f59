"""The parities and twist sums that the moves keep.

Take any rearrangement that keeps each piece in its orbit. Its *signature* lists, orbit by orbit,
the sum of its twists and whether it is odd. Signatures add when rearrangements are chained, so a
word's signature lies in the lattice that the moves' signatures span.

The cube's signature has four columns: the corners' twists modulo 3, the edges' flips modulo 2, and
the two parities. Every quarter turn has (0, 0, 1, 1). So the lattice has 12 cosets, and one in 12
of the ways to assemble a cube can be solved:

>>> lattice = Lattice([3, 2, 2, 2], [(0, 0, 1, 1)])
>>> lattice.cosets, lattice.first_fault([0, 0, 1, 1]), lattice.first_fault([0, 0, 1, 0])
(12, None, 3)

Identical pieces can be swapped unseen, and a piece of one colour can be turned unseen. That makes
the modulus of their column smaller.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from math import factorial, gcd, isqrt, prod
from random import Random
from typing import NamedTuple

from shortlex._group.blocks import Orbit
from shortlex._group.orbits import Push
from shortlex._model import perm as perms
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board

# A limit on the steps of the elimination. Columns past it are not tracked, which only weakens the
# proofs. The largest cube, with 652 columns, needs about a hundredth of it.
_MAX_STEPS = 50_000_000


class Column(NamedTuple):
    """One entry of a signature."""

    orbit: int
    is_parity: bool  # or else a twist sum


class Lattice:
    """The sums of some vectors, each entry modulo its own number, in echelon form.

    `rows[c]` is a sum that is 0 before column c, and as small as can be there without being 0. A
    column that has no row follows from the earlier ones.
    """

    def __init__(self, moduli: Sequence[int], vectors: Iterable[Sequence[int]]) -> None:
        self.moduli = moduli
        self.rows: dict[int, list[int]] = {}
        for vector in vectors:
            rest = [entry % modulus for entry, modulus in zip(vector, moduli, strict=True)]
            for at, modulus in enumerate(moduli):
                while rest[at]:  # Euclid's algorithm, on whole rows
                    row = self.rows.get(at) or [modulus * (c == at) for c in range(len(moduli))]
                    self.rows[at], rest = rest, self._less(row, row[at] // rest[at], rest, at)
        self.cosets = prod(map(self.pivot, range(len(moduli))))

    def _less(self, vector: list[int], times: int, row: list[int], pivot: int) -> list[int]:
        entries = enumerate(zip(vector, row, self.moduli, strict=True))
        return [a - times * b if at == pivot else (a - times * b) % m for at, (a, b, m) in entries]

    def pivot(self, at: int) -> int:
        """The sums that are 0 before this column have the multiples of this number in it."""
        return self.rows[at][at] if at in self.rows else self.moduli[at]

    def reduced(self, vector: list[int], at: int) -> list[int]:
        """The vector, less the multiple of a column's row that makes it least in that column."""
        row = self.rows.get(at)
        return self._less(vector, vector[at] // row[at], row, at) if row else vector

    def first_fault(self, vector: list[int]) -> int | None:
        """The first column that shows the vector to be no such sum; None if it is one."""
        for at in range(len(self.moduli)):
            if vector[at] % self.pivot(at):
                return at
            vector = self.reduced(vector, at)
        return None

    def random(self, rng: Random) -> list[int]:
        """One of the sums, each as likely as any other."""
        vector = [0] * len(self.moduli)
        for at, modulus in enumerate(self.moduli):
            if times := rng.randrange(modulus // self.pivot(at)):
                vector = self._less(vector, -times, self.rows[at], at)
        return [entry % modulus for entry, modulus in zip(vector, self.moduli, strict=True)]


class Occupant(NamedTuple):
    """The piece in a position."""

    kind: tuple[int, ...]  # its colours, in the least order to which the moves can turn them
    twist: int  # how far it is turned from that order
    orientations: int  # in how many ways it can be turned and look different


def occupants(orbit: Orbit, board: Board) -> list[Occupant]:
    """The piece in each position of the orbit."""
    found = []
    for cells in orbit.positions:
        colours = perms.apply(board, cells)
        least = min(colours[:: orbit.step])
        sides = [side for side in range(0, len(cells), orbit.step) if colours[side] == least]
        kind, first = min((colours[side:] + colours[:side], side) for side in sides)
        repeats = sum(colours[side:] + colours[:side] == kind for side in sides)
        found.append(Occupant(kind, first // orbit.step, orbit.twists // repeats))
    return found


class Invariants:
    """The `signatures` of some generators on some orbits, and the `lattice` that they span.

    The *full* group is every rearrangement whose signature lies in that lattice.
    """

    def __init__(self, orbits: Sequence[Orbit], generators: Iterable[Push]) -> None:
        self.orbits = orbits
        self._places = {  # for a cell: its orbit, its position in that, and a twist
            cell: (number, position, twist)
            for number, orbit in enumerate(orbits)
            for position, cells in enumerate(orbit.positions)
            for twist, cell in enumerate(cells[:: orbit.step])
        }
        columns = [Column(at, False) for at, orbit in enumerate(orbits) if orbit.twists > 1]
        columns += [Column(at, True) for at, orbit in enumerate(orbits) if len(orbit.positions) > 1]
        signatures = [self._signature(generator, columns) for generator in generators]
        vectors = len(set(signatures)) or 1  # each takes a step a column, for each row it meets
        most = max(isqrt(_MAX_STEPS // vectors), _MAX_STEPS // vectors**2)
        self.columns, self.is_complete = columns[:most], len(columns) <= most
        self.signatures = [signature[:most] for signature in signatures]
        moduli = [2 if is_parity else orbits[at].twists for at, is_parity in self.columns]
        self.lattice = Lattice(moduli, dict.fromkeys(self.signatures))

    def on_positions(self, push: Push) -> dict[int, dict[int, tuple[int, int]]]:
        """For each orbit and each position that is touched: where its piece goes, and its twist."""
        found: dict[int, dict[int, tuple[int, int]]] = {}
        for cell, place in push.items():
            orbit, position, twist = self._places.get(cell, (0, 0, 1))
            if twist == 0:
                found.setdefault(orbit, {})[position] = self._places[place][1:]
        return found

    def _signature(self, push: Push, columns: Sequence[Column]) -> tuple[int, ...]:
        entries = {}
        for orbit, moved in self.on_positions(push).items():
            numbers = {position: at for at, position in enumerate(moved)}
            places, twists = zip(*moved.values(), strict=True)
            entries[Column(orbit, True)] = int(perms.is_odd([numbers[place] for place in places]))
            entries[Column(orbit, False)] = sum(twists) % self.orbits[orbit].twists
        return tuple(entries.get(column, 0) for column in columns)

    def difference(self, start: Board, target: Board) -> list[int]:
        """The signature of a way between two boards whose orbits hold the same kinds of piece."""
        before, after = self._from_sorted(start), self._from_sorted(target)
        return [b - a for a, b in zip(before, after, strict=True)]

    def _from_sorted(self, board: Board) -> list[int]:
        """The signature that leads to this board from the same pieces, sorted and untwisted."""
        held = [occupants(orbit, board) for orbit in self.orbits]
        return [
            perms.is_odd(sorted(range(len(held[at])), key=lambda place: held[at][place].kind))
            if is_parity
            else sum(piece.twist for piece in held[at])
            for at, is_parity in self.columns
        ]

    def visible(self, board: Board) -> Lattice:
        """The lattice, modulo the swaps and turns that leave this board looking the same."""
        moduli = []
        for at, is_parity in self.columns:
            held = occupants(self.orbits[at], board)
            if is_parity:
                moduli.append(2 if len({piece.kind for piece in held}) == len(held) else 1)
            else:
                moduli.append(gcd(*(piece.orientations for piece in held)))
        if moduli == self.lattice.moduli:
            return self.lattice
        return Lattice(moduli, self.lattice.rows.values())

    def count(self, board: Board) -> int:
        """How many boards the full group makes of this one."""
        total = 1
        for held in (occupants(orbit, board) for orbit in self.orbits):
            alike = prod(map(factorial, Counter(piece.kind for piece in held).values()))
            total *= factorial(len(held)) // alike * prod(piece.orientations for piece in held)
        return total // self.visible(board).cosets

    def random_element(self, rng: Random) -> Perm:
        """An element of the full group, in pull form, each as likely as any other."""
        wanted = dict(zip(self.columns, self.lattice.random(rng), strict=True))
        pull: dict[int, int] = {}
        for number, orbit in enumerate(self.orbits):
            places = rng.sample(range(len(orbit.positions)), len(orbit.positions))
            if perms.is_odd(places) != wanted.get(Column(number, True), 0):
                places[:2] = places[1], places[0]
            twists = [rng.randrange(orbit.twists) for _ in places[1:]]
            twists.append((wanted.get(Column(number, False), 0) - sum(twists)) % orbit.twists)
            for cells, place, twist in zip(orbit.positions, places, twists, strict=True):
                there, side = orbit.positions[place], twist * orbit.step
                pull.update(zip(there[side:] + there[:side], cells, strict=True))
        return tuple(pull[cell] for cell in range(len(pull)))
