"""IDA* (Korf, 1985), as a perimeter search (Dillenburg and Nelson, 1994).

An *iteration* searches depth first, and cuts a branch where the moves so far and the heuristic add
up to more than a *threshold*. The threshold starts at the start's own heuristic, and rises until an
iteration succeeds. Moves are tried in order, so the first word found is the shortlex one.

Where one more move only doubles the words, the iterations before the last cost as much as it does.
So the threshold rises by several moves at once, as in Sarkar and others' IDA*_CR (1991). The first
word found may then be too long, and the iteration goes on as branch and bound: after a word of 74
moves it looks for 73 or fewer. The first word of the least length is still the shortlex one.

An iteration stops at a ball round the target, which knows the rest of the way. For a cube 14 moves
from solved and a ball of radius 5, the last iteration is 9 moves deep. With a large ball this is
meet in the middle, and with the target alone it is Korf's algorithm. Between iterations, the
`Buyer` may enlarge the ball or the pattern databases.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from math import inf, log

import numpy as np

from shortlex._engines.deep.automaton import Kept
from shortlex._engines.deep.buying import Buyer, Effort
from shortlex._engines.deep.iteration import Hits, Iteration
from shortlex._engines.interface import Known
from shortlex._model.errors import counted
from shortlex._model.moves import Word
from shortlex._model.perm import is_odd
from shortlex._model.question import Question
from shortlex._runtime.memory import size_text
from shortlex._runtime.run import ADVICE, Run

TASK = "search"
# The most by which an iteration outgrows the last. On 150 boards of `magic:8` that is three moves,
# which take 0.82 of the nodes that one does; two take 0.87, and four 0.92.
_MOST_GROWTH = 9
_PATIENCE = 60  # seconds; a search that looks longer than this names the quick engine
_TELLING_SHARE = 0.05  # of an iteration, after which its progress tells its size


class IdaStar:
    """The search for one answer. With distinct pieces the target must be `0 1 ... n-1`."""

    def __init__(self, question: Question, buyer: Buyer, run: Run, highest: float) -> None:
        """The threshold skips no length past `highest`: with 0, each length has an iteration."""
        self._highest = highest
        self._question, self.buyer, self._tables, self._run = question, buyer, buyer.tables, run
        self._key = buyer.perimeter.packing.pack([question.start])
        # If every step is odd, then the start's parity is that of all its words.
        self._stride = 2 if question.distinct and self._tables.steps_are_odd else 1
        self._nodes = self._least = 0  # no word is shorter than that
        self._found, self._began = False, run.clock()

    def advances(self) -> Iterator[Known]:
        """Each lower bound as it is proved, and then the word."""
        self._least = self._heuristic()
        with self._run.task(TASK):
            while (word := self._word_in_ball()) is None:
                self._least = self._possible(self._least)
                yield Known(self._least)
                if self._bought_tables():
                    continue  # they may prove more, or hold the start
                threshold = self._least - self._stride + self._increment
                if word := self._best_word(threshold):
                    break
                if self._tables.allowance.left < 0:
                    return
                self._least = threshold + self._stride
        self._least, self._found = len(word), True
        self._report()
        yield Known.answer(word)

    @property
    def _increment(self) -> int:
        """From one threshold to the next. Even the shortest word must reach the last depth."""
        moves = log(_MOST_GROWTH, self.buyer.automata.growth + 1e-9)
        moves = min(moves, self.buyer.perimeter.radius + 1, self._highest - self._least + 1)
        return self._stride * max(1, int(moves) // self._stride)

    def _bought_tables(self) -> bool:
        """Let the buyer act. After new databases, the short iterations give it a new forecast."""
        self._advise(self._least, self._run.clock() - self._began)
        if not self.buyer.buy_databases():
            return self.buyer.buy_layer()
        self.buyer.forecast = Effort()
        first, last = self._possible(self._heuristic()), self._least - self._stride
        for shorter in reversed(range(last, first - 1, -self._increment)):
            self.buyer.buy_layer()
            self._best_word(shorter)
        return True

    def _heuristic(self) -> int:
        start, tables = self._question.start, self._tables
        with (lookups := tables.heuristics.lookups(start)).reading(self._run):
            return max(tables.gaps.count(start), lookups.bound(start))

    def _possible(self, length: int) -> int:
        """The first length from this one that a word from outside the ball can have."""
        length = max(length, self.buyer.perimeter.radius + 1)
        return length + (self._stride == 2 and length % 2 != is_odd(self._question.start))

    def _word_in_ball(self) -> Word | None:
        perimeter = self.buyer.perimeter
        return None if perimeter.distance(self._key) is None else next(perimeter.tails(self._key))

    def _best_word(self, threshold: int) -> Word | None:
        """The shortlex word, if it has at most so many moves."""
        iteration, best = self._iteration(threshold, "first"), None
        with closing(self._hits(iteration)) as found:
            for hits in found:
                for word in self._completed(hits, 1):
                    if len(word) <= iteration.threshold:
                        best, iteration.threshold = word, len(word) - self._stride
                    if iteration.threshold < self._least:
                        return best
        growth = self.buyer.automata.growth**self._increment
        self.buyer.forecast = self.buyer.forecast.scaled(growth)
        return best

    def _iteration(self, threshold: int, kind: Kept) -> Iteration:
        return Iteration(self._question, self._key, self.buyer, kind, threshold)

    def _hits(self, iteration: Iteration) -> Generator[Hits, None, None]:
        """Those of one iteration. What it cost is credited, and is the new forecast."""
        buyer, effort = self.buyer, Effort()
        try:
            for found in iteration.slices(self._run):
                detail = f"length {iteration.threshold}; none under {self._least}"
                effort, share = iteration.effort(), iteration.share_done()
                yield from found
                if effort.cost > self._tables.allowance.left:
                    return
                total = effort.nodes / share if share > _TELLING_SHARE else buyer.forecast.nodes
                done, total = self._nodes + effort.nodes, self._nodes + max(effort.nodes, total)
                self._run.work(TASK, int(done), int(total), "nodes", detail)
            buyer.forecast = effort
        finally:
            self._nodes += int(effort.nodes)
            buyer.credit(effort)

    def _completed(self, hits: Hits, each: int | None = None) -> Iterator[Word]:
        """The hits with their shortest ways through the ball: all of them, or so many for each."""
        for row, head in enumerate(hits.words.tolist()):
            for tail in islice(hits.perimeter.tails(hits.keys[row : row + 1]), each):
                yield (*head, *tail)

    def listing(self) -> IdaStar:
        """Itself, once it has come as far as the shortest words."""
        if not self._found:
            deque(self.advances(), maxlen=0)
        return self

    def words(self) -> Iterator[Word]:
        """Every shortest word, in order."""
        for hits, _ in self._all_hits(self._least):
            yield from self._completed(hits)

    def count(self) -> int:
        """How many shortest words there are."""
        found = self._all_hits(self._least)
        return sum(hits.perimeter.count(hits.keys, left, self._run) for hits, left in found)

    def longer_words(self, length: int) -> Iterator[Word]:
        """The words of any length whose short factors are shortlex, in order."""
        if (length - self._least) % self._stride:
            return
        buyer = self.buyer
        buyer.whole = True
        if not buyer.perimeter.listed:
            buyer.renew_perimeter()
        buyer.forecast = buyer.forecast.scaled(buyer.automata.growth if length > self._least else 1)
        buyer.buy_databases()
        while buyer.perimeter.radius + 1 < length and buyer.buy_layer():
            pass
        with self._run.task(TASK):
            for hits in self._hits(self._iteration(length, "longer")):
                yield from self._completed(hits)

    def _all_hits(self, length: int) -> Iterator[tuple[Hits, int]]:
        """The beginnings of all shortest words, in order, and the moves that each has left."""
        while self.buyer.perimeter.distance(self._key) is None:
            # A good heuristic may have led straight to the first word, but the ties remain.
            cost = max(self._tables.tuning.iteration, self.buyer.forecast.last_cost)
            if not self.buyer.buy_layer(self._ties(length) * cost):
                break
        else:
            yield Hits(np.zeros((1, 0), np.uint16), self._key, self.buyer.perimeter), length
            return
        with self._run.task(TASK):
            for hits in self._hits(self._iteration(length, "shortest")):
                yield hits, length - hits.words.shape[1]
        self._report()

    def _ties(self, length: int) -> float:
        """How many times as large an iteration is when it keeps the ties."""
        buyer, mode = self.buyer, self._question.mode_of(self._question.start)
        depth = length - buyer.perimeter.radius
        strict = buyer.automaton("first").word_counts(mode, depth)
        return buyer.automaton("shortest").word_counts(mode, depth)[-1] / max(1, strict[-1])

    def _advise(self, threshold: int, spent: float) -> None:
        """Name the quick engine if the next iteration, or that of a usual board, is far off.

        Tables grow too, so the work is taken to rise as the square root of the number of words.
        """
        space, seconds = self._tables.space, self.buyer.forecast.cost / 1e9 / self._run.threads
        seconds = max(seconds, spent / 4)  # each new table starts the forecast afresh
        if seconds > 1 and self._tables.allowance.left == inf:
            boards = space.reach.boards() or 2**1000
            words = max(0, log(boards) - threshold * log(self.buyer.automata.growth))
            if log(seconds) + words / 2 > log(_PATIENCE):
                slow = "the shortest word may take far more than a minute to find"
                space.say(self._run, f"{slow}; --quick gives a short one, without proof", ADVICE)

    def _report(self) -> None:
        ball, heuristics = self.buyer.perimeter.growing, self._tables.heuristics
        databases = counted(len(heuristics.databases), "pattern database")
        self._run.note(
            f"searched {counted(self._nodes, 'node')}, with a ball of {counted(ball.size, 'board')}"
            f" and {databases} ({size_text(heuristics.bytes + ball.bytes)} in all)"
        )
