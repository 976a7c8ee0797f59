"""The census of any puzzle, from a ball round the solved board."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shortlex._model.modes import ModeReader
from shortlex._model.move_table import MoveTable
from shortlex._model.moves import Turn
from shortlex._model.perm import apply
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.memory import size_text
from shortlex._runtime.run import Run
from shortlex._tables.least import LeastRows
from shortlex._tables.outcomes import Counting, Layers
from shortlex._tables.packed.ball import SCAN_LIMBS, Ball, successors
from shortlex._tables.packed.packing import Keys, PackedMoves, Packing

TASK = "census"


def ball_round(
    puzzle: Puzzle, boards: Sequence[Board], run: Run, total: int | None = None
) -> tuple[Ball, Packing]:
    """The ball of radius 0 round these boards, and how it packs them."""
    packing = Packing.of(puzzle.cells, puzzle.pieces.colours)
    packed = PackedMoves.of(puzzle.move_table, packing, puzzle.pieces.mode_of, run)
    return Ball(packed, packing.pack(boards), total), packing


def layered_census(
    puzzle: Puzzle, run: Run, max_length: int | None, total: int | None = None
) -> Counting:
    """The layers up to `max_length`. Room is kept for `total` boards, if that is given."""
    ball, packing = ball_round(puzzle, [puzzle.pieces.solved], run, total)
    for _ in _growing(ball, max_length, run):
        least = partial(_least, partial(ball.layer, ball.radius), packing, run)
        yield Layers(ball.counts, ball.complete, least)


def class_census(puzzle: Puzzle, run: Run, max_length: int | None) -> Counting:
    """The same up to rotation, from every rotation of the solved board.

    All boards are kept. Each class is counted at its nearest board, the least of those.
    """
    seeds = [apply(puzzle.pieces.solved, rotation) for rotation in puzzle.rotations]
    ball, packing = ball_round(puzzle, seeds, run)
    turns = MoveTable(map(Turn, puzzle.rotations), puzzle.cells)
    rotations, counts = PackedMoves.of(turns, packing, ModeReader(), run), list[int]()
    for _ in _growing(ball, max_length, run):
        firsts = partial(_firsts, ball, ball.radius, rotations, run)
        # Moves that differ with the way up can leave a layer without a new class.
        if not ball.complete and (found := sum(map(len, firsts()))):
            counts = [*counts, *[0] * (ball.radius - len(counts)), found]
            least = partial(_least, firsts, packing, run)
        yield Layers(counts, ball.complete, least)


def _growing(ball: Ball, max_length: int | None, run: Run) -> Iterator[None]:
    """Yield at first, and whenever the ball has grown."""
    with run.task(TASK):
        yield
        while not ball.complete and ball.radius != max_length:
            if lacking := ball.grow(run, TASK):
                what = f"distance {ball.radius + 1} of the census"
                run.need(lacking, what, f"; a maximum length of {ball.radius} fits")
            yield
    run.note(f"{ball.size:,} boards in a hash table of {size_text(ball.bytes)}")


def _firsts(ball: Ball, distance: int, rotations: PackedMoves, run: Run) -> Iterator[Keys]:
    """The boards of a layer that no rotation makes nearer, or as near and less."""
    ways = rotations.after.size
    for some in ball.layer(distance):
        for keys in np.array_split(some, 1 + some.size * ways // SCAN_LIMBS):
            run.check()
            turned, own = successors(rotations, keys)[0], np.repeat(keys, ways, axis=0)
            at = np.arange(len(own)), (turned != own).argmax(axis=1)
            distances = ball.distances(turned)
            beaten = (distances >= 0) & (distances < distance + (turned[at] < own[at]))
            yield keys[~beaten.reshape(-1, ways).any(axis=1)]


def _least(
    layer: Callable[[], Iterable[Keys]], packing: Packing, run: Run, keep: int
) -> NDArray[np.uint16]:
    least = LeastRows(keep, packing.limbs, np.uint64)
    for keys in layer():
        run.check()
        least.add(keys)
    return packing.colours(least.rows())
