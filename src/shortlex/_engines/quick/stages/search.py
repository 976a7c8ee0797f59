"""A beam search through the stages.

Each stage has a beam of its own, with a layer for each length of the whole word so far. Boards
join it at the length at which they left the stage before, so a longer start competes on equal terms
with the children of a shorter one. As in Kociemba's search, a stage goes on past its first arrival:
the more boards arrive, the luckier the best of them is in the next stage. On the cube that saves
1.3 moves of 21.4, and on the Megaminx 4 of 78.

With distinct pieces and moves that can be undone, a board may also be swapped for its inverse
between stages, which cubers call NISS. What is played after that is undone, in reverse, at the end
of the word. That saves 0.4 moves on the cube, which is as much as twice the work does.
While a layer has room, this is done within a stage too. That helps the rare board that is far from
the subgroup in every view: the hardest of 400 cubes took a sixth of the work to reach 21 moves.

Where coordinates miss something, most boards that seem to arrive are not in the lower subgroup: in
the fifth stage of the 5x5x5 cube, all but about one in 400. `kernels.keep` says how the beam gets
away from them.

The package `beam` has another beam search, for hundreds of narrow layers of single moves in one
call of a kernel. Here a stage has a dozen layers of up to a million boards, and a power may skip
layers. So Python drives each layer, and shares it among the threads.
"""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from shortlex._engines.quick.stages import kernels
from shortlex._engines.quick.stages.kernels import DEPTHS, SEEN, WHOLE, Expansion, Parents
from shortlex._engines.quick.stages.stage import Stage
from shortlex._group.random_chain import Array, Places, inverses, lift
from shortlex._runtime.run import Run

AS_IT_IS, INVERTED = -1, -2  # in a path, beside the numbers of powers
_CHUNK = 2**11  # boards in one call of a kernel; fewer are not worth another thread
_NARROWEST, _WIDEST = 2**7, 2**20  # limits
_REMEMBERED = 8  # layers, about, whose keys are known
_SPARSE = 1 / 4  # a layer that is less full has room for the same keys again; an estimate
_STALLED = 2.5  # a stage gives up after so many times the layers that it should take
_WIDER = 3  # and is tried again with a beam so many times as wide; both are estimates
_SLACK = 10  # it ends so many layers after its first arrival, however few have arrived
_LAST_WIDE = 0.3  # of the last stage's layers, those before it meets the perimeter: 5 on the cube
_LAYER, _LOOKUP, _TERM, _CELL = 1e-4, 10e-9, 0.15e-9, 2.5e-9  # seconds, as timed on one core


