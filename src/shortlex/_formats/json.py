"""The two kinds of puzzle file that are JSON.

KPuzzle is that of cubing.js and twips, in its present and its older spelling. Nothing in it marks a
rotation, so every move and derived move is played, as twips does. Those that twsearch would take
for rotations, by their names, are the puzzle's rotations as well.

CayleyPy's puzzle_info.json has 0-based pull lists, of which only those listed are played. Programs
that train networks to solve cubes keep the same lists under `actions` and `names`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from shortlex._formats.moves import FileMoves, Sets, SlotMove, check_twists, declare_set, in_order
from shortlex._formats.tree import Keys, Node, located
from shortlex._formats.tws.text import one_move, rotations_in
from shortlex._model.errors import InputError, quoted
from shortlex._model.limits import MAX_CELLS, MAX_MOVES
from shortlex._model.moves import Turn
from shortlex._model.perm import check_cells
from shortlex._model.pieces import Label, Pieces, PieceSet
from shortlex._model.puzzle import Definition
from shortlex._model.words import Power, Vocabulary
from shortlex._runtime.reading import FileError, at, line_of

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[\[\]{},]')
_GOALS = ("defaultPattern", "startStateData")
_DERIVED = ("derivedMoves", "experimentalDerivedMoves")
_REMARKS = ("name", "$schema", "experimentalPuzzleDescription")
_DELTAS = ("orientationDelta", "orientation")
_GENERATORS = {"generators": "generator_names", "actions": "names"}  # keys of moves and names


def read(text: str, name: str) -> Definition:
    """The puzzle in either kind; `name` serves if it gives none."""
    with json_tree(text) as root:
        if "orbits" in root.table():
            return _kpuzzle(root, name)
        if key := next((key for key in _GENERATORS if key in root.value), None):
            return _cayleypy(root, key, name)
        if any(isinstance(value, dict) and "pieces" in value for value in root.value.values()):
            raise InputError("this is a KPuzzle pattern, not a puzzle: use it as a start or target")
        raise InputError(
            "expected the key 'orbits' (KPuzzle), 'generators' (CayleyPy) or 'actions'"
        )


@contextmanager
def json_tree(text: str) -> Iterator[Node]:
    """The parsed text. Errors at its nodes leave the block with a line number."""

    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries = dict(pairs)
        if len(entries) < len(pairs):
            raise _repeat_in(text)
        return entries

    try:
        value = json.loads(text, object_pairs_hook=table)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 30].partition("\n")[0]
        where = quoted(rest) if rest else "the end of the line"
        cause = f"not valid JSON: {error.msg.removesuffix(' at')} at {where}"
        raise FileError(error.lineno, cause) from None
    except FileError:
        raise
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds too long a number") from None
    yield from located(value, text, _keys)


def _repeat_in(text: str) -> FileError:
    seen = set()
    for path, offset in _keys(text):
        if path in seen:
            return FileError(line_of(text, offset), f"{quoted(path[-1])} is given twice")
        seen.add(path)
    raise AssertionError("the parser met a repeated key")


def _keys(text: str) -> Keys:
    """The path and offset of each key."""
    path: list[str | int] = []
    for token in _TOKEN.finditer(text):
        if token[2]:
            path[-1] = json.loads(token[1])
            yield tuple(path), token.start()
        elif token[0] in ("[", "{"):
            path.append(0)
        elif token[0] in ("]", "}"):
            path.pop()
        elif token[0] == "," and isinstance(path[-1], int):
            path[-1] += 1


def _kpuzzle(root: Node, name: str) -> Definition:
    remarks = [key for key, node in root.table().items() if not isinstance(node.value, dict)]
    top = root.fields(["orbits", "moves"], [*_GOALS, *_DERIVED, *_REMARKS, *remarks])
    sizes = _sizes(top["orbits"])
    goal = _either(top, _GOALS)
    if goal is None:
        raise root.error("the key 'defaultPattern' is missing")
    sets = tuple((sizes | read_pattern(goal, sizes)).values())
    defined = FileMoves(sizes, _read_word)
    for key, node in top["moves"].table().items():
        parts = {one: _part(part, sizes[one]) for one, part in _by_set(node, sizes).items()}
        defined.add(key, parts, node.path)
    derived = _either(top, _DERIVED)
    for key, node in derived.table().items() if derived is not None else ():
        if key not in top["moves"].value:  # twips looks there first
            defined.add(key, node.text(), node.path)
    moves, _ = defined.close(top["moves"].path)
    name = top["name"].text() if "name" in top else name
    return Definition(name, sets, moves, "half", from_zero=True, rotations=rotations_in(moves))


def read_pattern(node: Node, sizes: Sets) -> dict[str, PieceSet]:
    """The sets that a pattern gives."""
    orbits = {}
    for name, part in _by_set(node, sizes).items():
        slots, twists = sizes[name].slots, sizes[name].twists
        fields = part.fields(["pieces"], ["orientation", "orientationMod"])
        turns = _twists(_either(fields, ("orientation",)), sizes[name])
        mods = _either(fields, ("orientationMod",))
        moduli = [each or twists for each in (mods.numbers(slots) if mods else [0] * slots)]
        labels = tuple(fields["pieces"].numbers(slots))
        orbits[name] = PieceSet(name, labels, twists, tuple(turns), tuple(moduli))
        with at(part.path):
            for turn, modulus in zip(turns, moduli, strict=True):
                check_twists([turn], modulus)
            Pieces([orbits[name]])
    return orbits


def _either(fields: dict[str, Node], spellings: tuple[str, ...]) -> Node | None:
    """The value under one of a key's spellings; null is the same as none."""
    given = [fields[key] for key in spellings if key in fields and fields[key].value is not None]
    if len(given) > 1:
        raise given[1].error(f"this repeats {spellings[0]!r} in its older spelling")
    return given[0] if given else None


