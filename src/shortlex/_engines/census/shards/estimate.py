"""What a census would take, from a short sample.

Memory and disk are worked out. Time is a forecast: the first layers are really counted, their
branching and its slowing are carried on until the space is full, and those layers are priced by
timing the search's own kernel on a made-up bitmap, and the disk on a made-up file.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from itertools import accumulate
from math import exp, expm1, log, log1p, sqrt
from operator import mul
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from timeit import Timer
from typing import NamedTuple

import numpy as np

from shortlex._engines.census.layered import ball_round
from shortlex._engines.census.shards import gaps
from shortlex._engines.census.shards.census import explained
from shortlex._engines.census.shards.checkpoint import YOUNG_SECONDS
from shortlex._engines.census.shards.coloured import ColouredPartition
from shortlex._engines.census.shards.cosets import CosetPartition
from shortlex._engines.census.shards.folder import free_bytes, nearest_folder, partition_of
from shortlex._engines.census.shards.partition import Partition
from shortlex._group.reach import Reach
from shortlex._model.puzzle import Puzzle
from shortlex._runtime import memory as ram
from shortlex._runtime.run import Run
from shortlex._tables.dense.images import ImageScratch
from shortlex._tables.dense.layout import PADDING
from shortlex._tables.dense.sweep import sweep_shard
from shortlex._tables.packed.sizes import key_shape, least_capacity, table_bytes

_TASK = "sampling"
_SAMPLE_BOARDS, _SAMPLE_BYTES, _FLUSH_BYTES = 300_000, 2**23, 2**26  # each takes under a second
_FRONTIER_GAP = 37  # an estimate: a thick layer has one number in so many
_SHARED_MARKS = 3  # an estimate: finding the frontier and marking on threads, over marking alone
_WITH_FILES = 3  # a task with its files, over its sweep alone, as measured on `magic:6`
_SLOWEST = 0.25  # of the last measured rate of branching; it suits the published tables
_MOST_LAYERS, _MOST_BOARDS = 5_000, 1e250  # limits on the forecast, which floats must hold


class Cost(NamedTuple):
    """The peak resident size and disk space in bytes, and the time."""

    memory: int
    disk: int
    seconds: float


class Estimate(NamedTuple):
    """None stands for unknown, and for a way of counting that the puzzle does not allow."""

    boards: int | None  # in the whole space
    distance: int | None  # a guess at the last one counted
    in_memory: Cost | None
    on_disk: Cost | None
    memory_limit: int
    disk_free: int


def estimate(
    puzzle: Puzzle, run: Run, work_dir: str | os.PathLike[str] | None, max_length: int | None
) -> Estimate:
    """Both ways of counting on `run.threads`; the disk is that of `work_dir`, if there is one."""
    folder = nearest_folder(Path(os.path.abspath(work_dir or gettempdir())))
    partition, base = partition_of(puzzle), ram.in_use() + ram.compiler_bytes()
    counts, complete, per_board = _first_layers(puzzle, run, max_length)
    boards = sum(counts) if complete else Reach(puzzle).boards()
    limits = ram.cap(run.memory), free_bytes(folder)
    layers = forecast(counts, min(boards or _MOST_BOARDS, _MOST_BOARDS), max_length)
    met = sum(layers)
    if len(layers) > _MOST_LAYERS or met > _MOST_BOARDS / 2:
        return Estimate(boards, None, None, None, *limits)
    limbs = key_shape(puzzle.cells, puzzle.pieces.colours)[2]
    size = table_bytes(least_capacity(round(met)), limbs, run.threads)
    if max_length is not None or not boards:  # the table grows by steps, each beside the last
        size *= 2
    in_memory, on_disk = Cost(base + size, 0, met * per_board), None
    if isinstance(partition, CosetPartition):
        size, is_dense = partition.transitions.layout.search_bytes, True
        seconds, work = _sweeping(partition, layers, run)
    elif isinstance(partition, ColouredPartition):
        size, is_dense = partition.colouring.search_bytes, partition.colouring.is_dense(boards)
        seconds, work = _marking(partition, layers, run)
    if partition and is_dense and (max_length is None or base + size <= limits[0]):
        in_memory = Cost(base + size, 0, seconds / run.threads)
    if partition and partition.shards <= partition.most_shards:
        memory, disk = partition.memory_bytes(run.threads), partition.disk_bytes([1], max_length)
        on_disk = Cost(base + memory, disk, _on_disk(partition, layers, work, folder, run))
    return Estimate(boards, len(layers) - 1, in_memory, on_disk, *limits)


def _first_layers(
    puzzle: Puzzle, run: Run, max_length: int | None
) -> tuple[list[int], bool, float]:
    """Some real counts, whether they are all, and the seconds for each packed board."""
    run.need(0, "an estimate", compiled=True)
    ball, seconds = ball_round(puzzle, [puzzle.pieces.solved], run)[0], 0.0
    with run.task(_TASK):
        while not ball.complete and ball.radius not in (max_length, _MOST_LAYERS):
            began = run.clock()
            if ball.size + ball.next_count > _SAMPLE_BOARDS or ball.grow(run, _TASK):
                break
            seconds += (run.clock() - began) * (ball.radius > 1)  # the first loads the kernels
    return ball.counts, ball.complete, seconds / ball.size


def forecast(counts: list[int], space: float, max_length: int | None) -> list[float]:
    """The counts carried on. Ever more boards are drawn at random, and some were drawn before.

    >>> layers = forecast([1, 10, 100], 10**6, None)
    >>> round(layers[3], -1), len(layers), round(sum(layers))
    (1000.0, 9, 1000000)
    """
    layers = list(map(float, counts))
    if sum(counts) >= space:
        return layers
    draws, unseen = [], space
    for count in counts:
        draws.append(-space * log1p(-count / unseen))
        unseen -= count
    rate, slowing = _branching(draws)
    drawn, slowest = draws[-1], _SLOWEST * rate
    while unseen >= 1 and len(layers) - 1 not in (max_length, _MOST_LAYERS):
        rate = max(rate - slowing, slowest)
        drawn *= exp(rate)
        layers.append(unseen * -expm1(-drawn / space))
        unseen -= layers[-1]
    return layers


def _branching(draws: list[float]) -> tuple[float, float]:
    """The logarithm of the last branching factor, and how much it falls with each layer.

    Even spans are used where there is room, since many puzzles grow in pairs of layers.
    """
    span = 1 if len(draws) < 8 else 2 * min(3, (len(draws) - 2) // 6)
    if len(draws) < 2 * span + 2:  # the first step is unlike the rest: no move is wasted
        return max(0.0, log(draws[-1] / draws[-2:][0])), 0.0
    early, middle, late = map(log, draws[-1 - 2 * span :: span])
    slowing = max(0.0, 2 * middle - early - late) / span**2
    return max(0.0, (late - middle) / span - slowing * (span - 1) / 2), slowing


def _touched(boards: float, bins: int) -> float:
    """The share of the bins that this many scattered boards fall in."""
    return 1 - exp(-boards / bins)


def _sweeping(partition: CosetPartition, layers: list[float], run: Run) -> tuple[float, float]:
    """One thread's seconds in memory, which skips idle cosets, and on disk, which skips shards."""
    transitions = partition.transitions
    moves = partition.moves
    layout = partition.transitions.layout
    cosets = range(min(partition.cosets, max(1, _SAMPLE_BYTES // layout.coset_bytes)))
    own, source = np.ones((2, len(cosets) * layout.coset_bytes + PADDING), np.uint8)
    sample = _best_time(lambda: sweep_shard(transitions, cosets, own, source, [0] * moves), run)
    sweep = sample * layout.cosets / len(cosets)
    busy = sum(
        sqrt(_touched(n, layout.cosets) * _touched(n * moves, layout.cosets)) for n in layers
    )
    tasks = sum(_touched(count * moves, partition.shards) for count in layers[:-1])
    return sweep * busy, sweep * tasks * _WITH_FILES


def _marking(partition: ColouredPartition, layers: list[float], run: Run) -> tuple[float, float]:
    """The same for a colouring. On disk, a board is moved once for each shard that it may reach."""
    images, middle, moves = partition.images, partition.numbers // 2, np.arange(partition.moves)
    numbers = np.arange(middle, min(partition.numbers, middle + _SAMPLE_BYTES), _FRONTIER_GAP)
    bitmap = np.zeros(_SAMPLE_BYTES // 8, np.uint64)
    sample = _best_time(
        lambda: gaps.mark(images, ImageScratch.of(images), numbers, moves, middle, bitmap), run
    )
    seconds = sum(layers) * _SHARED_MARKS * sample / len(numbers)
    cuts = np.linspace(0, partition.numbers, 2**12).astype(np.int64)
    share = float(partition.leading(partition.feeders(partition.shards // 2), cuts).mean())
    return seconds, seconds * max(1, share * partition.shards)


def _best_time(work: Callable[[], object], run: Run) -> float:
    """The first try may load a kernel, and any may be disturbed."""
    return min(Timer(work, timer=run.clock).repeat(repeat=3, number=1))


def _on_disk(
    partition: Partition, layers: list[float], work: float, folder: Path, run: Run
) -> float:
    """A run takes as long as the slower of its tasks and its traffic with the disk."""
    work /= min(run.threads, partition.shards)
    odd = (int(min(seen, partition.numbers - seen)) for seen in accumulate(layers))
    sizes = list(map(partition.layer_bytes, odd, map(int, layers)))
    cached = ram.cap(None) / ram.DEFAULT_SHARE / 2  # larger layers are read from the disk as well
    passes = (1 + partition.moves if size > cached else work > YOUNG_SECONDS for size in sizes)
    with explained(folder), TemporaryFile(dir=folder) as file:
        block, began = os.urandom(2**20), run.clock()
        file.writelines([block] * (_FLUSH_BYTES // len(block)))
        file.flush()
        os.fsync(file.fileno())
        return max(work, sum(map(mul, passes, sizes)) * (run.clock() - began) / _FLUSH_BYTES)
