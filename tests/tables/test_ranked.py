import random

import naive
import numpy as np
import pytest

from shortlex._tables.lanes import LaneTable
from shortlex._tables.outcomes import UNREACHABLE
from shortlex._tables.ranked import RankedTable


@pytest.mark.parametrize("seed", range(12))
def test_random_puzzles(seed):
    rng = random.Random(seed)
    puzzle, successors = naive.random_puzzle(rng)
    start = rng.sample(range(puzzle.cells), puzzle.cells)
    expected = naive.words_from(start, successors)
    targets = [*expected, *(tuple(rng.sample(start, len(start))) for _ in range(50))]
    moves, lengths = RankedTable(LaneTable(puzzle)).look_up(
        np.array([start] * len(targets), np.uint8), np.array(targets, np.uint8)
    )
    found = [
        None if length == UNREACHABLE else tuple(puzzle.moves[move] for move in row[:length])
        for row, length in zip(moves, lengths, strict=True)
    ]
    assert found == [expected.get(target) for target in targets]
