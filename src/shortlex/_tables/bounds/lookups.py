"""The look-ups of all the heuristics in use, as a kernel makes them for a batch of nodes.

An entry of a large table is seldom in the processor's cache, and waiting for it takes several times
as long as making a node. So each look-up first asks for the entries of all the nodes in the batch,
and only then reads them. The next look-up sees only the nodes that are left.

The asking has a loop to itself. A processor runs only a few hundred instructions ahead of one that
waits for its page, so the shorter that loop, the more entries are on their way at once.

A kernel cannot take a list of tables of different types, so each look-up is a record that holds
their addresses. The `Lookups` object keeps the tables alive.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from shortlex._model.errors import LimitError
from shortlex._model.pieces import Board
from shortlex._runtime.jit import helper
from shortlex._runtime.jit.bits import I8, I32, I64, operation, start_loading
from shortlex._runtime.run import Run
from shortlex._tables.bounds.additive import ADDRESS_BITS, Additive
from shortlex._tables.bounds.addressing import HASH_BITS, ROW_BITS, Fields
from shortlex._tables.bounds.coordinates import NO_DELTAS, WIDEST, Bytes, Coordinates, Deltas
from shortlex._tables.bounds.goal import GoalFacts, Lookup, Numbers
from shortlex._tables.bounds.offers import Heuristic

Rows = NDArray[np.uint32]

MOST_LOOKUPS = WIDEST  # so that those of pattern databases take one vector of coordinates

_RECORD = np.dtype(
    [
        ("first", np.int64),  # which of a node's coordinates are its own: from this one,
        ("count", np.int64),  # so many
        ("useless_from", np.int64),  # no entry matters to a node with this many moves left
        ("divisor", np.int64),  # of an `Additive`; 0 for a `PatternDatabase`, which has the rest
        ("not_first", np.int64),
        *((address, np.int64) for address in ("entries", "segments", "digits", "ranks")),
        *((size, np.int64) for size in Fields._fields),
        ("bounds", np.int64, 16),
    ]
)


class LookupArrays(NamedTuple):
    """What the kernel takes."""

    records: NDArray[Any]
    deltas: Deltas


class Lookups:
    """The heuristics' look-ups, those of different heuristics by turns.

    A piece is named by its cell in `start`. With distinct pieces, the goal serves every start.
    """

    def __init__(self, goal: GoalFacts, heuristics: Sequence[Heuristic], start: Board) -> None:
        self._goal, self._start = goal, start
        turns = zip_longest(*([(each, one) for one in each.lookups(start)] for each in heuristics))
        self._lookups = [pair for turn in turns for pair in turn if pair][:MOST_LOOKUPS]

    @contextmanager
    def reading(self, run: Run) -> Iterator[None]:
        """For a short spell of look-ups, of which nothing is trusted if a table has changed."""
        tables = [table for heuristic, _ in self._lookups for table in heuristic.stored]
        if all(table.is_intact(run) for table in tables):
            yield
        if not all(table.is_intact(run) for table in tables):
            raise LimitError("a stored table was changed while this search was suspended")

    def bound(self, start: Board) -> int:
        """The moves that it needs at least."""
        cells, pieces = np.arange(len(start)), self._pieces(start)
        sums = ((each, one.terms[:, cells, pieces].sum(axis=1)) for each, one in self._lookups)
        return max((each.bound(coordinates.tolist()) for each, coordinates in sums), default=0)

    def for_kernel(self, start: Board) -> tuple[LookupArrays, Bytes, Numbers]:
        """The arrays, and the start's board and coordinates."""
        if not self._lookups:
            return LookupArrays(self._records, NO_DELTAS), np.zeros(0, np.uint8), np.zeros(0, int)
        board, coordinates = self._coordinates.root(self._pieces(start))
        return LookupArrays(self._records, self._coordinates.deltas), board, coordinates

    def _pieces(self, start: Board) -> Numbers:
        return np.array(start) if self._goal.question.distinct else np.arange(len(start))

    @cached_property
    def _coordinates(self) -> Coordinates:
        terms = np.concatenate([lookup.terms for _, lookup in self._lookups])
        return Coordinates(self._goal, terms, self._start)

    @cached_property
    def _records(self) -> NDArray[Any]:
        records, first = np.zeros(len(self._lookups), _RECORD), 0
        for record, (heuristic, lookup) in zip(records, self._lookups, strict=True):
            record["first"], record["count"] = first, len(lookup.terms)
            first += len(lookup.terms)
            for name, value in _described(heuristic, lookup).items():
                record[name] = value
        return records


