"""KPuzzle JSON, as cubing.js and twips write it, in its present and its older spelling.

Nothing in it marks a rotation, so every move and derived move is played, as twips does.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from shortlex._formats.move_book import MoveBook
from shortlex._formats.slots import (
    Shape,
    SlotMove,
    add_shape,
    cells_in,
    check_cells,
    check_twists,
    find_set,
    to_turn,
)
from shortlex._formats.source import at
from shortlex._formats.tree import Node
from shortlex._formats.tws_text import one_move
from shortlex._model.errors import InputError, quoted
from shortlex._model.limits import MAX_CELLS
from shortlex._model.pieces import Pieces, PieceSet
from shortlex._model.puzzle import Definition
from shortlex._model.words import Power, Vocabulary

_GOALS = ("defaultPattern", "startStateData")
_DERIVED = ("derivedMoves", "experimentalDerivedMoves")
_REMARKS = ("$schema", "experimentalPuzzleDescription")
_DELTAS = ("orientationDelta", "orientation")


class Orbit(NamedTuple):
    """One set in a pattern."""

    node: Node
    labels: list[int]
    twists: list[int]
    moduli: list[int]


def read(root: Node, name: str) -> Definition:
    """The puzzle in the tree; `name` serves if it gives none."""
    top = root.fields(["orbits", "moves"], ["name", *_REMARKS, *_GOALS, *_DERIVED])
    shapes = _shapes(top["orbits"])
    goal = _either(top, _GOALS)
    if goal is None:
        raise root.error("the key 'defaultPattern' is missing")
    pattern = read_pattern(goal, shapes)
    sets = tuple(piece_set(key, shape, pattern.get(key)) for key, shape in shapes.items())
    book = MoveBook(cells_in(shapes), _read_word)
    for key, node in top["moves"].table().items():
        parts = {one: _part(part, shapes[one]) for one, part in _by_set(node, shapes).items()}
        book.add(key, to_turn(shapes, parts), node.path)
    derived = _either(top, _DERIVED)
    for key, node in derived.table().items() if derived is not None else ():
        if key not in top["moves"].value:  # twips looks there first
            book.add(key, node.text(), node.path)
    moves, _ = book.close()
    if not moves:
        raise top["moves"].error("a puzzle needs at least one move")
    name = top["name"].text() if "name" in top else name
    return Definition(name, sets, moves, "half", from_zero=True)


def read_pattern(node: Node, shapes: Mapping[str, Shape]) -> dict[str, Orbit]:
    """The sets that a pattern gives."""
    orbits = {}
    for name, part in _by_set(node, shapes).items():
        slots, twists = shapes[name]
        fields = part.fields(["pieces"], ["orientation", "orientationMod"])
        turns = _numbers(_either(fields, ("orientation",)), slots)
        moduli = [each or twists for each in _numbers(_either(fields, ("orientationMod",)), slots)]
        with at(part.path):
            for turn, modulus in zip(turns, moduli, strict=True):
                if twists % modulus:
                    raise InputError(f"orientationMod {modulus} does not divide {twists}")
                check_twists([turn], modulus)
        orbits[name] = Orbit(part, fields["pieces"].numbers(slots), turns, moduli)
    return orbits


def _either(fields: dict[str, Node], spellings: tuple[str, ...]) -> Node | None:
    """The value under one of a key's spellings; null is the same as none."""
    given = [fields[key] for key in spellings if key in fields and fields[key].value is not None]
    if len(given) > 1:
        raise given[1].error(f"this repeats {spellings[0]!r} in its older spelling")
    return given[0] if given else None


def _numbers(node: Node | None, slots: int) -> list[int]:
    return [0] * slots if node is None else node.numbers(slots)


def _shapes(node: Node) -> dict[str, Shape]:
    sizes = ["numPieces", "numOrientations"]
    if isinstance(node.value, dict):
        orbits = [(name, orbit.fields(sizes)) for name, orbit in node.table().items()]
    else:
        listed = [each.fields(["orbitName", *sizes]) for each in node.entries(MAX_CELLS, "orbits")]
        orbits = [(fields["orbitName"].text(), fields) for fields in listed]
    if not orbits:
        raise node.error("a puzzle needs at least one orbit")
    shapes: dict[str, Shape] = {}
    for name, fields in orbits:
        with at(fields["numPieces"].path[:-1]):
            add_shape(shapes, name, *(fields[key].number(least=1) for key in sizes))
    return shapes


def _by_set(node: Node, shapes: Mapping[str, Shape]) -> dict[str, Node]:
    """Each set's part. Files cut down from a larger puzzle keep its other sets, which pass
    if none of ours is missing: then they cannot be a misspelling."""
    parts, given = {}, node.table()
    if given.keys() >= shapes.keys():
        return {name: given[name] for name in shapes}
    for key, part in given.items():
        with at(part.path):
            name = "" if list(shapes) == [""] else find_set(key, shapes)
            if name in parts:
                raise InputError(f"set {quoted(name)} is given twice")
            parts[name] = part
    return parts


def piece_set(name: str, shape: Shape, orbit: Orbit | None) -> PieceSet:
    """The set that is solved as this part of a pattern has it."""
    if orbit is None:
        return PieceSet(name, tuple(range(shape.slots)), shape.twists)
    one = PieceSet(name, tuple(orbit.labels), shape.twists, *map(tuple, orbit[2:]))
    with at(orbit.node.path):
        Pieces([one])
    return one


def _part(node: Node, shape: Shape) -> SlotMove:
    fields = node.fields(["permutation"], _DELTAS)
    sources = fields["permutation"].numbers(shape.slots)
    added = _numbers(_either(fields, _DELTAS), shape.slots)
    with at(fields["permutation"].path):
        check_cells(sources, shape.slots, 0)
    with at(node.path):
        check_twists(added, shape.twists)
    return SlotMove(sources, added)


def _read_word(vocabulary: Vocabulary, text: str) -> list[Power]:
    """An algorithm: like a typed word, but with comments, and with no names run together."""
    text = re.sub("//[^\n]*", "", text)
    if re.search(r"\(\s*+-?\d++\s*+,\s*+-?\d++\s*+\)", text):
        raise InputError("Square-1 pairs such as (1, 0) are not supported")
    for token in dict.fromkeys(re.findall(r"(?<![)\]\w-])[\w-]+'?", text)):
        one_move(vocabulary, token)
    return vocabulary.read(text)
