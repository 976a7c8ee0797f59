"""Our own puzzle file, as docs/puzzle-files.md describes it.

A file that opens today must open, and mean the same, for ever. So whatever is not understood is
refused rather than passed over, and anything new needs a higher `format`.
"""

from __future__ import annotations

import re

from shortlex._formats.moves import FileMoves, Sets, SlotMove, Written, declare_set, to_turn
from shortlex._formats.toml.moves import (
    read_glued,
    read_needs,
    read_slide,
    read_slot_move,
    tokens,
)
from shortlex._formats.toml.parsing import toml_tree
from shortlex._formats.tree import Node
from shortlex._model.board_text import fold
from shortlex._model.cases import Conditional, MoveCase
from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.layout import Layout, Rows, Tile
from shortlex._model.limits import MAX_CASES, MAX_CELLS, MAX_MOVES, MAX_PARTS
from shortlex._model.metric import METRICS
from shortlex._model.moves import Move, Turn
from shortlex._model.pieces import Board, Label, Pieces, PieceSet
from shortlex._model.puzzle import Definition, Puzzle
from shortlex._model.rules import CASE_KEYS
from shortlex._runtime.reading import at, whole_number

FORMAT = 3  # 2 added `rotations`, `goals`, offsets and faces of two letters, and 3 conditions
_ABSENT: dict[str, object] = {"metric": "listed", "extras": {}, "illegal": {}}  # the defaults
_ABSENT |= {"layout": [], "tiles": [], "rotations": [], "glued": []}
_KEYS = ("format", "name", "solved", "sets", "blank", "goals", *_ABSENT)


def read(text: str, name: str) -> Definition:
    """The puzzle in the text; `name` serves if it gives none."""
    with toml_tree(text) as root:
        if {"input", "output"} <= root.table().keys():
            raise InputError("this is a judge, not a puzzle: give it to 'judge' or 'check'")
        return definition_at(root, name)


def definition_at(root: Node, name: str) -> Definition:
    """The puzzle in a table, which is a whole file or part of a judge's."""
    root.check_format(FORMAT)
    top = Node(_ABSENT).table() | root.fields(["moves"], _KEYS)
    sizes = _sets(root, top)
    sets = tuple(sizes.values())
    blank = _blank(top["blank"], sets) if "blank" in top else None
    defined, pieces = FileMoves(sizes), Pieces(sets)
    rows, tiles = _rows(top["layout"], pieces.cells), top["tiles"].entries(2 * MAX_CELLS, "tiles")
    layout = Layout(rows, tuple(_tile(node, pieces.cells) for node in tiles))
    for table in ("moves", "extras"):
        for key, node in top[table].table().items():
            with at(node.path):
                meaning = _move(key, node, pieces, None if blank is None else layout)
            defined.add(key, meaning, node.path, played=table == "moves")
    moves, extras = defined.close(top["moves"].path)
    name, metric = top["name"].text() if "name" in top else name, top["metric"].one_of(METRICS)
    plain = Definition(name, sets, moves, metric, extras, blank, layout)._replace(
        rotations=_rotations(top["rotations"], moves + extras),
        illegal=tuple(read_needs(pieces, top["illegal"], wanted=False)),
        glued=tuple(read_glued(pieces, one) for one in top["glued"].entries(MAX_CELLS, "groups")),
    )
    return plain._replace(goals=_goals(top["goals"], plain)) if "goals" in top else plain


def _goals(node: Node, definition: Definition) -> tuple[Board, ...]:
    """Each is a target as it would be typed."""
    puzzle, goals = Puzzle.of(definition, "listed"), []
    for entry in node.entries(MAX_PARTS, "goals"):
        with at(entry.path):
            goals.append(puzzle.read(entry.value, target=True))
    if not goals:
        raise node.error("give at least one goal, or leave `goals` out")
    return tuple(dict.fromkeys(goals))


