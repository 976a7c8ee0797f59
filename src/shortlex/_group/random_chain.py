"""Stabiliser chains from a sample of random elements, for thousands of small subgroups a second.

The search for a series of subgroups tries thousands, and the exact chain takes a tenth of a second
for one of the cube's. So this one is compiled, and skips the proof: it sifts random elements until
many in a row are explained (randomised Schreier-Sims; Holt, section 4.4.5). The samples are seeded.
A mistake, which is most unlikely, could cost a word but never make a wrong one, since a board
counts as solved only when it is.

An element is an array of *places*, one byte a cell: `places[p]` is where the sticker from cell p
now stands. The sample also shows the orbits and the blocks, in one pass. For the cube's 48 cells it
has 868 elements, of which about 36 leave a given corner as it is: just the same 36 for each of its
three stickers, and others for every other piece.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._group.fullness import WARM_UP
from shortlex._runtime.jit import helper, kernel

Places = NDArray[np.uint8]  # one element, or one a row
Array = NDArray[Any]

_CONFIRMATIONS = 24  # random elements in a row that must sift; each halves the doubt
_RETURNS = 16  # how often the sample leaves a cell at home; it misses one with odds of e**-16
_SPARE_SAMPLE = 100  # more elements, so that a tiny group has its confirmations too
_SPARE_POOL = 8  # the pool holds so many elements beside the generators
_MULTIPLIER, _INCREMENT = np.uint64(25214903917), np.uint64(11)  # those of POSIX's drand48


class Transversals(NamedTuple):
    """Level i has the rows `starts[i]:starts[i + 1]`: ways to move `base[i]` but no earlier one."""

    base: Array
    starts: Array
    elements: Places


class RandomChain:
    """The group that some elements generate. `base` lists every cell, in the chain's order."""

    def __init__(self, generators: Places, base: Array) -> None:
        self.generators, self.base = generators, base
        cells = len(base)
        self.sample = self.random(_RETURNS * cells + _SPARE_SAMPLE)
        self._returns = np.empty((cells * (cells + 1) // 2 + 1, cells), np.uint8)
        self._rows = np.full((cells, cells), -1, np.int64)
        _schreier_sims(self.sample, base, self._rows, self._returns, np.empty_like(self._returns))
        self.radices = (self._rows >= 0).sum(axis=1)

    def random(self, count: int) -> Places:
        """So many random elements, the same every time."""
        return sample(self.generators, count)

    def contains(self, elements: Places) -> Array:
        """Which of the elements are in the group."""
        cells = np.arange(len(self.base), dtype=np.uint8)
        return lift(self.transversals, elements, cells, len(cells) + 1)[0]

    @cached_property
    def orbits(self) -> Array:
        """For each cell, the least cell of its orbit."""
        least: Array = self.sample.min(axis=0).astype(np.int64)
        return least[least]

    @cached_property
    def blocks(self) -> Array:
        """For each cell, the least cell that just the same elements keep at home."""
        at_home = np.packbits((self.sample == np.arange(len(self.base), dtype=np.uint8)).T, axis=1)
        first: dict[bytes, int] = {}
        return np.array([first.setdefault(row.tobytes(), at) for at, row in enumerate(at_home)])

    @cached_property
    def transversals(self) -> Transversals:
        """The chain in the form that `lift` reads."""
        factors = inverses(self._returns[self._rows[self._rows >= 0]])
        return Transversals(self.base, np.append(0, self.radices.cumsum()), factors)


def sample(generators: Places, count: int) -> Places:
    """So many elements from product replacement, as `fullness.random_elements` describes it."""
    cells = generators.shape[1]
    pool = np.resize(generators, (len(generators) + _SPARE_POOL, cells))
    elements = np.empty((count, cells), np.uint8)
    _replace_products(pool, elements, np.arange(cells, dtype=np.uint8))
    return elements


@kernel
def inverses(elements: Places) -> Places:
    """The inverse of each row."""
    undone = np.empty(elements.shape, np.uint8)
    for row in range(len(elements)):
        for cell in range(elements.shape[1]):
            undone[row, elements[row, cell]] = cell
    return undone


@kernel
def _replace_products(pool: Places, elements: Places, product: Places) -> None:
    """Multiply one of the pool by another, and a running product by the result, over and over."""
    seed = np.int64(1)
    for step in range(-WARM_UP * len(pool), len(elements)):
        seed = np.int64(np.uint64(seed) * _MULTIPLIER + _INCREMENT) & (2**48 - 1)
        changed = (seed >> 32) % len(pool)
        other = (changed + 1 + ((seed >> 16) & 0xFFFF) % (len(pool) - 1)) % len(pool)
        for cell in range(len(product)):
            pool[changed, cell] = pool[other, pool[changed, cell]]
        for cell in range(len(product)):
            product[cell] = elements[max(step, 0), cell] = pool[changed, product[cell]]


@helper
def _sift(element: Places, base: Array, rows: Array, returns: Places) -> int:
    """Divide the element by a factor of each level in turn. The level that has none, or -1."""
    for level in range(len(base)):
        row = rows[level, element[base[level]]]
        if row < 0:
            return level
        if row > 0:
            for cell in range(len(base)):
                element[cell] = returns[row, element[cell]]
    return -1


@kernel
def _schreier_sims(sample: Places, base: Array, rows: Array, returns: Places, kept: Places) -> None:
    """Fill the chain: `returns[rows[level, cell]]` takes that cell back to the level's own.

    What is left of an element that fails to sift is kept, as a strong generator of the levels down
    to the one where it failed, and their orbits are closed again.
    """
    cells = len(base)
    depths, queue = np.empty(len(kept), np.int64), np.empty(cells, np.int64)
    for level in range(cells):
        returns[0, level], rows[level, base[level]] = level, 0
    made, newest, confirmed = 1, 0, 0
    for element in sample:
        for cell in range(cells):
            kept[newest, cell] = element[cell]
        depths[newest] = _sift(kept[newest], base, rows, returns)
        confirmed = confirmed + 1 if depths[newest] < 0 else 0
        if confirmed == _CONFIRMATIONS:
            return
        for level in range(depths[newest] + 1):
            old = 0
            for cell in range(cells):
                queue[old] = cell
                old += rows[level, cell] >= 0
            at, end = 0, old
            while at < end:
                for generator in range(newest if at < old else 0, newest + 1):
                    image = kept[generator, queue[at]]
                    if depths[generator] >= level and rows[level, image] < 0:
                        for cell in range(cells):
                            returns[made, kept[generator, cell]] = returns[
                                rows[level, queue[at]], cell
                            ]
                        rows[level, image], queue[end] = made, image
                        made, end = made + 1, end + 1
                at += 1
        newest += depths[newest] >= 0


@kernel
def lift(
    chain: Transversals, boards: Places, target: Places, patience: int
) -> tuple[Array, Places]:
    """For which boards an element is found that takes the target to them, and those elements.

    With repeated colours this is a backtracking search, given up after `patience` steps a board.
    Each row starts its choices elsewhere, so equal boards get different elements.
    """
    found, elements = np.zeros(len(boards), np.bool_), np.empty(boards.shape, np.uint8)
    base, starts, factors = chain
    cells = len(base)
    products = np.empty((cells + 1, cells), np.uint8)  # of the factors chosen so far
    tried, depths = np.empty(cells + 1, np.int64), np.empty(cells + 1, np.int64)
    for cell in range(cells):
        products[0, cell] = cell
    for board in range(len(boards)):
        level = tried[0] = depths[0] = steps = 0
        while 0 <= level < cells and steps < patience:
            radix, depth, cell = starts[level + 1] - starts[level], depths[level], base[level]
            if tried[level] == radix:
                level -= 1
                continue
            row = starts[level]
            if radix > 1:  # any hash of the board and the level will do for the first choice
                row += (tried[level] + (board * (level + 40) * 40503 >> 8)) % radix
            tried[level] += 1
            if boards[board, products[depth, factors[row, cell]]] == target[cell]:
                if radix > 1:
                    for other in range(cells):
                        products[depth + 1, other] = products[depth, factors[row, other]]
                level, steps = level + 1, steps + 1
                tried[level], depths[level] = 0, depth + (radix > 1)
        if level == cells:
            found[board] = True
            for cell in range(cells):
                elements[board, cell] = products[depths[level], cell]
    return found, elements
