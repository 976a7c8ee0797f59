"""Which cells are one piece, found from the moves alone.

A cube that is given by its stickers does not say that three of them are a corner. But every word
that leaves one of the three in place leaves all of them in place: they have the same stabiliser.
The cells with one stabiliser are a block of imprimitivity, since a move takes a block to a block.
Two cells have the same stabiliser just when the place of either tells the place of the other after
any word, which a walk over their orbit checks (Seress, chapter 6, on the centraliser).

The 96 stickers of the 4x4x4 cube make 8 corners with 3 twists, 24 centres, and 24 wings. A wing
has two cells and yet no twist, because its cells lie in different orbits.

>>> from shortlex import load
>>> from shortlex._group.orbits import sparse
>>> moves = [sparse(perm) for perm in load("cube:4").move_table.perms]
>>> [(len(o.positions), len(o.positions[0]), o.twists) for o in piece_orbits(96, moves)]
[(8, 3, 3), (24, 2, 1), (24, 1, 1)]

Generators may be in push form or in pull form, since both generate one group. Stored tables and
work folders depend on the order of the cells in `BlockOrbit.blocks`, and on that of its turns.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shortlex._group.orbits import Push, UnionFind, cell_orbits
from shortlex._model import perm as perms
from shortlex._model.perm import Perm
from shortlex._model.pieces import Pieces

Cells = tuple[int, ...]
_Movers = list[list[Push]]  # for each cell, the generators that move it

# Limits. Past either one some cells stay pieces of their own, which is true but proves less.
_MAX_WALKED = 2**20  # cells in all walks; puzzles of up to 1,024 cells cannot come to it
_MAX_TWISTS = 64  # of one piece, since all its turns are listed


class BlockOrbit(NamedTuple):
    """A block with its cells in rising order, and then its images, breadth first."""

    blocks: list[Cells]
    twistings: list[Perm]  # they generate the ways in which a block can come back onto itself

    def turns(self) -> tuple[list[Perm], bool]:
        """All those ways, and whether they are listed as the powers of one."""
        unit, twistings = perms.identity(len(self.blocks[0])), self.twistings
        turns = perms.orbit(unit, lambda turn: sorted(perms.apply(turn, t) for t in twistings))
        longest = max(turns, key=perms.order)
        if perms.order(longest) < len(turns):
            return list(turns), False
        return [perms.power(longest, exponent) for exponent in range(len(turns))], True


class Orbit(NamedTuple):
    """Positions that trade pieces, where a piece turns round one axis if it turns at all.

    A move takes the cells of a position to those of another, rotated by a multiple of `step`.
    """

    positions: tuple[Cells, ...]
    step: int

    @property
    def twists(self) -> int:
        """In how many ways a piece can sit in a position."""
        return len(self.positions[0]) // self.step


def block_orbits(cells: int, generators: Sequence[Push]) -> Iterator[BlockOrbit]:
    """The orbits of the blocks, in the order of their least cells. Fixed cells are one block."""
    movers: _Movers = [[] for _ in range(cells)]
    for generator in generators:
        for cell in generator:
            movers[cell].append(generator)
    members: dict[int, list[int]] = {}
    for cell, block in enumerate(_blocks(movers, cell_orbits(cells, generators))):
        members.setdefault(block, []).append(cell)
    seen: set[int] = set()
    for first, block_cells in members.items():
        if first not in seen:
            orbit = _images(tuple(block_cells), movers)
            seen.update(map(min, orbit.blocks))
            yield orbit


def _blocks(movers: _Movers, orbit_of: Sequence[int]) -> Sequence[int]:
    """For each cell, the least cell with the same stabiliser.

    Only cells that the same generators move can have one, which on a cube leaves no false
    candidate. One cell of an orbit settles all of it, so we take one with the fewest candidates.
    """
    sizes, alike = Counter(orbit_of), dict[tuple[int, ...], list[int]]()
    for cell, moving in enumerate(movers):
        alike.setdefault((sizes[orbit_of[cell]], *map(id, moving)), []).append(cell)
    blocks, settled, walked = UnionFind(len(movers)), set[int](), 0
    for candidates in sorted(alike.values(), key=len):
        for first in (cell for cell in candidates if orbit_of[cell] not in settled):
            for other in candidates:
                if blocks.of[other] != blocks.of[first] and walked < _MAX_WALKED:
                    partners = {first: other}
                    if _never_part(partners, movers):
                        blocks.join(partners.items())
                        settled.add(orbit_of[other])
                    walked += len(partners)
            settled.add(orbit_of[first])
    return blocks.least()


def _never_part(partners: dict[int, int], movers: _Movers) -> bool:
    """Follow a pair of cells through every word, adding its images, until a cell has two."""
    queue = list(partners.items())
    for cell, partner in queue:
        if len(movers[cell]) != len(movers[partner]):
            return False
        for generator in movers[cell]:
            image, other = generator[cell], generator.get(partner)
            if other is None or partners.get(image, other) != other:
                return False
            if image not in partners:
                partners[image] = other
                queue.append((image, other))
    return True


def _images(first: Cells, movers: _Movers) -> BlockOrbit:
    blocks, twistings = [first], set[Perm]()
    side = {cell: at for at, cell in enumerate(first)}  # each cell's place in its block
    for block in blocks:
        for generator in movers[block[0]]:
            if generator[block[0]] not in side:
                blocks.append(tuple([generator[cell] for cell in block]))
                side.update((cell, at) for at, cell in enumerate(blocks[-1]))
            elif side[generator[block[0]]]:
                twistings.add(tuple([side[generator[cell]] for cell in block]))
    return BlockOrbit(blocks, sorted(twistings))


def piece_orbits(cells: int, generators: Sequence[Push]) -> Iterator[Orbit]:
    """The orbits of two blocks or more whose turns are the powers of one."""
    for orbit in block_orbits(cells, generators):
        size = len(orbit.blocks[0])
        sides = sorted(set(perms.orbits(size, orbit.twistings)))  # no turn takes one to another
        if len(orbit.blocks) > 1 and size <= _MAX_TWISTS * len(sides):
            turns, is_cyclic = orbit.turns()
            if is_cyclic:
                order = [turn[side] for turn in turns for side in sides]
                positions = (perms.apply(block, order) for block in sorted(orbit.blocks, key=min))
                yield Orbit(tuple(positions), len(sides))


def declared_orbits(pieces: Pieces, orbit_of: Sequence[int]) -> Iterator[Orbit]:
    """The orbits of the pieces that a definition names, given the orbit of each cell."""
    for one, offset in zip(pieces.sets, pieces.offsets, strict=True):
        members: dict[int, list[Cells]] = {}
        for first in range(offset, offset + len(one.labels) * one.twists, one.twists):
            cells = range(first, first + one.twists)
            side = next((at for at, cell in enumerate(cells) if orbit_of[cell] in members), 0)
            members.setdefault(orbit_of[cells[side]], []).append((*cells[side:], *cells[:side]))
        for positions in members.values():
            yield Orbit(tuple(positions), len({orbit_of[cell] for cell in positions[0]}))
