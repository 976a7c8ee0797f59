"""A search that settles for a short word: a little of the optimal search, then the quick engine.

Unless the puzzle is small enough for any optimum to be cheap, the optimal engines are new for each
query and have a fixed allowance of work. So whether they finish, and with that the word, never
depends on threads, the cache or earlier queries.

Where any word within a length will do, the deep search's lower bound would be most of the cost: a
cube within 21 moves takes 0.01 s, and the bound 0.6 s. So a hasty search goes first, without it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from math import inf, log, sqrt
from operator import ne

from shortlex._engines.deep import DeepEngine
from shortlex._engines.interface import Engine, Known, Request
from shortlex._engines.plain import PlainEngine
from shortlex._engines.quick import rehearse
from shortlex._engines.swaps import SwapEngine
from shortlex._model.errors import InputError, LimitError, NoAnswerError, counted
from shortlex._model.given import undoing
from shortlex._model.moves import Word
from shortlex._model.query import Query
from shortlex._runtime.meanwhile import while_compiling
from shortlex._runtime.run import Progress, Run
from shortlex._solver.results import Answer
from shortlex._solver.search import Search

USUAL_WORK = 8.0  # seconds of one core
PROOF_SHARE = 0.08  # of the work, for the optimal search
_HASTY_SHARE = 0.4  # more, for a hasty search; with 0.2, one cube in 100 missed 21 moves
_GLANCE_WORDS = 6_000  # from either end; a cube's next layer would add a third to its time
MOST_PARTS = 4  # that the quick engine is tried on
TASK = "looking for a shorter word"
_FIRST_SHARE = 1 / 16  # of a time limit, for a round that tells how much work the rest holds


class QuickSearch(Search):
    """`optimal` are the planner's own engines, which also go on if the quick one finds no word."""

    def __init__(
        self, optimal: Sequence[Engine], quick: Engine, query: Query, run: Run, expected: int
    ) -> None:
        self._optimal, self._quick, space = optimal, quick, quick.space
        self._work = USUAL_WORK * (query.terms.effort or 1)
        self._best: Answer | None = None
        self._is_stuck = True  # no word is known, unless it is the scramble's
        self._given: dict[int, Word] = {}  # by the part that it answers
        with run.preparing():
            is_modest = space.is_modest
        if not is_modest:
            optimal, expected = self._provers(run), 1
        super().__init__(optimal, query, run, expected)

    def _provers(self, run: Run) -> list[Engine]:
        """No word is known while they work, and a bound gains little from more, so they lag."""
        space, work = self._quick.space, min(self._work, sqrt(self._work * USUAL_WORK))
        allowance = PROOF_SHARE * min(work, run.time_left())
        return [
            PlainEngine(space),
            SwapEngine(space, allowance),
            DeepEngine(space, None, allowance),
        ]

    def improvements(self) -> Iterator[Answer]:
        """Ever better answers, until the work is done or one is within `max_length`."""
        if (given := self._terms.given) is not None:
            if (number := self._answered_by(given)) is None:
                raise InputError("the word does not lead from the start to the target")
            self._given[number] = given
        # A scramble only bounds the answer. It may be very long, so no work goes into improving it.
        words, back = [*self._given.items()], undoing(self._puzzle, self._query.start)
        if back is not None and (number := self._answered_by(back)) is not None:
            words.append((number, back))
        for number, word in words:
            self._requests[number].has_word = True
            yield from self._offered(number, word)
        rehearsal = partial(rehearse, self._puzzle, self._requests[0].question)
        with (
            nullcontext() if self._quick.space.is_modest else while_compiling(rehearsal, self._run)
        ):
            answer = self._shortest()
        if answer and all(bound > len(answer) for bound, _ in self._given_up):
            yield answer
            return
        self._best = None  # so that a given word is offered again, with the bound now proved
        for number, word in [*words, *((n, w) for _, w, n in sorted(self._found))]:
            yield from self._offered(number, word)
        self._is_stuck = not (self._given or self._found)
        with self._bounded(), self._run.task(TASK):
            yield from self._improved()
            if self._best and len(self._best) > self._longest:
                raise LimitError(f"the shortest word found has {counted(len(self._best), 'move')}")
        if self._best is None:
            yield from self._last_resort()

    def _last_resort(self) -> Iterator[Answer]:
        self._run.note("the quick engine found no word, so the optimal search goes on")
        yield Search(self._optimal, self._query, self._run, 1).answer()

    def _answered_by(self, word: Word) -> int | None:
        """The number of the first part that a word answers."""
        return next((n for n, part in enumerate(self._parts) if self._end(part, word)), None)

    def _improved(self) -> Iterator[Answer]:
        """The quick engine's words, for the few parts whose start is most like their target."""

        def unlikeness(given_up: tuple[int, int]) -> tuple[bool, int]:
            start, target, *_ = self._parts[given_up[1]]
            return given_up[1] not in self._given, sum(map(ne, start, target))

        for work in self._rounds():
            chosen = sorted(self._given_up, key=unlikeness)[:MOST_PARTS]
            for bound, number in chosen:
                request, known = self._requests[number], Known(bound, self._given.get(number))
                request.work = (1 - PROOF_SHARE) * work / len(chosen)
                try:
                    advances = self._quick.search(request, known, self._run)
                    while not self._is_enough() and (advance := next(advances, None)):
                        self._is_stuck = False
                        yield from self._offered(number, advance.word or ())
                except NoAnswerError:
                    self._given_up.remove((bound, number))
                    if not (self._given_up or self._open or self._best):
                        raise
            if self._is_enough() or not self._given_up:
                return

    def _is_enough(self) -> bool:
        enough = self._least if self._longest == inf else self._longest
        return self._best is not None and len(self._best) <= enough

    def _rounds(self) -> Iterator[float]:
        """The work of each round: one that is fixed, or as many as a time limit holds."""
        run = self._run
        if self._terms.effort is not None or run.time_left() == inf:
            yield self._work
            while self._is_stuck and self._given_up and self._work < 64 * USUAL_WORK:
                self._work *= 4
                yield self._work
            return
        work = min(self._work, _FIRST_SHARE * run.time_left() * run.threads)
        while work < 10**9:
            before = run.time_left()
            yield work
            left = run.time_left()
            fitting = 0.85 * left * work / max(before - left, 1e-3)
            work = max(1.5 * work, fitting if fitting < 32 * work else 8 * work)

    def _offered(self, number: int, word: Word) -> Iterator[Answer]:
        """The word as an answer, if it is the best so far and within `max_length`."""
        if self._best is None or len(word) < len(self._best):
            self._best = self._replayed(self._parts[number], word, min(self._least, len(word)))
            self._run.status = Progress("work", TASK, detail=self._best.summary())
            if len(word) <= self._longest:
                yield self._best


class _Glance(PlainEngine):
    """The first layers of the plain search, which settle a cube of up to six moves."""

    def search(self, request: Request, known: Known, run: Run) -> Iterator[Known]:
        for advance in super().search(request, known, run):
            yield advance
            if log(self.puzzle.move_table.moves) * advance.lower_bound > 2 * log(_GLANCE_WORDS):
                return


class _HastySearch(QuickSearch):
    """One short round, with no deep search before it and nothing after it."""

    def _provers(self, run: Run) -> list[Engine]:
        return [_Glance(self._quick.space.twin)]  # deeper tables would change what it finds

    def _rounds(self) -> Iterator[float]:
        yield _HASTY_SHARE * self._work

    def _last_resort(self) -> Iterator[Answer]:
        return iter(())


def hasty_answer(quick: Engine, query: Query, run: Run) -> Answer | None:
    """A word within `max_length`, if one may well exist and a little work finds it."""
    space, longest = quick.space, query.terms.max_length
    with run.preparing():
        if longest is None or space.is_modest or longest < space.counting_bound:
            return None
    try:
        return next(_HastySearch((), quick, query, run, 1).improvements(), None)
    except LimitError:
        if not run.may_go_on():
            raise
        return None
