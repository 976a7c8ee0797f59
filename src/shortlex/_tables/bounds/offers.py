"""What a kind of pattern database offers to the search, before anything is built.

The search asks each kind for its offers at each size, and takes the strongest that it can afford.
For the 15-puzzle, one offer is three additive tables of five tiles: 3 MB, for about 0.3 s.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple, Protocol

from shortlex._runtime.run import Run
from shortlex._tables.bounds.additive import Additive
from shortlex._tables.bounds.addressing import PatternDatabase
from shortlex._tables.bounds.goal import GoalFacts

Heuristic = PatternDatabase | Additive  # the two forms that the kernel can read
TableFree = Callable[[GoalFacts], Additive | None]  # it gives None where it does not apply


class Prices(NamedTuple):
    """What databases cost, and the sizes that are considered.

    Prices are rounded timings in nanoseconds of one core. They decide speed, never an answer.
    """

    chunk: float = 1.0  # placements: one move of one chunk of the bitmap, at one distance,
    entry: float = 2.0  # and writing one entry
    colouring: float = 600_000_000  # numbering a colouring's boards,
    colouring_entry: float = 5.0  # and filling one entry
    additive_entry: float = 200.0
    stored_byte: float = 0.5  # reading a stored database
    smallest: int = 2**21  # entries; a smaller table takes less time to build than to choose
    largest: int = 2**41


class Candidate(NamedTuple):
    """A heuristic that could be had. `make` gives None if it turns out not to suit."""

    key: str  # one that is already held under this key is not made again
    bytes: int
    scratch_bytes: int  # more, while it is built
    price: float  # to build it
    stored: bool
    make: Callable[[Run], Heuristic | None]

    @property
    def peak(self) -> int:
        """The most memory that making it takes."""
        return self.bytes + (0 if self.stored else self.scratch_bytes)


class Offer(NamedTuple):
    """Heuristics that work together."""

    strength: float  # about one far board in exp(strength) looks to them as if it were near
    candidates: list[Candidate]
    replaces: TableFree | None = None  # a heuristic that is never higher than these

    @property
    def bytes(self) -> int:
        """The memory that its tables take."""
        return sum(each.bytes for each in self.candidates)

    @property
    def peak(self) -> int:
        """The most memory that it takes, while the last table is built."""
        return self.bytes + max(each.peak - each.bytes for each in self.candidates)


class Budget(NamedTuple):
    """What databases may take."""

    credit: float  # nanoseconds of one core
    memory: int  # bytes, while they are built
    kept: float = inf  # and afterwards

    def holds(self, offer: Offer) -> bool:
        """Whether there is the memory for it."""
        return offer.peak <= self.memory and offer.bytes <= self.kept


class Demand(NamedTuple):
    """What the search is looking for. A kind may leave out any offer that cannot meet it."""

    size: int  # of a table, at most, in nibbles
    budget: Budget
    strength: float  # at least
    growth: float  # one more move multiplies the number of words by this


class Kind(Protocol):
    """One kind of database, made from a `GoalFacts` and the `Prices`."""

    def offers(self, demand: Demand) -> Iterable[Offer]:
        """Its best at that size."""
