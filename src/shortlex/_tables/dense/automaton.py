"""A colouring's numbers from counts alone: the rank of an arrangement of a multiset.

Fill the blocks one by one. What is left to place, with the signature so far, is the *state* of an
automaton that accepts just the colouring's boards. A board's number is how many boards have a lower
content in the first block where they differ from it, and that is a sum of one count for each block
(Cover, "Enumerative source encoding", 1973).

On a ring of 16 black and 16 white tiles the state is how many black ones have been placed, and the
counts are binomials. The tables of 16 blocks at a time are multiplied out into one of 2^16 entries,
which changes no number. So one of the 601,080,390 boards is ranked with two look-ups.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt, log2, prod
from typing import NamedTuple

import numpy as np

from shortlex._group.blocks import Cells
from shortlex._group.invariants import Column
from shortlex._tables.dense.colouring import TABLE_BYTES, Colouring
from shortlex._tables.dense.numbering import Boards, CellField, Numbering, Numbers, RankTables

_MOST_COORDINATES = 2**16  # of a field: its terms, and a place in a row, then fit 16 bits
_MOST_STEPS = 2**21  # a limit on states times coordinates, for one block


class _BlockStep(NamedTuple):
    """The automaton's step through one block."""

    field: CellField
    contents: Boards  # in order; other cells hold 0
    states: Numbers  # [state, content]: the next, or -1
    totals: Numbers  # [next state]: in how many ways the later blocks can be filled


class _Paths(NamedTuple):
    """Every path through some steps, from each state in turn, in order."""

    origins: Numbers
    states: Numbers
    totals: Numbers
    boards: Boards


class RankAutomaton:
    """The steps through a colouring's blocks."""

    def __init__(self, colouring: Colouring, steps: Sequence[_BlockStep]) -> None:
        self.colouring, self._steps = colouring, steps

    @classmethod
    def of(cls, colouring: Colouring) -> RankAutomaton | None:
        """None where the kinds of piece are too many, or a block has too many cells."""
        steps, keys = [], np.zeros(1, np.int64)  # a state's key: the pieces used, and a signature
        moduli, colours = list(colouring.columns.values()), max(colouring.board) + 1
        for at, orbit in enumerate(colouring.orbits):
            for block in orbit.blocks:
                contents = np.zeros((len(orbit.contents), len(colouring.board)), np.uint8)
                contents[:, block] = list(orbit.contents)
                field = _block_field(contents, block, colours)
                if field.size > _MOST_COORDINATES or len(keys) * field.size > _MOST_STEPS:
                    return None
                after = _keys_after(colouring, at, keys)
                keys = np.unique(after[after >= 0])
                states = np.where(after < 0, -1, np.searchsorted(keys, after))
                steps.append(_BlockStep(field, contents, states, keys))
            keys = keys % prod(moduli)
        signatures = [np.unravel_index(key, moduli) if moduli else () for key in keys]
        accepted = np.array([colouring.allows([*map(int, each)]) for each in signatures])
        return cls(colouring, _minimised(steps, accepted))

    def numbering(self, most: int | None = None) -> Numbering:
        """With fields of at most `most` coordinates, or else as large as is worth it."""
        spans = self._spans(most or self._most_coordinates())
        fields = [self._field(*span) for span in spans]
        tails, places = self._paths(*spans[-1]), np.zeros(1 << fields[-1].width, np.uint16)
        rows = np.cumsum([0, *np.bincount(tails.origins)])
        places[fields[-1].coordinates(tails.boards)] = np.arange(rows[-1]) - rows[tails.origins]
        offsets, states, entries = [], [], []
        for field, following, (first, last) in zip(fields, fields[1:], spans, strict=False):
            paths, count = self._paths(first, last), len(self._steps[first].states)
            taken = paths.origins, field.coordinates(paths.boards)
            totals, onward = np.zeros((2, count, 1 << field.width), np.int64)
            totals[taken], onward[taken] = paths.totals, paths.states
            offsets.append((totals.cumsum(axis=1) - totals).ravel())
            begins = sum(map(len, offsets)) + (onward << following.width)
            states.append(
                (rows[onward] if following is fields[-1] else begins).astype("i4").ravel()
            )
            entries.append(field.colours(paths.boards))
        widths = np.array([field.width for field in fields])
        ranks = RankTables(widths, np.concatenate(offsets), np.concatenate(states), places)
        return Numbering(fields, [*entries, tails.boards], ranks, self.colouring.size)

    def prefixes(self, least: int) -> tuple[list[int], Boards, Numbers]:
        """The first cells that `least` or more paths fill; their colours, and first numbers."""
        for depth in range(1, len(self._steps) + 1):
            if len((paths := self._paths(0, depth)).totals) >= least:
                break
        return self._field(0, depth).cells, paths.boards, np.cumsum([0, *paths.totals])

    def _most_coordinates(self) -> int:
        """Two fields that cover a few times the boards are enough, if their tables fit."""
        colouring, most = self.colouring, _MOST_COORDINATES
        bits = sum(log2(step.field.size) for step in self._steps)
        while most > 2:
            fields = 1 + bits // log2(most)
            if (
                fields * most * (2 * fields * len(colouring.perms) + len(colouring.board))
                <= TABLE_BYTES
            ):
                break
            most //= 2
        return min(most, 16 * isqrt(colouring.size))

    def _spans(self, most: int) -> list[tuple[int, int]]:
        """The steps of each field. The last is as long as it may be, since it makes the rows."""
        sizes = [step.field.size for step in self._steps]
        tail = len(sizes) - 1
        while tail and prod(sizes[tail - 1 :]) <= most:
            tail -= 1
        cuts = [0]
        for at in range(1, tail):
            size = prod(sizes[cuts[-1] : at + 1])
            if size > most or size * len(self._steps[cuts[-1]].states) > 2 * most:
                cuts.append(at)
        return list(zip([*cuts, tail], [*cuts[1:], tail, len(sizes)], strict=True))

    def _field(self, first: int, last: int) -> CellField:
        """Several steps' fields as one, in which the earlier are the higher digits."""
        cells, weights, size = list[int](), np.zeros_like(self._steps[0].field.weights), 1
        for field in (step.field for step in self._steps[first:last]):
            cells, size = cells + field.cells, size * field.size
            weights = weights * field.size + field.weights
        return CellField(cells, weights, size)

    def _paths(self, first: int, last: int) -> _Paths:
        origins = states = np.arange(len(self._steps[first].states))
        totals = np.array([self.colouring.size])  # of an empty first field
        boards = np.zeros((len(states), len(self.colouring.board)), np.uint8)
        for step in self._steps[first:last]:
            path, content = np.nonzero(step.states[states] >= 0)
            origins, states = origins[path], step.states[states[path], content]
            totals, boards = step.totals[states], boards[path] | step.contents[content]
        return _Paths(origins, states, totals, boards)


