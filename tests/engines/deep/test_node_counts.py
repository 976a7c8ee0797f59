"""Work is counted, so on one thread a seeded question always takes the same number of nodes.

A count outside its margin means that a bound, the automaton or the buying of tables has changed.
If it is a change for the better, enter the new count.
"""

import random
import re

import pytest
from forced import deep

import shortlex
from shortlex._model.boards import public_board

MARGIN = 1.25


def scrambled(puzzle, moves):
    """The end of a random walk that meets no board twice."""
    rng, seen = random.Random(0), [puzzle.pieces.solved]
    while len(seen) <= moves:
        steps = enumerate(puzzle.move_table.steps(puzzle.pieces.mode_of(seen[-1])))
        ends = [puzzle.trail(seen[-1], (move,))[-1] for move, step in steps if step]
        seen.append(rng.choice([end for end in ends if end not in seen]))
    return public_board(puzzle.pieces, seen[-1])


@pytest.mark.parametrize(
    ("name", "moves", "nodes"),
    [
        ("magic:8", 200, 2_742_526),
        ("slide:4x4", 400, 5_249_982),
        ("pancake:24", 60, 11_816),
        ("cube3", 12, 793_167),
    ],
)
def test_the_nodes_of_a_seeded_board_stay_within_a_margin(name, moves, nodes):
    puzzle, notes = shortlex.load(name), []
    deep(puzzle, threads=1, progress=notes.append).solve(scrambled(puzzle, moves))
    found = int(re.match(r"searched ([\d,]+)", notes[-1].text)[1].replace(",", ""))
    assert nodes / MARGIN < found < nodes * MARGIN, notes[-1].text
