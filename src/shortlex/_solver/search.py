"""One query's search: its parts side by side, each going down the list of engines.

The part with the lowest bound always takes the next step, so a far goal never delays a near one.
Only here are words replayed, is `max_length` applied, and does a limit's error get its bound.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from heapq import heappop, heapreplace, merge
from itertools import repeat
from math import factorial, inf

from shortlex._engines.interface import Engine, Known, Listing, Request
from shortlex._model import perm as perms
from shortlex._model.errors import LimitError, NoAnswerError, counted, none_within
from shortlex._model.hints import TypeVar
from shortlex._model.moves import Word
from shortlex._model.pieces import Board
from shortlex._model.query import Colourings, Part, Query, Terms, meets, parts_of
from shortlex._runtime.run import Run
from shortlex._solver.results import Answer
from shortlex._tables.replay import end_of

T = TypeVar("T")


class Search:
    """`expected` queries like it are to come, itself included."""

    def __init__(
        self,
        engines: Sequence[Engine],
        query: Query,
        run: Run,
        expected: int,
        goals: Colourings | None = None,
    ) -> None:
        self._engines, self._query, self._terms, self._run = engines, query, query.terms, run
        self._space, self._puzzle = engines[0].space, engines[0].puzzle
        if query.terms.into:
            from shortlex._solver.into import QueryGoal

            subgroup = QueryGoal(self._puzzle, query)
            goals = subgroup.colourings(run) or subgroup.nearest(run)
        self._parts = parts = parts_of(self._puzzle, query, goals)
        self._space.asked += len(parts)
        shared = query.terms, expected * len(parts), len(parts)
        self._requests = [Request(self._space, part, *shared) for part in parts]
        self._advances = [_advancing(engines, request, run) for request in self._requests]
        self._open = [(0, number) for number in range(len(parts))]  # a heap by lower bound
        self._found: list[tuple[int, Word, int]] = []  # length, shortlex word, part
        self._given_up: list[tuple[int, int]] = []  # as `_open`; no engine is left for them
        self._refusal: NoAnswerError | None = None
        is_done = any(each.question.is_met(each.question.start) for each in self._requests)
        self._least = 0 if is_done else 1  # the lower bound that is proved so far

    @property
    def lower_bound(self) -> int:
        """It is proved so far that no word is shorter."""
        return self._least

    def answer(self) -> Answer:
        """The shortlex word."""
        answer = self._shortest()
        if answer is None or self._given_up:
            raise RuntimeError("every engine declined the question")
        return answer

    def _shortest(self) -> Answer | None:
        """That of the parts that are not given up; None if only those can have one."""
        if self._least == 0:
            done = (each for each in self._requests if each.question.is_met(each.question.start))
            return self._replayed(next(done).part, ())
        with self._bounded():
            self._settle(self._longest, first=True)
        if self._found and min(self._found)[0] <= self._longest:
            _, word, number = min(self._found)
            return self._replayed(self._parts[number], word)
        if self._given_up:
            return None
        if self._refusal and not self._found and not self._open:
            raise self._refusal
        raise none_within(self._terms.max_length or 0)

    def answers(self) -> Iterator[Answer]:
        """Every shortest word or, with slack, every word that the rule admits, in order."""
        if not len(first := self.answer()):
            yield from self._back_to_goal() if self._terms.nonempty else [first]
            return
        longest = min(self._longest, len(first) + (self._terms.slack or 0))
        if longest > len(first):
            longest = min(longest, self._most_boards() - 1)  # no word meets a board twice
        with self._bounded():
            for length in range(len(first), int(longest) + 1):
                self._settle(length)
                yield from self._of_length(length)

    def _back_to_goal(self) -> Iterator[Answer]:
        """From a start that is a goal, the words of one move up to `slack` that end on a goal.

        No engine takes such a start, so each first move gets a search of its own.
        """
        terms, pieces, found = Terms(wrong=self._terms.wrong, slack=0), self._puzzle.pieces, False
        onward = [
            (number, move, Search(self._engines, Query(board, None, terms), self._run, 1, [goal]))
            for number, part in enumerate(self._parts)
            for goal in [(part.target, part.pooled)]
            for move, step in enumerate(self._puzzle.move_table.steps(pieces.mode_of(part.start)))
            if step and (board := perms.apply(part.start, step.perm))
        ]
        longest = int(min(self._longest, self._terms.slack or 0, self._most_boards()))
        with self._bounded():
            for length in range(longest):
                lists = [rest._after(move, length, number) for number, move, rest in onward]
                for answer in self._admitted(merge(*lists)):
                    found = True
                    yield answer
        if not found:
            raise NoAnswerError(f"no word of 1 to {longest:,} moves leads back to the goal", False)

    def _after(self, move: int, length: int, number: int) -> Iterator[tuple[Word, int]]:
        """This search's words of one length, each after that move and with that part's number."""
        if self._requests[0].question.is_met(self._requests[0].question.start):
            yield from [] if length else [((move,), number)]
        elif length:
            self._settle(length)
            yield from (((move, *answer.word), number) for answer in self._of_length(length))

    def count(self) -> int | None:
        """How many shortest words there are; None where it takes the list to tell."""
        if self._terms.slack is not None:
            return None
        if not (length := len(self.answer())):
            return 1
        near = [self._requests[number] for size, _, number in self._found if size == length]
        exact = all(self._puzzle.pieces.is_exact(request.part.target) for request in near)
        if len(near) > 1 and (
            self._terms.wrong or self._terms.free or self._terms.into or not exact
        ):
            return None  # one word may belong to several parts
        with self._bounded():
            return sum(self._listing(request, length).count() for request in near)

    def _most_boards(self) -> float:
        if not self._puzzle.move_table.has_one_mode:  # the chain covers only some modes
            return factorial(self._puzzle.cells)
        return self._space.small_size(self._query.start) or inf

    @property
    def _longest(self) -> float:
        return inf if self._terms.max_length is None else self._terms.max_length

    def _settle(self, length: float, first: bool = False) -> None:
        """Go on until each part has its word or none that short; if `first`, as any word found."""
        while self._open and self._open[0][0] <= length:
            bound, number = self._open[0]
            try:
                known = next(self._advances[number], None)
            except NoAnswerError as error:
                self._refusal = self._refusal or error.with_traceback(None)
                heappop(self._open)
                continue
            if known is None:
                self._given_up.append(heappop(self._open))
            elif known.final and known.word is not None:
                self._found.append((len(known.word), known.word, heappop(self._open)[1]))
                length = min(length, len(known.word)) if first else length
            else:
                heapreplace(self._open, (max(bound, known.lower_bound), number))
            bounds = [bound for bound, _ in self._open[:1] + self._given_up]
            bounds += [size for size, _, _ in self._found]
            self._least = max(1, min(bounds))

    def _ask(self, asking: Callable[[Engine], T | None]) -> T:
        for engine in self._engines:
            if (given := asking(engine)) is not None:
                return given
        raise RuntimeError("every engine declined to list the words")

    def _listing(self, request: Request, length: int) -> Listing:
        return self._ask(lambda engine: engine.words(request, length, self._run))

    def _of_length(self, length: int) -> Iterator[Answer]:
        def words(request: Request) -> Iterator[Word]:
            if self._terms.slack is None:
                return self._listing(request, length).words()
            return self._ask(lambda e: e.longer_words(request, length, self._run))

        near = [number for size, _, number in self._found if size <= length]
        return self._admitted(merge(*(zip(words(self._requests[n]), repeat(n)) for n in near)))

    def _admitted(self, words: Iterable[tuple[Word, int]]) -> Iterator[Answer]:
        """Of these words in order, each with its part's number, those that the list holds."""
        actions = {moves[0].action for moves in self._terms.free if len(moves) == 1}
        free = {at for at, move in enumerate(self._puzzle.in_play) if move.action in actions}
        previous = None  # a free move at either end is always padding, which spares a replay
        for word, number in words:
            self._run.check()
            if word != previous and free.isdisjoint((word[0], word[-1])):
                answer = self._replayed(self._parts[number], word, self._least)
                if self._terms.slack is None or self._is_direct(self._parts[number], word):
                    previous = word
                    yield answer

    def _is_direct(self, part: Part, word: Word) -> bool:
        """Whether it meets no board twice, no goal before its end, and no run that is not shortlex.

        The boards that free moves make of the start count as met.
        """
        from shortlex._tables.paths import shortlex_runs

        pieces, wrong, runs = self._puzzle.pieces, self._terms.wrong, shortlex_runs(self._puzzle)
        trail = self._puzzle.trail(part.start, word)
        between = trail[1:-1]
        starts, targets = {p.start for p in self._parts}, {p.target for p in self._parts}
        goals = {(p.target, wrong, p.pooled) for p in self._parts}
        loose = [goal for goal in goals if any(goal[1:]) or not pieces.is_exact(goal[0])]
        return (
            len(set(between)) == len(between)
            and (starts | targets).isdisjoint(between)
            and not any(meets(pieces, board, *one) for board in between for one in loose)
            and runs.are_shortlex(word, [pieces.mode_of(board) for board in trail])
        )

    def _replayed(self, part: Part, word: Word, lower_bound: int | None = None) -> Answer:
        if (end := self._end(part, word)) is None:
            raise RuntimeError(
                f"a search returned {self._puzzle.spell(word)!r}, which is no answer"
            )
        return Answer(self._puzzle, self._query, word, part, end, lower_bound)

    def _end(self, part: Part, word: Word) -> Board | None:
        """Where a word leads, if every move is legal and that board meets the part's target."""
        end = end_of(self._puzzle, part.start, word)
        goal = part.target, self._terms.wrong, part.pooled
        return end if end and meets(self._puzzle.pieces, end, *goal) else None

    @contextmanager
    def _bounded(self) -> Iterator[None]:
        try:
            yield
        except LimitError as error:
            proved = f"any answer has at least {counted(self._least, 'move')}"
            raise LimitError(f"{error}; {proved}", self._least) from None


def _advancing(engines: Sequence[Engine], request: Request, run: Run) -> Iterator[Known]:
    """What each engine in turn makes known."""
    known = Known(1)
    for engine in engines:
        for advance in engine.search(request, known, run):
            known = advance._replace(lower_bound=max(known.lower_bound, advance.lower_bound))
            yield known
