"""The shards' tasks on Dask workers, which share the work folder.

Only tasks and their small results pass through Dask; the bitmaps stay on the shared storage. Dask
schedules the tasks and redoes those of a lost worker, which is harmless because a task is pure.
"""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from operator import call
from pathlib import Path
from threading import Lock
from time import sleep
from typing import Any, NamedTuple

from shortlex._engines.census.shards.checkpoint import Checkpoint
from shortlex._engines.census.shards.files import Shard
from shortlex._engines.census.shards.folder import partition_of
from shortlex._engines.census.shards.partition import ShardTask
from shortlex._model.errors import InputError
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.cluster import await_workers, check_version, cluster_errors, version
from shortlex._runtime.run import Run

_MOST_BYTES, _LEAST_BYTES = 2**27, 2**24  # of bitmaps in a batch: estimates, against Dask's cost
_BATCHES_PER_THREAD = 2  # that Dask hands out ahead
_POLL_SECONDS = 0.01
_HINT = "the same census resumes"


class _WorkerSetup(NamedTuple):
    """What a worker needs to set itself up."""

    version: str
    numbering: str
    puzzle: bytes  # pickled
    depth: int
    folder: str


class Cluster:
    """A client's workers, checked and ready for one run's tasks."""

    def __init__(self, client: Any, puzzle: Puzzle, checkpoint: Checkpoint, run: Run) -> None:
        partition, folder = checkpoint.partition, checkpoint.shards
        if not all(hasattr(client, method) for method in ("map", "nthreads", "run")):
            raise InputError("the client must be a dask.distributed.Client")
        self._client, self._partition, self._run = client, partition, run
        digest, pickled = partition.digest(), pickle.dumps(puzzle)
        self._setup = _WorkerSetup(version(), digest, pickled, partition.depth, str(folder))
        with cluster_errors(client, _HINT):
            await_workers(client, run)
            self._check_folder(folder.parent / f"probe.{os.urandom(8).hex()}.part")

    def do(self, tasks: list[ShardTask]) -> Iterator[Shard]:
        """The tasks' results."""
        with cluster_errors(self._client, _HINT):
            threads = max(1, sum(self._client.nthreads().values()))
            batches = tapered(tasks, threads, self._partition.sizes.size)
            # Not tuples or lists, which Dask would search for its own keys.
            calls = [partial(_do_batch, self._setup, batch) for batch in batches]
            futures = self._client.map(call, calls, key="shortlex-shards", pure=False)
            try:
                for future in futures:
                    yield from self._result(future)
            except BaseException:
                if self._client.status == "running":
                    self._client.cancel(futures)
                raise

    def _result(self, future: Any) -> list[Shard]:
        """Not `result(timeout)`: one that expires during a transfer cancels later transfers."""
        while not future.done():
            self._run.check()
            sleep(_POLL_SECONDS)
        return list(future.result())

    def _check_folder(self, probe: Path) -> None:
        def inspect(path: str) -> bool:
            return os.path.exists(path) and os.access(os.path.dirname(path), os.W_OK)

        probe.touch()
        try:
            reports = self._client.run(inspect, str(probe), on_error="ignore")
        finally:
            probe.unlink()
        for worker, sees_folder in reports.items():
            if not sees_folder:
                raise InputError(
                    f"worker {worker} cannot see or write to {probe.parent}; the work folder "
                    "must be on storage that all the workers share, under the same path"
                )


def tapered(tasks: list[ShardTask], threads: int, shard_bytes: int) -> Iterator[list[ShardTask]]:
    """Large batches first, so that there are few; small ones last, so that all end together."""
    at, ahead = 0, threads * _BATCHES_PER_THREAD
    least = min(_LEAST_BYTES // shard_bytes, len(tasks) // ahead)
    while at < len(tasks):
        size = max(1, least, min((len(tasks) - at) // ahead, _MOST_BYTES // shard_bytes))
        yield tasks[at : at + size]
        at += size


_setting_up = Lock()


def _do_batch(setup: _WorkerSetup, tasks: list[ShardTask]) -> list[Shard]:
    with _setting_up:
        advance = _set_up(setup)
    return list(map(advance, tasks))


@lru_cache(maxsize=1)
def _set_up(setup: _WorkerSetup) -> Callable[[ShardTask], Shard]:
    """Once, in each worker. The checks are made again here, for those that join later."""
    check_version("a worker", version(), setup.version)
    partition = partition_of(pickle.loads(setup.puzzle), setup.depth)
    if partition is None or (partition.digest(), partition.depth) != (setup.numbering, setup.depth):
        raise InputError("a worker numbers the boards differently; it needs the same shortlex")
    if not os.path.isdir(setup.folder):
        raise InputError(f"a worker cannot see {setup.folder}")
    return partial(partition.advance, partition.files(Path(setup.folder)))
