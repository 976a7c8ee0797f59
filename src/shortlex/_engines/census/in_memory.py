"""Which search takes a census: plain Python, a chain's or a colouring's numbers, or packed boards.

Where the number of boards is known, a whole census that cannot fit is refused before it starts.
"""

from __future__ import annotations

from heapq import nsmallest

from shortlex._model.errors import InputError
from shortlex._model.hints import TYPE_CHECKING
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.run import Run
from shortlex._tables.dense.colouring import Colouring
from shortlex._tables.dense.layout import BitmapLayout, board_chain
from shortlex._tables.outcomes import Counting, Layers
from shortlex._tables.packed.sizes import key_shape, least_capacity, table_bytes
from shortlex._tables.small import BYTE_CELLS, SmallTable
from shortlex._tables.space import Space

if TYPE_CHECKING:
    from shortlex._tables.dense.search import LayerSearch

_FIRST_LAYERS = "--max-length counts the first layers"
_ON_DISK = f"; --work-dir keeps it on disk, and {_FIRST_LAYERS}"
_CHECKED_STEPS = 10**6  # boards times moves that the CPU counts beside a GPU: under a second
_PLAIN_BYTES = 150  # a low estimate of what a board takes in plain Python, beside its cells


def census_in_memory(space: Space, run: Run, max_length: int | None) -> Counting:
    """The layers round the solved board. Where one search gives up, the next begins again."""
    for way in (_plain, _compiled):
        is_done = False
        for counts, complete, least in way(space, run, max_length):
            is_done = complete or len(counts) - 1 == max_length  # perhaps just at the last layer
            yield Layers(
                counts, complete or (is_done and sum(counts) == space.reach.boards()), least
            )
        if is_done:
            return


def classes_in_memory(space: Space, run: Run, max_length: int | None) -> Counting:
    """The layers up to rotation, where no piece can be held still."""
    _need_ball(space, run, max_length)
    run.note("counting layers of packed boards, in every rotation: no piece can be held still")
    from shortlex._engines.census.layered import class_census

    return class_census(space.puzzle, run, max_length)


def census_on_gpu(puzzle: Puzzle, run: Run, max_length: int | None) -> Counting:
    """The layers from the sweep on a graphics card, of which the first are checked on the CPU."""
    from importlib.util import find_spec

    if find_spec("numba_cuda") is None:
        raise InputError("a census on a GPU needs numba-cuda: install shortlex's `gpu` extra")
    run.need(0, "a census on a GPU", compiled=True)
    from shortlex._engines.census.layered import layered_census
    from shortlex._tables.dense.gpu import GpuSearch
    from shortlex._tables.dense.transitions import Transitions

    chain = board_chain(puzzle)
    if not (transitions := chain and Transitions.build(puzzle, chain, backward=True)):
        raise InputError("a census on a GPU needs distinct pieces and from 2 to 2^62 boards")
    search = GpuSearch(transitions, run)
    for layers in layered_census(puzzle, run, max_length):
        search.expected = layers.counts
        if sum(layers.counts) * puzzle.move_table.moves > _CHECKED_STEPS:
            break
    return search.census(puzzle.pieces.solved, max_length)


def _plain(space: Space, run: Run, max_length: int | None) -> Counting:
    """A small space, or the first layers of a large one while they are cheap."""
    puzzle = space.puzzle
    small = space.small is not None or not space.covers(puzzle.pieces.solved)
    if puzzle.cells > BYTE_CELLS or (not small and max_length is None):
        return
    if max_length is None and run.memory is not None and (boards := space.reach.boards()):
        size = boards * (_PLAIN_BYTES + puzzle.cells)
        run.need(size, f"a census of {boards:,} boards", f"; {_FIRST_LAYERS}")
    table = SmallTable(puzzle, puzzle.pieces.solved, puzzle.pieces.mode_of)

    def least(keep: int) -> list[list[int]]:
        return list(map(list, nsmallest(keep, table.frontier)))

    yield Layers(table.counts, table.complete, least)
    while not table.complete and table.depth != max_length:
        if not (small or table.is_cheap(run)):
            return
        table.grow(run)
        yield Layers(table.counts, table.complete, least)
    run.note(f"counted in plain Python: {len(table.words):,} boards need no compiled code")


def _compiled(space: Space, run: Run, max_length: int | None) -> Counting:
    """Two bits a board where the boards have dense numbers, and otherwise a hash table."""
    is_whole = max_length is None
    if search := _by_chain(space, run, is_whole) or _by_colouring(space, run, is_whole):
        run.note(f"numbering the boards: {search.total:,} fit in memory at 2 bits each")
        return search.census(space.puzzle.pieces.solved, max_length)
    boards = _need_ball(space, run, max_length)
    run.note("counting layers of packed boards: no dense numbering fits this puzzle")
    from shortlex._engines.census.layered import layered_census

    return layered_census(space.puzzle, run, max_length, boards)


def _by_chain(space: Space, run: Run, is_whole: bool) -> LayerSearch | None:
    if (chain := board_chain(space.puzzle)) is None:
        return None
    size = BitmapLayout.of(chain.radices).search_bytes
    if not _fits(size, chain.order if is_whole else None, run):
        return None
    from shortlex._tables.dense.sweep import BitmapSearch
    from shortlex._tables.dense.transitions import Transitions

    transitions = Transitions.build(space.puzzle, chain, backward=True)
    fits = _fits(size, chain.order if is_whole else None, run)  # beside those, too
    return BitmapSearch(transitions, [0], run) if transitions and fits else None


def _by_colouring(space: Space, run: Run, is_whole: bool) -> LayerSearch | None:
    pieces = space.puzzle.pieces
    colouring = Colouring.of(space.puzzle, pieces.solved, pieces.mode_of)
    if colouring is None or not colouring.is_dense(boards := space.reach.boards()):
        return None
    if not _fits(colouring.search_bytes, boards if is_whole else None, run):
        return None
    from shortlex._tables.dense.automaton import RankAutomaton
    from shortlex._tables.dense.two_bit import TwoBitSearch

    automaton = RankAutomaton.of(colouring)
    return TwoBitSearch(colouring, automaton.numbering(), boards, run) if automaton else None


def _fits(size: int, boards: int | None, run: Run) -> bool:
    """Where all of so many `boards` are to be counted, no search takes less, so we refuse."""
    if boards:
        run.need(size, f"a census of {boards:,} boards", _ON_DISK, compiled=True)
    return run.fits(size, compiled=True)


def _need_ball(space: Space, run: Run, max_length: int | None) -> int | None:
    """Refuse a ball that cannot fit. Returns how many boards it will hold, if that is known."""
    puzzle, boards = space.puzzle, space.reach.boards() if max_length is None else None
    if boards:
        limbs = key_shape(puzzle.cells, puzzle.pieces.colours)[2]
        size = table_bytes(least_capacity(boards), limbs, run.threads)
        run.need(size, "a whole census", f"; {_FIRST_LAYERS}", compiled=True)
    run.need(0, "a compiled census", compiled=True)
    return boards
