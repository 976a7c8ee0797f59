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
from functools import partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np

from shortlex._engines.quick.stages import kernels
from shortlex._engines.quick.stages.kernels import DEPTHS, SEEN, Expansion, Parents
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
    """Boards, with the score of each. In the search they are numbered from `first` on."""

    boards: Places
    scores: Array
    first: int

    def chunks(self) -> list[_Nodes]:
        count, size = -(-len(self.scores) // _CHUNK), len(self.scores)
        spans = [slice(size * at // count, size * (at + 1) // count) for at in range(count)]
        return [_Nodes(self.boards[one], self.scores[one], self.first + one.start) for one in spans]


_Arrivals = dict[int, tuple[Places, Array]]  # by the length of their words: boards, and numbers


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
        arrivals = {0: (starts, np.arange(len(starts)))}
        each = 8 * (sum(stage.layers for stage in stages) + cells) + 500  # about the bytes a board
        widest, share = min(_WIDEST, int(self._run.room() / each)), 0.0
        if widest < _NARROWEST:
            self._run.need(int(each * _NARROWEST), "the beam of the stages")
        spans = [stage.layers * (_LAST_WIDE if stage.is_last else 1) for stage in stages]
        for at, stage in enumerate(stages):
            share = max(share, (work - self.work) / sum(spans[at:]))
            price = sum(_price(stage, one) for one in stage.expansions[1:]) + _CELL * cells
            width = max(_NARROWEST, min(int(share / price), widest))
            end, entrants = min(arrivals) + int(_STALLED * stage.layers), arrivals
            while not (arrivals := self._cross(stage, entrants, width, min(end, bound))):
                if bound <= end or self.work > patience or (width := _WIDER * width) > widest:
                    return None
        node, path = int(arrivals[min(arrivals)][1][0]), []
        for first, parents, names in reversed(self._history):
            if node >= first:
                path.append(int(names[node - first]))
                node = int(parents[node - first])
        return node, path[::-1]

    def _cross(self, stage: Stage, entrants: _Arrivals, width: int, end: int) -> _Arrivals:
        """The boards that reach the lower subgroup."""
        seen = np.zeros(_REMEMBERED * width + 2**12, np.uint32)
        due: dict[int, list[Parents]] = defaultdict(list)  # by the length of their children
        arrivals: _Arrivals = {}
        as_it_is, *expansions = stage.expansions
        names = [stage.powers[stage.costs == one.cost] for one in expansions]
        length, wanted = min(entrants), 1 if stage.is_last else width // 2
        while length < end and wanted > 0:
            if length in entrants:
                boards = stage.parities.widened(entrants[length][0])
                for name in (AS_IT_IS, INVERTED)[: 1 + self._invertible]:
                    for some in self._entering(boards, entrants[length][1], name):
                        due[length].append(Parents(*some, as_it_is, np.array([AS_IT_IS])))
            if due[length]:
                going, has_zeros = self._layer(stage, due.pop(length), width, seen)
                parents, size = going.chunks(), len(going.scores)
                if size < _SPARSE * width:  # it may be running out of new keys
                    seen.fill(0)
                    if self._invertible and not stage.is_last:
                        numbers = going.first + np.arange(size)
                        parents += self._entering(going.boards, numbers, INVERTED)
                for one, own in zip(expansions, names, strict=True):
                    due[length + one.cost] += (Parents(*some, one, own) for some in parents)
                if has_zeros and len((arrived := self._inside(stage, going))[0]):
                    arrivals[length] = arrived
                    wanted, end = wanted - len(arrived[0]), min(end, length + _SLACK)
            length += 1
        return arrivals

    def _entering(self, boards: Places, numbers: Array, name: int) -> list[_Nodes]:
        """The boards as they are or inverted, as new nodes with no score yet."""
        first = self._numbered(numbers, np.full(len(boards), name, np.int16))
        boards = inverses(boards) if name == INVERTED else boards
        return _Nodes(boards, np.full(len(boards), SEEN, np.uint16), first).chunks()

    def _numbered(self, parents: Array, names: Array) -> int:
        """The first number of new nodes, to which these parents lead by powers of these names."""
        self._history.append((self._nodes, parents, names))
        self._nodes += len(names)
        return self._nodes - len(names)

    def _layer(
        self, stage: Stage, due: list[Parents], width: int, seen: Array
    ) -> tuple[_Nodes, bool]:
        """The best new children, and whether any has the score 0.

        Once the last stage has met its perimeter the rest is known, and only the nearest go on.
        NumPy hardly works here, since each of its calls would hand the GIL to another row's thread.
        """
        is_wide, scored = sum(len(parents.scores) for parents in due) > _CHUNK, []
        score = partial(kernels.score, stage.tables, seen)
        for one in (self._run.map if is_wide else map)(score, due):
            scored.append(one)
            self._run.check()
        counts = reduce(add, (counts for _, _, counts, _ in scored))
        width = _NARROWEST // 8 if stage.is_last and counts[:DEPTHS].any() else width
        room = min(width, sum(len(totals) for totals, *_ in scored))
        kept = kernels.KeptChildren(
            boards=np.empty((room, stage.parities.cells), np.uint8),
            scores=np.empty(room, np.uint16),
            parents=np.empty(room, np.int32),
            names=np.empty(room, np.int16),
            state=np.zeros(3, np.int64),
        )
        for parents, (totals, keys, _, far) in zip(due, scored, strict=True):
            kernels.keep(parents, totals, keys, counts, seen, kept)
            self.work += far * _price(stage, parents.expansion)
            self.work += (len(parents.scores) - far) * len(parents.names) * 2 * _LOOKUP
        self.work += _LAYER + _CELL * kept.boards.size
        size, _, zeros = kept.state.tolist()
        first = self._numbered(kept.parents[:size], kept.names[:size])
        return _Nodes(kept.boards[:size], kept.scores[:size], first), zeros > 0

    def _inside(self, stage: Stage, nodes: _Nodes) -> tuple[Places, Array]:
        """Those of score 0 that sift through the lower subgroup's chain, which sees hidden bits."""
        chain, colours = stage.lower.transversals, self._colours
        which = np.flatnonzero(nodes.scores == 0)
        boards = nodes.boards[which, : len(colours)]

        def sifts(at: int) -> Array:
            coloured = colours.take(inverses(boards[at : at + _CHUNK]))
            return lift(chain, coloured, colours, 2 * len(colours))[0]

        starts = range(0, len(boards), _CHUNK)
        held = np.concatenate([*(self._run.map if len(starts) > 1 else map)(sifts, starts)])
        self.work += _CELL * boards.size * (2 + (stage.lower.radices > 1).sum() / 3)
        return boards[held], nodes.first + which[held]


def _price(stage: Stage, expansion: Expansion) -> float:
    """The work of scoring one board's children."""
    lookups = len(expansion.powers) * (1 + len(stage.tables.entries))
    return float(_LOOKUP * lookups + _TERM * len(expansion.terms) * expansion.after.shape[2])
