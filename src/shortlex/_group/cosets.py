"""Coordinates: how to tell the cosets of a lower subgroup apart, within an upper one.

A *coordinate*, in Kociemba's sense, is a fact about a board that has one value throughout a coset.
Three kinds can be read off the subgroup:

- For an orbit: the set of cells that its stickers are in. For <U, D, R2, L2, F2, B2>, the corners'
  U and D stickers are an orbit, and where they are is the corners' twist, with 2,187 values.
- For pieces that it moves as one, like the two halves of a 4x4x4's edge: the pairs of their cells.
- A parity that it keeps even, and the upper subgroup does not.

Kociemba numbers each coordinate by a formula of its own. Here a value is known only by a *key*, the
XOR of a random number for each sticker and its cell (Zobrist hashing), which suits any puzzle.
Coordinates may miss something, such as the 120 of 720 ways in which <U, R> arranges six corners.
So a board that has the subgroup's own values must still be sifted through its chain.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from shortlex._group.invariants import Lattice
from shortlex._group.orbits import join
from shortlex._group.random_chain import Array, Places, RandomChain
from shortlex._runtime.jit import kernel

_MOST_PARITIES = 3  # a limit, which keeps a cell's number within a byte


class ColouredTarget(NamedTuple):
    """A target in which colours may repeat."""

    colours: Array  # each is the number of its first cell
    repeats: Array  # for each cell, whether its orbit has a repeated colour
    group: RandomChain  # of all moves; its base has those cells last, and each block's together

    @classmethod
    def of(cls, colours: Array, group: RandomChain) -> ColouredTarget:
        """The target with these colours, under the group of all moves."""
        repeats = np.isin(group.orbits, group.orbits[np.bincount(colours)[colours] > 1])
        base = np.lexsort((group.blocks, group.orbits[group.blocks], repeats))
        return cls(colours.astype(np.uint8), repeats, RandomChain(group.generators, base))

    def classes(self, subgroup: RandomChain) -> Array:
        """For each cell, the least cell that a subgroup's orbits and equal colours link it to."""
        return np.array(join([subgroup.orbits.tolist(), self.colours.tolist()]))

    def measured(self, subgroup: RandomChain) -> tuple[float, float, float]:
        """In bits: a subgroup's order, the boards that it makes of the target, and its deficit.

        That is its index in the group of all that its orbits, blocks and the colours allow.
        """
        bits, cells = np.log2(subgroup.radices), np.arange(len(self.colours))
        alone = np.bincount(subgroup.blocks)[subgroup.blocks] == 1
        shuffles = self._shuffles(np.where(alone, subgroup.orbits, cells))
        orbits: dict[int, Counter[int]] = defaultdict(Counter)
        for orbit, block in zip(subgroup.orbits.tolist(), subgroup.blocks.tolist(), strict=True):
            orbits[orbit][block] += 1
        kinds = {(min(one), len(one), max(one.values())) for one in orbits.values()}
        allowed = sum(lgamma(n + 1) + n * log(twists) for _, n, twists in kinds) / log(2)
        allowed += self._shuffles(self.classes(subgroup)) - shuffles
        return bits.sum(), bits[~self.repeats[subgroup.base]].sum() + shuffles, allowed - bits.sum()

    def _shuffles(self, classes: Array) -> float:
        """The bits of all the ways to shuffle the repeated colours within each class."""
        keys = classes[self.repeats] * len(classes)
        whole, equal = Counter(keys.tolist()), Counter((keys + self.colours[self.repeats]).tolist())
        ways = [sum(lgamma(count + 1) for count in one.values()) for one in (whole, equal)]
        return (ways[0] - ways[1]) / log(2)


class StickerSet(NamedTuple):
    """A coordinate: the set of pairs of cells that some stickers and their mates are in.

    Most stickers are their own mates. Then it is just the set of their cells.
    """

    stickers: tuple[int, ...]
    mates: tuple[int, ...]
    salt: int = 0  # another salt gives other random numbers

    @classmethod
    def of(cls, pairs: Iterable[Sequence[int]]) -> StickerSet:
        """The coordinate of these pairs of a sticker and its mate."""
        stickers, mates = zip(*pairs, strict=True)
        return cls(stickers, mates)

    def numbers(self, cells: int) -> Array:
        """Two rows of random numbers. A pair adds the AND of its sticker's and its mate's."""
        random = np.random.RandomState([*self.stickers, *self.mates, self.salt])
        own, mates = random.randint(2**32, size=(2, cells), dtype=np.uint32)
        return np.array([own, own if self.stickers == self.mates else mates])

    def keys(self, boards: Places) -> Array:
        """The key of each board."""
        own, mates = self.numbers(boards.shape[1])
        terms = own[boards[:, self.stickers]] & mates[boards[:, self.mates]]
        return np.asarray(np.bitwise_xor.reduce(terms, axis=1))


