"""Finish a word that nearly solves a puzzle with shifts, by changing local moves inside it.

The last few wrong pieces are the hardest for a beam: putting them right first makes the board look
worse, and with a one-way shift for several laps. But keep the word's shifts fixed, and see it as a
network of *gates*, one between each two shifts, each set to a power of a local move or to nothing.
Setting one gate anew changes where a few pieces end and nothing else. That is cheap to judge, and
a long word offers thousands of such changes, so simulated annealing finds settings that solve it.

Without this, `magic:20` takes 600 moves in place of 500, and three times as long.
Cells are named here as they stand before any shift, so that only the gates move pieces.
"""

from __future__ import annotations

from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from shortlex._engines.quick.beam.graphs import CellGraph
from shortlex._engines.quick.beam.moves import Shifts
from shortlex._engines.quick.beam.scores import homes_of
from shortlex._engines.quick.beam.search import SLICE, Task
from shortlex._group.random_chain import Array
from shortlex._model import perm as perms
from shortlex._model.move_table import MoveTable
from shortlex._model.moves import Word
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._runtime.jit import kernel
from shortlex._runtime.jit.bits import next_seed

# These are estimates.
_POWER = 0.6  # a piece costs its distance from home to this power
_PRICE = 0.3  # of a move, on that scale
_TEMPERATURE = 0.42  # wrong pieces still wander, but few new ones arise
_TAIL = 30  # moves that may change, for each cell
_TRIES, _LAPS, _SWEEPS = 10, 2, 6_000  # each try adds so many laps of empty gates
_CELL_COST = 12  # of a gate's cell in one sweep


class _Network(NamedTuple):
    cells: Array  # [gate]: the cells that it works on
    gates: Array  # [gate]: its setting
    settings: Array  # [setting]: a permutation of a gate's cells
    prices: Array  # [setting]
    costs: Array  # [piece, cell]: for ending there; a piece is named by its first cell


class Annealing:
    """The gates of one puzzle, and what it costs a colour to end in each cell of one target."""

    def __init__(self, table: MoveTable, shifts: Shifts, target: Board) -> None:
        self._shifts, self._product = shifts, partial(perms.product, table.cells, table.perms)
        self._window = window = np.array(shifts.window)
        orders = list(map(perms.order, table.perms))
        powers = [(move,) * k for move in shifts.local for k in range(1, orders[move])]
        self._spellings: list[Word] = [(), *powers]
        settings = np.array([self._product(each) for each in self._spellings])[:, window]
        self._settings = np.searchsorted(window, settings).astype(np.uint32, order="C")
        frames = np.array(list(shifts.frames))
        edges = [(frames[:, window].ravel(), frames[:, to].ravel()) for to in settings]
        graph = CellGraph(len(target), np.hstack(edges))
        self._costs = np.array([graph.distances(home) for home in homes_of(target)]) ** _POWER
        self._lap = max(((move,) * orders[move] for move in shifts.moves), key=len)

    def word(self, start: Board, word: Word, limit: float) -> Task[Word | None]:
        """The word with its end changed, if that reaches the target."""
        head, tail = word[: -_TAIL * len(start)], word[-_TAIL * len(start) :]
        start = perms.apply(start, self._product(head))
        board = perms.apply(start, self._product(tail))
        tail += self._shifts.frames[min(self._shifts.frames, key=partial(self._misfit, board))]
        luck = np.random.default_rng(0).exponential(_TEMPERATURE, 1 << 16)
        for _ in range(_TRIES):
            tail += self._lap * _LAPS
            if len(head) + len(tail) >= limit:
                break
            network, shifts = self._network(start, tail)
            cost, solved, done = _CELL_COST * network.cells.size, False, 0
            while done < _SWEEPS and not solved:
                sweeps = min(_SWEEPS // 10, 1 + SLICE // cost)
                solved, done = _sweep(network, luck, done, sweeps), done + sweeps
                yield sweeps * cost
            gates = zip(network.gates, shifts, strict=True)
            tail = tuple(move for gate, shift in gates for move in shift + self._spellings[gate])
            if solved:
                return head + tail
        return None

    def _misfit(self, board: Board, frame: Perm) -> tuple[bool, float]:
        """Whether the shifted board has a parity that gates cannot mend, and then its cost."""
        board = perms.apply(board, frame)
        even = not any(map(perms.is_odd, self._shifts.local.values()))
        odd = even and len(set(board)) == len(board) and perms.is_odd(board)
        return odd, self._costs[board, range(len(board))].sum()

    def _network(self, start: Board, word: Word) -> tuple[_Network, tuple[Word, ...]]:
        """The word as gates, and the shift before each gate, if there is one."""
        frame = np.arange(len(start))
        gates: list[tuple[Word, Array, int]] = [((), self._window, 0)]
        for move, run in groupby(word):
            if move in self._shifts.moves:
                for _ in run:
                    frame = frame.take(self._shifts.moves[move])
                    gates.append(((move,), frame[self._window], 0))
                continue
            power = (move,) * (len(list(run)) % perms.order(self._shifts.local[move]))
            shift = () if gates[-1][2] else gates.pop()[0]
            gates.append((shift, frame[self._window], self._spellings.index(power)))
        shifts, cells, settings = zip(*gates, strict=True)
        prices = _PRICE * np.array(list(map(len, self._spellings)))
        costs = np.ascontiguousarray(self._costs[list(start)][:, np.argsort(frame)])
        arrays = np.array(cells, np.uint32), np.array(settings, np.uint32)
        return _Network(*arrays, self._settings, prices, costs), shifts


@kernel
def _sweep(network: _Network, luck: Array, seed: int, sweeps: int) -> bool:
    """Offer each gate in turn another setting; whether some sweep ended with no piece wrong.

    The first sweep changes nothing, and only finds where each piece ends.
    """
    cells, gates, settings, prices, costs = network
    size, window = len(costs), cells.shape[1]
    holds = np.zeros(size, np.uint32)  # [cell]: its piece, before the gate in hand
    ends = np.zeros(size, np.uint32)  # [piece]: its last cell
    pieces, exits = np.zeros(window, np.uint32), np.zeros(window, np.uint32)
    for sweep in range(sweeps + 1):
        for cell in range(size):
            holds[cell] = cell
        for gate in range(len(gates)):
            seed = next_seed(seed)
            old, new = gates[gate], np.uint32((seed >> 32 & 0xFFFF) * (len(settings) - 1) >> 16)
            new = np.uint32(new + (new >= old))
            for at in range(window):
                pieces[at] = holds[cells[gate, at]]
            change = prices[new] - prices[old]
            for at in range(window):
                exits[at] = ends[pieces[settings[old, at]]]
                change += costs[pieces[settings[new, at]], exits[at]]
                change -= costs[pieces[settings[old, at]], exits[at]]
            if sweep and change < luck[seed >> 48 & 0xFFFF]:
                gates[gate] = new
            for at in range(window):
                piece = pieces[settings[gates[gate], at]]
                holds[cells[gate, at]], ends[piece] = piece, exits[at]
        total = 0.0
        for cell in range(size):
            ends[holds[cell]] = cell
            total += costs[holds[cell], cell]
        if total == 0:
            return True
    return False
