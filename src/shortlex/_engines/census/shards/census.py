"""The search in a work folder. A layer is a list of tasks, one for each shard that can gain.

A shard can gain only from a source that grew in the last layer, since it already has the rest.
Who does the tasks, threads or a cluster, is all that varies.
"""

from __future__ import annotations

import errno
import os
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from shortlex._engines.census.shards.checkpoint import Checkpoint
from shortlex._engines.census.shards.cluster import Cluster
from shortlex._engines.census.shards.files import DamagedFileError, Shard
from shortlex._engines.census.shards.folder import (
    check_disk,
    claimed,
    partition_of,
    saved_partition,
)
from shortlex._engines.census.shards.partition import ShardTask
from shortlex._model.errors import InputError, LimitError, counted, quoted
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.files import FilePath, flush
from shortlex._runtime.memory import size_text
from shortlex._runtime.run import Run
from shortlex._tables.dense.search import Gains, LayerSearch, Rows
from shortlex._tables.least import LeastRows
from shortlex._tables.outcomes import Counting, Layers

_RECOUNT = "earlier"  # the folder of a second run, inside that of the first


@contextmanager
def work_folder(
    puzzle: Puzzle, run: Run, work_dir: FilePath, client: Any, max_length: int | None
) -> Iterator[ShardSearch]:
    """Hold `work_dir` for a census, new or begun. A Dask `client`'s workers do the tasks."""
    if not os.fspath(work_dir):
        raise InputError("the work folder's name is empty")
    folder, usual = Path(os.path.abspath(work_dir)), partition_of(puzzle)
    if usual is None:
        raise InputError(
            f"{quoted(puzzle.name)} cannot be counted in a work folder: shards need from 2 to "
            "2^62 boards, moves without conditions and, where labels repeat, at most 256 cells and "
            "about 16 labels in an orbit; run the census without a work folder"
        )
    with explained(folder):
        if (partition := saved_partition(folder, puzzle, usual)) is None:
            partition = usual
            check_disk(folder, partition.disk_bytes([1], max_length))
        if partition.shards > (most := partition.most_shards):
            raise LimitError(f"the census needs {partition.shards:,} shards, over {most:,}")
        run.threads = run.threads_that_fit(partition.memory_bytes, "a census in a work folder")
        claim = claimed(folder, puzzle, partition)
        with claim as refusal, Checkpoint(folder, partition, run) as checkpoint:
            yield ShardSearch(puzzle, run, client, checkpoint, refusal)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn trouble with the folder into the library's errors."""
    try:
        yield
    except DamagedFileError as error:
        raise InputError(f"{error}; put a sound copy back, or start in a new folder") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise LimitError(
                f"no more can be written to {folder} ({error.strerror}); "
                "make room, and the same census resumes"
            ) from None
        if error.errno is None or isinstance(error, ConnectionError):
            raise  # not from the disk
        raise InputError(f"cannot use {error.filename or folder}: {error.strerror}") from None


