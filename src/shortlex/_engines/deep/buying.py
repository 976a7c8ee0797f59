"""When the deep search builds a table. Nothing here can change an answer, only its cost.

Nobody knows beforehand whether a question needs no table or a gigabyte of them. So we treat tables
as in the ski rental problem: go without one until that has cost as much as it would, and then buy
it. The tables then never cost much more than the search that asked for them.

Each iteration earns *credit*, which is the work that a better table could have spared it, and gives
a forecast of the next one. A table is bought when the credit and the forecast for all the questions
to come reach its price. If an iteration took 0.1 s, and one more move multiplies the words by 13,
then the next will take 1.3 s. It may end half way, so one question can afford 0.75 s of tables.

Work is counted in nodes and look-ups, and priced in nanoseconds of one core. No clock is read.
"""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import NamedTuple

from shortlex._engines.deep.automaton import MOST_WORDS, Automata, Automaton, Kept
from shortlex._engines.deep.perimeter import Perimeter, packing_for
from shortlex._model.perm import is_odd
from shortlex._model.question import Question
from shortlex._runtime import store
from shortlex._runtime.memory import size_text
from shortlex._runtime.run import ADVICE, Run
from shortlex._tables.bounds.databases import Heuristics, Supply
from shortlex._tables.bounds.gaps import gaps_of
from shortlex._tables.bounds.goal import GoalFacts
from shortlex._tables.bounds.offers import Budget
from shortlex._tables.space import Space

# These are estimates, which no measurement has set.
_DATABASE_SHARE = 0.9  # of the memory, at most, for pattern databases; the ball has the rest
_CACHE_SHARE = 0.98  # of the cache, which holds their addressing and checksums too
_SEARCH_BYTES = 2**26  # kept for a later search, beside databases that are prepared
_TIME_SHARE = 0.5  # of a time limit, at most, for one table
_TRUST = 16  # how many questions to come are believed to be alike, for each one seen
_ASK_AGAIN = 1.5  # the credit must grow by this factor before the offers are looked at again
# The share of all the work that the ball earns besides, since it may come to hold every board:
# without databases, and with them.
_BALL_SHARES = 1 / 16, 1 / 128


class Tuning(NamedTuple):
    """What the search believes its work costs: rounded timings, of which only the ratios matter."""

    node: float = 12  # generating a node of the iteration
    lookup: float = 22  # looking a node up in a database or the ball
    iteration: float = 200_000  # setting an iteration up
    ball_step: float = 70  # one move of one board of the ball
    factor_word: float = 12_000  # a word tried for the automaton, over the share that it spares
    planning: float = 100_000_000  # choosing patterns
    supply: Supply = Supply()
    pattern_lead: int = 4  # a database must be this many times the size of the ball
    shared_nodes: int = 300_000  # a smaller iteration stays on one thread
    slice_nodes: int = 2_000_000  # between two looks at the clock


# With an allowance, what is found must follow from the question alone. A database's price depends
# on the cache, and an iteration that threads share cannot be stopped at one exact node.
REPEATABLE = Tuning(planning=inf, shared_nodes=2**62)


class Allowance:
    """The work that one engine's searches may still do together."""

    def __init__(self, seconds: float) -> None:
        self.left = seconds * 1e9


class Effort(NamedTuple):
    """The size of an iteration, measured or forecast."""

    nodes: float = 0
    cost: float = 0
    last_cost: float = 0  # of the last depth, which one more layer of the ball would spare

    def scaled(self, factor: float) -> Effort:
        """An iteration of the same shape that is `factor` times as large."""
        return Effort(self.nodes * factor, self.cost * factor, self.last_cost * factor)


class GoalTables:
    """The tables for one goal, and their credits, which all its questions share."""

    def __init__(
        self, space: Space, question: Question, tuning: Tuning, allowance: Allowance, run: Run
    ) -> None:
        self.space, self.tuning, self.allowance = space, tuning, allowance
        self.heuristics = Heuristics(GoalFacts(space.puzzle, question), tuning.supply, run)
        self.gaps = gaps_of(space.puzzle, question, packing_for(question))
        self.perimeter: Perimeter | None = None
        self.questions = self.earlier = 0  # the latter: those that ended before these databases
        self.spent = self.ball_credit = self.database_credit = 0.0
        self.refused = 0.0  # the credit at which no larger databases were last found

    @property
    def bytes(self) -> int:
        """The memory that it holds."""
        return self.heuristics.bytes + (self.perimeter.growing.bytes if self.perimeter else 0)

    @cached_property
    def steps_are_odd(self) -> bool:
        """Whether every step is an odd permutation of the cells."""
        for _, _, (sources, _) in self.space.puzzle.move_table.legal():
            places = {cell: place for place, cell in enumerate(sources)}
            if not is_odd([places[source] for source in sources.values()]):
                return False
        return True


