"""A puzzle as our own file, which can hold everything that a `Definition` does."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from shortlex._formats.moves import Sets, from_turn
from shortlex._formats.toml.moves import glued_table, needs_table, slide_text, slot_move_text
from shortlex._model.board_text import board_text
from shortlex._model.cases import MoveCase
from shortlex._model.layout import Layout
from shortlex._model.moves import Action, Slide, Turn
from shortlex._model.perm import Perm
from shortlex._model.pieces import Pieces, PieceSet
from shortlex._model.puzzle import Definition
from shortlex._model.rules import CASE_KEYS


def write(definition: Definition) -> tuple[str, list[str]]:
    """The file's text, and the ways in which it means something else."""
    pieces = Pieces(definition.sets)
    sizes = pieces.named
    bare = list(sizes) == [""] and sizes[""].twists == 1
    top = {
        "format": _format(definition),
        "name": definition.name,
        "metric": definition.metric,
        "rotations": [move.name for move in definition.rotations],
        "goals": [board_text(pieces, goal) for goal in definition.goals],
        **(_set(definition.sets[0]) if bare else {}),
        "blank": definition.blank,
        "illegal": needs_table(pieces, definition.illegal, wanted=False),
    }
    lines = _pairs({key: value for key, value in top.items() if value not in (None, [], {})})
    lines += _array("glued", [glued_table(pieces, group) for group in definition.glued])
    lines += _layout(definition.layout)
    for one in () if bare else definition.sets:
        lines += ["", f"[sets.{_key(one.name)}]", *_pairs(_set(one))]
    for table, moves in (("moves", definition.moves), ("extras", definition.extras)):
        if moves:
            lines += ["", f"[{table}]"]
            lines += [line for name, action in moves for line in _move(name, action, pieces)]
    is_respelt = bool(definition.pairs or definition.level)
    return "\n".join(lines) + "\n", ["words will name the moves as this file does"] * is_respelt


def _format(definition: Definition) -> int:
    """The oldest format that holds the puzzle, so that older versions read all that they can."""
    if definition.has_conditions:
        return 3
    long_faces = any(len(tile.face) > 1 for tile in definition.layout.tiles)
    return 2 if definition.rotations or definition.goals or long_faces else 1


def _set(one: PieceSet) -> dict[str, Any]:
    solved = [
        [label, turn] if turn or (one.twists > 1 and "+" in str(label)) else label
        for label, turn in one.solved
    ]
    fields: dict[str, Any] = {"solved": solved}
    if one.twists > 1:
        fields["twists"] = one.twists
    if any(modulus != one.twists for modulus in one.moduli):
        fields["moduli"] = one.moduli
    return fields


def _move(name: str, action: Action, pieces: Pieces) -> list[str]:
    if isinstance(action, Slide):
        return _pairs({name: slide_text(action)})
    if isinstance(action, Turn):
        return _pairs({name: _turn(action.perm, pieces.named)})
    return _array(name, [_case(case, pieces) for case in action.cases])


def _case(case: MoveCase, pieces: Pieces) -> dict[str, Any]:
    tables = {key: needs_table(pieces, case.needs, wanted) for key, wanted in CASE_KEYS.items()}
    given = {key: table for key, table in tables.items() if table}
    return given | {"do": _turn(case.perm, pieces.named)}


def _turn(perm: Perm, sizes: Sets) -> str | dict[str, str]:
    parts = {name: slot_move_text(part) for name, part in from_turn(sizes, perm).items()}
    return parts if len(sizes) > 1 else next(iter(parts.values()), "()")


def _layout(layout: Layout) -> list[str]:
    rows = [[0 if cell is None else cell + 1 for cell in row] for row in layout.rows]
    tiles = [
        {"cell": 0 if tile.cell is None else tile.cell + 1}
        | {key: value for key, value in tile._asdict().items() if key != "cell" and value}
        for tile in layout.tiles
    ]
    return _array("layout", rows) + _array("tiles", tiles)


def _array(key: str, entries: Sequence[Any]) -> list[str]:
    """An entry a line, or nothing if there are none."""
    lines = [f"    {_value(entry)}," for entry in entries]
    return [f"{_key(key)} = [", *lines, "]"] if lines else []


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items()]


def _key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, Sequence):
        return "[" + ", ".join(map(_value, value)) + "]"
    return repr(value)


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if "\ud800" <= character <= "\udfff":  # from a file name in no known encoding
        return "\ufffd"
    return character if character.isprintable() else f"\\U{ord(character):08x}"