def _block_field(contents: Boards, block: Cells, colours: int) -> CellField:
    """A coordinate in the order of the contents. A cell that tells no more apart is no digit."""
    weights, size = np.zeros((contents.shape[1], colours), np.int64), 1
    told_apart = np.zeros(len(contents) - 1, bool)  # each content from the next
    for cell in block:
        differs = contents[1:, cell] != contents[:-1, cell]
        if (differs & ~told_apart).any():
            shown = np.unique(contents[:, cell])
            weights = weights * len(shown)
            size = size * len(shown)
            told_apart = told_apart | differs
            weights[cell, shown] = range(len(shown))
    return CellField(list(block), weights, size)


def _keys_after(colouring: Colouring, at: int, keys: Numbers) -> Numbers:
    """[state, content]: the key once the next block of orbit `at` has it; -1 if none is left."""
    orbit, moduli = colouring.orbits[at], list(colouring.columns.values())
    (kinds, twists), radices = np.array([*orbit.contents.values()]).T, np.array(orbit.copies) + 1
    weights = (np.cumprod(radices) // radices)[kinds]
    used, signatures = np.divmod(keys[:, None], prod(moduli))
    after = keys[:, None] + weights * prod(moduli)
    for place, (column, modulus) in enumerate(colouring.columns.items()):
        if column in (Column(at, False), Column(at, True)):
            # With a parity no two pieces are alike, so each has a bit, and we count inversions.
            change = np.bitwise_count(used >> kinds) if column.is_parity else twists
            weight = prod(moduli[place + 1 :])
            before = signatures // weight % modulus
            after += weight * ((before + change) % modulus - before)
    return np.where(used // weights % radices[kinds] < radices[kinds] - 1, after, -1)


def _minimised(steps: Sequence[_BlockStep], accepted: Numbers) -> list[_BlockStep]:
    """Without the states that lead to no accepted end, and with one for all that lead alike."""
    names, totals, merged = np.where(accepted, 0, -1), np.ones(1, np.int64), []
    for step in reversed(steps):
        states = np.append(names, -1)[step.states]
        alive = (states >= 0).any(axis=1)
        names = np.full(len(states), -1)
        states, names[alive] = np.unique(states[alive], axis=0, return_inverse=True)
        merged.append(step._replace(states=states, totals=totals))
        totals = np.append(totals, 0)[states].sum(axis=1)
    return merged[::-1]
