"""Lists of words, from the distances that a table gives: the shortest, and longer ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import takewhile

from shortlex._model.modes import ModeReader
from shortlex._model.move_table import MoveTable
from shortlex._model.moves import Word
from shortlex._model.perm import Perm, apply, identity, inverse
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Question
from shortlex._runtime.run import Run

Distance = Callable[[Board], int | None]  # None: farther than matters

LONGEST_RUN = 3


class ShortestPaths:
    """The layers are traced outwards from `middle`, the boards that lie on one at some depth.

    Each step keeps the neighbours that are nearer the start, or the target. Where the middle is
    at one end, that end's distance is not needed.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        mode_of: ModeReader,
        middle: Iterable[Board],
        run: Run,
        from_start: Distance = lambda _: 0,
        to_target: Distance = lambda _: 0,
    ) -> None:
        self._table, self._mode_of = puzzle.move_table, mode_of
        self._layers = [set(middle)]
        self._trace(from_start, self._table.inverted, run)
        self._layers.reverse()
        self._trace(to_target, self._table, run)

    def _trace(self, distance: Distance, table: MoveTable, run: Run) -> None:
        for left in reversed(range(distance(min(self._layers[-1])) or 0)):
            steps = ((b, step) for b in self._layers[-1] for step in table.steps(self._mode_of(b)))
            nearer = set()
            for board in {apply(board, step.perm) for board, step in steps if step}:
                run.check()
                if distance(board) == left:
                    nearer.add(board)
            self._layers.append(nearer)

    def _onward(self, board: Board, depth: int) -> Iterator[tuple[int, Board]]:
        for number, step in enumerate(self._table.steps(self._mode_of(board))):
            if step and (after := apply(board, step.perm)) in self._layers[depth + 1]:
                yield number, after

    def count(self) -> int:
        """How many shortest words there are."""
        ways = Counter(self._layers[0])
        for depth in range(len(self._layers) - 1):
            before, ways = ways, Counter()
            for board, number in before.items():
                for _, after in self._onward(board, depth):
                    ways[after] += number
        return ways.total()

    def words(self) -> Iterator[Word]:
        """The shortest words, in order."""
        stack: list[tuple[Word, Board]] = [((), board) for board in self._layers[0]]
        while stack:
            word, board = stack.pop()
            if len(word) == len(self._layers) - 1:
                yield word
            else:
                onward = self._onward(board, len(word))
                stack += reversed([((*word, number), after) for number, after in onward])


class ShortlexRuns:
    """Which short runs of moves are themselves shortlex: the rule that keeps padding off a list.

    Words of two moves are tabled; one of three is a move and then one of those.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._moves, self._unit = puzzle.move_table, identity(puzzle.cells)
        self.is_shortlex, self._table = cache(self._is_shortlex), cache(self._first_words)

    def are_shortlex(self, word: Word, modes: list[int]) -> bool:
        """Whether every run of a word is, given the mode before each move."""
        firsts = range(max(1, len(word) + 1 - LONGEST_RUN))  # a shortlex run's own runs are too
        return all(self.is_shortlex(modes[at], word[at : at + LONGEST_RUN]) for at in firsts)

    def _is_shortlex(self, mode: int, run: Word) -> bool:
        """Whether a legal run is the first word from this mode that moves the cells as it does."""
        whole, at = self._unit, mode
        for move in run:
            step = self._moves.steps(at)[move]
            assert step is not None
            whole, at = apply(whole, step.perm), step.mode
        if (word := self._table(mode).get(whole)) is not None:
            return word == run
        for move, step in enumerate(self._moves.steps(mode)[: run[0] + 1]):
            if step and (rest := self._table(step.mode).get(apply(inverse(step.perm), whole))):
                return (move, *rest) == run
        return True

    def _first_words(self, mode: int) -> dict[Perm, Word]:
        table: dict[Perm, Word] = {self._unit: ()}
        queue = [(self._unit, mode)]
        for perm, at in takewhile(lambda entry: len(table[entry[0]]) < LONGEST_RUN - 1, queue):
            for move, step in enumerate(self._moves.steps(at)):
                if step and (after := apply(perm, step.perm)) not in table:
                    table[after] = (*table[perm], move)
                    queue.append((after, step.mode))
        return table


shortlex_runs = lru_cache(maxsize=1)(ShortlexRuns)


def words_of_length(
    puzzle: Puzzle, question: Question, length: int, bound: Distance, run: Run
) -> Iterator[Word]:
    """Depth first, through the boards from which `bound` allows the goal in the moves left."""
    unmerged = max(question.start) + 1 == puzzle.pieces.colours
    runs, mode_of = shortlex_runs(puzzle), question.mode_of
    stack: list[tuple[Word, tuple[Board, ...]]] = [((), (question.start,))]
    while stack:
        run.check()
        word, trail = stack.pop()
        if question.is_met(trail[-1]):
            yield from [word] * (len(word) == length)
            continue
        first = max(0, len(word) + 1 - LONGEST_RUN)
        mode, steps = mode_of(trail[first]), puzzle.move_table.steps(mode_of(trail[-1]))
        for move, step in reversed(list(enumerate(steps))):
            if step and runs.is_shortlex(mode, (*word[first:], move)):
                board = apply(trail[-1], step.perm)
                least = None if unmerged and board in trail else bound(board)
                if least is not None and least < length - len(word):
                    stack.append(((*word, move), (*trail, board)))
