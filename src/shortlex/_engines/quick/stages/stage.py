"""One stage, prepared: the powers that it may play, and its tables of distances.

Each table is filled by a breadth-first search back from the lower subgroup, until that ends or has
no more room. The first is the *perimeter* (Dillenburg and Nelson). Its pattern is all the
coordinates, so it holds the true distances of the nearest cosets. The others are pattern databases
(Culberson and Schaeffer), which guide the beam until it meets the perimeter. A table that runs out
of room loses little, since the small distances are the ones that tell boards apart.

A table has 2**21 slots of two bytes, for up to 1,887,436 entries. The cube's first stage has
2.2 billion cosets, and its perimeter holds all within 6 moves and a few at 7.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, repeat

import numpy as np

from shortlex._engines.quick.stages import kernels
from shortlex._engines.quick.stages.kernels import DEPTHS, Expansion, StageTables
from shortlex._engines.quick.stages.patterns import patterns
from shortlex._engines.quick.stages.series import SubgroupFacts
from shortlex._group.cosets import ColouredTarget, ParityCells, StickerSet, coordinates
from shortlex._group.power_subgroups import Subgroups
from shortlex._group.random_chain import Array, Places, inverses
from shortlex._runtime import store
from shortlex._runtime.jit.vectors import LANES
from shortlex._runtime.run import Run

SLOTS = 2**21  # a limit, at which a table is built in under a second
_LOAD = 0.9  # of the slots; with 0.55, a cube takes 30% more work to come within 21 moves
_OVERSIZE = 10  # a limit on a pattern's values for each slot: its nearest eleventh then fits
_CHUNK = 2**15  # boards in one call of a kernel, which keeps Ctrl-C prompt
_AT_ONCE = 4  # tables that are being filled, which limits the memory of their searches

_Pattern = list[StickerSet]


def _checked(pattern: _Pattern) -> _Pattern:
    """The same pattern with other random numbers, which give the perimeter's second key."""
    return [coordinate._replace(salt=1) for coordinate in pattern]


class Stage:
    """The way from one subgroup into the next."""

    def __init__(
        self,
        subgroups: Subgroups,
        target: ColouredTarget,
        upper: SubgroupFacts,
        lower: SubgroupFacts,
    ):
        self.bits, self.is_last = upper.boards - lower.boards, not lower.subset
        self.layers = 1.2 * self.bits / upper.gain + 4  # an estimate, by which work is shared
        self._target, base = target, target.group.base
        self._upper, self.lower = (subgroups.chain(one.subset, base) for one in (upper, lower))
        even = self._upper if self.is_last else self.lower  # the last perimeter misses no parity
        self.parities = ParityCells(self._upper, even, target.repeats)
        self.powers = subgroups.needed(upper.subset)
        self.costs = subgroups.costs[self.powers]
        self._elements = self.parities.widened(subgroups.powers[self.powers])

    def prepare(self, key: str, label: str, run: Run) -> None:
        """Open the tables, or build them. The first two rows of the file are the second keys."""
        stored = store.get_verified(key, label, lambda: self._build(label, run), run)
        chosen = [[StickerSet.of(pairs) for pairs in one] for one in stored.meta["patterns"]]
        rows = np.frombuffer(stored.data, np.uint16).reshape(-1, SLOTS)
        beyond = np.array(stored.meta["beyond"])
        self.tables = StageTables(rows[2:], rows[:2].ravel().view(np.uint32), beyond)
        self.expansions = self._expansions([*chosen, _checked(chosen[0])], self._elements)

    def _build(self, label: str, run: Run) -> store.Built:
        found = coordinates(self._upper, self.lower, self._target)
        count, chosen = max(3, round((self.bits - 22) / 3)), []  # an estimate: 4 for 34 bits
        with run.task(task := f"building the {label}"):
            for one in patterns(self._upper, self.parities, found, _OVERSIZE * SLOTS, count):
                run.check()
                chosen.append(one)
            widths = sorted(sum(len(part.stickers) for part in one) for one in chosen)
            run.need(int(SLOTS * (2 * (2 + len(chosen)) + _LOAD * sum(widths[-_AT_ONCE:]))), task)
            rows = np.zeros((2 + len(chosen), SLOTS), np.uint16)
            checks = rows[:2].ravel().view(np.uint32)
            waiting = [self._fill([chosen[0], _checked(chosen[0])], rows[2], checks)]
            waiting += map(self._fill, zip(chosen[1:]), rows[3:], repeat(checks[:0]))
            while busy := waiting[:_AT_ONCE]:
                going = run.map(lambda filling: next(filling, False), busy)
                waiting[:_AT_ONCE] = compress(busy, list(going))
                run.work(task, len(chosen) - len(waiting), len(chosen), "tables")
        pairs = [[[*zip(c.stickers, c.mates, strict=True)] for c in one] for one in chosen]
        beyond = [int((table % DEPTHS).max()) + 1 for table in rows[2:]]
        return {"patterns": pairs, "beyond": beyond}, rows

    def _fill(self, chosen: Sequence[_Pattern], table: Array, checks: Array) -> Iterator[bool]:
        """Fill a table, pausing often. The search keeps only the stickers that its keys read."""
        as_it_is, *expansions = self._expansions(chosen, inverses(self._elements))
        terms = as_it_is.terms  # which all the expansions share
        stickers = np.unique(terms[:, ::2])
        terms[:, ::2] = np.searchsorted(stickers, terms[:, ::2])
        boards = np.empty((int(_LOAD * SLOTS), len(stickers)), np.uint8)
        goals = self.parities.widened(self.lower.random(_CHUNK)).take(stickers, axis=1)
        starts, made = [0], kernels.enter(as_it_is, goals, table, checks, 0, boards)
        for depth in range(1, DEPTHS - 1):
            starts.append(made)
            for one in (one for one in expansions if one.cost <= depth):
                layer = boards[starts[depth - one.cost] : starts[depth - one.cost + 1]]
                for at in range(0, len(layer), _CHUNK):
                    if made < len(boards):
                        chunk = layer[at : at + _CHUNK]
                        made += kernels.enter(one, chunk, table, checks, depth, boards[made:])
                        yield True

    def _expansions(self, chosen: Sequence[_Pattern], elements: Places) -> list[Expansion]:
        """The powers by cost, after an expansion of cost 0 that leaves a board as it is."""
        cells = self.parities.cells
        rows = {one: 2 * at for at, one in enumerate({c: 0 for one in chosen for c in one})}
        numbers = np.concatenate([one.numbers(cells) for one in rows])
        terms = [
            (sticker, rows[one], mate, rows[one] + (sticker != mate))
            for pattern in chosen
            for one in pattern
            for sticker, mate in zip(one.stickers, one.mates, strict=True)
        ]
        shared = np.array(terms, np.uint16)
        firsts = np.cumsum([0, *(sum(len(one.stickers) for one in each) for each in chosen)])
        by_cost = {cost: elements[self.costs == cost] for cost in np.unique(self.costs).tolist()}
        expansions = []
        for cost, some in ({0: np.arange(cells, dtype=np.uint8)[None]} | by_cost).items():
            after = np.zeros((len(numbers), cells, -(-len(some) // LANES) * LANES), np.uint32)
            after[:, :, : len(some)] = numbers[:, some.T]
            expansions.append(Expansion(cost, some, after, shared, firsts))
        return expansions
