"""Iterative deepening towards a ball round the target, with tables bought as they start to pay.

Lengths are tried in turn, and each by a walk in move order, so the first word found is the
shortlex one. Three tools shorten the walk, and none can change what it finds: the ball spares its
last moves, pattern databases cut hopeless branches, and the automaton cuts repeated ones. With a
large ball this is meet in the middle; with large databases it is IDA*.

Before each length, the last walk gives a guess at the next one's cost. A tool is enlarged once the
work that it could have spared, and will spare on the questions to come, reaches its price. So the
tables never cost much more than the search that asked for them.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing

import numpy as np

from shortlex._engines.deep.automaton import Automaton, build_automaton
from shortlex._engines.deep.databases import Shelf, probes_of
from shortlex._engines.deep.perimeter import Perimeter
from shortlex._engines.deep.tuning import Tuning
from shortlex._engines.deep.walk import Hits, Root, Walk
from shortlex._engines.memory import size_text
from shortlex._engines.run import Run
from shortlex._model import perm as perms
from shortlex._model.errors import none_within
from shortlex._model.moves import Turn, Word
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Question

TASK = "search"
KEPT_GOALS = 16
FIRST_FACTORS, MOST_FACTORS = 2**11, 2**20  # words tried for the automaton
SHELF_SHARE = 0.8  # of the memory, at most, for pattern databases


class DeepSearch:
    """Answers questions about one puzzle, and keeps its tables between them."""

    def __init__(self, puzzle: Puzzle, tuning: Tuning | None = None) -> None:
        self._puzzle, self._tuning = puzzle, tuning or Tuning()
        self._factors = _Factors(puzzle)
        self._kits: dict[object, _Kit] = {}

    def word(
        self, question: Question, run: Run, max_length: int | None = None, expected: int = 1
    ) -> Word:
        """The shortlex word. `expected` questions like this one are to come, itself included."""
        return self._hunt(question, run, expected).first_word(max_length)

    def words(self, question: Question, run: Run, max_length: int | None = None) -> Iterator[Word]:
        """Every shortest word, in order."""
        hunt = self._hunt(question, run, 1)
        for hits, distance in hunt.all_hits(max_length):
            for row, head in enumerate(hits.words.tolist()):
                for tail in hunt.perimeter.tails(hits.keys[row : row + 1], distance):
                    run.check()
                    yield (*head, *tail)

    def count(self, question: Question, run: Run, max_length: int | None = None) -> int:
        """How many shortest words there are."""
        hunt = self._hunt(question, run, 1)
        found = hunt.all_hits(max_length)
        return sum(hunt.perimeter.count(hits.keys, distance, run) for hits, distance in found)

    def _hunt(self, question: Question, run: Run, expected: int) -> _Hunt:
        question = _renamed(question)
        goal = question.target, question.choices, question.blank, tuple(sorted(question.start))
        kit = self._kits.pop(goal, None) or _Kit(self._puzzle, question, self._tuning)
        while self._kits and (
            len(self._kits) >= KEPT_GOALS
            or sum(each.bytes for each in self._kits.values()) > run.room() // 4
        ):
            del self._kits[next(iter(self._kits))]
        self._kits[goal] = kit
        if kit.perimeter is None or not kit.perimeter.reusable:
            kit.perimeter = Perimeter(self._puzzle, question, run)
        kit.questions += 1
        trusted = min(expected, 16 * kit.questions)  # one hard question does not make all hard
        return _Hunt(question, kit, kit.perimeter, self._factors, run, trusted)


def _renamed(question: Question) -> Question:
    """The question with colours numbered as the goal first meets them, so that goals coincide."""
    met = question.target or [colour for colours in question.goal for colour in sorted(colours)]
    names = {colour: name for name, colour in enumerate(dict.fromkeys([*met, *question.start]))}
    rename = names.__getitem__
    return Question(
        tuple(map(rename, question.start)),
        question.target and tuple(map(rename, question.target)),
        question.choices and tuple(frozenset(map(rename, each)) for each in question.choices),
        None if question.blank is None else rename(question.blank),
    )


class _Factors:
    """The puzzle's automata, with and without ties, and what else its moves say about lengths."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._built: dict[bool, tuple[int, Automaton, float]] = {}
        self.all_odd = all(
            perms.is_odd(action.perm)
            if isinstance(action, Turn)
            else all(len(path) % 2 for path in action.paths if path)
            for _, action in puzzle.in_play
        )

    def automaton(self, keep_ties: bool, words: float, run: Run) -> tuple[Automaton, float]:
        """An automaton that tried up to `words` words, and by how much a move multiplies them."""
        tried, size = self._built[keep_ties][0] if keep_ties in self._built else 0, FIRST_FACTORS
        while 8 * size <= min(words, MOST_FACTORS):
            size *= 8
        if size > tried:
            automaton = build_automaton(self._puzzle, size, keep_ties, run)
            counts = automaton.word_counts(self._puzzle.pieces.mode(self._puzzle.pieces.solved), 24)
            growth = (counts[-1] / counts[-5]) ** 0.25 if counts[-1] else 1.0
            self._built[keep_ties] = size, automaton, growth
        return self._built[keep_ties][1:]


