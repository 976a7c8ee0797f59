"""The graph itself, as arrays with one board a row: its layers, its edges, and random walks on it.

The layers are those of a census, listed while it still holds them. So the 3,628,800 boards of
`lrx:10` take 1 MB and one layer at a time. Edges and walks then play moves on whole arrays.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._engines.census.in_memory import census_in_memory
from shortlex._model.board_arrays import as_rows
from shortlex._model.move_table import MoveTable
from shortlex._model.perm import Perm, identity
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.run import Run
from shortlex._tables.least import as_strings
from shortlex._tables.space import Space

Rows = NDArray[Any]

_CELLS_AT_ONCE = 2**17  # of boards that are moved together, so that the scratch stays in the cache
_KEPT_MODES = 2**16  # a limit, for where each board is a mode of its own
_LAYER_COPIES = 4  # of a layer's colours, of up to 2 bytes each, while it is being sorted


class Graph(NamedTuple):
    """The boards by distance and then in label order, so that row 0 is the start."""

    boards: Rows
    distances: NDArray[np.int32]
    edges: Rows  # [row, move]: the row that it leads to; -1 if it is illegal or leads outside
    moves: tuple[str, ...]

    def to_scipy(self) -> Any:
        """The adjacency matrix, as a sparse array: entry [i, j] counts the moves from i to j."""
        from scipy.sparse import csr_array

        legal, size = self.edges >= 0, len(self.edges)
        ends = legal.nonzero()[0], self.edges[legal]
        return csr_array((np.ones(len(ends[0])), ends), shape=(size, size))

    def to_networkx(self) -> Any:
        """A `MultiDiGraph` of the rows, each with `board` and `distance`. Moves are the keys."""
        import networkx

        graph = networkx.MultiDiGraph()
        for row, (board, distance) in enumerate(zip(self.boards, self.distances, strict=True)):
            graph.add_node(row, board=tuple(board.tolist()), distance=int(distance))
        for row, ends in enumerate(self.edges.tolist()):
            for move, end in zip(self.moves, ends, strict=True):
                if end >= 0:
                    graph.add_edge(row, end, move)
        return graph


def colour_layers(space: Space, run: Run, max_length: int | None) -> Iterator[Rows]:
    """The colours of the boards at each distance from the solved one, in label order."""
    puzzle, done = space.puzzle, 0
    each = puzzle.cells * (2 * _LAYER_COPIES + _solved_row(puzzle).itemsize)
    kind = np.min_scalar_type(puzzle.pieces.colours - 1)
    with closing(census_in_memory(space, run, max_length)) as counting:
        for counts, _, least in counting:
            if len(counts) > done:  # one search may repeat the layers of another
                run.need(counts[-1] * each, f"a layer of {counts[-1]:,} boards")
                done += 1
                yield np.asarray(least(counts[-1]), kind)


def distances_in(layers: Iterable[Rows], boards: Any) -> NDArray[np.int32]:
    """The number of the layer that has each board, or -1."""
    distances = np.full(len(boards), -1, np.int32)
    for distance, layer in enumerate(layers):
        if not distance:
            wanted = as_strings(np.asarray(boards, layer.dtype).reshape(-1, layer.shape[1]))
        unknown = np.flatnonzero(distances < 0)
        distances[unknown[_places(as_strings(layer), wanted[unknown]) >= 0]] = distance
        if distances.min(initial=0) == 0:
            break
    return distances


def graph_of(space: Space, run: Run, max_length: int | None) -> Graph:
    """The boards within `max_length` of the solved one, as colours, and the moves between them."""
    puzzle, table, layers = space.puzzle, space.puzzle.move_table, []
    each = puzzle.cells * (2 * _LAYER_COPIES + _solved_row(puzzle).itemsize) + 4 * table.moves + 20
    hint = "; a maximum length keeps to the first layers"
    if total := max_length is None and space.reach.boards():
        run.need(total * each, f"a graph of {total:,} boards", hint)
    for layer in colour_layers(space, run, max_length):
        layers.append(layer)
        total = sum(map(len, layers))
        run.need(total * (each - layer[0].nbytes), f"a graph of {total:,} boards or more", hint)
    distances = np.repeat(np.arange(len(layers), dtype=np.int32), list(map(len, layers)))
    boards, player = np.concatenate(layers), _Player(table)
    order = np.argsort(as_strings(boards), kind="stable")  # which merges the sorted layers
    known, rows = as_strings(boards)[order], np.append(order, -1)
    edges = np.full((len(boards), table.moves), -1, np.int32 if len(boards) < 2**31 else np.int64)
    with run.task("edges"):
        for span in _spans(len(boards), puzzle.cells):
            some, modes = boards[order[span]], np.zeros(len(order[span]), int)
            if not table.has_one_mode:
                modes[:] = [puzzle.pieces.mode_of(board) for board in some.tolist()]
            steps, which = player.steps(modes)
            for move in range(table.moves):
                perms, after = steps[which, move].T
                legal = np.flatnonzero(after >= 0)
                moved = as_strings(player.moved(some.take(legal, axis=0), perms[legal]))
                edges[order[span][legal], move] = rows[_places(known, moved)]
            run.work("edges", span.stop, len(boards), "boards")
    return Graph(boards, distances, edges, puzzle.moves)


def random_walks(
    puzzle: Puzzle, run: Run, count: int, length: int, seed: int | None, backtrack: bool
) -> Rows:
    """[walk, moves made, cell], from the solved board. Each move is drawn from the legal ones."""
    start, table, rng = _solved_row(puzzle), puzzle.move_table, np.random.default_rng(seed)
    run.need(count * (length + 1) * start.nbytes, f"{count:,} walks of {length:,} moves")
    walks, player = np.empty((count, length + 1, puzzle.cells), start.dtype), _Player(table)
    walks[:, 0] = start
    with run.task("walks"):
        for span in _spans(count, puzzle.cells):
            boards, before = walks[span, 0].copy(), None
            modes = np.full(len(boards), puzzle.pieces.mode_of(puzzle.pieces.solved))
            for made in range(1, length + 1):
                moved, modes = player.random_step(boards, modes, before, rng)
                before, boards, walks[span, made] = None if backtrack else boards, moved, moved
                run.check()
            run.work("walks", span.stop, count, "walks")
    return walks


class _Player:
    """Plays moves on rows. It reads only the rows of the move table that those boards need."""

    def __init__(self, table: MoveTable) -> None:
        self._table, self._row = table, lru_cache(_KEPT_MODES)(self._numbered)
        self._numbers: dict[Perm, int] = {identity(table.cells): 0}
        self._perms = np.array(list(self._numbers))

    def _numbered(self, mode: int) -> Rows:
        numbers, steps = self._numbers, self._table.steps(mode)
        pairs = [
            (numbers.setdefault(s.perm, len(numbers)), s.mode) if s else (0, -1) for s in steps
        ]
        return np.array(pairs)

    def steps(self, modes: Rows) -> tuple[Rows, Rows]:
        """[k, move]: a permutation's number and the next mode, -1 if illegal; and each mode's k."""
        met, which = np.unique(modes, return_inverse=True)
        steps = np.array(list(map(self._row, met.tolist())))
        if len(self._perms) < len(self._numbers):
            self._perms = np.array(list(self._numbers))
        return steps, which

    def moved(self, boards: Rows, perms: Rows) -> Rows:
        """Each board after the permutation with its number."""
        sources = self._perms.take(perms, axis=0)
        sources += np.arange(0, boards.size, boards.shape[1])[:, None]
        return boards.take(sources)

    def random_step(
        self, boards: Rows, modes: Rows, before: Rows | None, rng: np.random.Generator
    ) -> tuple[Rows, Rows]:
        """The boards and modes after a legal move that does not lead to the board `before`.

        Those whose first draw fails try all moves in a random order. At a dead end a walk steps
        back after all, and with no legal move it stays.
        """
        (steps, which), moves = self.steps(modes), self._table.moves
        moved, following, rows = boards.copy(), modes.copy(), np.arange(len(boards))
        draws = rng.integers(moves, size=(len(boards), 1))
        for attempt in range(moves + 1):
            if attempt == 1:
                draws = rng.random((len(rows), moves)).argsort(axis=1)
            perms, after = steps[which[rows], draws[:, 0]].T
            tried, done = self.moved(boards.take(rows, axis=0), perms), after >= 0
            moved[rows[done]], following[rows[done]] = tried[done], after[done]
            if before is not None:
                done &= as_strings(tried) != as_strings(before)[rows]
            rows, draws = rows[~done], draws[~done, 1:]
            if not len(rows):
                break
        return moved, following


def _solved_row(puzzle: Puzzle) -> Rows:
    return np.asarray(as_rows(puzzle.pieces, np.array(puzzle.pieces.solved)))


def _spans(rows: int, cells: int) -> Iterator[slice]:
    step = 1 + _CELLS_AT_ONCE // cells
    return (slice(first, min(first + step, rows)) for first in range(0, rows, step))


def _places(known: Rows, wanted: Rows) -> Rows:
    """Where each wanted string is among the known ones, which are in order; -1 if it is absent."""
    places = np.searchsorted(known[:-1], wanted)
    return np.where(known[places] == wanted, places, -1)
