import random
from itertools import pairwise
from math import prod

import naive
import numpy as np
import pytest

import shortlex
from shortlex._engines.quick import stages
from shortlex._engines.quick.method import Problem
from shortlex._engines.quick.stages import patterns, search, series, stage
from shortlex._group.cosets import ColouredTarget, ParityCells, coordinates
from shortlex._group.power_subgroups import Subgroups
from shortlex._group.random_chain import RandomChain, lift
from shortlex._group.symmetry import symmetries
from shortlex._model.errors import LimitError
from shortlex._runtime import store
from shortlex._runtime.run import Run


@pytest.fixture
def tiny(monkeypatch):
    """Tables so small that a small puzzle needs several stages, guides and chunks."""
    monkeypatch.setattr(stage, "SLOTS", 2**10)
    monkeypatch.setattr(stage, "_CHUNK", 2**8)
    monkeypatch.setattr(patterns, "_SAMPLE", 2**10)
    monkeypatch.setattr(search, "_CHUNK", 2**6)
    monkeypatch.setattr(series, "MOST_BITS", 20)
    monkeypatch.setattr(series, "_MOST_TRIED", 500_000)


def asked(puzzle, colours=None, seed=0):
    """A long scramble, in colours that are numbered as the engine numbers them."""
    rng = random.Random(seed)
    colours = colours or puzzle.pieces.solved
    numbers = {colour: number for number, colour in enumerate(dict.fromkeys(colours))}
    target = tuple(map(numbers.get, colours))
    word = [rng.randrange(len(puzzle.moves)) for _ in range(201)]
    return Problem(puzzle.trail(target, word)[-1], target)


def solved(puzzle, problem, work=0.02, **limits):
    """The words, each replayed and each shorter than the last, and the notes."""
    reports = []
    run = Run(progress=reports.append, **limits)
    words = list(
        stages.plan(puzzle, problem.target, puzzle.pieces.mode_of).words(problem, work, run)
    )
    assert all(puzzle.trail(problem.start, word)[-1] == problem.target for word in words)
    assert all(len(first) > len(second) for first, second in pairwise(words))
    return words, [report.text for report in reports if report.kind == "note"]


def whole_group(puzzle):
    candidates = Subgroups(puzzle.move_table.perms)
    return candidates, candidates.chain(candidates.everything, np.arange(puzzle.cells))


@pytest.mark.parametrize("seed", range(20))
def test_a_group_has_the_boards_that_a_plain_search_reaches(seed):
    rng = random.Random(seed)
    moves = naive.random_moves(rng, 6, 2)
    group = RandomChain(np.array(list(moves.values()), np.uint8), np.arange(6))
    assert group.radices.prod() == len(naive.words_from(range(6), naive.turns(moves)))
    target = [rng.randrange(4) for _ in range(6)]
    reached = naive.words_from(target, naive.turns(moves))
    boards = np.array([rng.sample(target, 6) for _ in range(30)], np.uint8)
    found, elements = lift(group.transversals, boards, np.array(target, np.uint8), 10_000)
    assert found.tolist() == [tuple(board) in reached for board in boards.tolist()]
    assert (np.take_along_axis(boards[found], elements[found], axis=1) == target).all()
    assert group.contains(elements[found]).all()


def test_the_cube_gets_kociembas_two_phases():
    puzzle = shortlex.load("cube3")
    candidates, group = whole_group(puzzle)
    renamings = np.array([one.cells for one in symmetries(puzzle)], np.uint8)
    target = ColouredTarget.of(np.arange(puzzle.cells), group)
    subgroups, _ = series.SeriesFinder(candidates, target, renamings).best(Run())
    orders = [prod(candidates.chain(one.subset, group.base).radices.tolist()) for one in subgroups]
    assert orders == [43_252_003_274_489_856_000, 19_508_428_800, 1]


def test_reducing_the_four_cube_pairs_twelve_edges_and_keeps_a_parity():
    puzzle = shortlex.load("cube:4")
    candidates, group = whole_group(puzzle)
    moved = (candidates.generators != np.arange(puzzle.cells)).sum(axis=1)
    faces = candidates.chain(sum(1 << int(bit) for bit in np.flatnonzero(moved == 32)), group.base)
    target = ColouredTarget.of(np.arange(puzzle.cells), group)
    found = coordinates(group, faces, target)
    edges = max(found, key=lambda one: (one.mates != one.stickers, len(one.mates)))
    assert len({frozenset(pair) for pair in zip(edges.stickers, edges.mates, strict=True)}) == 12
    for coordinate in found:
        assert len(set(coordinate.keys(faces.sample))) == 1
        assert len(set(coordinate.keys(group.sample))) > 1
    parities = ParityCells(group, faces, target.repeats)
    assert len(np.unique(parities.widened(faces.sample)[:, puzzle.cells :], axis=0)) == 1
    assert len(np.unique(parities.widened(group.sample)[:, puzzle.cells :], axis=0)) > 1


