"""The powers of the moves, and the fewest moves that play each.

A method that builds words wants every move to have an inverse, and neighbours such as `R R2` to
merge. Both hold if it works with powers and turns them into moves at the end. Moves that are powers
of one another lie in one cyclic subgroup, whose generator is the one of highest order. The cube's
18 moves lie in 6 such subgroups. A move that goes one way only is undone by repeating it:

>>> from shortlex import load
>>> powers = Powers(load("magic").move_table.perms)  # A, B and C have the orders 2, 4 and 4
>>> powers.word(powers.inverse(powers.of_move[1]))
(1, 1, 1)
>>> powers.spell(powers.of_move[move] for move in (1, 0, 1, 1, 1, 2))  # A and B commute
(0, 2)

A move of a few hundred cells can have an order in the billions, so powers are never listed unasked.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from shortlex._model import perm as perms
from shortlex._model.moves import Word
from shortlex._model.perm import Perm

_COMPARED = 256  # a limit: so many powers of a move, each way, are looked for among the other moves


class MovePower(NamedTuple):
    """The move that generates a cyclic subgroup, and an exponent from 0 to below its order."""

    generator: int
    exponent: int


class Powers:
    """The powers of some moves, which may be in pull form or in push form.

    `of_move[m]` is move m as a power, and `orders[g]` is the order of each generator g.
    """

    def __init__(self, moves: Sequence[Perm]) -> None:
        self.moves = moves
        self.orders: dict[int, int] = {}
        self._steps: dict[int, dict[int, int]] = {}  # for each generator, the move of each exponent
        self._last: perms.Tree[MovePower] = {}  # each power is another, and then a move
        self._queues: dict[int, deque[MovePower]] = {}
        self.commute = cache(self._commute)
        orders = [perms.order(move) for move in moves]
        left = {perm: move for move, perm in reversed(list(enumerate(moves)))}
        found: dict[Perm, MovePower] = {}
        for generator in sorted(range(len(moves)), key=lambda move: -orders[move]):
            if moves[generator] in left:
                nearest = _nearest_powers(moves[generator], orders[generator])
                steps = {exponent: left.pop(perm) for exponent, perm in nearest if perm in left}
                found |= {moves[move]: MovePower(generator, n) for n, move in steps.items()}
                self.orders[generator], self._steps[generator] = orders[generator], steps
                self._last[MovePower(generator, 0)] = None
                self._queues[generator] = deque([MovePower(generator, 0)])
        self.of_move = [found[perm] for perm in moves]

    def __iter__(self) -> Iterator[MovePower]:
        """Every power, subgroup by subgroup, each of which begins with the identity."""
        return (MovePower(move, n) for move, order in self.orders.items() for n in range(order))

    def perm(self, power: MovePower) -> Perm:
        """What the power does to the cells."""
        return perms.power(self.moves[power.generator], power.exponent)

    def inverse(self, power: MovePower) -> MovePower:
        """The power that undoes this one."""
        return MovePower(power.generator, -power.exponent % self.orders[power.generator])

    def word(self, power: MovePower) -> Word:
        """The fewest moves that play it, from a breadth-first search that goes on as needed."""
        generator, last, queue = power.generator, self._last, self._queues[power.generator]
        while power not in last:
            before = queue.popleft()
            for step, move in self._steps[generator].items():
                after = MovePower(generator, (before.exponent + step) % self.orders[generator])
                if after not in last:
                    last[after] = before, move
                    queue.append(after)
        return perms.word_to(last, power)[::-1]

    def spell(self, powers: Iterable[MovePower]) -> Word:
        """The moves of a product. A power merges with an earlier one, across any that commute."""
        merged: list[MovePower] = []
        for generator, exponent in powers:
            at = len(merged) - 1
            while at >= 0 and (other := merged[at].generator) != generator:
                at = at - 1 if self.commute(generator, other) else -1
            if at < 0:
                merged.append(MovePower(generator, exponent))
            elif total := (merged[at].exponent + exponent) % self.orders[generator]:
                merged[at] = MovePower(generator, total)
            else:
                del merged[at]
        return tuple(move for power in merged for move in self.word(power))

    def _commute(self, first: int, second: int) -> bool:
        """Whether two moves do the same in either order."""
        one, other = self.moves[first], self.moves[second]
        return perms.apply(one, other) == perms.apply(other, one)


def _nearest_powers(move: Perm, order: int) -> Iterator[tuple[int, Perm]]:
    """The exponents 1, 2, ... and then -1, -2, ..., each with its permutation."""
    for sign, step in ((1, move), (-1, perms.inverse(move))):
        power = step
        for exponent in range(1, min(max(order // 2, 1), _COMPARED) + 1):
            yield sign * exponent % order, power
            power = perms.apply(power, step)
