"""The solver: one object that answers questions about one puzzle and keeps its tables."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain
from numbers import Real
from operator import index
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from shortlex._load import load
from shortlex._model.errors import InputError, quoted
from shortlex._model.given import with_given
from shortlex._model.masks import step_terms
from shortlex._model.puzzle import Puzzle, word_text
from shortlex._model.query import Query, Terms, free_words
from shortlex._runtime.memory import parse_size
from shortlex._runtime.run import Progress, Run
from shortlex._solver.planner import Planner, until_stopped
from shortlex._solver.results import Answer
from shortlex._tables.outcomes import Census

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from shortlex._engines.census.graph import Graph
    from shortlex._solver.many import Answers


class TermOptions(TypedDict, total=False):
    """What a word must meet, beside leading from the start to the target."""

    timeout: float | None  # the seconds that the search may take
    max_length: int | None
    alternatives: Iterable[Any]  # targets that do as well
    wrong: int  # so many cells may differ from the target
    any_rotation: bool
    free: str | Sequence[str] | None  # moves that cost nothing before and after the word
    mask: str | None  # the pieces that matter
    into: str | Sequence[str] | None  # any board will do that these moves solve


class QuickOptions(TermOptions, total=False):
    """And whether a short word will do."""

    quick: bool
    effort: float | None  # times the usual work


class ListOptions(TermOptions, total=False):
    """And which words a list holds."""

    slack: int | None  # they may be so much longer than the shortest
    limit: int | None  # the list ends after so many


class GraphOptions(TypedDict, total=False):
    """Where the arrays begin, which may be a board with labels of its own, and where they stop."""

    start: Any
    max_length: int | None
    timeout: float | None


class Solver:
    """Answers questions about one puzzle, and keeps its tables between them.

    `threads` defaults to the usable cores, and `memory` (bytes, or text such as "4G") to three
    quarters of what is available. Neither changes an answer. A solver serves one thread at a time.

    A board is text, a sequence of labels or a dict of sets; left out, it is the solved board.
    `max_length` bounds the word, and `timeout` the seconds.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if not isinstance(puzzle, Puzzle):
            raise InputError(f"{quoted(puzzle)} is not a Puzzle; shortlex.load gives one by name")
        self.puzzle = puzzle
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {quoted(progress)}")
        cap = None if memory is None else parse_size(memory)
        self._planner = Planner(puzzle, _whole_number(threads, "threads", least=1), cap, progress)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same puzzle and resources, and builds or opens tables of its own."""
        old = self._planner
        copy = partial(Solver, threads=old.threads, memory=old.memory, progress=old.progress)
        return copy, (self.puzzle,)

    def solve(
        self, target: Any = None, *, start: Any = None, **terms: Unpack[QuickOptions]
    ) -> Answer:
        """The shortest word from `start` to `target`, and the first in move order among those.

        With `quick`, a short word without proof.
        """
        planner, query = self._asked(start, target, terms)
        return planner.answer(query, self._run(terms.get("timeout")))

    def improve(
        self,
        target: Any = None,
        *,
        start: Any = None,
        word: str | Iterable[str] | Answer | None = None,
        **terms: Unpack[QuickOptions],
    ) -> Iterator[Answer]:
        """Ever better answers without proof, from `word` on if one is given.

        That word's own end is the target, where none is given.
        """
        planner, query = self._asked(start, target, {**terms, "quick": True})
        query = query if word is None else with_given(planner.puzzle, query, word_text(word))
        return until_stopped(planner.improvements(query, self._run(terms.get("timeout"))))

    def solve_all(
        self, target: Any = None, *, start: Any = None, **terms: Unpack[ListOptions]
    ) -> Iterator[Answer]:
        """Every shortest word in order, as it is found; with `slack`, longer ones too."""
        planner, query = self._asked(start, target, terms, ListOptions)
        return planner.answers(query, self._run(terms.get("timeout")), _limit(terms.get("limit")))

    def count(self, target: Any = None, *, start: Any = None, **terms: Unpack[ListOptions]) -> int:
        """How many words `solve_all` gives."""
        planner, query = self._asked(start, target, terms, ListOptions)
        return planner.count(query, self._run(terms.get("timeout")), _limit(terms.get("limit")))

    def solve_many(
        self, targets: Any = None, *, starts: Any = None, **terms: Unpack[QuickOptions]
    ) -> Answers:
        """The answer to each row of lists or NumPy arrays; None for a row that has no word."""
        from shortlex._solver.dispatch import Dispatcher
        from shortlex._solver.many import solve_levels, solve_many

        timeout = _seconds(terms.get("timeout"))
        if self.puzzle.blocks and starts is not None:
            return solve_levels(partial(self._asked, given=terms), starts, targets, timeout)
        dispatcher = Dispatcher(self._planner, timeout)
        return solve_many(dispatcher, starts, targets, _terms(self.puzzle, terms, QuickOptions))

    def census(
        self,
        *,
        start: Any = None,
        any_rotation: bool = False,
        mask: str | None = None,
        into: str | Sequence[str] | None = None,
        max_length: int | None = None,
        farthest: int | None = 20,
        timeout: float | None = None,
        work_dir: str | PathLike[str] | None = None,
        client: Any = None,
        device: str = "cpu",
    ) -> Census:
        """The number of boards at each distance from `start`, and some of the farthest boards.

        `farthest=None` lists them all.
        `start` may have labels of its own. With `any_rotation`, boards that differ by a rotation
        count once, and every rotation of `start` is at distance 0. With `mask` only those pieces
        tell boards apart, and with `into` it counts the cosets of those moves' subgroup.
        With `work_dir` the boards are kept on disk there, and the same call resumes. With a Dask
        `client` as well, its workers share the work. `device="gpu"` counts on a graphics card.
        """
        from shortlex._engines.census import CensusTerms, take_census

        planner, run, max_length = self._around(start=start, timeout=timeout, max_length=max_length)
        most = sys.maxsize if farthest is None else _limit(farthest, "farthest") or 0
        step = step_terms(self.puzzle, mask, into)
        terms = CensusTerms(max_length, most, any_rotation, step, work_dir, client, device)
        return take_census(planner.space, run, terms)

    def layers(self, **limits: Unpack[GraphOptions]) -> Iterator[NDArray[Any]]:
        """The boards at each distance from `start`: an array for each, one board a row."""
        from shortlex._engines.census.graph import colour_layers
        from shortlex._model.board_arrays import as_rows

        planner, run, max_length = self._around(**limits)
        layers = colour_layers(planner.space, run, max_length)
        first = next(layers)  # so that what cannot fit is refused here, and not in the loop
        return map(partial(as_rows, planner.puzzle.pieces), chain([first], layers))

    def distances(self, boards: Any, **limits: Unpack[GraphOptions]) -> NDArray[Any]:
        """The distance from `start` to each board; -1 where no word is within `max_length`."""
        from shortlex._solver.many import distances

        return distances(boards, *self._around(**limits))

    def graph(self, **limits: Unpack[GraphOptions]) -> Graph:
        """The boards of `layers` in one array, with their distances and the moves between them."""
        from shortlex._engines.census.graph import graph_of
        from shortlex._model.board_arrays import as_rows

        planner, run, max_length = self._around(**limits)
        graph = graph_of(planner.space, run, max_length)
        return graph._replace(boards=as_rows(planner.puzzle.pieces, graph.boards))

    def walks(
        self,
        count: int,
        length: int,
        *,
        start: Any = None,
        seed: int | None = None,
        backtrack: bool = True,
        timeout: float | None = None,
    ) -> NDArray[Any]:
        """Random walks from `start`: entry [i, k] is the board of walk i after k moves.

        Without `backtrack`, a walk steps straight back only where it has no other move.
        """
        from shortlex._engines.census.graph import random_walks

        puzzle, seed = self._planner.starting_from(start).puzzle, _whole_number(seed, "seed")
        sizes = _whole_number(count, "count") or 0, _whole_number(length, "length") or 0
        return random_walks(puzzle, self._run(timeout), *sizes, seed, backtrack)

    def _around(
        self, start: Any = None, max_length: int | None = None, timeout: float | None = None
    ) -> tuple[Planner, Run, int | None]:
        most = _whole_number(max_length, "max_length")
        return self._planner.starting_from(start), self._run(timeout), most

    def _run(self, timeout: float | None) -> Run:
        return self._planner.run(_seconds(timeout))

    def _asked(
        self, start: Any, target: Any, given: Mapping[str, Any], options: type = QuickOptions
    ) -> tuple[Planner, Query]:
        """The question and its planner, which is a new one for a new level of sliding blocks."""
        puzzle = self.puzzle.for_start(start)
        end = None if target is None else puzzle.read(target, target=True)
        terms, begin = _terms(puzzle, given, options), start if puzzle is self.puzzle else None
        return self._planner.for_puzzle(puzzle), Query(puzzle.read(begin), end, terms)


def _terms(puzzle: Puzzle, given: Mapping[str, Any], options: type) -> Terms:
    for name in given.keys() - options.__annotations__.keys() - QuickOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    effort = given.get("effort")
    if effort is not None and not (isinstance(effort, Real) and 0 < float(effort) < 10**9):
        raise InputError(f"effort must be a number above 0, not {quoted(effort)}")
    others = given.get("alternatives", ())
    if isinstance(others, str | Mapping) or not isinstance(others, Iterable):
        raise InputError("alternatives must be a list of boards")
    return step_terms(puzzle, given.get("mask"), given.get("into"))._replace(
        max_length=_whole_number(given.get("max_length"), "max_length"),
        alternatives=tuple(puzzle.read(board, target=True) for board in others),
        wrong=_whole_number(given.get("wrong"), "wrong") or 0,
        any_rotation=bool(given.get("any_rotation")),
        free=free_words(puzzle, given.get("free")),
        slack=_whole_number(given.get("slack"), "slack"),
        quick=bool(given.get("quick")) or effort is not None,
        effort=None if effort is None else float(effort),
    )


def solve(
    target: Any = None,
    *,
    start: Any = None,
    puzzle: Puzzle | str = "magic",
    **terms: Unpack[QuickOptions],
) -> Answer:
    """The shortlex word from `start` to `target`; each defaults to the solved board.

    >>> solve("48136275", start="41236785").moves
    ('C',)
    """
    if not isinstance(puzzle, Puzzle):
        puzzle = _magic() if puzzle == "magic" else load(puzzle)
    return _solver(puzzle).solve(target, start=start, **terms)


_magic = lru_cache(maxsize=1)(load)
_solver = lru_cache(maxsize=1)(Solver)  # calls in a loop share the last puzzle's tables


def _seconds(timeout: float | None) -> float | None:
    if timeout is None:
        return None
    if not (hasattr(timeout, "__float__") and getattr(timeout, "ndim", 0) == 0 <= timeout):
        raise InputError(f"timeout must be a number of seconds, not {quoted(timeout)}")
    return float(min(timeout, 10**15))


def _limit(limit: int | None, name: str = "limit") -> int | None:
    return None if limit is None else min(_whole_number(limit, name) or 0, sys.maxsize)


def _whole_number(value: int | None, name: str, least: int = 0) -> int | None:
    if value is None:
        return None
    with suppress(TypeError):
        if index(value) >= least:
            return index(value)
    raise InputError(f"{name} must be a whole number from {least} up, not {quoted(value)}")
