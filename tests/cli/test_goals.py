"""Other goals and longer words, as they are typed."""

import json
import pickle
from pathlib import Path

import pytest

import shortlex
from shortlex._cli.main import main

GAME = str(Path(__file__).parents[2] / "examples" / "rotation-game.toml")


@pytest.fixture
def solve(capsys):
    def solve(*arguments, status=0):
        assert main(["solve", *arguments]) == status
        out, err = capsys.readouterr()
        return out.splitlines() if status == 0 else err

    return solve


@pytest.mark.parametrize(  # the sample of POJ 2286
    ("start", "word"),
    [
        ("1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3", "AC"),
        ("1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 3 3 3 3 3 3 3 3", "DDHH"),
    ],
)
def test_a_files_goals_serve_where_no_target_is_given(solve, start, word):
    (line,) = solve("-p", GAME, "--from", start, "--json")
    assert (json.loads(line)["word"], json.loads(line)["reached"][6]) == (word, 2)


def test_a_target_replaces_the_files_goals_and_convert_keeps_them(tmp_path):
    game, copy = shortlex.load(GAME), tmp_path / "rotation-game.toml"
    assert shortlex.solve(game.apply("C"), puzzle=game).moves == ("C",)
    assert main(["convert", "-p", GAME, "-o", str(copy), "-q"]) == 0
    assert shortlex.load(copy) == game != shortlex.Puzzle.of(game.definition._replace(goals=()))


@pytest.mark.parametrize(
    ("goals", "cause"),
    [("[]", "at least one goal"), ('["1 2 2"]', "line 2: .*tile 2"), ('"1 2 3"', "line 2")],
)
def test_bad_goals_name_their_line(tmp_path, goals, cause):
    (tmp_path / "p.toml").write_text(f'solved = "1 2 3"\ngoals = {goals}\n[moves]\nA = "(1 2)"\n')
    with pytest.raises(shortlex.InputError, match=cause):
        shortlex.load(tmp_path / "p.toml")


def test_a_solved_cube_that_is_turned_needs_no_move(solve):
    turned = "-p", "cube:2", "--scramble", "R L'"
    assert len(solve(*turned)[0].split()) == 2
    assert solve(*turned, "--any-rotation") == [""]


def test_free_moves_print_in_brackets_and_do_not_count(solve):
    asked = "-p", "cube3", "--scramble", "U2 R U R' U'", "--free", "U"
    facts = json.loads(solve(*asked, "--json")[0])
    assert (facts["word"], facts["length"]) == ("(U) R U' R' (U2)", 3)
    assert (facts["before"], facts["after"], facts["reached"]) == (["U"], ["U2"], facts["target"])
    assert "(U2)" in "".join(solve(*asked, "--steps")[1:])


def test_slack_keeps_one_order_of_moves_that_commute(solve):
    asked = "-p", "cube3", "--scramble", "U D"
    assert solve(*asked, "--all") == ["U' D'", "D' U'"]
    assert solve(*asked, "--slack", "0") == ["U' D'"]
    assert solve(*asked, "--all", "--limit", "1") == ["U' D'"]
    assert solve(*asked, "--count", "--limit", "1") == ["1"]


def test_slack_lists_the_algorithms_that_twsearch_does(solve):
    listed = (Path(__file__).parents[2] / "benchmarks" / "data" / "u-perm.txt").read_text()
    case = "-p", "cube3", "--moves", "U,R", "--scramble", "R U' R U R U R U' R' U' R2"
    assert sorted(solve(*case, "--slack", "4")) == sorted(listed.splitlines())


def test_a_count_a_limit_and_a_maximum_length_agree_with_the_list(solve):
    asked = "26845731", "--slack", "10"
    words = solve(*asked)
    assert len(words) > 3
    assert solve(*asked, "--count") == [str(len(words))]
    assert solve(*asked, "--limit", "3") == words[:3]
    assert solve(*asked, "--max-length", "13") == [word for word in words if len(word) <= 13]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--any-rotation"], "defines no rotations"),
        (["--or", "1234567"], "--or: found 7 tiles"),
        (["--free", "Z"], "unknown move 'Z'"),
        (["--free", "A,B,C"], "over 100 ways"),
        (["-p", "slide:2x2", "--free", "u"], "this puzzle's are not"),
    ],
)
def test_bad_goals_name_their_cause(solve, arguments, cause):
    assert cause in solve(*arguments, status=2)


def test_a_used_solver_and_its_answer_can_be_pickled():
    solver = shortlex.Solver(shortlex.load("magic"), threads=1)
    answer = solver.solve("26845731", free="A")
    copy, again = pickle.loads(pickle.dumps((solver, answer)))
    assert copy.solve("26845731", free="A") == again == answer


def test_a_misspelt_argument_is_no_goal():
    with pytest.raises(TypeError, match="max_lenght"):
        shortlex.solve("26845731", max_lenght=3)


def test_a_huge_slack_ends_once_the_boards_run_out(solve):
    huge = "--slack", str(10**18)
    assert solve("-p", "slide:2x2", "--from", "1x32", *huge) == ["d", "ldruldruldr"]  # a ring of 12
    assert solve("-p", "cube3", "--moves", "R", "--scramble", "R", *huge) == ["R'"]


def test_one_wrong_cell_does_not_hide_that_a_board_is_unreachable(solve):
    swapped = "2 1 3 4 5 6 7 8 9 10 11 12 13 14 15 x"
    asked = "-p", "slide:4x4", "--from", swapped, "--wrong", "1"
    assert "unreachable" in solve(*asked, status=1)


def test_the_powers_of_a_free_power_are_named_after_the_puzzles_own_move(solve):
    assert solve("-p", "cube3", "--scramble", "U2 R", "--free", "U'") == ["R' (U2)"]
    assert solve("-p", "megaminx", "--scramble", "U R", "--free", "U2") == ["R' (U')"]


def test_free_moves_take_the_notation_that_picked_moves_do(solve):
    assert solve("-p", "cube:3", "--scramble", "M U M'", "--free", "M") == ["(M) U' (M')"]
    assert solve("-p", "cube3", "--scramble", "F R U R'", "--free", "(R U R')") == [
        "((R U R')') F'"
    ]
    assert "play it on cube:3" in solve("-p", "cube3", "--free", "y", status=2)


def test_odd_arguments_from_python():
    solver = shortlex.Solver(shortlex.load("magic"))
    asked = {"slack": 2, "limit": 10**30}
    assert solver.count("26845731", **asked) == len(list(solver.solve_all("26845731", **asked))) > 1
    with pytest.raises(shortlex.InputError, match="names no moves"):
        solver.solve("26845731", free=5)
