"""Layers, distances, edges and walks as arrays, against the naive search."""

import random
from collections import Counter
from itertools import pairwise

import naive
import networkx
import numpy as np
import pytest

import shortlex
from shortlex._cli.main import main
from shortlex._engines.census import graph as graphs
from shortlex._solver import many
from shortlex._tables.space import Space


def burnt_pancakes(count):
    """In a row, pancake k has the stickers 2k and 2k + 1, so a flip just reverses some cells."""
    cells = range(2 * count)
    flips = {f"F{n}": [*cells[: 2 * n][::-1], *cells[2 * n :]] for n in range(1, count + 1)}
    return shortlex.load(f"burnt-pancake:{count}"), tuple(cells), naive.turns(flips)


def case(seed):
    """A puzzle, its solved row, and a row's successors."""
    rng = random.Random(seed)
    if seed % 8 == 0:
        return burnt_pancakes(3 + seed // 8 % 2)
    if seed % 8 == 1:
        return shortlex.load("slide:2x3"), tuple("12345x"), naive.slides(2, 3)
    if seed % 8 < 5:
        puzzle, successors = naive.random_ruled_puzzle(rng)
    else:
        moves = naive.random_moves(rng, 6, rng.randint(1, 3))
        solved = rng.choices([-200, 3, 5, 7], k=6) if seed % 2 else range(6)
        puzzle, successors = shortlex.Puzzle(moves, solved), naive.turns(moves)
    return puzzle, puzzle.solved, successors


def tuples(rows):
    return list(map(tuple, rows.tolist()))


@pytest.fixture(autouse=True)
def _short_spans(monkeypatch):
    monkeypatch.setattr(graphs, "_CELLS_AT_ONCE", 1000)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("seed", range(24))
def test_layers_edges_and_distances(seed, compiled, monkeypatch):
    puzzle, solved, successors = case(seed)
    words, solver = naive.words_from(solved, successors), shortlex.Solver(puzzle, threads=1)
    if compiled:
        solver._planner.space = Space(puzzle, small_work=0)
    else:
        monkeypatch.setattr(many, "_LISTED_A_QUESTION", 0)
    for most in (None, seed % 4):
        near = {b: len(word) for b, word in words.items() if most is None or len(word) <= most}
        boards = sorted(near, key=lambda board: (near[board], board))
        rows = {board: row for row, board in enumerate(boards)}
        layers = list(solver.layers(max_length=most))
        assert list(map(len, layers)) == list(Counter(map(near.get, boards)).values())
        graph = solver.graph(max_length=most)
        assert tuples(np.concatenate(layers)) == tuples(graph.boards) == boards
        assert graph.distances.tolist() == [near[board] for board in boards]
        leads = [dict(successors(board)) for board in boards]
        edges = [[rows.get(lead.get(move), -1) for move in graph.moves] for lead in leads]
        assert graph.edges.tolist() == edges
        asked = random.Random(seed).choices(list(words), k=12)
        found = solver.distances(np.array(asked), max_length=most)
        assert found.tolist() == [near.get(board, -1) for board in asked]


@pytest.mark.parametrize("seed", range(16))
def test_walks_take_legal_moves_and_apply_plays_them_on_arrays(seed):
    puzzle, solved, successors = case(seed)
    solver = shortlex.Solver(puzzle)
    walks = solver.walks(200, 6, seed=seed, backtrack=False)
    assert walks.shape == (200, 7, puzzle.cells)
    assert (walks == solver.walks(200, 6, seed=seed, backtrack=False)).all()
    for walk in map(tuples, walks):
        assert walk[0] == solved
        for before, (board, after) in zip([None, *walk], pairwise(walk), strict=False):
            ends = {end for _, end in successors(board)}
            assert after in (ends - {before} or ends or {board})
    move = puzzle.moves[-1]
    ends = {board: dict(successors(board)).get(move) for board in tuples(walks[:, -1])}
    starts = np.array([board for board in ends if ends[board]]).reshape(-1, puzzle.cells)
    assert tuples(puzzle.apply([move], starts=starts)) == list(filter(None, ends.values()))


@pytest.mark.parametrize(("backtrack", "ways"), [(True, 6), (False, 4)])
def test_each_allowed_move_is_as_likely_as_another(backtrack, ways):
    """From its corner the blank has two moves, and then three, of which one leads back."""
    walks = shortlex.Solver(shortlex.load("slide:3x3")).walks(6000, 2, seed=1, backtrack=backtrack)
    counts = Counter(tuples(walks.reshape(6000, -1)))
    assert list(counts.values()) == pytest.approx([6000 / ways] * ways, rel=0.1)


def test_a_start_may_have_labels_of_its_own_and_a_board_no_word():
    solver = shortlex.Solver(shortlex.load("lrx:4"))
    assert [tuples(layer) for layer in solver.layers(start="aabb", max_length=1)] == [
        [tuple("aabb")],
        [tuple("abba"), tuple("baab")],
    ]
    assert solver.distances(["abab"], start="aabb").tolist() == [2]
    slide = shortlex.Solver(shortlex.load("slide:2x2"))
    assert slide.distances(["12x3", "213x"]).tolist() == [1, -1]


def test_rows_of_stickers_are_boards_and_must_keep_their_pieces_whole():
    cube = shortlex.load("cube3")
    solver = shortlex.Solver(cube)
    solved = next(solver.layers(max_length=0))
    assert tuples(solved) == [tuple(range(48))]
    for word in ("R U", "x R2 Uw"):
        assert cube.apply("", start=cube.apply(word, starts=solved)[0]) == cube.apply(word)
    assert solver.solve_many(cube.apply("R U", starts=solved)).lengths == [2]
    for one, other in [(0, 1), (0, 3), (0, 47)]:
        broken = solved.copy()
        broken[0, [one, other]] = other, one
        with pytest.raises(shortlex.InputError, match=r"boards\[0\]: the row takes a piece apart"):
            solver.distances(broken)


def test_bad_arrays_of_starts_are_named():
    slide = shortlex.load("slide:2x2")
    with pytest.raises(shortlex.InputError, match=r"starts\[1\]: move 1 .* off the board"):
        slide.apply("r", starts=np.array([list("12x3"), list("123x")]))
    with pytest.raises(shortlex.InputError, match="one board a row"):
        slide.apply("r", starts=np.array(list("12x3")))
    with pytest.raises(shortlex.InputError, match="tile"):
        shortlex.load("magic").apply("A", starts=np.ones((2, 8), int))


def test_what_cannot_fit_is_refused_at_once_with_its_size():
    solver = shortlex.Solver(shortlex.load("lrx:16"), memory="8G")
    for call in (solver.layers, solver.graph, lambda: solver.walks(10**9, 30)):
        with pytest.raises(shortlex.LimitError, match=r"needs [\d.,]+[GTP] of memory"):
            call()


def test_the_spectrum_of_the_transpositions():
    """By Frobenius's formula it is the content of each shape, as often as its dimension squared."""
    graph = shortlex.Solver(shortlex.load("transpositions:4")).graph()
    values = np.linalg.eigvalsh(graph.to_scipy().toarray()).round().astype(int)
    assert Counter(values.tolist()) == {6: 1, 2: 9, 0: 4, -2: 9, -6: 1}


def test_files_and_networkx_hold_the_same_graph(tmp_path, capsys):
    graph = shortlex.Solver(shortlex.load("slide:2x2")).graph().to_networkx()
    assert networkx.is_isomorphic(networkx.Graph(graph), networkx.cycle_graph(12))
    assert graph.nodes[0] == {"board": tuple("123x"), "distance": 0}
    for name in ("g.graphml", "g.edges"):
        assert main(["census", "-p", "slide:2x2", "--graph", str(tmp_path / name)]) == 0
    assert "boards: 12" in capsys.readouterr().out
    read = networkx.read_graphml(tmp_path / "g.graphml", node_type=int)
    listed = networkx.read_edgelist(
        tmp_path / "g.edges", create_using=networkx.DiGraph, nodetype=int, data=[("move", str)]
    )
    assert set(read.edges(data="move")) == set(listed.edges(data="move")) == set(graph.edges)
    assert dict(read.nodes(data="distance")) == networkx.shortest_path_length(graph, 0)


@pytest.mark.parametrize("most", [3, 6, 7])
@pytest.mark.parametrize("name", ["slide:2x2", "burnt-pancake:3", "lrx:5"])
def test_the_census_beside_a_graph_is_the_usual_one(tmp_path, capsys, name, most):
    """The farthest boards of the first two are at distance 6."""
    line = ["census", "-p", name, "--json", "--max-length", str(most), "--farthest", "3"]
    assert main(line) == main([*line, "--graph", str(tmp_path / "g.edges")]) == 0
    alone, beside = capsys.readouterr().out.splitlines()
    assert beside == alone


def test_graphml_keeps_any_label_and_other_files_are_refused(tmp_path, capsys):
    file = tmp_path / "g.graphml"
    assert main(["census", "-p", "lrx:3", "--from", '["<&", "a", "a"]', "--graph", str(file)]) == 0
    assert "<&" in networkx.read_graphml(file).nodes["0"]["board"]
    for more in (["g.png"], [str(file), "--any-rotation"], [str(tmp_path / "none" / "g.edges")]):
        assert main(["census", "--graph", *more]) == 2
    assert "ends in .graphml or .edges" in capsys.readouterr().err
