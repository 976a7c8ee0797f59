"""The puzzles shaped like a cube, drawn as a cross: U above, L F R B in a row, and D below."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import product

from shortlex._catalog import solids
from shortlex._catalog.solids import Face, Patch, Point, Solid, Sticker, dot, is_clockwise
from shortlex._model.moves import Move, Turn
from shortlex._model.notation import FACE_ORDER, Notation
from shortlex._model.perm import apply, inverse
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
_CORNERS = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
_EDGES = ("UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR")
_ROTATIONS = {"x": "R", "y": "U", "z": "F"}  # and the face that each follows
_SLICES = {"M": "L", "E": "D", "S": "F"}
_SLICES_BY_FACES = ("(R L')", "(U D')", "(B F')")  # the same three, as the centres see them
_GAP = 0.15  # between faces in a picture


def cube(size: int) -> Definition:
    """The cells are the stickers, labelled by their faces. The moves turn up to half the layers."""
    reach = (size - 1) / 2  # from the centre to the middle of an outer piece
    stickers = []
    for face, row, column in product(FACE_ORDER, range(size), range(size)):
        ways = zip(*(_FACES[each].normal for each in face + _NET[face][2]), strict=True)
        steps = reach, column - reach, row - reach
        stickers.append(Sticker(face, tuple([dot(steps, way) for way in ways])))
    outer = list(product(range(1, size // 2 + 1), _FACES))
    played = [_wide_names(face, depth)[0] for depth, face in outer]
    single = [f"{depth}{face}" if depth > 1 else face for depth, face in outer]
    return _cube(Solid(_FACES, stickers), size, size, played, [*single, *_SLICES][: 3 * size])


def cube2() -> Definition:
    """The corner DBL stays where it is, so no two boards are rotations of each other.

    Words are read as on the 3x3x3 cube, of which these are the corners.
    """
    return _cube(Solid.of_pieces(_FACES, {"corners": _CORNERS}), 2, 3, "URF", "URF")


def cube3() -> Definition:
    """The centres stay where they are."""
    solid = Solid.of_pieces(_FACES, {"corners": _CORNERS, "edges": _EDGES}, tuple(_FACES))
    return _cube(solid, 3, 3, _FACES, [*_FACES, *_SLICES_BY_FACES])


def skewb() -> Definition:
    """As the WCA holds it: the corner URF points at the solver, and stays where it is."""
    solid = Solid.of_pieces(_FACES, {"corners": _CORNERS, "centres": tuple(_FACES)})
    moves = solid.moves({"U": "ULB", "L": "DLF", "R": "DRB", "B": "DBL"}, 3, cut=0)
    return solid.definition(moves, solid.moves(_ROTATIONS, 4), _skewb_patch, Notation())


def _cube(
    solid: Solid, size: int, layers: int, played: Iterable[str], single: Iterable[str]
) -> Definition:
    """A cube with the notation for so many layers. The slice metric plays the `single` ones."""
    axes = {face: solid.axis(face, 4) for face in _FACES}
    typed = {move.name: move for move in _typed(axes, layers)}
    rotations = tuple(Move(name, axes[face].turn()) for name, face in _ROTATIONS.items())
    places = [(FACE_ORDER.index(one.face), *_facelet(size, one)) for one in solid.stickers]
    facelets = tuple(sorted(range(len(places)), key=places.__getitem__))
    slots = tuple(map(partial(apply, inverse(facelets)), _slots(solid)))
    notation = Notation(tuple(typed.values()), (), facelets, slots, layers=tuple(single))
    return solid.definition(
        map(typed.__getitem__, played), rotations, partial(_square, size), notation
    )


def _wide_names(face: str, depth: int) -> list[str]:
    """The names of the outer layers down to that depth, the WCA's first."""
    counts = ["", "2"] if depth == 2 else [str(depth)]
    wide = [count + name for count in counts for name in (f"{face}w", face.lower())]
    return [face] if depth == 1 else wide


def _typed(axes: Mapping[str, solids.Axis], size: int) -> Iterator[Move]:
    """The moves of a cube in WCA and SiGN notation: `R`, `Rw` or `r`, `3Rw` or `3r`, `2R`, `M`."""

    def layers(face: str, first: int, last: int) -> Turn:
        return axes[face].turn(size / 2 - last, size / 2 - first + 1)

    deepest = size if size > 2 else 1  # `r` on a 2x2x2 could mean `R` or `x`
    for depth, face in product(range(1, deepest + 1), _FACES):
        wide = layers(face, 1, depth)
        yield from (Move(name, wide) for name in _wide_names(face, depth))
        if depth > 1:
            yield Move(f"{depth}{face}", layers(face, depth, depth))
    for name, face in _SLICES.items():
        if size % 2:
            yield Move(name, layers(face, size // 2 + 1, size // 2 + 1))
        if size > 2:
            yield Move(name.lower(), layers(face, 2, size - 1))


def _slots(solid: Solid) -> list[list[int]]:
    """The cells of each edge and corner, anticlockwise."""
    pieces = defaultdict(list)
    for cell, sticker in enumerate(solid.stickers):
        pieces[sticker.middle].append(cell)
    for cells in pieces.values():
        if is_clockwise(_FACES, [solid.stickers[cell].face for cell in cells]):
            cells[1:] = cells[2], cells[1]
    return [cells for cells in pieces.values() if len(cells) > 1]


def _side(sticker: Sticker) -> Point:
    """The sticker's place on its face, from -1 to 1 to the right and down."""
    face, middle, _ = sticker
    out, right, down = (dot(middle, _FACES[each].normal) for each in face + _NET[face][2])
    return right / out, down / out


def _facelet(size: int, sticker: Sticker) -> tuple[int, int]:
    """The sticker's row and column on its face."""
    column, row = (round((side + 1) * (size - 1) / 2) for side in _side(sticker))
    return row, column


def _patch(size: int, face: str, row: int, column: int, points: list[Point]) -> Patch:
    """The place in the net, of points that are measured from the middle of the face."""
    across, down, _ = _NET[face]
    left, top = (at * (size + _GAP) + size / 2 for at in (across, down))
    return across * (size + 1) + column, down * size + row, [(left + x, top + y) for x, y in points]


def _square(size: int, sticker: Sticker) -> Patch:
    row, column = _facelet(size, sticker)
    x, y = column - size / 2, row - size / 2
    return _patch(size, sticker.face, row, column, [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)])


def _skewb_patch(sticker: Sticker) -> Patch:
    x, y = _side(sticker)
    unit = [(x, y), (x, 0), (0, y)] if x else [(0, -1), (1, 0), (0, 1), (-1, 0)]
    return _patch(3, sticker.face, *_facelet(3, sticker), [(1.5 * a, 1.5 * b) for a, b in unit])
