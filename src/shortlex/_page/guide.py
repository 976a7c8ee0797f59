"""How a board is read and what each move does, worked out from the moves and the layout.

Each fact is a *phrase*: a key of `assets/strings.js` and its values, which the page puts into
either language. A move that fits no simpler phrase is given as cycles.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shortlex._formats.moves import SlotMove, from_turn
from shortlex._formats.toml.moves import slot_move_text
from shortlex._model.moves import Action, Slide, Turn
from shortlex._model.perm import Perm
from shortlex._model.puzzle import Puzzle
from shortlex._views.text import safe, shortened

Phrase = tuple[Any, ...]
Place = tuple[int, int]  # row and column

_MOST_MOVES = 40  # a longer list is no guide
_LONGEST_CYCLES = 120  # columns


def guide(puzzle: Puzzle) -> dict[str, Any]:
    """One sentence serves for all the moves where their names are a notation, or name cells."""
    twisty = puzzle.definition.notation is not None
    has_a_sentence = (
        twisty or puzzle.definition.pairs or (puzzle.rules and puzzle.pieces.empty is not None)
    )
    listed = () if has_a_sentence or len(puzzle.moves) > _MOST_MOVES else puzzle.in_play
    return {
        "twisty": twisty,
        "reading": _reading(puzzle) if puzzle.pieces.plain and not twisty else None,
        "moves": [next(_phrases(puzzle, move.action)) for move in listed],
    }


def _reading(puzzle: Puzzle) -> str:
    top, *rest = rows = puzzle.layout.typed_rows(puzzle.cells)
    cells = list(range(puzzle.cells))
    if puzzle.layout.tiles:
        return "readCells"
    if [cell for row in rows for cell in row] == cells:
        return "readRows" if rest else "readRow"
    return "readClockwise" if len(rest) == 1 and top + rest[0][::-1] == cells else "readCells"


def _phrases(puzzle: Puzzle, action: Action) -> Iterator[Phrase]:
    """Those that are true of the move, the plainest first."""
    rows = () if puzzle.layout.tiles else puzzle.layout.rows  # polygons are drawn instead
    places = {c: (y, x) for y, row in enumerate(rows) for x, c in enumerate(row) if c is not None}
    if isinstance(action, Slide):
        ends = [(cell, path[-1]) for cell, path in enumerate(action.paths) if path]
        if all(cell in places for pair in ends for cell in pair):
            offsets = {_offset(places[cell], places[end]) for cell, end in ends}
            yield from (("movesBlank", *offset) for offset in offsets if len(offsets) == 1)
        yield ("movesBlank", 0, 0)
        return
    if not isinstance(action, Turn):
        yield ("byCases",)
        return
    parts = from_turn(puzzle.pieces.named, action.perm)
    if not parts:
        yield ("changesNothing",)
        return
    if len(puzzle.pieces.sets) == 1 and len(rows) == 1 and list(places) == sorted(places):
        (part,) = parts.values()
        yield from _flips(part, puzzle.pieces.sets[0].twists)
    if puzzle.pieces.plain and len(places) == puzzle.cells == len(rows) * max(map(len, rows)):
        yield from _on_grid(action.perm, places, len(rows), len(rows[0]))
    named = len(puzzle.pieces.sets) > 1
    text = "; ".join(f"{name}: " * named + slot_move_text(part) for name, part in parts.items())
    yield ("cycles", shortened(safe(text), _LONGEST_CYCLES))


def _offset(source: Place, place: Place) -> Place:
    return place[0] - source[0], place[1] - source[1]


def _flips(move: SlotMove, twists: int) -> Iterator[Phrase]:
    count, sources = move.sources[0] + 1, list(move.sources)
    added = [int(twists == 2)] * count + [0] * (len(sources) - count)
    if (sources, list(move.added)) == ([*range(count)][::-1] + sorted(sources)[count:], added):
        yield ("turnsOver" if twists == 2 else "reverses", count)


def _on_grid(perm: Perm, places: dict[int, Place], height: int, width: int) -> Iterator[Phrase]:
    """Shifts of one line or all, and turns of a 2x2 block, on a grid without gaps."""
    goes = {places[source]: places[cell] for cell, source in enumerate(perm) if source != cell}
    offsets = [_offset(*pair) for pair in goes.items()]
    (down, right), *others = {(y % height, x % width) for y, x in offsets}
    rows, columns = (sorted(set(axis)) for axis in zip(*goes, strict=True))
    if not others and len(goes) == len(rows) * len(columns):
        if not right and height == 2 and len(columns) == width:
            yield ("swapsRows",)
        if not down and len(rows) in (1, height):
            row = None if len(rows) == height else rows[0] + 1
            yield ("shiftsRows", row, height, _shorter(right, width))
        if not right and len(columns) in (1, width):
            column = None if len(columns) == width else columns[0] + 1
            yield ("shiftsColumns", column, _shorter(down, height))
    y, x = rows[0], columns[0]
    ring = [(y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x)]
    for quarters in (1, 2, 3):
        if goes == dict(zip(ring, ring[quarters:] + ring[:quarters], strict=True)):
            middle = (2 * y + 2, 2 * x + 2) == (height, width)
            yield ("turnsBlock", quarters, *(() if middle else (y + 1, x + 1)))


def _shorter(steps: int, length: int) -> int:
    """The same shift of a ring, the other way round if that is less far."""
    return steps - length if 2 * steps > length else steps
