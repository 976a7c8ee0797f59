"""Pancake stacks. The first cell is the top, and Fk flips the first k pancakes as one."""

from __future__ import annotations

from shortlex._model.layout import Layout
from shortlex._model.moves import Move, Turn
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition


def pancake(count: int) -> Definition:
    """F2 to FN reverse the top of the stack."""
    return Definition(
        name=f"pancake:{count}",
        sets=(PieceSet("", tuple(range(1, count + 1))),),
        moves=_flips(count, sides=1),
        layout=Layout(rows=(tuple(range(count)),)),
    )


def burnt_pancake(count: int) -> Definition:
    """Each pancake is two cells, its upper and lower side, so reversing cells turns it over."""
    return Definition(
        name=f"burnt-pancake:{count}",
        sets=(PieceSet("pancakes", tuple(range(1, count + 1)), twists=2),),
        moves=_flips(count, sides=2),
        layout=Layout(rows=(tuple(range(0, 2 * count, 2)),)),
    )


def _flips(count: int, sides: int) -> tuple[Move, ...]:
    cells = tuple(range(count * sides))
    return tuple(
        Move(f"F{top}", Turn(cells[: top * sides][::-1] + cells[top * sides :]))
        for top in range(1, count + 1)
        if top * sides > 1
    )
