import json
import random

import naive
import pytest

import shortlex
from shortlex._cli.main import main
from shortlex._engines.census import CensusTerms, take_census
from shortlex._engines.census.rotations import held_still
from shortlex._engines.census.start import starting_from
from shortlex._model.moves import Move, Turn
from shortlex._runtime.run import Run
from shortlex._tables.space import Space

POCKET_CUBE = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]  # A079761


def naive_census(start, successors, keep=5):
    words = naive.words_from(start, successors)
    counts = naive.counts(words)
    last = sorted(board for board, word in words.items() if len(word) == len(counts) - 1)
    return tuple(counts), True, tuple(last[:keep])


def without_plain_python(puzzle, **options):
    return take_census(Space(puzzle, small_work=0), Run(2), CensusTerms(farthest=5, **options))


@pytest.mark.parametrize("seed", range(20))
def test_any_start_on_every_engine(seed, tmp_path):
    rng = random.Random(seed)
    cells = rng.randint(4, 6)
    moves = {**naive.random_moves(rng, cells, 2), "X": [1, 0, *range(2, cells)]}
    start = rng.sample(range(1, cells + 1), cells) if seed % 2 else rng.choices("abc", k=cells)
    puzzle, truth = shortlex.Puzzle(moves), naive_census(start, naive.turns(moves))
    assert shortlex.Solver(puzzle).census(start=start, farthest=5) == truth
    assert without_plain_python(starting_from(puzzle, start)) == truth
    if len(truth[0]) > 1:
        assert shortlex.Solver(puzzle).census(start=start, farthest=5, work_dir=tmp_path) == truth


@pytest.mark.parametrize("start", [(1, "x", 3, 5, 4, 2), (1, 1, 2, 2, "x", 2)])
def test_a_start_with_the_blank_elsewhere(start):
    puzzle = starting_from(shortlex.load("slide:2x3"), start)
    counts = naive.counts(naive.words_from(start, naive.slides(2, 3)))
    assert list(shortlex.Solver(puzzle).census().counts) == counts
    assert list(without_plain_python(puzzle).counts) == counts


@pytest.mark.parametrize(
    ("name", "start", "solved"),
    [
        ("lrx:4", "0011", (0, 0, 1, 1)),
        ("lrx:4", "（１０，１０，ａ，7）", (10, 10, "a", 7)),
        ("lrx:4", 1122, (1, 1, 2, 2)),
        ("lrx:4", '["a b", "a b", 1, 2]', ("a b", "a b", 1, 2)),
        ("lrx:4", "(1 2)", (2, 1, 3, 4)),
        ("slide:2x2", "1102", (1, 1, "x", 2)),
        ("magic:2", "ab/aa", ("a", "b", "a", "a")),
        ("magic:2", [[5, 6], [7, 5]], (5, 6, 5, 7)),
        ("burnt-pancake:2", "7+1 7", [(7, 1), (7, 0)]),
        ("burnt-pancake:2", [(7, 1), 7], [(7, 1), (7, 0)]),
        ("pyraminx", "EDGES: 0 0+1 0 0 1 1", [(0, 0), (0, 1), (0, 0), (0, 0), (1, 0), (1, 0)]),
    ],
)
def test_a_start_with_labels_of_its_own_in_any_spelling(name, start, solved):
    found = starting_from(shortlex.load(name), start).solved
    assert (list([*found.values()][-1]) if isinstance(found, dict) else found) == solved


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("-p lrx:8 --from 0000111", "--from: found 7 tiles, expected 8"),
        ("-p lrx:8 --from 10,10,20", "--from: found 3 tiles, expected 8"),
        ("-p cube2 --from corners:0,0,1", "set 'corners': found 3 pieces, expected 8"),
        ("-p lrx:4 --from 12??", "not in a start"),
        ("-p lrx:8 --from none.txt", "no file 'none.txt'"),
        ("-p slide:2x2 --from 1122", "the blank 'x' must stand on a board"),
        ("-p magic --from 1122 3344", "unexpected"),
        ("-p lrx:6 --any-rotation --work-dir w", "held still"),
        ("-p lrx:6 --any-rotation --estimate", "held still"),
    ],
)
def test_refusals(capsys, tmp_path, monkeypatch, flags, complaint):
    monkeypatch.chdir(tmp_path)
    assert main(["census", *flags.split()]) == 2
    assert complaint in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_the_command_counts_from_a_typed_board(capsys):
    assert main(["census", "-p", "lrx:8", "--from", "00001111", "--json", "--farthest", "5"]) == 0
    facts = json.loads(capsys.readouterr().out)
    ring = {"L": [*range(1, 8), 0], "R": [7, *range(7)], "X": [1, 0, *range(2, 8)]}
    counts, _, last = naive_census([0] * 4 + [1] * 4, naive.turns(ring))
    assert (facts["counts"], facts["farthest"]) == (list(counts), list(map(list, last)))


