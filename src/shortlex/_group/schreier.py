"""A puzzle with several modes, as a group: Schreier's lemma, with the modes as the points.

Slides of the blank form no group, because each is legal on some boards only. But the words that
begin and end in one *root* mode do. A Schreier tree holds one word from the root to each mode. Each
other entry of the move table closes a *loop*: along the tree to its mode, that move, and back along
the tree. These loops are the Schreier generators of the group. The 8-puzzle has 9 modes and 12
pairs of neighbouring cells. The tree takes 8 of them, which leaves 4 loops:

>>> from shortlex import load
>>> tree = SchreierTree(load("slide:3x3").move_table, 8)
>>> tree.word_to(4), len(tree.generators)  # the blank goes left and up to the middle
((1, 3), 4)
>>> tree.generators[0]  # a walk round the last four cells turns the three tiles there
{4: 5, 7: 4, 5: 7}

With one mode the tree is its root, and the loops are the moves. If some mode has no way back to the
root, a product of loops need not be a word, but the loops still bound what words can do.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TypeVar

from shortlex._group.orbits import Push, dense
from shortlex._model.move_table import MoveTable
from shortlex._model.moves import Change, Word
from shortlex._model.perm import apply, orbit, word_to

T = TypeVar("T")
_Sources = dict[int, int]  # a permutation as a `Change` has it: where each piece comes from

_MAX_WALKED = 3_000_000  # a limit on the cells moved along the tree: enough for 64 by 64 tiles


class SchreierTree:
    """The modes that words lead to from a root. With `both_ways`, a move may also be undone."""

    def __init__(self, table: MoveTable, root: int, both_ways: bool = False) -> None:
        @cache
        def row(mode: int) -> tuple[Change | None, ...]:
            return table.changes(mode) + (table.inverted.changes(mode) if both_ways else ())

        self._table, self._root, self._row = table, root, row
        self.is_whole = table.covers(root)  # if not, the tree stays at its root
        others = table.modes - 1 if self.is_whole else 0
        self.modes = orbit(root, lambda mode: (each and each.mode for each in row(mode)), others)

    @cached_property
    def is_reversible(self) -> bool:
        """Whether words lead from each of these modes to every other."""
        if len(self.modes) == 1 or None not in self._table.inverses:
            return self.is_whole
        onward = SchreierTree(self._table, self._root)
        return self.modes.keys() <= onward.modes.keys() & self._backward.modes.keys()

    @cached_property
    def _backward(self) -> SchreierTree:
        return SchreierTree(self._table.inverted, self._root)

    @cached_property
    def generators(self) -> list[Push] | None:
        """The loops, less repeats and inverses of earlier ones; None if they are too long."""
        if self._table.has_one_mode:  # this spares a large cube its inverted table
            return [_inverse(change.sources) for change in self._table.changes(0) if change]
        loops, walked, inverses = dict[frozenset[tuple[int, int]], Push](), 0, self._table.inverses
        known = set[tuple[int, int | None]](filter(None, self.modes.values()))
        way_to = cache(self._way_to)
        for mode in self.modes:
            for move, change in enumerate(self._row(mode)[: len(inverses)]):
                if change and known.isdisjoint([(mode, move), (change.mode, inverses[move])]):
                    known.add((mode, move))
                    out, back = way_to(mode), _inverse(way_to(change.mode))
                    walked += len(out) + len(back)
                    if walked > _MAX_WALKED:
                        return None
                    loop = _inverse(_product([out, change.sources, back]))
                    loops.setdefault(frozenset(loop.items()), loop)
        return list(loops.values())

    def to_root(self, board: tuple[T, ...], mode: int) -> tuple[T, ...]:
        """A board in this mode, once the tree's word to that mode is undone."""
        return apply(board, dense(_inverse(self._way_to(mode)), len(board)))

    def from_root(self, board: tuple[T, ...], mode: int) -> tuple[T, ...]:
        """A board in the root mode, after the tree's word to this mode."""
        return apply(board, dense(self._way_to(mode), len(board)))

    def word_to(self, mode: int) -> Word:
        """A shortest word from the root to this mode."""
        return word_to(self.modes, mode)

    def word_from(self, mode: int) -> Word | None:
        """A shortest word from any mode to the root, if there is one."""
        return self._backward.word_to(mode)[::-1] if mode in self._backward.modes else None

    def loop_words(self) -> Iterator[Word]:
        """For each legal move, a shortest word that plays it and begins and ends at the root."""
        for mode, move, change in self._table.legal():
            if mode in self.modes and (back := self.word_from(change.mode)) is not None:
                yield (*self.word_to(mode), move, *back)

    def _way_to(self, mode: int) -> _Sources:
        """What the tree's word to this mode does."""
        changes = []
        while edge := self.modes[mode]:
            mode, move = edge
            changes.append(self._row(mode)[move])
        return _product(change.sources for change in reversed(changes) if change)


def _inverse(sources: _Sources) -> Push:
    return {source: cell for cell, source in sources.items() if source != cell}


def _product(factors: Iterable[_Sources]) -> _Sources:
    whole: _Sources = {}
    for sources in factors:
        whole |= {cell: whole.get(source, source) for cell, source in sources.items()}
    return whole
