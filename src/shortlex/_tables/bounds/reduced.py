"""A colouring's database: reduced by symmetry, folded to any size, and with two bits an entry.

As in Kociemba's solver, the *outer* set's boards fall into classes under symmetry, and each has a
segment of the table. A board's outer colours pick the class, and a symmetry that takes them to the
class's least board. The cube's 153,090 colourings of the corners need only 3,393 segments.

The *inner* set's colours, under that symmetry, pick the entry in the segment. The edges have 71
million colourings, so an entry for each would take 60 GB. Instead they are hashed into as many
entries as there is room for, and an entry holds the least distance of all that fall on it. That is
still a lower bound. Tronto's H48 tables fold the same colouring, by leaving out flips.

An entry tells the last two layers from the nearer and the farther boards. Rokicki's nxopt keeps as
little: where each layer is many times the last, four values are nearly all that there is to know.

A folded table cannot be searched breadth first, since an entry does not tell its board. So each
segment lists its boards up to two moves short of the last layer, which are few. The next layer is
listed for one segment at a time, and the last is only entered.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import log
from random import Random
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._model.modes import ModeReader
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._runtime import store
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import prefetch
from shortlex._runtime.memory import huge_zeros
from shortlex._runtime.run import Run
from shortlex._tables.bounds.addressing import (
    HASH_BITS,
    ROW_BITS,
    Addressing,
    Fields,
    PatternDatabase,
    stored_addressing,
    stored_entries,
)
from shortlex._tables.bounds.coordinates import Bytes
from shortlex._tables.bounds.goal import GoalFacts, Lookup, Numbers
from shortlex._tables.dense.numbering import Boards, CellField, coordinates_of, cut
from shortlex._tables.packed.ball import Ball
from shortlex._tables.packed.packing import PackedMoves, Packing

Inners = NDArray[np.unsignedinteger]  # some boards of one segment, by their fields

TASK = "pattern database"
FIELD_BITS = 8  # so that a field's part of a row of digits takes 1 KB
FIELDS = 5  # at most, which leaves 23 bits of a coordinate for the outer part
MOST_OUTERS = 2**22  # entries of `segments`, which then fills ADDRESSING_BYTES
_BATCH = 256  # entries that are asked for before any is written
_TASK_BOARDS = 2**15  # listed ones, in one task for a thread: a few hundredths of a second


class Folding(NamedTuple):
    """A table to be made. A colouring gives each home a colour from 1, or 0 outside its set."""

    outer: Numbers
    inner: Numbers
    bytes: int
    most_listed: float  # boards, which decides the last layer


class _UnfitError(Exception):
    """The colouring's coordinate is too long after all."""


def joined(outer: Numbers, inner: Numbers) -> Numbers:
    """The two colourings as one, with the outer one's colours last."""
    return np.where(outer, outer + inner.max(), inner)


def renaming(colours: Numbers, cells: Perm) -> Numbers | None:
    """What a renaming of the cells makes of each colour; None if it splits one, or 0 changes."""
    names, images = np.zeros(colours.max() + 1, np.int64), colours[list(cells)]
    names[colours] = images
    return names if names[0] == 0 and (names[colours] == images).all() else None


def make(goal: GoalFacts, key: str, folding: Folding, run: Run) -> PatternDatabase | None:
    """The database, unless the colouring turns out not to suit."""
    builder = _FoldedTables(goal, folding, run)
    label = goal.label(f"a colouring in {builder.colours.max()} colours")
    try:
        addressing = stored_addressing(key, label, builder.addressing, run)
        table = stored_entries(key, label, builder.distances, run)
    except _UnfitError:
        return None
    lookups = partial(_lookups, goal, builder.colours, addressing.terms[:, builder.colours])
    return PatternDatabase(table, addressing, lookups)


