"""The move table of a puzzle with conditions, whose modes are its shapes (see `rules`).

Where the solved board leads to few shapes, they are *listed*: the table has a row for each, and an
engine takes it as it takes the cells of a blank. The Square-1 has 3,678 rows of 23 moves, and the
Bicube 440 of 12. Any other shape gets its number when it is first met, and its row is worked out
afresh each time. Only a search that goes from board to board can use such a mode, and
`MoveTable.covers` says which kind a mode is.

>>> from shortlex import load
>>> load("square1").move_table.modes
3678
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import count
from operator import itemgetter

from shortlex._model.errors import LimitError
from shortlex._model.modes import ModeReader
from shortlex._model.move_table import MoveTable, Playable
from shortlex._model.moves import Change, Move, Step
from shortlex._model.perm import orbit
from shortlex._model.rules import CaseTest, Rules, Shape, renumbered

# Shapes times cases. An estimate: engines spend a few microseconds on each entry of the table.
_MAX_LISTED = 1_000_000
_KEPT_ROWS = 2**16  # a limit, for where each board is a shape of its own
_TERM_BITS, _GLUED_TERM_BITS = 52, 22  # so that a total over 256 cells fits in 63 bits


class Shapes:
    """The numbers of one puzzle's shapes. The listed ones are in the order of their totals.

    A kernel finds a board's mode by a sum: a piece of class k in cell i adds `terms[k][i]`, a
    random number. The terms of a glued group are summed apart and squared, so that the total tells
    which cells are glued together, but not by which group.
    """

    def __init__(self, rules: Rules, moves: Sequence[Move]) -> None:
        self.rules, self._moves = rules, moves
        colours = range(rules.pieces.colours)
        seen = (colour for colour in colours if rules.classes[colour] or rules.groups[colour])
        self.watched = tuple(sorted(seen, key=lambda colour: -rules.groups[colour]))
        self.reader = ShapeReader(self.watched, self)
        self._lookups: dict[tuple[int, ...], tuple[bytes, bytes]] = {}

    def lookups(self, watched: tuple[int, ...]) -> tuple[bytes, bytes]:
        """Each colour's class and glued group, where the watched ones have these names."""
        if watched not in self._lookups:
            classes, groups = bytearray(256), bytearray(256)
            for name, colour in zip(watched, self.watched, strict=True):
                classes[name], groups[name] = self.rules.classes[colour], self.rules.groups[colour]
            self._lookups[watched] = bytes(classes), bytes(groups) if self.rules.glued else b""
        return self._lookups[watched]

    def number(self, shape: Shape) -> int:
        """A shape's mode."""
        mode = self._numbers.setdefault(shape, len(self.met))
        if mode == len(self.met):
            self.met.append(shape)
        return mode

    @cached_property
    def met(self) -> list[Shape]:
        """The shape of each mode so far."""
        return [shape for _, shape in sorted(zip(self.sums[1], self.listed, strict=True))]

    @cached_property
    def _numbers(self) -> dict[Shape, int]:
        return {shape: mode for mode, shape in enumerate(self.met)}

    @cached_property
    def listed(self) -> list[Shape]:
        """All that moves join to the solved shape, either way; none if there are too many."""
        rules = self.rules
        if len(set(rules.classes)) == len(rules.classes):  # each board is a shape of its own
            return []
        undone = (Move(name, action.power(-1)) for name, action in self._moves)
        both_ways = {move.action: move for move in (*undone, *self._moves)}
        tests = rules.tests(list(both_ways.values()))
        home, most = rules.shape(rules.pieces.solved), _MAX_LISTED / max(1, len(tests))
        shapes = orbit(home, lambda shape: map(itemgetter(1), onward(rules, tests, shape)), most)
        return list(shapes) if len(shapes) <= most else []

    @cached_property
    def sums(self) -> tuple[list[list[list[int]]], list[int]]:
        """The terms of loose and of glued pieces, drawn until the listed shapes' totals differ."""
        from random import Random

        cells, classes = range(self.rules.pieces.cells), range(max(self.rules.classes) + 1)
        for rng in map(Random, count()):
            loose, glued = (
                [[rng.getrandbits(bits) for _ in cells] for _ in classes]
                for bits in (_TERM_BITS, _GLUED_TERM_BITS)
            )
            loose[0] = [0] * len(cells)
            totals = []
            for kinds, groups in self.listed:
                sums = [0] * (max(groups, default=0) + 1)
                for cell, kind, group in zip(
                    cells, kinds, groups or bytes(len(kinds)), strict=True
                ):
                    sums[group] += (glued if group else loose)[kind][cell]
                totals.append(sums[0] + sum(each * each for each in sums[1:]))
            if len(set(totals)) == len(totals):
                break
        return [loose, glued], totals


