"""Which moves are in play, and what they are called."""

import pytest

from shortlex import InputError, Puzzle, load


@pytest.mark.parametrize(
    ("name", "metric", "picked", "moves"),
    [
        ("magic", "quarter", None, "A B B' C C'"),
        ("magic", "half", None, "A B B2 B' C C2 C'"),
        ("magic:5", "half", "B", "B B2 B2' B'"),
        ("lrx:5", "quarter", None, "L R X"),  # each inverse is listed already
        ("lrx:4", "half", None, "L L2 R X"),  # R2 is L2
        ("cube3", None, "R2,U", "U U2 U' R2"),
        ("cube3", "listed", "R' U U", "U R'"),
        ("cube3", "quarter", ["R3"], "R' R"),
        ("slide:3x3", "quarter", "l", "l l'"),
        ("slide:3x3", "half", None, "d d2 d2' l l2 l2' r u"),  # u2 is d2'
    ],
)
def test_moves_in_play(name, metric, picked, moves):
    assert load(name, metric=metric, moves=picked).moves == tuple(moves.split())


@pytest.mark.parametrize(
    ("metric", "picked", "message"),
    [
        ("hlaf", None, "did you mean 'half'"),
        (None, "", "at least one"),
        (None, "A,D", "unknown move 'D'"),
        (None, "B4", "changes nothing"),
        (None, "AB", "not one move"),
    ],
)
def test_bad_choices(metric, picked, message):
    with pytest.raises(InputError, match=message):
        load("magic", metric=metric, moves=picked)


def test_a_derived_name_may_not_mean_two_moves():
    moves = {"X": [1, 2, 0], "X'": [1, 0, 2]}
    assert Puzzle(moves).moves == ("X", "X'")
    with pytest.raises(InputError, match="two different moves"):
        Puzzle(moves, metric="quarter")


def test_too_many_powers_are_refused():
    move, first = [], 0
    for length in (7, 11, 13, 17):
        move += [first + (at + 1) % length for at in range(length)]
        first += length
    with pytest.raises(InputError, match="limit"):
        Puzzle({"X": move}, metric="half")
