"""A pattern database, and how it is addressed: the way from a coordinate to an entry.

A table wants a dense index, with no entries for impossible boards. But a dense index, such as a
Cantor rank, is slow to compute, while a *coordinate*, which is a plain sum of a term for each
piece, is quick to keep up to date. So the search keeps the coordinate, which is sparse, and three
small tables turn it into the dense index. They are small enough to stay in the processor's cache,
so a look-up waits for memory only once.

A coordinate's low bits are its *outer* part, and above them lie a few *fields*.

1. The outer part indexes `segments`. That gives where a segment of the table begins, which holds
   all the boards with this outer part, and also a row of `digits`.
2. That row turns each field into a digit, and the digits make the *inner* number.
3. The inner number indexes `ranks`, which gives the entry's place in the segment.

Take a database that follows tiles 0 to 5 of the 16 of `magic:8`. It has 16 * 15 * 14 * 13 * 12 * 11
= 5,765,760 entries, where six plain digits would need 16.8 million. Let the tiles stand in cells 3,
1, 4, 9, 2 and 6. The first three make the outer part, 0x314, and the others a field each above it:

>>> from shortlex import load
>>> from shortlex._group.chain import build_chain
>>> from shortlex._tables.bounds.placements import addressing_of
>>> chain = build_chain(load("magic:8")).tidied().top(6)
>>> addressing = addressing_of(chain, split=3, orbits=np.zeros(16, int), fold=1)
>>> coordinate = int(addressing.terms[[3, 1, 4, 9, 2, 6], range(6)].sum())
>>> hex(coordinate)
'0x629314'

Cells 3, 1 and 4 pick one of 3,360 segments. Its row of `digits` numbers the 13 cells that they
leave free, so the fields 9, 2 and 6 become three digits in base 13. `ranks` has 13 ** 3 places, and
gives each that repeats no digit an entry of its own, 13 * 12 * 11 in all:

>>> from itertools import permutations
>>> fields = permutations(set(range(16)) - {3, 1, 4}, 3)
>>> len({addressing.locate(0x314 + (a << 12 | b << 16 | c << 20)) for a, b, c in fields})
1716

A colouring uses the same tables for another end, as Kociemba's symmetry reduction does. Its outer
part is the colours of one set of pieces, and symmetric outer parts share one segment. The row of
`digits` applies the same symmetry to a second set, and the digits add up to a hash of the result.
There are no `ranks`: the hash, scaled to the segment's length, is the entry's place in it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._model.pieces import Board
from shortlex._runtime import store
from shortlex._runtime.memory import size_text
from shortlex._runtime.run import Run
from shortlex._tables.arrays import stored_arrays
from shortlex._tables.bounds.goal import Lookup, Numbers

ROW_BITS = 24  # of an entry of `segments`, which leaves 39 bits for the segment's beginning
HASH_BITS = 32  # as many as a digit has
ADDRESSING_BYTES = 2**25  # an estimate of the most that the small tables take, and making them


class Fields(NamedTuple):
    """The sizes of a coordinate's parts, and of what the small tables make of them."""

    outer_bits: int
    fields: int
    field_bits: int
    field_step: int  # from one field's part of a row of `digits` to the next one's; 0 if shared
    radix: int  # of the digits; with 1, they are simply added
    hashed: int  # the entries of a segment, if the inner number is a hash; else 0
    entry_bits: int


class Addressing(NamedTuple):
    """The small tables, which are stored beside the database."""

    terms: Numbers  # [cell, the pattern's piece or colour]: what it adds to the coordinate
    segments: Numbers  # [outer part]: `first entry << ROW_BITS | where its row of digits begins`
    digits: NDArray[np.uint32]
    ranks: NDArray[np.uint32]
    sizes: Numbers  # the `Fields`

    def locate(self, coordinate: int) -> tuple[int, int]:
        """The first entry of its segment, and its rank there. The kernel does as this does."""
        sizes = Fields(*self.sizes.tolist())
        rest, outer = divmod(coordinate, 1 << sizes.outer_bits)
        segment, row = divmod(int(self.segments[outer]), 1 << ROW_BITS)
        inner = 0
        for field in range(sizes.fields):
            rest, value = divmod(rest, 1 << sizes.field_bits)
            inner = inner * sizes.radix + int(self.digits[row + field * sizes.field_step + value])
        if sizes.hashed:
            return segment, inner % 2**HASH_BITS * sizes.hashed >> HASH_BITS
        return segment, int(self.ranks[inner])


def stored_addressing(key: str, label: str, make: Callable[[], Addressing], run: Run) -> Addressing:
    """What `make` gives for the table with this key, from the store if it is there."""
    own_key = store.table_key("pattern addressing 2", key)
    return Addressing(*stored_arrays(own_key, f"index of a {label}", make, run))


def stored_entries(key: str, label: str, build: store.Builder, run: Run) -> store.StoredTable:
    """A database's table, in memory."""
    origin = "read from the cache"

    def noted() -> store.Built:
        nonlocal origin
        origin = "built"
        return build()

    table = store.get_verified(key, label, noted, run, mapped=True)
    contents = label.rpartition("), ")[2]
    run.note(f"pattern database {origin}: {contents}, {size_text(len(table.data))}")
    return table


class PatternDatabase:
    """A table of distances. An entry is too short to hold one, so it indexes the list `bounds`."""

    def __init__(
        self,
        table: store.StoredTable,
        addressing: Addressing,
        lookups: Callable[[Board], list[Lookup]],
    ) -> None:
        self.entries, self.addressing = np.frombuffer(table.data, np.uint8), addressing
        self.lookups = lookups  # for a start, the most useful first
        self.bounds: list[int] = table.meta["bounds"]
        self.fields = Fields(*addressing.sizes.tolist())
        self.bytes = sum(array.nbytes for array in (self.entries, *addressing))
        self.stored: Sequence[store.StoredTable] = [table]

    def bound(self, coordinates: list[int]) -> int:
        """The moves that a board with this one coordinate needs at least."""
        bits = self.fields.entry_bits
        byte, bit = divmod(sum(self.addressing.locate(coordinates[0])) * bits, 8)
        return self.bounds[(int(self.entries[byte]) >> bit) % (1 << bits)]