class Buyer:
    """Supplies the tables of one question, which is the first of `expected` like it."""

    def __init__(
        self, question: Question, tables: GoalTables, automata: Automata, run: Run, expected: int
    ) -> None:
        self._question, self.tables, self.automata, self._run = question, tables, automata, run
        self._own: Perimeter | None = None
        self.whole = False  # longer words are wanted, which may end on any goal board
        if tables.perimeter is None:
            self.renew_perimeter()
        tables.questions += 1
        self.forecast = Effort()  # of the next iteration
        self._ahead = min(expected, _TRUST * tables.questions) / 2  # a success ends half way
        self._most = (run.timeout or inf) * run.threads * _TIME_SHARE * 1e9  # for one table

    @property
    def perimeter(self) -> Perimeter:
        """The goal's, which other searches may grow or renew meanwhile, or one for this start."""
        perimeter = self._own or self.tables.perimeter
        assert perimeter is not None
        return perimeter

    def renew_perimeter(self) -> None:
        """Begin again with a ball of the goal boards alone."""
        self._own = Perimeter(self.tables.space, self._question, self._run, self.whole)
        if self._own.reusable:
            self._own, self.tables.perimeter = None, self._own

    def credit(self, effort: Effort) -> None:
        """Enter the work of an iteration."""
        tables, setup = self.tables, self.tables.tuning.iteration
        tables.spent += effort.cost
        tables.allowance.left -= effort.cost + setup
        tables.database_credit += effort.cost
        share = _BALL_SHARES[bool(tables.heuristics.databases)]
        tables.ball_credit += effort.last_cost + effort.cost * share + setup

    def automaton(self, kind: Kept) -> Automaton:
        """The largest that the work so far and to come pays for."""
        work = min(self.tables.spent + self.forecast.cost * self._ahead, self._most)
        return self.automata.get(kind, work / self.tables.tuning.factor_word, self._run)

    def buy_databases(self) -> bool:
        """Move to stronger pattern databases, if they pay and fit."""
        tables, run = self.tables, self._run
        cost, seen = self.forecast.cost, tables.questions - tables.earlier
        usual = min(cost, (tables.database_credit + cost) / seen)  # one hard question is no trend
        credit = tables.database_credit + cost / 2 + usual * (self._ahead - 1 / 2)
        if credit <= max(tables.tuning.planning, _ASK_AGAIN * tables.refused):
            return False
        free = run.room() + tables.heuristics.bytes
        room = free + self.perimeter.growing.bytes
        least = tables.tuning.pattern_lead * self.perimeter.growing.size
        budget = Budget(min(credit, self._most), room, _DATABASE_SHARE * room)
        offer = tables.heuristics.best_offer(budget, least, self.automata.growth, run)
        if offer is None:
            tables.refused = credit
            return False
        if offer.peak > free:
            run.note("giving up the ball to make room for pattern databases")
            self.renew_perimeter()
        # The credit is spent even if the build is cut short.
        tables.database_credit = tables.refused = tables.ball_credit = 0
        tables.earlier = tables.questions - 1
        tables.heuristics.take(offer, run)
        return True

    def buy_layer(self, spared: float | None = None) -> bool:
        """Add a layer to the ball, if it fits, and the work that it spares a question pays."""
        tables, ball, (nodes, cost, last_cost) = self.tables, self.perimeter.growing, self.forecast
        steps = ball.counts[-1] * ball.packed.after.shape[1]
        price = steps * ball.packed.effort * tables.tuning.ball_step
        credit = tables.ball_credit + (last_cost if spared is None else spared) * self._ahead
        if price > min(credit, self._most, tables.allowance.left):
            return False
        tables.allowance.left -= price + tables.tuning.iteration
        tables.ball_credit = max(0, tables.ball_credit - price)
        if not self.perimeter.grow(self._run):
            return False
        tables.database_credit += price
        share = max(1 - last_cost / max(1, cost), 1 / self.automata.growth)
        self.forecast = Effort(nodes * share, cost * share, last_cost / self.automata.growth)
        return True

    def prepare(self) -> str | None:
        """Take the strongest databases that the memory and the cache hold, at any price."""
        heuristics, run = self.tables.heuristics, self._run
        self.automata.get("first", MOST_WORDS / 64, run)  # large enough to tell the growth
        room = run.room() - _SEARCH_BYTES
        kept = min(_DATABASE_SHARE * room, _CACHE_SHARE * store.cache_cap())
        budget = Budget(2.0**1000, room, kept)  # what has no price is left out
        if offer := heuristics.best_offer(budget, 0, self.automata.growth, run):
            size, seconds = size_text(offer.bytes), heuristics.price(offer) / run.threads / 1e9
            run.note(f"preparing {size} of pattern databases: about {seconds + 1:,.0f} s", ADVICE)
            heuristics.take(offer, run)
        return max((table.trouble for table in heuristics.databases), default=None)
