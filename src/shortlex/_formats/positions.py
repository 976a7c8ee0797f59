"""Files of positions: twsearch's and ksolve's scrambles, and KPuzzle's patterns.

Such a file counts labels from 0 or from 1, whichever the puzzle does, so its numbers are shifted
to fit. Where the puzzle's labels are text, the numbers count them in sorted order.

In a scramble file a `?` means two things. Where the goal has one too, it is twsearch's: an
unnumbered piece, or a twist that never counts. Elsewhere it is ksolve's: this slot need not be
solved, and a number after the mark says what stands there now.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from shortlex._formats.json import json_tree, read_pattern
from shortlex._formats.moves import UNNUMBERED, check_twists
from shortlex._formats.tws import text as tws_text
from shortlex._formats.tws.text import Line, SetRows
from shortlex._model.board_text import board_text
from shortlex._model.errors import InputError, counted, quoted, suggestion
from shortlex._model.moves import Action
from shortlex._model.pieces import Board, Label, Piece, Pieces, PieceSet, label_order
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Terms
from shortlex._model.words import Vocabulary
from shortlex._runtime.reading import at, naming, read_text, whole_number

LeftOut = frozenset[tuple[str, Action | None]]  # a move's name, and one power of it or None for all

_STATES = {"Scramble": 1, "ScrambleState": 0, "StartState": 0}  # the first label
_METRICS = {"QTM": "quarter", "HTM": "half"}
_NUMBERS = ("MaxDepth", "Slack")
_KEYWORDS = (*_STATES, "ScrambleAlg", "CPOS", "RandomScramble", *_METRICS, *_NUMBERS, "MoveLimits")
_BASE_62 = digits + ascii_uppercase + ascii_lowercase
_SCRAMBLES = re.compile(rf"(?:\s++|#[^\r\n]*+)*+(?:{'|'.join(_KEYWORDS)})\s")
_PATTERN = re.compile(r'\s*+\{\s*+"[^"]*+"\s*+:\s*+\{\s*+"(?:pieces|orientation|orientationMod)"')


class Settings(NamedTuple):
    """What a scramble file asks of the answers from some line on. None leaves it to the user."""

    metric: str | None = None
    max_length: int | None = None
    slack: int | None = None
    left_out: LeftOut = frozenset()

    def applied(self, terms: Terms) -> Terms:
        """The terms, with these where they have none of their own."""
        longest = self.max_length if terms.max_length is None else terms.max_length
        slack = self.slack if terms.slack is None and not terms.quick else terms.slack
        return terms._replace(max_length=longest, slack=slack, nonempty=bool(self.slack))


class Position(NamedTuple):
    """One entry of a scramble or pattern file."""

    name: str
    board: Board  # as a start: exact
    target: Board | None  # what counts as solved from it, if its `?` marks loosen that
    pattern: Board  # as a target: with its `?` marks kept
    settings: Settings = Settings()
    drawn: bool = False  # at random, so that the file does not show it


class _Placed(NamedTuple):
    """One set's share of a `Position`."""

    board: Sequence[Piece]
    target: Sequence[Piece]
    pattern: Sequence[Piece]


def _position(pieces: Pieces, name: str, given: Mapping[str, _Placed]) -> Position:
    """The position with these sets. One that is not given is solved."""
    sets = [given.get(one.name) or _Placed(*[one.solved] * 3) for one in pieces.sets]
    board, target, pattern = (pieces.encode(slots) for slots in zip(*sets, strict=True))
    return Position(name, board, None if target == pieces.solved else target, pattern)


