"""What any cutting of the numbers into shards tells, and what it takes of memory and disk.

A partition depends on the puzzle alone, never on the memory or the threads at hand, so any machine
can carry on any other's run. Its tasks are pure: what one writes depends only on what it is given.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from shortlex._engines.census.shards.files import SECTION, Shard, ShardFiles, ShardSizes
from shortlex._model.pieces import Board
from shortlex._tables.dense.search import Rows

SHARD_BYTES = 2**23  # a limit, so that a task's bitmaps stay in the processor's last cache

_CHECKPOINT_BYTES = 1500  # an estimate of the memory for each shard
_FILE_BYTES = 4096 + 256  # what a file may waste on disk, and its lines in the checkpoint


class ShardTask(NamedTuple):
    """Bring `own` to `distance`. A source is None if there is none, or it can add nothing."""

    distance: int
    own: Shard
    sources: tuple[Shard | None, ...]


class Partition(ABC):
    """`numbers` in `shards` shards. `depth` says how finely they are cut, in a subclass's terms."""

    most_shards = 2**22  # a limit, since the checkpoint lists them all
    total: int | None  # how many of the numbers the moves reach, if that is known
    source_bytes: int  # what a task needs for its sources

    def __init__(self, depth: int, numbers: int, moves: int, sizes: ShardSizes) -> None:
        self.depth, self.numbers, self.moves, self.sizes = depth, numbers, moves, sizes
        self.shards = -(-numbers // sizes.boards)

    @abstractmethod
    def digest(self) -> str:
        """Of which bit stands for which board."""

    @cached_property
    @abstractmethod
    def sources(self) -> list[list[int]]:
        """For each shard, those that it gains from; negative where a move is illegal."""

    @abstractmethod
    def start(self, files: ShardFiles) -> Shard:
        """Store the shard that holds the board to count from."""

    @abstractmethod
    def advance(self, files: ShardFiles, task: ShardTask) -> Shard:
        """The task's shard one layer on. If it gains nothing, it keeps its old file."""

    @abstractmethod
    def least(
        self, files: ShardFiles, newer: Shard, older: Shard, solved: Board, keep: int
    ) -> Rows:
        """The least boards that a shard gained."""

    def files(self, folder: Path) -> ShardFiles:
        """The shards' files in a folder."""
        return ShardFiles(folder, self.sizes, self.source_bytes)

    @cached_property
    def order(self) -> list[int]:
        """The shards depth first along their sources, so that each finds files just read."""
        met: dict[int, None] = {}
        stack = list(reversed(range(self.shards)))
        while stack:
            if (shard := stack.pop()) not in met:
                met[shard] = None
                stack += [one for one in reversed(self.sources[shard]) if one >= 0]
        return list(met)

    def memory_bytes(self, threads: int) -> int:
        """The memory that a run takes, beside that of its code."""
        buffers = 2 * (1 + threads) * self.sizes.buffer_bytes + threads * self.source_bytes
        return _CHECKPOINT_BYTES * self.shards + buffers

    def disk_bytes(self, counts: list[int], max_length: int | None) -> int:
        """The most that two layers can take, from the last of `counts` until `max_length`."""
        space, moves, seen = self.numbers, self.moves, sum(counts)
        steps = 64 if max_length is None else min(64, max_length + 1 - len(counts))
        coming = space if steps == 64 else counts[-1] * sum(moves**n for n in range(1, steps + 1))
        odd = min(seen + coming, space - seen)
        return 2 * self.layer_bytes(odd, min(counts[-1] + coming, space))

    def layer_bytes(self, odd: int, gained: int) -> int:
        """The most for one layer, in which `odd` bits differ from their background."""
        size = self.sizes.size
        packed = 16 * odd + min(self.shards, odd) * (size // SECTION + 8)
        return min(packed, self.shards * size) + self.shards * _FILE_BYTES
