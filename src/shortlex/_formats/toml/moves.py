"""How our own files write one move: as cycles, as the board it makes, or as the blank's steps.

Cells count from 1. In cycles and boards alike, `3+1` is the piece from cell 3, turned by 1.

The conditions `if`, `unless` and `illegal` give labels by slot, as in `{ 3 = "a", 4 = ["b"] }`, and
each entry of `glued` is a list of labels. With several sets they name one: `{ corners.3 = "a" }`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from shortlex._formats.moves import SlotMove
from shortlex._formats.tree import Node
from shortlex._model import perm as perms
from shortlex._model.board_text import fold
from shortlex._model.cases import Need
from shortlex._model.cycle_text import read_cycles, turned_cells
from shortlex._model.errors import InputError, counted, quoted, suggestion
from shortlex._model.layout import DIRECTIONS, Layout
from shortlex._model.limits import MAX_CELLS, check_limit
from shortlex._model.moves import Slide
from shortlex._model.pieces import Glued, Pieces, PieceSet
from shortlex._model.rules import glued_group, named_pieces, needs_at
from shortlex._runtime.reading import at, whole_number

_SAME_CELL = "the blank cannot step from a cell to the same cell"
_CYCLE = re.compile(r"\(([^()]*+)\)")


def tokens(text: str) -> list[str]:
    """The items in a text, which spaces or commas part."""
    items = text.replace(",", " ").split(maxsplit=4 * MAX_CELLS)
    check_limit(len(items), 4 * MAX_CELLS, "or more items")
    return items


def read_slot_move(text: str, size: PieceSet) -> SlotMove:
    """A move of one set, from cycles or from the board that it makes of `1 2 ... n`."""
    text = re.sub(r"(?<!\s)\s*+\+\s*+", "+", fold(text))
    if "(" in text or ")" in text:
        return _from_cycles(text, size)
    items = tokens(text)
    if len(items) == 1 and items[0].isdecimal() and 1 < size.slots < 10:
        items = list(items[0])
    if items and not items[0][0].isdecimal():
        raise InputError(
            f'{quoted(text)} is neither cycles, as in "(1 2 3)", nor a board, as in "3 1 2"; '
            'a word in other moves starts with "="'
        )
    if len(items) != size.slots:
        raise InputError(f"the board has {counted(len(items), 'cell')}, expected {size.slots}")
    turns = turned_cells(items, size.slots, size.twists)
    return SlotMove(list(turns), list(turns.values()))


def _from_cycles(text: str, size: PieceSet) -> SlotMove:
    if stray := _CYCLE.sub(" ", text).replace(",", " ").strip():
        raise InputError(f'{quoted(stray)} is not a cycle: write each as in "(1 2 3)"')
    check_limit(text.count("("), MAX_CELLS, "cycles")
    cycles = [tokens(body) for body in _CYCLE.findall(text)]
    for cycle in cycles:
        if len(cycle) == 1 and len(cycle[0]) > 1 and "+" not in cycle[0]:
            raise InputError(f"{quoted(f'({cycle[0]})')} moves nothing: part its cells with spaces")
    return SlotMove(*read_cycles(cycles, size.slots, size.twists))


def slot_move_text(move: SlotMove) -> str:
    """The move as cycles."""
    turn_of = dict(zip(move.sources, move.added, strict=True))
    in_place = [(cell,) for cell, at in enumerate(move.sources) if cell == at and turn_of[cell]]
    cycles = [
        " ".join(
            f"{cell + 1}+{turn_of[cell]}" if turn_of[cell] else str(cell + 1) for cell in cycle
        )
        for cycle in sorted(perms.cycles(move.sources) + in_place)
    ]
    return "(" + ")(".join(cycles) + ")"


def read_slide(node: Node, cells: int, layout: Layout) -> Slide:
    """A move of the blank: a direction or an offset in the layout, or tracks as `1>2>3 4>5>6`."""
    if isinstance(way := node.value, list):
        if list(map(type, way)) != [int, int]:
            raise InputError("an offset is two whole numbers: rows down, and columns right")
    elif (way := DIRECTIONS.get(text := fold(node.text()).strip().lower())) is None:
        return Slide.towards(map(_track_steps(text, cells).get, range(cells)))
    if not layout.rows:
        raise InputError("a direction needs a `layout`")
    if not (steps := layout.steps(*way)) and isinstance(way, list):
        raise InputError("from every cell, this offset leaves the layout")
    if not any(way):
        raise InputError(_SAME_CELL)
    return Slide.towards(map(steps.get, range(cells)))


def _track_steps(text: str, cells: int) -> dict[int, int]:
    tracks = [track.split(">") for track in tokens(re.sub(r"(?<!\s)\s*+>\s*+", ">", text))]
    if any(len(track) < 2 for track in tracks):
        raise InputError(
            "with a blank, a move is the way that it goes: down, left, right, up, an offset "
            f'as in [2, -1], or tracks as in "1>2>3 4>5>6"{suggestion(text, DIRECTIONS)}'
        )
    check_limit(text.count(">"), cells, "steps")
    steps = [step for track in tracks for step in pairwise(map(whole_number, track))]
    for ends in zip(*steps, strict=True):
        perms.check_cells(ends, cells, 1)
    if any(before == after for before, after in steps):
        raise InputError(_SAME_CELL)
    return {before - 1: after - 1 for before, after in steps}


def slide_text(slide: Slide) -> str:
    """The move as tracks."""
    goes_to = {cell: path[0] for cell, path in enumerate(slide.paths) if path}
    if any(len(path) > 1 for path in slide.paths):
        raise InputError("a file cannot hold a move that takes the blank several cells at once")
    entered = set(goes_to.values())
    tracks = []
    for first in sorted(goes_to, key=entered.__contains__):  # rings last: they have no start
        track = [first]
        while track[-1] in goes_to:
            track.append(goes_to.pop(track[-1]))
        if len(track) > 1:
            tracks.append(">".join(str(cell + 1) for cell in track))
    return " ".join(tracks)


def read_needs(pieces: Pieces, node: Node, wanted: bool) -> list[Need]:
    """The needs in a table of labels by slot."""
    needs = []
    for number, part in _by_set(pieces, node):
        for key, labels in part.table().items():
            with at(labels.path):
                (slot,) = turned_cells([key], pieces.sets[number].slots, 1)
                needs += needs_at(pieces, number, slot, labels.value, wanted)
    return needs


def read_glued(pieces: Pieces, node: Node) -> Glued:
    """One group of glued pieces."""
    with at(node.path):
        return glued_group(named_pieces(pieces, n, part.value) for n, part in _by_set(pieces, node))


def needs_table(pieces: Pieces, needs: Iterable[Need], wanted: bool) -> Any:
    """The table for those of the needs whose labels are, or are not, wanted."""
    sets: dict[int, dict[str, list[str]]] = {}
    for need in (need for need in needs if need.wanted == wanted):
        number, slot = pieces.slot_of(need.cell)
        slots, key, labels = sets.setdefault(number, {}), str(slot + 1), set(need.labels)
        joined = labels.intersection if wanted else labels.union  # a slot may have several needs
        slots[key] = sorted(joined(slots.get(key, labels)))
    return _named(pieces, sets)


def glued_table(pieces: Pieces, group: Glued) -> Any:
    """The entry for one group."""
    sets: dict[int, list[str]] = {}
    for number, label in sorted(group):
        sets.setdefault(number, []).append(label)
    return _named(pieces, sets)


def _by_set(pieces: Pieces, node: Node) -> Iterator[tuple[int, Node]]:
    names = list(pieces.named)
    if len(names) == 1 and not (isinstance(node.value, dict) and names[0] in node.value):
        return iter([(0, node)])
    return ((names.index(name), part) for name, part in node.by_set(names).items())


def _named(pieces: Pieces, sets: dict[int, Any]) -> Any:
    return {pieces.sets[at].name: sets[at] for at in sets} if pieces.sets[1:] else sets.get(0)
