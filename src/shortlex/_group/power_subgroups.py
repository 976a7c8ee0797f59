"""The subgroups that powers of the moves generate. The stages are chosen among these.

Each power generates a cyclic subgroup, and a candidate is named by the *subset* of those that it
contains: an integer with a bit for each. A face of the cube has two, <R> and <R2>, so it has 12:

>>> from shortlex import load
>>> subgroups = Subgroups(load("cube3").move_table.perms)
>>> len(subgroups.powers), len(subgroups.generators)
(18, 12)
>>> round(2 ** subgroups.gain(subgroups.everything))  # the true branching factor is 13.35
14
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from shortlex._group.powers import Powers
from shortlex._group.random_chain import Array, Places, RandomChain, inverses
from shortlex._model import perm as perms
from shortlex._model.perm import Perm

_GAINS = np.geomspace(0.1, 8, 300)  # the values that are tried, in bits a move, 1.5% apart


class Subgroups:
    """Power i is `powers[i]`, is played as `words[i]`, and generates subgroup `cyclic[i]`."""

    def __init__(self, moves: Sequence[Perm]) -> None:
        every = Powers([perms.inverse(move) for move in moves])
        named = {every.perm(power): power for power in every if power.exponent}
        self.powers = np.array(list(named), np.uint8)
        self.words = [every.word(power) for power in named.values()]
        self.costs = np.array([len(word) for word in self.words])
        numbers: dict[frozenset[Perm], int] = {}  # of each cyclic subgroup, given as its elements
        groups = [frozenset(perms.power(p, n) for n in range(perms.order(p))) for p in named]
        self.cyclic = np.array([numbers.setdefault(one, len(numbers)) for one in groups])
        self.generators = self.powers[np.unique(self.cyclic, return_index=True)[1]]
        self.everything = 2 ** len(numbers) - 1
        self._within = [sum(1 << numbers[sub] for sub in numbers if sub <= one) for one in numbers]
        roots = np.array([power.generator for power in named.values()])
        self._same_move = roots[:, None] == roots
        products = self.powers[:, self.powers]
        self._commute = (products == products.transpose(1, 0, 2)).all(axis=2)
        # An axis is the subset that commutes with one power: on the cube, two opposite faces.
        self.axes = {int(np.bitwise_or.reduce(1 << self.cyclic[row])) for row in self._commute}

    def chain(self, subset: int, base: Array) -> RandomChain:
        """The stabiliser chain of the subgroup that a subset generates."""
        chosen = self.generators[subset >> np.arange(len(self.generators)) & 1 > 0]
        return RandomChain(chosen if subset else np.sort(base)[None].astype(np.uint8), base)

    def needed(self, subset: int) -> Array:
        """The numbers of a subgroup's powers, less any that two others make as cheaply.

        In the quarter-turn metric, R2 is needed only where R is not in the subgroup.
        """
        members = np.flatnonzero(subset >> self.cyclic & 1)
        costs = {self.powers[power].tobytes(): self.costs[power] for power in members}
        for first in members:
            for second in members[self._same_move[first, members]]:
                product = self.powers[first][self.powers[second]].tobytes()
                if costs.get(product, 0) >= self.costs[first] + self.costs[second]:
                    del costs[product]
        return np.array([power for power in members if self.powers[power].tobytes() in costs])

    def gain(self, subset: int) -> float:
        """The bits that one move gains: about log2 of a subgroup's branching factor.

        A power never follows another of the same move, and of two that commute one order counts.
        The gain g is where the sum of 2 ** (-g * cost), over all that may follow, comes to 1.
        """
        members = np.flatnonzero(subset >> self.cyclic & 1)
        follows = np.where(self._commute, 0.5, 1) * ~self._same_move
        shares = follows[members][:, members].mean(axis=0)
        totals = 2 ** -np.outer(_GAINS, self.costs[members]) @ shares
        return float(_GAINS[np.argmax(totals < 1)])

    def closed(self, subset: int) -> int:
        """The subset with the powers of its members."""
        return reduce(or_, (within for bit, within in enumerate(self._within) if subset >> bit & 1))

    def images(self, symmetry: Places) -> list[int]:
        """What each cyclic subgroup becomes under a symmetry."""
        cyclic = dict(zip(map(bytes, self.powers), self.cyclic, strict=True))
        return [int(cyclic[power.tobytes()]) for power in conjugates(self.generators, symmetry)]


def conjugates(elements: Places, symmetry: Places) -> Places:
    """The elements when each cell c is renamed `symmetry[c]`."""
    return np.ascontiguousarray(symmetry[elements[:, inverses(symmetry[None])[0]]])
