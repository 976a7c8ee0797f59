"""Disjoint pattern databases (Korf and Felner, 2002), for moves that displace few pieces.

The pieces are cut into groups. A group's table holds how often *its own pieces* must be displaced
to bring them home, so the tables add up to an `Additive` heuristic. The 15-puzzle gets groups of
5, 5 and 5 tiles in 3 MB, and later of 6, 6 and 3 in 32 MB.

Any puzzle's steps will do, whatever their modes, since ignoring when a step is legal can only lower
a distance. With a blank we do better: a slide counts as its single hops, and the tables follow the
blank too.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property, partial
from math import log, perm, prod
from random import Random

import numpy as np

from shortlex._model.perm import Perm
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.bounds import disjoint_tables as tables
from shortlex._tables.bounds.additive import Additive, PieceGroup
from shortlex._tables.bounds.addressing import stored_entries
from shortlex._tables.bounds.disjoint_tables import FAR, Sources
from shortlex._tables.bounds.goal import GoalFacts, Numbers
from shortlex._tables.bounds.offers import Candidate, Demand, Offer, Prices

_MOST_DIVISOR = 4  # an estimate: with more, the quotient is too low to be worth its look-ups
_MOST_TABLES = 12  # a limit, since each table is a coordinate of every node
_MOST_SEEDS = 2**16  # a limit on a group's goal placements, which are listed in Python
_MOST_LOOKUPS = 2  # as Korf and Felner have; with only one, 15-puzzles take 2.3 times the nodes
_GROUPINGS = 12  # that are tried, each from a random one


class _PieceSteps:
    """The puzzle as the tables see it."""

    def __init__(self, goal: GoalFacts) -> None:
        legal = [(mode, change.sources) for mode, _, change in goal.puzzle.move_table.legal()]
        hops = [] if goal.question.blank is None else [_hops(*step) for step in legal]
        self._goal, self.has_blank = goal, bool(hops) and all(hops)
        if self.has_blank:
            each = dict.fromkeys(hop for slide in hops for hop in slide)
            self.steps = [{left: entered, entered: tables.BLANK} for left, entered in each]
        else:
            self.steps = [*{tuple(sources.items()): sources for _, sources in legal}.values()]
        # The most pieces that one of those steps displaces, and that one move does.
        self.most = 1 if self.has_blank else int(goal.displaced.sum(axis=1).max(initial=0))
        self.divisor = max(map(len, hops)) if self.has_blank else self.most
        few = 0 < self.divisor <= _MOST_DIVISOR
        self.applies = few and bool(goal.pieces) and not goal.question.wrong

    @cached_property
    def apart(self) -> Numbers:
        """[cell, cell]: the steps that take a piece from one to the other (Floyd and Warshall)."""
        apart = FAR * (1 - np.eye(self._goal.cells, dtype=np.int64))
        for step in self.steps:
            for cell, source in step.items():
                if source != tables.BLANK:
                    apart[source, cell] = 1
        for middle in range(self._goal.cells):
            np.minimum(apart, apart[:, middle, None] + apart[middle], out=apart)
        return apart

    def alone(self, colour: int) -> PieceGroup:
        """A piece of this colour as a group of one."""
        fewest: Numbers = self.apart[:, self._goal.homes[colour]].min(axis=1)
        return PieceGroup([colour], fewest.astype(np.uint8))


def _hops(blank: int, sources: Sources) -> list[tuple[int, int]]:
    """The cells that the blank leaves and enters in a step; none if its way crosses itself."""
    hops, cell = [], blank
    while sources.get(cell, blank) != blank:
        hops.append((cell, sources[cell]))
        cell = sources[cell]
    return hops if len(hops) + 1 == len(sources) else []


def manhattan(goal: GoalFacts) -> Additive | None:
    """Manhattan distance, for tiles that slide or swap. Elsewhere the search starts without it.

    On `star:16` it spares a random board all but 183 of 398,116 nodes.
    """
    swaps = goal.puzzle.move_table.has_one_mode and goal.displaced.sum(axis=1).max() <= 2
    suits = swaps or goal.question.blank is not None
    if not (suits and (steps := _PieceSteps(goal)).applies):
        return None
    return Additive(goal, [*map(steps.alone, goal.pieces.values())], steps.divisor)


class DisjointGroups:
    """The kind. A group is a list of colours.

    Goals that a symmetry makes alike share their tables: those of the one in the least mode. So the
    15-puzzle's are the same in whichever corner the blank is to end.
    """

    def __init__(self, goal: GoalFacts, prices: Prices) -> None:
        question, self._renamings = goal.question, list[Perm]()
        if question.distinct and _PieceSteps(goal).applies:
            readers = {c: question.mode_of.renamed(c.__getitem__) for c, _ in goal.symmetries}
            least = min(readers.values()) if question.blank is not None else question.mode_of
            self._renamings = [c for c, one in readers.items() if one == least][:_MOST_LOOKUPS]
            goal = GoalFacts(goal.puzzle, question._replace(mode_of=least))
        self._goal, self._prices, self._steps = goal, prices, _PieceSteps(goal)
        self._groups = cache(self._groups_of)
        follows_blank = self._steps.has_blank and goal.cells <= tables.REGION_CELLS
        self._blank_homes = goal.homes[goal.question.blank or 0] if follows_blank else []

    def offers(self, demand: Demand) -> Iterator[Offer]:
        """The largest groups that fit.

        Their strength is an estimate. Each move of the mean Manhattan distance divides the nodes
        by `growth`, and a table is credited with the square root of its size besides.
        """
        if not self._steps.applies:
            return
        goal, cells, steps, size = self._goal, self._goal.cells, self._steps, demand.size
        pieces = max(k for k in range(1, len(goal.pieces) + 1) if k == 1 or cells**k <= size)
        groups = self._groups(pieces)
        tabled = [group for group in groups if len(group) > 1]
        seeds = max(prod(len(goal.homes[colour]) for colour in group) for group in groups)
        if len(tabled) <= _MOST_TABLES and seeds <= _MOST_SEEDS:
            missing = [group for group in tabled if not store.peek(self._key(group))]
            entries = sum(perm(cells, len(group)) for group in missing)
            candidate = Candidate(
                key=goal.key("disjoint groups", groups),
                bytes=sum(cells ** len(group) for group in tabled),
                scratch_bytes=tables.region_bytes(cells, pieces) if self._blank_homes else 0,
                price=entries * steps.most * self._prices.additive_entry,
                stored=not missing,
                make=partial(self._make, groups),
            )
            alone = (steps.alone(colour).costs for colour in goal.pieces.values())
            mean = sum(float(each[each < FAR].mean()) for each in alone) / steps.divisor
            strength = mean * log(max(demand.growth, 1)) + pieces * log(cells) / 2
            yield Offer(strength, [candidate], manhattan)

    def _groups_of(self, pieces: int) -> list[list[int]]:
        """Groups of so many pieces whose homes lie close, as those are most in each other's way."""
        homes, colours, rng = list(self._goal.pieces), [*self._goal.pieces.values()], Random(0)
        apart = self._steps.apart[np.ix_(homes, homes)]
        apart, best = apart + apart.T, []
        for _ in range(_GROUPINGS):
            numbers = np.array(rng.sample(range(len(homes)), len(homes))) // pieces
            while True:  # make the best exchange of two pieces
                within = apart @ (numbers[:, None] == numbers)  # [piece, to this one's group]
                gains = np.diag(within)[:, None] - within + apart
                gains = (gains + gains.T) * (numbers[:, None] != numbers)
                if gains.max() <= 0:
                    break
                pair = list(np.unravel_index(gains.argmax(), gains.shape))
                numbers[pair] = numbers[pair[::-1]]
            best.append((int(np.trace(within)), numbers.tolist()))
        chosen = np.array(min(best)[1])
        return [np.array(colours)[chosen == number].tolist() for number in range(chosen.max() + 1)]

    def _key(self, group: list[int]) -> str:
        homes = [self._goal.homes[colour] for colour in group]
        rule = self._blank_homes or self._steps.most  # what else the table depends on
        return self._goal.key("pattern database", "additive", homes, rule)

    def _make(self, groups: list[list[int]], run: Run) -> Additive:
        goal, made, stored = self._goal, [], []
        for group in groups:
            if len(group) == 1:
                made.append(self._steps.alone(group[0]))
                continue
            size = f"{perm(goal.cells, len(group)):,} placements of {len(group)} pieces"
            build = partial(self._table, [goal.homes[colour] for colour in group], run)
            table = stored_entries(self._key(group), goal.label(f"{size}, to add"), build, run)
            costs = np.frombuffer(table.data, np.uint8).reshape([goal.cells] * len(group)).T
            made.append(PieceGroup(group, costs))
            stored.append(table)
        additive = Additive(goal, made, self._steps.divisor, self._renamings)
        additive.stored = stored
        return additive

    def _table(self, homes: list[list[int]], run: Run) -> store.Built:
        steps, cells = self._steps.steps, self._goal.cells
        if self._blank_homes:
            return {}, tables.with_blank(steps, cells, homes, self._blank_homes, run)
        return {}, tables.without_blank(steps, self._steps.most, cells, homes, run)
