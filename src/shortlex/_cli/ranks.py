"""What the commands that print ranks and counts share."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from shortlex._model.errors import InputError, quoted
from shortlex._model.puzzle import Puzzle


@contextmanager
def any_length_numbers() -> Iterator[None]:
    """Lift Python's limit on the digits of a number in text, which 1,600! is already past."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def rankable(puzzle: Puzzle) -> Puzzle:
    """The puzzle, if its boards are permutations of its labels."""
    if not (puzzle.pieces.plain and puzzle.pieces.distinct):
        raise InputError(
            f"the boards of {quoted(puzzle.name)} have no rank: "
            "that takes one row of distinct labels, without twists"
        )
    return puzzle