def _rotations(node: Node, known: tuple[Move, ...]) -> tuple[Move, ...]:
    turns = {move.name: move for move in known if isinstance(move.action, Turn)}
    if node.value and not turns:
        raise node.error("a rotation must be a move without cases, and not a slide")
    entries = node.entries(MAX_MOVES, "rotations")
    for entry in entries:
        if (name := entry.text()) not in turns:
            raise entry.error(f"{quoted(name)} is no move or extra{suggestion(name, turns)}")
    return tuple(turns[entry.text()] for entry in entries)


def _sets(root: Node, top: dict[str, Node]) -> dict[str, PieceSet]:
    if "solved" in top and "sets" in top:
        raise top["solved"].error("with `sets`, each set has its own `solved`")
    named = top["sets"].table() if "sets" in top else {}
    if "solved" not in top and not named:
        raise root.error("the key 'solved' is missing (it goes above the first [table])")
    given = {name: node.fields(["solved"], ["twists", "moduli"]) for name, node in named.items()}
    sets: dict[str, PieceSet] = {}
    for name, fields in (given or {"": top}).items():
        with at(fields["solved"].path):
            declare_set(sets, _set(name, fields))
    return sets


def _set(name: str, fields: dict[str, Node]) -> PieceSet:
    twists = fields["twists"].number(least=1) if "twists" in fields else 1
    pieces = _solved(fields["solved"], twists)
    labels, turns = tuple(label for label, _ in pieces), tuple(twist or 0 for _, twist in pieces)
    moduli = tuple(1 if twist is None else twists for _, twist in pieces)
    if "moduli" in fields:
        with at(fields["moduli"].path):
            if 1 in moduli and twists > 1:
                raise InputError("with `moduli`, write a modulus of 1 in place of `+?`")
            moduli = tuple(fields["moduli"].numbers(len(labels)))
            Pieces([PieceSet(name, labels, twists, (), moduli)])
    return PieceSet(name, labels, twists, turns, moduli)


def _solved(node: Node, twists: int) -> list[tuple[Label, int | None]]:
    """Each slot's label and twist; None is a twist that never counts."""
    if isinstance(node.value, list):
        return [_listed_piece(entry, twists) for entry in node.entries(MAX_CELLS, "labels")]
    if not isinstance(node.value, str):
        raise InputError('expected labels in quotes, as in "1 2 3", or a list of labels')
    if mark := re.search("[/;\uff0c\uff1b\u3001]", node.value):
        raise InputError(
            f"{mark[0]!r} does not part labels here: give them in the order of the cells, with "
            "spaces between, and the rows as `layout`; a list takes labels of any text"
        )
    items = tokens(node.text())
    if len(items) == 1 and "+" not in items[0]:
        items = list(items[0][: MAX_CELLS + 1])
    return [_typed_piece(item, twists) for item in items]


def _listed_piece(node: Node, twists: int) -> tuple[Label, int | None]:
    if twists == 1 or not isinstance(node.value, list) or len(node.value) != 2:
        if twists > 1 and isinstance(node.value, str) and re.search(r".\+(\d+|\?)$", node.value):
            raise node.error("in a list, a twisted piece is a pair: [label, twist]")
        return node.label(), 0
    label, twist = node.entries(2, "values")
    return label.label(), None if twist.value == "?" else twist.number()


def _typed_piece(item: str, twists: int) -> tuple[Label, int | None]:
    text, plus, twist = item.partition("+") if twists > 1 else (item, "", "")
    if text in ("", "?"):
        raise InputError(f"{quoted(item)} is no label: give pieces that do not matter one label")
    label = int(fold(text)) if re.fullmatch("0|-?[1-9][0-9]{0,17}", fold(text)) else text
    return label, None if twist == "?" else whole_number(twist) if plus else 0


def _blank(node: Node, sets: tuple[PieceSet, ...]) -> Label:
    spellings = {str(label): label for label in sets[0].labels}
    blank = spellings.get(str(node.label()), node.label())
    with at(node.path):
        Pieces(sets, blank)
    return blank


