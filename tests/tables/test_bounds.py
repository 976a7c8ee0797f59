"""Every kind of pattern database, against the distances of a naive search."""

import random
from collections import deque
from doctest import DocTestParser
from math import inf
from pathlib import Path

import forced
import naive
import numpy as np
import pytest

import shortlex
from shortlex._group.symmetry import reflection
from shortlex._model import perm as perms
from shortlex._model.board_text import public_board
from shortlex._model.moves import Move, Turn
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition
from shortlex._model.question import pose
from shortlex._runtime.run import Run
from shortlex._tables.bounds.colourings import Colourings
from shortlex._tables.bounds.databases import TABLE_FREE, Supply
from shortlex._tables.bounds.disjoint import DisjointGroups, manhattan
from shortlex._tables.bounds.goal import GoalFacts
from shortlex._tables.bounds.lookups import Lookups
from shortlex._tables.bounds.offers import Budget, Demand
from shortlex._tables.bounds.patterns import PatternChooser
from shortlex._tables.bounds.placements import Placements
from shortlex._tables.bounds.reduced import Folding, _FoldedTables, make

GROWTH = 3


def successors_of(puzzle, blank=None, backward=False):
    actions = {name: action.power(-1 if backward else 1) for name, action in puzzle.in_play}

    def successors(board):
        mode = 0 if blank is None else board.index(blank)
        steps = {name: action.at(mode) for name, action in actions.items()}
        return [(name, perms.apply(board, step.perm)) for name, step in steps.items() if step]

    return successors


def solving(puzzle):
    return GoalFacts(puzzle, pose(puzzle.pieces, *[puzzle.pieces.solved] * 2).renamed())


def distances_to(puzzle, question):
    """From every board that the start leads to, and that can still reach the goal."""
    boards = naive.words_from(question.start, successors_of(puzzle, question.blank))
    back, queue = successors_of(puzzle, question.blank, True), [*filter(question.is_met, boards)]
    distances = dict.fromkeys(queue, 0)
    for board in queue:
        for _, before in back(board):
            if before in boards and before not in distances:
                distances[before] = distances[board] + 1
                queue.append(before)
    return distances


def databases(kind, facts, sizes, most=4):
    """Some of the tables that are offered, and the largest."""
    offers = kind(facts, forced.FREE).offers
    offered = [
        each for size in sizes for each in offers(Demand(size, Budget(inf, inf), -inf, GROWTH))
    ]
    candidates = {one.key: one for each in offered for one in each.candidates}
    chosen = random.Random(0).sample(list(candidates.values()), min(most, len(candidates)))
    chosen += [each.candidates[0] for each in offered[-1:] if each.candidates[0] not in chosen]
    return [made for one in chosen if (made := one.make(Run(2)))]


def checked(kind, puzzle, sizes, start=None, target=None, wrong=0, most=4):
    """The highest bound on some boards, all of which are checked, with the moves ruled out."""
    solved = puzzle.pieces.solved
    question = pose(puzzle.pieces, start or solved, target or solved, wrong).renamed()
    facts, distances = GoalFacts(puzzle, question), distances_to(puzzle, question)
    boards, highest = list(distances), 0
    boards = boards[:40] + random.Random(0).sample(boards, min(len(boards), 60))
    for database in databases(kind, facts, sizes, most) if boards else ():
        for board in boards:
            for lookup in database.lookups(board):
                bound = database.bound(lookup.terms.trace(axis1=1, axis2=2).tolist())
                assert bound <= distances[board]
                highest = max(highest, bound)
                if bound == distances[board] and lookup.not_first:
                    for move, (_, after) in enumerate(successors_of(puzzle)(board)):
                        assert not lookup.not_first >> move & 1 or distances[after] >= bound
    return highest


def documented_bound():
    """The example of docs/extending.md."""
    page, names = (Path(__file__).parents[2] / "docs/extending.md").read_text("utf-8"), {}
    block = page.partition("## A bound")[2].split("```")[1]
    exec("".join(example.source for example in DocTestParser().get_examples(block)), names)
    return names["misplaced"]


