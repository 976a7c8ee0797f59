"""Pattern databases of a few pieces: four bits for each placement that their chain numbers.

The distances come from the dense census's search over a bitmap, which takes about a nanosecond for
each move of 128 placements. The table is in that search's order, which is the chain's: a digit for
each piece, the first the most significant.

`addressing_of` makes the small tables that lead from the pieces' cells to that number, and
`addressing.py` has an example. The upper levels of the chain pick a coset, which is a segment of
the table, and a coset representative. Undoing the representative takes the lower pieces to a
placement in the stabiliser of the upper ones. So one table of ranks serves every segment.

One more piece makes a table ten or twenty times as large, so there is a size between. *Folded* in
two, neighbouring placements share an entry, which holds the lesser distance (Felner, Korf, Meshulam
and Holte, 2007). Eight tiles of `magic:10` then take half of 3.1 GB, for 1.5 times the nodes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from math import inf, log, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shortlex._group.chain import Chain
from shortlex._model.pieces import Board
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.bounds.addressing import (
    ADDRESSING_BYTES,
    ROW_BITS,
    Addressing,
    Fields,
    PatternDatabase,
    stored_addressing,
    stored_entries,
)
from shortlex._tables.bounds.goal import NEAR_STEPS, GoalFacts, Lookup, Numbers
from shortlex._tables.bounds.offers import Candidate, Demand, Offer, Prices
from shortlex._tables.bounds.patterns import MOST_PATTERNS, Pattern, PatternChooser
from shortlex._tables.dense.distances import distances
from shortlex._tables.dense.layout import BitmapLayout
from shortlex._tables.dense.transitions import Transitions, distinct_rows

# This share of the placements get their exact distance, and the rest one more than the last of
# those. The layers that are left out hold little, but each would take a whole sweep.
_EXACT_SHARE = 0.95
_MOST_INDEXED = 2**21  # entries of `segments` or of `ranks`, to keep within ADDRESSING_BYTES
_MOST_PLACES = 2**23  # segments times cells, likewise


class Placements:
    """The kind. A chain exists only where there is one mode or a blank."""

    def __init__(self, goal: GoalFacts, prices: Prices) -> None:
        self._goal, self._prices, self._chooser = goal, prices, PatternChooser(goal)
        self._shared: dict[str, Addressing] = {}  # the last made, for other patterns of its shape

    def offers(self, demand: Demand) -> Iterator[Offer]:
        """The first one, two and more patterns; k of them are taken to cut k times as much.

        Smaller ones follow the rest of the pieces. Without them, a search goes on through every
        word that solves the first pattern, and `magic:10` takes seventeen times the nodes.
        """
        if not self._goal.puzzle.move_table.has_one_mode and self._goal.question.blank is None:
            return
        # No offer below can be stronger than this. On the 15-puzzle, where additive tables are,
        # it saves the tenth of a second that choosing patterns takes.
        if log(1 + demand.size * NEAR_STEPS * MOST_PATTERNS) < demand.strength:
            return
        for fold in (1, 2):
            offers = list(self._offers(demand, fold))
            yield from offers
            if not offers or demand.budget.holds(offers[0]):
                return

    def _offers(self, demand: Demand, fold: int) -> Iterator[Offer]:
        large: list[Candidate] = []
        for pattern, candidate in self._tables(demand.size, fold, demand.growth):
            if not large:
                if candidate.price > demand.budget.credit and not candidate.stored:
                    return
                boards = pattern.chain.order / fold / max(1, len(pattern.seeds()))
                strength = self._goal.strength(boards, self._chooser.colouring(pattern.base))
                fewer = pattern.chain.order // pattern.chain.radices[-1]
                small = [one for _, one in self._tables(fewer, 1, demand.growth)]
            large.append(candidate)
            yield Offer(strength + log(len(large)), large + small[len(large) :])

    def _tables(self, size: int, fold: int, growth: float) -> Iterator[tuple[Pattern, Candidate]]:
        for pattern in self._chooser.patterns(size):
            if (split := _split(pattern.chain, self._goal.orbits)) is None:
                return
            yield pattern, self._candidate(pattern, split, fold, growth)

    def _candidate(self, pattern: Pattern, split: int, fold: int, growth: float) -> Candidate:
        goal, prices, layout = self._goal, self._prices, BitmapLayout.of(pattern.chain.radices)
        levels = tuple((piece, *elements.values()) for piece, elements in pattern.chain.levels)
        order_key = goal.key("pattern index", levels, tuple(layout), split, fold)
        ends = (pattern.homes, pattern.widths, pattern.wrong) if pattern.wrong else (pattern.homes,)
        key = goal.key("pattern database", order_key, *ends)
        price = inf
        if growth > 1:
            sweeps = goal.puzzle.move_table.moves * log(layout.size) / log(growth)
            price = (
                layout.cosets * layout.chunks * sweeps * prices.chunk + layout.size * prices.entry
            )
        kept, scratch = 4 // fold * layout.bitmap_bytes, layout.search_bytes + ADDRESSING_BYTES
        make = partial(self._make, pattern, split, fold, order_key, key)
        return Candidate(key, kept, scratch, price, bool(store.peek(key)), make)

    def _make(
        self, pattern: Pattern, split: int, fold: int, order_key: str, key: str, run: Run
    ) -> PatternDatabase | None:
        goal, chain = self._goal, pattern.chain
        index = None if store.peek(key) else Transitions.build(goal.puzzle, chain)
        if not len(pattern.seeds()) or not (index or store.peek(key)):
            return None

        def build() -> store.Built:
            whole = index or Transitions.build(goal.puzzle, chain)
            assert whole, "it was built when the table was stored"
            table, counts, floor = distances(whole, pattern.seeds(), run, _EXACT_SHARE, fold)
            return {"bounds": [0, *range(floor + 1, len(counts) + 1)]}, table

        contents = f"{chain.order:,} placements of {len(pattern.homes)} pieces"
        label = goal.label(f"{contents}, folded in two" if fold == 2 else contents)
        make = partial(addressing_of, chain, split, goal.orbits, fold)
        addressing = self._shared.get(order_key) or stored_addressing(order_key, label, make, run)
        self._shared = {order_key: addressing}
        lookups = partial(_lookups, goal, pattern, addressing.terms)
        return PatternDatabase(stored_entries(key, label, build, run), addressing, lookups)


def _lookups(goal: GoalFacts, pattern: Pattern, terms: Numbers, start: Board) -> list[Lookup]:
    """For each image of the pattern, its dual look-up and its own. `terms` is [cell, level].

    The dual comes first, as it cuts more often: it is less like the parent's, which passed.
    """
    solved = np.transpose([np.isin(range(goal.cells), homes) for homes in pattern.homes])

    def for_pieces(pieces: Iterable[int]) -> Numbers:
        square = np.zeros((goal.cells, goal.cells), np.int64)
        square[:, list(pieces)] = terms
        return square

    lookups: list[Lookup] = []
    for image in pattern.images:
        if (pieces := pattern.pieces(image, start)) is not None:
            lookups += goal.dual(for_pieces(pattern.base), image.cells, solved, start)
            lookups.append(Lookup(for_pieces(pieces)[None, list(image.cells)]))
    return lookups


def _split(chain: Chain, orbits: Numbers) -> int | None:
    """How many levels are the upper ones, for the smallest tables; None if none are small."""
    widths = np.bincount(orbits)[orbits[[level.piece for level in chain.levels]]].tolist()
    sizes = {}
    for split in range(1, BitmapLayout.of(chain.radices).bottom + 1):
        segments, fields = prod(widths[:split]), len(widths) - split
        ranks = (int(_lower_digits(chain, split, orbits).max()) + 1) ** fields
        bits = (segments - 1).bit_length() + fields * (max(widths) - 1).bit_length()
        places = prod(chain.radices[:split]) * chain.cells
        if max(segments, ranks) <= _MOST_INDEXED and places <= _MOST_PLACES and bits < 64:
            sizes[split] = 3 * segments + ranks  # in 4 bytes: a segment has two, and its digits
    return min(sizes, key=sizes.__getitem__, default=None)


def _lower_digits(chain: Chain, split: int, orbits: Numbers) -> Numbers:
    """A digit for each cell in which the lower levels can put their pieces."""
    reached: set[int] = set()
    for level in reversed(chain.levels[split:]):
        reached.add(level.piece)
        reached = {element[cell] for element in level.transversal.values() for cell in reached}
    return _ranks_in_orbit(np.array(sorted(reached), np.int64), orbits)


def _ranks_in_orbit(cells: Numbers, orbits: Numbers) -> Numbers:
    """How many of these cells come before each one in its orbit; 0 for other cells."""
    ranks = np.zeros(len(orbits), np.int64)
    ranks[cells] = np.tril(orbits[cells, None] == orbits[cells], -1).sum(axis=1)
    return ranks


def addressing_of(chain: Chain, split: int, orbits: Numbers, fold: int) -> Addressing:
    """The addressing of a chain's placements, with the first `split` levels as the outer part."""
    layout, pieces = BitmapLayout.of(chain.radices), [level.piece for level in chain.levels]
    transversals = [np.array([*level.transversal.values()], np.uint8) for level in chain.levels]
    members, lower = [np.flatnonzero(orbits == orbits[piece]) for piece in pieces], pieces[split:]

    def entry(numbers: Numbers) -> Numbers:
        """The chain's numbers as places in the table, whose chunks are padded to whole bytes."""
        return (numbers // layout.bits * 8 * layout.chunk_bytes + numbers % layout.bits) // fold

    # A piece's term is its cell's rank in its orbit: an outer digit, or a field.
    widest, outers = max(map(len, members)), prod(map(len, members[:split]))
    field_bits, outer_bits = (widest - 1).bit_length(), (outers - 1).bit_length()
    factors = [prod(map(len, members[level + 1 : split])) for level in range(split)]
    factors += [1 << outer_bits + field_bits * field for field in range(len(lower))]
    in_orbit = _ranks_in_orbit(np.arange(chain.cells), orbits)
    terms = in_orbit[:, None] * (orbits[:, None] == orbits[pieces]) * factors

    # List the lower pieces' placements in order.
    digits = _lower_digits(chain, split, orbits)
    radix = int(digits.max()) + 1
    placements: NDArray[Any] = np.array([lower], np.int64)
    for elements in reversed(transversals[split:]):
        placements = elements[:, placements].reshape(len(elements) * len(placements), -1)
    ranks = np.zeros(radix ** len(lower), np.uint32)
    inners = digits[placements] @ radix ** np.arange(len(lower))[::-1]
    ranks[inners] = entry(np.arange(len(placements)))

    # List the coset representatives in order. A row gives each cell's digit once one is undone.
    representatives: NDArray[Any] = np.arange(chain.cells, dtype=np.uint8)[None]
    for elements in transversals[:split]:
        representatives = representatives[:, elements].reshape(-1, chain.cells)
    undone = np.empty_like(representatives)
    np.put_along_axis(undone, representatives, digits.astype(np.uint8), axis=1)
    apart = len(set(orbits[lower])) > 1  # then each field has a part of the row to itself
    columns = [np.resize(cells, widest) for cells in (members[split:] if apart else members[-1:])]
    rows, row_of = distinct_rows(undone[:, np.concatenate(columns)])
    segments, begins = np.zeros(outers, np.int64), entry(np.arange(len(undone)) * len(placements))
    outer = sum(terms[representatives[:, pieces[level]], level] for level in range(split))
    segments[outer] = begins << ROW_BITS | row_of * rows.shape[1]

    sizes = Fields(
        outer_bits, len(lower), field_bits, widest * apart, radix, hashed=0, entry_bits=4
    )
    return Addressing(terms, segments, rows.astype(np.uint32).ravel(), ranks, np.array(sizes))
