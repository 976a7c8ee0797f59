"""`shortlex census`: the boards at each distance, or what it would take to count them."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any

from shortlex._catalog import names_in
from shortlex._cli import inputs, options
from shortlex._cli.output import as_json, note, shown, use_colour, write_file
from shortlex._cli.progress import duration_text
from shortlex._engines.census import CensusTerms, puzzle_to_count, take_census
from shortlex._engines.census.start import starting_from, without_colours
from shortlex._model.board_text import board_text, public_board
from shortlex._model.errors import InputError, LimitError, counted, quoted
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.memory import size_text
from shortlex._runtime.reading import naming
from shortlex._solver.planner import Planner
from shortlex._tables.outcomes import Census
from shortlex._views.graph_files import EDGE_LIST, GRAPHML, edge_list, graphml
from shortlex._views.plot import census_plot, plot_format
from shortlex._views.terminal import census_chart
from shortlex._views.workings import aligned

if TYPE_CHECKING:
    from shortlex._engines.census.shards.estimate import Cost, Estimate


def configure(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--csv", action="store_true", help="print the counts alone, as CSV")
    add = parser.add_argument
    listed = "list the N least boards of the last layer (default: 20)"
    add("--farthest", type=options.whole_number(), default=20, metavar="N", help=listed)
    what = "count from this board, which may have labels of its own (default: solved)"
    add("--from", dest="start", metavar="BOARD", help=what)
    add("--any-rotation", action="store_true", help="boards that differ by a rotation count once")
    add("--mask", action="append", metavar="PIECES", help="tell boards apart by these pieces alone")
    add("--into", action="append", metavar="LIST", help="count the cosets of these moves' subgroup")
    add("--plot", metavar="FILE", help="draw the counts in a .png, .svg or .pdf file")
    add("--graph", metavar="FILE", help="write boards and moves to a .graphml or .edges file")
    options.add_shared(parser, "--max-length")
    add = parser.add_argument_group("large runs").add_argument
    add("--work-dir", metavar="DIR", help="keep the boards on disk; the same command resumes")
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, or 'local' for workers here")
    add("--device", choices=("cpu", "gpu"), default="cpu", help="where to count (default: cpu)")
    add("--estimate", action="store_true", help="only say what memory, disk and time it takes")
    options.add_shared(parser, "--threads")


def run(args: Namespace) -> int:
    """Whatever stops it, all that was counted by then is printed."""
    sizes, rows = names_in(args.puzzle or ""), list[tuple[Puzzle, Census]]()
    _check(args, sizes)
    names = sizes or [args.puzzle]
    try:
        for args.puzzle in names:
            with inputs.planner_from(args, puzzle := _puzzle(args)) as planner:
                if args.estimate:
                    print(_estimate(args, planner))
                else:
                    rows.append((puzzle, _count(args, planner)))
    except LimitError as error:
        rows += [(puzzle, error.census)] if error.census else []
        raise LimitError(f"{args.puzzle}: {error}" if sizes else str(error)) from None
    finally:
        if rows:
            print(*(_table(args, rows) if sizes else _lines(args, *rows[0])), sep="\n", flush=True)
    if args.plot is not None:
        title = f"{puzzle.name} ({' '.join(puzzle.moves)})"
        write_file(args.plot, census_plot(rows[0][1], title, plot_format(args.plot)))
    return 0


def _terms(args: Namespace, puzzle: Puzzle, client: Any = None) -> CensusTerms:
    what = 0 if args.csv else args.farthest, args.any_rotation, inputs.step_from(args, puzzle)
    return CensusTerms(args.max_length, *what, args.work_dir, client, args.device)


def _count(args: Namespace, planner: Planner) -> Census:
    if args.graph is not None:
        return _write_graph(args, planner)
    run = planner.run(args.timeout)
    with inputs.client_from(args, planner) as client:
        return take_census(planner.space, run, _terms(args, planner.puzzle, client))


def _write_graph(args: Namespace, planner: Planner) -> Census:
    """The census is read off the graph, whose boards are in order within each distance."""
    from shortlex._engines.census.graph import graph_of

    space, pieces = planner.space, planner.puzzle.pieces
    boards, distances, edges, moves = graph_of(space, planner.run(args.timeout), args.max_length)
    texts = (board_text(pieces, board.tolist()) for board in boards)
    if args.graph.lower().endswith(GRAPHML):
        write_file(args.graph, graphml(zip(texts, distances, strict=True), edges, moves))
    else:
        write_file(args.graph, edge_list(edges, moves))
    counts = tuple(Counter(distances.tolist()).values())
    complete = len(counts) - 1 != args.max_length or len(boards) == space.reach.boards()
    farthest = boards[-counts[-1] :][: args.farthest].tolist()
    return Census(counts, complete, tuple(public_board(pieces, board) for board in farthest))


def _table(args: Namespace, rows: list[tuple[Puzzle, Census]]) -> list[str]:
    if args.json:
        return [as_json([_facts(*row) for row in rows])]
    if args.csv:
        layers = ((p.name, *layer) for p, census in rows for layer in enumerate(census.counts))
        return ["puzzle,distance,boards", *(",".join(map(str, layer)) for layer in layers)]
    table = [("puzzle", "boards", "God's number", "mean distance", "in the last layer")]
    for puzzle, census in rows:
        last = "at least " * (not census.complete) + str(len(census.counts) - 1)
        sizes = f"{census.total:,}", last, f"{census.mean:.3f}", f"{census.counts[-1]:,}"
        table.append((puzzle.name, *sizes))
    return aligned(table, "<>>>>")


def _puzzle(args: Namespace) -> Puzzle:
    """The puzzle whose solved board is the one to count from."""
    puzzle = inputs.puzzle_from(args)
    if args.any_rotation and len(puzzle.rotations) == 1:
        note(args, f"{puzzle.name} has no rotations, so --any-rotation changes nothing")
    if args.start is None:
        return puzzle
    try:
        reader = puzzle if os.path.isfile(args.start) else without_colours(puzzle)
        board, _ = inputs.board_from(reader, args.start, "--from")
    except InputError:
        if os.path.isfile(args.start) or re.search(r"\.[a-zA-Z]{2,}$", args.start):
            raise
    else:
        return starting_from(puzzle, public_board(puzzle.pieces, board))
    with naming("--from"):
        puzzle = starting_from(puzzle, args.start)
    note(args, "the board's labels are not the puzzle's; its equal labels are interchangeable")
    return puzzle


def _check(args: Namespace, sizes: list[str]) -> None:
    """Refuse now what would otherwise fail after the counting."""
    if sizes:
        of_one_size = "plot", "graph", "work_dir", "cluster", "estimate", "start"
        options.refuse_beside(args, "a range of sizes", *of_one_size)
    if args.estimate:
        options.refuse_beside(args, "--estimate", "csv", "plot", "graph")
        if args.device != "cpu":
            raise InputError("--estimate cannot foresee a census on a GPU")
    if args.graph is not None:
        options.refuse_beside(args, "--graph", "work_dir", "any_rotation", "mask", "into")
        if not args.graph.lower().endswith((GRAPHML, EDGE_LIST)):
            raise InputError(f"--graph takes a file whose name ends in {GRAPHML} or {EDGE_LIST}")
    if args.cluster is not None and args.work_dir is None:
        raise InputError("--cluster needs --work-dir, on storage that the workers share")
    if args.plot is not None:
        plot_format(args.plot)
    for path in filter(None, (args.plot, args.graph)):
        if os.path.isdir(path):
            raise InputError(f"cannot write {quoted(path, 200)}: it is a folder")
        folder = os.path.dirname(os.path.abspath(path))
        if not os.path.isdir(folder) and folder != os.path.abspath(args.work_dir or os.curdir):
            raise InputError(f"cannot write {quoted(path, 200)}: its folder does not exist")


def _facts(puzzle: Puzzle, census: Census) -> dict[str, Any]:
    keys = "counts", "total", "complete", "diameter", "mean", "farthest"
    return {"puzzle": puzzle.name, "moves": puzzle.moves} | {k: getattr(census, k) for k in keys}


def _lines(args: Namespace, puzzle: Puzzle, census: Census) -> Iterable[str]:
    if args.json:
        return [as_json(_facts(puzzle, census))]
    if args.csv:
        return ["distance,boards", *(f"{at},{count}" for at, count in enumerate(census.counts))]
    return _text(puzzle, census, "God's number" if args.start is None else "greatest distance")


def _text(puzzle: Puzzle, census: Census, greatest: str) -> Iterator[str]:
    last, listed = len(census.counts) - 1, len(census.farthest)
    distance = str(last) if census.complete else f"at least {last} (the census was cut short)"
    width = get_terminal_size().columns if sys.stdout.isatty() else None
    yield census_chart(census, width, use_colour(sys.stdout)) + "\n"
    yield f"boards: {census.total:,}"
    yield f"{greatest}: {distance}"
    yield f"mean distance: {census.mean:.3f}"
    if listed:
        which = "" if listed == census.counts[-1] else f"the first {listed:,} of "
        yield f"at distance {last}, {which}{counted(census.counts[-1], 'board')}:"
    for board in census.farthest:
        yield f"  {shown(board_text(puzzle.pieces, puzzle.read(board, target=True)))}"


def _estimate(args: Namespace, planner: Planner) -> str:
    run = planner.run(args.timeout)
    run.need(0, "an estimate", compiled=True)
    from shortlex._engines.census.shards.estimate import estimate

    puzzle = puzzle_to_count(planner.puzzle, run, _terms(args, planner.puzzle), "--estimate")
    found = estimate(puzzle, run, args.work_dir, args.max_length)
    if args.cluster is not None:
        note(args, "the cluster is not asked: give its number of threads with --threads")
    if args.json:
        costs = {"in_memory": found.in_memory, "on_disk": found.on_disk}
        plain = {key: cost and cost._asdict() for key, cost in costs.items()}
        return as_json({**found._asdict(), **plain, "threads": run.threads})
    boards = "unknown" if found.boards is None else _number(found.boards)
    if found.in_memory is None:
        return f"boards: {boards}\ntoo large to estimate; try a low --max-length"
    about = "" if found.distance == args.max_length else "about "
    return (
        f"boards: {boards}\n"
        f"last distance: {about}{found.distance}\n"
        f"threads: {run.threads}\n"
        f"in memory: {_cost(found.in_memory, found)}\n"
        f"with --work-dir: {_cost(found.on_disk, found) if found.on_disk else 'not possible'}"
    )


def _number(count: int) -> str:
    return f"{count:,}" if count < 10**30 else f"about 2^{count.bit_length()}"


def _cost(cost: Cost, found: Estimate) -> str:
    parts = [f"{size_text(cost.memory)} of memory"]
    if cost.memory > found.memory_limit:
        parts[-1] += f" (the limit is {size_text(found.memory_limit)})"
    if cost.disk:
        parts.append(f"up to {size_text(cost.disk)} of disk")
        if cost.disk > found.disk_free:
            parts[-1] += f" ({size_text(found.disk_free)} is free)"
    time = "under 2 seconds" if cost.seconds < 2 else f"about {duration_text(cost.seconds)}"
    return ", ".join([*parts, time])