def two_sets(rng, repeats):
    """Twisting pieces of two kinds; half of the time, with a symmetry of order 3."""
    sizes = [(3, rng.choice([2, 3])), (3, 2)]

    def drawn(turned=None):
        move = []
        for size, twists in sizes:
            sources = turned or rng.sample(range(size), size)
            added = [0 if turned else rng.randrange(twists) for _ in range(size)]
            move += perms.with_twists(sources, added, twists, len(move))
        return tuple(move)

    moves = [drawn() for _ in range(3)]
    if rng.random() < 0.5:
        turn = drawn([1, 2, 0])
        for at in (1, 2):
            moves[at] = perms.apply(perms.inverse(turn), perms.apply(moves[at - 1], turn))
    sets = [PieceSet(str(at), (0, 1, 2 - repeats), twists) for at, (_, twists) in enumerate(sizes)]
    listed = [Move(name, Turn(move)) for name, move in zip("ABC", moves, strict=True)]
    return shortlex.Puzzle.of(Definition("two", tuple(sets), tuple(listed)))


@pytest.mark.parametrize("kind", [Placements, DisjointGroups])
@pytest.mark.parametrize("goal", ["distinct", "repeats", "hidden", "wrong"])
def test_no_bound_exceeds_a_distance_in_random_puzzles(kind, goal):
    rng, highest = random.Random(goal), 0
    for _ in range(8):
        puzzle, _ = naive.random_puzzle(rng, goal in ("repeats", "hidden"), most_cells=6)
        target = [None if goal == "hidden" and rng.random() < 0.3 else x for x in puzzle.solved]
        target = puzzle.read(target, target=True)
        highest += checked(kind, puzzle, [8, 40, 250], None, target, 2 * (goal == "wrong"))
    assert (highest == 0) if (kind, goal) == (DisjointGroups, "wrong") else (highest >= 8)


@pytest.mark.parametrize("kind", [Placements, DisjointGroups])
@pytest.mark.parametrize("moves", [None, "d,l,r", "d,u,l,l2,r,r2"])
def test_no_bound_exceeds_a_distance_with_a_blank(kind, moves):
    puzzle = shortlex.load("slide:2x3", moves=moves)
    start = puzzle.scrambled("l") if moves == "d,l,r" else None
    assert checked(kind, puzzle, [0, 40, 250], start) > 0
    hidden = puzzle.read([1, None, None, 4, 5, "x"], target=True)
    assert checked(kind, puzzle, [0, 40, 250], start, hidden) > 0


@pytest.mark.parametrize("function", [*TABLE_FREE, documented_bound()])
def test_no_bound_without_tables_exceeds_a_distance(function):
    rng, highest = random.Random(0), 0
    puzzles = [naive.random_puzzle(rng, case % 2, most_cells=6)[0] for case in range(8)]
    swaps = shortlex.Puzzle([[*range(at), at + 1, at, *range(at + 2, 5)] for at in range(4)])
    for puzzle in [*puzzles, swaps, shortlex.load("slide:2x3"), shortlex.load("burnt-pancake:3")]:
        if heuristic := function(facts := solving(puzzle)):
            for board, distance in list(distances_to(puzzle, facts.question).items())[::5]:
                for lookup in heuristic.lookups(board):
                    bound = heuristic.bound(lookup.terms.trace(axis1=1, axis2=2).tolist())
                    assert bound <= distance
                    highest = max(highest, bound)
    assert highest >= 3


@pytest.mark.parametrize("repeats", [False, True])
def test_no_colouring_exceeds_a_distance_in_random_puzzles(repeats):
    rng = random.Random(repeats)
    puzzles = [two_sets(rng, repeats) for _ in range(5)]
    assert sum(checked(Colourings, each, [8, 32, 128, 512, 2048], most=3) for each in puzzles) >= 8


@pytest.mark.parametrize("kind", [Colourings, Placements])
@pytest.mark.parametrize(("name", "moves"), [("cube3", "U2,R2,F2"), ("cube:3", "U,R2")])
def test_no_bound_exceeds_a_distance_under_symmetries(kind, name, moves):
    assert checked(kind, shortlex.load(name, moves=moves), [32, 128, 512, 2048]) >= 3


