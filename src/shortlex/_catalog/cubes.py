"""The puzzles shaped like a cube, drawn as a cross: U above, L F R B in a row, and D below."""

from __future__ import annotations

from functools import partial

from shortlex._catalog import solids
from shortlex._catalog.solids import Face, Patch, Point, Solid, Sticker, direction, dot, twisty
from shortlex._model.puzzle import Definition

_FACES = {
    "U": Face((0, 1, 0), solids.WHITE),
    "D": Face((0, -1, 0), solids.YELLOW),
    "F": Face((0, 0, 1), solids.GREEN),
    "B": Face((0, 0, -1), solids.BLUE),
    "R": Face((1, 0, 0), solids.RED),
    "L": Face((-1, 0, 0), solids.ORANGE),
}
_NET = {  # each face's column and row, and the faces that lie to its right and below it
    "U": (1, 0, "RF"),
    "L": (0, 1, "FD"),
    "F": (1, 1, "RD"),
    "R": (2, 1, "BD"),
    "B": (3, 1, "LD"),
    "D": (1, 2, "RB"),
}
_CORNERS = "URF UFL ULB UBR DFR DLF DBL DRB"
_EDGES = "UR UF UL UB DR DF DL DB FR FL BL BR"
_CENTRES = "U D F B R L"
_GAP = 0.15  # between faces in a picture


def cube2() -> Definition:
    """The corner DBL stays where it is, so no two boards are rotations of each other."""
    solid = Solid(_FACES, {"corners": _CORNERS}, 4, partial(_square, 2))
    return twisty("cube2", solid, {face: face for face in "URF"})


def cube3() -> Definition:
    """The centres stay where they are."""
    sets = {"corners": _CORNERS, "edges": _EDGES}
    solid = Solid(_FACES, sets, 4, partial(_square, 3), fixed=_CENTRES)
    return twisty("cube3", solid, {face: face for face in "UDFBRL"})


def skewb() -> Definition:
    """As the WCA holds it: the corner URF points at the solver, and stays where it is."""
    solid = Solid(_FACES, {"corners": _CORNERS, "centres": _CENTRES}, 3, _skewb_patch)
    return twisty("skewb", solid, {"U": "ULB", "L": "DLF", "R": "DRB", "B": "DBL"})


def _place(sticker: Sticker, size: int) -> tuple[int, int, int, int]:
    """The sticker's side of its face (-1, 0 or 1 each way), then its column and row as text."""
    column, row, neighbours = _NET[sticker.face]
    slot = direction(_FACES, sticker.slot)
    x, y = (round(dot(slot, _FACES[face].normal)) for face in neighbours)
    across, down = ((side + 1) * (size - 1) // 2 for side in (x, y))
    return x, y, column * (size + 1) + across, row * size + down


def _on_face(face: str, size: int, points: list[Point]) -> tuple[Point, ...]:
    """Points of the net, from points measured from the middle of a face."""
    left, top = (at * (size + _GAP) + size / 2 for at in _NET[face][:2])
    return tuple((left + x, top + y) for x, y in points)


def _square(size: int, sticker: Sticker) -> Patch:
    x, y, column, row = _place(sticker, size)
    left, top = (side * (size - 1) / 2 - 0.5 for side in (x, y))
    points = [(left, top), (left + 1, top), (left + 1, top + 1), (left, top + 1)]
    return Patch(column, row, _on_face(sticker.face, size, points))


def _skewb_patch(sticker: Sticker) -> Patch:
    x, y, column, row = _place(sticker, 3)
    unit = [(x, y), (x, 0), (0, y)] if x else [(0, -1), (1, 0), (0, 1), (-1, 0)]
    return Patch(column, row, _on_face(sticker.face, 3, [(1.5 * a, 1.5 * b) for a, b in unit]))
