"""Swap puzzles: the bounds against true distances, and the words against the naive search."""

import random
from itertools import combinations

import naive
import pytest

import shortlex
from shortlex._engines.interface import Known, Request
from shortlex._engines.swaps import SwapEngine
from shortlex._engines.swaps.bounds import swap_bounds
from shortlex._model.perm import from_cycles
from shortlex._model.query import Part, Terms
from shortlex._runtime.run import Run
from shortlex._tables.space import Space


def of_cycles(cells, cycles):
    return {f"m{at}x": from_cycles(cells, [cycle]) for at, cycle in enumerate(cycles)}


def grid(side):
    cells = range(side * side)
    edges = [(a, a + 1) for a in cells if (a + 1) % side] + [(a, a + side) for a in cells[:-side]]
    return shortlex.Puzzle(of_cycles(len(cells), edges))


def answered(moves, solved):
    """The share of the targets that the engine answers. All that it says of any must be true."""
    puzzle = shortlex.Puzzle(moves, solved)
    start, engine = puzzle.pieces.solved, SwapEngine(Space(puzzle))
    bounds = swap_bounds(puzzle.move_table.perms)
    words, finals = list(naive.words_from(start, naive.turns(moves)).items())[1:], 0
    for target, word in words:
        usable = [bound for bound in bounds if bound.suits_repeats or puzzle.pieces.distinct]
        assert max(bound.moves(start, target) for bound in usable) <= len(word)
        request = Request(engine.space, Part(start, target), Terms())
        request.has_word = True  # which spares the proof that there is one
        *_, last = engine.search(request, Known(1), Run())
        assert last.lower_bound <= len(word)
        if last.final:
            assert tuple(puzzle.moves[move] for move in last.word) == word
            finals += 1
    return finals / len(words)


@pytest.mark.parametrize("seed", range(12))
def test_random_swaps_and_one_way_cycles(seed):
    rng = random.Random(seed)
    cycles = [rng.sample(range(5), rng.choice([2, 2, 2, 3, 4])) for _ in range(rng.randint(3, 7))]
    assert answered(of_cycles(5, cycles), [0, 0, 1, 1, 2] if seed % 2 else range(5)) > 0


@pytest.mark.parametrize("solved", [range(5), [2, 0, 1, 0, 1, 0]])
def test_inversions_are_exact_however_a_row_is_numbered(solved):
    row = random.Random(1).sample(range(len(solved)), len(solved))
    assert (
        answered(of_cycles(len(row), [row[at : at + 2] for at in range(len(row) - 1)]), solved) == 1
    )


def test_cycles_are_exact_where_any_two_cells_swap():
    assert answered(of_cycles(5, combinations(range(5), 2)), range(5)) == 1


def test_a_long_row_in_reverse_takes_a_move_for_each_pair():
    answer = shortlex.solve(start=range(14, 0, -1), puzzle="adjacent:14")
    assert (len(answer), answer.optimal) == (91, True)


def test_an_allowance_leaves_the_bound():
    puzzle = shortlex.load("adjacent:14")
    engine, solved = SwapEngine(Space(puzzle), allowance=1e-4), puzzle.pieces.solved
    request = Request(engine.space, Part(solved[::-1], solved), Terms())
    assert list(engine.search(request, Known(1), Run())) == [Known(91)]


def test_a_quick_word_on_a_grid_is_near_half_the_sum_of_the_distances():
    start = random.Random(1).sample(range(25), 25)
    away = sum(abs(a // 5 - b // 5) + abs(a % 5 - b % 5) for a, b in enumerate(start))
    answer = shortlex.solve(start=[tile + 1 for tile in start], puzzle=grid(5), effort=0.03)
    assert away / 2 <= answer.lower_bound <= len(answer) <= 1.2 * away / 2