@pytest.mark.parametrize(
    ("name", "metric", "colours"),
    [
        ("cube2", "half", None),  # twists
        ("cube2", "quarter", None),  # a half turn costs two
        ("torus:3x4", "quarter", "aaaabbbbcccd"),  # equal colours stay equal
        ("cube:2", "quarter", "ab" * 12),  # equal pieces are told apart
        ("globe:1x2", "quarter", None),
    ],
)
@pytest.mark.usefixtures("tiny")
def test_words_replay(name, metric, colours):
    puzzle = shortlex.load(name, metric=metric)
    words, _ = solved(puzzle, asked(puzzle, colours), 0.13)
    assert words


@pytest.mark.usefixtures("tiny")
def test_one_way_moves_are_never_undone():
    puzzle = shortlex.load("torus:3x4", metric="quarter")
    one_way = shortlex.Puzzle({name: move.perm for name, move in puzzle.in_play if "'" not in name})
    words, notes = solved(one_way, asked(one_way))
    assert words
    assert len(notes) > 1  # several stages


def test_boards_that_only_seem_to_arrive_do_not_stall_the_beam(monkeypatch):
    """Five in six of the boards that have the coordinates of <U, R> are not in it."""
    monkeypatch.setattr(stage, "SLOTS", 2**12)
    puzzle = shortlex.load("cube2")
    candidates, group = whole_group(puzzle)
    target, run = ColouredTarget.of(np.arange(puzzle.cells), group), Run(1)
    two = [at for at, word in enumerate(candidates.words) if puzzle.spell(word)[0] in "UR"]
    subsets = candidates.everything, sum({1 << int(bit) for bit in candidates.cyclic[two]})
    facts = [
        series.SubgroupFacts(subset, *target.measured(candidates.chain(subset, group.base)), 2)
        for subset in subsets
    ]
    first = stage.Stage(candidates, target, *facts)
    first.prepare(store.table_key("stage", 0), "tables", run)
    for board in group.random(30):
        beam = search.StagedBeam(target.colours, False, run)
        assert beam.path([first], board[None], 99, 0, 0)


@pytest.mark.parametrize("metric", ["listed", "quarter", "half"])
def test_one_complete_table_gives_a_shortest_word(metric, monkeypatch):
    monkeypatch.setattr(stage, "SLOTS", 2**14)
    puzzle = shortlex.load("torus:3x3", metric=metric)
    successors = naive.turns({name: move.perm for name, move in puzzle.in_play})
    problem = asked(puzzle, "aaabbbccd")
    words, _ = solved(puzzle, problem)
    assert len(words[-1]) == len(naive.words_from(problem.start, successors)[problem.target])
    assert solved(puzzle, problem._replace(start=problem.target))[0] == [()]


@pytest.mark.usefixtures("tiny")
def test_neither_threads_nor_the_cache_change_the_words(cache_dir):
    puzzle = shortlex.load("torus:3x4", metric="quarter")
    problem = asked(puzzle)
    built = solved(puzzle, problem, threads=2)
    assert built[0]
    assert solved(puzzle, problem, threads=1) == built
    for path in cache_dir.glob("stage-*-table"):
        path.write_bytes(path.read_bytes()[:-99] + b"\xff" * 99)
    assert solved(puzzle, problem, threads=1)[0] == built[0]


@pytest.mark.usefixtures("tiny")
def test_there_is_no_word_for_a_board_out_of_reach_or_without_room():
    puzzle = shortlex.load("torus:3x3")
    target = tuple(range(9))
    assert solved(puzzle, Problem((1, 0, *target[2:]), target))[0] == []
    with pytest.raises(LimitError, match="memory"):
        solved(puzzle, asked(puzzle), memory=1)


@pytest.mark.parametrize("name", ["magic:12", "lrx:30", "topspin:20", "slide:4x4", "cube:7"])
def test_other_kinds_of_puzzle_are_declined(name):
    puzzle = shortlex.load(name)
    assert stages.plan(puzzle, tuple(range(puzzle.cells)), puzzle.pieces.mode_of) is None
