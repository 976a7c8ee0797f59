"""Sliding blocks: a level of Klotski or Rush Hour, as a puzzle with conditions.

The user gives each block a letter, and the library a colour to each *segment* of each outline, such
as "the left half of a flat domino". So equal blocks are interchangeable, and classic Klotski has
25,955 boards, not 15 million. Only the block that must reach the goal has colours of its own. The
letters ride along on a `Lettered` board, and no search sees them.

A move takes the block whose first cell is here to there, and is named by those cells: `5>7`. It has
a case for each outline and each way of getting there, which needs the segments in their cells and
the cells on the way empty. It is typed and printed as the block's letter and its way: `Ar2`.

>>> from shortlex import load
>>> "".join(load("klotski").apply("Gd Hl"))
'BAACBAACDEEFDH.FIG.J'
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from shortlex._model import perm as perms
from shortlex._model.board_text import fold, fold_marks, from_json
from shortlex._model.cases import Conditional, MoveCase, Need
from shortlex._model.errors import InputError, counted, quoted
from shortlex._model.layout import DIRECTIONS, Layout
from shortlex._model.limits import MAX_CASES, MAX_RULED_CELLS, check_limit
from shortlex._model.moves import Move
from shortlex._model.pieces import Board, Piece, Pieces, PieceSet

EMPTY, WALL, ANY = ".", "x", "?"
_WAYS = {name[0]: way for name, way in DIRECTIONS.items()}
_Outline = tuple[tuple[int, int], ...]  # each cell's rows down and columns right of the first


class Lettered(tuple[int, ...]):
    """A board that knows the letter in each cell."""

    letters: str


class SlidingBlocks(Pieces):
    """The blocks of one level. With `cars`, each is straight and slides only along itself."""

    def __init__(self, given: object, size: tuple[int, int], cars: bool) -> None:
        """`size` is the rows and columns of a level that is not typed in rows."""
        self.level, self.width = _letters(given, *size)
        self.cars, self.paths = cars, dict[MoveCase, str]()
        blocks = self._blocks(self.level)
        if ANY in self.level or not blocks:
            raise InputError("a level needs a block, and '?' can stand only in a target")
        self._key = "A" if cars else max(sorted(blocks), key=lambda letter: len(blocks[letter]))
        self._kinds: dict[tuple[_Outline, bool], list[str]] = {}  # the letters of equal blocks
        for letter, cells in blocks.items():
            self._kinds.setdefault(self._kind(letter, cells), []).append(letter)
        super().__init__([PieceSet("", tuple(self._segments(self.level)))])
        self.spellings = frozenset(self.level)
        self._colours = {m.label or ANY: colour for colour, m in enumerate(self.meanings)}
        self.empty = self._colours.get(EMPTY)

    def fields(self, single_steps: bool) -> dict[str, Any]:
        """The fields of the `Definition` that this level gives."""
        cells = range(self.cells)
        rows = tuple(tuple(cells[first : first + self.width]) for first in cells[:: self.width])
        return {
            "sets": self.sets,
            "moves": self._moves(single_steps),
            "layout": Layout(rows),
            "goals": (self._goal(),),
            "level": (self.level, (len(rows), self.width), self.cars),
        }

    def _goal(self) -> Board:
        """Car A at the right edge, or else the largest block in the middle of the bottom edge."""
        cells, height = self._blocks(self.level).get(self._key, []), self.cells // self.width
        rows, columns = {c // self.width for c in cells}, {c % self.width for c in cells}
        if self.cars and len(rows) != 1:
            raise InputError("the level needs a car 'A' that lies along a row")
        right = (self.width - 1 - max(columns) - min(columns)) // 2
        shift = self.width - 1 - max(columns) if self.cars else right
        shift += 0 if self.cars else (height - 1 - max(rows)) * self.width
        letters = [self._key if cell - shift in cells else ANY for cell in range(self.cells)]
        return self.read(letters, target=True)

    def read(self, given: object, target: bool) -> Board:
        """A board of the level's own blocks, under any letters."""
        letters, width = _letters(given, self.cells // self.width, self.width)
        if (len(letters), width) != (self.cells, self.width):
            size = f"{self.cells // self.width} rows of {self.width}"
            raise InputError(f"found {counted(len(letters), 'cell')}, expected {size}")
        if ANY in letters and not target:
            raise InputError("'?' can stand in a target, but not in a start")
        labels = self._segments(letters)
        for extra in Counter(labels) - Counter([*self._segments(self.level), *ANY * self.cells]):
            raise InputError(
                f"the level has fewer cells like those of {quoted(letters[labels.index(extra)])}: "
                "a target has the blocks of the start, and another level is given as the start"
            )
        board = Lettered(map(self._colours.__getitem__, labels))
        board.letters = letters
        return board

    def letters(self, board: Sequence[int]) -> str:
        """The board's own letters, or else the level's, dealt to equal blocks in reading order."""
        if isinstance(board, Lettered):
            return board.letters
        letters = [str(self.meanings[colour].label or ANY) for colour in board]
        for (outline, _), names in self._kinds.items():
            firsts = [cell for cell, label in enumerate(letters) if label == f"{names[0]}1"]
            for first, name in zip(firsts, names, strict=False):
                for down, right in outline:
                    letters[first + down * self.width + right] = name
        return "".join(letters)

    def decode(self, board: Sequence[int]) -> list[list[Piece]]:
        """The letter in each cell."""
        return [[(None if letter == ANY else letter, 0) for letter in self.letters(board)]]

    def moved(self, board: Board, perm: perms.Perm) -> Board:
        """The board after a move, on which each block has kept its letter."""
        after = Lettered(perms.apply(board, perm))
        after.letters = "".join(perms.apply(self.letters(board), perm))
        return after

    def _moves(self, single_steps: bool) -> tuple[Move, ...]:
        """The moves by their first and then their last cell. `paths` notes each case's way."""
        cases: dict[tuple[int, int], list[MoveCase]] = {}
        for (outline, _), (name, *_) in self._kinds.items():
            for first in range(self.cells):
                cells = self._placed(outline, *divmod(first, self.width))
                for path, ends, passed in self._walks(outline, cells, single_steps):
                    needs = [Need.of(cell, [f"{name}{at}"]) for at, cell in enumerate(cells, 1)]
                    needs += [Need.of(cell, [EMPTY]) for cell in passed]
                    case = MoveCase.of(_shift(self.cells, cells, ends), needs)
                    cases.setdefault((first, ends[0]), []).append(case)
                    self.paths.setdefault(case, _run_lengths(path))
                    what = "ways for blocks to slide (the quarter metric has fewer)"
                    check_limit(len(self.paths), MAX_CASES, what)
        if not cases:
            raise InputError("no block of this level has room to slide")
        return tuple(
            Move(f"{a + 1}>{b + 1}", Conditional.of(cases[a, b])) for a, b in sorted(cases)
        )

    def spell(self, board: Board, case: MoveCase) -> str:
        """A move as the letter of its block and the way that it goes."""
        cell = next(need.cell for need in case.needs if need.labels != (EMPTY,))
        return self.letters(board)[cell] + self.paths[case]

    def single_steps(self, text: str, start: Board) -> Iterator[str]:
        """The names of the moves that make a typed word, one cell at a time."""
        letters = self.letters(start)
        for place, token in enumerate(fold(text).replace(",", " ").split(), 1):
            cells = self._blocks(letters).get(token[0])
            if not (cells and re.fullmatch(r"(?:[dlru][0-9]{0,3}+)++", token[1:])):
                raise InputError(
                    f"unknown move {quoted(token)}: give a block's letter and then d, l, r or u, "
                    f"as in {self._key}r or {self._key}r2, with spaces between the moves"
                )
            outline, _ = self._kind(token[0], cells)
            for way in "".join(w * int(n or 1) for w, n in re.findall(r"(\D)(\d*)", token[1:])):
                ends = self._stepped(outline, cells, way)
                met = "".join(letters[cell] for cell in ends).replace(token[0], "").strip(EMPTY)
                if met or not ends:
                    edge = "the edge" if way in self._ways(outline) else "its own lane"
                    what = "a wall" if met[:1] == WALL else quoted(met[0]) if met else edge
                    raise InputError(f"move {place} of the word, {quoted(token)}, runs into {what}")
                yield f"{cells[0] + 1}>{ends[0] + 1}"
                letters = "".join(perms.apply(letters, _shift(self.cells, cells, ends)))
                cells = ends

    def _walks(
        self, outline: _Outline, cells: list[int], single_steps: bool
    ) -> list[tuple[str, list[int], frozenset[int]]]:
        """A block's ways, breadth first: each with its end, and the cells that must be empty.

        A way is left out if an earlier one to the same end needs only some of its cells.
        """
        walks, room = [("", cells, frozenset[int]())], self.level.count(EMPTY)
        for path, here, passed in walks:
            for way in () if not cells or (path and single_steps) else _WAYS:
                ends = self._stepped(outline, here, way)
                needed = passed.union(ends).difference(cells)
                is_new = not any(end == ends and old <= needed for _, end, old in walks)
                if ends and len(needed) <= room and is_new and len(walks) <= MAX_CASES // 10:
                    walks.append((path + way, ends, needed))
        check_limit(len(walks), MAX_CASES // 10, "ways for a block (the quarter metric has fewer)")
        return walks[1:]

    def _ways(self, outline: _Outline) -> str:
        return ("du" if outline[-1][0] else "lr") if self.cars else "dlru"

    def _stepped(self, outline: _Outline, cells: list[int], way: str) -> list[int]:
        """A block's cells after one step; none if it cannot go that way."""
        (row, column), (down, right) = divmod(cells[0], self.width), _WAYS[way]
        return self._placed(outline, row + down, column + right) * (way in self._ways(outline))

    def _placed(self, outline: _Outline, row: int, column: int) -> list[int]:
        """The cells of a block whose first is there; none if it would leave the board."""
        places = [(row + down, column + right) for down, right in outline]
        inside = all(0 <= y * self.width < self.cells and 0 <= x < self.width for y, x in places)
        return [y * self.width + x for y, x in places] if inside else []

    def _blocks(self, letters: str) -> dict[str, list[int]]:
        blocks: dict[str, list[int]] = {}
        for cell, letter in enumerate(letters):
            if letter not in (EMPTY, WALL, ANY):
                blocks.setdefault(letter, []).append(cell)
        return blocks

    def _kind(self, letter: str, cells: Sequence[int]) -> tuple[_Outline, bool]:
        """A block's outline, and whether it is the one that the goal is about."""
        (top, left), *_ = places = [divmod(cell, self.width) for cell in cells]

        def neighbours(place: tuple[int, int]) -> set[tuple[int, int]]:
            return {(place[0] + y, place[1] + x) for y, x in _WAYS.values()}.intersection(places)

        if len(perms.orbit((top, left), neighbours)) < len(places):
            raise InputError(f"block {quoted(letter)} is in pieces: give each block its own letter")
        if self.cars and sorted(len(set(axis)) > 1 for axis in zip(*places, strict=True)) != [0, 1]:
            raise InputError(f"car {quoted(letter)} must be a straight line of two cells or more")
        return tuple((y - top, x - left) for y, x in places), letter == self._key

    def _segments(self, letters: str) -> list[str]:
        """Each cell's label: the level's first letter with that outline, and a segment's number."""
        segments = list(letters)
        for letter, cells in self._blocks(letters).items():
            name, *_ = self._kinds.get(self._kind(letter, cells), [ANY])
            for segment, cell in enumerate(cells, 1):
                segments[cell] = f"{name}{segment}"
        return segments


def _letters(given: object, height: int, width: int) -> tuple[str, int]:
    """The letters of a board in text, a list or a list of rows, and the width of its rows."""
    if isinstance(given, str) and given.lstrip().startswith("["):
        given = from_json(given)
    if isinstance(given, str) and (listed := re.fullmatch(r"\s*\d+ (\S{36})(?: \d+)?\s*", given)):
        given = listed[1]  # a line of Fogleman's Rush Hour database: moves, level, boards
    text = re.sub(r"[ \t,;\"'\ufeff]", "", fold(fold_marks(_as_text(given)))).replace("o", EMPTY)
    rows = text.replace("/", " ").split()
    letters, is_flat = "".join(rows), len(rows) < 2
    check_limit(len(letters), MAX_RULED_CELLS, "cells in a level")
    if strange := re.search(r"[^\w.?]", letters):
        raise InputError(f"{quoted(strange[0])} is no block's letter; '.' is empty and 'x' a wall")
    if len(letters) != height * width if is_flat else len(set(map(len, rows))) > 1:
        found = "+".join(str(len(row)) for row in rows[:20]) or "no"
        raise InputError(f"found {found} cells: give {height * width}, or equal rows parted by '/'")
    return letters, width if is_flat else len(rows[0])


def _as_text(given: object) -> str:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return ANY if given is None else str(given)
    parts = list(map(_as_text, given))
    return ("/" if max(map(len, parts), default=0) > 1 else "").join(parts)


def _shift(size: int, cells: list[int], ends: list[int]) -> perms.Perm:
    """A block goes from these cells to those, and the empty cells that it covers go behind it."""
    left, covered = sorted({*cells} - {*ends}), sorted({*ends} - {*cells})
    sources = dict(zip(ends + left, cells + covered, strict=True))
    return tuple(sources.get(cell, cell) for cell in range(size))


def _run_lengths(path: str) -> str:
    runs = [(way, len(list(run))) for way, run in groupby(path)]
    return "".join(way + (str(length) if length > 1 else "") for way, length in runs)
