"""The shards of a chain's numbers: those that share their first `depth` digits.

Such a shard is a coset, so each move takes it onto one shard, and its task is the same sweep as in
memory. A shard of `magic:7` has the first three tiles in given cells, and gains from three others.
"""

from __future__ import annotations

from functools import cached_property
from math import prod

from shortlex._engines.census.shards import partition
from shortlex._engines.census.shards.files import Shard, ShardFiles, ShardSizes
from shortlex._engines.census.shards.partition import Partition, ShardTask
from shortlex._model.pieces import Board
from shortlex._runtime.store import digest
from shortlex._tables.dense.farthest import least_boards
from shortlex._tables.dense.layout import PADDING
from shortlex._tables.dense.search import Rows
from shortlex._tables.dense.sweep import sweep_shard
from shortlex._tables.dense.transitions import Transitions

# Limits. Where shards would be more than so many, they grow instead, up to so many bytes.
_MANY_SHARDS, _LARGE_SHARD_BYTES = 2**16, 2**27
_SOURCES_AT_ONCE = 4  # a limit on a task's memory; more sources take more sweeps


class CosetPartition(Partition):
    """A shard is a run of `cosets` of the layout's. The transitions are of the moves undone."""

    def __init__(self, transitions: Transitions, depth: int | None = None) -> None:
        layout = transitions.layout
        depth = _usual_depth(transitions) if depth is None else min(depth, layout.top)
        self.transitions, self.total = transitions, layout.size
        self.cosets = prod(transitions.chain.radices[depth : layout.top])
        boards, size = self.cosets * layout.chunks * layout.bits, self.cosets * layout.coset_bytes
        super().__init__(
            depth, layout.size, transitions.moves, ShardSizes(boards, layout.bits, size)
        )
        self.source_bytes = min(_SOURCES_AT_ONCE, self.moves) * self.sizes.buffer_bytes

    def digest(self) -> str:
        layout, chain = self.transitions.layout, self.transitions.chain
        levels = [(level.piece, list(level.transversal.values())) for level in chain.levels]
        return digest(levels, layout.bits, layout.chunk_bytes)

    @cached_property
    def sources(self) -> list[list[int]]:
        """For each shard and move, the shard that it gains from."""
        return list(self.transitions.of_first_digits(self.depth)[..., 0].tolist())

    def start(self, files: ShardFiles) -> Shard:
        with files.buffers() as buffers:
            files.load(Shard(0), buffers.own, buffers)[0] = 1
            return files.save(Shard(0, 1), buffers)

    def advance(self, files: ShardFiles, task: ShardTask) -> Shard:
        (distance, own, sources), found = task, 0
        wanted = list(dict.fromkeys(filter(None, sources)))
        cosets = range(own.number * self.cosets, (own.number + 1) * self.cosets)
        with files.buffers() as buffers:
            files.load(own, buffers.own, buffers)
            for first in range(0, len(wanted), _SOURCES_AT_ONCE):
                places: dict[Shard | None, int] = {}
                for at, source in enumerate(wanted[first : first + _SOURCES_AT_ONCE]):
                    places[source] = at * self.sizes.buffer_bytes
                    files.load(source, buffers.sources[places[source] :], buffers)
                starts = [places.get(source, -1) for source in sources]
                found += sweep_shard(self.transitions, cosets, buffers.own, buffers.sources, starts)
            grown = Shard(own.number, own.boards + found, distance)
            return files.save(grown, buffers) if found else own

    def least(
        self, files: ShardFiles, newer: Shard, older: Shard, solved: Board, keep: int
    ) -> Rows:
        first, end = newer.number * self.cosets, self.sizes.size + PADDING
        with files.buffers() as buffers:
            after = files.load(newer, buffers.own, buffers)[:end]
            before = files.load(older, buffers.sources, buffers)[:end]
            return least_boards(self.transitions.chain, solved, first, after, before, keep)


def _usual_depth(transitions: Transitions) -> int:
    layout, radices, depth = transitions.layout, transitions.chain.radices, 0
    sizes = [prod(radices[at : layout.top]) * layout.coset_bytes for at in range(layout.top + 1)]
    while depth < layout.top and sizes[depth] > partition.SHARD_BYTES:
        depth += 1
    while prod(radices[:depth]) > _MANY_SHARDS and sizes[depth - 1] <= _LARGE_SHARD_BYTES:
        depth -= 1
    return depth
