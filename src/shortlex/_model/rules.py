"""Which moves a board allows, where a puzzle has conditions. They come in three kinds:

- a move's own cases (see `cases`);
- `illegal` boards, as in twsearch: a move may not end on one, whatever it passes over;
- `glued` pieces, as in ksolve: a move must disturb all the pieces of a group, or none.

The conditions see less than the whole board. They cannot tell apart the labels that always stand
together in their lists, which form a *class*, nor one glued group from another. What they do see is
the board's *shape*: the class in each cell, and which cells are glued together. The Square-1 has
two classes, the second half of a corner and all else, so its 1.2e13 boards have 3,678 shapes.

A shape is tested as one integer, with a bit for each cell and class. Another has the bits that a
case forbids, so one `&` tells whether it holds. Users give conditions by slot and by label, and the
functions at the end turn those into needs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from shortlex._model import perm as perms
from shortlex._model.boards import as_label
from shortlex._model.cases import Conditional, MoveCase, Need
from shortlex._model.errors import InputError, quoted
from shortlex._model.hints import NamedTuple
from shortlex._model.limits import MAX_CASES, MAX_RULED_CELLS, check_limit
from shortlex._model.moves import Action, Move, Slide, Turn
from shortlex._model.pieces import Board, Glued, Label, Pieces

Shape = tuple[bytes, bytes]  # for each cell, its class; and its glued group, if there are any

CASE_KEYS = {"if": True, "unless": False}  # and whether their labels are wanted; `do` is the move


class CaseTest(NamedTuple):
    """A case of a move, ready to be tried on shapes."""

    forbidden: int
    move: int
    name: str
    case: MoveCase
    perm: bytes
    moved: bytes  # the cells that it disturbs
    still: bytes


class Rules:
    """A puzzle's conditions, in its own colours. `known` are all the moves that may be typed."""

    def __init__(
        self, pieces: Pieces, known: Sequence[Move], illegal: Sequence[Need], glued: Sequence[Glued]
    ) -> None:
        check_limit(pieces.cells, MAX_RULED_CELLS, "cells in a puzzle with conditions")
        self.pieces, self._illegal = pieces, MoveCase.of(perms.identity(pieces.cells), illegal)
        self._labels = [(m.set_number, str(m.label)) for m in pieces.meanings[: pieces.colours]]
        cases = [case for _, action in known for case in _own_cases(action)]
        check_limit(len(cases), MAX_CASES, "cases")
        needs = {*illegal, *(need for case in cases for need in case.needs)}
        lists = {self._colours(need._replace(wanted=False)) for need in needs}
        seen_as = [frozenset(one for one in lists if c in one) for c in range(pieces.colours)]
        ranked = [each for each, _ in Counter(seen_as).most_common()]
        self.classes = [ranked.index(each) for each in seen_as]  # class 0 has the most colours
        self.glued = self._joined(glued)
        self.groups = [
            next((number for number, group in enumerate(self.glued, 1) if colour in group), 0)
            for colour in range(pieces.colours)
        ]
        self._planes = [  # for `translate`: each gives eight of the classes a bit in a cell's byte
            bytes(1 << kind % 8 if kind // 8 == plane else 0 for kind in range(256))
            for plane in range((len(ranked) + 7) // 8)
        ]
        self._bans: dict[Need, int] = {}
        self._tests: dict[Move, list[CaseTest]] = {}

    def cases(self, action: Action) -> list[MoveCase]:
        """A move's cases, with the needs that rule out an illegal board at either end."""
        legal = self._illegal
        own = _own_cases(action)
        return [legal.then(case).then(legal) for case in own] if legal.needs else list(own)

    def barred(self, case: MoveCase) -> dict[int, frozenset[int]]:
        """The colours that may not stand in each of some cells."""
        barred: dict[int, frozenset[int]] = {}
        for need in case.needs:
            barred[need.cell] = self._colours(need).union(barred.get(need.cell, ()))
        return barred

    def tests(self, moves: Sequence[Move]) -> list[CaseTest]:
        """The cases of these moves, in order."""
        tests = []
        for move, (name, action) in enumerate(moves):
            for case in self.cases(action):
                forbidden, cells = 0, range(len(case.perm))
                for need in case.needs:
                    forbidden |= self._ban(need)
                moved = bytes(cell for cell in cells if case.perm[cell] != cell)
                still = bytes(cells).translate(None, moved)
                tests.append(CaseTest(forbidden, move, name, case, bytes(case.perm), moved, still))
        return tests

    def shape(self, board: Sequence[int]) -> Shape:
        """What the conditions see of a board."""
        groups = bytes(perms.apply(self.groups, board)) if self.glued else b""
        return bytes(perms.apply(self.classes, board)), renumbered(groups)

    def playable(self, tests: Iterable[CaseTest], shape: Shape) -> dict[int, CaseTest]:
        """For each move that is legal on this shape, the first case that holds."""
        classes, groups = shape
        bits = int.from_bytes(b"".join(map(classes.translate, self._planes)), "little")
        found: dict[int, CaseTest] = {}
        for test in [test for test in tests if not bits & test.forbidden]:
            if groups and _parted(groups, test):
                continue
            if found.setdefault(test.move, test).perm != test.perm:
                raise InputError(
                    f"two cases of move {quoted(test.name)} hold on one board, or lead to one: "
                    "give them conditions that exclude each other, before the move and after it"
                )
        return found

    def case_on(self, board: Board, move: Move, place: int) -> MoveCase:
        """The case that plays on this board. The move has that place in its word, from 1."""
        if move not in self._tests:
            self._tests[move] = self.tests([move])
        for test in self.playable(self._tests[move], self.shape(board)).values():
            return test.case
        why = self._obstacle(self._tests[move], board)
        raise InputError(f"move {place} of the word, {quoted(move.name)}, is blocked: {why}")

    def _obstacle(self, tests: Sequence[CaseTest], board: Board) -> str:
        """What is in the way of the case that comes nearest to holding."""
        if not tests:
            return "it is legal on no board"
        unmet, test = min(((self._unmet(t.case, board), t) for t in tests), key=lambda u: len(u[0]))
        if illegal := self._unmet(self._illegal, after := perms.apply(board, test.case.perm)):
            return f"after it {self._standing(after, illegal[0])}, which is illegal"
        if unmet:
            return self._standing(board, unmet[0])
        groups = bytes(perms.apply(self.groups, board))
        group = min(_parted(groups, test))
        one, other = (next(c for c in cells if groups[c] == group) for cells in test[-2:])
        return f"{self._standing(board, one)}, which is glued to {self._piece(board, other)}"

    def check_legal(self, board: Board, what: str = "the board") -> None:
        """Refuse a board that the puzzle calls illegal."""
        if unmet := self._unmet(self._illegal, board):
            raise InputError(f"{what} is illegal: {self._standing(board, unmet[0])}")

    def _unmet(self, case: MoveCase, board: Board) -> list[int]:
        return [cell for cell, colours in self.barred(case).items() if board[cell] in colours]

    def _standing(self, board: Board, cell: int) -> str:
        place = f"{'cell' if self.pieces.plain else 'slot'} {self.pieces.slot_of(cell)[1] + 1}"
        return f"{place} holds {self._piece(board, cell)}"

    def _piece(self, board: Board, cell: int) -> str:
        number, label = self._labels[board[cell]]
        return quoted(label) + (f" of {self.pieces.sets[number].name}" * (not self.pieces.plain))

    def _colours(self, need: Need) -> frozenset[int]:
        """The colours that fail a need."""
        own, _ = self.pieces.slot_of(need.cell)
        return frozenset(
            colour
            for colour, (number, label) in enumerate(self._labels)
            if number == own and (label in need.labels) != need.wanted
        )

    def _ban(self, need: Need) -> int:
        if need not in self._bans:
            places = {divmod(self.classes[colour], 8) for colour in self._colours(need)}
            cells = self.pieces.cells
            self._bans[need] = sum(1 << 8 * (at * cells + need.cell) + bit for at, bit in places)
        return self._bans[need]

    def _joined(self, glued: Sequence[Glued]) -> list[frozenset[int]]:
        """The colours of each group. Two groups that share a piece are one."""
        groups: list[frozenset[int]] = []
        for pieces in glued:
            group = frozenset(c for c, piece in enumerate(self._labels) if piece in pieces)
            touched = [other for other in groups if other & group]
            groups = [*(other for other in groups if other not in touched), group.union(*touched)]
        return groups


def needs_at(pieces: Pieces, number: int, slot: int, labels: Any, wanted: bool) -> list[Need]:
    """The needs on a slot of that set, counted from 0: one for each of its cells."""
    twists, first = pieces.sets[number].twists, pieces.offsets[number]
    need = Need.of(0, (label for _, label in named_pieces(pieces, number, labels)), wanted)
    return [need._replace(cell=first + slot * twists + side) for side in range(twists)]


def named_pieces(pieces: Pieces, number: int, labels: Any) -> Glued:
    """The pieces of that set with one label, or with those of a list."""
    several = isinstance(labels, Iterable) and not isinstance(labels, str)
    spelt = [str(as_label(label)) for label in (labels if several else [labels])]
    if strange := set(spelt).difference(map(str, pieces.sets[number].labels)):
        raise InputError(f"no piece has the label {quoted(min(strange))}")
    return frozenset((number, label) for label in spelt)


def glued_group(parts: Iterable[Glued]) -> Glued:
    """One group, from its pieces in each set."""
    if len(group := Glued().union(*parts)) < 2:
        raise InputError("each entry of `glued` has two labels or more, as in [[1, 2], [3, 4]]")
    return group


def for_each_blank(moves: Iterable[Move], blank: Label) -> Iterator[Move]:
    """The moves, with each slide split by the cell that a blank leaves: `5d` takes that in 5 down.

    A blank may not trade places with another, since that would change nothing.
    """
    for name, action in moves:
        if not isinstance(action, Slide):
            yield Move(name, action)
            continue
        for cell, path in enumerate(action.paths):
            if step := action.at(cell):
                needs = [Need.of(cell, [blank]), *(Need.of(at, [blank], False) for at in path)]
                yield Move(f"{cell + 1}{name}", Conditional.of([MoveCase.of(step.perm, needs)]))


def renumbered(groups: bytes) -> bytes:
    """With the glued groups numbered in the order of their first cells, as all are alike."""
    if not groups:
        return groups
    order = bytes(dict.fromkeys(b"\0" + groups))
    return groups.translate(bytes.maketrans(order, bytes(range(len(order)))))


def _parted(groups: bytes, test: CaseTest) -> set[int]:
    """The glued groups of which a case disturbs only a part."""
    table = groups.ljust(256)
    return set(test.moved.translate(table)).intersection(test.still.translate(table)) - {0}


def _own_cases(action: Action) -> Sequence[MoveCase]:
    if isinstance(action, Turn):
        return [MoveCase(action.perm, ())]
    assert isinstance(action, Conditional)  # `for_each_blank` has replaced the slides
    return action.cases
