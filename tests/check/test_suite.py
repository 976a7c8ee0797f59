"""What the suite holds, against naive searches; and writing it to a folder."""

import random
from functools import cache
from itertools import permutations, product
from math import factorial
from operator import itemgetter, mul
from pathlib import Path

import naive
import pytest

import shortlex
from shortlex._check.oracle import Oracle
from shortlex._check.suite import build_suite
from shortlex._cli.main import main
from shortlex._judges.reader import find_judge
from shortlex._solver.planner import Planner


def cases_of(judge, puzzle, title=None, **options):
    tests = build_suite(Oracle(find_judge(judge), Planner(puzzle)), **options).tests
    return [case for test in tests if title in (None, test.title) for case in test.cases]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_classic_suite_has_the_idle_board_the_tie_and_the_farthest():
    words = naive.words_from(range(8), naive.turns(naive.MAGIC))
    answers = ["".join(words[case.target]) for case in cases_of("usaco", shortlex.load("magic"))]
    assert answers[:4] == ["", "A", "B", "C"]
    assert "AB" in answers
    assert max(map(len, answers)) == 22


@pytest.mark.parametrize("judge", ["usaco", "hdu1430", "sicily1151", "hdu1043"])
@pytest.mark.parametrize("seed", range(6))
def test_any_puzzle_gets_reachable_boards_up_to_the_farthest(judge, seed):
    rng = random.Random(seed)
    moves = naive.random_moves(rng, 5, 2)
    solved = [0, 1, 1, 2, 2] if seed % 2 else range(5)
    puzzle, successors = shortlex.Puzzle(moves, solved), naive.turns(moves)
    if judge == "hdu1043" and len(naive.words_from(solved, successors)) == 1:
        with pytest.raises(shortlex.InputError, match="no case"):
            cases_of(judge, puzzle)
        return
    unsolvable = cases_of(judge, puzzle, "unsolvable boards")
    lengths = []
    for case in cases_of(judge, puzzle):
        words = naive.words_from(case.start, successors)
        assert (case.target in words) != (case in unsolvable)
        lengths.append(len(words.get(case.target, ())))
    boards, home = naive.words_from(solved, successors), tuple(solved)
    if judge == "hdu1043":
        boards = {board: naive.words_from(board, successors)[home] for board in boards}
    assert min(lengths) == 0 or judge == "hdu1043"
    assert max(lengths) >= max(map(len, boards.values()))


@pytest.mark.parametrize("judge", ["hdu1043", "sicily1151"])
def test_no_case_has_a_board_that_the_puzzle_calls_illegal(judge):
    latch = shortlex.load(Path(__file__).parents[2] / "examples" / "latch.toml")
    boards = {board for case in cases_of(judge, latch) for board in case[:2]}
    assert len(boards) >= 4  # only so many lead to the solved board
    assert not [board for board in boards if board[0] == 2]  # tile 3 in the first cell


def test_exhaustive_has_every_target_from_varied_starts():
    cases = cases_of("hdu1430", shortlex.load("lrx:5"), "every board", exhaustive=True)
    assert len({case.target for case in cases}) == len(cases) == 120
    assert len({case.start for case in cases}) > 30


def test_sliding_suites_have_unsolvable_boards():
    puzzle = shortlex.load("slide:2x3")
    reachable = naive.words_from(puzzle.pieces.solved, naive.slides(2, 3, blank=5))
    assert sum(case.start not in reachable for case in cases_of("hdu1043", puzzle)) == 3


@pytest.mark.parametrize("name", ["usaco-clocks", "hdu1043", "poj1077"])
def test_no_case_is_set_whose_output_the_statement_leaves_open(name):
    puzzle = shortlex.load("slide:2x3")
    if "clocks" in name:
        puzzle = shortlex.Puzzle.of(find_judge(name).puzzle.definition, None, "1,2")
    cases = cases_of(name, puzzle, exhaustive=name != "usaco-clocks", more=50)
    assert len(cases) > 50
    assert not [case for case in cases if case.start == case.target]


