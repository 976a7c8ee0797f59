"""One iteration: every word of one length that ends on the target, as far as the ball's surface.

The threads work in short slices. A word is handed on only once every earlier subtree is done, so
the words come in order whatever the number of threads.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._engines.deep.automaton import Kept
from shortlex._engines.deep.buying import Buyer, Effort
from shortlex._engines.deep.depth_first import DEPTH, HITS, SUBTREE, Bounds, Shared, Stack, expand
from shortlex._engines.deep.perimeter import Perimeter
from shortlex._model.question import Question
from shortlex._runtime.run import Run
from shortlex._tables.bounds.coordinates import aligned_vectors
from shortlex._tables.bounds.lookups import Batch
from shortlex._tables.packed.packing import FREE_BYTES, Keys

BATCH = 512  # nodes a depth: many more than a core can have look-ups in flight
SUBTREES = 500  # for each thread, at least, so that the threads end together; an estimate
MANY_HITS = 4096  # that a thread holds before they are handed on; a limit


class Hits(NamedTuple):
    """Words that reach the ball's surface in one subtree, in order, and the boards there."""

    words: NDArray[np.uint16]
    keys: Keys
    perimeter: Perimeter  # the ball's; another question may give it up while words are listed


class Iteration:
    """The tree of the words of one `kind` from a question's start, which has this key.

    Its `threshold` may be lowered between slices, by no more than the ball's radius.
    """

    def __init__(
        self, question: Question, key: Keys, buyer: Buyer, kind: Kept, threshold: int
    ) -> None:
        tables, start, self.threshold = buyer.tables, question.start, threshold
        self._automaton, self._kind, self._forecast = buyer.automaton(kind), kind, buyer.forecast
        self._perimeter, self._tuning = buyer.perimeter, tables.tuning
        self._lookups = tables.heuristics.lookups(start)  # which keeps their tables alive
        arrays, self._board, self._coordinates = self._lookups.for_kernel(start)
        self._bounds, self._gaps = Bounds(tables.gaps, arrays), tables.gaps.count(start)
        self._key, self._mode = key, question.mode_of(start)
        self._stacks: list[Stack] = []
        self._subtrees = 1.0
        self._surface = 0  # the depth at which the ball begins

    def effort(self) -> Effort:
        """What it has cost so far."""
        nodes = np.sum([stack.nodes for stack in self._stacks], axis=0)
        lookups = np.sum([stack.lookups for stack in self._stacks], axis=0)
        node = self._tuning.node * self._perimeter.packed.effort
        costs = nodes * node + lookups * self._tuning.lookup
        return Effort(float(nodes.sum()), float(costs.sum()), float(costs[self._surface]))

    def share_done(self) -> float:
        """A low guess at the share of the tree that is behind it."""
        return max(0, min(int(stack.status[SUBTREE]) for stack in self._stacks)) / self._subtrees

    def slices(self, run: Run) -> Iterator[list[Hits]]:
        """After each slice of work, the hits that no later one can come before.

        A longer word need not get nearer at every move, so it is followed through the ball too.
        """
        packed, ball = self._perimeter.packed, self._perimeter.table
        length = self.threshold
        self._surface = max(1, length - self._perimeter.radius)
        shared = self._shared(length, length if self._kind == "longer" else self._surface, run)
        most_hits = 1 if self._kind == "first" else MANY_HITS
        threads = run.threads if shared.split else 1
        self._stacks = [self._stack(shared, most_hits, run) for _ in range(threads)]
        nodes = max(1, int(self._tuning.slice_nodes / packed.effort))

        def work(stack: Stack) -> None:
            expand(shared, self._automaton, packed, self._bounds, ball, stack, nodes)

        while busy := [stack for stack in self._stacks if stack.status[DEPTH] >= 0]:
            shared = shared._replace(length=self.threshold, waiting=np.zeros(1, np.int64))
            ready = [stack for stack in busy if stack.status[HITS] < most_hits]
            with self._lookups.reading(run):
                list((run.map if len(ready) > 1 else map)(work, ready))
            yield self._release()

    def _shared(self, length: int, last: int, run: Run) -> Shared:
        radius, split = self._perimeter.radius, 0
        if self._forecast.nodes >= self._tuning.shared_nodes:
            deepest = self._surface - 1
            counts = self._automaton.word_counts(self._mode, deepest, SUBTREES * run.threads)
            split, self._subtrees = len(counts) - 1, max(1, counts[-1])
        template, (counter, waiting) = self._perimeter.template, np.zeros((2, 1), np.int64)
        return Shared(length, length, last, radius, split, template, counter, waiting)

    def _stack(self, shared: Shared, most_hits: int, run: Run) -> Stack:
        """A stack that holds the root."""
        limbs, cells, coordinates = self._key.shape[1], len(self._board), len(self._coordinates)
        depths, moves = shared.last + 1, self._automaton.after.shape[1]
        width = max(moves, min(BATCH, FREE_BYTES // 64 // limbs))
        rows, hits = depths * width, most_hits - 1 + width
        size = rows * (27 + cells + 8 * coordinates + 8 * limbs) + hits * (
            8 + 2 * depths + 8 * limbs
        )
        if size > 4 * FREE_BYTES:
            run.need(size, f"the search at length {shared.length}")
        stack = Stack(
            width=width,
            parent=np.empty(rows, np.uint32),
            step=np.empty(rows, np.uint32),
            state=np.empty(rows, np.uint32),
            gaps=np.empty(rows, np.int16),
            boards=np.empty((rows, cells), np.uint8),
            batch=Batch(
                aligned_vectors(rows, coordinates), np.empty(rows, int), *np.empty((2, width), int)
            ),
            keys=np.empty((rows, limbs), np.uint64),
            has_key=np.empty(rows, np.bool_),
            path=np.empty(depths, np.uint32),
            alive=np.empty(rows, np.uint32),
            cursor=np.zeros(depths, np.int64),
            end=np.ones(depths, np.int64),
            nodes=np.zeros(depths, np.int64),
            lookups=np.zeros(depths, np.int64),
            status=np.array([0, 0, -1, 0], np.int64),
            hit_subtrees=np.empty(hits, np.int64),
            hit_words=np.empty((hits, depths - 1), np.uint16),
            hit_keys=np.empty((hits, limbs), np.uint64),
        )
        stack.keys[:1], stack.state[0], stack.gaps[0] = self._key, self._mode, self._gaps
        stack.boards[0], stack.batch.coordinates[0] = self._board, self._coordinates
        stack.alive[0], stack.has_key[0], stack.batch.not_first[0] = 0, True, 0
        return stack

    def _release(self) -> list[Hits]:
        """Take from the stacks the hits up to the first subtree that is still being searched."""
        busy = [stack.status[SUBTREE] for stack in self._stacks if stack.status[DEPTH] >= 0]
        safe, released = min(busy, default=inf), {}
        for stack in self._stacks:
            if held := int(stack.status[HITS]):
                subtrees, firsts = np.unique(stack.hit_subtrees[:held], return_index=True)
                taken = 0
                for subtree, end in zip(subtrees, [*firsts[1:], held], strict=True):
                    if subtree <= safe:
                        words, keys = stack.hit_words[taken:end], stack.hit_keys[taken:end]
                        released[subtree] = Hits(words.copy(), keys.copy(), self._perimeter)
                        taken = end
                for array in (stack.hit_subtrees, stack.hit_words, stack.hit_keys):
                    array[: held - taken] = array[taken:held]
                stack.status[HITS] = held - taken
        return [released[subtree] for subtree in sorted(released)]
