"""Shortlex answers in spaces too large for a complete table, by IDA*.

ida_star      the algorithm: start here
iteration     one iteration, on the threads
depth_first   its kernel
automaton     rejects words with a factor that is not shortlex
perimeter     the ball round the target, where an iteration ends
goal_boards   the boards at its centre
buying        when the ball, the pattern databases and the automaton grow
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from shortlex._engines.interface import Engine, Known, Listing, Request
from shortlex._model.hints import TYPE_CHECKING
from shortlex._model.moves import Word
from shortlex._model.query import Part, Terms
from shortlex._runtime.run import Run
from shortlex._tables.space import Space

if TYPE_CHECKING:
    from shortlex._engines.deep.automaton import Automata
    from shortlex._engines.deep.buying import Allowance, GoalTables, Tuning
    from shortlex._engines.deep.ida_star import IdaStar

KEPT_GOALS = 64  # a limit
IDLE = 0.25  # the share of the free memory, at most, for the tables of other goals


class DeepEngine(Engine):
    """It declines nothing, and gives up only once `allowance` seconds of one core are spent."""

    def __init__(self, space: Space, tuning: Tuning | None = None, allowance: float = inf) -> None:
        super().__init__(space)
        self._tuning, self._seconds = tuning, allowance
        self._allowance: Allowance | None = None
        self._automata: Automata | None = None
        self._kept: dict[object, GoalTables] = {}  # the least recently used first

    def search(self, request: Request, known: Known, run: Run) -> Iterator[Known]:
        """Each lower bound as it is proved, and then the word."""
        request.check_reachable(run)
        yield known  # which may settle the question before Numba is loaded
        self.space.say(run, "using the deep search: no table at hand reaches the target")
        with run.preparing():
            search = self._ida_star(request, run)
        yield from search.advances()

    def words(self, request: Request, length: int, run: Run) -> Listing | None:
        """The words, from one more iteration."""
        return self._ida_star(request, run).listing()

    def longer_words(self, request: Request, length: int, run: Run) -> Iterator[Word] | None:
        """The words, from an iteration that goes on through the ball."""
        return self._ida_star(request, run).listing().longer_words(length)

    def prepare(self, run: Run) -> str | None:
        """Store the strongest databases for the solved board that fit; None if there are none.

        It returns why they could not be stored, which is empty if they were.
        """
        pieces = self.puzzle.pieces
        request = Request(self.space, Part(pieces.solved, pieces.solved), Terms())
        return self._ida_star(request, run).buyer.prepare()

    def _ida_star(self, request: Request, run: Run) -> IdaStar:
        """The request's search, with the tables of its goal.

        Once colours are renamed, all targets with distinct pieces (and the blank in one cell) are
        one goal, and share one ball and one set of databases.
        """
        search: IdaStar | None = request.states.get(self)
        if search:
            return search
        if self._automata is None:
            run.need(0, "the deep search", compiled=True)
        from shortlex._engines.deep.automaton import Automata
        from shortlex._engines.deep.buying import REPEATABLE, Allowance, Buyer, GoalTables, Tuning
        from shortlex._engines.deep.ida_star import IdaStar

        tuning = (self._tuning or Tuning()) if self._seconds == inf else REPEATABLE
        self._allowance = self._allowance or Allowance(self._seconds)
        self._automata = self._automata or Automata(self.puzzle)
        question, kept = request.question.renamed(), self._kept
        goal = question._replace(start=tuple(sorted(question.start)))
        tables = kept.pop(goal, None)
        if not (tables and all(table.is_intact(run) for table in tables.heuristics.databases)):
            tables = GoalTables(self.space, question, tuning, self._allowance, run)
        while len(kept) >= KEPT_GOALS or sum(t.bytes for t in kept.values()) > IDLE * run.room():
            del kept[next(iter(kept))]
        kept[goal] = tables
        buyer = Buyer(question, tables, self._automata, run, request.expected)
        # A search that may be left at any lower bound must prove each one as cheaply as it can.
        to_the_end = request.parts == 1 and self._seconds == inf
        search = IdaStar(question, buyer, run, (request.longest or inf) if to_the_end else 0)
        request.states[self] = search
        return search
