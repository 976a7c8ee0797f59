import json
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

import naive
import numpy as np
import pytest

import shortlex
from shortlex._engines.census.start import starting_from
from shortlex._engines.complete.distinct import ChainTables
from shortlex._group.chain import build_chain
from shortlex._model.board_text import public_board
from shortlex._model.perm import inverse
from shortlex._model.question import pose
from shortlex._runtime.run import Run
from shortlex._tables.dense import sweep
from shortlex._tables.dense.distances import distances
from shortlex._tables.dense.layout import PADDING, BitmapLayout, board_chain
from shortlex._tables.dense.transitions import Transitions

ROOT = Path(__file__).parents[2]
PUBLISHED = json.loads((ROOT / "benchmarks" / "data" / "census.json").read_text())


def load_row(row):
    words = shlex.split(row["args"])
    options = dict(zip(words[::2], words[1::2], strict=True))
    source = ROOT / options["-p"] if "/" in options["-p"] else options["-p"]
    puzzle = shortlex.load(source, metric=options.get("--metric"), moves=options.get("--moves"))
    return starting_from(puzzle, options["--from"]) if "--from" in options else puzzle


@pytest.fixture(autouse=True)
def _short_tasks(monkeypatch):
    """So that small spaces are split among the threads too."""
    monkeypatch.setattr(sweep, "_TASK_CHUNKS", 2**12)


def backward(puzzle):
    return Transitions.build(puzzle, board_chain(puzzle), backward=True)


def dense_census(puzzle, threads=1, max_length=None, farthest=20):
    search = sweep.BitmapSearch(backward(puzzle), [0], Run(threads))
    return naive.finished(search.census(puzzle.pieces.solved, max_length), farthest)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "row", [row for row in PUBLISHED if sum(row["counts"]) < 10**8], ids=lambda row: row["args"]
)
def test_published_censuses(row, threads, monkeypatch):
    monkeypatch.setattr(sweep, "_TASK_CHUNKS", 2**17)
    puzzle = load_row(row)
    census = shortlex.Solver(puzzle, threads=threads).census()
    assert list(census.counts) == row["counts"]
    assert census.diameter == len(row["counts"]) - 1
    if puzzle.pieces.distinct:
        assert dense_census(puzzle, threads).counts == row["counts"]


@pytest.mark.parametrize("seed", range(40))
def test_census_and_least_boards_equal_the_naive_search(seed):
    rng = random.Random(seed)
    puzzle, successors = naive.random_puzzle(rng, most_cells=8)
    words = naive.words_from(puzzle.solved, successors)
    counts = naive.counts(words)
    if len(words) == 1:
        assert board_chain(puzzle) is None
        return
    for depth, keep in [(None, 20), (rng.randrange(len(counts)), rng.choice([1, 7, 5000]))]:
        layers = dense_census(puzzle, 1 + seed % 2, depth, keep)
        last = len(counts) - 1 if depth is None else depth
        assert layers.counts == counts[: last + 1]
        assert layers.complete == (last == len(counts) - 1)
        least = sorted(board for board, word in words.items() if len(word) == last)[:keep]
        assert [public_board(puzzle.pieces, board) for board in layers.farthest] == least


def test_repeated_labels_are_dense_where_the_unique_pieces_settle_the_board():
    solved = [1, 2, 3, 0, 0, 0, 0, 0]
    layers = dense_census(shortlex.Puzzle(naive.MAGIC, solved))
    assert layers.counts == naive.counts(naive.words_from(solved, naive.turns(naive.MAGIC)))
    assert board_chain(shortlex.Puzzle(naive.MAGIC, [1, 2, 3, 3, 0, 0, 0, 0])) is None


def test_a_ring_wider_than_a_word():
    ring = shortlex.Puzzle({"L": [*range(1, 300), 0]})
    assert dense_census(ring, farthest=1).counts == [1] * 300


def check_table(puzzle, successors, rng):
    """Both walks give the naive word for pairs of any kind, reachable or not."""
    table, run = ChainTables(puzzle, build_chain(puzzle).tidied()), Run(2)
    start = tuple(rng.sample(puzzle.solved, puzzle.cells))
    words = naive.words_from(start, successors)
    targets = rng.choices(list(words), k=30)
    targets += [tuple(rng.sample(start, len(start))) for _ in range(10)]
    pairs = [(puzzle.read(start), puzzle.read(target)) for target in targets]
    questions = [pose(puzzle.pieces, *pair) for pair in pairs]
    plain = [table.route(question, False, run).word() for question in questions]
    assert [table.route(question, True, run).word() for question in questions] == plain
    named = [word and tuple(puzzle.moves[move] for move in word) for word in plain]
    assert named == [words.get(target) for target in targets]
    rows = np.array(pairs, np.uint8)
    walker = table.walker(range(puzzle.move_table.modes), run)
    moves, lengths = walker.look_up(rows[:, 0].copy(), rows[:, 1].copy())
    bulk = [None if n < 0 else tuple(row[:n]) for row, n in zip(moves, lengths, strict=True)]
    assert bulk == plain


