import re

import shortlex
from shortlex._model.moves import Move, Turn
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition
from shortlex._views.terminal import census_chart, draw_board, draw_steps

STYLE = re.compile(r"\x1b\[[\d;]*m")


def undoing(puzzle, word):
    return shortlex.Solver(puzzle).solve(start=puzzle.apply(word))


def test_steps_are_drawn_clockwise_with_the_moved_tiles_in_brackets():
    assert draw_steps(shortlex.solve("82754631")).splitlines() == [
        "start   1  2  3  4",
        "        8  7  6  5",
        "",
        "1. A   [8][7][6][5]",
        "       [1][2][3][4]",
        "",
        "2. C    8 [2][7] 5",
        "        1 [3][6] 4",
    ]


def test_the_empty_word_draws_the_start_alone():
    assert draw_steps(shortlex.solve("12345678")) == "start   1  2  3  4\n        8  7  6  5"


def test_colour_adds_nothing_but_styles():
    answer = shortlex.solve("26845731")
    assert STYLE.search(draw_steps(answer, True))
    assert STYLE.sub("", draw_steps(answer, True)) == draw_steps(answer, False)


def test_equal_tiles_that_moved_are_marked_too():
    puzzle = shortlex.Puzzle({"L": [1, 2, 0, 3]}, [0, 0, 1, 1])
    assert draw_steps(shortlex.Solver(puzzle).solve("0101")).endswith("1. L   [0][1][0] 1")


def test_a_sliding_move_marks_the_tile_and_the_blank():
    drawn = draw_steps(undoing(shortlex.load("slide:2x2"), "u"))
    assert drawn.splitlines()[-2:] == ["1. d    1 [2]", "        3 [x]"]


def test_sets_without_a_layout_show_piece_and_twist():
    sets = PieceSet("corners", (1, 2), twists=3), PieceSet("边", ("a", "b"))
    turn = Move("T", Turn((4, 5, 3, 0, 1, 2, 6, 7)))
    puzzle = shortlex.Puzzle.of(Definition("two", sets, (turn,)))
    board = puzzle.read("corners: 2+1 1")
    assert draw_board(puzzle, board, frozenset(range(3))) == [
        "corners [2+1]   1",
        "边         a    b",
    ]


def test_the_cube_is_a_net_of_stickers_with_its_centres():
    cube = shortlex.load("cube3")
    rows = ["".join(line.split()) for line in draw_board(cube, cube.scrambled("R"))]
    assert rows == ["UUF"] * 3 + ["LLLFFDRRRUBB"] * 3 + ["DDB"] * 3


def test_wide_and_combining_characters_line_up():
    puzzle = shortlex.Puzzle({"X": [1, 0, 2]}, ["魔板", "e\u0301", "abc"])
    assert draw_board(puzzle, puzzle.pieces.solved) == [" 魔板     e\u0301   abc"]


def test_control_characters_are_shown_and_never_sent():
    puzzle = shortlex.Puzzle({"\x1b[2J": [1, 0]}, ["\x1b]0;title\x07", "a\nb\u202e"])
    drawn = draw_steps(shortlex.Solver(puzzle).solve(puzzle.solved[::-1]))
    assert all(line.isprintable() for line in drawn.split("\n"))
    assert drawn.count("\n") == 1
    assert all(text in drawn for text in (r"\x1b[2J", r"\x1b]0;title\x07", r"a\nb\u202e"))


def test_census_bars_are_in_proportion_and_never_vanish():
    census = shortlex.Census((1, 1000, 2000, 1100), True, ())
    assert census_chart(census, 23).splitlines() == [
        "distance  boards",
        "       0       1  ▏",
        "       1   1,000  ██",
        "       2   2,000  ████",
        "       3   1,100  ██▏",
    ]