class ShardSearch(LayerSearch):
    """The search in a folder that is ours. Where it may only be read, writing raises `refusal`."""

    def __init__(
        self, puzzle: Puzzle, run: Run, client: Any, saved: Checkpoint, refusal: OSError | None
    ) -> None:
        self._puzzle, self._client, self._saved, self._refusal = puzzle, client, saved, refusal
        self._partition = partition = saved.partition
        super().__init__(1, partition.total or partition.numbers, bool(partition.total), run)
        self._files = partition.files(saved.shards)
        self._do: Any = partial(run.map, partial(partition.advance, self._files))

    def resumed(self, max_length: int | None) -> Counting:
        """The layers up to `max_length`. What an earlier run has counted is not counted again."""
        try:
            yield from self._from_checkpoint(max_length)
        except DamagedFileError as error:
            if not self._saved.expendable:
                raise
            self._run.note(f"{error}; the run is young, so it starts again")
            self._saved.discard()
            yield from self._from_checkpoint(max_length)

    def _from_checkpoint(self, max_length: int | None) -> Counting:
        saved, solved = self._saved, self._puzzle.pieces.solved
        if saved.load():
            self._run.note(f"resuming at distance {len(saved.counts) - 1} in {saved.folder}")
        else:
            self._need_to_write()
            saved.start(self._files)
        self.counts = list(saved.counts[: None if max_length is None else max_length + 1])
        is_complete = sum(self.counts) == self.total
        yield Layers(self.counts, is_complete, partial(self._least_boards, solved))
        if not self._refusal:
            Checkpoint(saved.folder / _RECOUNT, self._partition, self._run).discard()
        if not is_complete and self.depth != max_length:
            self._need_to_write()
            self._mend()
            self._prepare(max_length)
            yield from self.census(solved, max_length)
        if not self._refusal:
            saved.keep_only(saved.newer + saved.older)
            saved.wait()

    def _need_to_write(self) -> None:
        if self._refusal:
            raise self._refusal

    def _mend(self) -> None:
        """Compute damaged shards again, before the layer that they came from is removed."""
        saved, run = self._saved, self._run
        grown = saved.grown if self.depth and saved.holds(saved.older) else []
        for shard, is_sound in zip(grown, run.map(self._files.is_sound, grown), strict=True):
            run.check()
            if not is_sound:
                run.note(f"{shard.file} was damaged, and is computed again")
                sources = self._sources(shard.number, dict(enumerate(saved.older)))
                task = ShardTask(shard.distance, saved.older[shard.number], sources)
                flush(saved.shards / self._partition.advance(self._files, task).file)

    def _prepare(self, max_length: int | None) -> None:
        partition, saved = self._partition, self._saved
        needed = partition.disk_bytes(self.counts, max_length)
        check_disk(saved.folder, needed, saved.used_bytes())
        self._run.note(
            f"{counted(self.total, 'board')} in {counted(partition.shards, 'shard')} of "
            f"{size_text(partition.sizes.size)}: up to {size_text(needed)} of disk in "
            f"{saved.folder}"
        )
        if self._client is not None:
            self._do = Cluster(self._client, self._puzzle, saved, self._run).do

    def _next_layer(self) -> Gains:
        saved, began, distance = self._saved, self._run.clock(), self.depth + 1
        saved.keep_only(shards := list(saved.newer))
        with closing(self._do(self._tasks())) as results:
            for shard in results:
                saved.expect(shard)
                yield shard.boards - shards[shard.number].boards
                shards[shard.number] = shard
        if found := sum(shard.boards for shard in shards) - sum(self.counts):
            saved.save([*self.counts, found], shards)
            seconds = self._run.clock() - began
            self._run.note(f"distance {distance}: {counted(found, 'board')} in {seconds:.2f} s")

    def _tasks(self) -> list[ShardTask]:
        """Layers go to and fro, so that each starts with the files that were written last."""
        grown, tasks = {shard.number: shard for shard in self._saved.grown}, []
        for number in self._partition.order[:: -1 if self.depth % 2 else 1]:
            own, sources = self._saved.newer[number], self._sources(number, grown)
            if own.boards < self._partition.sizes.boards and any(sources):
                tasks.append(ShardTask(self.depth + 1, own, sources))
        return tasks

    def _sources(self, number: int, shards: dict[int, Shard]) -> tuple[Shard | None, ...]:
        return tuple(map(shards.get, self._partition.sources[number]))

    def _least_boards(self, solved: Board, keep: int) -> Rows:
        """From the last layer's files or, where they are gone, from a second run beside this."""
        saved, least = self._saved, LeastRows(keep, len(solved), np.uint16)

        def least_of(shard: Shard) -> Rows:
            older = saved.older[shard.number]
            return self._partition.least(self._files, shard, older, solved, keep)

        if self.counts == saved.counts:
            with suppress(DamagedFileError):
                for rows in self._run.map(least_of, saved.grown):
                    least.add(rows.astype(np.uint16))
                    self._run.check()
                return least.rows()
        self._need_to_write()
        self._run.note(
            f"the boards at distance {self.depth} are no longer kept; finding them again"
        )
        self._files.spare.clear()
        with Checkpoint(saved.folder / _RECOUNT, self._partition, self._run) as second:
            try:
                again = ShardSearch(self._puzzle, self._run, self._client, second, None)
                deque(again.resumed(self.depth), 0)
                return again._least_boards(solved, keep)
            finally:
                second.discard()