def test_one_way_moves_are_read_on_the_inverse_board():
    puzzle = shortlex.load("magic:3")
    facts = solving(puzzle)
    offer = next(Placements(facts, forced.FREE).offers(Demand(720, Budget(inf, inf), -inf, GROWTH)))
    whole = offer.candidates[0].make(Run(2))
    distances = distances_to(puzzle, facts.question)
    for board in list(distances)[::7]:
        lookups = whole.lookups(board)
        codes = [lookup.terms.trace(axis1=1, axis2=2).tolist() for lookup in lookups]
        assert len(lookups) == 2
        assert whole.bound(codes[0]) == whole.bound(codes[1])
        assert whole.bound(codes[0]) in (0, min(distances[board], max(whole.bounds)))


@pytest.mark.parametrize("name", ["magic", "magic:9", "magic:10", "cube3", "lrx:9"])
def test_a_reflection_turns_inverses_into_moves(name):
    puzzle = shortlex.load(name)
    cells, moves = reflection(puzzle), {step.perm for step in puzzle.move_table.steps(0)}
    back = perms.inverse(cells)
    assert {perms.apply(cells, perms.apply(perms.inverse(move), back)) for move in moves} == moves


def test_moves_that_no_renaming_undoes_have_no_reflection():
    assert reflection(shortlex.Puzzle([[1, 2, 3, 4, 5, 0], [1, 3, 2, 0, 4, 5]])) is None


def test_the_cube_gets_the_colouring_of_its_half_turns():
    """Twists and tetrads (153,090) by flips and slices, in Tronto's 3,393 classes."""
    facts = solving(shortlex.load("cube3"))
    for size in (2**25, 2**33):
        *_, offer = Colourings(facts, forced.FREE).offers(Demand(size, Budget(inf, inf), -inf, 13))
        folding = offer.candidates[0].make.args
        assert folding[-1].outer.max() == folding[-1].inner.max() == 6
    assert len(_FoldedTables(facts, folding[-1], Run())._classes.boards) == 3393


@pytest.mark.parametrize("size", [64, 4096])
def test_a_folded_entry_is_the_least_distance_of_the_boards_that_share_it(size):
    puzzle = shortlex.load("cube3", moves="U2,R2,F2")
    facts = solving(puzzle)
    pieces = np.array(facts.blocks)
    sizes = np.bincount(pieces)[pieces] * (np.bincount(facts.orbits)[facts.orbits] > 1)
    outer, inner = (np.cumsum(one) * one for one in (facts.orbits == facts.orbits[0], sizes == 2))
    database = make(facts, "key", Folding(outer, inner, size, 10), Run(2))
    colours, least = np.where(outer, -outer, inner), {}
    fewest = {}
    for board, distance in distances_to(puzzle, facts.question).items():
        distance = fewest.setdefault(tuple(colours[list(board)]), distance)
        coordinate = database.lookups(board)[-1].terms.trace(axis1=1, axis2=2).tolist()
        place = database.addressing.locate(coordinate[0])
        least.setdefault(place, (distance, database.bound(coordinate)))
    for distance, bound in least.values():
        assert bound == max(each for each in database.bounds if each <= distance)
    assert len({bound for _, bound in least.values()}) >= 3


def test_goals_with_the_blank_in_any_corner_share_their_tables():
    puzzle, keys = shortlex.load("slide:2x3"), set()
    for blank in (0, 2, 3, 5):
        target = puzzle.read([*range(1, blank + 1), "x", *range(blank + 1, 6)])
        assert checked(DisjointGroups, puzzle, [250], target, target) >= 10
        facts = GoalFacts(puzzle, pose(puzzle.pieces, target, target).renamed())
        [offer] = DisjointGroups(facts, forced.FREE).offers(Demand(250, Budget(inf, inf), -inf, 2))
        keys.add(offer.candidates[0].key)
    assert len(keys) == 1


