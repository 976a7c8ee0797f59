"""Words as cubers type them: with wide moves, slices and rotations that no answer uses.

Such a word may leave the puzzle turned, which the moves in play cannot undo. So its colours are
renamed to suit the way that it is then held: of the rotations, the one is taken off that leaves
each sticker in its orbit under those moves. Where the centres are fixed, that brings them home.
Where several would do, as when the moves can turn the puzzle themselves, nothing is renamed.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from shortlex._model import perm as perms
from shortlex._model.board_text import fold
from shortlex._model.errors import InputError, quoted
from shortlex._model.hints import NamedTuple
from shortlex._model.moves import Move, Turn, rotation_group
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._model.words import Power, Vocabulary, multiplied

FACE_ORDER = "URFDLB"


class Notation(NamedTuple):
    """A twisty puzzle's further moves. Their cells are the puzzle's, then its fixed centres."""

    moves: tuple[Move, ...] = ()
    rotations: tuple[Move, ...] = ()
    facelets: tuple[int, ...] = ()  # a cube's cells, face by face in that order, each by rows
    slots: tuple[tuple[int, ...], ...] = ()  # where each edge's and corner's are among those
    tips: tuple[Move, ...] = ()  # moves of parts that are not in the puzzle: they change nothing
    layers: tuple[str, ...] = ()  # a cube's single layers by name, which the slice metric plays


class TypedWords:
    """What words do to a puzzle without a blank, in its own moves and those of its notation."""

    def __init__(self, known: Sequence[Move], notation: Notation, cells: int) -> None:
        self._known, self._notation, self._cells = {move.name for move in known}, notation, cells
        self._width = len(notation.rotations[0].perm) if notation.rotations else cells
        self._centres = tuple(range(cells, self._width))
        own = [Move(move.name, Turn(move.perm + self._centres)) for move in known]
        further = sorted(notation.moves, key=lambda move: len(move.name))
        self._vocabulary = Vocabulary([*own, *notation.rotations, *further, *notation.tips])
        self._has_depths = any(move.name[0].isdigit() for move in further)

    def extras(self, picked: Sequence[str], algorithms: Sequence[str]) -> tuple[Move, ...]:
        """The notation's moves that are picked, or whose powers are; then the algorithms."""
        bases = {self._vocabulary.single(name)[0].name for name in picked} - self._known
        further = (move.name for move in (*self._notation.moves, *self._notation.rotations))
        names = [name for name in further if name in bases]
        return tuple(map(self._as_move, dict.fromkeys([*names, *algorithms])))

    def _as_move(self, name: str) -> Move:
        perm = self.product(name)
        if perm[self._cells :] != self._centres:
            raise InputError(
                f"{quoted(name)} shifts the centres, which are fixed here: play it on cube:3"
            )
        if Turn(perm).is_idle():
            raise InputError(f"move {quoted(name)} changes nothing")
        return Move(name, Turn(perm[: self._cells]))

    def product(self, text: str) -> Perm:
        """What a word does, to the cells and then the fixed centres."""
        return multiplied(self._read(text), self._width).perm

    def factors(self, text: str) -> list[Perm]:
        """What each move of a word does, to the cells and then the fixed centres."""
        word = list(self._read(text))
        does = {power: multiplied([power], self._width).perm for power in set(word)}
        return [does[power] for power in word]

    def _read(self, text: str) -> Iterable[Power]:
        return self._vocabulary.read(_spaced(text) if self._has_depths else text)

    def after(self, text: str, start: Board, solved: Board, orbits: Sequence[int]) -> Board:
        """The board after a word, as the puzzle is then held. `orbits` numbers each cell's."""
        perm, orbits = self.product(text), (*orbits, *self._centres)
        if perms.apply(orbits, perm) == orbits:
            return perms.apply(start, perm[: self._cells])
        if start == solved:  # follow the cells: a partial goal's labels may not turn with it
            held = self._renamed(perm, perms.identity(self._width), orbits)
            return perms.apply(solved, held[: self._cells])
        board = perms.apply(start + self._centres, perm)
        return self._renamed(board, solved + self._centres, orbits)[: self._cells]

    def turns_it(self, text: str, orbits: Sequence[int]) -> bool:
        """Whether a word leaves the puzzle held another way, so that `after` renames its pieces."""
        orbits = (*orbits, *self._centres)
        return perms.apply(orbits, self.product(text)) != orbits

    def _renamed(self, board: Board, solved: Board, orbits: Sequence[int]) -> Board:
        """The board in the colours of the one rotation that puts each in an orbit of its own."""
        allowed = set(zip(orbits, solved, strict=True))
        fits = []
        for rotation in self.rotations:
            names = dict(zip(solved, perms.apply(solved, rotation), strict=True))
            if allowed.issuperset(zip(orbits, map(names.__getitem__, board), strict=True)):
                fits.append(tuple(map(names.__getitem__, board)))
        return fits[0] if len(fits) == 1 else board

    @cached_property
    def rotations(self) -> tuple[Perm, ...]:
        """Every way to turn the whole puzzle, centres included, the identity first."""
        return rotation_group(self._notation.rotations, self._width)


def _spaced(text: str) -> str:
    """With each range of layers written out, and a space where a depth could hide a repeat.

    >>> _spaced("U2R 2-3r'")
    "U2 R (2R 3R)'"
    """
    text = re.sub(r"(?<=[A-Za-z])([0-9]++)(?=[A-Za-hj-z])", r"\1 ", fold(text))
    return re.sub(r"(?<![\w^])([1-9][0-9]?)-([1-9][0-9]?)([URFDLB]w|[urfdlb])", _layers, text)


def _layers(span: re.Match[str]) -> str:
    first, last = sorted(map(int, span.group(1, 2)))
    names = (
        f"{depth if depth > 1 else ''}{span[3][0].upper()}" for depth in range(first, last + 1)
    )
    return f"({' '.join(names)})"
