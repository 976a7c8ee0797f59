import json
import random
import weakref
from math import comb, factorial
from pathlib import Path

import naive
import numpy as np
import pytest

import shortlex
from shortlex._engines.census import layered
from shortlex._model.board_text import public_board
from shortlex._model.modes import ModeReader
from shortlex._runtime import memory
from shortlex._runtime.run import Run
from shortlex._tables.packed import ball as balls
from shortlex._tables.packed import sizes
from shortlex._tables.packed.packing import PackedMoves, Packing

ROOT = Path(__file__).parents[2]
KNOWN = {
    entry["args"]: entry["counts"]
    for entry in json.loads((ROOT / "benchmarks/data/census.json").read_text())
}


def layered_census(puzzle, run, max_length, keep, total=None):
    return naive.finished(layered.layered_census(puzzle, run, max_length, total), keep)


@pytest.mark.parametrize(("cells", "colours"), [(1, 1), (16, 16), (17, 17), (64, 2), (300, 300)])
def test_keys_unpack_and_sort_as_boards_do(cells, colours):
    rng, packing = random.Random(cells), Packing.of(cells, colours)
    boards = [tuple(rng.randrange(colours) for _ in range(cells)) for _ in range(50)]
    keys = packing.pack(boards)
    assert packing.unpack(keys) == boards
    assert packing.unpack(keys[np.lexsort(keys.T[::-1])]) == sorted(boards)


@pytest.mark.parametrize("cells", [5, 16, 17, 70, 300])
def test_shifts_move_cells_as_pull_lists_do(cells):
    rng = random.Random(cells)
    moves = naive.random_moves(rng, cells, 4)
    puzzle, packing = shortlex.Puzzle(moves), Packing.of(cells, cells)
    board = tuple(rng.sample(range(cells), cells))
    wanted = [after for _, after in naive.turns(moves)(board)]
    children, legal = balls.successors(
        PackedMoves.of(puzzle.move_table, packing, ModeReader(), Run()), packing.pack([board])
    )
    assert legal.all()
    assert packing.unpack(children) == wanted
    undone, _ = balls.successors(
        PackedMoves.of(puzzle.move_table.inverted, packing, ModeReader(), Run()), children
    )
    assert packing.unpack(undone[::5]) == [board] * 4


@pytest.mark.parametrize("threads", [1, 2])
def test_random_puzzles_match_the_naive_search(threads, monkeypatch):
    monkeypatch.setattr(balls, "TASK_STEPS", 512)
    rng = random.Random(threads)
    for case in range(40):
        puzzle, successors = naive.random_puzzle(rng, repeats=case % 2)
        words = naive.words_from(puzzle.solved, successors)
        counts = naive.counts(words)
        last = sorted(board for board, word in words.items() if len(word) == len(counts) - 1)
        found = layered_census(puzzle, Run(threads), None, 3)
        assert (found.counts, found.complete) == (counts, True)
        assert [public_board(puzzle.pieces, board) for board in found.farthest] == last[:3]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["slide:3x3", "burnt-pancake:7", "examples/two-colour-ring.toml"])
def test_published_censuses(name, threads, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert layered_census(shortlex.load(name), Run(threads), None, 0).counts == KNOWN[f"-p {name}"]


def test_the_first_layers_of_the_cube():
    found = layered_census(shortlex.load("cube3"), Run(2), 5, 2)
    assert found.counts == [1, 18, 243, 3240, 43239, 574908]  # OEIS A080601
    assert not found.complete
    assert len(found.farthest) == 2


def test_a_wide_board_of_two_colours():
    swaps = {f"S{at}": [*range(at), at + 1, at, *range(at + 2, 300)] for at in range(299)}
    found = layered_census(shortlex.Puzzle(swaps, [0] * 2 + [1] * 298), Run(2), None, 1)
    assert sum(found.counts) == comb(300, 2)
    assert len(found.counts) == 2 * 298 + 1
    assert found.farthest == [(1,) * 298 + (0,) * 2]


def test_a_layer_that_does_not_fit_is_refused_with_its_size():
    layered_census(shortlex.load("magic"), Run(1), 3, 1)
    cap, peak = memory.in_use() + 60 * 2**20, []
    run = Run(2, cap, progress=lambda _: peak.append(memory.in_use()))
    with pytest.raises(shortlex.LimitError, match=r"distance \d+ of the census needs .* fits"):
        layered_census(shortlex.load("magic:8"), run, None, 1)
    assert max(peak) <= cap


def test_an_interrupted_layer_is_grown_again(monkeypatch):
    monkeypatch.setattr(balls, "TASK_STEPS", 256)
    puzzle, packing = shortlex.load("magic"), Packing.of(8, 8)
    ball = balls.Ball(
        PackedMoves.of(puzzle.move_table, packing, ModeReader(), Run()), packing.pack([range(8)])
    )

    def interrupt(_):
        raise KeyboardInterrupt

    while not ball.complete:
        with pytest.raises(KeyboardInterrupt):
            ball.grow(Run(2, progress=interrupt), "test")
        ball.grow(Run(2), "test")
    assert ball.counts == KNOWN["-p magic"]


@pytest.mark.parametrize("spare", [2**10, 2**20, 2**22])
def test_a_census_that_is_admitted_runs_to_its_end(monkeypatch, spare):
    """Each table is filled from the last, so they must fit side by side all the way."""
    held, empty, total = weakref.WeakValueDictionary(), balls._empty, factorial(9)

    def tracked(*shape):
        table = empty(*shape)
        held[id(table.marks)] = table.marks
        assert memory.in_use() <= cap
        return table

    monkeypatch.setattr(balls, "_empty", tracked)
    monkeypatch.setattr(memory, "in_use", lambda: 12 * sum(map(len, held.values())))
    cap = sizes.table_bytes(sizes.least_capacity(total), 1, 1) + spare
    found = layered_census(shortlex.load("pancake:9"), Run(1, cap), None, 0, total)
    assert found.counts == [
        1,
        8,
        56,
        391,
        2278,
        10666,
        38015,
        93585,
        132697,
        79379,
        5804,
    ]  # OEIS A092113
