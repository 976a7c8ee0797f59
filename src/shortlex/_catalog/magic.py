"""Magic Squares: two rows whose cells are numbered clockwise from the top left."""

from __future__ import annotations

from shortlex._model.layout import Layout
from shortlex._model.moves import Move, Turn
from shortlex._model.perm import from_cycles
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition


def magic(width: int) -> Definition:
    """A swaps the rows, B shifts both right, and C turns the middle 2x2 block clockwise."""
    cells = 2 * width
    top, bottom = tuple(range(width)), tuple(range(cells - 1, width - 1, -1))
    left, right = width // 2 - 1, width // 2
    cycles: dict[str, list[tuple[int, ...]]] = {
        "A": list(zip(top, bottom, strict=True)),
        "B": [top, bottom],
        "C": [(top[left], top[right], bottom[right], bottom[left])],
    }
    return Definition(
        name="magic" if width == 4 else f"magic:{width}",
        sets=(PieceSet("", tuple(range(1, cells + 1))),),
        moves=tuple(Move(name, Turn(from_cycles(cells, each))) for name, each in cycles.items()),
        layout=Layout(rows=(top, bottom)),
    )
