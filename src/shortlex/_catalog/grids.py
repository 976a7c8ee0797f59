"""Grids, read row by row: tori and globes, which wrap round, and sliding tiles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from shortlex._catalog.rows import tiles
from shortlex._model.layout import DIRECTIONS, Layout
from shortlex._model.limits import MAX_CELLS, check_limit, check_move_count
from shortlex._model.moves import Move, Slide
from shortlex._model.perm import Perm, apply, from_cycles, identity
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition

Cycles = Iterable[Sequence[int]]


def torus(height: int, width: int) -> Definition:
    """Rk shifts row k right and Ck shifts column k down; x and y shift them all."""
    rows = _rows(height, width)
    columns = list(zip(*rows, strict=True))
    moves = {f"R{at}": [row] for at, row in enumerate(rows, 1)}
    moves |= {f"C{at}": [column] for at, column in enumerate(columns, 1)}
    return _wrapping(rows, {**moves, "x": rows, "y": columns})


def globe(cuts: int, half: int) -> Definition:
    """rk shifts row k left, and fk turns over the half from column k on, but for a middle row."""
    width = 2 * half
    rows = _rows(cuts + 1, width)

    def over(first: int, columns: int, pairs: int) -> Cycles:
        for upper, lower in zip(rows[:pairs], reversed(rows), strict=False):
            for at in range(columns):
                yield upper[(first + at) % width], lower[(first + half - 1 - at) % width]

    leftward = [row[::-1] for row in rows]
    moves: dict[str, Cycles] = {f"r{at}": [row] for at, row in enumerate(leftward)}
    moves |= {f"f{at}": over(at, half, len(rows) // 2) for at in range(width)}
    return _wrapping(rows, {**moves, "x": over(0, width, len(rows)), "y": leftward})


def slide(height: int, width: int) -> Definition:
    """Sliding tiles. A move is named for the way that the blank `x` goes, which is last."""
    layout, cells = Layout(_rows(height, width)), range(height * width)
    moves = tuple(
        Move(name[0], Slide.towards(map(layout.steps(*way).get, cells)))
        for name, way in DIRECTIONS.items()
    )
    sets = (PieceSet("", (*cells[1:], "x")),)
    return Definition("", sets, moves, blank="x", layout=layout)


def _rows(height: int, width: int) -> tuple[Perm, ...]:
    check_limit(height * width, MAX_CELLS, "cells")
    cells = identity(height * width)
    return tuple(cells[first : first + width] for first in cells[::width])


def _wrapping(rows: tuple[Perm, ...], moves: Mapping[str, Cycles]) -> Definition:
    """The puzzle with these moves, of which the last two are its rotations."""
    cells = identity(len(rows) * len(rows[0]))  # all moves share these numbers, to save memory
    check_move_count(len(moves), len(cells))
    grid = tiles({name: apply(cells, from_cycles(len(cells), moves[name])) for name in moves}, rows)
    played, rotations = grid.moves[:-2], grid.moves[-2:]
    return grid._replace(moves=played, metric="quarter", extras=rotations, rotations=rotations)
