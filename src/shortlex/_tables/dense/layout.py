"""How a chain's numbers lie in a *bitmap*, which has one bit for each of them.

A number has a digit for each level of the stabiliser chain, which says where one piece stands. The
numbers that share their first digits are a coset of the subgroup that the later levels describe,
and a move takes each such coset onto one coset. We cut the digits twice, so that
`number = (coset * chunks + chunk) * bits + bit`. A *coset* fits the processor's nearest cache, and
a *chunk* of it fits a vector register. Rokicki, Kociemba, Davidson and Dethridge lay out their
bitmaps in this spirit ("The diameter of the Rubik's Cube group is twenty", 2013).

In `magic:6` the places of the first four tiles pick one of 12 * 11 * 10 * 9 cosets, those of the
next three pick one of its 8 * 7 * 6 chunks, and the order of the last five picks one of 120 bits:

>>> layout = BitmapLayout.of(range(12, 1, -1))
>>> layout
BitmapLayout(cosets=11880, chunks=336, bits=120, top=4, bottom=7)
>>> layout.chunk_bytes, layout.coset_bytes, layout.bitmap_bytes
(15, 5040, 59875200)

Each chunk starts on a byte. Stored tables and work folders depend on all these sizes.
"""

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from shortlex._group.chain import Chain, build_chain
from shortlex._model.perm import apply
from shortlex._model.puzzle import Puzzle

CHUNK_BITS = 128  # the most that one byte shuffle can reach
COSET_CHUNKS = 512  # then a coset has at most 8K, and four fit a first-level cache of 32K
PADDING = 16  # bytes after a bitmap, since its last chunk is loaded as a whole register
MAX_NUMBERS = 2**62  # so that kernels can hold twice a number in an int64
_STICKER_BUDGET = 300_000  # a limit: a chain that costs more is taken to have too many numbers


class BitmapLayout(NamedTuple):
    """The levels before `top` number the cosets, and those from `bottom` on the bits of a chunk."""

    cosets: int
    chunks: int
    bits: int
    top: int
    bottom: int

    @classmethod
    def of(cls, radices: Sequence[int]) -> "BitmapLayout":
        """The largest chunks and cosets that the radices allow. Level 0 always numbers cosets."""
        bottom = _first_level_within(radices, CHUNK_BITS)
        top = _first_level_within(radices[:bottom], COSET_CHUNKS)
        cosets, chunks, bits = map(prod, (radices[:top], radices[top:bottom], radices[bottom:]))
        return cls(cosets, chunks, bits, top, bottom)

    @property
    def size(self) -> int:
        """How many numbers there are."""
        return self.cosets * self.chunks * self.bits

    @property
    def chunk_bytes(self) -> int:
        return (self.bits + 7) // 8

    @property
    def coset_bytes(self) -> int:
        return self.chunks * self.chunk_bytes

    @property
    def bitmap_bytes(self) -> int:
        return self.cosets * self.coset_bytes

    @property
    def search_bytes(self) -> int:
        """The memory of a search: two bitmaps, each with a flag for each coset."""
        return 2 * (self.bitmap_bytes + self.cosets)

    def place(self, number: int) -> int:
        """Which bit of a bitmap stands for this number."""
        return number // self.bits * 8 * self.chunk_bytes + number % self.bits


def _first_level_within(radices: Sequence[int], most: int) -> int:
    level = len(radices)
    while level > 1 and prod(radices[level - 1 :]) <= most:
        level -= 1
    return level


def board_chain(puzzle: Puzzle) -> Chain | None:
    """The tidy chain whose numbers are exactly the puzzle's boards, if there is one.

    There is where the places of the one-of-a-kind pieces settle the whole board, and where no word
    swaps equal pieces alone, as with a cube's stickers. The solved board has the number 0.
    """
    solved = puzzle.pieces.solved
    copies = Counter(solved)
    unique = [cell for cell, colour in enumerate(solved) if copies[colour] == 1]
    chain = build_chain(puzzle, unique) if unique else build_chain(puzzle, budget=_STICKER_BUDGET)
    if chain is None or not chain.reversible:
        return None
    depth = sum(level.piece in unique for level in chain.levels)
    below = [element for level in chain.levels[depth:] for element in level.transversal.values()]
    if any(apply(solved, element) != solved for element in below):
        from shortlex._group.reach import Reach

        if chain.order >= MAX_NUMBERS or Reach(puzzle).boards() != chain.order:
            return None
        depth = len(chain.levels)
    return chain.tidied().top(depth) if 1 < chain.top(depth).order < MAX_NUMBERS else None
