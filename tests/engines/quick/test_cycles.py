"""The 3-cycle method: its words replay, on every kind of puzzle that it takes."""

import itertools
import random

import pytest

import shortlex
from shortlex._engines.quick import cycles
from shortlex._engines.quick.cycles import commutators, tiers
from shortlex._engines.quick.method import Problem
from shortlex._model import perm as perms
from shortlex._runtime.run import Run


def breadth_first(puzzle, problem, work, run):
    words = {problem.start: ()}
    queue = [problem.start]
    for board in queue:
        if board == problem.target:
            return words[board]
        for move, step in enumerate(puzzle.move_table.steps(0)):
            after = perms.apply(board, step.perm)
            if after not in words:
                words[after] = (*words[board], move)
                queue.append(after)
    return None


def planned(puzzle):
    return cycles.plan(puzzle, puzzle.pieces.solved, puzzle.pieces.mode_of, breadth_first)


def scrambled(puzzle, seed, target=None):
    rng, target = random.Random(seed), target or puzzle.pieces.solved
    word = [rng.randrange(len(puzzle.moves)) for _ in range(300 + seed)]
    return Problem(puzzle.trail(target, word)[-1], target)


def wrong_after(puzzle, problem, word):
    board = puzzle.trail(problem.start, word)[-1]
    return sum(have != want for have, want in zip(board, problem.target, strict=True))


def twisting_ring(slots, twists):
    """A ring that shifts, and a swap that also twists one piece."""
    shift = perms.with_twists([*range(1, slots), 0], [0] * slots, twists)
    swap = perms.with_twists([1, 0, *range(2, slots)], [1] + [0] * (slots - 1), twists)
    return shortlex.Puzzle({"L": shift, "X": swap}, metric="quarter")


def shuffles(cells):
    rng = random.Random(1)
    moves = {name: rng.sample(range(cells), cells) for name in "AB"}
    return shortlex.Puzzle(moves, metric="quarter")


PUZZLES = {
    "twists": lambda: shortlex.load("cube3"),
    "paired cells and fixed centres": lambda: shortlex.load("cube:5", metric="quarter"),
    "an equator": lambda: shortlex.load("globe:2x4"),
    "one-way moves": lambda: shortlex.load("magic:6"),
    "one-way moves that are dear to undo": lambda: shortlex.load("magic:14"),
    "a total twist": lambda: twisting_ring(7, 4),
    "flips": lambda: shortlex.load("burnt-pancake:7"),
    "moves that shift everything": lambda: shuffles(14),
}


@pytest.mark.parametrize("tables", [True, False], ids=["annealing", "buffer"])
@pytest.mark.parametrize("kind", PUZZLES)
def test_words_replay_and_shorten(kind, tables, monkeypatch):
    monkeypatch.setattr(commutators, "_POOL", 150)
    monkeypatch.setattr(commutators, "_PAIRS", 200)
    if not tables:
        monkeypatch.setattr(tiers, "_TABLE_POINTS", 0)
    puzzle = PUZZLES[kind]()
    method, rng = planned(puzzle), random.Random(0)
    few_colours = tuple(rng.randrange(2) for _ in range(puzzle.cells))
    distinct = perms.identity(puzzle.cells)
    for seed, target in enumerate([None, distinct, few_colours, (0, *distinct[:-1])]):
        problem = scrambled(puzzle, seed, target)
        words = list(method.words(problem, 0.01, Run()))
        assert {wrong_after(puzzle, problem, word) for word in words} == {0}
        assert all(len(one) > len(later) for one, later in itertools.pairwise(words))


def test_an_orbit_too_large_for_a_table_takes_quadratic_length():
    puzzle = shortlex.load("lrx:300")
    problem = Problem(tuple(random.Random(0).sample(range(300), 300)), perms.identity(300))
    (word,) = planned(puzzle).words(problem, 1, Run())
    moves = [step.perm for step in puzzle.move_table.steps(0)]
    assert perms.apply(problem.start, perms.product(300, moves, word)) == problem.target
    assert len(word) < 2 * 300**2