def _labels_for(one: PieceSet, numbers: Sequence[int | None], first: int) -> list[Label | None]:
    """The labels that a row of numbers, counted from `first`, stands for. None stays None."""
    known = sorted(set(one.labels) - {UNNUMBERED}, key=label_order)
    counts = [label for label in known if isinstance(label, int) and label >= 0]
    given = [number for number in numbers if number is not None]
    if known and len(counts) == len(known):
        shift = (1 if counts[0] else 0) - first
        if counts[0] and len(given) == len(numbers) and min(given) + shift - 1 == counts[0]:
            shift -= 1  # the puzzle counts from 0, but has no label 0
        label_of: dict[int, Label] = {label - shift: label for label in counts}
    else:
        label_of = dict(enumerate(known, first))
    supply = Counter(one.labels)
    for number, uses in Counter(given).items():
        if number not in label_of:
            raise InputError(f"the solved board has no piece {number} (counting from {first})")
        if uses > (most := supply[label_of[number]]):
            raise InputError(
                f"piece {number} appears {uses} times, but {counted(most, 'time')} when solved"
            )
    return [None if number is None else label_of[number] for number in numbers]


def looks_like_positions(head: str) -> bool:
    """Whether a file that starts so is a scramble or pattern file."""
    return bool(_SCRAMBLES.match(head) or _PATTERN.match(head))


def read_positions(
    puzzle: Puzzle, path: str, data: bytes | None = None, seed: int | None = None
) -> list[Position] | None:
    """The positions in the file (or in `data`, if it is read already); None for another kind."""
    with naming(path):
        text = read_text(path, data)
        if _SCRAMBLES.match(text):
            return _scrambles(puzzle, text, seed)
        return [_pattern(puzzle.pieces, text, path)] if _PATTERN.match(text) else None


def played(puzzle: Puzzle, metric: str | None, left_out: LeftOut) -> Puzzle:
    """The puzzle with the moves that a position's settings allow. Its boards stay the same."""
    if metric not in (None, puzzle.metric):
        puzzle = Puzzle.of(puzzle.definition, metric, puzzle.picked)
    if not left_out:
        return puzzle
    known = puzzle.definition.moves + puzzle.extras
    powers = Vocabulary(known)
    moves = tuple(
        move
        for move in puzzle.in_play
        for base in [powers.single(move.name)[0].name]
        if left_out.isdisjoint([(base, None), (base, move.action)])
    )
    if not moves:
        raise InputError("MoveLimits leaves no move in play")
    extras = tuple(move for move in known if move not in moves)
    return Puzzle.of(puzzle.definition._replace(moves=moves, extras=extras), "listed")


def drawn_note(puzzle: Puzzle, drawn: Position) -> str:
    """What tells the user of a random position."""
    return f"RandomScramble {quoted(drawn.name)} is {board_text(puzzle.pieces, drawn.board)}"


def merged_goal(puzzle: Puzzle, path: str) -> Puzzle | None:
    """The puzzle solved as this pattern has it, if that makes distinct pieces identical.

    This is how twips states a partial goal: the pieces that do not matter share a number.
    """
    with naming(path):
        text = read_text(path)
    if not _PATTERN.match(text):
        return None
    named = puzzle.pieces.named
    with naming(path), json_tree(text) as root:
        sets = tuple((named | read_pattern(root, named)).values())
    pairs = zip(sets, puzzle.pieces.sets, strict=True)
    if not puzzle.move_table.has_one_mode or all(
        len(set(new.labels)) >= len(set(old.labels)) for new, old in pairs
    ):
        return None
    return Puzzle.of(puzzle.definition._replace(sets=sets), puzzle.metric, puzzle.picked)


def _pattern(pieces: Pieces, text: str, name: str) -> Position:
    given = {}
    with json_tree(text) as root:
        orbits = read_pattern(root, pieces.named)
        for number, one in enumerate(pieces.sets):
            if one.name in orbits:
                with at((one.name,) if one.name else ()):
                    given[one.name] = _patterned(pieces, number, orbits[one.name])
    return _position(pieces, name, given)


def _patterned(pieces: Pieces, number: int, orbit: PieceSet) -> _Placed:
    """A pattern may ignore the twist of a piece where the puzzle does not; it goes with it."""
    labels = _labels_for(pieces.sets[number], list(map(int, orbit.labels)), 0)
    moduli = dict(zip(labels, orbit.moduli, strict=True))
    own = pieces.moduli[number]
    for label, modulus in zip(labels, orbit.moduli, strict=True):
        assert label is not None
        if modulus > 1 and modulus % own[label]:
            raise InputError(f"orientationMod {modulus} must be set in the puzzle's own pattern")
    wild = {label for label in own if moduli[label] == 1}
    board = list(zip(labels, orbit.solved_twists, strict=True))
    target, pattern = (
        [(label, None if label in wild else twist) for label, twist in slots]
        for slots in (pieces.sets[number].solved, board)
    )
    return _Placed(board, target, pattern)