@pytest.mark.parametrize("seed", range(25))
def test_complete_tables_give_the_naive_words(seed):
    rng = random.Random(1000 + seed)
    moves = naive.random_moves(rng, rng.randint(5, 8), rng.randint(1, 5))
    moves["Z"] = [1, 2, 0, *range(3, len(moves["A"]))]
    check_table(shortlex.Puzzle(moves), naive.turns(moves), rng)


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 3), (4, 2)])
def test_complete_tables_of_sliding_tiles(rows, columns):
    puzzle = shortlex.load(f"slide:{rows}x{columns}")
    check_table(puzzle, naive.slides(rows, columns), random.Random(rows))


def test_the_table_of_magic_6_is_under_130_megabytes():
    puzzle = shortlex.load("magic:6")
    assert np.prod(ChainTables(puzzle, build_chain(puzzle))[0].sizes.shape) == 479_001_600 // 4


@pytest.mark.parametrize(("name", "depth"), [("magic", 3), ("magic", 7), ("pancake:7", 4)])
def test_distances_bound_the_naive_ones(name, depth):
    puzzle = shortlex.load(name)
    chain = build_chain(puzzle).tidied().top(depth)
    found = distances(Transitions.build(puzzle, chain), np.zeros(1, np.int64), Run(2))
    undo = {move.name: inverse(move.action.perm) for move in puzzle.in_play}
    tracked = [cell if cell < depth else -1 for cell in range(puzzle.cells)]
    for board, word in naive.words_from(tracked, naive.turns(undo)).items():
        places = sorted(range(puzzle.cells), key=lambda cell, b=board: b[cell] % puzzle.cells)
        byte, bit = divmod(BitmapLayout.of(chain.radices).place(chain.sift(places)[0]), 8)
        entry = found.table[4 * byte + bit // 2] >> 4 * (bit % 2) & 15
        assert entry == min(15, max(0, len(word) - found.floor))


@pytest.mark.parametrize(("name", "depth"), [("magic:5", 1), ("magic:5", 2), ("slide:3x3", 1)])
def test_shards_pulled_one_move_at_a_time_give_the_same_layers(name, depth):
    puzzle = shortlex.load(name)
    transitions = backward(puzzle)
    sources = transitions.of_first_digits(depth)[..., 0]
    cosets = transitions.layout.cosets // len(sources)
    bitmaps = np.zeros((len(sources), cosets * transitions.layout.coset_bytes + PADDING), "u1")
    bitmaps[0, 0], counts = 1, [1]
    for _ in range(12):
        older, found = bitmaps.copy(), 0
        for shard, move in np.argwhere(sources >= 0).tolist():
            starts = [0 if other == move else -1 for other in range(len(puzzle.moves))]
            own, source = range(shard * cosets, (shard + 1) * cosets), older[sources[shard, move]]
            found += sweep.sweep_shard(transitions, own, bitmaps[shard], source, starts)
        counts.append(found)
    assert counts == next(row for row in PUBLISHED if row["args"] == f"-p {name}")["counts"][:13]


def test_a_new_puzzle_costs_no_compilation():
    for name in ("magic:5", "cube2", "slide:2x4", "burnt-pancake:4"):
        dense_census(shortlex.load(name))
    assert len(sweep._sweep_cosets.signatures) == 1


def test_a_processor_without_vector_shuffles_and_a_cold_then_warm_cache(tmp_path):
    env = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    env["NUMBA_BOUNDSCHECK"] = "0"  # as users run it; CI checks bounds in the other tests
    command = [sys.executable, "-m", "shortlex", "census", "-p", "magic:5", "--json"]
    for _ in range(2):
        done = subprocess.run(command, env=env, capture_output=True, check=True)
        assert json.loads(done.stdout)["counts"] == PUBLISHED[1]["counts"]
        assert list(tmp_path.rglob("*_sweep_cosets*.nbc"))


@pytest.mark.parametrize("task", ["complete table", "pattern database"])
def test_a_build_that_is_stopped_says_that_it_has_ended(task, ticking):
    index, reports = backward(shortlex.load("magic")), []
    run = Run(1, timeout=3, progress=reports.append)
    build = {
        "complete table": lambda: sweep.BitmapSearch(index, [0], run).first_moves((8, 2, 630)),
        "pattern database": lambda: distances(index, np.zeros(1, np.int64), run),
    }
    with pytest.raises(shortlex.LimitError):
        build[task]()
    assert [report[:2] for report in reports[-2:]] == [("work", task), ("done", task)]
