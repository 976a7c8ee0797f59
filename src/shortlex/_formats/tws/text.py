"""The lines and blocks that twsearch's and ksolve's definitions and scramble files share.

A block lists sets by name, each with a row of labels and perhaps a row of twists, up to `End`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from shortlex._formats.moves import Sets
from shortlex._model.board_text import find_set
from shortlex._model.errors import InputError, counted, quoted
from shortlex._model.limits import MAX_WORD, check_limit
from shortlex._model.moves import Move
from shortlex._model.words import Power, Vocabulary
from shortlex._runtime.reading import FileError, at

UNNAMED_SET = "PIECES"  # what these files call the one set of a plain puzzle

_ROW_STARTS = "0123456789?-"
_ROTATION = re.compile(r"[xyz][2']?|[A-Z_]+v")


class Line(NamedTuple):
    """A line that is not empty, without its comment."""

    number: int
    tokens: list[str]

    def argument(self, what: str) -> str:
        """The one word after the keyword."""
        if len(self.tokens) != 2:
            raise FileError(self.number, f"{self.tokens[0]} takes {what}, of one word")
        return self.tokens[1]


class SetRows(NamedTuple):
    """One set's rows in a block."""

    labels: Line
    twists: Line


def is_rotation(name: str) -> bool:
    """Whether twsearch takes a move of this name for a turn of the whole puzzle."""
    return _ROTATION.fullmatch(name) is not None


def rotations_in(moves: Iterable[Move]) -> tuple[Move, ...]:
    """The moves that are named as rotations."""
    return tuple(move for move in moves if is_rotation(move.name))


def can_name_a_set(name: str) -> bool:
    """Whether a block could tell this name from a row and from its own end."""
    return name != "End" and name[0] not in _ROW_STARTS


def lines_of(text: str) -> Iterator[Line]:
    """The lines that say something. Any word that starts with `#` begins a comment."""
    for number, line in enumerate(text.split("\n"), 1):
        if "#" in line:
            line = re.split(r"(?<!\S)#", line, maxsplit=1)[0]
        if tokens := line.split():
            yield Line(number, tokens)


def body(opening: Line, lines: Iterator[Line]) -> Iterator[Line]:
    """The lines up to `End`."""
    for line in lines:
        if line.tokens == ["End"]:
            return
        yield line
    raise FileError(opening.number, f"{opening.tokens[0]} has no End")


def read_block(opening: Line, lines: Iterator[Line], sizes: Sets) -> dict[str, SetRows]:
    """The rows of each set that the block names. Twists that are left out are zeros."""
    rows: dict[str, list[Line]] = {}
    name = None
    for line in body(opening, lines):
        with at(line.number):
            if line.tokens[0][0] not in _ROW_STARTS:
                name = _set_named(line, opening, sizes, rows)
                rows[name] = [line]
            elif name is None:
                raise InputError("a row needs its set's name on the line above")
            elif len(rows[name]) == 3:
                raise InputError(f"set {quoted(name)} has a third row")
            elif len(line.tokens) != sizes[name].slots:
                found = counted(len(line.tokens), "number")
                raise InputError(f"the row has {found}, expected {sizes[name].slots}")
            else:
                rows[name].append(line)
    for name, (heading, *given) in rows.items():
        if not given:
            raise FileError(heading.number, f"set {quoted(name)} has no row")
        rows[name].append(Line(given[0].number, ["0"] * sizes[name].slots))
    return {name: SetRows(*given[1:3]) for name, given in rows.items()}


def _set_named(line: Line, opening: Line, sets: Collection[str], taken: Collection[str]) -> str:
    if len(line.tokens) > 1:
        raise InputError(
            f"expected a set's name alone, a row or End, not {quoted(' '.join(line.tokens))}, "
            f"in the {opening.tokens[0]} of line {opening.number}"
        )
    return find_set("" if list(sets) == [""] else line.tokens[0], sets, taken)


def read_word(vocabulary: Vocabulary, text: str) -> list[Power]:
    """A word in which spaces or commas part all the moves, so that `UF` is never `U F`."""
    tokens = text.replace(",", " ").split()
    check_limit(len(tokens), MAX_WORD, "moves in a word")
    powers = {token: one_move(vocabulary, token) for token in dict.fromkeys(tokens)}
    return [powers[token] for token in tokens]


def one_move(vocabulary: Vocabulary, token: str) -> Power:
    """The move, or power of one, that the whole token names."""
    vocabulary.read(token)  # an unknown name gets its suggestion here
    try:
        return vocabulary.single(token)
    except InputError:
        raise InputError(f"unknown move {quoted(token)}") from None
