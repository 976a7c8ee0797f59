"""A ball: every board within some distance of a few seeds, with its distance, in one hash table.

This is breadth-first search for spaces too large to number. The cube's ball of radius 5 has 621,649
boards, of 44 bytes a bucket. It is the deep search's perimeter, and the census of last resort.

All layers stay, so moves need no inverses. The frontier is not listed: growing scans the marks
for the last distance. Adding a board twice does nothing, so a layer that was interrupted, or that
overflowed the table, is simply grown again; the boards that it left have their true distance.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._model.errors import LimitError
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.run import Run
from shortlex._tables.packed.keys import (
    MAX_DISTANCE,
    HashTable,
    add,
    distance_at,
    distance_of,
    fetch_bucket,
    hash_of,
    mode_of,
    take_step,
)
from shortlex._tables.packed.packing import FREE_BYTES, Keys, PackedMoves
from shortlex._tables.packed.sizes import (
    CROWDED,
    ROOMY,
    WINDOW,
    bucket_bytes,
    least_capacity,
    table_bytes,
)

BATCH_LIMBS = 1024  # of keys that take a move together: 8 KB, within the first-level cache
AHEAD = 16  # how many boards early a bucket is fetched: about the misses that a core can overlap
TASK_STEPS = 2**20  # a few hundredths of a second
SCAN_LIMBS = 2**18  # of keys, read at a time outside kernels, so that scratch stays near 2 MB


class _Buffers(NamedTuple):
    """Scratch for one thread: some parents, and their children under one move."""

    buckets: NDArray[np.uint64]
    modes: NDArray[np.int32]
    keys: Keys
    hashes: NDArray[np.int64]


class Ball:
    """The layers round `seeds`. Room is kept for `total` boards, if that is given."""

    def __init__(self, packed: PackedMoves, seeds: Keys, total: int | None = None) -> None:
        self.packed, self._total = packed, total
        self.complete = False
        self._bucket_bytes = bucket_bytes(seeds.shape[1])
        marks = np.full(len(seeds), 1 << 8, np.int32)
        listed, capacity = HashTable(marks, seeds, len(seeds), 0), 2 * len(seeds) + 8
        while not _copy(listed, 0, len(seeds), table := _empty(capacity, seeds.shape[1])):
            capacity *= 2
        self.table = table
        self.counts = [int(np.count_nonzero(table.marks))]
        self.size: int = self.counts[0]

    @property
    def radius(self) -> int:
        """The distance of the last whole layer."""
        return len(self.counts) - 1

    @property
    def bytes(self) -> int:
        """The memory that it holds."""
        return len(self.table.marks) * self._bucket_bytes

    @property
    def next_count(self) -> int:
        """A guess at the size of the next layer."""
        moves: int = self.packed.after.shape[1]
        last = self.counts[-1]
        return min(last * moves, last * last // self.counts[-2] + 1) if self.radius else last

    def distances(self, keys: Keys) -> NDArray[np.int64]:
        """The distance of each key; -1 for those outside."""
        found = np.empty(len(keys), np.int64)
        _look_up(self.table, keys, found)
        return found

    def layer(self, distance: int) -> Iterator[Keys]:
        """The keys of a whole layer, some at a time, in no fixed order."""
        span = max(1, SCAN_LIMBS // self.table.keys.shape[1])
        for first in range(0, len(self.table.marks), span):
            wanted = self.table.marks[first : first + span] >> 8 == distance + 1
            yield self.table.keys[first : first + span][wanted]

    def grow(self, run: Run, task: str) -> int:
        """Add a layer, or find that there is none. Returns 0, or the bytes that do not fit."""
        if self.radius == MAX_DISTANCE:
            raise LimitError(f"stopped at the greatest distance that fits, {MAX_DISTANCE:,}")
        boards = min(self.size + self.next_count, self._total or 2**63)
        while True:
            if boards > CROWDED * self.table.capacity and (lacking := self._enlarge(boards, run)):
                return lacking
            if self._spread(run, task):
                break
            boards = max(boards, self.table.capacity)
        marks, least = self.table.marks, (self.radius + 2) << 8
        count = sum(
            int(np.count_nonzero(marks[first : first + SCAN_LIMBS] >= least))
            for first in range(0, len(marks), SCAN_LIMBS)
        )
        if count:
            self.counts.append(count)
            self.size += count
        self.complete = not count
        return 0

    def _enlarge(self, boards: int, run: Run) -> int:
        """Move to a table for this many boards. Returns 0, or the bytes that it would take."""
        old, least, capacity = self.table, least_capacity(boards), int(boards / ROOMY)
        if self._total or 2 * capacity * self._bucket_bytes > FREE_BYTES:
            reserve = table_bytes(0, old.keys.shape[1], run.threads)
            spare = (run.room() - reserve) // self._bucket_bytes
            if spare < least:
                return least * self._bucket_bytes + reserve
            if spare < capacity + max(capacity, least_capacity(self._total or 0)):
                # The table that is wanted later could not be filled from this one.
                final = max(least, int(self._total / ROOMY)) if self._total else spare
                capacity = min(spare, final)
        new = _empty(capacity, old.keys.shape[1])
        span = max(1, TASK_STEPS // old.keys.shape[1])
        if not all(_in_spans(run, old, span, lambda first, last: _copy(old, first, last, new))):
            return self._enlarge(capacity, run)
        self.table = new
        return 0

    def _spread(self, run: Run, task: str) -> bool:
        """Add the successors of the last layer. False if the table overflowed."""
        table, moves, limbs = self.table, self.packed.after.shape[1], self.table.keys.shape[1]
        steps = self.counts[-1] * moves * self.packed.effort
        span = min(16 * TASK_STEPS, max(1, int(len(table.marks) * TASK_STEPS / (steps + 1))))

        def spread(first: int, last: int) -> bool:
            keys = np.empty((1 + BATCH_LIMBS // limbs, limbs), np.uint64)
            buckets, modes, hashes = (np.empty(len(keys), kind) for kind in ("u8", "i4", "i8"))
            return _expand(
                table, self.packed, self.radius, first, last, _Buffers(buckets, modes, keys, hashes)
            )

        with closing(_in_spans(run, table, span, spread)) as results:
            for number, fitted in enumerate(results):
                if not fitted:
                    return False
                done = self.size + self.next_count * number * span // len(table.marks)
                run.work(task, done, None, "boards", f"distance {self.radius + 1}")
        return True


def successors(
    packed: PackedMoves, keys: Keys, modes: NDArray[np.int32] | None = None
) -> tuple[Keys, NDArray[np.bool_]]:
    """What each move makes of each key, at row `key * moves + move`, and whether it is legal.

    Unless `modes` are given, they are read from the keys.
    """
    rows = len(keys) * packed.after.shape[1]
    children, legal = np.zeros((rows, keys.shape[1]), np.uint64), np.zeros(rows, np.bool_)
    _successors(packed, keys, np.zeros(0, np.int32) if modes is None else modes, children, legal)
    return children, legal


def _empty(capacity: int, limbs: int) -> HashTable:
    window = min(capacity, WINDOW)
    marks = np.zeros(capacity + window, np.int32)
    return HashTable(marks, np.empty((len(marks), limbs), np.uint64), capacity, window)


def _in_spans(
    run: Run, table: HashTable, span: int, task: Callable[[int, int], bool]
) -> Generator[bool, None, None]:
    """`task(first, last)` over a table's buckets, on the threads if there is more than one span."""
    buckets = len(table.marks)
    each = run.map if span < buckets else map
    for result in each(lambda at: task(at, min(buckets, at + span)), range(0, buckets, span)):
        run.check()
        yield result


