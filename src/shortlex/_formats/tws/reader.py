"""Definitions for twsearch (.tws) and ksolve (.def).

The old keywords count labels from 1, and give a move's twists by the slot that a piece leaves. The
new ones count from 0, and give them by the slot where it arrives. Every power of a move is played.
`Illegal` and `Block` are the illegal boards and glued pieces of `_model/rules.py`.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import lcm

from shortlex._formats.moves import (
    UNNUMBERED,
    FileMoves,
    Sets,
    SlotMove,
    check_twists,
    declare_set,
    in_order,
    to_turn,
)
from shortlex._formats.tws import text as tws_text
from shortlex._formats.tws.text import (
    Line,
    SetRows,
    can_name_a_set,
    is_rotation,
    read_block,
    rotations_in,
)
from shortlex._model.board_text import find_set
from shortlex._model.cases import Need
from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.perm import check_cells, order
from shortlex._model.pieces import Glued, Pieces, PieceSet
from shortlex._model.puzzle import Definition
from shortlex._model.rules import named_pieces, needs_at
from shortlex._runtime.reading import at, whole_number

_GOALS = {"Solved": 1, "StartState": 0}  # the first label
_MOVES = {"Move": 1, "MoveTransformation": 0}
_WORDS = ("MoveSequence", "MoveAlias")
_HINTS = ("Ignore", "Multiplicators", "ParallelMoves")  # for ksolve's tables; no answer changes
_FORBIDDEN = ("ForbiddenPairs", "ForbiddenGroups")


def read(text: str, name: str) -> Definition:
    """The puzzle in the text; `name` serves if it gives none."""
    lines = tws_text.lines_of(text)
    sizes: dict[str, PieceSet] = {}
    for line in lines:
        keyword, *arguments = line.tokens
        with at(line.number):
            if keyword == "Name" and arguments:
                name = " ".join(arguments)
            elif keyword == "Set":
                _declare(sizes, arguments)
            elif keyword in _GOALS and sizes and not arguments:
                sets = _goal(line, read_block(line, lines, sizes), sizes)
                return _with_moves(name, line, {one.name: one for one in sets}, lines)
            else:
                raise _unexpected(line)
    raise InputError("the file has no goal: it needs Set lines, then Solved or StartState")


def _unexpected(line: Line) -> InputError:
    keyword = line.tokens[0]
    known = ["Name", "Set", *_GOALS, *_MOVES, *_WORDS, *_HINTS, "Illegal", "Block"]
    if keyword in _FORBIDDEN:
        return InputError(
            f"{keyword} forbids moves after one another, which shortlex cannot express"
        )
    if keyword.startswith("Scramble") or keyword == "CPOS":
        return InputError(f"{quoted(keyword)} belongs in a scramble file, not in a puzzle")
    if keyword in known:
        return InputError(
            f"{quoted(' '.join(line.tokens))} is out of place: the order is Name and a name, "
            "Set lines, one Solved or StartState alone on its line, then moves"
        )
    return InputError(f"unknown keyword {quoted(keyword)}{suggestion(keyword, known)}")


def _declare(sizes: dict[str, PieceSet], arguments: list[str]) -> None:
    if len(arguments) != 3:
        raise InputError("Set takes a name, the number of pieces and the number of twists")
    name, slots, twists = arguments
    if not can_name_a_set(name):
        raise InputError(f"a set cannot be named {quoted(name)}")
    declare_set(sizes, in_order(name, whole_number(slots), whole_number(twists)))


def _goal(opening: Line, block: dict[str, SetRows], sizes: Sets) -> tuple[PieceSet, ...]:
    first = _GOALS[opening.tokens[0]]
    sets = []
    for name, declared, twists, *_ in sizes.values():
        one = in_order(name, len(declared), twists, first)
        if name in block:
            labels, turns = block[name]
            with at(labels.number):
                row = tuple(UNNUMBERED if t == "?" else whole_number(t) for t in labels.tokens)
            with at(turns.number):
                solved = tuple(0 if t == "?" else whole_number(t) for t in turns.tokens)
                moduli = tuple(1 if token == "?" else twists for token in turns.tokens)
                one = PieceSet(name, row, twists, solved, moduli)
                Pieces([one])
        sets.append(one)
    return tuple(sets)


def _with_moves(name: str, goal: Line, sets: Sets, lines: Iterator[Line]) -> Definition:
    """The definition, from the lines after the goal."""
    blocks, words, illegal, glued = [], [], [], []
    for line in lines:
        keyword = line.tokens[0]
        with at(line.number):
            if keyword in _MOVES:
                blocks.append((line, read_block(line, lines, sets)))
            elif keyword in _WORDS:
                if len(line.tokens) < 3:
                    raise InputError(f"{keyword} takes a name and the moves that it stands for")
                words.append(line)
            elif keyword == "Illegal":
                illegal.append(line)
            elif keyword == "Block":
                glued.append(_glued(Pieces(list(sets.values())), tws_text.body(line, lines)))
            elif keyword == "Ignore":
                read_block(line, lines, sets)
            elif keyword in _HINTS:
                list(tws_text.body(line, lines))
            else:
                raise _unexpected(line)
    turns = [
        {key: _part(block[key], sets[key], _MOVES[line.tokens[0]], bool(glued)) for key in block}
        for line, block in blocks
    ]
    sets = _with_centres(sets, turns) if glued else sets
    defined, pieces = FileMoves(sets, tws_text.read_word), Pieces(list(sets.values()))
    for (line, _), parts in zip(blocks, turns, strict=True):
        defined.add(key := line.argument("a name"), parts, line.number, not is_rotation(key))
    for number, (keyword, key, *word) in words:  # twsearch puts these after the blocks
        defined.add(key, " ".join(word), number, keyword == "MoveSequence" and not is_rotation(key))
    (moves, extras), first = defined.close(goal.number), _GOALS[goal.tokens[0]]
    needs = tuple(need for line in illegal for need in _illegal(pieces, line, first))
    plain = Definition(name, pieces.sets, moves, "half", extras, from_zero=not first)
    return plain._replace(rotations=rotations_in(extras), illegal=needs, glued=tuple(glued))


def _illegal(pieces: Pieces, line: Line, first: int) -> list[Need]:
    """The slot and the labels count from 1 in both styles of file."""
    with at(line.number):
        if len(line.tokens) < 4:
            raise InputError("Illegal takes a set, a slot and the labels that may not stand there")
        one = pieces.named[find_set(line.tokens[1], pieces.named)]
        slot, *numbers = map(whole_number, line.tokens[2:])
        check_cells([slot], one.slots, 1)
        labels = [number - 1 + first for number in numbers]
        if not set(one.labels).issuperset(range(first, min(max(labels), first + one.slots))):
            raise InputError(
                "the goal skips a label, so twsearch would misread this: renumber them"
            )
        return needs_at(pieces, pieces.sets.index(one), slot - 1, labels, wanted=False)


def _glued(pieces: Pieces, body: Iterator[Line]) -> Glued:
    """A block names sets, each above a row of its labels."""
    group, names = Glued(), list(pieces.named)
    for heading in body:
        with at(heading.number):
            number = names.index(find_set(" ".join(heading.tokens), names))
            if (row := next(body, None)) is None:
                raise InputError(f"set {quoted(names[number])} has no row")
        with at(row.number):
            group |= named_pieces(pieces, number, map(whole_number, row.tokens))
    return group


def _with_centres(sets: Sets, turns: list[dict[str, SlotMove]]) -> Sets:
    """The sets, and the moves in place, with real twists for what ksolve only marks as turned.

    A twist in a set without twists says that each power of the move disturbs that centre. So a
    centre of the Bicube gets four twists, which never count.
    """
    marks = [(parts, name) for parts in turns for name in parts if sets[name].twists == 1]
    marks = [(parts, name) for parts, name in marks if any(parts[name].added)]
    orders = [max(2, order(to_turn(sets, parts).perm)) for parts, _ in marks]
    twists, twisted = lcm(*orders), dict(sets)
    for (parts, name), times in zip(marks, orders, strict=True):
        sources, added = parts[name]
        stays = (bool(turn) and sources[slot] == slot for slot, turn in enumerate(added))
        parts[name] = SlotMove(sources, [twists // times * each for each in stays])
        twisted[name] = sets[name]._replace(twists=twists, moduli=(1,) * len(sources))
    return twisted


def _part(rows: SetRows, size: PieceSet, first: int, has_marks: bool) -> SlotMove:
    with at(rows.labels.number):
        numbers = list(map(whole_number, rows.labels.tokens))
        check_cells(numbers, size.slots, first)
    with at(rows.twists.number):
        turns = list(map(whole_number, rows.twists.tokens))
        check_twists(turns, max(size.twists, 1 + has_marks))
    sources = [number - first for number in numbers]
    return SlotMove(sources, [turns[source] for source in sources] if first else turns)
