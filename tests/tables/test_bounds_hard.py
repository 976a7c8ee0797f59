"""Pattern databases of twin puzzles that share a cache."""

from math import inf

import forced
import pytest

import shortlex
from shortlex._model import perm as perms
from shortlex._model.moves import Move, Turn
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition
from shortlex._model.question import pose
from shortlex._runtime import store
from shortlex._runtime.run import Run
from shortlex._tables.bounds.colourings import Colourings
from shortlex._tables.bounds.disjoint import DisjointGroups
from shortlex._tables.bounds.goal import GoalFacts
from shortlex._tables.bounds.offers import Budget, Demand


def offered(kind, puzzle, sizes):
    question = pose(puzzle.pieces, *[puzzle.pieces.solved] * 2).renamed()
    chooser = kind(GoalFacts(puzzle, question), forced.FREE)
    selections = [
        each for size in sizes for each in chooser.offers(Demand(size, Budget(inf, inf), -inf, 10))
    ]
    return {one.key: one for each in selections for one in each.candidates}.values()


def stored_tables(kind, puzzle, sizes):
    store.clear()
    for candidate in offered(kind, puzzle, sizes):
        candidate.make(Run(1))
    keys = [entry.key for entry in store.entries() if "database" in entry.key]
    return {key: bytes(store.peek(key).load(Run(1)).data) for key in keys}


def twins(labels, modulus, turns):
    """Pieces with two sides, and the same puzzle written sticker by sticker."""
    moves = [tuple(perms.with_twists(sources, added, 2, 0)) for sources, added in turns]
    sets = (PieceSet("", labels, 2, (), (modulus,) * len(labels)),)
    listed = tuple(Move(name, Turn(move)) for name, move in zip("ABCDEF", moves, strict=False))
    twisting = shortlex.Puzzle.of(Definition("twisting", sets, listed))
    return twisting, shortlex.Puzzle(moves, twisting.pieces.solved)


def swap(one, other, slots):
    """It also turns one of the two over."""
    sources = [{one: other, other: one}.get(slot, slot) for slot in range(slots)]
    return sources, [int(slot == one) for slot in range(slots)]


STAR = [swap(slot, 4, 5) for slot in range(4)]
RINGS = [swap(0, 2, 6), ([1, 2, 3, 0, 4, 5], [0] * 6), swap(4, 5, 6)]


@pytest.mark.parametrize(
    ("kind", "labels", "modulus", "turns", "sizes"),
    [
        (DisjointGroups, (0, 0, 0, 1, 1), 1, STAR, [1000]),
        (Colourings, (0, 0, 0, 0, 1, 2), 2, RINGS, [32, 128, 512, 2048]),
    ],
)
def test_twins_store_equal_tables_under_equal_keys(kind, labels, modulus, turns, sizes):
    """The digest of the moves leaves out which cells make a piece."""
    both = twins(labels, modulus, turns)
    twisting, stickers = (stored_tables(kind, puzzle, sizes) for puzzle in both)
    assert twisting
    assert stickers
    assert [key for key in twisting if stickers.get(key, twisting[key]) != twisting[key]] == []
