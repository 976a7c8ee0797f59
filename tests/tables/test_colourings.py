"""A colouring's numbers, and the search over them, against the naive search."""

import random
from itertools import permutations

import naive
import numpy as np
import pytest

import shortlex
from shortlex._engines.census.layered import layered_census
from shortlex._engines.census.start import starting_from
from shortlex._model.board_text import public_board
from shortlex._model.perm import orbits
from shortlex._runtime.run import Run
from shortlex._tables.dense import two_bit
from shortlex._tables.dense.automaton import RankAutomaton
from shortlex._tables.dense.colouring import Colouring
from shortlex._tables.dense.layout import board_chain


@pytest.fixture(autouse=True)
def _short_tasks(monkeypatch):
    """So that small spaces are split among the threads too."""
    monkeypatch.setattr(two_bit, "_TASK_IMAGES", 1)
    monkeypatch.setattr(two_bit, "_UNRANKED_SPANS", 1)


def colouring_of(puzzle):
    return Colouring.of(puzzle, puzzle.pieces.solved, puzzle.pieces.mode_of)


def census(puzzle, most=None, boards=None, max_length=None, farthest=20):
    colouring = colouring_of(puzzle)
    numbering = RankAutomaton.of(colouring).numbering(most)
    search = two_bit.TwoBitSearch(colouring, numbering, boards, Run(2))
    return naive.finished(search.census(puzzle.pieces.solved, max_length), farthest)


@pytest.mark.parametrize("most", [2, 30, None])
def test_numbers_are_the_ranks_of_a_multisets_arrangements(most):
    puzzle = starting_from(shortlex.load("lrx:8"), "00011223")
    colouring = colouring_of(puzzle)
    numbering, [orbit] = RankAutomaton.of(colouring).numbering(most), colouring.orbits
    boards = numbering.boards(np.arange(numbering.size))
    in_order = boards[:, [cell for (cell,) in orbit.blocks]].tolist()
    assert list(map(tuple, in_order)) == sorted(set(permutations(puzzle.pieces.solved)))
    assert list(map(numbering.number, boards.tolist())) == list(range(1680))


@pytest.mark.parametrize("seed", range(60))
def test_random_puzzles(seed):
    rng = random.Random(seed)
    puzzle, words = naive.coloured_puzzle(rng)
    counts, most = naive.counts(words), rng.choice([2, 16, None])
    assert colouring_of(puzzle).size >= len(words)
    for boards, depth, keep in [
        (None, None, 20),
        (len(words), None, 1),
        (None, rng.randrange(len(counts)), rng.choice([3, 5000])),
    ]:
        layers = census(puzzle, most, boards, depth, keep)
        last = len(counts) - 1 if depth is None else depth
        assert layers.counts == counts[: last + 1]
        assert layers.complete == (last == len(counts) - 1) or depth == len(counts) - 1
        assert layers.farthest == sorted(b for b, word in words.items() if len(word) == last)[:keep]


def test_threads_share_the_layers_of_a_large_space():
    puzzle = starting_from(shortlex.load("lrx:14"), "00000111112222")
    hashed = naive.finished(layered_census(puzzle, Run(1), None), 20)
    assert census(puzzle) == census(puzzle, most=100) == hashed


def test_a_board_of_many_fields():
    ring = {"L": [*range(1, 150), 0], "X": [1, 0, *range(2, 150)]}
    solved = [1, 1] + [0] * 148
    puzzle, words = shortlex.Puzzle(ring, solved), naive.words_from(solved, naive.turns(ring))
    assert len(RankAutomaton.of(colouring_of(puzzle)).numbering().fields) > 8
    layers = census(puzzle, farthest=1)
    assert layers.counts == naive.counts(words)
    farthest = min(board for board, word in words.items() if len(word) == len(layers.counts) - 1)
    assert [public_board(puzzle.pieces, board) for board in layers.farthest] == [farthest]


def stickers(name, colour_of):
    """A puzzle that says nothing of its pieces: each cell is a sticker."""
    puzzle = shortlex.load(name)
    moves = {f"m{at}": list(step.perm) for at, step in enumerate(puzzle.move_table.steps(0))}
    return shortlex.Puzzle(moves, [colour_of(cell) for cell in range(puzzle.cells)])


def test_pieces_and_twist_sums_are_found_from_the_moves_alone():
    """Kociemba's first phase: the corners' twists, the edges' flips, and the middle slice."""
    cube = shortlex.load("cube3")
    kept = [
        step.perm
        for name, step in zip(cube.moves, cube.move_table.steps(0), strict=True)
        if name[0] in "UD" or name.endswith("2")
    ]
    orbit = orbits(cube.cells, kept)
    assert colouring_of(stickers("cube3", orbit.__getitem__)).size == 3**7 * 2**11 * 495


def test_a_chain_serves_stickers_that_no_word_swaps_unseen():
    faces = [4, 0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 5, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3]
    assert board_chain(stickers("cube2", faces.__getitem__)).order == 3_674_160
    assert board_chain(stickers("cube2", lambda cell: min(faces[cell], 1))) is None


def test_too_many_kinds_have_no_numbering():
    puzzle = starting_from(shortlex.load("lrx:20"), [0, *range(19)])
    assert RankAutomaton.of(colouring_of(puzzle)) is None
