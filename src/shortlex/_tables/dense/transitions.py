"""What each move does to a chain's numbers, worked out once so that no board is ever ranked.

A number stands for a product `u0 u1 u2 ...` with one element of each level's transversal, and its
digits say which. A move `s` acts on it as adding does, digit by digit with a carry. First `s u0`
is written as `v0 t`, where `v0` is in the same transversal and `t` fixes the level's piece (it is a
Schreier generator). The digit becomes that of `v0`, and `t` is the *carry* into the next level.

The least transversals (`Chain.tidied`) leave the later pieces in order, so few distinct carries
arise, and each level is a small table from a carry and a digit to a new digit and the next carry.
In `magic:6` the three moves lead to at most 63 carries at any level. We multiply the lower levels
out into one table for the chunks of a coset, and one for the bits of a chunk:

>>> from shortlex import load
>>> from shortlex._tables.dense.layout import board_chain
>>> puzzle = load("magic:6")
>>> tables = Transitions.build(puzzle, board_chain(puzzle)).tables
>>> tables.chunk_table.shape, tables.bit_perms.shape
((61, 336), (33, 120))

So every move permutes the chunks of a coset in one of 61 ways, and the bits of a chunk in one of
33. These 100 KB stand for a transition table of 479,001,600 numbers by 3 moves.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._group.chain import Chain
from shortlex._model.move_table import MoveTable
from shortlex._model.perm import identity, inverse, orbits
from shortlex._model.puzzle import Puzzle
from shortlex._tables.dense.layout import CHUNK_BITS, MAX_NUMBERS, BitmapLayout

_MAX_ENTRIES = 2**25  # a limit on any one array here; a group that needs more is declined
_MAX_BIT_PERMS = 2**16  # what the high half of an entry of `chunk_table` can name
_CACHE_LINE = 64


class TransitionTables(NamedTuple):
    """What the kernels need. The carries into each level are numbered; into level 0, by move."""

    moves: int
    chunks: int
    bits: int
    radices: NDArray[np.int64]  # of the levels that number the cosets
    top: NDArray[np.int32]  # [level, carry, digit]: the new digit (-1: illegal), the next carry
    chunk_table: NDArray[np.uint32]  # [carry, chunk]: the new chunk's first byte | bit perm << 16
    bit_perms: NDArray[np.uint8]  # [bit perm, bit]: the new bit
    shuffles: NDArray[np.uint8]  # [bit perm]: the same as operands of `_runtime.jit.shuffle`


class _DigitTable(NamedTuple):
    """For each carry and digit: the new digit (negative where illegal), and the next carry."""

    digits: NDArray[np.int32]
    carries: NDArray[np.int32]


class _TooLargeError(Exception):
    pass


class Transitions:
    """A chain's numbers, with what each move does to them."""

    def __init__(self, chain: Chain, levels: Sequence[_DigitTable]) -> None:
        self.chain, self.moves = chain, len(levels[0].digits)
        self.layout = layout = BitmapLayout.of(chain.radices)
        self._top, radices = levels[: layout.top], chain.radices[: layout.top]
        chunks = _joined(levels[layout.top : layout.bottom], self._top[-1].carries.max() + 1)
        bits = _joined(levels[layout.bottom :], chunks.carries.max() + 1)
        bit_perms, bit_perm_of = distinct_rows(bits.digits.astype(np.uint8))
        if len(bit_perms) > _MAX_BIT_PERMS:
            raise _TooLargeError
        most_carries = max(len(table.digits) for table in self._top)
        top = np.zeros((layout.top, most_carries, max(radices), 2), np.int32)
        for level, table in enumerate(self._top):
            top[level, : len(table.digits), : radices[level]] = np.stack(table, -1)
        entries = chunks.digits * layout.chunk_bytes | bit_perm_of[chunks.carries] << 16
        self.tables = TransitionTables(
            moves=self.moves,
            chunks=layout.chunks,
            bits=layout.bits,
            radices=np.array(radices, np.int64),
            top=top,
            chunk_table=entries.astype(np.uint32),
            bit_perms=bit_perms,
            shuffles=_shuffles(bit_perms),
        )

    @classmethod
    def build(cls, puzzle: Puzzle, chain: Chain, backward: bool = False) -> Transitions | None:
        """Those of the moves or, `backward`, of each move undone. None if they are too large."""
        if not 1 < chain.order < MAX_NUMBERS:
            return None
        moves = puzzle.move_table.inverted if backward else puzzle.move_table
        try:
            return cls(chain, _digit_tables(moves, chain))
        except _TooLargeError:
            return None

    def of_first_digits(self, depth: int) -> NDArray[np.int32]:
        """[`depth` digits as a number, move]: the new digits (negative: illegal), and the carry."""
        digits, carries = _joined(self._top[:depth], self.moves, limit=2**31)
        return np.ascontiguousarray(np.stack([digits.T, carries.T], -1))


