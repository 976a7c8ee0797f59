"""Seeded puzzles with conditions, in every engine that takes them, against the naive search."""

import random
from collections import Counter

import forced
import naive
import pytest

import shortlex
from shortlex import NoAnswerError
from shortlex._engines.census.layered import layered_census
from shortlex._engines.quick.portfolio import Portfolio
from shortlex._group.reach import Reach
from shortlex._model import shapes
from shortlex._model.question import pose
from shortlex._runtime.run import Run
from shortlex._tables.space import Space


def puzzles(seed, count, listed=False):
    """Puzzles that lead to some boards, each with its successors and those boards' words."""
    rng = random.Random(seed)
    while count:
        puzzle, successors = naive.random_ruled_puzzle(rng)
        words = naive.words_from(puzzle.solved, successors, most=1_500)
        if words and len(words) > 10 and (not listed or Space(puzzle).covers(puzzle.pieces.solved)):
            count -= 1
            yield rng, puzzle, successors, words


def any_board(rng, puzzle):
    """A legal board, which may have a shape that the solved board never leads to."""
    while True:
        board = tuple(rng.sample(puzzle.solved, puzzle.cells))
        try:
            puzzle.read(board)
        except shortlex.InputError:
            continue
        return board


def check(solver, successors, start, target):
    words = naive.words_from(start, successors)
    wanted = next((word for end, word in words.items() if naive.matches(end, target)), None)
    if wanted is None:
        with pytest.raises(NoAnswerError, match="unreachable: "):
            solver.solve(target, start=start)
        return
    assert solver.solve(target, start=start).moves == wanted
    if len(wanted) < 8:
        every = naive.all_shortest(start, target, successors, len(wanted))
        assert [answer.moves for answer in solver.solve_all(target, start=start)] == every
        assert solver.count(target, start=start) == len(every)
    if len(wanted) < 4 and len(set(start)) == len(start):
        longer = naive.with_slack([start], lambda end: naive.matches(end, target), successors, 1)
        assert [each.moves for each in solver.solve_all(target, start=start, slack=1)] == longer


def targets(rng, start, successors):
    board = rng.choice(list(naive.words_from(start, successors)))
    return board, [None if rng.random() < 0.4 else label for label in board]


@pytest.mark.parametrize("way", ["plain", "short", "unlisted"])
def test_plain_python_from_any_start(way, monkeypatch):
    if way == "unlisted":
        monkeypatch.setattr(shapes, "_MAX_LISTED", 0)
    for rng, puzzle, successors, words in puzzles(way, 10):
        solver = forced.solver("plain" if way == "plain" else "short", puzzle)
        for start in (rng.choice(list(words)), any_board(rng, puzzle)):
            for target in (*targets(rng, start, successors), any_board(rng, puzzle)):
                check(solver, successors, start, target)


@pytest.mark.parametrize("way", forced.TUNINGS)
def test_the_deep_search(way):
    for rng, puzzle, successors, words in puzzles(way, 4, listed=True):
        solver, start = forced.solver(way, puzzle), rng.choice(list(words))
        for target in (*targets(rng, start, successors), any_board(rng, puzzle)):
            check(solver, successors, start, target)


def test_the_planner_in_bulk():
    for rng, puzzle, _, words in puzzles("bulk", 6):
        boards = [*rng.choices(list(words), k=40), any_board(rng, puzzle)]
        answers = shortlex.Solver(puzzle).solve_many(boards)
        assert [answer and answer.moves for answer in answers] == list(map(words.get, boards))


def test_censuses_counts_and_random_boards():
    for rng, puzzle, _, words in puzzles("census", 20):
        assert list(shortlex.Solver(puzzle).census().counts) == naive.counts(words)
        reach = Reach(puzzle)
        assert reach.boards() == len(words)
        drawn = Counter(reach.random_board(rng) for _ in range(20))
        assert drawn.keys() <= set(map(puzzle.read, words))
        assert len(drawn) > 4
        if Space(puzzle).covers(puzzle.pieces.solved):
            layers = naive.finished(layered_census(puzzle, Run(), None))
            assert list(layers.counts) == naive.counts(words)


def test_the_quick_engine():
    for rng, puzzle, _, words in puzzles("quick", 5, listed=True):
        if Reach(puzzle)._home.is_reversible:
            start, end = map(puzzle.read, rng.sample(list(words), 2))
            question = pose(puzzle.pieces, start, end)
            *_, word = Portfolio(Space(puzzle)).words(question, None, 0.02, Run())
            assert puzzle.trail(start, word)[-1] == end
