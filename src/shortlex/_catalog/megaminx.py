"""The Megaminx as the WCA holds it: U is on top and F in front.

The faces F L BL BR R lie round U, and FL DL B DR FR round D. No move shifts the centres, but they
are pieces, since rotations and the moves of a WCA scramble do. The net is two flowers.
"""

from __future__ import annotations

from cmath import rect
from functools import cache
from itertools import combinations, starmap
from math import cos, sin, sqrt, tau

from shortlex._catalog import solids
from shortlex._catalog.solids import Face, Patch, Solid, Sticker, cross, dot
from shortlex._model.moves import Move
from shortlex._model.notation import Notation
from shortlex._model.puzzle import Definition

_UPPER = {
    "F": solids.GREEN,
    "L": "#8a2be2",
    "BL": solids.YELLOW,
    "BR": solids.BLUE,
    "R": solids.RED,
}
_LOWER = {"FL": "#7fd4ff", "DL": solids.ORANGE, "B": "#9be564", "DR": "#ff9ecb", "FR": "#fff3b0"}
_SLOPE = 1 / sqrt(5)  # the cosine of the angle between two neighbouring faces
_CUT = 0.95  # above an edge between two neighbours of a face, but below the face's centre
_SIGNS = {"++": 2, "--": -2, "+": 1, "-": -1}  # in fifths of a turn
_FIFTH = tau / 5
_RADIUS, _INNER = 2.2, 0.5  # of a face in a picture, and its centre's share of that


def _ring(fills: dict[str, str], up: float, offset: float) -> dict[str, Face]:
    """Five faces, clockwise as seen from above, from `offset` fifths left of the front."""
    angles = ((step + offset) * _FIFTH for step in range(5))
    return {
        name: Face((-2 * _SLOPE * sin(angle), up, 2 * _SLOPE * cos(angle)), fill)
        for (name, fill), angle in zip(fills.items(), angles, strict=True)
    }


_FACES = {
    "U": Face((0, 1, 0), solids.WHITE),
    **_ring(_UPPER, _SLOPE, 0),
    **_ring(_LOWER, -_SLOPE, 0.5),
    "D": Face((0, -1, 0), "#9aa0a6"),
}


def megaminx() -> Definition:
    """Slots are in the order of their faces, and the first of those is the reference face."""
    sets = {
        name: [at for at in combinations(_FACES, n) if all(starmap(_touch, combinations(at, 2)))]
        for name, n in (("corners", 3), ("edges", 2), ("centres", 1))
    }
    solid = Solid.of_pieces(_FACES, sets)
    rotations = solid.moves({f"{face}v": [face] for face in "UFLR"}, 5)
    typed = [Move("y", rotations[0].action)]
    for name, still in (("R", "L"), ("D", "U")):  # all but one face turns
        turn = solid.axis(still, -5).turn(high=_CUT)
        typed += [Move(name + sign, turn.power(fifths)) for sign, fifths in _SIGNS.items()]
    moves = solid.moves({face: [face] for face in _FACES}, 5, _CUT)
    return solid.definition(moves, rotations, _patch, Notation(tuple(typed)))


def _touch(one: str, other: str) -> bool:
    return one != other and dot(_FACES[one].normal, _FACES[other].normal) > 0


def _round(face: str, first: str) -> list[str]:
    """The neighbours of a face, clockwise from `first`."""
    ring, neighbours = [first], [each for each in _FACES if _touch(face, each)]
    while len(ring) < 5:
        onward = cross(_FACES[ring[-1]].normal, _FACES[face].normal)
        ring.append(max((dot(onward, _FACES[each].normal), each) for each in neighbours)[1])
    return ring


@cache
def _unfolded() -> dict[str, tuple[complex, float, list[str]]]:
    """Each face's middle in the net, the angle towards a neighbour, and all five from that one."""
    apart = 2 * _RADIUS * cos(_FIFTH / 2) + 0.15
    faces = {}
    for hub, first, middle, angle in (("U", "F", 0j, tau / 4), ("D", "B", 3.1 * apart, -tau / 4)):
        faces[hub] = middle, angle, _round(hub, first)
        for step, petal in enumerate(faces[hub][2]):
            towards = angle + step * _FIFTH
            faces[petal] = middle + rect(apart, towards), towards + tau / 2, _round(petal, hub)
    return faces


def _patch(sticker: Sticker) -> Patch:
    """As text a face is a row: its centre, then its edges and corners in turn, clockwise."""
    middle, angle, ring = _unfolded()[sticker.face]
    sides = [step for step, face in enumerate(ring) if face in sticker.slot]
    side = 4 if sides == [0, 4] else min(sides, default=0)
    tips = [rect(_RADIUS, angle + (side + step - 0.5) * _FIFTH) for step in range(5)]
    start, end, beyond = tips[:3]
    share = (1 - _INNER) / (2 - 2 * cos(_FIFTH))  # of a side, that a corner's sticker takes
    outlines = (
        [_INNER * tip for tip in tips],
        [_INNER * start, start + share * (end - start), end + share * (start - end), _INNER * end],
        [_INNER * end, end + share * (start - end), end, end + share * (beyond - end)],
    )
    points = tuple(((middle + at).real, (middle + at).imag) for at in outlines[len(sides)])
    column = 2 * side + len(sides) + 1 if sides else 0
    return column, list(_FACES).index(sticker.face), points
