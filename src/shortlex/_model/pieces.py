"""The pieces of a puzzle, and the small integers that stand for them inside the library.

Users see *slots* holding a label and a twist. Engines see *cells* holding a *colour*: a slot of a
set with k twists is k cells, and cell j of it holds the colour of (label, twist + j). So a twist is
one more permutation of cells. Colours are numbered in label order, so boards compare as their
label sequences do. The codes from `Pieces.colours` up are the wildcards that a target may hold.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate

from shortlex._model.errors import InputError, quoted, repeated
from shortlex._model.hints import NamedTuple
from shortlex._model.limits import MAX_CELLS, check_limit
from shortlex._model.modes import ModeReader
from shortlex._model.perm import Perm, apply

Label = int | str
Board = tuple[int, ...]  # one code a cell
Piece = tuple[Label | None, int | None]  # label and twist; None is "any"
Glued = frozenset[tuple[int, str]]  # pieces that move as one, each by its set and its typed label


class PieceSet(NamedTuple):
    """Slots whose pieces move among themselves, as they stand when solved."""

    name: str
    labels: tuple[Label, ...]
    twists: int = 1
    solved_twists: tuple[int, ...] = ()  # none given: all 0
    moduli: tuple[int, ...] = ()  # each piece's twist counts modulo this; none given: `twists`

    @property
    def slots(self) -> int:
        """How many pieces there are."""
        return len(self.labels)

    @property
    def solved(self) -> list[tuple[Label, int]]:
        """The label and the twist in each slot."""
        return list(zip(self.labels, self.solved_twists or (0,) * self.slots, strict=True))


class Meaning(NamedTuple):
    """What a code stands for."""

    set_number: int
    label: Label | None
    twist: int | None


def label_order(label: Label) -> tuple[bool, Label]:
    """A sort key: numbers as numbers, then text."""
    return isinstance(label, str), label


class Pieces:
    """The sets of a puzzle, with the translation between slots and cells."""

    def __init__(
        self, sets: Sequence[PieceSet], blank: Label | None = None, is_mode: bool = False
    ) -> None:
        """`blank` labels the empty cells. With `is_mode` there is one, and its cell is the mode."""
        self.sets, self.named = tuple(sets), {one.name: one for one in sets}
        *self.offsets, self.cells = accumulate((s.slots * s.twists for s in sets), initial=0)
        check_limit(self.cells, MAX_CELLS, "cells")
        _check_sets(self.sets)
        self.plain = len(sets) == 1 and sets[0].twists == 1  # a board is just a row of labels
        self.moduli = [_moduli(one) for one in sets]
        self.meanings = [
            Meaning(number, label, twist)
            for number, moduli in enumerate(self.moduli)
            for label in sorted(moduli, key=label_order)
            for twist in range(moduli[label])
        ]
        self.colours = len(self.meanings)
        self.meanings += self._wildcards()
        self._codes = {meaning: code for code, meaning in enumerate(self.meanings)}
        self._accepted: dict[int, frozenset[int]] = {}
        self.solved = self.encode(one.solved for one in sets)
        self.distinct = self.colours == self.cells
        self.spellings = frozenset(str(label) for one in sets for label in one.labels)
        self.empty = None if blank is None else self._blank_colour(blank)
        self.blank = self.empty if is_mode else None
        self.mode_of = ModeReader(() if self.blank is None else (self.blank,))

    def _wildcards(self) -> Iterable[Meaning]:
        for number, one in enumerate(self.sets):
            yield Meaning(number, None, None)
            if one.twists > 1:
                yield from (Meaning(number, None, twist) for twist in range(one.twists))
                yield from (Meaning(number, label, None) for label in self.moduli[number])

    def _blank_colour(self, blank: Label) -> int:
        if not self.plain or blank not in self.sets[0].labels:
            raise InputError(f"the blank {quoted(blank)} must stand on a board without twists")
        return self._codes[Meaning(0, blank, 0)]

    def encode(self, slots: Iterable[Sequence[Piece]]) -> Board:
        """The board with these pieces, set by set. The labels must be the puzzle's own."""
        board: list[int] = []
        for number, pieces in enumerate(slots):
            twists = self.sets[number].twists
            for label, twist in pieces:
                modulus = twists if label is None else self.moduli[number][label]
                if modulus == 1:
                    twist = None if label is None else 0
                for side in range(twists):
                    turned = None if twist is None else (twist + side) % modulus
                    board.append(self._codes[Meaning(number, label, turned)])
        return tuple(board)

    def decode(self, board: Sequence[int]) -> list[list[Piece]]:
        """The pieces on a board, set by set. A twist that the puzzle never tracks is None."""
        return [
            [
                self._piece(code)
                for code in board[first : first + one.slots * one.twists : one.twists]
            ]
            for one, first in zip(self.sets, self.offsets, strict=True)
        ]

    def _piece(self, code: int) -> Piece:
        number, label, twist = self.meanings[code]
        untracked = label is not None and self.moduli[number][label] == 1 < self.sets[number].twists
        return label, None if untracked else twist

    def moved(self, board: Board, perm: Perm) -> Board:
        """The board after a move."""
        return apply(board, perm)

    def slot_of(self, cell: int) -> tuple[int, int]:
        """The number of a cell's set, and that of its slot within the set."""
        number = self.meanings[self.solved[cell]].set_number
        return number, (cell - self.offsets[number]) // self.sets[number].twists

    def is_exact(self, board: Sequence[int]) -> bool:
        """Whether the board is free of wildcards."""
        return max(board) < self.colours

    def accepted(self, code: int) -> frozenset[int]:
        """The colours that match a target's code."""
        if code not in self._accepted:
            self._accepted[code] = (
                self._matches(code) if code >= self.colours else frozenset((code,))
            )
        return self._accepted[code]

    def _matches(self, code: int) -> frozenset[int]:
        number, label, twist = self.meanings[code]
        return frozenset(
            colour
            for colour, has in enumerate(self.meanings[: self.colours])
            if has.set_number == number
            and has.label is not None
            and label in (None, has.label)
            and (twist is None or twist % self.moduli[number][has.label] == has.twist)
        )


def _check_sets(sets: Sequence[PieceSet]) -> None:
    if not sets:
        raise InputError("a puzzle needs at least one piece")
    if (name := repeated(one.name for one in sets)) is not None:
        raise InputError(f"two sets are named {quoted(name)}")
    for one in sets:
        if not one.labels or one.twists < 1:
            raise InputError("a set needs at least one piece, and at least 1 for its twists")
        if (text := repeated(map(str, set(one.labels)))) is not None:
            raise InputError(f"label {quoted(text)} is given both as a number and as text")
        if not all(0 <= twist < one.twists for twist in one.solved_twists):
            raise InputError(f"the twists of set {quoted(one.name)} are 0 to {one.twists - 1}")


def _moduli(one: PieceSet) -> dict[Label, int]:
    """How many twists of each label can be told apart."""
    moduli: dict[Label, int] = {}
    for label, modulus in zip(one.labels, one.moduli or [one.twists] * one.slots, strict=True):
        if modulus < 1 or one.twists % modulus:
            raise InputError(f"a twist modulus of {modulus} does not divide {one.twists}")
        if moduli.setdefault(label, modulus) != modulus:
            raise InputError(f"the pieces labelled {quoted(label)} disagree on which twists count")
    return moduli
