"""The stages as a method of the quick engine.

The stages work on elements of the group, so the start is first *lifted* to an element that takes
the target to it. From then on, equal colours are interchangeable only on pieces of one sticker,
such as a large cube's centres. If that leaves no good series, those too are told apart.

A symmetry of the puzzle turns the series into another: <U, D, R2, L2, F2, B2> has three images.
In place of three sets of tables, the start is conjugated in three ways, and all begin in one beam.
That saves 0.6 moves of 20.7, for which a wider beam would take several times the work.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from shortlex._engines.quick.method import Problem
from shortlex._engines.quick.stages import series, stage
from shortlex._engines.quick.stages.search import INVERTED, StagedBeam
from shortlex._engines.quick.stages.series import SeriesFinder, SubgroupFacts
from shortlex._engines.quick.stages.stage import Stage
from shortlex._group.cosets import ColouredTarget
from shortlex._group.power_subgroups import Subgroups, conjugates
from shortlex._group.random_chain import Places, lift
from shortlex._group.symmetry import symmetries
from shortlex._model.moves import Word
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.meaning import moves_meaning

_FORMAT = 6  # of what is stored
_LIFTS, _LIFT_STEPS = 64, 5_000  # limits: the tries at a lift, and the backtracking of each
_NO_WORD = 2**15  # longer than any word of the stages
_HARD_BITS = 48  # with such a stage, telling equal colours apart may be the better way
_WIDENING = 12  # from one beam to the next, so the early words cost at most a tenth of the work
_HASTY_WIDENING = 3  # the same where any word within a length will do; an estimate
_LEAST_WORK = 0.011  # it brings 85% of cubes within 21 moves; a narrower beam is hardly quicker

# A first word may take so much work. Otherwise the trial has none for about one 5x5x5 cube in 12,
# and the rest of the work goes to a method whose words are twice as long.
_PATIENCE = 2.0


class _Series(NamedTuple):
    """A series, about how many moves it takes, and the symmetries that make others of it."""

    target: ColouredTarget
    subgroups: list[SubgroupFacts]
    moves: float
    symmetries: list[tuple[list[int], list[int]]]  # the cells' new names, and the moves' old ones


class Stages:
    """The method for one puzzle and target."""

    def __init__(self, puzzle: Puzzle, subgroups: Subgroups, target: Board) -> None:
        self._puzzle, self._subgroups = puzzle, subgroups
        self._target = np.array(target, np.uint8)
        self._name = f"{puzzle.name} ({puzzle.metric})"
        self._undoing = {m: u for m, u in enumerate(puzzle.move_table.inverses) if u is not None}
        self._prepared: tuple[_Series, list[Stage]] | None = None

    def words(self, problem: Problem, work: float, run: Run) -> Iterator[Word]:
        """The words of ever wider beams, the last of which takes most of the work."""
        if self._prepared is None:
            chosen = self._chosen_series(run)
            self._prepared = chosen, self._stages(chosen, run)
        (target, _, _, symmetries), stages = self._prepared
        if not stages or not len(lifts := self._lifts(target, problem.start)):
            return
        starts = np.vstack([conjugates(lifts, np.array(one, np.uint8)) for one, _ in symmetries])
        invertible = len(self._undoing) == len(self._puzzle.moves) and not target.repeats.any()
        bound, left = _NO_WORD, work
        widening = _WIDENING if problem.longest is None else _HASTY_WIDENING
        for share in (_LEAST_WORK * widening**n for n in count()):
            beam, is_last = StagedBeam(target.colours, invertible, run), left < share * widening
            patience = max(left, _PATIENCE) if bound == _NO_WORD else left
            with run.apart():
                found = beam.path(stages, starts, bound, left if is_last else share, patience)
            if found:
                names = symmetries[found[0] // len(lifts)][1]
                word = tuple(names[move] for move in self._played(found[1]))
                bound = len(word)
                yield word
            left -= beam.work
            if is_last or not bound or left <= 0:
                return

    def _played(self, path: list[int]) -> list[int]:
        word: list[int] = []
        for name in reversed(path):
            if name == INVERTED:
                word = [self._undoing[move] for move in reversed(word)]
            elif name >= 0:
                word[:0] = self._subgroups.words[name]
        return word

    def _lifts(self, target: ColouredTarget, start: Board) -> Places:
        """Some elements that take the target to the start, and that the stages tell apart."""
        tries = 1 if len(set(start)) == len(start) else _LIFTS
        boards = np.tile(np.array(start, np.uint8), (tries, 1))
        found, lifts = lift(target.group.transversals, boards, self._target, _LIFT_STEPS)
        different = {target.colours[one.argsort()].tobytes(): one for one in lifts[found]}
        return np.array(list(different.values()), np.uint8)

    def _chosen_series(self, run: Run) -> _Series:
        cells = np.arange(self._puzzle.cells)
        group = self._subgroups.chain(self._subgroups.everything, cells)
        alone = np.bincount(group.blocks)[group.blocks] == 1
        kinds = np.where(alone, group.orbits * len(cells) + self._target, -1 - cells)
        _, firsts, which = np.unique(kinds, return_index=True, return_inverse=True)
        best = self._series_for(ColouredTarget.of(firsts[which], group), run)
        bits = [upper.boards - lower.boards for upper, lower in pairwise(best.subgroups)]
        if best.target.repeats.any() and (not bits or max(bits) > _HARD_BITS):
            distinct = self._series_for(ColouredTarget.of(cells, group), run)
            best = min(best, distinct, key=lambda one: one.moves)
        return best

    def _series_for(self, target: ColouredTarget, run: Run) -> _Series:
        def build() -> store.Built:
            alike, every = target.colours[:, None] == target.colours, symmetries(self._puzzle)
            fitting = [one for one in every if (alike[np.ix_(one.cells, one.cells)] == alike).all()]
            renamings = np.array([one.cells for one in fitting], np.uint8)
            with run.task(series.TASK):
                subgroups, moves = SeriesFinder(self._subgroups, target, renamings).best(run)
            ways = {}  # one symmetry for each image of the series
            for one, cells in zip(fitting, renamings, strict=True):
                images = self._subgroups.images(cells)
                image = tuple(sub.subset >> at & 1 for sub in subgroups for at in images)
                ways[image] = one.cells, np.argsort(one.moves).tolist()
            return {"subgroups": subgroups, "moves": moves, "ways": list(ways.values())}, b"."

        key, label = self._key("series", target), f"stages of {self._name}"
        facts = store.get_verified(key, label, build, run).meta
        subgroups = [SubgroupFacts(*one) for one in facts["subgroups"]]
        return _Series(target, subgroups, facts["moves"], facts["ways"])

    def _stages(self, chosen: _Series, run: Run) -> list[Stage]:
        """The stages with their tables; none if there is no series."""
        stages, words = [], self._subgroups.words
        for number, (upper, lower) in enumerate(pairwise(chosen.subgroups), 1):
            one = Stage(self._subgroups, chosen.target, upper, lower)
            key = self._key("stage", chosen.target, upper.subset, lower.subset, stage.SLOTS)
            one.prepare(key, f"tables of stage {number} of {self._name}", run)
            moves = ", ".join(self._puzzle.spell(words[power]) for power in one.powers)
            run.note(f"stage {number}: {2**one.bits:.2g} cases, by {moves}")
            stages.append(one)
        if not stages:
            run.note("stages: the moves generate no series of subgroups with short enough steps")
        return stages

    def _key(self, kind: str, target: ColouredTarget, *more: int) -> str:
        colours = target.colours.tolist()
        return store.table_key(kind, _FORMAT, moves_meaning(self._puzzle), colours, *more)
