"""A census from another board is the census of the puzzle that has that board as its solved one.

So no engine knows of starts, and the board may have labels of its own, repeated or not.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from shortlex._model.board_text import fold, fold_marks, from_json
from shortlex._model.boards import as_label
from shortlex._model.errors import InputError, counted, quoted
from shortlex._model.pieces import Label, Piece, PieceSet
from shortlex._model.puzzle import Puzzle


def starting_from(puzzle: Puzzle, start: Any) -> Puzzle:
    """The puzzle whose solved board is `start`, in any spelling of a board."""
    if puzzle.blocks:
        return puzzle.for_start(start)
    puzzle = without_colours(puzzle)
    try:
        board = puzzle.read(start)
    except InputError as error:
        given = _labels_by_set(puzzle, start)
        if re.search("there is no (tile|piece)", str(error)) and ")" not in str(start)[-1:]:
            _check_lengths(puzzle, given)
        given = {at: row for at, row in given.items() if _is_whole(puzzle, at, row)}
        if not given:
            raise
        puzzle = _with_slots(puzzle, {at: [(label, 0) for label in given[at]] for at in given})
        board = puzzle.read(start)
    return _with_slots(puzzle, dict(enumerate(puzzle.pieces.decode(board))))


def without_colours(puzzle: Puzzle) -> Puzzle:
    """The puzzle, but `cube:N` no longer takes other letters for URFDLB: they are new labels."""
    notation = puzzle.definition.notation
    if notation is None or not puzzle.pieces.plain:
        return puzzle
    definition = puzzle.definition._replace(notation=notation._replace(facelets=()))
    return Puzzle.of(definition, puzzle.metric, puzzle.picked)


def _is_whole(puzzle: Puzzle, number: int, labels: Sequence[Label]) -> bool:
    return len(labels) == len(puzzle.pieces.sets[number].labels)


def _check_lengths(puzzle: Puzzle, given: Mapping[int, Sequence[Label]]) -> None:
    """Any labels will do here, so it is no fault that the puzzle lacks them."""
    for number, labels in given.items():
        if not _is_whole(puzzle, number, labels):
            one, plain = puzzle.pieces.sets[number], puzzle.pieces.plain
            where = "" if plain else f"set {quoted(one.name)}: "
            found = counted(len(labels), "tile" if plain else "piece")
            raise InputError(f"{where}found {found}, expected {len(one.labels)}") from None


def _with_slots(puzzle: Puzzle, slots: Mapping[int, Sequence[Piece]]) -> Puzzle:
    """The puzzle with these pieces in some sets when solved."""
    sets = list(puzzle.pieces.sets)
    for number, row in slots.items():
        one, moduli = sets[number], puzzle.pieces.moduli[number]
        labels = tuple(label for label, _ in row if label is not None)
        twists = tuple(twist or 0 for _, twist in row)
        counted = tuple(moduli.get(label, one.twists) for label in labels)
        sets[number] = PieceSet(one.name, labels, one.twists, twists, counted)
    return Puzzle.of(puzzle.definition._replace(sets=tuple(sets)), puzzle.metric, puzzle.picked)


def _labels_by_set(puzzle: Puzzle, start: Any) -> dict[int, list[Label]]:
    """The labels, in any order, of each set that the board gives labels alone for."""
    sets = puzzle.pieces.sets
    if isinstance(start, int):
        start = str(start)
    if isinstance(start, str) and start.lstrip().startswith(("[", "{")):
        start = from_json(start)
    if isinstance(start, str) and not puzzle.pieces.plain and ":" in fold_marks(start):
        _, *typed = re.split(r"""([^\s,;:"']+)\s*:""", fold_marks(start))
        start = dict(zip(typed[::2], typed[1::2], strict=True))
    named = start if isinstance(start, Mapping) else {sets[0].name: start}
    bodies = {str(name).lower(): body for name, body in named.items()}
    found = {at: _labels(one, bodies.get(one.name.lower())) for at, one in enumerate(sets)}
    blank = puzzle.definition.blank
    if blank is not None and blank not in found[0]:  # as in any board, it may be typed as 0
        found[0] = [blank if label == 0 else label for label in found[0]]
    return {at: row for at, row in found.items() if row}


def _labels(one: PieceSet, body: Any) -> list[Label]:
    """The labels that a board gives for one set; none if it holds anything else, such as `?`."""
    if isinstance(body, str):
        tokens = re.findall(r"""[^\s,;/()"']+""", fold(fold_marks(body)))
        if one.twists > 1:
            tokens = [token.partition("+")[0] for token in tokens]
        elif len(tokens) != len(one.labels) and (
            len(tokens) == 1 or len("".join(tokens)) == len(one.labels)
        ):
            tokens = list("".join(tokens))
        numeral = re.compile("0|-?[1-9][0-9]{0,17}").fullmatch
        return [] if "?" in tokens else [int(text) if numeral(text) else text for text in tokens]
    labels: list[Label] = []
    with suppress(InputError, TypeError):
        for entry in body:
            several = isinstance(entry, Iterable) and not isinstance(entry, str)
            labels += map(
                as_label, list(entry)[: 1 if one.twists > 1 else None] if several else [entry]
            )
        return [] if "?" in labels else labels
    return []
