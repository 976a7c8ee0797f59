"""Permutations of cells, as tuples in pull form: applying `move` gives `new[i] = old[move[i]]`.

A permutation is itself a board (the one it makes of `0 1 ... n-1`), so `apply(first, second)` is
also the product "first, then second". Read as functions of a cell, it is `first(second(i))`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from math import inf, lcm
from operator import itemgetter

from shortlex._model.errors import InputError, as_text, repeated
from shortlex._model.hints import TypeVar

T = TypeVar("T")

Perm = tuple[int, ...]
Tree = dict[T, tuple[T, int] | None]  # a Schreier vector, as `orbit` makes it

_MAX_JOINED = 2_000_000  # cells in the partial products that `product` holds at once


def identity(size: int) -> Perm:
    """The permutation that moves nothing."""
    return tuple(range(size))


def check_cells(numbers: Sequence[int], cells: int, first: int = 0) -> None:
    """Refuse numbers, counted from `first`, that repeat or are not among so many cells."""
    last = first + cells - 1
    for extreme in (min(numbers, default=first), max(numbers, default=first)):
        if not first <= extreme <= last:
            raise InputError(f"{as_text(extreme)} is outside {first} to {last}")
    if len(set(numbers)) < len(numbers):
        raise InputError(f"not a permutation: {repeated(numbers)} appears more than once")


def apply(board: Sequence[T], move: Sequence[int]) -> tuple[T, ...]:
    """The board after the move.

    >>> apply("abc", (1, 2, 0))
    ('b', 'c', 'a')
    """
    if len(move) < 2:  # of one item, `itemgetter` makes no tuple
        return tuple([board[source] for source in move])
    after: tuple[T, ...] = itemgetter(*move)(board)
    return after


def product(size: int, factors: Sequence[Perm], word: Sequence[int]) -> Perm:
    """`factors[word[0]]`, then `factors[word[1]]`, and so on.

    Neighbours are joined in pairs while pairs recur, so a group that is repeated n times costs
    about log n products for each of its moves.
    """
    while len(word) > 16:
        pairs = list(zip_longest(word[::2], word[1::2]))
        numbers = {pair: number for number, pair in enumerate(dict.fromkeys(pairs))}
        if len(numbers) == len(pairs) or len(numbers) * size > _MAX_JOINED:
            break
        factors = [factors[a] if b is None else apply(factors[a], factors[b]) for a, b in numbers]
        word = [numbers[pair] for pair in pairs]
    whole = factors[word[0]] if word else identity(size)
    for number in word[1:]:
        whole = apply(whole, factors[number])
    return whole


def inverse(perm: Sequence[int]) -> Perm:
    """The permutation that undoes `perm`. It is also `perm` in push form: where each piece goes."""
    places = [0] * len(perm)
    for cell, source in enumerate(perm):
        places[source] = cell
    return tuple(places)


def cycles(perm: Sequence[int]) -> list[tuple[int, ...]]:
    """The cycles of two or more cells, in each of which a piece goes to the next cell.

    >>> cycles((0, 6, 1, 3, 4, 2, 5, 7))
    [(1, 2, 5, 6)]
    """
    goes_to = inverse(perm)
    seen: set[int] = set()
    found = []
    for first, cell in enumerate(goes_to):
        if cell != first and first not in seen:
            cycle = [first]
            while cell != first:
                cycle.append(cell)
                cell = goes_to[cell]
            seen.update(cycle)
            found.append(tuple(cycle))
    return found


def from_cycles(size: int, disjoint: Iterable[Sequence[int]], exponent: int = 1) -> Perm:
    """The permutation that sends each piece `exponent` cells along its cycle."""
    perm = list(range(size))
    for cycle in disjoint:
        for at, cell in enumerate(cycle):
            perm[cell] = cycle[(at - exponent) % len(cycle)]
    return tuple(perm)


def power(perm: Sequence[int], exponent: int) -> Perm:
    """`perm` applied `exponent` times; a negative exponent undoes it."""
    if exponent == -1:
        return inverse(perm)
    if 0 < exponent <= 4:  # cheaper than finding the cycles
        return product(len(perm), [tuple(perm)], [0] * exponent)
    return from_cycles(len(perm), cycles(perm), exponent)


def order(perm: Sequence[int]) -> int:
    """How many times `perm` must be applied to bring every piece home."""
    return lcm(*map(len, cycles(perm)))


def is_odd(perm: Sequence[int]) -> bool:
    """Whether `perm` is an odd number of swaps."""
    return sum(len(cycle) - 1 for cycle in cycles(perm)) % 2 == 1


def orbit(first: T, images: Callable[[T], Iterable[T | None]], most: float = inf) -> Tree[T]:
    """All that `images` leads to, breadth first; if that is over `most`, only some more than that.

    This is the orbit algorithm (Holt, section 4.1). Each point comes with the point before it and
    the number of the move between them. An image of None is a move that cannot be made.

    >>> tree = orbit(1, lambda number: [2 * number % 7, 3 * number % 7])
    >>> list(tree), tree[6], word_to(tree, 6)
    ([1, 2, 3, 4, 6, 5], (2, 1), (0, 1))
    """
    tree: Tree[T] = {first: None}
    for point in (met := [first]):
        for move, image in enumerate(images(point) if len(met) <= most else ()):
            if image is not None and image not in tree:
                tree[image] = point, move
                met.append(image)
    return tree


def word_to(tree: Tree[T], point: T) -> tuple[int, ...]:
    """The moves that lead from a tree's first point to this one."""
    moves = []
    while edge := tree[point]:
        point, move = edge
        moves.append(move)
    return tuple(moves[::-1])


def orbits(size: int, generators: Sequence[Sequence[int]]) -> list[int]:
    """For each cell, the least cell with which the generators let it trade pieces."""
    least: dict[int, int] = {}
    for first in range(size):
        frontier = {first}
        while frontier := {cell for cell in frontier if cell not in least}:
            least |= dict.fromkeys(frontier, first)
            frontier = {perm[cell] for perm in generators for cell in frontier}
    return [least[cell] for cell in range(size)]


def with_twists(sources: Sequence[int], added: Sequence[int], twists: int, first: int = 0) -> Perm:
    """A move of twisting pieces as a move of cells, `twists` cells a piece, from cell `first`.

    Slot i takes the piece from slot `sources[i]` and turns it by `added[i]`.
    """
    if twists == 1:
        return tuple([first + source for source in sources] if first else sources)
    return tuple(
        first + source * twists + (side + turn) % twists
        for source, turn in zip(sources, added, strict=True)
        for side in range(twists)
    )
