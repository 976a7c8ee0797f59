"""The boards that moves may make of one with repeated colours, described without listing them.

The cells fall into *blocks* that never part, such as the three stickers of a corner, whether or not
the definition says so. A block's colours are its *content*, and the contents that one piece can
show as it turns are a *kind*. We take all arrangements of each orbit's pieces whose *signature*,
the twist sums and parities, is one that the moves can reach. Where the moves keep still more, some
of these boards are never met.

Magic Squares in four, two and two tiles of a colour has 8! / (4! 2! 2!) arrangements:

>>> from shortlex import load
>>> puzzle = load("magic")
>>> Colouring.of(puzzle, (0, 0, 0, 0, 1, 1, 2, 2), puzzle.pieces.mode_of).size
420

Stored tables and work folders depend on the order of the blocks and of the contents.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import factorial, gcd, prod
from typing import NamedTuple

from shortlex._group.blocks import BlockOrbit, Cells, block_orbits
from shortlex._group.invariants import Column, Lattice
from shortlex._group.orbits import sparse
from shortlex._model.modes import ModeReader
from shortlex._model.perm import Perm, apply, is_odd
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._tables.dense.layout import MAX_NUMBERS

TABLE_BYTES = 2**24  # a limit on the moves' look-up tables, so that they stay in the last cache
SPAN = 2048  # numbers that share a flag in a search: 64 limbs, as many as a bitmask has bits
_MOST_CELLS = 256  # a colour must fit a byte
_MOST_UNMET = 64  # numbers for each board; that is 16 bytes, which a hash table takes too
_MOST_SIGNATURES = 2**10  # a limit; the columns past it are left out, which only adds unmet boards


class ColouredOrbit(NamedTuple):
    """Blocks that trade pieces."""

    blocks: list[Cells]
    contents: dict[Board, tuple[int, int]]  # in order, each with its kind and twist
    copies: list[int]  # of each kind
    modulus: int  # of the twists' sum; 1 where it cannot be seen

    @classmethod
    def of(cls, orbit: BlockOrbit, moves: Sequence[Perm], board: Board) -> ColouredOrbit:
        """An orbit with the pieces that a board has in it. A kind is named by its least content."""
        turns, is_cyclic = orbit.turns()
        held = (apply(board, block) for block in orbit.blocks)
        kinds = Counter(min(apply(content, turn) for turn in turns) for content in held)
        contents: dict[Board, tuple[int, int]] = {}
        for kind, least in enumerate(sorted(kinds)):
            for twist, turn in enumerate(turns):
                contents.setdefault(apply(least, turn), (kind, twist))
        modulus = gcd(*Counter(kind for kind, _ in contents.values()).values()) if is_cyclic else 1
        blocks, copies = _close_together(orbit.blocks, moves), [kinds[at] for at in sorted(kinds)]
        return cls(blocks, dict(sorted(contents.items())), copies, modulus)

    @property
    def arrangements(self) -> int:
        """In how many ways its pieces can stand, with any signature."""
        turns = Counter(kind for kind, _ in self.contents.values())
        twisted: int = prod(turns[kind] ** copies for kind, copies in enumerate(self.copies))
        return twisted * factorial(len(self.blocks)) // prod(map(factorial, self.copies))


class Colouring:
    """`size` boards, which include all that lead to `board` or that it leads to."""

    def __init__(self, puzzle: Puzzle, board: Board, mode_of: ModeReader) -> None:
        self.moves, self.board, self.mode_of = puzzle.move_table, board, mode_of
        steps = (step for mode in range(self.moves.modes) for step in self.moves.steps(mode))
        self.perms = list(dict.fromkeys(step.perm for step in steps if step))
        orbits = block_orbits(puzzle.cells, list(map(sparse, self.perms)))
        self.orbits = [ColouredOrbit.of(orbit, self.perms, board) for orbit in orbits]
        self.columns: dict[Column, int] = {}  # of a signature, each with its modulus
        for at, orbit in enumerate(self.orbits):
            shows_parity = len(orbit.copies) == len(orbit.blocks) > 1
            for is_parity, modulus in ((False, orbit.modulus), (True, 1 + shows_parity)):
                if modulus > 1 and modulus * prod(self.columns.values()) <= _MOST_SIGNATURES:
                    self.columns[Column(at, is_parity)] = modulus
        self._signature = self._signature_of(board)
        changes = (self._change(self._signature_of(apply(board, perm))) for perm in self.perms)
        self._lattice = Lattice(list(self.columns.values()), changes)
        self.size = prod(orbit.arrangements for orbit in self.orbits) // self._lattice.cosets

    @classmethod
    def of(cls, puzzle: Puzzle, board: Board, mode_of: ModeReader) -> Colouring | None:
        """None where there are too many cells or boards to number, or the board is alone.

        With conditions too, since some of the boards would have shapes that are not listed.
        """
        if puzzle.cells > _MOST_CELLS or mode_of.shapes:
            return None
        colouring = cls(puzzle, board, mode_of)
        return colouring if 1 < colouring.size < MAX_NUMBERS else None

    @property
    def table_bytes(self) -> int:
        """An estimate, on the safe side, of what the look-up tables take while they are made."""
        return min(2 * TABLE_BYTES, 1000 * self.size)

    @property
    def search_bytes(self) -> int:
        """The memory of a search: two bits a board, two flags a span, and the look-up tables."""
        return self.size // 4 + 2 * self.size // SPAN + self.table_bytes

    def is_dense(self, boards: int | None) -> bool:
        """Whether so many boards, if that is known, take less room here than in a hash table."""
        return boards is None or self.size <= _MOST_UNMET * boards

    def holds(self, board: Board) -> bool:
        """Whether this is one of the boards."""
        for orbit in self.orbits:
            kinds = (orbit.contents.get(apply(board, block), (-1,))[0] for block in orbit.blocks)
            if Counter(kinds) != dict(enumerate(orbit.copies)):
                return False
        return self.allows(self._signature_of(board))

    def allows(self, signature: Sequence[int]) -> bool:
        """Whether the moves can reach this signature."""
        return self._lattice.first_fault(self._change(signature)) is None

    def _change(self, signature: Sequence[int]) -> list[int]:
        return [entry - own for entry, own in zip(signature, self._signature, strict=True)]

    def _signature_of(self, board: Board) -> list[int]:
        signature = []
        for at, is_parity in self.columns:
            orbit = self.orbits[at]
            held = [orbit.contents[apply(board, block)] for block in orbit.blocks]
            kinds, twists = zip(*held, strict=True)
            signature.append(int(is_odd(kinds)) if is_parity else sum(twists))
        return signature


def _close_together(blocks: Sequence[Cells], moves: Sequence[Perm]) -> list[Cells]:
    """The blocks in an order in which few moves bring a piece from a later one to an earlier one.

    Boards with close numbers then have images with close numbers. We keep taking the block that
    trades most pieces with itself and with those already taken.
    """
    named = {min(block): block for block in blocks}
    links = {name: Counter[int]() for name in sorted(named)}
    for name, block in named.items():
        for source in (min(apply(move, block)) for move in moves):
            links[name][source] += 1
            links[source][name] += source != name
    scores, order = {name: linked[name] for name, linked in links.items()}, []
    while scores:
        best = max(scores, key=scores.__getitem__)
        del scores[best]
        order.append(named[best])
        for name in scores.keys() & links[best].keys():
            scores[name] += links[best][name]
    return order
