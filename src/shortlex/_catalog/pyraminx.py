"""The Pyraminx as the WCA holds it: face D is down, face F in front, and a move turns a corner.

A tip turns freely and changes nothing else, so it counts as part of the corner beneath it.
"""

from __future__ import annotations

from math import sqrt

from shortlex._catalog import solids
from shortlex._catalog.solids import Face, Patch, Point, Solid, Sticker
from shortlex._model.moves import Move, Turn
from shortlex._model.notation import Notation
from shortlex._model.perm import identity
from shortlex._model.puzzle import Definition

_FACES = {
    "F": Face((0, 1, sqrt(8)), solids.GREEN),
    "L": Face((-sqrt(6), 1, -sqrt(2)), solids.RED),
    "R": Face((sqrt(6), 1, -sqrt(2)), solids.BLUE),
    "D": Face((0, -3, 0), solids.YELLOW),
}
_CORNERS = {"U": "FLR", "L": "DFL", "R": "DFR", "B": "DLR"}
_NET = {  # each face's corners on a grid of half tiles by rows, and its shift as text
    "F": ({"U": (6, 0), "L": (3, 3), "R": (9, 3)}, (-1, -1)),
    "L": ({"B": (0, 0), "U": (6, 0), "L": (3, 3)}, (-2, 0)),
    "R": ({"U": (6, 0), "B": (12, 0), "R": (9, 3)}, (0, 0)),
    "D": ({"L": (3, 3), "R": (9, 3), "B": (6, 6)}, (-1, 0)),
}
_TILE = 1.5  # the side of a small triangle in a picture
_SHRINK = 0.95  # of each face, which leaves gaps between them


def pyraminx() -> Definition:
    """Four corners that only twist, and six edges."""
    sets = {"corners": list(_CORNERS.values()), "edges": ["FL", "FR", "LR", "DF", "DL", "DR"]}
    solid = Solid.of_pieces(_FACES, sets)
    rotations = solid.moves({f"{name}v": at for name, at in _CORNERS.items()}, 3)
    tips = tuple(Move(name.lower(), Turn(identity(len(solid.stickers)))) for name in _CORNERS)
    return solid.definition(solid.moves(_CORNERS, 3, 0), rotations, _patch, Notation(tips=tips))


def _patch(sticker: Sticker) -> Patch:
    """A corner's sticker is a rhombus and an edge's a triangle; both reach the face's middle."""
    corners, (across, down) = _NET[sticker.face]
    near = [at for name, at in corners.items() if set(sticker.slot) <= set(_CORNERS[name])]
    far = [at for at in corners.values() if at not in near]
    middle = _mean(*near, *far)
    if len(near) == 1:
        inner = [_mean(near[0], near[0], other) for other in far]
        points = [near[0], inner[0], middle, inner[1]]
    else:
        inner = [_mean(end, *near) for end in near]
        points = [inner[0], middle, inner[1]]
    x, y = _mean(*inner, middle)
    return round(x) + across, int(y) + down, [_drawn(at, middle) for at in points]


def _mean(*points: Point) -> Point:
    x, y = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    return x, y


def _drawn(point: Point, middle: Point) -> Point:
    x, y = (mid + (own - mid) * _SHRINK for own, mid in zip(point, middle, strict=True))
    return x * _TILE / 2, y * _TILE * sqrt(3) / 2