def test_tiles_start_with_their_manhattan_distance():
    puzzle, rng = shortlex.load("slide:5x5"), random.Random(1)
    facts = solving(puzzle)
    alone = [manhattan(facts)]
    for _ in range(5):
        board = tuple(rng.sample(range(25), 25))
        tiles = [(cell, home) for cell, home in enumerate(board) if home != 24]
        wanted = sum(abs(c // 5 - h // 5) + abs(c % 5 - h % 5) for c, h in tiles)
        assert Lookups(facts, alone, tuple(range(25))).bound(board) == wanted


@pytest.mark.parametrize("threads", [1, 2])
def test_colourings_alone_give_the_naive_word(threads, monkeypatch):
    monkeypatch.setattr("shortlex._tables.bounds.colourings.LEAST_GROWTH", 0)
    rng, notes = random.Random(threads), []
    tuning = forced.TUNINGS["databases"]._replace(
        supply=Supply((), [Colourings], forced.FREE._replace(largest=2048))
    )
    for puzzle in [two_sets(rng, 0), two_sets(rng, 1), shortlex.load("cube3", moves="U2,R2,F2")]:
        words = naive.words_from(puzzle.pieces.solved, successors_of(puzzle))
        search = forced.deep(puzzle, tuning, threads=threads, progress=notes.append)
        for board in [*rng.sample(list(words), 8), list(words)[-1]]:
            assert search.solve(public_board(puzzle.pieces, board)).moves == words[board]
    assert sum("built: a colouring" in note.text for note in notes) >= 3


def hops_of_a_group(puzzle, homes, blank):
    """By a naive search in which the other tiles are all alike, and cost nothing."""
    goal = tuple(cell if cell in (*homes, blank) else -1 for cell in range(puzzle.cells))
    back, costs, queue = successors_of(puzzle, blank, True), {}, deque([(goal, 0)])
    fewest = {}
    while queue:
        board, cost = queue.popleft()
        if costs.setdefault(board, -1) < 0:
            costs[board] = cost
            fewest.setdefault(tuple(map(board.index, homes)), cost)
            for _, before in back(board):
                if before[board.index(blank)] < 0:
                    queue.appendleft((before, cost))
                else:
                    queue.append((before, cost + 1))
    return fewest


@pytest.mark.parametrize("moves", [None, "d,l,r"])
def test_a_groups_table_follows_the_blank(moves):
    puzzle, homes = shortlex.load("slide:3x4", moves=moves), [1, 4, 6, 10]
    facts = solving(puzzle)
    kind = DisjointGroups(facts, forced.FREE)
    _, table = kind._table([[home] for home in homes], Run(2))
    found = {
        places[::-1]: entry
        for places, entry in np.ndenumerate(table.reshape([12] * 4))
        if entry != 255
    }
    assert found == hops_of_a_group(puzzle, homes, kind._goal.question.blank)


def test_a_pattern_takes_pieces_that_move_together():
    puzzle = shortlex.load("magic:8")
    facts = solving(puzzle)
    pattern = next(PatternChooser(facts).patterns(2**23))
    columns = {min(home, 15 - home) for home in pattern.base}
    assert len(pattern.homes) == 6
    assert any(columns == {(first + at) % 8 for at in range(3)} for first in range(8))


def test_placements_that_do_not_fit_are_folded_and_are_still_bounds():
    puzzle = shortlex.load("magic")
    kind, run = Placements(facts := solving(puzzle), forced.FREE), Run(2)
    whole = next(kind.offers(Demand(7000, Budget(inf, inf), -inf, GROWTH)))
    budget = Budget(inf, whole.peak - 1)
    [folded, *_] = filter(budget.holds, kind.offers(Demand(7000, budget, -inf, GROWTH)))
    assert 2 * folded.candidates[0].bytes == whole.candidates[0].bytes
    exact, loose = (Lookups(facts, [o.candidates[0].make(run)], range(8)) for o in (whole, folded))
    distances, losses = distances_to(puzzle, facts.question), []
    for board in list(distances)[::97]:
        assert loose.bound(board) <= exact.bound(board) <= distances[board]
        losses.append(exact.bound(board) - loose.bound(board))
    assert 0 < np.mean(losses) < 2
