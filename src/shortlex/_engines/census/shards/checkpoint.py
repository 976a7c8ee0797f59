"""How far a run has come, and which file holds each shard: `state.json`, replaced after each layer.

A layer exists once this file names it, and files that it does not need are removed. The system's
cache outlives a killed process, so only a power cut calls for flushing, which is slow. A young run
therefore flushes nothing. After `YOUNG_SECONDS` of work, each layer is on the disk before it is
named. Flushing and removing go on beside the search, in one thread.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from shortlex._engines.census.shards.files import (
    DamagedFileError,
    Shard,
    ShardFiles,
    write_work_file,
)
from shortlex._engines.census.shards.partition import Partition
from shortlex._runtime import files
from shortlex._runtime.run import Run
from shortlex._runtime.store import digest

YOUNG_SECONDS = 60.0  # our choice of how much work a power cut may cost

_SHARD_FILE = re.compile(r"[0-9]{3,}-[0-9]{6,7}\.bin(\.[0-9a-f]{16}\.part)?")


def write_facts(path: Path, facts: dict[str, Any], flushed: bool) -> None:
    """Write a JSON object with its checksum."""
    text = f"{json.dumps({**facts, 'checksum': digest(facts)})}\n"
    write_work_file(path, text.encode(), flushed=flushed)


def read_facts(path: Path) -> Any:
    """What `write_facts` wrote."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        facts = json.loads(path.read_bytes())
        if facts.pop("checksum") == digest(facts):
            return facts
    raise DamagedFileError(f"{path} is damaged")


class Checkpoint(AbstractContextManager["Checkpoint"]):
    """The state file and the shards' files of one run. Leaving it stops its thread.

    `newer` has every shard at the last distance of `counts`, and `older` at the one before.
    """

    def __init__(self, folder: Path, partition: Partition, run: Run) -> None:
        self.folder, self.shards, self._file = folder, folder / "shards", folder / "state.json"
        self.partition, self._clock, self._began = partition, run.clock, run.clock()
        self.counts, self.newer, self.older = list[int](), list[Shard](), list[Shard]()
        self._background = ThreadPoolExecutor(1)
        self._pending: list[Future[Any]] = []
        self._flushed: set[str] = set()
        self.expendable = False  # whether the saved state is sound, and dates from the run's youth

    def __exit__(self, *_: object) -> None:
        """Leave undone what has not begun; the next run tidies up."""
        self._background.shutdown(cancel_futures=True)

    @property
    def young(self) -> bool:
        """Whether the run, over all its starts, has cost too little to be worth protecting."""
        return self._clock() - self._began < YOUNG_SECONDS

    @property
    def grown(self) -> list[Shard]:
        """The shards that gained boards at the last distance."""
        return [new for new, old in zip(self.newer, self.older, strict=True) if new != old]

    def load(self) -> bool:
        """Take up the saved state, if there is one."""
        try:
            saved = read_facts(self._file)
        except FileNotFoundError:
            if any(not path.name.startswith("000-") for path in self._files()):
                raise DamagedFileError(f"{self._file} is missing") from None
            return False
        shards, most = self.partition.shards, self.partition.sizes.boards
        newer, older = ([Shard(*row) for row in saved[layer]] for layer in ("newer", "older"))
        if len(newer) != shards or max(one.boards for one in newer) > most:
            raise DamagedFileError(f"{self._file} is that of another census")
        self._began = self._clock() - saved["seconds"]
        self.counts, self.newer, self.older = saved["counts"], newer, older
        self.expendable = self.young
        return True

    def start(self, shard_files: ShardFiles) -> None:
        """Save the state at distance 0."""
        self.shards.mkdir(parents=True, exist_ok=True)
        self.newer = [Shard(number) for number in range(self.partition.shards)]
        first = self.partition.start(shard_files)
        self.save([1], [first if shard.number == first.number else shard for shard in self.newer])

    def expect(self, shard: Shard) -> None:
        """Start flushing a file that the next state will name."""
        if shard.checksum and not self.young and shard.file not in self._flushed:
            self._flushed.add(shard.file)
            self._pending.append(self._background.submit(files.flush, self.shards / shard.file))

    def save(self, counts: list[int], shards: list[Shard]) -> None:
        """Go on to the next layer, and make it the state that a later run starts from."""
        flushed = not self.young
        for shard in shards:
            self.expect(shard)
        self.wait()
        if flushed:
            files.flush_names(self.shards)
        self.counts, self.newer, self.older = counts, shards, self.newer
        state = {"counts": counts, "newer": self.newer, "older": self.older}
        write_facts(
            self._file, {"seconds": round(self._clock() - self._began, 3), **state}, flushed
        )
        self.expendable = not flushed

    def keep_only(self, shards: Iterable[Shard]) -> None:
        """Remove every other shard file. Those that a task may yet write are gone on return."""
        kept = {shard.file: shard.distance for shard in shards if shard.checksum}
        newest = max(kept.values(), default=0)
        self._flushed &= kept.keys()
        for path in self._files():
            if path.name in kept:
                continue
            if int(path.name.partition("-")[0]) > newest:
                files.remove(path)
            else:
                self._pending.append(self._background.submit(files.remove, path))

    def wait(self) -> None:
        """Return once all flushing and removing is done."""
        while self._pending:
            self._pending.pop().result()

    def holds(self, shards: Iterable[Shard]) -> bool:
        """Whether the files of these shards are still there."""
        return all((self.shards / shard.file).exists() for shard in shards if shard.checksum)

    def used_bytes(self) -> int:
        """What the shards' files take now."""
        return sum(path.stat().st_size for path in self._files())

    def discard(self) -> None:
        """Remove the run's own files, and the folders that this leaves empty."""
        self.keep_only([])
        self.wait()
        for path in (self._file, *self.folder.glob(f"{self._file.name}.{'[0-9a-f]' * 16}.part")):
            files.remove(path)
        for folder in (self.shards, self.folder):
            with suppress(OSError):
                folder.rmdir()

    def _files(self) -> list[Path]:
        names = os.listdir(self.shards) if self.shards.is_dir() else []
        return [self.shards / name for name in names if _SHARD_FILE.fullmatch(name)]
