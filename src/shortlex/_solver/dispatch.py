"""Many questions of one puzzle: in bulk where a table pays, and otherwise one by one.

A table serves only a goal that is one exact board. A search has the time of its own question, but
what the questions share (a table, the puzzle's group, compiled code) may take the time of them all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice, takewhile
from math import inf
from time import thread_time

from shortlex._engines.interface import Bulk
from shortlex._model.errors import LimitError, NoAnswerError, ShortlexError
from shortlex._model.moves import Word
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms
from shortlex._runtime.run import Run
from shortlex._solver.planner import Planner
from shortlex._solver.results import Answer
from shortlex._tables.lanes import LaneTable
from shortlex._tables.outcomes import NONE, UNKNOWN, UNREACHABLE
from shortlex._tables.small import SmallTable, relabelled

Outcome = Answer | int  # the answer, or UNREACHABLE, NONE or UNKNOWN
Ends = tuple[Board, Board]
Modes = frozenset[int] | None  # those of the targets; None is all

BULK_FROM = 32  # fewer questions than this are not worth a whole table
_MOMENT = 0.5  # seconds; a limit, which keeps Ctrl-C prompt. No word depends on it
_AHEAD = 16  # rows that a thread may be ahead, since a few take ten times as long as most


class Dispatcher:
    """`first_stop` tells why the first outcome that is UNKNOWN is so."""

    def __init__(
        self, planner: Planner, timeout: float | None = None, shared: Run | None = None
    ) -> None:
        """`timeout` is for each question, unless they all have one `shared` run."""
        self.planner, self.puzzle, self.timeout = planner, planner.puzzle, timeout
        self._run: Callable[[int], Run] = lambda count: shared or planner.run(timeout, count)
        self.overlaps = not shared and planner.threads != 1  # whether searches may overlap
        self.first_stop: LimitError | None = None
        self._most_expected = 1
        self._prepared = 0.0  # the seconds that searches have spent on what the questions share
        self._small: SmallTable | LaneTable | None = None
        self._small_from: float = BULK_FROM
        self._bulks: dict[Modes, Bulk | None] = {}
        self._bulk_from: dict[Modes, float] = {}

    def small_table(self, expected: int) -> SmallTable | LaneTable | None:
        """The complete table in plain Python, if the puzzle is that small and it pays."""
        if expected >= self._small_from:
            self._small_from = inf
            with suppress(LimitError):
                self._small = self.planner.space.one_table(self._run(expected))
        return self._small

    def bulk(self, expected: int, modes: Modes = None) -> Bulk | None:
        """The compiled look-up, if it pays. A refusal stands until twice as many are expected."""
        if not self._bulks.get(None) and expected >= self._bulk_from.get(modes, BULK_FROM):
            with suppress(LimitError):
                run = self._run(expected)
                self._bulks[modes] = self.planner.bulk(run, expected, modes)
            self._bulk_from[modes] = inf if self._bulks.get(modes) else 2 * expected
        return self._bulks.get(None) or self._bulks.get(modes)

    def tables_serve(self, terms: Terms) -> bool:
        """Whether a table's word is the search's. A quick word must not depend on the cache."""
        if self.puzzle.rules:  # a table in bulk takes every board to have a listed mode
            return False
        return terms.is_one_target and (not terms.quick or self.planner.space.is_modest)

    def outcomes(self, queries: Sequence[Query], expected: int) -> Iterator[Outcome]:
        """The outcome of each, as it is found. `expected` questions are to come, with these."""
        for done, found in enumerate(self.looked_up(queries, expected)):
            yield self.search(queries[done], expected - done) if found is None else found

    def looked_up(self, queries: Sequence[Query], expected: int) -> Iterator[Outcome | None]:
        """The outcome of each that a table or a moment's work answers, and None for the others."""
        if len(queries) > 1 and self.overlaps and all(map(self._is_hasty, queries)):
            yield from self._overlapping(queries)
            return
        possible = expected >= BULK_FROM or self._small or self._bulks
        exact = [self._exact_ends(query) if possible else None for query in queries]
        found = self._from_table([*filter(None, exact)], expected) if any(exact) else None
        for query, ends in zip(queries, exact, strict=True):
            if found is None or not ends:
                yield None
            elif isinstance(word := next(found), int):
                yield word
            elif query.terms.max_length is not None and len(word) > query.terms.max_length:
                yield NONE
            else:
                yield Answer(self.puzzle, query, word)

    def _is_hasty(self, query: Query) -> bool:
        terms, space = query.terms, self.planner.space
        return terms.quick and terms.max_length is not None and not (terms.into or space.is_modest)

    def _overlapping(self, queries: Sequence[Query]) -> Iterator[Answer | None]:
        """Hasty searches on all the threads, since each is too small to share out.

        They share the engines, so they take turns, except where one says that it can go `apart`.
        One that takes long is dropped, and none runs while the caller searches for it instead.
        """
        from threading import Lock

        from shortlex._solver.quick import hasty_answer

        planner, turn, done = self.planner, Lock(), 0
        moment = min(_MOMENT, self.timeout or inf)

        def hasty(query: Query) -> Answer | None:
            with turn, suppress(ShortlexError):
                run = Run(planner.threads, planner.memory, moment, clock=thread_time)
                run.turn = turn
                return hasty_answer(planner.quick, query, run)
            return None

        while done < len(queries):
            yield None  # the first, which prepares what they share; later, one that was dropped
            done += 1
            with closing(planner.run().map(hasty, islice(queries, done, None), _AHEAD)) as answers:
                for answer in takewhile(bool, answers):
                    done += 1
                    yield answer

    def search(self, query: Query, expected: int = 1) -> Outcome:
        """The outcome of one. Ctrl-C raises `Interrupted`, if a quick search has a word by then."""
        run = self._run(1)
        self._most_expected = max(self._most_expected, expected)
        run.spare = spare = (self.timeout or 0) * (self._most_expected - 1) - self._prepared
        try:
            return self.planner.answer(query, run, expected)
        except (NoAnswerError, LimitError) as error:
            return self._status(error)
        finally:
            self._prepared += spare - run.spare

    def listing(self, query: Query, limit: int | None) -> Iterator[Outcome]:
        """Each word that the query's slack allows; a status ends a list that is empty or cut."""
        try:
            yield from self.planner.answers(query, self._run(1), limit)
        except (NoAnswerError, LimitError) as error:
            yield self._status(error)

    def for_puzzle(self, puzzle: Puzzle) -> Dispatcher:
        """A dispatcher with the same limits for another puzzle."""
        other = Dispatcher(self.planner.for_puzzle(puzzle), self.timeout)
        other.first_stop, other.overlaps = self.first_stop, self.overlaps
        return other

    def _exact_ends(self, query: Query) -> Ends | None:
        """The start and the target, where the goal is one board."""
        target, *others = self.puzzle.goals if query.target is None else [query.target]
        one = not others and self.tables_serve(query.terms) and self.puzzle.pieces.is_exact(target)
        return (query.start, target) if one else None

    def _from_table(self, pairs: Sequence[Ends], expected: int) -> Iterator[Word | int] | None:
        if table := self.small_table(expected):
            words = table.words_to([relabelled(bytes(s), bytes(t)) for s, t in pairs])
            return (UNREACHABLE if word is None else tuple(map(ord, word)) for word in words)
        modes = frozenset(self.puzzle.pieces.mode_of(target) for _, target in pairs)
        if (bulk := self.bulk(expected, modes)) is None:
            return None
        import numpy as np

        starts, targets = (
            np.fromiter(chain.from_iterable(boards), np.uint8).reshape(len(pairs), -1)
            for boards in zip(*pairs, strict=True)
        )
        moves, lengths = bulk.look_up(starts, targets)
        rows = zip(moves.tolist(), lengths.tolist(), strict=True)
        return (length if length < 0 else tuple(row[:length]) for row, length in rows)

    def _status(self, error: NoAnswerError | LimitError) -> int:
        if isinstance(error, NoAnswerError):
            return UNREACHABLE if error.unreachable else NONE
        self.first_stop = self.first_stop or LimitError(str(error), error.lower_bound)
        return UNKNOWN
