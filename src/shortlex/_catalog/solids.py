"""Twisty puzzles from their solids. A move turns every piece that lies between two cuts.

Each cell is a sticker, which is known by its face and by the middle of its piece. To find what a
move does, the stickers are turned in space and looked up again. Space is right-handed: x points
right, y up and z to the front. So on a 3x3x3 cube the corner URF has its middle at (1, 1, 1), and
the move U turns all that is higher than 0.5.

Where pieces are numbered, a slot is named by the faces that it touches, its reference face first.
Its cells run anticlockwise, which makes a piece's twist the number of clockwise steps from the
slot's reference face to its own reference sticker.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import cos, inf, sin, sqrt, tau
from typing import NamedTuple

from shortlex._model.layout import Layout, Tile
from shortlex._model.moves import Move, Turn
from shortlex._model.notation import Notation
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition

Vector = tuple[float, ...]
Point = tuple[float, float]
Slot = Sequence[str]  # the faces that it touches
Patch = tuple[int, int, Iterable[Point]]  # in the net: a column and a row as text, and a polygon

WHITE, YELLOW, GREEN, BLUE = "#ffffff", "#ffd500", "#009b48", "#0051ba"
RED, ORANGE = "#c41e3a", "#ff8c1a"

# A sticker's point is so many times its piece's middle, and so many times its face's normal. That
# keeps the points apart when they are rounded to whole numbers.
_SCALE, _LIFT = 64, 8


class Face(NamedTuple):
    """Which way a face looks, and its colour."""

    normal: Vector
    fill: str


class Sticker(NamedTuple):
    """One face of one piece."""

    face: str
    middle: Vector  # of the piece
    slot: Slot = ()  # where pieces are numbered


class Axis(list[tuple[int, int, float]]):
    """Each cell, where a rotation brings its sticker from, and how high its piece lies."""

    def turn(self, low: float = -inf, high: float = inf) -> Turn:
        """The move that turns the pieces between two heights: by default, the whole solid."""
        return Turn(tuple([source if low < up < high else cell for cell, source, up in self]))


class Solid:
    """The shape of a puzzle. Unless it has `sets`, each sticker is labelled by its face."""

    def __init__(
        self, faces: Mapping[str, Face], stickers: Sequence[Sticker], sets: Iterable[PieceSet] = ()
    ) -> None:
        self.faces, self.stickers = faces, stickers
        self._sets = tuple(sets) or (PieceSet("", tuple(sticker.face for sticker in stickers)),)
        self._points = [
            (_SCALE * x + _LIFT * a, _SCALE * y + _LIFT * b, _SCALE * z + _LIFT * c)
            for face, (x, y, z), _ in stickers
            for a, b, c in [faces[face].normal]
        ]
        self._cells = {tuple(map(round, point)): cell for cell, point in enumerate(self._points)}

    @classmethod
    def of_pieces(
        cls, faces: Mapping[str, Face], sets: Mapping[str, Sequence[Slot]], fixed: Slot = ()
    ) -> Solid:
        """The solid with a numbered piece in each slot. The `fixed` centres are only drawn."""
        slots = [slot for group in (*sets.values(), fixed) for slot in group]
        stickers = [
            Sticker(face, _direction(faces, slot), slot)
            for slot in slots
            for face in ((slot[0], slot[2], slot[1]) if is_clockwise(faces, slot) else slot)
        ]
        numbered = (
            PieceSet(name, tuple(range(1, len(group) + 1)), twists=len(group[0]))
            for name, group in sets.items()
        )
        return cls(faces, stickers, numbered)

    def axis(self, pivot: Slot, order: int) -> Axis:
        """The turns by 1/`order` round a slot, clockwise as seen from outside."""
        up = _direction(self.faces, pivot)
        x, y, z = (_rotated(unit, up, -tau / order) for unit in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
        sources = ((round(dot(x, at)), round(dot(y, at)), round(dot(z, at))) for at in self._points)
        heights = (dot(sticker.middle, up) for sticker in self.stickers)
        cells = self._cells
        return Axis(zip(cells.values(), map(cells.__getitem__, sources), heights, strict=True))

    def moves(self, pivots: Mapping[str, Slot], order: int, cut: float = -inf) -> tuple[Move, ...]:
        """For each named pivot, the move that turns all that is higher than the cut."""
        return tuple(Move(name, self.axis(at, order).turn(cut)) for name, at in pivots.items())

    def definition(
        self,
        moves: Iterable[Move],
        rotations: tuple[Move, ...],
        patch: Callable[[Sticker], Patch],
        notation: Notation | None,
    ) -> Definition:
        """The puzzle with these moves, drawn as a net of these patches.

        With fixed centres it has no rotations of its own: the pieces, turned round centres that
        stay put, would make a pattern and not a solved puzzle.
        """
        cells = sum(one.slots * one.twists for one in self._sets)
        grid, tiles = {}, []
        for cell, sticker in enumerate(self.stickers):
            column, row, points = patch(sticker)
            shown = grid[column, row] = cell if cell < cells else None
            rounded = tuple((round(x, 4), round(y, 4)) for x, y in points)
            tiles.append(Tile(shown, rounded, self.faces[sticker.face].fill, sticker.face))
        width, height = (max(axis) + 1 for axis in zip(*grid, strict=True))
        rows = tuple(tuple(grid.get((x, y)) for x in range(width)) for y in range(height))
        own = rotations if cells == len(self.stickers) else ()
        return Definition(
            name="",
            sets=self._sets,
            moves=tuple(Move(move.name, Turn(move.perm[:cells])) for move in moves),
            metric="half",
            extras=own,
            layout=Layout(rows, tuple(tiles)),
            rotations=own,
            notation=notation and notation._replace(rotations=rotations),
        )


def dot(first: Vector, second: Vector) -> float:
    """The scalar product."""
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def cross(a: Vector, b: Vector) -> Vector:
    """The vector product."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def is_clockwise(faces: Mapping[str, Face], slot: Slot) -> bool:
    """Whether these are the three faces of a corner, in clockwise order."""
    normals = [faces[face].normal for face in slot]
    return len(slot) == 3 and dot(cross(normals[0], normals[1]), normals[2]) < 0


def _direction(faces: Mapping[str, Face], slot: Slot) -> Vector:
    """Which way the slot that touches these faces lies from the centre."""
    return tuple(map(sum, zip(*(faces[face].normal for face in slot), strict=True)))


def _rotated(vector: Vector, axis: Vector, angle: float) -> Vector:
    """Rodrigues' formula: `vector` turned anticlockwise round `axis`."""
    unit = tuple(entry / sqrt(dot(axis, axis)) for entry in axis)
    along = dot(unit, vector) * (1 - cos(angle))
    terms = zip(vector, cross(unit, vector), unit, strict=True)
    return tuple(own * cos(angle) + across * sin(angle) + up * along for own, across, up in terms)