def _described(heuristic: Heuristic, lookup: Lookup) -> dict[str, Any]:
    if isinstance(heuristic, Additive):
        return {"divisor": heuristic.divisor, "useless_from": 2**62}
    return heuristic.fields._asdict() | {
        "useless_from": max(heuristic.bounds) + bool(lookup.not_first),
        "not_first": lookup.not_first,
        "entries": heuristic.entries.ctypes.data,
        "segments": heuristic.addressing.segments.ctypes.data,
        "digits": heuristic.addressing.digits.ctypes.data,
        "ranks": heuristic.addressing.ranks.ctypes.data,
        "bounds": np.resize(heuristic.bounds, _RECORD["bounds"].shape),
    }


def _reader(kind: Any) -> Any:
    """A kernel's `read(address, index)`, for an array of this kind of integer."""

    def read(builder: Any, address: Any, index: Any) -> Any:
        pointer = builder.gep(builder.inttoptr(address, kind.as_pointer()), [index])
        return builder.load(pointer) if kind is I64 else builder.zext(builder.load(pointer), I64)

    return operation(types.int64, types.int64, types.int64)(read)


_read8, _read32, _read64 = map(_reader, (I8, I32, I64))


@operation(types.void, types.int64)
def _fetch(builder: Any, address: Any) -> None:
    start_loading(builder, builder.inttoptr(address, I8.as_pointer()))


class Batch(NamedTuple):
    """One thread's nodes as the look-ups see them, by rows."""

    coordinates: Numbers  # [row, coordinate]
    not_first: Numbers  # [row]: a bit for each move that need not be tried from this node
    scratch: Numbers  # a number for each node of one batch,
    inners: Numbers  # and another


@helper
def prune(lookup: Any, batch: Batch, alive: Rows, left: int) -> int:
    """Keep the rows that one record allows to finish in `left` moves. Returns their number."""
    if lookup.divisor:
        return _prune_additive(lookup, batch, alive, left * lookup.divisor)
    _locate(lookup, batch, alive)
    entries, bounds, not_first = lookup.entries, lookup.bounds, lookup.not_first
    entry_mask, kept = (1 << lookup.entry_bits) - 1, 0
    for at in range(len(alive)):
        alive[np.uint64(kept)] = row = alive[at]
        bit = batch.scratch[at]
        bound = bounds[np.uint64(_read8(entries, bit >> 3) >> (bit & 7) & entry_mask)]
        if not_first:
            batch.not_first[row] |= not_first & -np.int64(bound == left)
        kept += bound <= left
    return kept


@helper
def _locate(lookup: Any, batch: Batch, alive: Rows) -> None:
    """As `Addressing.locate`. Write the first bit of each row's entry to the scratch, and fetch it.

    The record is read once, since the compiler cannot know that the loops leave it alone.
    """
    entries, segments, digits, ranks = lookup.entries, lookup.segments, lookup.digits, lookup.ranks
    outer_bits, fields, field_bits = lookup.outer_bits & 63, lookup.fields, lookup.field_bits & 63
    field_step, radix, hashed = lookup.field_step, lookup.radix, lookup.hashed
    entry_bits, own = lookup.entry_bits, lookup.first
    places, inners = batch.scratch, batch.inners
    for at in range(len(alive)):
        inners[at] = coordinate = batch.coordinates[alive[at], np.uint64(own)]
        places[at] = _read64(segments, coordinate & (1 << outer_bits) - 1)
    for at in range(len(alive)):
        row, rest, inner = places[at] & (1 << ROW_BITS) - 1, inners[at] >> outer_bits, 0
        for _ in range(fields):
            inner = inner * radix + _read32(digits, row + (rest & (1 << field_bits) - 1))
            row, rest = row + field_step, rest >> field_bits
        inners[at] = inner
    for at in range(len(alive)):
        fraction = inners[at] & 2**HASH_BITS - 1
        rank = fraction * hashed >> HASH_BITS if hashed else _read32(ranks, inners[at])
        places[at] = ((places[at] >> ROW_BITS) + rank) * entry_bits
    for at in range(len(alive)):
        _fetch(entries + (places[at] >> 3))


@helper
def _prune_additive(lookup: Any, batch: Batch, alive: Rows, most: int) -> int:
    """As `Additive.bound`."""
    columns, address = range(lookup.first, lookup.first + lookup.count), (1 << ADDRESS_BITS) - 1
    for at in range(len(alive)):
        for column in columns:
            _fetch(batch.coordinates[alive[at], np.uint64(column)] & address)
    kept = 0
    for at in range(len(alive)):
        alive[np.uint64(kept)] = row = alive[at]
        total = 0
        for column in columns:
            coordinate = batch.coordinates[row, np.uint64(column)]
            total += _read8(coordinate & address, 0) + (coordinate >> ADDRESS_BITS & 0xFFFF)
        kept += total <= most
    return kept
