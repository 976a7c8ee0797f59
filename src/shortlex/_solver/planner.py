"""The engines of one puzzle, in the order in which they are asked.

All give the same word, so the order is one of cost alone. Nothing above them knows their insides.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from shortlex._engines.complete import CompleteEngine
from shortlex._engines.deep import DeepEngine
from shortlex._engines.interface import Bulk, Engine
from shortlex._engines.plain import PlainEngine
from shortlex._engines.swaps import SwapEngine
from shortlex._model.errors import InputError, LimitError, NoAnswerError
from shortlex._model.hints import Any
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query
from shortlex._runtime.run import Progress, Run
from shortlex._solver.results import Answer
from shortlex._solver.search import Search
from shortlex._tables.space import Space

ENGINES: tuple[type[Engine], ...] = (CompleteEngine, PlainEngine, SwapEngine, DeepEngine)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best word that a quick search had."""

    def __init__(self, best: Answer) -> None:
        super().__init__()
        self.best = best


class Planner:
    """The engines of one puzzle, and the resources that they may use."""

    def __init__(
        self,
        puzzle: Puzzle,
        threads: int | None = None,
        memory: int | None = None,
        progress: Callable[[Progress], None] | None = None,
        engines: Sequence[Engine] = (),
    ) -> None:
        self.puzzle, self.threads, self.memory, self.progress = puzzle, threads, memory, progress
        self.space = engines[0].space if engines else Space(puzzle)
        self._engines = engines or [engine(self.space) for engine in ENGINES]

    @cached_property
    def quick(self) -> Engine:
        """The engine for words without proof."""
        from shortlex._engines.quick import QuickEngine

        return QuickEngine(self.space)

    def run(self, timeout: float | None = None, questions: int = 1) -> Run:
        """The limits for one piece of work, with the clock started.

        A table that serves many questions may take the time allowed to all of them.
        """
        allowed = None if timeout is None else timeout * questions
        return Run(self.threads, self.memory, allowed, self.progress)

    def starting_from(self, start: Any) -> Planner:
        """That of the puzzle whose solved board is `start`, which may have labels of its own."""
        from shortlex._engines.census.start import starting_from

        return self if start is None else self.for_puzzle(starting_from(self.puzzle, start))

    def for_puzzle(self, puzzle: Puzzle) -> Planner:
        """A planner with the same resources for that puzzle: this one, if it is its own."""
        resources = self.threads, self.memory, self.progress
        return self if puzzle is self.puzzle else Planner(puzzle, *resources)

    def bulk(self, run: Run, expected: int, modes: Collection[int] | None = None) -> Bulk | None:
        """A compiled look-up for targets in these modes (by default all), where one pays."""
        modes = range(self.puzzle.move_table.modes) if modes is None else modes
        return next(filter(None, (each.bulk(modes, expected, run) for each in self._engines)), None)

    def answer(self, query: Query, run: Run, expected: int = 1) -> Answer:
        """The shortlex word, or the best quick one. `expected` like it are to come.

        Once a quick search has a word, a limit is no error, and Ctrl-C raises `Interrupted`.
        """
        if not query.terms.quick:
            return self.search(query, run, expected).answer()
        answers = until_stopped(self.improvements(query, run, expected))
        best = next(answers)
        try:
            for answer in answers:
                best = answer
        except KeyboardInterrupt:
            raise Interrupted(best) from None
        return best

    def search(self, query: Query, run: Run, expected: int = 1) -> Search:
        """The optimal search, for a caller that follows its lower bound."""
        return Search(self._engines, query, run, expected)

    def improvements(self, query: Query, run: Run, expected: int = 1) -> Iterator[Answer]:
        """Ever better words without proof. A limit ends them by raising."""
        from shortlex._solver.quick import QuickSearch, hasty_answer

        if query.terms.into and self.space.small is None:
            from shortlex._solver.into import QueryGoal

            if not (goal := QueryGoal(self.puzzle, query)).colourings(run):
                with suppress(NoAnswerError):  # the target is out of reach, but the goal may not be
                    yield from goal.cut_short(lambda plain: self.improvements(plain, run, expected))
                    return
        if answer := hasty_answer(self.quick, query, run):
            yield answer
        else:
            yield from QuickSearch(self._engines, self.quick, query, run, expected).improvements()

    def answers(self, query: Query, run: Run, limit: int | None = None) -> Iterator[Answer]:
        """Every shortest word in order, and with slack the longer ones; at most `limit`."""
        return islice(self._listing(query, run).answers(), limit)

    def count(self, query: Query, run: Run, limit: int | None = None) -> int:
        """How many words `answers` gives."""
        search = self._listing(query, run)
        if (number := search.count()) is None:
            return sum(1 for _ in islice(search.answers(), limit))
        return number if limit is None else min(number, limit)

    def _listing(self, query: Query, run: Run) -> Search:
        if query.terms.quick:
            raise InputError("a quick search gives one word, and can neither list nor count")
        if self.puzzle.definition.pairs and query.terms.slack is None:
            # A slack of 0 leaves out `D U`, which prints as the same pair as `U D`.
            query = query._replace(terms=query.terms._replace(slack=0))
        return self.search(query, run)


def until_stopped(improvements: Iterator[Answer]) -> Iterator[Answer]:
    """Once there is a word, a limit is no error."""
    yield next(improvements)
    with suppress(LimitError):
        yield from improvements
