"""Permutations and Cantor's ranks, against SymPy and itertools."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy.combinatorics import Permutation

import shortlex
from shortlex._model import perm as perms

PERMS = st.integers(1, 12).flatmap(lambda size: st.permutations(range(size))).map(tuple)


@given(PERMS, st.integers(-30, 30))
def test_arithmetic_equals_sympy(perm, exponent):
    twin = Permutation(list(perm))
    assert perms.inverse(perm) == tuple(~twin)
    assert perms.power(perm, exponent) == tuple(twin**exponent)
    assert (perms.order(perm), perms.is_odd(perm)) == (twin.order(), twin.is_odd)
    assert [list(cycle) for cycle in perms.cycles(perm)] == (~twin).cyclic_form
    assert shortlex.rank(perm) == twin.rank()


def test_a_cycle_sends_each_piece_to_the_next_cell():
    assert perms.apply("abcd", perms.from_cycles(4, [(0, 1, 2)])) == tuple("cabd")


def test_twists_add_up_as_a_piece_goes_round():
    move = perms.with_twists([1, 0], [1, 0], 3)
    assert perms.power(move, 2) == perms.with_twists([0, 1], [1, 1], 3)
    assert perms.order(move) == 6


@pytest.mark.parametrize("size", range(7))
def test_ranks_are_places_in_lexicographic_order(size):
    for place, order in enumerate(permutations(range(1, size + 1))):
        assert shortlex.rank(order) == place
        assert shortlex.unrank(place, size) == order


@pytest.mark.parametrize("board", [[1, 2, 1], [1, "a"], 5])
def test_what_has_no_rank(board):
    with pytest.raises(shortlex.InputError):
        shortlex.rank(board)


@pytest.mark.parametrize(("number", "size"), [(-1, 3), (6, 3), (0, -1), (0.5, 3), (0, 10**9)])
def test_what_is_no_rank(number, size):
    with pytest.raises(shortlex.InputError):
        shortlex.unrank(number, size)


@given(st.lists(st.integers(0, 2), max_size=9), st.integers(0, 70), st.lists(st.integers(0, 2)))
def test_a_product_with_repeats_is_the_moves_one_by_one(group, repeats, tail):
    factors = [(1, 2, 3, 4, 0), (1, 0, 2, 3, 4), (0, 2, 3, 1, 4)]
    word, board = tail + group * repeats + tail, [0, 1, 2, 3, 4]
    for number in word:
        board = [board[source] for source in factors[number]]
    assert perms.product(5, factors, word) == tuple(board)