def _move(name: str, node: Node, pieces: Pieces, layout: Layout | None) -> Written:
    """A move's action, or the word that defines it. A sliding puzzle gives its `layout`."""
    try:
        if isinstance(node.value, list) and any(isinstance(case, dict) for case in node.value):
            return Conditional.of(_case(case, pieces) for case in node.entries(MAX_CASES, "cases"))
        return read_slide(node, pieces.cells, layout) if layout else _meaning(node, pieces.named)
    except InputError:
        if name in _KEYS:
            raise node.error(
                f"if this is no move, it goes above [{'.'.join(map(str, node.path[:-1]))}]"
            ) from None
        raise


def _case(node: Node, pieces: Pieces) -> MoveCase:
    fields = node.fields(["do"], CASE_KEYS)
    with at(fields["do"].path):
        if not isinstance(parts := _meaning(fields.pop("do"), pieces.named), dict):
            raise InputError("a case does cycles or a board, and not a word")
    needs = (need for key in fields for need in read_needs(pieces, fields[key], CASE_KEYS[key]))
    return MoveCase.of(to_turn(pieces.named, parts).perm, needs)


def _meaning(node: Node, sizes: Sets) -> Written:
    first = next(iter(sizes))
    if isinstance(node.value, str) and node.value.lstrip().startswith("="):
        return node.text().lstrip()[1:]
    if not isinstance(node.value, dict):
        if len(sizes) > 1:
            raise InputError(f'name the sets that it moves, as in {{ {first} = "(1 2)" }}')
        return {first: _slot_move(node, sizes[first])}
    return {name: _slot_move(part, sizes[name]) for name, part in node.by_set(sizes).items()}


def _slot_move(node: Node, size: PieceSet) -> SlotMove:
    is_list = isinstance(node.value, list)
    with at(node.path):
        text = " ".join(map(str, node.numbers(size.slots))) if is_list else node.text()
        return read_slot_move(text, size)


def _rows(node: Node, cells: int) -> Rows:
    rows = []
    seen: set[int | None] = set()
    for row in node.entries(MAX_CELLS, "rows"):
        rows.append(tuple(_cell(entry, cells) for entry in row.entries(MAX_CELLS, "cells")))
        for cell in rows[-1]:
            if cell is not None and cell in seen:
                raise row.error(f"cell {cell + 1} appears more than once")
            seen.add(cell)
    if rows and not seen - {None}:
        raise node.error("the layout shows no cell")
    if len(rows) * max(map(len, rows), default=0) > 16 * MAX_CELLS:
        raise node.error(f"the grid is too large: the limit is {16 * MAX_CELLS:,} places")
    return tuple(rows)


def _cell(node: Node, cells: int) -> int | None:
    if node.number() > cells:
        raise node.error(f"{node.value} is outside 1 to {cells} (0 stands for no cell)")
    return node.number() - 1 if node.value else None


def _tile(node: Node, cells: int) -> Tile:
    fields = node.fields(["cell", "points"], ["fill", "face"])
    points = tuple(map(_point, fields["points"].entries(256, "points")))
    if len(set(points)) < 3:
        raise fields["points"].error("a tile needs at least three different points")
    fill, face = (fields[key].text() if key in fields else "" for key in ("fill", "face"))
    if not re.fullmatch("(#[0-9a-fA-F]{6})?", fill):
        raise fields["fill"].error('expected a colour, as in "#ff8800"')
    if len(face) > 2 or not face.isprintable():
        raise fields["face"].error("expected one or two letters")
    return Tile(_cell(fields["cell"], cells), points, fill, face)


def _point(node: Node) -> tuple[float, float]:
    pair = node.value if isinstance(node.value, list) else []
    if len(pair) != 2 or not all(type(part) in (int, float) and abs(part) <= 1e6 for part in pair):
        raise node.error("expected a point [x, y], within a million of the origin")
    return float(pair[0]), float(pair[1])