@pytest.mark.parametrize("judge", ["usaco", "hdu1430", "sicily1151"])
def test_written_tests_agree_with_an_independent_program(
    tmp_path, student, call_student, variant, judge
):
    folder = tmp_path / "new" / "tests"
    assert main(["check", judge, "-p", str(variant), "--write-tests", str(folder)]) == 0
    files = contents(folder)
    assert len(files) >= 12
    for number in range(1, len(files) // 2 + 1):
        done = call_student([*student, judge, "variant"], files[f"{number}.in"].decode())
        assert done.output == files[f"{number}.out"].decode()


def test_writing_is_repeatable_and_loses_nothing(tmp_path, capsys):
    def write(name, seed):
        return main(
            [
                "check",
                "hdu1430",
                "-p",
                "lrx:5",
                "--seed",
                seed,
                "--write-tests",
                str(tmp_path / name),
            ]
        )

    assert write("a", "1") == write("b", "2") == 0
    (tmp_path / "a" / "notes.txt").write_text("mine")
    before = contents(tmp_path / "a")
    assert before["1.in"] == contents(tmp_path / "b")["1.in"]
    assert write("a", "1") == 0
    assert write("a", "2") == 2
    assert "nothing was written" in capsys.readouterr().err
    assert contents(tmp_path / "a") == before
    (tmp_path / "b" / "99.in").write_text("left from a longer suite")
    assert write("b", "2") == 2


@pytest.mark.parametrize("exhaustive", [False, True])
def test_sicily_1150_keeps_to_ten_moves_and_tests_that_edge(exhaustive):
    moves = naive.turns({"L": [1, 2, 3, 4, 5, 0], "X": [1, 0, 2, 3, 4, 5]})
    words = naive.words_from(range(6), moves)
    cases = cases_of("sicily1150", shortlex.load("lrx:6", moves="L,X"), exhaustive=exhaustive)
    assert max(case.limit for case in cases) == 10
    assert {(10, 10), (11, 10)} <= {(len(words[case.target]), case.limit) for case in cases}


def test_poj_1077_has_one_board_to_an_input():
    tests = build_suite(Oracle(find_judge("poj1077"), Planner(shortlex.load("slide:2x3")))).tests
    assert {len(test.cases) for test in tests} == {1}


@pytest.mark.parametrize("name", ["uva10181", "uva704", "poj2286", "usaco-clocks", "hdu3095"])
def test_a_judges_cases_keep_its_promises_and_reach_its_edges(name, monkeypatch):
    judge = find_judge(name)
    judge = judge._replace(most_depth=judge.most_depth and 30)
    oracle = Oracle(judge, Planner(judge.puzzle))
    if oracle.large:
        monkeypatch.setattr("shortlex._check.boards.take_census", None)
    cases = [case for test in build_suite(oracle).tests for case in test.cases]
    words = [oracle.answer(case) for case in cases]
    longest = max(len(word) for word in words if word is not None)
    assert (None in words) == (name in ("uva10181", "uva704", "hdu3095"))
    assert longest == {"uva10181": 30, "uva704": 16, "hdu3095": 20, "usaco-clocks": 27}.get(
        name, longest
    )
    if name == "uva704":
        assert 17 in [len(oracle.shortest(case) or ()) for case in cases]
    if name == "poj2286":
        assert {text.split()[-1] for text in oracle.outputs(cases)} == {"1", "2", "3"}


@pytest.mark.parametrize("typed", [{7: 5039}, {6: 721}, {5: 119}])
@pytest.mark.parametrize("order", ["01234567", "01237654"])
def test_single_cases_show_a_mistyped_factorial(typed, order):
    """The search with that slip, written out; it ranks boards clockwise or by rows."""
    weights = [factorial(size) for size in reversed(range(8))]
    ((size, weight),) = typed.items()
    weights[7 - size] = weight
    digits = product(*map(range, range(8, 0, -1)))
    ranks = dict(
        zip(permutations(range(8)), (sum(map(mul, d, weights)) for d in digits), strict=True)
    )
    view, moves = (
        itemgetter(*map(int, order)),
        [(n, itemgetter(*m)) for n, m in naive.MAGIC.items()],
    )
    queue = [(tuple(range(8)), "")]
    seen, made = {ranks[view(queue[0][0])]}, dict(queue)
    for board, word in queue:
        for name, move in moves:
            made.setdefault(after := move(board), word + name)
            if (rank := ranks[view(after)]) not in seen:
                seen.add(rank)
                queue.append((after, word + name))
    assert any(made.get(target) != word for target, word in classic_answers())


@cache
def classic_answers():
    words = naive.words_from(range(8), naive.turns(naive.MAGIC))
    cases = cases_of("usaco", shortlex.load("magic"))
    return [(case.target, "".join(words[case.target])) for case in cases]
