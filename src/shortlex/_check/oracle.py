"""The right answer to any case, on one puzzle and in one judge's format."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from shortlex._check.wording import Wording
from shortlex._judges.definitions import Case, Judge
from shortlex._judges.typed import typed_boards
from shortlex._model.errors import counted
from shortlex._model.moves import Action, Move, Word
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms, meets
from shortlex._runtime.run import Run
from shortlex._solver.dispatch import Dispatcher
from shortlex._solver.planner import Planner
from shortlex._tables.replay import end_of

CASE_BYTES, CELL_BYTES = 1_000, 40  # of a case with its word, its outputs and its mark
CENSUS_BOARDS = 5_000_000  # up to so many, any question takes a moment


class Oracle:
    """Remembers its answers, since marking and diagnosis ask for the same ones again."""

    def __init__(
        self, judge: Judge, planner: Planner, run: Run | None = None, say: Wording | None = None
    ) -> None:
        """`run` has the limits of the whole check."""
        self.judge, self.planner, self.puzzle = judge.on(planner.puzzle), planner, planner.puzzle
        self.has_own_puzzle = self.puzzle == judge.puzzle  # for which the statement's time was set
        self.run, self.say = run or planner.run(), say or Wording()
        self._dispatcher = Dispatcher(planner, shared=self.run)
        self._words: dict[tuple[Board, Board], Word | None] = {}
        self._beyond: set[Case] = set()  # of a large puzzle: they have no word within their limit
        self.has_goals = not judge.has_target and self.puzzle.goals != (self.puzzle.pieces.solved,)
        self.end_of = partial(end_of, self.puzzle)
        # Whether renaming the pieces turns any pair into one from the solved board.
        self.relabels = self.puzzle.pieces.distinct and self.puzzle.move_table.has_one_mode

    @cached_property
    def large(self) -> bool:
        """Whether a search may be too long, unless its board is known to be near."""
        space = self.planner.space
        return space.small is None and not 0 < (space.reach.boards() or 0) <= CENSUS_BOARDS

    def reserve(self, cases: int) -> None:
        """Refuse so many cases unless they fit in memory."""
        size = cases * (CASE_BYTES + CELL_BYTES * self.puzzle.cells)
        self.run.need(size, f"checking {counted(cases, 'case')}")

    def shortest(self, case: Case) -> Word | None:
        """The shortlex word, whatever the case's limit; but in a large puzzle, within that."""
        if case[:2] not in self._words:
            self.prepare([case])
        return self._words.get(case[:2])

    def prepare(self, cases: Sequence[Case]) -> None:
        """Find the words of many cases at once."""
        new = (case for case in cases if case[:2] not in self._words and case not in self._beyond)
        asked = [c if c.limit is None or self.large else Case(*c[:2]) for c in new]
        asked = list(dict.fromkeys(asked))
        queries = [
            Query(case.start, None if self._means_goals(case) else case.target, Terms(case.limit))
            for case in asked
        ]
        found = self._dispatcher.outcomes(queries, len(asked))
        for case, outcome in zip(asked, found, strict=True):
            self.run.check()
            if self._dispatcher.first_stop:
                raise self._dispatcher.first_stop
            if isinstance(outcome, int) and case.limit is not None:
                self._beyond.add(case)
            else:
                self._words[case[:2]] = None if isinstance(outcome, int) else outcome.word

    def on_the_way(self, case: Case) -> Iterator[Case]:
        """The cases that parts of this one's word answer, shortest first. They cost no search."""
        word = self.shortest(case) or ()
        trail = self.puzzle.trail(case.start, word)
        for length in range(1, len(word)):
            if self.judge.has_target:
                part, answer = Case(case.start, trail[length]), word[:length]
            else:
                part, answer = Case(trail[-1 - length], case.target), word[-length:]
            self._words[part[:2]] = answer
            yield part

    def _means_goals(self, case: Case) -> bool:
        return self.has_goals and case.target == self.puzzle.pieces.solved

    def answer(self, case: Case) -> Word | None:
        """The shortlex word, if there is one within the limit."""
        word = self.shortest(case)
        return word if word is not None and self.judge.allows(case, len(word)) else None

    def reached(self, case: Case, board: Board | None) -> bool:
        """Whether the board is the case's target, or one of its goals."""
        if board is None or not self._means_goals(case):
            return board == case.target
        return any(meets(self.puzzle.pieces, board, goal) for goal in self.puzzle.goals)

    def is_idle(self, case: Case) -> bool:
        """Whether the case needs no move."""
        return self.reached(case, case.start)

    def word_of(self, board: Board, names: Sequence[str]) -> Word:
        """The moves that a program has printed from this board, up to the first that is none."""
        word, numbers = list[int](), {name: move for move, name in enumerate(self.puzzle.moves)}
        for name in names:
            if self.judge.names_pieces:
                ends = [self.end_of(board, (move,)) for move in range(len(self.puzzle.moves))]
                numbers = {
                    self.judge.boards.slid(board, end): m for m, end in enumerate(ends) if end
                }
                board = (name in numbers and ends[numbers[name]]) or board
            if name not in numbers:
                break
            word.append(numbers[name])
        return tuple(word)

    def show(self, board: Board, in_rows: bool = False) -> str:
        """A board on one line, in the judge's symbols and its order, or in rows: `1234/8765`."""
        typing = self.judge.typing._replace(packed=True, rows=self.judge.typing.rows or in_rows)
        return typed_boards(typing, self.puzzle).write(board).replace("\n", "/")

    def outputs(self, cases: Sequence[Case]) -> list[str]:
        """The right output, case by case."""
        self.prepare(cases)
        return [self.judge.output(n, case, self.answer(case)) for n, case in enumerate(cases, 1)]

    def playing(self, actions: Mapping[int, Action]) -> Oracle:
        """The same oracle, but the moves with these numbers do something else."""
        played = tuple(
            Move(name, actions.get(number, action))
            for number, (name, action) in enumerate(self.puzzle.in_play)
        )
        definition = self.puzzle.definition._replace(moves=played, extras=())
        return Oracle(self.judge, Planner(Puzzle.of(definition, "listed")), self.run, self.say)

    @cached_property
    def backward(self) -> Oracle:
        """Every move turned round: its distances from the solved board are ours to it."""
        return self.playing({n: m.action.power(-1) for n, m in enumerate(self.puzzle.in_play)})

    @property
    def outward(self) -> Oracle:
        """The one whose search from the solved board meets the boards that cases give."""
        return self if self.judge.has_target else self.backward

    def case_of(self, board: Board) -> Case:
        """The case between a board and the solved one."""
        solved, limit = self.puzzle.pieces.solved, self.judge.limit
        return Case(solved, board, limit) if self.judge.has_target else Case(board, solved, limit)
