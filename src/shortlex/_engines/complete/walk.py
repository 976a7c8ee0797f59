"""Many questions through a complete table at once.

Each start is renamed so that its target is the table's goal, and numbered once, by sifting. After
that a move is three small look-ups, for the coset, the chunk and the bit. Reading the next move
misses the cache, so a group of walks take turns, each fetching its next entry ahead.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._model.modes import ModeReader
from shortlex._model.moves import Word
from shortlex._model.perm import Perm, inverse
from shortlex._model.question import Question
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import prefetch
from shortlex._runtime.store import StoredTable
from shortlex._tables.dense.numbering import Boards
from shortlex._tables.dense.search import FirstMoves
from shortlex._tables.dense.transitions import Transitions, TransitionTables
from shortlex._tables.move_arrays import ModeArrays
from shortlex._tables.outcomes import UNREACHABLE, Words

_GROUP = 32  # walks that take turns: an estimate of how many it takes to hide one read from memory


class _ChainArrays(NamedTuple):
    pieces: NDArray[np.int64]
    radices: NDArray[np.int64]
    digits: NDArray[np.int16]  # [level, cell]; -1 where the level's piece cannot go
    inverses: NDArray[np.uint8]  # [level, digit]: of that element of the transversal
    cosets: NDArray[np.int32]  # [coset, move]: the next coset, and the carry into it


class _GoalTable(NamedTuple):
    first_moves: FirstMoves
    goal: NDArray[np.uint8]
    goal_coset: int  # the goal is its first number
    depth: int


class Walker:
    """The look-up for a puzzle's tables. Threads may share it."""

    def __init__(self, transitions: Transitions, mode_of: ModeReader) -> None:
        chain, cosets = transitions.chain, transitions.of_first_digits(transitions.layout.top)
        digits = np.full((len(chain.levels), chain.cells), -1, np.int16)
        inverses = np.zeros((*digits.shape, chain.cells), np.uint8)
        for depth, (_, transversal) in enumerate(chain.levels):
            digits[depth, list(transversal)] = range(len(transversal))
            inverses[depth, : len(transversal)] = list(map(inverse, transversal.values()))
        pieces = np.array([level.piece for level in chain.levels], np.int64)
        self._chain = _ChainArrays(pieces, np.array(chain.radices), digits, inverses, cosets)
        self._transitions = transitions
        self._modes = ModeArrays.of(mode_of, chain.cells, chain.cells)
        self.tables: dict[int, _GoalTable] = {}

    def add(self, mode: int, goal: Perm, table: StoredTable) -> None:
        """Take the checked table for targets in this mode."""
        layout = self._transitions.layout
        entries = np.frombuffer(table.data, np.uint8).reshape(layout.cosets, -1, layout.coset_bytes)
        coset = (self._transitions.chain.number(goal) or 0) // (layout.chunks * layout.bits)
        self.tables[mode] = _GoalTable(entries, np.array(goal, "u1"), coset, table.meta["depth"])

    def look_up(self, starts: Boards, targets: Boards) -> Words:
        """The word for each row of colours."""
        modes = self._modes.of_boards(targets)
        return self._words(starts, targets, {m: np.flatnonzero(modes == m) for m in [*self.tables]})

    def word(self, question: Question) -> Word | None:
        """One question's word, or None if there is none."""
        starts, targets = np.array([[question.start], [question.target]], np.uint8)
        rows = {question.mode_of(question.target or ()): np.arange(1)}
        moves, (length,) = self._words(starts, targets, rows)
        return None if length < 0 else tuple(moves[0, :length].tolist())

    def _words(self, starts: Boards, targets: Boards, rows: dict[int, NDArray[np.intp]]) -> Words:
        moves = np.zeros((len(starts), max(self.tables[mode].depth for mode in rows)), np.uint8)
        words = Words(moves, np.full(len(starts), UNREACHABLE, "i4"))
        tables = self._transitions.tables
        for mode, some in rows.items():
            if not _walk(tables, self._chain, self.tables[mode], (starts, targets), some, words):
                raise RuntimeError("a walk through a sound table did not arrive")
        return words


@kernel
def _walk(
    tables: TransitionTables,
    chain: _ChainArrays,
    table: _GoalTable,
    boards: tuple[Boards, Boards],
    rows: NDArray[np.intp],
    words: Words,
) -> bool:
    """Fill in these rows of `words`. False if a walk goes astray, which a sound table rules out."""
    chunk_bytes = (tables.bits + 7) // 8
    chunk_of = np.arange(tables.chunks * chunk_bytes) // chunk_bytes
    scratch = np.empty((2, len(table.goal)), np.uint8)
    walks = np.empty((_GROUP, 4), np.int64)  # row, coset, the chunk's first byte, bit
    for first in range(0, len(rows), _GROUP):
        active = 0
        for row in rows[first : first + _GROUP]:
            number = _number(chain, table.goal, boards[0][row], boards[1][row], scratch)
            if number >= 0:
                chunk, walks[active, 3] = divmod(number, tables.bits)
                walks[active, 0], walks[active, 1] = row, chunk // tables.chunks
                walks[active, 2] = chunk % tables.chunks * chunk_bytes
                active += 1
        for length in range(table.depth + 1):
            still = 0
            for at in range(active):
                row, coset, offset, bit = walks[at, 0], walks[at, 1], walks[at, 2], walks[at, 3]
                if coset == table.goal_coset and offset == 0 and bit == 0:
                    words.lengths[row] = length
                    continue
                move = _first_move(table.first_moves, coset, offset + (bit >> 3), bit & 7)
                if (
                    length == table.depth
                    or move >= tables.moves
                    or chain.cosets[coset, move, 0] < 0
                ):
                    return False
                words.moves[row, length] = move
                entry = tables.chunk_table[chain.cosets[coset, move, 1], chunk_of[offset]]
                coset, offset = chain.cosets[coset, move, 0], entry & 0xFFFF
                bit = tables.bit_perms[entry >> 16, bit]
                walks[still, 0], walks[still, 1] = row, coset
                walks[still, 2], walks[still, 3] = offset, bit
                _fetch(table.first_moves, coset, offset + bit // 8)
                still += 1
            active = still
    return True


@helper
def _number(
    chain: _ChainArrays, goal: Boards, start: Boards, target: Boards, scratch: Boards
) -> int:
    """The start's number once the target is renamed as the goal; -1 if it has none."""
    cell_of, places = scratch[0], scratch[1]
    for cell in range(len(goal)):
        cell_of[start[cell]] = cell
    for piece in range(len(goal)):
        places[piece] = cell_of[target[goal[piece]]]
    number = 0
    for level in range(len(chain.pieces)):
        digit = chain.digits[level, places[chain.pieces[level]]]
        if digit < 0:
            return -1
        number = number * chain.radices[level] + digit
        for piece in range(len(goal)):
            places[piece] = chain.inverses[level, digit, places[piece]]
    for piece in range(len(goal)):
        if places[piece] != piece:
            return -1
    return number


@helper
def _first_move(first_moves: FirstMoves, coset: int, byte: int, bit: int) -> int:
    move = 0
    for k in range(first_moves.shape[1]):
        move |= (first_moves[coset, k, byte] >> bit & 1) << k
    return move


@helper
def _fetch(first_moves: FirstMoves, coset: int, byte: int) -> None:
    for k in range(first_moves.shape[1]):
        prefetch(first_moves, (coset * first_moves.shape[1] + k) * first_moves.shape[2] + byte)
