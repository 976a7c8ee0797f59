"""Moves as files give them: set by set and piece by piece, or as words in other moves.

They become moves of cells here. A word may use a move that is defined further down, so words are
multiplied out at the end, each after the moves that it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from shortlex._model.errors import InputError, quoted
from shortlex._model.limits import MAX_CELLS, MAX_WORD, check_limit, check_move_count
from shortlex._model.moves import Action, Move, Slide, Turn
from shortlex._model.perm import Perm, apply, identity, with_twists
from shortlex._model.pieces import Pieces, PieceSet
from shortlex._model.words import Power, Vocabulary, multiplied
from shortlex._runtime.reading import FileError, Place, at

Sets = Mapping[str, PieceSet]  # by name

UNNUMBERED = "_"  # the label of the pieces that twsearch's goal marks with `?`

_MAX_SETS = 1_024
_CELLS = identity(MAX_CELLS)  # moves share these integer objects, to save memory
_MAX_CELL_STEPS = 200_000_000  # moves times cells, over all the words of one file


class SlotMove(NamedTuple):
    """Slot i takes the piece from slot `sources[i]` and turns it by `added[i]`."""

    sources: Sequence[int]
    added: Sequence[int]


def declare_set(sets: dict[str, PieceSet], one: PieceSet) -> None:
    """Declare one more set, within the limit on cells."""
    if one.name in sets:
        raise InputError(f"two sets are named {quoted(one.name)}")
    if not one.name.isprintable():
        raise InputError(f"set name {quoted(one.name)} holds a character that cannot be typed")
    sets[one.name] = Pieces([one]).sets[0]
    check_limit(len(sets), _MAX_SETS, "sets")
    check_limit(sum(each.slots * each.twists for each in sets.values()), MAX_CELLS, "cells")


def in_order(name: str, slots: int, twists: int, first: int = 0) -> PieceSet:
    """A set of distinct pieces that are numbered from `first`."""
    check_limit(slots, MAX_CELLS, "cells")
    return PieceSet(name, tuple(range(first, first + slots)), twists)


def check_twists(twists: Sequence[int], modulus: int) -> None:
    """Refuse a twist that the set does not have."""
    if max(twists, default=0) >= modulus:
        raise InputError(f"twist {max(twists)} is outside 0 to {modulus - 1}")


def to_turn(sizes: Sets, parts: Mapping[str, SlotMove]) -> Turn:
    """The move of cells. A set without a part stays as it is."""
    perm: list[int] = []
    for name, labels, twists, *_ in sizes.values():
        first = len(perm)
        if name in parts:
            perm += apply(_CELLS, with_twists(*parts[name], twists, first))
        else:
            perm += _CELLS[first : first + len(labels) * twists]
    return Turn(tuple(perm))


def from_turn(sizes: Sets, perm: Perm) -> dict[str, SlotMove]:
    """What a move does to each set that it touches."""
    parts = {}
    first = 0
    for name, one in sizes.items():
        slots, twists = one.slots, one.twists
        pulled = [cell - first for cell in perm[first : first + slots * twists : twists]]
        if pulled != list(range(0, slots * twists, twists)):
            parts[name] = SlotMove([at // twists for at in pulled], [at % twists for at in pulled])
        first += slots * twists
    return parts


Written = dict[str, SlotMove] | Action | str  # what it does to each set or to all cells, or a word
WordReader = Callable[[Vocabulary, str], list[Power]]


class FileMoves:
    """Moves in the order of the file. `read_word` is the format's notation for words."""

    def __init__(self, sizes: Sets, read_word: WordReader = Vocabulary.read) -> None:
        self._sizes, self.cells = sizes, sum(one.slots * one.twists for one in sizes.values())
        self._read_word = read_word
        self._given: dict[str, tuple[Action | str, Place]] = {}
        self._played: set[str] = set()

    def add(self, name: str, meaning: Written, place: Place, played: bool = True) -> None:
        """One more move."""
        with at(place):
            if name.split() != [name] or not name.isprintable():
                raise InputError(f"move name {quoted(name)} must be printable, without spaces")
            if name in self._given:
                raise InputError(f"two moves are named {quoted(name)}")
            check_move_count(len(self._given) + 1, self.cells)
        action = to_turn(self._sizes, meaning) if isinstance(meaning, dict) else meaning
        self._given[name] = action, place
        if played:
            self._played.add(name)

    def close(self, place: Place) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
        """The moves that are played, and the rest. `place` is where the file lists them."""
        if not self._played:
            besides = ": no move follows but extras and rotations" if self._given else ""
            raise FileError(place, f"a puzzle needs at least one move{besides}")
        actions = {
            name: Slide(()) if isinstance(meaning, str) else meaning  # a stand-in, of no set order
            for name, (meaning, _) in self._given.items()
        }
        words = self._words(Vocabulary(map(Move._make, actions.items())))
        needs = {name: sorted({move.name for move, _ in word}) for name, word in words.items()}
        try:
            for name in TopologicalSorter(needs).static_order():
                if name in words:
                    word = [(Move(key, actions[key]), by) for (key, _), by in words[name]]
                    if not all(isinstance(move.action, Turn) for move, _ in word):
                        raise FileError(self._given[name][1], "a word cannot use a move with cases")
                    actions[name] = multiplied(word, self.cells)
        except CycleError as error:
            names = error.args[1][::-1]
            circle = " needs ".join(map(quoted, names[:8])) + (" ..." if names[8:] else "")
            _, place = self._given[names[0]]
            raise FileError(place, f"moves are defined in a circle: {circle}") from None
        played = tuple(
            Move(name, actions.pop(name)) for name in self._given if name in self._played
        )
        return played, tuple(map(Move._make, actions.items()))

    def _words(self, vocabulary: Vocabulary) -> dict[str, list[Power]]:
        words = {}
        length = powers = 0
        for name, (meaning, place) in self._given.items():
            if isinstance(meaning, str):
                with at(place):
                    words[name] = word = self._read_word(vocabulary, meaning)
                    length += len(word)
                    powers += len({(move.name, by) for move, by in word if by != 1})
                    most = min(MAX_WORD, _MAX_CELL_STEPS // self.cells)
                    check_limit(length, most, "moves in the words of this file")
                    check_limit(powers, most // 20, "different powers in the words of this file")
        return words
