"""A board's coordinates, kept up to date from move to move.

Kociemba's solver has a transition table for each coordinate, with a row for each of its values.
Ours have too many values for that. But each is a sum with a term for each piece, as a Zobrist hash
is, so a step changes it only by the pieces that it displaces. A table holds that *delta* for each
displaced cell of each step, and for each piece that may stand there.

A delta is a vector, for up to eight coordinates at once. A turn of the cube displaces eight pieces,
so eight vector additions serve all the look-ups of a child. Its board is made only if it survives.
"""

from __future__ import annotations

from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from shortlex._model.pieces import Board
from shortlex._runtime.jit import helper
from shortlex._runtime.jit.bits import ARRAY, I64, operation
from shortlex._runtime.jit.shuffle import ROW, byte_picks, shuffle_row
from shortlex._tables.bounds.goal import GoalFacts, Numbers

Bytes = NDArray[np.uint8]

# The coordinates in a vector. The widest is a cache line, and a narrow one keeps the deltas small.
WIDTHS = (2, 4, WIDEST := 8)


class Deltas(NamedTuple):
    """What each step does to coordinates, and to a board of the pieces that they follow."""

    first: Numbers  # [step]: its first entry in `sources`; and one more, past the last
    sources: Bytes  # the cells that it takes pieces from
    vectors: Numbers  # [which vector, entry of `sources`, piece, coordinate], with a spare entry
    picks: Bytes  # [step]: how `shuffle_row` moves a board


NO_DELTAS = Deltas(
    np.zeros(0, np.int64),
    np.zeros(0, np.uint8),
    np.zeros((0,) * 4, np.int64),
    np.zeros((0, 0), np.uint8),
)


class Coordinates:
    """Those with `terms[coordinate, cell, piece]`, where the pieces have these colours.

    All the pieces that no coordinate follows get one number, which keeps the deltas in the cache.
    """

    def __init__(self, goal: GoalFacts, terms: Numbers, colours: Board) -> None:
        self._terms, self._unit = terms, np.arange(goal.cells)
        whole = _of_whole_pieces(goal, terms)
        followed = np.count_nonzero(whole, axis=(0, 1)) > 0
        _, pieces, self._numbers = np.unique(
            np.where(followed, self._unit, -1), return_index=True, return_inverse=True
        )
        pushes, displaced, blank = goal.pushes, goal.displaced.copy(), goal.question.blank
        if blank is not None and not followed[colours.index(blank)]:  # then a slide is one addition
            steps = np.arange(len(pushes))
            displaced[steps, steps // goal.puzzle.move_table.moves] = False
        steps, sources = np.nonzero(displaced)
        width = next((width for width in WIDTHS if width >= len(terms)), WIDEST)
        padded = np.zeros((-(-len(terms) // width) * width, goal.cells, len(pieces)), np.int64)
        padded[: len(terms)] = whole[:, :, pieces]
        by_cell = padded.reshape(-1, width, *padded.shape[1:]).transpose(0, 2, 3, 1).copy()
        vectors = aligned_vectors(len(by_cell), len(sources) + 1, len(pieces), width)
        np.subtract(by_cell[:, pushes[steps, sources]], by_cell[:, sources], out=vectors[:, :-1])
        first = np.searchsorted(steps, np.arange(len(pushes) + 1))
        self.deltas = Deltas(first, sources.astype(np.uint8), vectors, byte_picks(pushes.argsort()))

    def root(self, pieces: Numbers) -> tuple[Bytes, Numbers]:
        """The board and the coordinates of a node whose cells hold these pieces."""
        board = np.zeros(-(-len(pieces) // ROW) * ROW, np.uint8)
        coordinates = np.zeros(self.deltas.vectors[:, 0, 0].size, np.int64)
        board[: len(pieces)] = self._numbers[pieces]
        coordinates[: len(self._terms)] = self._terms[:, self._unit, pieces].sum(axis=1)
        return board, coordinates


def aligned_vectors(*shape: int) -> Numbers:
    """An empty array, with no vector in two cache lines."""
    spare = np.empty(prod(shape) + WIDEST, np.int64)
    return spare[-spare.ctypes.data // 8 % WIDEST :][: prod(shape)].reshape(shape)


def _of_whole_pieces(goal: GoalFacts, terms: Numbers) -> Numbers:
    """Terms with which any one cell of a twisting piece stands for all its cells."""
    unit, twist = np.arange(goal.cells), np.array(goal.twist)
    whole, twisted, more = terms.copy(), twist, twist != unit
    while more.any():
        whole += terms[:, twisted][:, :, twisted] * more
        twisted = twist[twisted]
        more &= twisted != unit
    return whole


@operation(types.void, ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, *[types.int64] * 3)
def _add_deltas(
    builder: Any,
    old: Any,
    new: Any,
    board: Any,
    sources: Any,
    deltas: Any,
    n: Any,
    row: Any,
    w: Any,
) -> None:
    """`new = old + sum(deltas[i * row + board[sources[i]]] for i in range(n))`, in width `w`."""
    for width in WIDTHS:
        with builder.if_then(builder.icmp_signed("==", w, I64(width))):
            cast = partial(builder.bitcast, typ=ir.VectorType(I64, width).as_pointer())
            total = cgutils.alloca_once_value(builder, builder.load(cast(old), align=8))
            with cgutils.for_range(builder, n) as loop:
                cell = builder.zext(builder.load(builder.gep(sources, [loop.index])), I64)
                piece = builder.zext(builder.load(builder.gep(board, [cell])), I64)
                place = builder.add(builder.mul(loop.index, row), piece)
                delta = builder.load(builder.gep(cast(deltas), [place]), align=8)
                builder.store(builder.add(builder.load(total), delta), total)
            builder.store(builder.load(total), cast(new), align=8)


@helper
def step_coordinates(
    deltas: Deltas, vector: Any, step: Any, board: Bytes, old: Numbers, new: Numbers
) -> None:
    """Write one vector of the coordinates after a step from this board."""
    first, (_, _, pieces, width) = np.uint64(deltas.first[step]), deltas.vectors.shape
    count, sources = deltas.first[step + np.uint32(1)] - np.int64(first), deltas.sources[first:]
    _add_deltas(old, new, board, sources, deltas.vectors[vector, first], count, pieces, width)


@helper
def step_board(deltas: Deltas, step: Any, old: Bytes, new: Bytes) -> None:
    """Write the board after a step."""
    shuffle_row(old, deltas.picks[step], new, len(new))