def _lookups(goal: GoalFacts, colours: Numbers, terms: Numbers, start: Board) -> list[Lookup]:
    """One for each image of the colouring that the goal's own colours allow, after their duals.

    `terms` is [cell, home]. Equal pieces of one orbit may take their homes in any order. The duals
    come first, since siblings such as R and R' often share that entry, and so one wait for memory.
    """
    target, homes = np.array(goal.question.target), np.empty(len(start), np.int64)
    homes[np.lexsort((np.array(start), goal.orbits))] = np.lexsort((target, goal.orbits))
    alike = (target[:, None] == target) & (goal.orbits[:, None] == goal.orbits)
    images: dict[bytes, Perm] = {}
    for cells, _ in goal.symmetries:
        shown = colours[list(cells)]
        if (same := shown[:, None] == shown)[alike].all():
            images.setdefault(same.tobytes(), cells)
    duals = [one for cells in images.values() for one in goal.dual(terms, cells, colours, start)]
    renamings = map(np.array, images.values())
    return duals + [Lookup(terms[np.ix_(cells, cells[homes])][None]) for cells in renamings]


class _Renamings(NamedTuple):
    """Under each, the colour of cell c goes to cell `cells[c]`, and becomes `names[colour]`."""

    cells: Numbers
    names: Numbers


class _Classes(NamedTuple):
    """The outer set's boards under symmetry."""

    terms: Numbers  # [cell, colour]: of the coordinate's outer part
    segment: Numbers  # [outer part]: its class,
    symmetry: Numbers  # and the symmetry that takes it to that class's least board
    boards: Boards  # [class]: that board