def _digit_tables(moves: MoveTable, chain: Chain) -> list[_DigitTable]:
    """One table a level, found by following every carry from the moves down."""
    # With several modes, the first digit is the mode, and so it decides what a move is.
    modes = [0] if moves.has_one_mode else list(chain.levels[0].transversal)
    steps = list(zip(*map(moves.steps, modes), strict=True))  # [move][first digit, or just 0]
    unit = identity(chain.cells)
    pushes = np.array([[inverse(step.perm) if step else unit for step in row] for row in steps])
    # Only the cells in the orbits of the levels' pieces can change a digit, so we drop the rest.
    orbit = np.array(orbits(chain.cells, pushes.reshape(-1, chain.cells).tolist()))
    cells = np.flatnonzero(np.isin(orbit, orbit[[level.piece for level in chain.levels]]))
    local = np.zeros(chain.cells, np.min_scalar_type(len(cells) - 1))
    local[cells] = np.arange(len(cells))
    carries, tables = local[pushes[..., cells]], []  # [carry, digit or just 0, cell]
    for level in chain.levels:
        transversal = local[np.array(list(level.transversal.values()))[:, cells]]
        if len(carries) * transversal.size > _MAX_ENTRIES:
            raise _TooLargeError
        digit_of = np.zeros(len(cells), np.int32)
        digit_of[local[list(level.transversal)]] = np.arange(len(transversal))
        products = np.take_along_axis(carries, transversal[None], axis=2)  # s u
        digits = digit_of[products[:, :, local[level.piece]]]  # which v that is
        inverses = np.argsort(transversal).astype(local.dtype)
        rests = inverses[digits[..., None], products]  # the t of s u = v t
        onward, numbers = distinct_rows(rests.reshape(-1, len(cells)))
        tables.append(_DigitTable(digits, numbers.reshape(digits.shape)))
        carries = onward[:, None]
    np.copyto(tables[0].digits, -1, where=[[step is None for step in row] for row in steps])
    return tables


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The distinct rows, and which of them each row is."""
    keys = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return rows[firsts], numbers.astype(np.int32)


def _joined(tables: Sequence[_DigitTable], count: int, limit: int = _MAX_ENTRIES) -> _DigitTable:
    """Several levels as one, for `count` carries. Its digit is their digits in mixed radix."""
    digits = np.zeros((count, 1), np.int32)
    carries = np.arange(count, dtype=np.int32)[:, None]
    for table in tables:
        radix = table.digits.shape[1]
        if digits.size * radix > limit:
            raise _TooLargeError
        digits = (digits[..., None] * radix + table.digits[carries]).reshape(count, -1)
        carries = table.carries[carries].reshape(count, -1)
    return _DigitTable(digits, carries)


def aligned_zeros(size: int, boundary: int) -> NDArray[np.uint8]:
    """Bytes whose address is a multiple of `boundary`."""
    spare = np.zeros(size + boundary, np.uint8)
    return spare[-spare.ctypes.data % boundary :][:size]


def _shuffles(bit_perms: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The byte that holds each bit, then its bitmask. Unaligned, they slow a sweep by 20%."""
    shape = len(bit_perms), 2, CHUNK_BITS
    shuffles = aligned_zeros(2 * CHUNK_BITS * len(bit_perms), _CACHE_LINE).reshape(shape)
    shuffles[:, 0, : bit_perms.shape[1]] = bit_perms >> 3
    shuffles[:, 1, : bit_perms.shape[1]] = 1 << (bit_perms & 7)
    return shuffles
