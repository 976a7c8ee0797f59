"""Boards to ask about: near ones, far ones and random ones, all found by the puzzle's own moves.

They are met going outward from the solved board: backward, if the judge gives starts. A census
tells the farthest boards of a small puzzle. In a large one, every board comes from a short walk,
so that no search is longer than the judge's own.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from math import log
from random import Random

from shortlex._check.oracle import Oracle
from shortlex._engines.census import CensusTerms, take_census
from shortlex._model.errors import InputError, NoAnswerError, quoted
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._tables.small import BYTE_CELLS, SmallTable

NEAR = 300  # boards among which a simpler failure is sought
FAR = 3
CLIMBS = 40  # walks in search of a board at a given distance
SEARCHED = 1e9  # boards within the depth of a large puzzle's tests, where the judge sets none
DEEPEST = 40
SHORTCUT_BOARDS = 5_000  # round the Eight puzzle's solved board, they reach 15 moves
LONG_WALK = 200


class BoardSource:
    """The same generator of random numbers gives the same boards."""

    def __init__(self, oracle: Oracle, rng: Random) -> None:
        if oracle.puzzle.cells > BYTE_CELLS:
            raise InputError(
                f"{quoted(oracle.puzzle.name)} is too large to set tests for: the limit is "
                f"{BYTE_CELLS} cells. --tests, and --input with --output, still work"
            )
        self.oracle, self.rng, self.outward = oracle, rng, oracle.outward
        self.solved, self.reach = oracle.puzzle.pieces.solved, self.outward.planner.space.reach
        self.roots = list(dict.fromkeys(self._roots()))
        self.table = self.ball(self.outward.puzzle, self.roots[0], NEAR)
        self.near = [tuple(board) for board in islice(self.table.words, NEAR)]
        self.by_walks = oracle.large or oracle.has_goals or oracle.judge.most_depth is not None

    def _roots(self) -> list[Board]:
        """The solved board, or one board for each of the puzzle's goals."""
        puzzle, roots = self.oracle.puzzle, []
        for goal in puzzle.goals if self.oracle.has_goals else ():
            with suppress(NoAnswerError):
                accepted = tuple(map(puzzle.pieces.accepted, goal))
                roots.append(self.reach.target(self.solved, accepted, puzzle.pieces.mode_of))
        return list(filter(None, roots)) or [self.solved]

    def ball(self, puzzle: Puzzle, root: Board, boards: float) -> SmallTable:
        """Whole layers round `root`, until there are that many boards or no more."""
        table = SmallTable(puzzle, root, puzzle.pieces.mode_of)
        return table.grow_while(lambda _: len(table.words) < boards, self.oracle.run)

    def nearest_shortcut(self, other: Puzzle) -> Iterator[Board]:
        """The nearest board, if it is near, that a puzzle with more moves reaches sooner."""
        sooner = self.ball(other, self.roots[0], SHORTCUT_BOARDS).words
        words = self.ball(self.outward.puzzle, self.roots[0], SHORTCUT_BOARDS).words.items()
        return islice((tuple(b) for b, word in words if len(sooner.get(b, word)) < len(word)), 1)

    def distance(self, board: Board) -> int:
        """That of a board which is known to be within reach."""
        return len(self.oracle.shortest(self.oracle.case_of(board)._replace(limit=None)) or ())

    @cached_property
    def depth(self) -> int:
        """How far walks go."""
        if self.oracle.judge.deepest is not None:
            return self.oracle.judge.deepest
        counts = self.table.counts
        growth = max(counts[-1] / counts[max(0, len(counts) - 2)], SEARCHED ** (1 / DEEPEST))
        return max(1, round(log(SEARCHED, growth)))

    @cached_property
    def far(self) -> list[Board]:
        """The first few of the farthest boards, or some as far as the judge's may be."""
        if self.by_walks:
            return [self._climb(self.depth, self.roots[n % len(self.roots)]) for n in range(FAR)]
        census = take_census(self.outward.planner.space, self.oracle.run, CensusTerms(farthest=FAR))
        return [self.oracle.puzzle.read(board) for board in census.farthest]

    def at_distance(self, length: int) -> Board:
        """A board so far away, or as nearly as can be found."""
        case = self.oracle.case_of(self.far[0])._replace(limit=None)
        word = self.oracle.shortest(case) or ()
        if length > len(word):
            return self._climb(length, self.far[0]) if self.by_walks else self.far[0]
        made = length if self.oracle.judge.has_target else len(word) - length
        return self.oracle.puzzle.trail(case.start, word[:made])[-1]

    def random(self) -> Board:
        """A uniform board of a small puzzle; one within the depth of a large one."""
        self.oracle.run.check()
        if not self.by_walks:
            return self.reach.random_board(self.rng)
        steps = self.rng.randint((self.depth + 1) // 2, self.depth)
        return self._walk(self.rng.choice(self.roots), steps)

    def anywhere(self) -> Board:
        """A board that may be too far to search for."""
        return self._walk(self.solved, LONG_WALK) if self.by_walks else self.random()

    def _climb(self, length: int, board: Board) -> Board:
        """Walk on by as many moves as the distance still lacks, and keep what is no nearer."""
        distance = self.distance(board)
        for _ in range(CLIMBS):
            if distance >= length:
                break
            tried = self._walk(board, length - distance)
            if self.distance(tried) >= distance:
                board, distance = tried, self.distance(tried)
        return board

    def _walk(self, board: Board, steps: int) -> Board:
        """At random, to boards that it has not met while there are any."""
        met, moves = {board}, range(len(self.oracle.puzzle.moves))
        for _ in range(steps):
            self.oracle.run.check()
            onward = (self.outward.end_of(board, (m,)) for m in self.rng.sample(moves, len(moves)))
            met.add(board := next((one for one in onward if one and one not in met), board))
        return board
