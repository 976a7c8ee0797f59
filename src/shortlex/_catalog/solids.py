"""Twisty puzzles from their solids. A move turns every piece on one side of the centre.

A slot is named by the faces that it touches, its reference face first, and has a cell for each
sticker. The cells run anticlockwise round the slot, which makes a piece's twist the number of
clockwise steps from the slot's reference face to its own reference sticker. Space is right-handed:
x points right, y up and z to the front.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import cos, sin, sqrt, tau
from typing import NamedTuple

from shortlex._model.layout import Layout, Rows, Tile
from shortlex._model.moves import Move, Turn
from shortlex._model.perm import inverse
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition

Vector = tuple[float, ...]
Point = tuple[float, float]

WHITE, YELLOW, GREEN, BLUE = "#ffffff", "#ffd500", "#009b48", "#0051ba"
RED, ORANGE = "#c41e3a", "#ff8c1a"


class Face(NamedTuple):
    """Which way a face looks, and its colour."""

    normal: Vector
    fill: str


class Sticker(NamedTuple):
    """One face of one slot."""

    slot: frozenset[str]
    face: str


class Patch(NamedTuple):
    """A sticker's place in the net: its column and row as text, and its polygon."""

    column: int
    row: int
    points: tuple[Point, ...]


class Solid(NamedTuple):
    """The shape of a puzzle."""

    faces: Mapping[str, Face]
    sets: Mapping[str, str]  # the slots of each set, parted by spaces
    turns: int  # how many moves make a full turn
    patch: Callable[[Sticker], Patch]
    fixed: str = ""  # slots that are drawn, but are not pieces


def dot(first: Vector, second: Vector) -> float:
    """The scalar product."""
    return sum(a * b for a, b in zip(first, second, strict=True))


def direction(faces: Mapping[str, Face], slot: Iterable[str]) -> Vector:
    """Which way the slot that touches these faces lies from the centre."""
    return tuple(map(sum, zip(*(faces[face].normal for face in slot), strict=True)))


def twisty(name: str, solid: Solid, axes: Mapping[str, str]) -> Definition:
    """The puzzle whose moves turn clockwise round the given slots, as seen from outside."""
    sets = {key: slots.split() for key, slots in solid.sets.items()}
    stickers = [each for slots in sets.values() for slot in slots for each in _sides(solid, slot)]
    return Definition(
        name=name,
        sets=tuple(
            PieceSet(key, tuple(range(1, len(slots) + 1)), twists=len(slots[0]))
            for key, slots in sets.items()
        ),
        moves=tuple(Move(move, _turn(solid, stickers, pivot)) for move, pivot in axes.items()),
        metric="half",
        layout=_net(solid, stickers),
    )


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _sides(solid: Solid, slot: str) -> list[Sticker]:
    """The stickers of a slot, anticlockwise from its reference face."""
    normals = [solid.faces[face].normal for face in slot]
    if len(slot) == 3 and dot(_cross(normals[0], normals[1]), normals[2]) < 0:
        slot = slot[0] + slot[2] + slot[1]
    return [Sticker(frozenset(slot), face) for face in slot]


def _rotated(vector: Vector, axis: Vector, angle: float) -> Vector:
    """Rodrigues' formula: `vector` turned anticlockwise round `axis`."""
    unit = tuple(part / sqrt(dot(axis, axis)) for part in axis)
    along = dot(unit, vector) * (1 - cos(angle))
    parts = zip(vector, _cross(unit, vector), unit, strict=True)
    return tuple(own * cos(angle) + across * sin(angle) + up * along for own, across, up in parts)


def _turn(solid: Solid, stickers: list[Sticker], pivot: str) -> Turn:
    faces, axis = solid.faces, direction(solid.faces, pivot)
    becomes = {}
    for name, face in faces.items():
        normal = _rotated(face.normal, axis, -tau / solid.turns)
        becomes[name] = max((dot(normal, faces[other].normal), other) for other in faces)[1]
    goes_to = [
        stickers.index(Sticker(frozenset(map(becomes.__getitem__, slot)), becomes[face]))
        if dot(direction(faces, slot), axis) > 0
        else cell
        for cell, (slot, face) in enumerate(stickers)
    ]
    return Turn(inverse(goes_to))


def _net(solid: Solid, stickers: list[Sticker]) -> Layout:
    still = [sticker for slot in solid.fixed.split() for sticker in _sides(solid, slot)]
    drawn = [*enumerate(stickers), *((None, sticker) for sticker in still)]
    grid, tiles = {}, []
    for cell, sticker in drawn:
        column, row, points = solid.patch(sticker)
        grid[column, row] = cell
        rounded = tuple((round(x, 4), round(y, 4)) for x, y in points)
        tiles.append(Tile(cell, rounded, solid.faces[sticker.face].fill, sticker.face))
    width, height = (max(axis) + 1 for axis in zip(*grid, strict=True))
    rows: Rows = tuple(tuple(grid.get((x, y)) for x in range(width)) for y in range(height))
    return Layout(rows, tuple(tiles))