def _twists(node: Node | None, size: PieceSet) -> list[int]:
    """A row of twists, in which -1 is one step back."""
    turns = [0] * size.slots if node is None else node.numbers(size.slots, 1 - size.twists)
    return [turn + size.twists if turn < 0 else turn for turn in turns]


def _sizes(node: Node) -> dict[str, PieceSet]:
    keys = ["numPieces", "numOrientations"]
    if isinstance(node.value, dict):
        orbits = [(name, orbit.fields(keys)) for name, orbit in node.table().items()]
    else:
        listed = [each.fields(["orbitName", *keys]) for each in node.entries(MAX_CELLS, "orbits")]
        orbits = [(fields["orbitName"].text(), fields) for fields in listed]
    if not orbits:
        raise node.error("a puzzle needs at least one orbit")
    sizes: dict[str, PieceSet] = {}
    for name, fields in orbits:
        with at(fields["numPieces"].path[:-1]):
            declare_set(sizes, in_order(name, *(fields[key].number(least=1) for key in keys)))
    return sizes


def _by_set(node: Node, sizes: Sets) -> dict[str, Node]:
    """Each set's part. Files cut down from a larger puzzle keep its other sets, which pass
    if none of ours is missing: then they cannot be a misspelling."""
    given = node.table()
    if given.keys() >= sizes.keys():
        return {name: given[name] for name in sizes}
    if list(sizes) == [""] and len(given) == 1:  # a plain puzzle's one set has no name
        return dict(zip(sizes, given.values(), strict=True))
    return node.by_set(sizes)


def _part(node: Node, size: PieceSet) -> SlotMove:
    fields = node.fields(["permutation"], _DELTAS)
    sources = fields["permutation"].numbers(size.slots)
    added = _twists(_either(fields, _DELTAS), size)
    with at(fields["permutation"].path):
        check_cells(sources, size.slots, 0)
    with at(node.path):
        check_twists(added, size.twists)
    return SlotMove(sources, added)


def _read_word(vocabulary: Vocabulary, text: str) -> list[Power]:
    """An algorithm: like a typed word, but with comments, and with no names run together."""
    text = re.sub("//[^\n]*", "", text)
    if re.search(r"\(\s*+-?\d++\s*+,\s*+-?\d++\s*+\)", text):
        raise InputError("Square-1 pairs such as (1, 0) are not supported")
    for token in dict.fromkeys(re.findall(r"(?<![)\]\w-])[\w-]+'?", text)):
        one_move(vocabulary, token)
    return vocabulary.read(text)


def _cayleypy(root: Node, key: str, name: str) -> Definition:
    top = root.table()
    moves = top.pop(key)
    generators = _generators(moves, top.pop(_GENERATORS[key], None))
    if not generators:
        raise moves.error("a puzzle needs at least one move")
    state = top.get("central_state")
    with at((state or generators[0][1]).path):
        labels = _labels(state, generators[0][1])
        pieces = Pieces([PieceSet("", labels)])
    if state is None:
        _refuse_other_goal(top, len(labels))
    defined = FileMoves(pieces.named)
    for label, node in generators:
        sources = node.numbers(len(labels))
        with at(node.path):
            check_cells(sources, len(labels), 0)
        label = ",".join(map(str, sources)) if label is None else label
        defined.add(label, Turn(tuple(sources)), node.path)
    name = top["name"].text() if "name" in top else name
    return Definition(name, pieces.sets, defined.close(moves.path)[0], from_zero=True)


def _generators(node: Node, names: Node | None) -> list[tuple[str | None, Node]]:
    """Each generator with its name, if it has one."""
    if isinstance(node.value, dict):
        if names is not None:
            raise names.error("the generators have names already")
        return list(node.table().items())
    rows = node.entries(MAX_MOVES, "moves")
    if names is None:
        return [(None, row) for row in rows]
    keys = [entry.text() for entry in names.entries(MAX_MOVES, "names")]
    if len(keys) != len(rows):
        raise names.error(f"expected {len(rows)} names, one for each generator")
    return list(zip(keys, rows, strict=True))


def _refuse_other_goal(top: dict[str, Node], cells: int) -> None:
    """Unknown keys are passed over, but not one that may be the solved board by another name."""
    for key, node in top.items():
        row = node.value
        if isinstance(row, str):
            row = list(row) if row.isdecimal() else re.split("[;,]", row)
        if isinstance(row, list) and len(row) == cells and key != "name":
            raise node.error("if this is the solved board, name it 'central_state'; else add that")


def _labels(state: Node | None, generator: Node) -> tuple[Label, ...]:
    if state is None:
        return tuple(range(len(generator.entries(MAX_CELLS, "cells"))))
    if isinstance(state.value, str) and state.value.isdecimal():
        return tuple(map(int, state.value[: MAX_CELLS + 1]))
    return tuple(entry.label() for entry in state.entries(MAX_CELLS, "labels"))