class ParityCells:
    """Two more cells for each parity, which odd elements swap. So a parity is a sticker's cell too.

    Random boards do as well without. But a 4x4x4 with one flipped edge looks as if it were in the
    lower subgroup, and then nothing would lead the beam away to mend the parity.
    """

    def __init__(self, upper: RandomChain, lower: RandomChain, repeats: Array) -> None:
        self._actions = []  # on an orbit's blocks or cells: one cell of each, and every cell's own
        cells = np.arange(len(repeats))
        for orbit in np.unique(upper.orbits[~repeats & (upper.orbits != cells)]):
            own = np.flatnonzero(upper.orbits == orbit)
            firsts = own[np.unique(upper.blocks[own], return_index=True)[1]]
            self._actions += [(firsts, upper.blocks), (own, cells)]
        self._lower, wider = (
            Lattice([2] * len(self._actions), self._parities(group.generators).tolist()).rows
            for group in (lower, upper)
        )
        self._columns = sorted(wider.keys() - self._lower.keys())[:_MOST_PARITIES]
        self.cells = len(repeats) + 2 * len(self._columns)

    def _parities(self, elements: Places) -> Array:
        """For each element and action, whether it has an odd number of inversions."""
        odd = np.zeros((len(self._actions), len(elements)), np.uint8)
        for row, (cells, names) in zip(odd, self._actions, strict=True):
            _parities_of_rows(names.astype(np.uint8)[elements.take(cells, axis=1)], row)
        return odd.T

    def widened(self, elements: Places) -> Places:
        """The elements with the parity cells after their own."""
        if not self._columns:
            return elements
        odd = self._parities(elements)
        for column, row in sorted(self._lower.items()):  # take out what the lower subgroup can do
            odd ^= odd[:, [column]] & np.array(row, np.uint8)
        swaps = np.arange(2 * len(self._columns)) ^ odd[:, np.repeat(self._columns, 2)]
        return np.hstack([elements, (elements.shape[1] + swaps).astype(np.uint8)])


@kernel
def _parities_of_rows(rows: Places, odd: Array) -> None:
    for row in range(len(rows)):
        count = 0
        for second in range(rows.shape[1]):
            for first in range(second):
                count += rows[row, first] > rows[row, second]
        odd[row] = count & 1


def coordinates(upper: RandomChain, lower: RandomChain, target: ColouredTarget) -> list[StickerSet]:
    """Those of the first two kinds, without the ones that others imply; at least a constant."""
    found = [*_of_orbits(upper, lower, target), *_of_pairs(upper, lower, ~target.repeats)]
    return found or [StickerSet.of((cell, cell) for cell in range(len(upper.base)))]


def _of_orbits(
    upper: RandomChain, lower: RandomChain, target: ColouredTarget
) -> Iterator[StickerSet]:
    """Over half of an upper orbit follows from the rest, and so does a piece's second sticker."""
    classes, covered = target.classes(lower), set()
    for first in np.unique(classes):
        cells = np.flatnonzero(classes == first)
        pieces = frozenset(upper.blocks[cells].tolist())
        is_small = 2 * len(cells) <= np.isin(upper.orbits, upper.orbits[cells]).sum()
        if is_small and (pieces not in covered or target.repeats[first]):
            covered.add(pieces)
            yield StickerSet.of((cell, cell) for cell in cells.tolist())


def _of_pairs(upper: RandomChain, lower: RandomChain, distinct: Array) -> Iterator[StickerSet]:
    """Where a lower block joins several upper ones, the lower orbit of a pair of their cells."""
    covered: set[int] = set()
    for cell in np.flatnonzero(distinct & (np.bincount(lower.orbits)[lower.orbits] > 1)):
        if upper.blocks[cell] not in covered:
            mates = np.flatnonzero(distinct & (lower.blocks == lower.blocks[cell]))
            mates = mates[np.argsort(upper.orbits[mates] != upper.orbits[cell], kind="stable")]
            for mate in mates[np.unique(upper.blocks[mates], return_index=True)[1]]:
                if upper.blocks[mate] != upper.blocks[cell]:
                    pairs = np.unique(lower.sample[:, [cell, mate]], axis=0)
                    yield StickerSet.of(pairs.tolist())
            covered.update(upper.blocks[lower.sample[:, mates]].ravel().tolist())