class ShapeReader(ModeReader):
    """Tells a board's mode by its shape."""

    shapes: Shapes

    def __call__(self, board: Sequence[int]) -> int:
        """The number of the board's shape."""
        cells, (classes, groups) = bytes(board), self.shapes.lookups(self.watched)
        glued = renumbered(groups and cells.translate(groups))
        return self.shapes.number((cells.translate(classes), glued))

    def misses(self, modes: Iterable[int], goal: Sequence[frozenset[int]]) -> dict[int, int]:
        """For each mode, how many cells have a class that the goal does not accept there."""
        classes, _ = self.shapes.lookups(self.watched)
        accepted = [{classes[colour] for colour in colours} for colours in goal]
        fitting = {m: map(set.__contains__, accepted, self.shapes.met[m][0]) for m in modes}
        return {mode: len(goal) - sum(fits) for mode, fits in fitting.items()}

    def as_sum(self, cells: int) -> tuple[list[Sequence[int]], Sequence[int], list[bool]]:
        """The sum that `Shapes` describes. Each glued group's colours stand together, and first."""
        (terms, totals), rules, watched = self.shapes.sums, self.shapes.rules, self.shapes.watched
        groups = [rules.groups[colour] for colour in watched]
        ends = [bool(group) and group not in groups[at + 1 :] for at, group in enumerate(groups)]
        return [terms[rules.groups[c] > 0][rules.classes[c]] for c in watched], sorted(totals), ends


def onward(rules: Rules, tests: list[CaseTest], shape: Shape) -> Iterator[tuple[CaseTest, Shape]]:
    """Each case that can be played on a shape, with the shape that it leads to."""
    classes, groups = shape[0].ljust(256), shape[1] and shape[1].ljust(256)
    for test in rules.playable(tests, shape).values():
        yield (
            test,
            (test.perm.translate(classes), groups and renumbered(test.perm.translate(groups))),
        )


class ShapeTable(MoveTable):
    """What some moves do to each shape."""

    def __init__(self, shapes: Shapes, moves: Sequence[Move]) -> None:
        super().__init__((action for _, action in moves), shapes.rules.pieces.cells, 0)
        self._shapes, self._tests = shapes, shapes.rules.tests(moves)
        self._names = [name for name, _ in moves]
        self._sources = {t.case.perm: {cell: t.perm[cell] for cell in t.moved} for t in self._tests}

    @property
    def modes(self) -> int:
        """How many shapes are listed."""
        if not self._shapes.listed:
            raise LimitError("the moves depend on the board in too many ways to list them")
        return len(self._shapes.listed)

    def covers(self, mode: int) -> bool:
        """Whether this is a listed shape."""
        return mode < len(self._shapes.listed)

    def steps(self, mode: int) -> tuple[Step | None, ...]:
        """What each move does to this shape, as a whole permutation."""
        if mode in self._steps:
            return self._steps[mode]
        shapes, row = self._shapes, list[Step | None]([None]) * self.moves
        for test, after in onward(shapes.rules, self._tests, shapes.met[mode]):
            row[test.move] = Step(test.case.perm, shapes.number(after))
        return self._steps.setdefault(mode, tuple(row)) if self.covers(mode) else tuple(row)

    def changes(self, mode: int) -> tuple[Change | None, ...]:
        """What each move does to this shape, to the cells that it moves."""
        return tuple(s and Change(self._sources[s.perm], s.mode) for s in self.steps(mode))

    def playable(self, mode_of: ModeReader) -> Callable[[bytes], Playable]:
        """It goes by the shape itself, so that a short search need not list the shapes."""
        rules, (classes, groups) = self._shapes.rules, self._shapes.lookups(mode_of.watched)

        @lru_cache(maxsize=_KEPT_ROWS)
        def of_shape(kinds: bytes, glued: bytes = b"") -> Playable:
            found = rules.playable(self._tests, (kinds, glued))
            return [(chr(move), test.perm) for move, test in found.items()]

        if not groups:
            return lambda board: of_shape(board.translate(classes))
        return lambda board: of_shape(board.translate(classes), renumbered(board.translate(groups)))

    def of_moves(self, moves: Sequence[Move]) -> MoveTable:
        """The table of other moves, with the same modes."""
        return ShapeTable(self._shapes, moves)

    @cached_property
    def inverted(self) -> MoveTable:
        """The table whose move m undoes move m of this one."""
        undone = (action.power(-1) for action in self._actions)
        return self.of_moves(list(map(Move, self._names, undone)))