def _scrambles(puzzle: Puzzle, text: str, seed: int | None) -> list[Position]:
    """The positions, in order, each with the settings above it. One without a name is numbered."""
    positions: list[Position] = []
    settings, draws = Settings(), _draws(puzzle, seed)
    lines = tws_text.lines_of(text)
    for line in lines:
        keyword, name = line.tokens[0], " ".join(line.tokens[1:]) or str(len(positions) + 1)
        with at(line.number):
            if keyword in _STATES:
                found = _state(puzzle.pieces, name, line, lines)
            elif keyword == "ScrambleAlg":
                found = _scrambled(puzzle, name, line, lines)
            elif keyword == "CPOS":
                found = _compact(puzzle.pieces, line.argument("a position"))
            elif keyword == "RandomScramble":
                if any(tws_text.body(line, lines)):
                    raise InputError("RandomScramble takes only End on the next line")
                found = Position(name, board := next(draws), None, board, drawn=True)
            else:
                settings = _changed(puzzle, settings, line, lines)
                continue
            if puzzle.rules:
                puzzle.rules.check_legal(found.board)
        positions.append(found._replace(settings=settings))
    return positions


def _changed(puzzle: Puzzle, settings: Settings, line: Line, lines: Iterator[Line]) -> Settings:
    """The settings after one of ksolve's. `Slack 0` goes back to one word a position."""
    keyword = line.tokens[0]
    if keyword in _METRICS:
        return settings._replace(metric=_METRICS[keyword])
    if keyword in _NUMBERS:
        number = whole_number(line.argument("a number of moves"))
        if keyword == "Slack":
            return settings._replace(slack=number or None)
        return settings._replace(max_length=number)
    if keyword != "MoveLimits":
        raise InputError(f"unknown keyword {quoted(keyword)}{suggestion(keyword, _KEYWORDS)}")
    vocabulary = Vocabulary(puzzle.definition.moves + puzzle.extras)
    limits = (_left_out(vocabulary, limit) for limit in tws_text.body(line, lines))
    return settings._replace(left_out=frozenset(limits))


def _left_out(vocabulary: Vocabulary, limit: Line) -> tuple[str, Action | None]:
    """`F2 0` leaves out that power of F, and `F* 0` all of them."""
    with at(limit.number):
        if whole_number(limit.argument("a number of moves")):
            raise InputError("MoveLimits takes only a limit of 0, which leaves a move out")
        name = limit.tokens[0]
        starred = name.endswith("*") and name not in vocabulary
        move, exponent = tws_text.one_move(vocabulary, name[:-1] if starred else name)
    return move.name, None if starred else move.action.power(exponent)


def _draws(puzzle: Puzzle, seed: int | None) -> Iterator[Board]:
    """The boards that `shortlex random` gives for the seed."""
    from random import Random

    from shortlex._group.reach import Reach

    reach, rng = Reach(puzzle), Random(seed)
    while True:
        yield reach.random_board(rng)


def _scrambled(puzzle: Puzzle, name: str, opening: Line, lines: Iterator[Line]) -> Position:
    board = puzzle.pieces.solved
    for line in tws_text.body(opening, lines):
        text = " ".join(line.tokens)
        with at(line.number):
            tws_text.read_word(puzzle.vocabulary, text)  # stricter than a typed word
            board = puzzle.scrambled(text, board)
    return Position(name, board, None, board)


