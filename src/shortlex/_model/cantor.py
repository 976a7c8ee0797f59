"""Cantor expansion: a permutation's 0-based place in lexicographic order, and its inverse.

Digit i counts the later items that are smaller than item i. Each of them could stand at i and be
followed by any of the (n-1-i)! orders of the rest, so the rank is the sum of digit * (n-1-i)!.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from math import factorial
from operator import index
from typing import Any

from shortlex._model.errors import InputError, quoted
from shortlex._model.limits import MAX_CELLS, check_limit


def digits(items: Iterable[Any]) -> list[int]:
    """For each item, how many later items are smaller.

    >>> digits([2, 6, 8, 4, 5, 7, 3, 1])
    [1, 4, 5, 2, 2, 2, 1, 0]
    """
    try:
        sequence = list(items)
        unused = sorted(sequence)
    except TypeError:
        raise InputError("only a sequence of all numbers or all text has a rank") from None
    found = []
    for item in sequence:
        smaller = bisect_left(unused, item)
        del unused[smaller]
        if smaller < len(unused) and unused[smaller] == item:
            raise InputError(f"{quoted(item)} is repeated: only distinct labels have a rank")
        found.append(smaller)
    return found


def rank(board: Iterable[Any]) -> int:
    """The place of `board` among all orders of its labels, counting from 0.

    >>> rank([2, 6, 8, 4, 5, 7, 3, 1])
    8585
    """
    place = 0
    expansion = digits(board)
    for at, digit in enumerate(expansion):
        place = place * (len(expansion) - at) + digit
    return place


def unrank(number: int, size: int = 8) -> tuple[int, ...]:
    """The order of 1 to `size` whose rank is `number`.

    >>> unrank(40319, 8)
    (8, 7, 6, 5, 4, 3, 2, 1)
    """
    try:
        number, size = index(number), index(size)
    except TypeError:
        raise InputError("the rank and the size must be whole numbers") from None
    if size < 0:
        raise InputError("the size cannot be negative")
    check_limit(size, MAX_CELLS, "labels")
    if not 0 <= number < factorial(size):
        last = f"{factorial(size) - 1}" if size <= 20 else f"{size}! - 1"
        raise InputError(f"the ranks of {size} labels run from 0 to {last}")
    expansion = []
    for radix in range(1, size + 1):
        number, digit = divmod(number, radix)
        expansion.append(digit)
    unused = list(range(1, size + 1))
    return tuple(unused.pop(digit) for digit in reversed(expansion))