@helper
def _copy_buckets(old: HashTable, first: int, last: int, new: HashTable) -> bool:
    for bucket in range(first, last):
        distance = distance_at(old, bucket)
        if distance >= 0 and not add(new, old.keys, bucket, hash_of(old.keys, bucket), distance):
            return False
    return True


@kernel
def _copy(old: HashTable, first: int, last: int, new: HashTable) -> bool:
    return _copy_buckets(old, first, last, new)


@kernel
def _look_up(table: HashTable, keys: Keys, found: NDArray[np.int64]) -> None:
    for row in range(len(keys)):
        found[row] = distance_of(table, keys, row, hash_of(keys, row))


@kernel
def _successors(
    packed: PackedMoves,
    keys: Keys,
    modes: NDArray[np.int32],
    children: Keys,
    legal: NDArray[np.bool_],
) -> None:
    moves = packed.after.shape[1]
    for row in range(len(keys)):
        mode = modes[row] if len(modes) else mode_of(packed, keys, row)
        for move in range(moves):
            if mode >= 0 and packed.after[mode, move] >= 0:
                take_step(packed, mode * moves + move, keys, row, children, row * moves + move)
                legal[row * moves + move] = True


@helper
def _gather(
    table: HashTable, distance: int, bucket: int, last: int, batch: _Buffers
) -> tuple[int, int]:
    """List the next buckets at a distance. Returns how many, and the bucket to go on from."""
    rows = 0
    while bucket < last and rows < len(batch.buckets):
        batch.buckets[np.uint64(rows)] = bucket
        rows += distance_at(table, bucket) == distance
        bucket += 1
    return rows, bucket


@helper
def _add_all(table: HashTable, batch: _Buffers, rows: int, distance: int) -> bool:
    fitted = True
    for row in range(rows + AHEAD):
        if row < rows:
            fetch_bucket(table, batch.hashes[row])
        if row >= AHEAD:
            fitted &= add(table, batch.keys, row - AHEAD, batch.hashes[row - AHEAD], distance)
    return fitted


@helper
def _expand_buckets(
    table: HashTable, packed: PackedMoves, radius: int, bucket: int, last: int, batch: _Buffers
) -> bool:
    moves, fitted = packed.after.shape[1], True
    while bucket < last and fitted:
        parents, bucket = _gather(table, radius, bucket, last, batch)
        for parent in range(parents):
            batch.modes[parent] = mode_of(packed, table.keys, batch.buckets[parent])
        for move in range(moves):
            rows = 0
            for parent in range(parents):
                mode = batch.modes[parent]
                if mode >= 0 and packed.after[mode, move] >= 0:
                    step = mode * moves + move
                    take_step(packed, step, table.keys, batch.buckets[parent], batch.keys, rows)
                    batch.hashes[rows] = hash_of(batch.keys, rows)
                    rows += 1
            fitted &= _add_all(table, batch, rows, radius + 1)
    return fitted


@kernel
def _expand(
    table: HashTable, packed: PackedMoves, radius: int, first: int, last: int, batch: _Buffers
) -> bool:
    """Add the successors of the boards at distance `radius` in some buckets."""
    return _expand_buckets(table, packed, radius, first, last, batch)
