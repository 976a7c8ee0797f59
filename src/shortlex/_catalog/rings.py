"""Rings: L and R shift every piece one cell, and X reverses the first few."""

from __future__ import annotations

from shortlex._model.layout import Layout
from shortlex._model.moves import Move, Turn
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition


def lrx(size: int) -> Definition:
    """X swaps the first two cells."""
    return _ring("lrx", size, window=2)


def topspin(size: int) -> Definition:
    """X reverses the first four cells."""
    return _ring("topspin", size, window=4)


def _ring(family: str, size: int, window: int) -> Definition:
    cells = tuple(range(size))
    moves = {
        "L": cells[1:] + cells[:1],
        "R": cells[-1:] + cells[:-1],
        "X": cells[:window][::-1] + cells[window:],
    }
    return Definition(
        name=f"{family}:{size}",
        sets=(PieceSet("", tuple(range(1, size + 1))),),
        moves=tuple(Move(name, Turn(perm)) for name, perm in moves.items()),
        layout=Layout(rows=(cells,)),
    )
