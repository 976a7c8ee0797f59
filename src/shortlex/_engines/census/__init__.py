"""Counting the boards at each distance.

    in_memory  plain Python, dense numbers or layers of packed boards, whichever is cheapest
    layered    the last of those, which serves any puzzle
    graph      the boards of those layers, the edges between them, and random walks
    quotient   boards as far as a mask or a subgroup tells them apart
    rotations  a smaller puzzle that counts boards up to rotation
    start      the puzzle that is solved at another board
    shards     dense numbers in a work folder

Every search yields `Layers` after each distance, so that a limit loses only the layer under way.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing
from os import PathLike
from typing import Any, NamedTuple

from shortlex._engines.census.in_memory import census_in_memory, census_on_gpu, classes_in_memory
from shortlex._engines.census.quotient import Quotient
from shortlex._engines.census.rotations import held_still
from shortlex._model.board_text import public_board
from shortlex._model.errors import InputError, LimitError, quoted
from shortlex._model.pieces import Board, Pieces
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Terms
from shortlex._runtime.run import Run
from shortlex._tables.outcomes import Census, Layers
from shortlex._tables.space import Space


class CensusTerms(NamedTuple):
    """What a census counts, and where."""

    max_length: int | None = None
    farthest: int = 0  # so many of the last layer's boards are listed
    any_rotation: bool = False
    step: Terms = Terms()  # which may hold a mask or a subgroup
    work_dir: str | PathLike[str] | None = None
    client: Any = None  # of Dask
    device: str = "cpu"


def puzzle_to_count(puzzle: Puzzle, run: Run, terms: CensusTerms, what: str) -> Puzzle:
    """The puzzle that has one board for each that the terms count. `what` cannot do without it."""
    if terms.step.mask or terms.step.into:
        puzzle = Quotient(puzzle, terms.step).puzzle_for(what)
    if held := held_still(puzzle, run) if terms.any_rotation else puzzle:
        return held
    raise InputError(
        f"{what} counts up to rotation only where one piece can be held still, as on a 2x2x2 "
        "cube, and here none can; count in memory"
    )


def take_census(space: Space, run: Run, terms: CensusTerms) -> Census:
    """The layers round the solved board. The error for a limit holds those that were finished."""
    max_length, farthest, any_rotation, step, work_dir, client, device = terms
    if client is not None and work_dir is None:
        raise InputError("a cluster needs a work folder that its workers share")
    if device not in ("cpu", "gpu"):
        raise InputError(f"the device must be 'cpu' or 'gpu', not {quoted(device)}")
    if device == "gpu" and work_dir is not None:
        raise InputError("a census on a GPU takes no work folder")
    puzzle, pieces = space.puzzle, space.puzzle.pieces
    quotient = Quotient(puzzle, step) if step.mask or step.into else None
    counts, complete, boards = list[int](), False, []
    try:
        with ExitStack() as stack:
            if work_dir is not None:
                puzzle = puzzle_to_count(puzzle, run, terms, "a work folder")
                run.need(0, "a census in a work folder", compiled=True)  # before Numba is imported
                from shortlex._engines.census.shards.census import work_folder

                search = stack.enter_context(work_folder(puzzle, run, work_dir, client, max_length))
                counting = search.resumed(max_length)
            elif device == "gpu":
                puzzle = puzzle_to_count(puzzle, run, terms, "a GPU")
                counting = census_on_gpu(puzzle, run, max_length)
            elif quotient and not (quotient.coloured or any_rotation):
                counting = quotient.cosets(run, max_length)
            else:
                puzzle = quotient.puzzle_for("--any-rotation") if quotient else puzzle
                held = held_still(puzzle, run) if any_rotation else puzzle
                if (held or puzzle) is not space.puzzle:
                    space = Space(held or puzzle, space.small_work)
                counting = (census_in_memory if held else classes_in_memory)(space, run, max_length)
            for layers in stack.enter_context(closing(counting)):
                if len(layers.counts) >= len(counts):  # a search may have begun again
                    counts, complete = layers.counts, layers.complete
            for board in _farthest(layers, farthest, pieces, run):
                boards.append(public_board(pieces, quotient.original(board) if quotient else board))
    except LimitError as error:
        if len(counts) > 1:
            error.census = Census(tuple(counts), complete, ())
        raise
    return Census(tuple(counts), complete, tuple(boards))


def _farthest(layers: Layers, most: int, pieces: Pieces, run: Run) -> Iterator[Board]:
    """The least boards of the last layer, if they fit: as cells, as labels and as text."""
    keep = min(most, layers.counts[-1])
    pairs = sum(len(one.labels) for one in pieces.sets if one.twists > 1)
    size = keep * (300 + (32 if pieces.colours <= 256 else 64) * pieces.cells + 48 * pairs)
    if size > 2**20:
        run.need(size, f"a list of the {keep:,} farthest boards", "; lower --farthest")
    for row in layers.least(keep) if keep else ():
        run.check()
        yield tuple(map(int, row))
