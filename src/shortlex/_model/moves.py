"""Moves: what each does to the cells, in each mode, and the names of its powers.

A `Turn` is one permutation, always allowed, and keeps the single mode 0. A `Slide` depends on the
mode, which is the blank's cell. It is the short form of a `Conditional` with a case for each cell,
and serves boards of thousands of tiles. Only the code that reads, writes and draws puzzles tells
the three apart. Searches see them through the `MoveTable`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from shortlex._model import perm as perms
from shortlex._model.cases import Conditional
from shortlex._model.errors import InputError, quoted, repeated
from shortlex._model.hints import NamedTuple
from shortlex._model.limits import MAX_CELLS, MAX_ROTATED_CELLS, check_limit, check_move_count
from shortlex._model.perm import Perm

Word = tuple[int, ...]  # numbers of the moves in play


class Step(NamedTuple):
    """A permutation in pull form, and the mode after it."""

    perm: Perm
    mode: int


class Change(NamedTuple):
    """A step without the cells that stay: for each other cell, where its piece comes from."""

    sources: dict[int, int]
    mode: int


class Turn(NamedTuple):
    """A move that permutes the cells the same way on every board."""

    perm: Perm

    def at(self, mode: int) -> Step | None:
        """What the move does in this mode."""
        return Step(self.perm, mode)

    def change(self, mode: int) -> Change | None:
        """The same, for the cells that it moves."""
        return Change({cell: came for cell, came in enumerate(self.perm) if came != cell}, mode)

    def power(self, exponent: int) -> Turn:
        """The move repeated; a negative exponent undoes it."""
        return self if exponent == 1 else Turn(perms.power(self.perm, exponent))

    def order(self) -> int | None:
        """How many repeats change nothing."""
        return perms.order(self.perm)

    def is_idle(self) -> bool:
        """Whether it can change no board."""
        return self.perm == perms.identity(len(self.perm))


class Slide(NamedTuple):
    """A move of the blank: from cell i it swaps its way along `paths[i]`; empty is illegal."""

    paths: tuple[tuple[int, ...], ...]

    @classmethod
    def towards(cls, neighbours: Iterable[int | None]) -> Slide:
        """The move that takes the blank from cell i to the i-th of these."""
        return cls(tuple(() if cell is None else (cell,) for cell in neighbours))

    def at(self, mode: int) -> Step | None:
        """What the move does with the blank in cell `mode`."""
        if (change := self.change(mode)) is None:
            return None
        perm = list(range(len(self.paths)))
        for cell, source in change.sources.items():
            perm[cell] = source
        return Step(tuple(perm), change.mode)

    def change(self, mode: int) -> Change | None:
        """The same, for the cells that it moves."""
        if not (path := self.paths[mode]):
            return None
        holds = {cell: cell for cell in (mode, *path)}
        for here, there in pairwise((mode, *path)):
            holds[here], holds[there] = holds[there], holds[here]
        return Change({cell: came for cell, came in holds.items() if came != cell}, path[-1])

    def power(self, exponent: int) -> Slide:
        """The move repeated, legal where every repeat is; a negative exponent undoes it."""
        if exponent < 0:
            back: list[tuple[int, ...]] = [()] * len(self.paths)
            for cell, path in enumerate(self.paths):
                if path:
                    back[path[-1]] = (*reversed(path[:-1]), cell)
            return Slide(tuple(back)).power(-exponent)
        return Slide(tuple(self.walk(cell, exponent) for cell in range(len(self.paths))))

    def walk(self, cell: int, repeats: int) -> tuple[int, ...]:
        """The cells that the blank passes in so many repeats; none if one of them is illegal."""
        path: list[int] = []
        for _ in range(repeats):
            if not self.paths[cell]:
                return ()
            path += self.paths[cell]
            cell = path[-1]
        return tuple(path)

    def order(self) -> int | None:
        """None: the blank runs into a wall rather than coming round."""
        return None

    def is_idle(self) -> bool:
        """Whether it is illegal everywhere."""
        return not any(self.paths)


Action = Turn | Slide | Conditional


class Move(NamedTuple):
    """A named action."""

    name: str
    action: Action

    @property
    def perm(self) -> Perm:
        """What a move that is known to be a turn does."""
        assert isinstance(self.action, Turn)
        return self.action.perm

    def raised(self, exponent: int) -> Move:
        """A power, which is named by the shorter way round.

        >>> [Move("X", Turn((1, 2, 3, 4, 0))).raised(exponent).name for exponent in (1, 2, 3, 4)]
        ['X', 'X2', "X2'", "X'"]
        """
        if exponent == 1:
            return self
        name = power_name(self.name, exponent, _order(self.action))
        return Move(name, self.action.power(exponent))


@lru_cache(maxsize=1)
def _order(action: Action) -> int | None:
    """Kept, since each of a move's powers asks for it in turn."""
    return action.order()


def check_moves(moves: Sequence[Move], cells: int) -> None:
    """Refuse a name that cannot be typed, and an action that is no permutation of the cells."""
    check_move_count(len(moves), cells)
    for name, action in moves:
        if not isinstance(name, str) or name.split() != [name]:
            raise InputError(f"move name {quoted(name)} must be text, without spaces and not empty")
        if isinstance(action, Slide):
            continue  # the readers make it from the cells that there are
        for perm in [action.perm] if isinstance(action, Turn) else [c.perm for c in action.cases]:
            check_limit(size := len(perm), MAX_CELLS, "cells")
            if size != cells:
                raise InputError(f"move {quoted(name)} has {size} cells, but the board has {cells}")
            try:
                perms.check_cells(perm, cells)
            except InputError as error:
                raise InputError(f"move {quoted(name)}: {error}") from None
    if (twice := repeated(move.name for move in moves)) is not None:
        raise InputError(f"two moves are named {quoted(twice)}")


def small_group(moves: Sequence[Move], cells: int, most: int, refusal: str) -> perms.Tree[Perm]:
    """The elements that some turns generate, breadth first. More than `most` are refused."""
    unit = perms.identity(cells)
    tree = perms.orbit(unit, lambda element: (perms.apply(element, m.perm) for m in moves), most)
    if len(tree) > most:
        raise InputError(refusal)
    return tree


def rotation_group(rotations: Sequence[Move], cells: int) -> tuple[Perm, ...]:
    """All the products of these turns, the identity first."""
    most = MAX_ROTATED_CELLS // cells
    refusal = f"too many rotations: the limit for {cells:,} cells is {most:,}"
    return tuple(small_group(rotations, cells, most, refusal))


def power_name(name: str, exponent: int, order: int | None) -> str:
    """The name of the power of a move that has this order, if it has one."""
    if order is not None and order > 1:
        exponent %= order
        if exponent > order - exponent:
            exponent -= order
    amount = "" if abs(exponent) == 1 else str(abs(exponent))
    return name + amount + ("'" if exponent < 0 else "")