def test_wrong_cells_are_used_and_not_exceeded():
    puzzle = shortlex.load("cube:4")
    method, problem = planned(puzzle), scrambled(puzzle, 0)
    exact, loose = (next(method.words(problem._replace(wrong=n), 0, Run())) for n in (0, 30))
    assert 0 < wrong_after(puzzle, problem, loose) <= 30
    assert len(loose) < len(exact)


def test_threads_and_the_cache_change_nothing(cache_dir):
    puzzle = shortlex.load("cube:4")
    problem = scrambled(puzzle, 1)
    cold = list(planned(puzzle).words(problem, 0.1, Run(threads=2)))
    assert list(planned(puzzle).words(problem, 0.1, Run(threads=1))) == cold
    (stored,) = cache_dir.glob("cycles-*table")
    stored.write_bytes(stored.read_bytes()[:-2000] + bytes(2000))
    assert list(planned(puzzle).words(problem, 0.1, Run(threads=1))) == cold


@pytest.mark.parametrize("cells", [(0, 1, 2), (0, 3), (0, 30)], ids=["twist", "torn", "foreign"])
def test_no_word_for_a_board_out_of_reach(cells):
    puzzle = shortlex.load("cube3")
    target = perms.identity(puzzle.cells)
    problem = Problem(perms.from_cycles(puzzle.cells, [cells]), target)
    assert list(planned(puzzle).words(problem, 0, Run())) == []


@pytest.mark.parametrize("name", ["slide:3x3", "lrx:4"])
def test_declines_a_blank_and_small_orbits(name):
    assert planned(shortlex.load(name)) is None


@pytest.mark.parametrize("kind", ["twists", "a total twist", "flips", "an equator"])
def test_the_table_alone_finishes_any_board(kind, monkeypatch):
    """With no annealing the table meets every case: twins, swaps, and pieces only twisted."""
    monkeypatch.setattr(cycles, "_FEWEST_STEPS", 0)
    monkeypatch.setattr(commutators, "_PAIRS", 200)
    puzzle, rng = PUZZLES[kind](), random.Random(0)
    method = planned(puzzle)
    for seed in range(12):
        target = tuple(rng.randrange(2 + seed**2) for _ in range(puzzle.cells))
        problem = scrambled(puzzle, seed, target)
        (word,) = method.words(problem, 0, Run())
        assert wrong_after(puzzle, problem, word) == 0


def test_wide_turns_make_a_tier_of_each_orbit_or_pair_in_two_rounds(monkeypatch):
    """Each tier once took a search of its own, and a 21x21x21 cube had no word after 100 s."""
    weigh, cells = commutators._weigh, []
    monkeypatch.setattr(commutators, "_weigh", lambda *a: cells.append(len(a[0])) or weigh(*a))
    monkeypatch.setattr(commutators, "_PAIRS", 1)
    puzzle, notes = shortlex.load("cube:6"), []
    problem = scrambled(puzzle, 0)
    (word,) = planned(puzzle).words(problem, 0, Run(1, progress=notes.append))
    assert wrong_after(puzzle, problem, word) == 0
    assert any("7 of 7 large orbits" in note.text for note in notes)
    assert sum(cells) <= 2 * puzzle.cells * (len(puzzle.moves) + 1) + puzzle.cells


def test_an_orbit_with_long_cycles_leaves_shorter_ones_to_those_before_it():
    """With wide turns, a 3-cycle of wings has 10 moves while the other wings must stay."""
    puzzle = shortlex.load("cube:6")
    method = planned(puzzle)
    method._prepare(Run(1))
    shortest = [int(table.lengths.min()) for one in method._solvers for table in one._tables]
    assert sorted(shortest) == [8] * 6 + [10]
