"""Renamings of the cells that turn every move into a move, such as the rotations of a cube.

They are found from the moves alone. A renaming keeps the cycle structure of the product of any
two moves, which leaves few ways to pair the moves up; and once they are paired, the image of one
cell settles the images of all the cells that it can reach. Missing one costs only speed.

The cube has 48, its mirror images among them. The 8-puzzle has the 8 of a square. Under the second
here, which is the mirror from left to right, the moves l and r change places:

>>> from shortlex import load
>>> found = symmetries(load("slide:3x3"))
>>> len(found), found[1]
(8, Symmetry(cells=(2, 1, 0, 5, 4, 3, 8, 7, 6), moves=(0, 2, 1, 3)))
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from shortlex._model.perm import Perm, apply, identity, inverse, orbit
from shortlex._model.puzzle import Puzzle

# Limits on the search. The cube's 48 pairings, and the 120 of a dodecahedron, are within them.
_MAX_WORK = 2**21  # cells times pairs of moves
_MAX_TRIES = 5_000  # partial pairings
_MAX_PAIRINGS = 120
_POWERS = 16  # of a product of two moves, whose fixed cells stand for its cycle structure


class Symmetry(NamedTuple):
    """Move m on a board is move `moves[m]` on the board whose cell c is renamed `cells[c]`."""

    cells: Perm
    moves: Perm


def symmetries(puzzle: Puzzle) -> list[Symmetry]:
    """Some symmetries of the moves in play, the identity first."""
    found = [Symmetry(identity(puzzle.cells), identity(puzzle.move_table.moves))]
    if maps := _cell_maps(puzzle):
        for moves in sorted(_pairings(maps))[1:]:
            if cells := _renaming(maps, [maps[move] for move in moves]):
                found.append(Symmetry(cells, moves))
    return found


def reflection(puzzle: Puzzle) -> Perm | None:
    """A renaming of the cells that turns each move's inverse into a move. There is one mode.

    Under it, the inverse of a board is as far from solved as the board: read the word backwards.
    """
    turns = list(puzzle.move_table.perms)
    if set(map(inverse, turns)) == set(turns):
        return identity(puzzle.cells)
    if not (maps := _cell_maps(puzzle)):
        return None
    undone = list(map(inverse, maps))
    wanted, types, partial = _cycle_types(undone), _cycle_types(maps), [Perm()]
    for _ in range(_MAX_TRIES):
        if not partial:
            break
        if len(images := partial.pop()) < len(maps):
            partial += _longer(images, wanted[len(images)], types)
        elif cells := _renaming(undone, [maps[to] for to in images]):
            return cells
    return None


def _cell_maps(puzzle: Puzzle) -> list[Perm] | None:
    """Each move as a map of the cells, with one more cell for "illegal".

    Where every step swaps the blank with one cell, the blank's own map says all. Other puzzles
    with several modes get None, and so no symmetry but the identity.
    """
    table, wall = puzzle.move_table, puzzle.cells
    if wall * table.moves**2 > _MAX_WORK:
        return None
    if table.has_one_mode:
        return [(*perm, wall) for perm in table.perms]
    if puzzle.pieces.mode_of.blank is None:
        return None
    maps = [[wall] * (wall + 1) for _ in range(table.moves)]
    for mode, move, change in table.legal():
        if change.sources.keys() != {mode, change.mode}:
            return None
        maps[move][mode] = change.mode
    return list(map(tuple, maps))


def _cycle_types(maps: list[Perm]) -> list[list[list[int]]]:
    """For each pair of moves, how many cells the first few powers of their product fix."""
    table = np.array(maps, np.int16)
    power = products = table[:, table]
    fixed = []
    for _ in range(_POWERS):
        fixed.append((power == np.arange(table.shape[1])).sum(axis=2))
        power = np.take_along_axis(products, power, axis=2)
    return np.stack(fixed, axis=2).tolist()  # type: ignore[no-any-return]


def _pairings(maps: list[Perm]) -> list[Perm]:
    """Permutations of the moves that renamings make. Products of those found need no search.

    Cycle types cannot tell an inner slice from its inverse, so where they leave a choice, some
    renaming must also fit the moves paired so far.
    """
    types, unit = _cycle_types(maps), identity(len(maps))
    found, generators, partial = [unit], list[Perm](), [(unit[:0], False)]
    for _ in range(_MAX_TRIES):
        if not partial or len(found) == _MAX_PAIRINGS:
            break
        images, doubtful = partial.pop()
        paired, whole = len(images), len(images) == len(maps)
        if images != unit[:paired]:
            first = next(move for move in unit if images[move] != move) + 1
            if any(pairing[:first] == images[:first] for pairing in found):
                continue
            if (doubtful or whole) and not _renaming(maps[:paired], [maps[to] for to in images]):
                continue
        if whole:
            generators.append(images)
            made = orbit(unit, lambda one: (apply(one, g) for g in generators), _MAX_PAIRINGS)
            found = list(made)[:_MAX_PAIRINGS]
        else:
            choices = _longer(images, types[paired], types)
            partial += [(longer, len(choices) > 1) for longer in reversed(choices)]
    return found


def _longer(images: Perm, wanted: list[list[int]], types: list[list[list[int]]]) -> list[Perm]:
    """The ways to pair one more move, which has the `wanted` cycle types."""
    return [
        (*images, image)
        for image, has in enumerate(types)
        if image not in images
        and all(has[other] == wanted[move] for move, other in enumerate((*images, image)))
    ]


def _renaming(maps: list[Perm], images: list[Perm]) -> Perm | None:
    """A renaming of the cells that turns each of `maps` into its image, if one is found."""
    wall = len(maps[0]) - 1
    names, unused = {wall: wall}, dict.fromkeys(range(wall))
    for cell in range(wall):
        if cell not in names:
            tries = (_followed(maps, images, names, unused, {cell: name}) for name in unused)
            more = next(filter(None, tries), None)
            if more is None:
                return None
            names |= more
            for name in more.values():
                del unused[name]
    return tuple(names[cell] for cell in range(wall))


def _followed(
    maps: list[Perm],
    images: list[Perm],
    names: dict[int, int],
    unused: dict[int, None],
    more: dict[int, int],
) -> dict[int, int] | None:
    """`more` with all the names that follow from it, or None if they clash."""
    queue = list(more.items())
    for cell, name in queue:
        for move, image in zip(maps, images, strict=True):
            known = names.get(move[cell], more.get(move[cell]))
            if known is None and image[name] in unused:
                more[move[cell]] = image[name]
                queue.append((move[cell], image[name]))
            elif known != image[name]:
                return None
    return more if len(set(more.values())) == len(more) else None
