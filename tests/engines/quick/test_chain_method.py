"""The chain method's words, replayed, on puzzles whose reachable boards are known."""

from math import prod
from random import Random

import naive
import pytest
from sympy.combinatorics import Permutation, PermutationGroup

import shortlex
from shortlex._engines.quick import chain
from shortlex._engines.quick.method import Problem
from shortlex._runtime.run import Run


def colours(board):
    names = {}
    return tuple(names.setdefault(label, len(names)) for label in board)


def played(puzzle, board, word):
    for move in word:
        board = tuple(board[cell] for cell in puzzle.move_table.steps(0)[move].perm)
    return board


def scrambled(puzzle, target, rng):
    return played(puzzle, target, rng.choices(range(len(puzzle.moves)), k=rng.randint(300, 310)))


def solve(puzzle, start, target, work=0.001, run=None, planned=None):
    """The words, once it is checked that each is right and shorter than the last."""
    run = run or Run(1)
    method = chain.plan(puzzle, planned or target, puzzle.pieces.mode_of)
    words = list(method.words(Problem(start, target), work, run))
    assert all(played(puzzle, start, word) == target for word in words)
    assert [len(word) for word in words] == sorted({len(word) for word in words}, reverse=True)
    return words


@pytest.mark.parametrize("repeats", [False, True])
def test_a_word_or_a_proof_for_any_arrangement(repeats):
    rng, verdicts = Random(1), set()
    for _ in range(40):
        puzzle, successors = naive.random_puzzle(rng, repeats, most_cells=6)
        target = colours(puzzle.solved)
        start = tuple(rng.sample(target, len(target)))
        verdicts.add(is_reachable := target in naive.words_from(start, successors))
        if is_reachable:
            assert solve(puzzle, start, target)
        else:
            with pytest.raises(shortlex.NoAnswerError, match="unreachable"):
                solve(puzzle, start, target)
    assert verdicts == {False, True}


def test_the_table_has_the_order_of_the_group():
    rng = Random(2)
    for _ in range(15):
        moves = naive.random_moves(rng, rng.randint(5, 14), rng.randint(1, 3))
        puzzle = shortlex.Puzzle(moves)
        table = (
            chain.plan(puzzle, colours(puzzle.solved), puzzle.pieces.mode_of)
            ._prepared(Run(1))
            .table
        )
        order = PermutationGroup([Permutation(move) for move in moves.values()]).order()
        assert prod((table.entry >= 0).sum(axis=1).tolist()) == order


def test_orbits_that_move_together_with_repeated_colours():
    """Equal pieces of one orbit must be chosen to suit another, which no base order foresees."""
    rng = Random(3)
    for _ in range(8):
        moves = naive.random_moves(rng, 9, 3)
        puzzle = shortlex.Puzzle({name: [*m, *(9 + c for c in m)] for name, m in moves.items()})
        target = colours(rng.choices(range(3), k=18))
        assert solve(puzzle, scrambled(puzzle, target, rng), target)


@pytest.mark.parametrize("is_known", [True, False])
def test_a_trap_that_only_the_last_level_shows(is_known, monkeypatch):
    """All moves are even, and the base was made for other colours: the equal pair comes first."""
    if not is_known:
        monkeypatch.setattr(chain.Reach, "element", lambda *_: None)
    cells = list(range(15))
    puzzle = shortlex.Puzzle({"A": [*cells[1:], 0], "B": [1, 2, 0, *cells[3:]]}, metric="quarter")
    rng = Random(4)
    first = chain.plan(puzzle, tuple(cells), puzzle.pieces.mode_of)._base[:2].tolist()
    target = colours(-1 if cell in first else cell for cell in cells)
    for _ in range(6):
        assert solve(puzzle, scrambled(puzzle, target, rng), target, 0, planned=tuple(cells))


@pytest.mark.parametrize(("name", "most"), [("cube3", 60), ("magic:8", 200), ("lrx:16", 160)])
def test_work_shortens_and_threads_change_nothing(name, most):
    puzzle = shortlex.load(name)
    target = colours(puzzle.pieces.solved)
    start = scrambled(puzzle, target, Random(5))
    words = solve(puzzle, start, target, 0.02)
    assert len(words[-1]) < min(len(words[0]), most)
    assert solve(puzzle, start, target, 0.02, Run(2)) == words


def test_a_stored_table_gives_the_same_words(monkeypatch, cache_dir):
    puzzle = shortlex.load("lrx:12")
    target = colours(puzzle.pieces.solved)
    start = scrambled(puzzle, target, Random(6))
    words = solve(puzzle, start, target)
    monkeypatch.setattr(chain, "_MIN_STORED", 0)
    assert solve(puzzle, start, target) == words
    (file,) = cache_dir.glob("chain-*.shortlex-table")
    file.write_bytes(file.read_bytes()[:-8] + b"damaged!")
    assert solve(puzzle, start, target) == words
    monkeypatch.setattr(chain.word_chain, "build", lambda *_: pytest.fail("it was built again"))
    assert solve(puzzle, start, target) == words


@pytest.mark.parametrize("name", ["slide:3x3", "magic:1000"])
def test_it_declines_a_blank_and_a_huge_table(name):
    puzzle = shortlex.load(name)
    assert chain.plan(puzzle, puzzle.pieces.solved, puzzle.pieces.mode_of) is None
