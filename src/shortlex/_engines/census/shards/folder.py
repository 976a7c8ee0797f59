"""Whose work folder it is, and how it is cut. `shortlex-run.json` says so, and is written first.

It holds the format's version, a digest of what the puzzle means, a digest of how the boards are
numbered, and the partition. Nothing is written to a folder that is neither empty nor this run's.
"""

from __future__ import annotations

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shortlex._engines.census.shards.checkpoint import read_facts, write_facts
from shortlex._engines.census.shards.coloured import ColouredPartition
from shortlex._engines.census.shards.cosets import CosetPartition
from shortlex._engines.census.shards.partition import Partition
from shortlex._group.reach import Reach
from shortlex._model.errors import InputError, LimitError, quoted
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.files import locked
from shortlex._runtime.memory import size_text
from shortlex._runtime.store import digest
from shortlex._tables.dense.automaton import RankAutomaton
from shortlex._tables.dense.colouring import Colouring
from shortlex._tables.dense.layout import board_chain
from shortlex._tables.dense.transitions import Transitions
from shortlex._tables.meaning import census_meaning

FORMAT = 1
RUN_FILE, LOCK_FILE = "shortlex-run.json", "shortlex.lock"

_DRAFT = re.compile(r"(shortlex-run\.json|state\.json|probe)\.[0-9a-f]{16}\.part")
_HARMLESS = {LOCK_FILE, "lost+found", ".DS_Store", "Thumbs.db", "desktop.ini"}


def partition_of(puzzle: Puzzle, depth: int | None = None) -> Partition | None:
    """A chain's shards, or else a colouring's: the usual ones, or the nearest to this `depth`."""
    chain = board_chain(puzzle)
    if chain and (transitions := Transitions.build(puzzle, chain, backward=True)):
        return CosetPartition(transitions, depth)
    colouring = Colouring.of(puzzle, puzzle.pieces.solved, puzzle.pieces.mode_of)
    automaton = RankAutomaton.of(colouring) if colouring else None
    return ColouredPartition(automaton, Reach(puzzle).boards(), depth) if automaton else None


def saved_partition(folder: Path, puzzle: Puzzle, usual: Partition) -> Partition | None:
    """That of this puzzle's run in the folder; None if the folder is free. Others are refused."""
    if not folder.exists():
        return None
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, and the work folder must be a folder")
    names = sorted(set(os.listdir(folder)) - _HARMLESS)
    if RUN_FILE in names:
        return _saved(folder, puzzle, usual)
    if others := [name for name in names if not _DRAFT.fullmatch(name)]:
        raise InputError(
            f"{folder} holds {quoted(others[0])} and no {RUN_FILE}; "
            "the work folder must be new, empty or that of the same census"
        )
    return None


def _saved(folder: Path, puzzle: Puzzle, usual: Partition) -> Partition:
    saved = read_facts(folder / RUN_FILE)
    if (version := saved["format"]) != FORMAT:
        raise InputError(f"{folder} is in format {version}, and this shortlex reads {FORMAT}")
    if saved["meaning"] != digest(*census_meaning(puzzle)):
        raise InputError(
            f"{folder} holds the census of another puzzle, {quoted(saved['puzzle'])} with the "
            f"moves {quoted(' '.join(saved['moves']))}, or one from another board; "
            "choose another work folder"
        )
    partition = usual if saved["depth"] == usual.depth else partition_of(puzzle, saved["depth"])
    if not partition or partition.depth != saved["depth"] or usual.digest() != saved["numbering"]:
        raise InputError(
            f"{folder} numbers the boards differently; finish it with the shortlex that began it"
        )
    return partition


@contextmanager
def claimed(folder: Path, puzzle: Puzzle, partition: Partition) -> Iterator[OSError | None]:
    """Hold the folder for this run. The system drops the lock if the process dies.

    A folder that may only be read is not held, and gives the error that writing to it would.
    """
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = locked(folder / LOCK_FILE)
    except OSError as error:
        if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise
        yield error
        return
    if lock is None:
        raise InputError(f"{folder} is in use by a census that is still running")
    with lock:
        if saved_partition(folder, puzzle, partition) is None:
            facts = {
                "format": FORMAT,
                "puzzle": puzzle.name,
                "moves": puzzle.moves,
                "meaning": digest(*census_meaning(puzzle)),
                "numbering": partition.digest(),
                "depth": partition.depth,
            }
            write_facts(folder / RUN_FILE, facts, flushed=True)
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):
            (folder / name).unlink(missing_ok=True)
        yield None


def nearest_folder(path: Path) -> Path:
    """The folder itself, or the closest one above it that exists."""
    return next((one for one in (path, *path.parents) if one.is_dir()), path)


def free_bytes(folder: Path) -> int:
    """The room on the disk that holds this folder, or would."""
    return shutil.disk_usage(nearest_folder(folder)).free


def check_disk(folder: Path, needed: int, used: int = 0) -> None:
    """Refuse a run that takes `needed` bytes in all, of which it already holds `used`."""
    free = free_bytes(folder)
    if needed > free + used:
        raise LimitError(
            f"the census needs up to {size_text(needed)} of disk in {folder}, "
            f"which has room for {size_text(free + used)}"
        )