class _Kit:
    """The tables for one goal, and the work that each kind could have spared since it last grew."""

    def __init__(self, puzzle: Puzzle, question: Question, tuning: Tuning) -> None:
        self.tuning = tuning
        self.shelf = Shelf(puzzle, question.goal, question.blank, tuning)
        self.perimeter: Perimeter | None = None
        self.questions = 0
        self.spent = self.ball_credit = self.shelf_credit = 0.0
        self.refused = 0.0  # the credit at which the shelf last had nothing to offer

    @property
    def bytes(self) -> int:
        return self.shelf.bytes + (self.perimeter.growing.bytes if self.perimeter else 0)


class _Hunt:
    """The search for one question's answer."""

    def __init__(
        self,
        question: Question,
        kit: _Kit,
        perimeter: Perimeter,
        factors: _Factors,
        run: Run,
        expected: int,
    ) -> None:
        self.perimeter = perimeter
        self._question, self._kit, self._factors = question, kit, factors
        self._run, self._expected, self._tuning = run, expected, kit.tuning
        self._key = perimeter.packing.pack([question.start])
        self._nodes = 0
        self._guess = self._last_guess = 0.0  # the next walk's nodes: all, and at its last depth
        self._parity: int | None = None
        if factors.all_odd and question.distinct:  # the target is 0 1 2 ... by now
            self._parity = int(perms.is_odd(question.start))

    def first_word(self, max_length: int | None) -> Word:
        """The shortlex word."""
        try:
            word = self._deepen(max_length)
        finally:
            self._run.done(TASK)
            ball, shelf = self.perimeter.growing, self._kit.shelf
            self._run.note(
                f"searched {self._nodes:,} nodes; ball of {ball.size:,} boards, radius "
                f"{ball.radius}; pattern databases: {len(shelf.databases)}, {size_text(shelf.bytes)}"
            )
        if max_length is not None and len(word) > max_length:
            raise none_within(max_length)
        return word

    def all_hits(self, max_length: int | None) -> Iterator[tuple[Hits, int]]:
        """The beginnings of all shortest words, in order, and the moves that each has left."""
        length = len(self.first_word(max_length))
        mode = self._question.mode(self._question.start)
        while self.perimeter.distance(self._key) is None:
            depth = length - self.perimeter.radius
            strict, loose = (
                self._automaton(ties)[0].word_counts(mode, depth) for ties in (False, True)
            )
            ties = loose[-1] / max(1, strict[-1])
            if not self._grow_ball(ties * max(1, self._last_guess)):
                break
        if self.perimeter.distance(self._key) is not None:
            yield Hits(np.zeros((1, 0), np.uint16), self._key), length
            return
        try:
            for hits in self._walk(length, keep_ties=True):
                yield hits, length - hits.words.shape[1]
        finally:
            self._run.done(TASK)

    def _deepen(self, max_length: int | None) -> Word:
        perimeter, run, length, bound = self.perimeter, self._run, 0, 0
        while (distance := perimeter.distance(self._key)) is None:
            length = max(length, perimeter.radius + 1)
            length += self._parity is not None and length % 2 != self._parity
            bound = max(bound, length)
            run.lower_bound = max(run.lower_bound, bound)
            if max_length is not None and bound > max_length:
                raise none_within(max_length)
            if self._buy_databases():
                length, self._guess, self._last_guess = 0, 0, 0  # short walks measure them
            elif not self._grow_ball(self._last_guess):
                with closing(self._walk(length, keep_ties=False)) as found:
                    for hits in found:
                        for row, head in enumerate(hits.words.tolist()):
                            for tail in perimeter.tails(hits.keys[row : row + 1], perimeter.radius):
                                return (*head, *tail)
                growth = self._automaton(False)[1] ** (1 if self._parity is None else 2)
                self._guess, self._last_guess = self._guess * growth, self._last_guess * growth
                length += 1
        return next(perimeter.tails(self._key, distance))

    def _automaton(self, keep_ties: bool) -> tuple[Automaton, float]:
        work = self._kit.spent + self._cost(self._guess) * self._expected
        return self._factors.automaton(keep_ties, work / self._tuning.factor_word, self._run)

    def _cost(self, nodes: float) -> float:
        return nodes * self._tuning.node * self.perimeter.shifts.effort

    def _buy_databases(self) -> bool:
        """Move to larger pattern databases, if they pay and fit."""
        kit, run, ball = self._kit, self._run, self.perimeter.growing
        credit = kit.shelf_credit + self._cost(self._guess) * self._expected
        if credit < max(self._tuning.planning, 1.5 * kit.refused):
            return False
        free = run.room() + kit.shelf.bytes
        room, least = int(SHELF_SHARE * (free + ball.bytes)), self._tuning.pattern_lead * ball.size
        offer = kit.shelf.offer(credit, room, least, self._automaton(False)[1], run)
        if offer is None:
            kit.refused = credit + 1
            return False
        del ball
        if offer.bytes > free:
            run.note("giving up the ball to make room for pattern databases")
            self.perimeter.shrink()
        kit.shelf.take(offer, run)
        kit.shelf_credit = kit.refused = kit.ball_credit = 0
        return True

    def _grow_ball(self, spared: float) -> bool:
        """Add a layer to the ball, if sparing this many nodes pays for it and it fits."""
        kit, ball = self._kit, self.perimeter.growing
        steps = ball.counts[-1] * ball.shifts.after.shape[1]
        price = steps * ball.shifts.effort * self._tuning.ball_step
        if price > kit.ball_credit + self._cost(spared) * self._expected:
            return False
        kit.ball_credit = 0
        if not self.perimeter.grow(self._run):
            return False
        kit.shelf_credit += price
        growth = self._automaton(False)[1]
        self._guess = max(self._guess - self._last_guess, self._guess / growth)
        self._last_guess /= growth
        return True

    def _walk(self, length: int, keep_ties: bool) -> Generator[Hits, None, None]:
        """The hits of one length. Afterwards the guesses are what this walk measured."""
        kit, run, start = self._kit, self._run, self._question.start
        automaton, databases = self._automaton(keep_ties)[0], list(kit.shelf.databases)
        moves, radius = automaton.after.shape[1], self.perimeter.radius
        probes, places = probes_of(databases, start, moves, radius)
        root = Root(self._key, self._question.mode(start), places)
        walk = Walk(root, automaton, probes, self.perimeter, self._tuning)
        detail = f"length {length}; none is shorter than {run.lower_bound}"
        try:
            for found in walk.slices(length, self._guess, keep_ties, run):
                yield from found
                nodes, share = walk.nodes, walk.share_done
                total = max(nodes, nodes / share if share > 0.05 else self._guess)
                run.work(TASK, self._nodes + nodes, self._nodes + int(total), "nodes", detail)
        finally:
            self._nodes += walk.nodes
            self._guess, self._last_guess = walk.nodes, walk.last_nodes
            cost = self._cost(walk.nodes)
            kit.spent += cost
            kit.shelf_credit += cost
            kit.ball_credit += self._cost(walk.last_nodes) + cost / 16 + self._tuning.length
