import random
from itertools import permutations

import naive
import numpy as np
import pytest

import shortlex
from shortlex._engines.deep.automaton import build_automaton
from shortlex._group.chain import build_chain
from shortlex._group.symmetry import symmetries
from shortlex._model import perm as perms
from shortlex._model.question import pose
from shortlex._runtime.run import Run
from shortlex._tables.bounds.databases import Heuristics, Supply
from shortlex._tables.bounds.goal import GoalFacts
from shortlex._tables.bounds.offers import Budget, Prices
from shortlex._tables.bounds.patterns import PatternChooser
from shortlex._tables.dense.distances import distances
from shortlex._tables.dense.transitions import Transitions


def accepted(automaton, mode, length):
    words = [((), mode)]
    for _ in range(length):
        words = [
            ((*word, move), after)
            for word, state in words
            for move, after in enumerate(automaton.after[state].tolist())
            if after >= 0
        ]
    return [word for word, _ in words]


@pytest.mark.parametrize("tried", [30, 300, 100_000])
def test_automata_accept_every_answer_and_a_full_one_nothing_else(tried):
    rng = random.Random(tried)
    for _ in range(15):
        puzzle, successors = naive.random_puzzle(rng, most_cells=6)
        words = naive.words_from(puzzle.solved, successors)
        first = [word for word in words.values() if len(word) == 5]
        ends = [((), puzzle.solved)]
        for _ in range(5):
            ends = [((*word, m), after) for word, board in ends for m, after in successors(board)]
        shortest = [word for word, board in ends if len(words[board]) == 5]
        for kind, wanted in (("first", first), ("shortest", shortest)):
            automaton = build_automaton(puzzle, tried, kind, Run())
            found = [tuple(puzzle.moves[m] for m in word) for word in accepted(automaton, 0, 5)]
            assert found == wanted if tried == 100_000 else set(found) >= set(wanted)


def test_the_automaton_of_a_sliding_puzzle_knows_each_mode():
    puzzle = shortlex.load("slide:2x3")
    automaton = build_automaton(puzzle, 100_000, "first", Run())
    for mode in range(6):
        start = [*range(mode), "x", *range(mode, 5)]
        counts = naive.counts(naive.words_from(start, naive.slides(2, 3)))
        assert automaton.word_counts(mode, len(counts)) == [*counts, 0]


def test_the_cube_gets_the_canonical_sequences():
    automaton = build_automaton(shortlex.load("cube3"), 2048, "first", Run())
    assert automaton.word_counts(0, 4) == [1, 18, 243, 3240, 43254]


@pytest.mark.parametrize(
    ("name", "count"),
    [("cube3", 48), ("cube:4", 48), ("slide:3x3", 8), ("topspin:8", 2), ("pancake:6", 1)],
)
def test_symmetries_turn_moves_into_moves(name, count):
    puzzle = shortlex.load(name)
    found = symmetries(puzzle)
    assert len(found) == count
    for cells, moves in found:
        for mode in range(puzzle.move_table.modes):
            images = puzzle.move_table.steps(
                cells[mode] if not puzzle.move_table.has_one_mode else 0
            )
            for step, move in zip(puzzle.move_table.steps(mode), moves, strict=True):
                image = images[move] and perms.apply(images[move].perm, cells)
                assert (step and perms.apply(cells, step.perm)) == image


def test_patterns_follow_every_piece_and_seed_every_goal_placement():
    puzzle = shortlex.Puzzle(naive.MAGIC, [1, 1, 2, 2, 2, 3, 4, 5])
    solved = puzzle.pieces.solved
    patterns = list(
        PatternChooser(GoalFacts(puzzle, pose(puzzle.pieces, solved, solved))).patterns(7000)
    )
    assert [pattern.chain.order for pattern in patterns[:1]] == [8 * 7 * 6 * 5 * 4]
    assert {colour for pattern in patterns for colour in pattern.images[0].colours} == set(solved)
    for pattern in patterns:
        base = [level.piece for level in pattern.chain.levels]
        seeded = [
            perms.apply(pattern.chain.element(seed), base) for seed in pattern.seeds().tolist()
        ]
        colours = pattern.images[0].colours
        wanted = [c for c in permutations(range(8), len(base)) if perms.apply(solved, c) == colours]
        assert sorted(seeded) == wanted


@pytest.mark.parametrize("fold", [1, 2])
def test_a_database_with_many_layers_keeps_the_last_ones_exact(fold):
    puzzle = shortlex.load("lrx:7")
    moves = {
        name: step.perm for name, step in zip(puzzle.moves, puzzle.move_table.steps(0), strict=True)
    }
    index = Transitions.build(puzzle, build_chain(puzzle).tidied())
    table, counts, floor = distances(index, np.zeros(1, np.int64), Run(2), fold=fold)
    least = {}
    assert 0 < floor <= len(counts) - 11
    for board, word in naive.words_from(range(7), naive.turns(moves)).items():
        entry = index.layout.place(index.chain.number(perms.inverse(board))) // fold
        least.setdefault(entry, len(word))
    for entry, distance in least.items():
        assert table[entry // 2] >> 4 * (entry % 2) & 15 == max(0, distance - floor)


def test_the_first_pattern_is_the_columns_that_have_yet_to_pass_the_middle():
    puzzle = shortlex.load("magic:10")
    goal = GoalFacts(puzzle, pose(puzzle.pieces, puzzle.pieces.solved, puzzle.pieces.solved))
    assert sorted(next(PatternChooser(goal).patterns(2**25)).base) == [1, 2, 3, 16, 17, 18]


def test_larger_sums_stay_stronger_when_a_better_automaton_lowers_the_growth():
    puzzle, run = shortlex.load("slide:4x4"), Run()
    question = pose(puzzle.pieces, puzzle.pieces.solved, puzzle.pieces.solved)
    databases = Heuristics(GoalFacts(puzzle, question), Supply(prices=Prices(smallest=16**3)), run)
    databases.take(databases.best_offer(Budget(1e7, 2**30), 0, 3, run), run)
    assert databases.bytes == 5 * 16**3
    assert databases.best_offer(Budget(5e7, 2**30), 0, 2.13, run).bytes == 3 * 16**4 + 16**3
