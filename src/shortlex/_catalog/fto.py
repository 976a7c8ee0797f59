"""The face-turning octahedron, as 72 stickers that are labelled by their faces.

The solid is |x| + |y| + |z| = 9, which gives the middle of every sticker whole coordinates. A face
is named by its signs, and has nine stickers: (7, 1, 1) lies at a corner, (4, 4, 1) on an edge, and
(5, 2, 2) is one of three centres. A move turns all that lies within a third of the way to the
opposite face. The picture is two squares: the view from the front corner, and from the back one.
"""

from __future__ import annotations

from itertools import permutations
from operator import mul

from shortlex._catalog import solids
from shortlex._catalog.solids import Face, Patch, Point, Solid, Sticker, Vector
from shortlex._model.puzzle import Definition

_FACES = {
    "U": Face((1, 1, 1), solids.WHITE),
    "F": Face((-1, -1, 1), solids.GREEN),
    "R": Face((1, -1, 1), solids.RED),
    "L": Face((-1, 1, 1), "#8a2be2"),
    "D": Face((-1, -1, -1), solids.YELLOW),
    "B": Face((1, 1, -1), solids.BLUE),
    "BR": Face((1, -1, -1), "#9aa0a6"),
    "BL": Face((-1, 1, -1), solids.ORANGE),
}
_MIDDLES = sorted({at for kind in ((7, 1, 1), (4, 4, 1), (5, 2, 2)) for at in permutations(kind)})
_CUT = 3  # the height of a face is 9, and that of the opposite one -9
_BACK = 19  # how far the view from the back lies to the right, where a square is 18 wide


def fto() -> Definition:
    """No piece stays put, so the moves can also bring the whole puzzle into 12 positions."""
    stickers = [Sticker(face, _signed(face, at)) for face in _FACES for at in _MIDDLES]
    solid = Solid(_FACES, stickers)
    moves = solid.moves({face: [face] for face in _FACES}, 3, _CUT)
    rotations = solid.moves({f"{face}v": [face] for face in _FACES}, 3)
    return solid.definition(moves, rotations, _patch, None)


def _signed(face: str, point: Vector) -> Vector:
    return tuple(map(mul, _FACES[face].normal, point))


def _patch(sticker: Sticker) -> Patch:
    """As text a face is a row. A centre's triangle points the other way from the rest."""
    face, middle = sticker.face, tuple(abs(round(at)) for at in sticker.middle)
    way = -1 if 5 in middle else 1

    def drawn(step: Vector) -> Point:
        x, y, _ = _signed(face, tuple(at + way * by for at, by in zip(middle, step, strict=True)))
        return (x - y if _FACES[face].normal[2] > 0 else _BACK + y - x), -x - y

    corners = map(drawn, ((2, -1, -1), (-1, 2, -1), (-1, -1, 2)))
    return _MIDDLES.index(middle), list(_FACES).index(face), corners
