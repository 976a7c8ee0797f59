"""The ball round the target: the iteration stops at its surface, and its distances give the rest.

Where the goal boards are too many to list, there is no such ball at first. The search then runs to
the full length and tests the cells that accept one colour only, while a *forward* ball grows from
the start instead. The nearest goal boards that that ball finds become the seeds.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from shortlex._engines.deep.depth_first import Template
from shortlex._engines.deep.goal_boards import arrangements, reachable
from shortlex._model.errors import NoAnswerError
from shortlex._model.moves import Word
from shortlex._model.question import Question
from shortlex._runtime.run import Run
from shortlex._tables.packed.ball import Ball, successors
from shortlex._tables.packed.keys import HashTable
from shortlex._tables.packed.packing import Keys, PackedMoves, Packing
from shortlex._tables.space import Space

TASK = "ball round the target"
COUNTED_STEPS = 2**16  # at a time, so that Ctrl-C is heard
_NO_TEMPLATE = Template(np.zeros(0, np.uint64), np.zeros(0, np.uint64), 0)


def packing_for(question: Question) -> Packing:
    """A packing with room for the question's colours."""
    colours = frozenset(question.start).union(*set(question.goal))
    return Packing.of(len(question.start), max(colours) + 1)


class Perimeter:
    """The boards near the goal of a question. If it is `reusable`, any start may use it."""

    def __init__(self, space: Space, question: Question, run: Run, whole: bool = False) -> None:
        """With `whole`, it never settles for the nearest goal boards."""
        self._question, self._whole = question, whole
        self.packing = packing = packing_for(question)
        self.packed = PackedMoves.of(space.puzzle.move_table, packing, question.mode_of, run)
        self._backward = PackedMoves.of(
            space.puzzle.move_table.inverted, packing, question.mode_of, run
        )
        self._forward: Ball | None = None
        self.template, boards, fewer = _NO_TEMPLATE, arrangements(question), None
        if (boards is None or question.wrong) and question.blank is None and space.reach.chain:
            fewer = reachable(question, space.reach.chain)
        self.reusable, self.listed = fewer is None and boards is not None, True
        if (boards := boards if fewer is None else fewer) is not None:
            if not len(boards):
                raise NoAnswerError("unreachable: no arrangement of the pieces matches the target")
            self._ball = Ball(self._backward, packing.pack(boards))
            return
        key, cells = packing.pack(
            [[*map(min, question.goal)], [len(c) == 1 for c in question.goal]]
        )
        self.template, self.listed = Template(key, cells, question.wrong), False
        self._ball = Ball(self._backward, key[None])
        self._forward = Ball(self.packed, packing.pack([question.start]))

    @property
    def table(self) -> HashTable:
        """What the iteration looks its last boards up in."""
        return self._ball.table

    @property
    def radius(self) -> int:
        """How many of a word's moves the iteration can leave to the ball."""
        return self._ball.radius

    @property
    def growing(self) -> Ball:
        """The ball that `grow` adds to."""
        return self._forward or self._ball

    def distance(self, key: Keys) -> int | None:
        """The distance from a board to the goal, if it lies within the radius."""
        distance = -1 if self._forward else int(self._ball.distances(key)[0])
        if distance < 0 and self.growing.complete:
            side = "be reached from the start" if self._forward else "reach the target"
            raise NoAnswerError(f"unreachable: only {self.growing.size:,} boards can {side}")
        return distance if 0 <= distance <= self.radius else None

    def grow(self, run: Run) -> bool:
        """Add a layer, if there is one, and room for it."""
        if self.growing.complete or (self._whole and self._forward):
            return False
        try:
            if self.growing.grow(run, TASK):
                return False
        finally:
            run.done(TASK)
        if self._forward:
            self._seed_from(self._forward, run)
        return True

    def tails(self, key: Keys) -> Iterator[Word]:
        """The shortest words to the goal from a board that an iteration ended on, in order."""
        if self._forward and not len(self._met(key)):
            return
        distance = self.distance(key) or 0
        pending: list[tuple[Word, Keys]] = [((), key)]
        while pending:
            word, key = pending.pop()
            if len(word) == distance:
                yield word
                continue
            children, nearer = self._nearer(key, distance - len(word))
            pending += [((*word, move), children[move : move + 1]) for move in nearer[::-1]]

    def count(self, keys: Keys, distance: int, run: Run) -> int:
        """How many shortest words lead to the goal from these boards, all at this distance."""
        keys = self._met(keys) if self._forward else keys
        ways, moves = [1] * len(keys), self.packed.after.shape[1]
        span = max(1, COUNTED_STEPS // moves // keys.shape[1])
        for left in range(distance, 0, -1):
            reached: Counter[bytes] = Counter()
            for first in range(0, len(keys), span):
                run.check()
                children, nearer = self._nearer(keys[first : first + span], left)
                for row in nearer:
                    reached[children[row].tobytes()] += ways[first + row // moves]
            keys = np.frombuffer(bytearray().join(reached), np.uint64).reshape(-1, keys.shape[1])
            ways = list(reached.values())
        return sum(ways)

    def _nearer(self, keys: Keys, distance: int) -> tuple[Keys, list[int]]:
        """The successors of boards at this distance, and the rows of those that are nearer."""
        children, legal = successors(self.packed, keys)
        nearer = legal & (self._ball.distances(children) == distance - 1)
        return children, np.flatnonzero(nearer).tolist()

    def _met(self, keys: Keys) -> Keys:
        """Those of the keys that are goal boards."""
        differs = keys ^ self.template.key
        for _ in range(self.packing.bits - 1):
            differs |= differs >> np.uint64(1)
        keys = keys[np.bitwise_count(differs & self.template.cells).sum(1) <= self.template.wrong]
        met: Keys = keys[np.fromiter(map(self._question.is_met, self.packing.unpack(keys)), bool)]
        return met

    def _seed_from(self, forward: Ball, run: Run) -> None:
        """If that ball has just reached goal boards, grow the ball round those from now on."""
        found = []
        for keys in forward.layer(forward.radius):
            run.check()
            found.append(self._met(keys))
        if len(seeds := np.concatenate(found)):
            self._forward, self.template = None, _NO_TEMPLATE
            self._ball = Ball(self._backward, seeds)
