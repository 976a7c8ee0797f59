"""The shards of a colouring: ranges of 2^depth numbers, which a move scatters over several others.

So a task cannot sweep. Each file also lists the boards that its shard gained last, and a task marks
the images of its sources' lists. To find those sources we look at *prefixes*, the colours of the
first few cells. The boards with one prefix are a range of numbers, and a move leaves some of its
colours in the first cells, so it can take one prefix to only a few others. On a ring of 16 black
and 16 white tiles, a shard then gains from about ten others.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shortlex._engines.census.shards import gaps, partition
from shortlex._engines.census.shards.files import SECTION, Buffers, Shard, ShardFiles, ShardSizes
from shortlex._engines.census.shards.partition import Partition, ShardTask
from shortlex._model.pieces import Board
from shortlex._runtime.run import stop_if_abandoned
from shortlex._runtime.store import digest
from shortlex._tables.dense.automaton import RankAutomaton
from shortlex._tables.dense.images import ImageScratch, ImageTables
from shortlex._tables.dense.numbering import Numbering, Numbers
from shortlex._tables.dense.search import Rows
from shortlex._tables.dense.sweep import Bitmap
from shortlex._tables.dense.transitions import distinct_rows

_LEAST_DEPTH, _MOST_DEPTH = 6, 33  # a shard has from 8 bytes to 1G
_MOST_SHARDS = 2**11  # a limit, since each may read from all the others
_MOST_SPAN = 2**18  # numbers in one span of a list, which the format fixes
_PREFIXES = 32  # at least, for each shard: an estimate of how many tell its sources well enough


class ColouredPartition(Partition):
    """The last shard may be short."""

    most_shards = 4 * _MOST_SHARDS

    def __init__(
        self, automaton: RankAutomaton, total: int | None, depth: int | None = None
    ) -> None:
        self._automaton, self.colouring, self.total = automaton, automaton.colouring, total
        numbers = self.colouring.size
        if depth is None:
            depth = min((8 * partition.SHARD_BYTES).bit_length() - 1, (numbers // 4).bit_length())
            depth = max(depth, (numbers // _MOST_SHARDS).bit_length())
        depth = min(max(depth, _LEAST_DEPTH), _MOST_DEPTH)
        sizes = ShardSizes(boards=2**depth, bits=8, size=2**depth // 8)
        super().__init__(depth, numbers, self.colouring.moves.moves, sizes)
        self._span = min(_MOST_SPAN, max(64, sizes.boards // 16))
        self._spans = sizes.boards // self._span
        # A task keeps its shard's old bitmap, and then one list at a time, in its sources' room.
        self.source_bytes = sizes.buffer_bytes + gaps.list_bytes(self._spans, sizes.boards) + 16

    def digest(self) -> str:
        orbits = [(orbit.blocks, list(orbit.contents)) for orbit in self.colouring.orbits]
        return digest(orbits, self.numbers)

    @cached_property
    def _numbering(self) -> Numbering:
        return self._automaton.numbering()

    @cached_property
    def images(self) -> ImageTables:
        """Of all the moves."""
        return ImageTables.of(self.colouring, self._numbering)

    @cached_property
    def _prefixes(self) -> tuple[Numbers, list[NDArray[np.int32]]]:
        """Each prefix's first number; and for each permutation, [before or after it, prefix].

        That is a name for the colours of the first cells that the permutation keeps among them.
        """
        cells, boards, starts = self._automaton.prefixes(_PREFIXES * self.shards)
        names = []
        for perm in self.colouring.perms:
            kept = [cell for cell in cells if perm[cell] in cells]
            both = np.zeros((2 * len(boards), len(kept) + 1), np.uint8)
            both[:, 1:] = np.concatenate([boards[:, [perm[c] for c in kept]], boards[:, kept]])
            names.append(distinct_rows(both)[1].reshape(2, -1))
        return starts, names

    def feeders(self, shard: int) -> NDArray[np.int32]:
        """[prefix, move]: how many earlier prefixes the move may take into this shard."""
        starts, names = self._prefixes
        first, last = self._prefixes_between(np.array([shard, shard + 1]) * self.sizes.boards)
        leads = np.zeros((len(starts), len(names) + 1), bool)  # the last is for an illegal move
        for perm, (before, after) in enumerate(names):
            leads[1:, perm] = np.isin(before, after[first[0] : last[0]])
        by_move = [leads[:, np.unique(perms)].any(axis=1) for perms in self.images.perm_of.T]
        return np.stack(by_move, axis=1).cumsum(axis=0, dtype=np.int32)

    def leading(self, feeders: NDArray[np.int32], cuts: Numbers) -> NDArray[np.bool_]:
        """[cut, move]: whether the move may take a number up to the next cut into that shard."""
        first, last = self._prefixes_between(cuts)
        return np.greater(feeders[last], feeders[first])

    def _prefixes_between(self, cuts: Numbers) -> tuple[Numbers, Numbers]:
        starts, cuts = self._prefixes[0], np.minimum(cuts, self.numbers)
        return np.searchsorted(starts, cuts[:-1], "right") - 1, np.searchsorted(starts, cuts[1:])

    @cached_property
    def sources(self) -> list[list[int]]:
        """For each shard, those from which some move may lead to it."""
        cuts, numbers = np.arange(self.shards + 1) * self.sizes.boards, list(range(self.shards))
        found = (self.leading(self.feeders(shard), cuts).any(axis=1) for shard in numbers)
        return [[numbers[at] for at in np.flatnonzero(row).tolist()] for row in found]

    def memory_bytes(self, threads: int) -> int:
        tables = self.colouring.table_bytes + 24 * self.shards**2  # the sources, in a layer's tasks
        return super().memory_bytes(threads) + tables + threads * 8 * self._span

    def layer_bytes(self, odd: int, gained: int) -> int:
        """Full shards have files too, for their lists, and the last one has bits to spare."""
        each = gaps.list_bytes(self._spans, 0) + self.sizes.size // SECTION + 16
        lists = min(self.numbers // 8, 3 * gained) + self.shards * each
        return super().layer_bytes(odd, gained) + lists + self.sizes.size

    def start(self, files: ShardFiles) -> Shard:
        number, bit = divmod(self._numbering.number(self.colouring.board), self.sizes.boards)
        with files.buffers() as buffers:
            before = files.load(Shard(number), buffers.sources, buffers)
            files.load(Shard(number), buffers.own, buffers)[bit // 8] = 1 << bit % 8
            return self._save(files, Shard(number, 1), before, buffers)

    def advance(self, files: ShardFiles, task: ShardTask) -> Shard:
        distance, own, sources = task
        feeders, first = self.feeders(own.number), own.number * self.sizes.boards
        with files.buffers() as buffers:
            before = files.load(own, buffers.sources, buffers)
            np.copyto(buffers.own, before)
            bitmap = buffers.own[: self.sizes.size].view("u8")
            scratch = ImageScratch.of(self.images)
            for source in (one for one in sources if one and one.checksum):
                gained = self._list(source, buffers)
                files.load_list(source, gained.content)
                moves = self.leading(
                    feeders, gained.first + np.arange(self._spans + 1) * self._span
                )
                for span, numbers in _spans_of(gained, moves.sum(axis=1) > 0):
                    stop_if_abandoned()
                    gaps.mark(
                        self.images, scratch, numbers, moves[span].nonzero()[0], first, bitmap
                    )
            grown = Shard(own.number, int(np.bitwise_count(bitmap).sum()), distance)
            return self._save(files, grown, before, buffers) if grown.boards > own.boards else own

    def least(
        self, files: ShardFiles, newer: Shard, older: Shard, solved: Board, keep: int
    ) -> Rows:
        with files.buffers() as buffers:
            gained = self._list(newer, buffers)
            files.load_list(newer, gained.content)
            return self._numbering.least_boards((some for _, some in _spans_of(gained)), keep)

    def _list(self, shard: Shard, buffers: Buffers) -> gaps.GapList:
        room = buffers.sources[self.sizes.buffer_bytes :]
        return gaps.GapList(room, shard.number * self.sizes.boards, self._spans, self._span)

    def _save(self, files: ShardFiles, shard: Shard, before: Bitmap, buffers: Buffers) -> Shard:
        gained = self._list(shard, buffers)
        length = gaps.write_list(buffers.own.view("u8"), before.view("u8"), gained)
        return files.save(shard, buffers, gained.content[:length])


def _spans_of(
    gained: gaps.GapList, wanted: NDArray[np.bool_] | bool = True
) -> Iterator[tuple[int, Numbers]]:
    """The numbers in each wanted span that has any."""
    ends = gained.content[: 8 * gained.spans].view(np.int64)
    lengths, numbers = (
        np.diff((ends + 7) // 8, prepend=8 * gained.spans),
        np.empty(gained.span, "i8"),
    )
    for span in np.flatnonzero(wanted & (lengths > 0)).tolist():
        yield span, numbers[: gaps.read_span(gained, span, numbers)]
