"""Sets of goals and longer words, on every engine, against the naive search."""

import random
from operator import ne

import forced
import naive
import pytest
from goals import KINDS, drawn

import shortlex
from shortlex import NoAnswerError
from shortlex._model.question import pose
from shortlex._tables.bounds.goal import GoalFacts
from shortlex._tables.bounds.patterns import PatternChooser

CASES = [
    (way, kind)
    for way in forced.WAYS
    for kind in KINDS
    if way != "complete" or kind not in ("hidden", "wrong", "all")  # it takes only exact targets
]


def check(solver, successors, asked, starts, is_goal, blank=None):
    """Whether there was a word to compare."""
    tables = [naive.words_from(start, successors) for start in starts]
    words = [word for table in tables for board, word in table.items() if is_goal(board)]
    if not words:
        with pytest.raises(NoAnswerError, match="unreachable"):
            solver.solve(**asked)
        return False
    answer = solver.solve(**asked)
    assert answer.moves == min(words, key=lambda word: (len(word), word))
    assert solver.puzzle.apply(str(answer), start=asked["start"]) == answer.reached
    assert solver.puzzle.apply(answer, start=asked["start"]) == answer.boards()[-1]
    assert is_goal(answer.reached)
    if len(answer) < 8:
        ends = [((), start) for start in starts]
        for _ in answer.moves:
            ends = [((*word, m), after) for word, board in ends for m, after in successors(board)]
        every = sorted({word for word, board in ends if is_goal(board)})
        assert [each.moves for each in solver.solve_all(**asked)] == every
        assert solver.count(**asked) == len(every)
        slack = len(answer) % 4
        longer = naive.with_slack(starts, is_goal, successors, slack, blank)
        assert [each.moves for each in solver.solve_all(**asked, slack=slack)] == longer
    return bool(answer.moves)


@pytest.mark.parametrize(("way", "kind"), CASES)
def test_random_puzzles(way, kind):
    rng, compared = random.Random(f"{way} {kind}"), 0
    while compared < 6:
        puzzle, *question = drawn(rng, kind, repeats=way != "complete" and compared % 2)
        if not all(move.action.is_idle() for move in puzzle.in_play):
            compared += check(forced.solver(way, puzzle, threads=1 + compared % 2), *question)


@pytest.mark.parametrize(
    ("way", "wrong"),
    [(way, wrong) for way in forced.WAYS for wrong in (0, 2, 3) if way != "complete" or not wrong],
)
def test_sliding_tiles(way, wrong):
    rng, puzzle = random.Random(f"{way} {wrong}"), shortlex.load("slide:2x3")
    solver = forced.solver(way, puzzle)
    for _ in range(6):
        start, *targets = (tuple(rng.sample(puzzle.solved, 6)) for _ in range(4))
        asked = {"start": start, "target": targets[0], "alternatives": targets[1:], "wrong": wrong}

        def is_goal(board, targets=targets):
            return min(sum(map(ne, board, target)) for target in targets) <= wrong

        check(solver, naive.slides(2, 3), asked, [start], is_goal, "x")


@pytest.mark.parametrize("way", forced.TUNINGS)
@pytest.mark.parametrize("kind", ["wrong", "all"])
def test_goal_boards_too_many_to_list(way, kind, monkeypatch):
    monkeypatch.setattr("shortlex._engines.deep.goal_boards.MAX_LISTING", 0)
    rng, compared = random.Random(f"{way} {kind} unlisted"), 0
    while compared < 6:
        puzzle, successors, asked, starts, is_goal = drawn(rng, kind, repeats=compared % 2)
        if any(map(is_goal, naive.words_from(starts[0], successors))):  # or it is undecided
            compared += check(forced.solver(way, puzzle), successors, asked, starts, is_goal)


@pytest.mark.parametrize("way", forced.TUNINGS)
def test_gaps_allow_for_wrong_cells(way):
    flips = {f"F{k}": [*reversed(range(k)), *range(k, 7)] for k in range(2, 8)}
    rng, solver = random.Random(way), forced.solver(way, shortlex.Puzzle(flips, range(7)))
    words = naive.words_from(range(7), naive.turns(flips))
    for wrong in (2, 2, 2, 3, 3, 4):
        target = rng.sample(range(7), 7)
        wanted = next(w for board, w in words.items() if sum(map(ne, board, target)) <= wrong)
        assert solver.solve(target, wrong=wrong).moves == wanted


@pytest.mark.parametrize("way", forced.TUNINGS)
def test_wrong_cells_of_pieces_that_twist(way):
    rng, puzzle = random.Random(way), shortlex.load("burnt-pancake:5")
    solver, solved = forced.solver(way, puzzle), puzzle.pieces.solved
    words = naive.words_from(solved, naive.turns({n: turn.perm for n, turn in puzzle.in_play}))
    for wrong in (2, 2, 3, 4, 4, 5):
        target, word = rng.choice(list(words.items()))
        wanted = next(w for board, w in words.items() if sum(map(ne, board, target)) <= wrong)
        assert solver.solve(puzzle.apply(word), wrong=wrong).moves == wanted


def test_bounds_count_a_corner_out_of_place_as_three_wrong_cells():
    puzzle = shortlex.load("cube2")
    for wrong, placements in (
        (2, 1),
        (3, 1 + 2 * 17),
    ):  # one of two is home, the other in 17 others
        question = pose(puzzle.pieces, puzzle.pieces.solved, puzzle.pieces.solved, wrong)
        pattern = next(PatternChooser(GoalFacts(puzzle, question)).patterns(21 * 18))
        assert len(pattern.seeds()) == placements


def test_a_far_goal_never_delays_a_near_one():
    puzzle, notes = shortlex.load("magic:30"), []
    far = random.Random(0).sample(puzzle.solved, 60)
    solver = shortlex.Solver(puzzle, progress=notes.append)
    assert str(solver.solve(far, alternatives=[puzzle.apply("CBC")])) == "CBC"
    assert not any("deep" in note.text for note in notes)