class _Nodes(NamedTuple):
    """Boards, with the score of each and its number in the search."""

    boards: Places
    scores: Array
    numbers: Array

    def some(self, which: slice | Array) -> _Nodes:
        return _Nodes(self.boards[which], self.scores[which], self.numbers[which])

    def chunks(self) -> list[_Nodes]:
        if len(self.numbers) <= _CHUNK:
            return [self] if len(self.numbers) else []
        count, size = -(-len(self.numbers) // _CHUNK), len(self.numbers)
        spans = (slice(size * at // count, size * (at + 1) // count) for at in range(count))
        return [self.some(span) for span in spans]


class StagedBeam:
    """One search. Its `work` is counted in steps, which are priced in seconds of a typical core."""

    def __init__(self, colours: Array, invertible: bool, run: Run) -> None:
        self._colours, self._invertible, self._run = colours, invertible, run
        self._history: list[tuple[int, Array, Array]] = []  # first node, parents, names of powers
        self._nodes = 0
        self.work = 0.0

    def path(
        self, stages: list[Stage], starts: Places, bound: int, work: float, patience: float
    ) -> tuple[int, list[int]] | None:
        """The number of a start, and powers that solve it in fewer moves than `bound`.

        Each layer of each stage gets about the same share of the work. A stage that stalls is tried
        again with a wider beam, as long as the work so far is less than `patience`.
        """
        self._nodes, cells = starts.shape
        arrivals = {0: _Nodes(starts, np.zeros(len(starts), np.uint16), np.arange(len(starts)))}
        each = 8 * (sum(stage.layers for stage in stages) + cells) + 500  # about the bytes a board
        self._run.need(int(each * _NARROWEST), "the beam of the stages")
        widest, share = min(_WIDEST, int(self._run.room() / each)), 0.0
        spans = [stage.layers * (_LAST_WIDE if stage.is_last else 1) for stage in stages]
        for at, stage in enumerate(stages):
            share = max(share, (work - self.work) / sum(spans[at:]))
            price = sum(_price(stage, one) for one in stage.expansions[1:]) + _CELL * cells
            width = max(_NARROWEST, min(int(share / price), widest))
            end, entrants = min(arrivals) + int(_STALLED * stage.layers), arrivals
            while not (arrivals := self._cross(stage, entrants, width, min(end, bound))):
                if bound <= end or self.work > patience or (width := _WIDER * width) > widest:
                    return None
        node, path = int(arrivals[min(arrivals)].numbers[0]), []
        for first, parents, names in reversed(self._history):
            if node >= first:
                path.append(int(names[node - first]))
                node = int(parents[node - first])
        return node, path[::-1]

    def _cross(
        self, stage: Stage, entrants: dict[int, _Nodes], width: int, end: int
    ) -> dict[int, _Nodes]:
        """The boards that reach the lower subgroup, by the length of their words."""
        seen = np.zeros(_REMEMBERED * width + 2**12, np.uint32)
        due: dict[int, list[Parents]] = defaultdict(list)  # by the length of their children
        arrivals: dict[int, _Nodes] = {}
        as_it_is, *expansions = stage.expansions
        names = [stage.powers[stage.costs == one.cost] for one in expansions]
        length, wanted = min(entrants), 1 if stage.is_last else width // 2
        while length < end and wanted > 0:
            for name in (AS_IT_IS, INVERTED)[: 1 + self._invertible] if length in entrants else ():
                for some in self._entering(stage, entrants[length], name):
                    due[length].append(Parents(*some, as_it_is, np.array([AS_IT_IS])))
            if due[length]:
                going = self._layer(stage, due.pop(length), width, seen)
                parents = going.chunks()
                if len(going.numbers) < _SPARSE * width:  # it may be running out of new keys
                    seen.fill(0)
                    if self._invertible and not stage.is_last:
                        parents += self._entering(stage, going, INVERTED)
                for one, own in zip(expansions, names, strict=True):
                    due[length + one.cost] += (Parents(*some, one, own) for some in parents)
                if not going.scores.all() and len((arrived := self._inside(stage, going)).numbers):
                    arrivals[length] = arrived
                    wanted, end = wanted - len(arrived.numbers), min(end, length + _SLACK)
            length += 1
        return arrivals

    def _entering(self, stage: Stage, nodes: _Nodes, name: int) -> list[_Nodes]:
        """The boards as they are or inverted, as new nodes with parity cells and no score yet."""
        count, boards = len(nodes.numbers), nodes.boards[:, : len(self._colours)].copy()
        wide = stage.parities.widened(inverses(boards) if name == INVERTED else boards)
        numbers = self._numbered(nodes.numbers, np.full(count, name, np.int16))
        return _Nodes(wide, np.full(count, SEEN, np.uint16), numbers).chunks()

    def _numbered(self, parents: Array, names: Array) -> Array:
        """The numbers of new nodes, which these parents lead to by the powers of these names."""
        self._history.append((self._nodes, parents, names))
        self._nodes += len(names)
        return np.arange(self._nodes - len(names), self._nodes)

    def _layer(self, stage: Stage, due: list[Parents], width: int, seen: Array) -> _Nodes:
        """The best new children.

        Scores are small integers, so their counts tell the worst that is kept, without a sort. Once
        the last stage has met its perimeter the rest is known, and only the nearest boards go on.
        """
        is_wide, scored = sum(len(parents.numbers) for parents in due) > _CHUNK, []
        for one in (self._run.map if is_wide else map)(partial(_scored, stage, seen), due):
            scored.append(one)
            self._run.check()
        totals = np.cumsum(sum(one.counts for one in scored))[:SEEN]
        width = _NARROWEST // 8 if stage.is_last and totals[DEPTHS - 1] else width
        worst = min(int(totals.searchsorted(width)), SEEN - 1)
        better = totals[worst - 1] if worst else 0
        share = min(WHOLE, WHOLE * (width - better) // max(1, totals[worst] - better))
        room = min(width, int(totals[worst]))
        kept = kernels.KeptChildren(
            boards=np.empty((room, stage.parities.cells), np.uint8),
            scores=np.empty(room, np.uint16),
            parents=np.empty(room, np.int32),
            names=np.empty(room, np.int16),
            state=np.zeros(2, np.int64),
        )
        for parents, one in zip(due, scored, strict=True):
            kernels.keep(parents, one, worst, int(share), seen, kept)
            inside = np.count_nonzero(parents.scores < DEPTHS)
            self.work += (len(parents.scores) - inside) * _price(stage, parents.expansion)
            self.work += inside * len(parents.names) * 2 * _LOOKUP
        self.work += _LAYER + _CELL * kept.boards.size
        numbers = self._numbered(kept.parents, kept.names)
        return _Nodes(kept.boards, kept.scores, numbers).some(slice(kept.state[0]))

    def _inside(self, stage: Stage, nodes: _Nodes) -> _Nodes:
        """Those of score 0 that sift through the lower subgroup's chain, which sees hidden bits."""
        chain, colours = stage.lower.transversals, self._colours
        nodes = nodes._replace(boards=nodes.boards[:, : len(colours)]).some(nodes.scores == 0)

        def sifts(some: _Nodes) -> Array:
            return lift(chain, colours[inverses(some.boards)], colours, 2 * len(colours))[0]

        chunks = nodes.chunks()
        held = np.concatenate([*(self._run.map if len(chunks) > 1 else map)(sifts, chunks)])
        self.work += _CELL * nodes.boards.size * (2 + (stage.lower.radices > 1).sum() / 3)
        return nodes.some(held)


def _price(stage: Stage, expansion: Expansion) -> float:
    """The work of scoring one board's children."""
    lookups = len(expansion.powers) * (1 + len(stage.tables.entries))
    return float(_LOOKUP * lookups + _TERM * len(expansion.terms) * expansion.after.shape[2])


def _scored(stage: Stage, seen: Array, parents: Parents) -> kernels.ScoredChildren:
    size, counts = len(parents.numbers) * len(parents.names), np.zeros(SEEN + 1, np.int64)
    out = kernels.ScoredChildren(np.empty(size, np.uint16), np.empty(size, np.uint32), counts)
    kernels.score(parents, stage.tables, seen, out)
    return out