class _FoldedTables:
    """The tables of one colouring. Nothing is worked out unless one of them is missing."""

    def __init__(self, goal: GoalFacts, folding: Folding, run: Run) -> None:
        self._goal, self._folding, self._run = goal, folding, run
        self.colours = joined(folding.outer, folding.inner)
        self._count, order = int(self.colours.max()) + 1, np.argsort(goal.blocks, kind="stable")
        self._outer, self._inner = (order[one[order] > 0].tolist() for one in folding[:2])
        # Zobrist's hash. Stored tables depend on its terms, and Python's seeded numbers never vary.
        rng, count = Random(0), goal.cells * self._count
        terms = np.array([rng.getrandbits(HASH_BITS) for _ in range(count)])
        self._hash_terms = terms.reshape(goal.cells, -1)

    @cached_property
    def _symmetries(self) -> _Renamings:
        both = ((cells, renaming(self.colours, cells)) for cells, _ in self._goal.symmetries)
        kept = [one for one in both if one[1] is not None and one[0][self._outer[0]] in self._outer]
        return _Renamings(*map(np.array, zip(*kept, strict=True)))

    def _outer_boards(self) -> Boards:
        """All that the moves make of the outer colours; other cells hold 0."""
        puzzle, run, cells = self._goal.puzzle, self._run, np.array(self._outer)
        shown, solved = np.unique(self.colours[cells], return_inverse=True)
        packing, board = Packing.of(puzzle.cells, len(shown)), np.zeros(puzzle.cells, np.int16)
        board[cells] = solved
        packed = PackedMoves.of(puzzle.move_table, packing, ModeReader(), run)
        ball = Ball(packed, packing.pack(board))
        with run.task(TASK):
            while not ball.complete:
                if ball.grow(run, TASK):
                    raise _UnfitError
        keys = ball.table.keys[ball.table.marks != 0]
        boards = np.zeros((len(keys), puzzle.cells), np.uint8, order="F")
        for cell, limb, low in zip(cells, *packing.locate(cells), strict=True):
            boards[:, cell] = shown[keys[:, limb] >> low & np.uint64(2**packing.bits - 1)]
        return boards

    @cached_property
    def _classes(self) -> _Classes:
        boards = self._outer_boards()
        part, *more = cut(boards, self._outer, self._count, MOST_OUTERS)
        if more or len(self._fields) > FIELDS:
            raise _UnfitError
        symmetries = zip(*self._symmetries, strict=True)
        terms = (part.weights[cells][:, names] for cells, names in symmetries)
        images = np.array([coordinates_of(each, boards) for each in terms], np.int32)
        least, classes = np.unique(images.min(axis=0), return_inverse=True)
        rows, segment, symmetry = np.zeros((3, part.size), np.int64)
        rows[images[0]], segment[images[0]] = np.arange(len(boards)), classes
        symmetry[images[0]] = images.argmin(axis=0)
        return _Classes(part.weights, segment, symmetry, boards[rows[least]])

    @cached_property
    def _fields(self) -> list[tuple[CellField, Boards]]:
        """The fields of the inner set, each with the colours of its cells for each of its values.

        The inner boards are too many to list. But a field spans only a few neighbouring blocks, so
        it is enough to list boards on which each such run of blocks is coloured in every way.
        """
        blocks = np.array(self._goal.blocks)[self._inner]
        members = [np.array(self._inner)[blocks == first] for first in np.unique(blocks)]
        ways = [np.unique(self.colours[self._goal.images(cells)], axis=0) for cells in members]
        base = max(map(len, ways))
        span = int(FIELD_BITS * log(2) / log(max(2, min(map(len, ways))))) + 2
        boards = np.zeros((base ** min(span, len(ways)), self._goal.cells), np.uint8)
        for number, (cells, colours) in enumerate(zip(members, ways, strict=True)):
            digits = np.arange(len(boards)) // base ** (number % span) % base
            boards[:, cells] = colours[digits % len(colours)]
        parts = cut(boards, self._inner, self._count, 2**FIELD_BITS)
        padded = (part._replace(size=2**FIELD_BITS) for part in parts)
        return [(part, part.colours(boards)[:, part.cells]) for part in padded]

    @cached_property
    def _inner_terms(self) -> Numbers:
        fields = enumerate(self._fields)
        terms: Numbers = np.sum([part.weights << FIELD_BITS * at for at, (part, _) in fields], 0)
        return terms

    def _rows(self, terms: Numbers, renamings: _Renamings) -> Numbers:
        """[renaming, field, value]: what it adds to the sum of `terms` over the renamed board."""
        cells, names = renamings
        rows = np.zeros((len(cells), FIELDS, 2**FIELD_BITS), np.int64)
        for field, (part, shown) in enumerate(self._fields):
            rows[:, field] = terms[cells[:, None, part.cells], names[:, shown]].sum(axis=2)
        return rows

    @property
    def _segment_bytes(self) -> int:
        return max(1, min(self._folding.bytes // len(self._classes.boards), 2**28))

    def addressing(self) -> Addressing:
        """The tables that lead from a coordinate to its entry."""
        (terms, segment, symmetry, _), fields = self._classes, len(self._fields)
        outer_bits, size = (len(segment) - 1).bit_length(), 4 * self._segment_bytes
        sizes = Fields(outer_bits, fields, FIELD_BITS, 2**FIELD_BITS, 1, hashed=size, entry_bits=2)
        return Addressing(
            terms=terms + (self._inner_terms << outer_bits),
            segments=segment * size << ROW_BITS | symmetry * FIELDS << FIELD_BITS,
            digits=self._rows(self._hash_terms, self._symmetries).astype(np.uint32).ravel(),
            ranks=np.zeros(0, np.uint32),
            sizes=np.array(sizes),
        )

    def _edges(self) -> tuple[Numbers, _Renamings]:
        """[segment, move]: the segment that it leads to, and the renaming that leads back."""
        (terms, segment, symmetry, boards), pushes = self._classes, self._goal.pushes
        outers = np.transpose([coordinates_of(terms[places], boards) for places in pushes])
        pairs = symmetry[outers] * len(pushes) + np.arange(len(pushes))
        used, rows = np.unique(pairs, return_inverse=True)
        (numbers, moves), (cells, names) = np.divmod(used, len(pushes)), self._symmetries
        back = _Renamings(
            cells[numbers[:, None], pushes[moves]].argsort(), names[numbers].argsort()
        )
        return np.stack([segment[outers], rows.reshape(outers.shape)], axis=2), back

    def distances(self) -> store.Built:
        """The table. An entry counts how many of the last three balls have one of its boards."""
        (edges, back), solved = self._edges(), self.colours[None].astype(np.uint8)
        search = _SegmentSearch(edges, self._rows(self._inner_terms, back), self._run)
        home = self._classes.segment[coordinates_of(self._classes.terms, solved)[0]]
        with self._run.task(TASK):
            goal = coordinates_of(self._inner_terms, solved)
            radius = search.list_ball(home, goal, self._folding.most_listed)
            table = np.frombuffer(huge_zeros(len(edges) * self._segment_bytes), np.uint8)
            own, others = (self._rows(self._hash_terms, each) for each in (self._symmetries, back))
            search.enter(table.reshape(len(edges), -1), own[0], others)
        return {"bounds": [radius + 3, radius + 2, radius + 1, 0]}, table


class _SegmentSearch:
    """Breadth-first search back from the goal, with a list of boards for each segment."""

    def __init__(self, edges: Numbers, rows: Numbers, run: Run) -> None:
        self._edges, self._rows, self._run = edges, rows, run
        self._none: Inners = np.zeros(0, np.uint32 if rows.max() < 2**32 else np.uint64)
        self._balls: list[Inners] = [self._none] * len(edges)

    def list_ball(self, home: int, goal: Numbers, most: float) -> int:
        """List the largest ball that is likely to have at most so many boards. Gives its radius."""
        self._balls[home], sizes = goal.astype(self._none.dtype), [1 / 2, 1]
        while sizes[-2] < sizes[-1] and sizes[-1] ** 2 / sizes[-2] <= most:
            self._balls = [*self._each(self._grown, f"distance {len(sizes) - 1}")]
            sizes.append(sum(map(len, self._balls)))
        return len(sizes) - 2

    def enter(self, table: Bytes, own: Numbers, rows: Numbers) -> None:
        """Enter the listed ball and the next two. `own` and `rows` give hashes."""
        locks, arrivals = [Lock() for _ in table], [list[tuple[int, int]]() for _ in table]
        for target, edges in enumerate(self._edges.tolist()):
            for source, row in edges:
                arrivals[source].append((target, row))

        def enter_from(segment: int) -> None:
            grown = self._grown(segment)
            marks = [(segment, self._balls[segment], own, 3), (segment, grown, own, 2)]
            marks += [(target, grown, rows[row], 1) for target, row in arrivals[segment]]
            for target, inners, row, entry in marks if len(grown) else ():
                with locks[target]:
                    _raise_entries(table[target], inners, row, entry)

        for _ in self._each(enter_from, "the last two distances"):
            pass

    def _grown(self, segment: int) -> Inners:
        """A segment's boards within one more move of the goal."""
        edges = self._edges[segment].tolist()
        found = [(ball, row) for source, row in edges if len(ball := self._balls[source])]
        boards = np.concatenate([self._balls[segment], *(ball for ball, _ in found)])
        first = len(self._balls[segment])
        for ball, row in found:
            _rename(boards[first : first + len(ball)], self._rows[row])
            first += len(ball)
        boards.sort()
        return boards[: _drop_repeats(boards)].copy()

    def _each(self, task: Callable[[int], Any], detail: str) -> Iterator[Any]:
        """`task` of each segment, on the threads if the lists are long."""
        segments, listed = range(len(self._balls)), sum(map(len, self._balls))
        step = max(1, _TASK_BOARDS * len(segments) // listed)
        spans = [segments[first : first + step] for first in segments[::step]]
        for at, results in enumerate(self._run.map(lambda span: [*map(task, span)], spans)):
            self._run.work(TASK, at * step, len(segments), "segments", detail)
            yield from results


@helper
def _sum_of(row: Numbers, inner: Any) -> int:
    total, rest = 0, np.int64(inner)
    for field in range(FIELDS):
        total, rest = total + row[field, rest & 2**FIELD_BITS - 1], rest >> FIELD_BITS
    return total


@kernel
def _rename(inners: Inners, row: Numbers) -> None:
    for at in range(len(inners)):
        inners[at] = _sum_of(row, inners[at])


@kernel
def _drop_repeats(inners: Inners) -> int:
    """Move the distinct ones of a sorted list to its front, and count them."""
    kept = min(1, len(inners))
    for at in range(1, len(inners)):
        inners[np.uint64(kept)] = inner = inners[at]
        kept += inner != inners[np.uint64(kept - 1)]
    return kept


@kernel
def _raise_entries(segment: Bytes, inners: Inners, row: Numbers, entry: int) -> None:
    """Make these boards' entries at least `entry`. Fetching them ahead makes it thrice as fast."""
    ranks = np.empty(_BATCH, np.int64)
    for first in range(0, len(inners), _BATCH):
        batch = inners[first : first + _BATCH]
        for at in range(len(batch)):
            hashed = _sum_of(row, batch[at]) & 2**HASH_BITS - 1
            ranks[at] = rank = hashed * (4 * len(segment)) >> HASH_BITS
            prefetch(segment, rank >> 2)
        for at in range(len(batch)):
            byte, bit = np.uint64(ranks[at] >> 2), 2 * (ranks[at] & 3)
            segment[byte] += max(0, entry - (segment[byte] >> bit & 3)) << bit
