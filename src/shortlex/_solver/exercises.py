"""Random boards at an exact distance from the solved board.

Where that layer can be listed, it is dealt like a pack of cards. Otherwise a random walk goes on
until an optimal solve shows that it has got that far, which favours boards that many words lead to.
The choice rests on the puzzle and the distance alone, so a seed gives the same boards anywhere.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from math import inf
from random import Random

from shortlex._engines.census import CensusTerms, take_census
from shortlex._model import perm as perms
from shortlex._model.errors import LimitError, NoAnswerError, counted
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms
from shortlex._runtime.run import Run
from shortlex._solver.planner import Planner
from shortlex._solver.results import Answer
from shortlex._tables.small import BYTE_CELLS, SmallTable

PLAIN_BOARDS, PLAIN_LAYER_BYTES = 400_000, 100_000_000  # beyond these, compiled code is quicker
COUNTED_BOARDS = 2**29  # a census of so many takes seconds,
COUNTED_WITH_REPEATS = 2**24  # and of so many in a hash table
LISTED_BOARDS = 150_000  # of a census's last layer
SCRAMBLE_EFFORT = 0.02  # a sixth of a second of search, in which a cube gets about 20 moves
BLIND_SOLVES = 1_000  # for one board, where it is not known that there is any


def boards_at(planner: Planner, distance: int, rng: Random, run: Run) -> Iterator[Board]:
    """Endless boards to which the shortest word from the solved board has `distance` moves."""
    puzzle = planner.puzzle

    def wanted(table: SmallTable) -> bool:
        small = len(table.words) <= PLAIN_BOARDS and table.next_bytes <= PLAIN_LAYER_BYTES
        return small and table.depth < distance

    if puzzle.cells <= BYTE_CELLS:
        table = SmallTable(puzzle, puzzle.pieces.solved, puzzle.pieces.mode_of).grow_while(
            wanted, run
        )
        if table.depth == distance:
            return _dealt(table.frontier, rng)
        if table.complete:
            raise _too_far(distance, table.depth)
    most = COUNTED_BOARDS if puzzle.pieces.distinct else COUNTED_WITH_REPEATS
    if known := (planner.space.reach.boards() or inf) <= most:
        counts = take_census(planner.space, run, CensusTerms(distance)).counts
        if len(counts) <= distance:
            raise _too_far(distance, len(counts) - 1)
        if counts[-1] <= LISTED_BOARDS:
            layer = take_census(planner.space, run, CensusTerms(distance, LISTED_BOARDS)).farthest
            return _dealt(list(map(puzzle.read, layer)), rng)
    run.note("the layer is too large to list: each board is a random walk, checked by solving it")
    return (_walked(planner, distance, known, rng, run) for _ in count())


def scramble_for(planner: Planner, board: Board, shortest: bool, run: Run) -> Answer:
    """A word from the solved board to this one. Unless it must be `shortest`, a quick one will do.

    The effort is fixed, so that a seed gives the same words on any machine.
    """
    terms = Terms() if shortest else Terms(quick=True, effort=SCRAMBLE_EFFORT)
    return planner.answer(Query(planner.puzzle.pieces.solved, board, terms), run)


def _too_far(distance: int, farthest: int) -> NoAnswerError:
    return NoAnswerError(
        f"no board is {counted(distance, 'move')} from solved: the farthest are at {farthest:,}"
    )


def _dealt(layer: Sequence[Sequence[int]], rng: Random) -> Iterator[Board]:
    """No board comes twice until all have come."""
    pack = sorted(map(tuple, layer))
    while True:
        rng.shuffle(pack)
        yield from pack


def _walked(planner: Planner, distance: int, exists: bool, rng: Random, run: Run) -> Board:
    """A move adds at most 1 to the distance, so making up what is lacking never overshoots."""
    puzzle, solved = planner.puzzle, planner.puzzle.pieces.solved
    board, reached = solved, 0
    for _ in count() if exists else range(BLIND_SOLVES):
        board = _wandered(puzzle, board, distance - reached, rng, run)
        try:
            reached = len(planner.answer(Query(solved, board), run))
        except LimitError as error:
            raise LimitError(
                f"while solving a drawn board to check its distance: {error}"
            ) from None
        if reached == distance:
            return board
    raise LimitError(
        f"{BLIND_SOLVES:,} random walks found no board {counted(distance, 'move')} from solved; "
        "there may be none"
    )


def _wandered(puzzle: Puzzle, board: Board, moves: int, rng: Random, run: Run) -> Board:
    """The end of a walk that never steps straight back. From a dead end it starts again."""
    before = board
    for _ in range(moves):
        run.check()
        steps = filter(None, puzzle.move_table.steps(puzzle.pieces.mode_of(board)))
        onward = [after for step in steps if (after := perms.apply(board, step.perm)) != before]
        before, board = board, rng.choice(onward or [puzzle.pieces.solved])
    return board