def _compact(pieces: Pieces, code: str) -> Position:
    """Each slot as its label's rank times the twists, plus its twist, in base 62."""
    widths = [1 if one.slots * one.twists <= 62 else 2 for one in pieces.sets]
    length = sum(one.slots * width for one, width in zip(pieces.sets, widths, strict=True))
    if len(code) != length or not set(code) <= set(_BASE_62):
        raise InputError(f"CPOS takes {length} letters and digits for this puzzle")
    values = map(_BASE_62.index, code)
    given = {}
    for one, width in zip(pieces.sets, widths, strict=True):
        ranked = dict(enumerate(sorted(set(one.labels), key=label_order)))
        slots: list[Piece] = []
        for _ in one.labels:
            value = next(values) if width == 1 else 62 * next(values) + next(values)
            slots.append((ranked.get(value // one.twists), value % one.twists))
        if Counter(label for label, _ in slots) != Counter(one.labels):
            raise InputError(f"CPOS has other pieces than the goal in set {quoted(one.name)}")
        given[one.name] = _Placed(slots, one.solved, slots)
    return _position(pieces, code, given)


def _state(pieces: Pieces, name: str, opening: Line, lines: Iterator[Line]) -> Position:
    block = tws_text.read_block(opening, lines, pieces.named)
    given = {}
    for number, one in enumerate(pieces.sets):
        if one.name in block:
            given[one.name] = _placed(pieces, number, block[one.name], _STATES[opening.tokens[0]])
        else:  # twsearch leaves it in order but untwisted, whatever the goal's twists
            slots = [(label, 0) for label in one.labels]
            given[one.name] = _Placed(slots, one.solved, slots)
    return _position(pieces, name, given)


def _numbers(line: Line) -> list[int | None]:
    """The number in each `3` or `?3`, and None for `?`."""
    return [None if t == "?" else whole_number(t.removeprefix("?")) for t in line.tokens]


def _placed(pieces: Pieces, number: int, rows: SetRows, first: int) -> _Placed:
    one, moduli = pieces.sets[number], pieces.moduli[number]
    with at(rows.labels.number):
        known = _labels_for(one, _numbers(rows.labels), first)
        free = [token[0] == "?" and UNNUMBERED not in moduli for token in rows.labels.tokens]
        needed = {label for label, loose in zip(one.labels, free, strict=True) if not loose}
        labels = _filled(known, one.labels, needed)
    with at(rows.twists.number):
        turns = _numbers(rows.twists)
        check_twists([turn or 0 for turn in turns], one.twists)
        board: list[Piece] = []
        target: list[Piece] = []
        pattern: list[Piece] = []
        for slot, (home, home_turn) in enumerate(one.solved):
            label, turn = labels[slot], turns[slot] or 0
            loose = rows.twists.tokens[slot][0] == "?" and moduli[label] > 1
            any_turn = loose or (free[slot] and moduli[one.labels[slot]] == 1)
            board.append((label, turn))
            target.append((None if free[slot] else home, None if any_turn else home_turn))
            pattern.append((None if free[slot] else label, None if any_turn else turn))
        unknown = {label for label, turn in zip(labels, turns, strict=True) if turn is None}
        tracked = {label for label, modulus in moduli.items() if modulus > 1}
        _check_unknown_twists(unknown & tracked, one.labels, target)
    return _Placed(board, target, pattern)


def _check_unknown_twists(
    unknown: set[Label], solved: Sequence[Label], target: Sequence[Piece]
) -> None:
    """Refuse a twist that is not given if its piece could end in a slot where twists count."""
    counted = {label for label, turn in target if turn is not None}
    unplaced = {home for home, (label, _) in zip(solved, target, strict=True) if label is None}
    if unknown & counted or (None in counted and unknown & unplaced):
        raise InputError(
            "a piece whose twist is '?' may end where twists count: "
            "give its twist after the mark, as in ?0"
        )


def _filled(
    row: Sequence[Label | None], solved: Sequence[Label], needed: set[Label]
) -> list[Label]:
    """The row with its gaps filled, so long as it cannot matter which piece goes in which."""
    missing = Counter(solved) - Counter(label for label in row if label is not None)
    if len(missing) > 1 and not needed.isdisjoint(missing):
        raise InputError(
            "a piece hidden by '?' must be solved: give its number after the mark, as in ?2"
        )
    spare = missing.elements()
    return [next(spare) if label is None else label for label in row]
