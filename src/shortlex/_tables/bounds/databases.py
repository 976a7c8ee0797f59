"""The heuristics of one goal: those that need no table, and the strongest databases bought so far.

To add a heuristic that needs no table, write a function from `GoalFacts` to an `Additive`, and list
it in `TABLE_FREE`. To add a kind of database, write an `offers.Kind`, and list it in `KINDS`. The
deep search decides when it can afford databases; this module says which are the best for a budget.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import inf, log
from typing import NamedTuple

from shortlex._model.perm import identity
from shortlex._model.pieces import Board
from shortlex._runtime.run import Run
from shortlex._runtime.store import StoredTable
from shortlex._tables.bounds.colourings import Colourings
from shortlex._tables.bounds.coordinates import WIDEST
from shortlex._tables.bounds.disjoint import DisjointGroups, manhattan
from shortlex._tables.bounds.goal import MOST_CELLS, GoalFacts
from shortlex._tables.bounds.lookups import Lookups
from shortlex._tables.bounds.offers import Budget, Demand, Heuristic, Kind, Offer, Prices, TableFree
from shortlex._tables.bounds.placements import Placements

TABLE_FREE: tuple[TableFree, ...] = (manhattan,)
KINDS = (DisjointGroups, Colourings, Placements)

_SIZE_RATIO = 4  # of each size to the last, so all earlier tables add a third to the cost
_LEAST_GAIN = log(1.9)  # in strength; buying for any gain at all costs `magic:8` a quarter more
# A stored table is loaded at so many times the credit, since any that is built before it is
# wasted: without this, fifteen deep cubes build four small tables before they load the large one.
_STORED_LEAD = 4
_MOST_DELTA_BYTES = 2**27  # a limit


class Supply(NamedTuple):
    """Where heuristics come from. Tests replace it, to force one kind on small puzzles."""

    table_free: Sequence[TableFree] = TABLE_FREE
    kinds: Sequence[Callable[[GoalFacts, Prices], Kind]] = KINDS
    prices: Prices = Prices()


class Heuristics:
    """Those in use for one goal."""

    def __init__(self, goal: GoalFacts, supply: Supply, run: Run) -> None:
        self._goal, self._supply = goal, supply
        makers = supply.table_free if goal.cells <= MOST_CELLS else ()
        free = {make: made for make in makers if (made := make(goal))}
        self._free = free if free and self._deltas_fit(run.room()) else {}
        self._held: dict[str, Heuristic] = {}
        self._offer, self._growth = Offer(-inf, []), 0.0  # the one that was taken last
        self._lookups: tuple[Board, Lookups] | None = None

    def _deltas_fit(self, room: int) -> bool:
        """Whether the table that keeps coordinates up to date is small, beside this much memory."""
        if self._goal.cells > MOST_CELLS:
            return False
        size = int(self._goal.displaced.sum()) * self._goal.cells * 8 * WIDEST
        return size <= min(_MOST_DELTA_BYTES, max(room // 8, 2**20))

    @cached_property
    def _kinds(self) -> list[Kind]:
        return [kind(self._goal.relaxed, self._supply.prices) for kind in self._supply.kinds]

    @property
    def bytes(self) -> int:
        """The memory that the databases hold."""
        return sum(database.bytes for database in self._held.values())

    @property
    def databases(self) -> list[StoredTable]:
        """Their tables."""
        return [table for held in self._held.values() for table in held.stored]

    def lookups(self, start: Board) -> Lookups:
        """What a search from this start reads."""
        if self._goal.question.distinct:
            start = identity(len(start))
        if self._lookups is None or self._lookups[0] != start:
            free = [made for make, made in self._free.items() if make is not self._offer.replaces]
            self._lookups = start, Lookups(self._goal, [*free, *self._held.values()], start)
        return self._lookups[1]

    def best_offer(self, budget: Budget, least: int, growth: float, run: Run) -> Offer | None:
        """The strongest that the budget allows, if it is worth a table of `least` boards."""
        self._growth = growth = self._growth or growth  # strengths compare only at one growth
        best, needed = None, max(self._offer.strength + _LEAST_GAIN, log(max(1, least)))
        for kind in self._kinds if self._deltas_fit(budget.memory) else ():
            for size in self._sizes(budget.memory):
                run.check()
                for offer in kind.offers(Demand(size, budget, needed, growth)):
                    lead = _STORED_LEAD if all(each.stored for each in offer.candidates) else 1
                    affordable = self.price(offer) <= lead * budget.credit
                    if budget.holds(offer) and affordable and offer.strength >= needed:
                        best, needed = offer, offer.strength + 1e-6  # a tie keeps the smaller
        return best

    def price(self, offer: Offer) -> float:
        """About how long it takes to have them, in nanoseconds of one core."""
        per_byte = self._supply.prices.stored_byte
        wanted = [each for each in offer.candidates if each.key not in self._held]
        return sum(each.bytes * per_byte if each.stored else each.price for each in wanted)

    def take(self, offer: Offer, run: Run) -> None:
        """Replace the databases. If that is cut short, any may be chosen again."""
        wanted = {each.key: each for each in offer.candidates}
        self._offer, self._lookups = Offer(-inf, []), None
        self._held = {key: held for key, held in self._held.items() if key in wanted}
        for key, candidate in wanted.items():
            if key not in self._held and run.fits(candidate.peak) and (made := candidate.make(run)):
                self._held[key] = made
        self._offer = offer if self._held else offer._replace(replaces=None)

    def _sizes(self, room: int) -> Iterator[int]:
        """In nibbles, up to well past the memory: a size is only the most that a table may take."""
        size = self._supply.prices.smallest
        while size <= min(self._supply.prices.largest, 4 * _SIZE_RATIO * room):
            yield size
            size *= _SIZE_RATIO