def test_a_work_folder_keeps_to_its_start(tmp_path):
    solver = shortlex.Solver(shortlex.load("magic"))
    solver.census(max_length=3, work_dir=tmp_path)
    assert solver.census(start="12345678", work_dir=tmp_path).diameter == 22
    with pytest.raises(shortlex.InputError, match="from another board"):
        solver.census(start="21345678", work_dir=tmp_path)


def naive_classes(start, moves, rotations):
    """Each class of rotated boards at its least distance from any rotation of the start."""

    def turned(board):
        return frozenset(tuple(board[cell] for cell in rotation) for rotation in rotations)

    layer = seen = turned(start)
    distances, distance = {}, 0
    while layer:
        for board in layer:
            distances.setdefault(turned(board), distance)
        layer = {after for board in layer for _, after in naive.turns(moves)(board)} - seen
        seen, distance = seen | layer, distance + 1
    return distances, turned


def random_turning_puzzle(rng):
    """A ring or two that turn as a whole, with moves that may or may not be alike all round."""
    size, rings = rng.choice([(2, 3), (3, 2), (4, 1), (5, 1), (6, 1)])
    cells = size * rings
    rotations = [[at - at % size + (at + by) % size for at in range(cells)] for by in range(size)]
    perms = list(naive.random_moves(rng, cells, rng.randint(1, 2)).values())
    if rng.random() < 0.6:
        keeping = [
            first + at for first in range(0, cells, size) for at in rng.sample(range(size), size)
        ]
        perms = [[r[keeping[r.index(at)]] for at in range(cells)] for r in rotations]
    moves = {f"M{number}": perm for number, perm in enumerate(perms)}
    start = rng.choices("abc", k=cells) if rng.random() < 0.5 else list(range(cells))
    turn = (Move("y", Turn(tuple(rotations[1]))),)
    definition = shortlex.Puzzle(moves, start).definition._replace(extras=turn, rotations=turn)
    return shortlex.Puzzle.of(definition), naive_classes(start, moves, rotations)


def test_rotations_agree_with_the_naive_search():
    rng, kinds = random.Random(1), set()
    for _ in range(150):
        puzzle, (distances, turned) = random_turning_puzzle(rng)
        last = max(distances.values())
        counts = tuple(list(distances.values()).count(at) for at in range(last + 1))
        census = shortlex.Solver(puzzle).census(any_rotation=True, farthest=1000)
        assert (census.counts, census.complete) == (counts, True)
        assert len(census.farthest) == counts[-1]
        assert {*map(turned, census.farthest)} == {c for c in distances if distances[c] == last}
        assert without_plain_python(puzzle, any_rotation=True) == (*census[:2], census.farthest[:5])
        first = shortlex.Solver(puzzle).census(any_rotation=True, max_length=1, farthest=0)
        assert first.counts == counts[: 1 + bool(sum(counts[1:2]))]
        kinds.add((held_still(puzzle, Run()) is None, puzzle.pieces.distinct))
    assert len(kinds) == 4


@pytest.mark.parametrize(
    "flags", ["-p cube:2", "-p cube2", "-p cube2 --moves U,D,F,B,R,L --work-dir w"]
)
def test_a_pocket_cube_with_six_faces_has_the_published_distances(
    capsys, tmp_path, monkeypatch, flags
):
    monkeypatch.chdir(tmp_path)
    assert main(["census", "--any-rotation", "--json", *flags.split()]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["counts"], facts["total"]) == (POCKET_CUBE, 3_674_160)
