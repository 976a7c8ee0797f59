"""Whole censuses: every published table, and the times beside twsearch and CayleyPy.

    python benchmarks/census.py [--twsearch PROGRAM] [--cayleypy PYTHON] [PART ...]

Each time is a whole process with the compile cache warm. Every count is checked.
"""

import argparse
import json
import re
import shlex
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import numpy as np
from harness import HUGE_PAGES, PUBLISHED, ROOT, SHORTLEX, machine, measure

import shortlex
from shortlex._runtime.run import Run
from shortlex._tables.dense.layout import board_chain
from shortlex._tables.dense.sweep import BitmapSearch
from shortlex._tables.dense.transitions import Transitions

RACES = [  # ours, and the same for twsearch
    ("-p magic:6 --metric quarter", ["-q"]),
    ("-p cube3 --moves U,R --metric quarter", ["-q", "--moves", "U,R"]),
    ("-p examples/corners.toml --metric quarter", ["-q"]),
]
CAYLEYPY = """
import json, sys
from cayleypy import CayleyGraph, CayleyGraphDef
graph = CayleyGraph(CayleyGraphDef.create(json.loads(sys.argv[1])))
print(graph.bfs().layer_sizes)
"""
TIMED = """
import json, sys, time, numpy as np
moves = json.loads(sys.argv[1])
{}
began = time.process_time()
{}
print(result, time.process_time() - began)
"""
OUR_GRAPH = """import shortlex, shortlex._tables.dense.sweep  # and so Numba
graph = shortlex.Solver(shortlex.Puzzle(moves), threads=1)"""
THEIR_GRAPH = """import cayleypy, torch; torch.set_num_threads(1)
graph = cayleypy.CayleyGraph(cayleypy.CayleyGraphDef.create(moves))
"""
ARRAYS = [  # a puzzle, what is made, how many rows that has, and ours and CayleyPy's call
    (
        "lrx:10",
        "all layers",
        3_628_800,
        "result = sum(map(len, list(graph.layers())))",
        "result = sum(map(len, graph.bfs(max_layer_size_to_store=None).layers.values()))",
    ),
    (
        "pancake:9",
        "edges",
        8 * 362_880,
        "result = graph.graph().edges.size",
        "result = len(graph.bfs(return_all_edges=True, return_all_hashes=True).edges_list)",
    ),
    (
        "cube3",
        "100,000 walks of 30 moves",
        31 * 100_000,
        "result = graph.walks(100_000, 30, seed=1).size // 48",
        "result = len(graph.random_walks(width=100_000, length=31)[0])",
    ),
]
DOMINO = "U,D,R2,L2,F2,B2"


def arguments(text):
    return [ROOT / word if "/" in word else word for word in shlex.split(text)]


def ours(text, threads=2, more=()):
    run = measure([*SHORTLEX, "census", *arguments(text), "--threads", threads, "--json", *more])
    if run.status != 0 or json.loads(run.output)["counts"] != PUBLISHED[text]:
        sys.exit(f"{text} with {threads} threads does not match: {run.errors}{run.output}")
    return run


def median_run(text):
    return sorted(ours(text) for _ in range(3))[1]


def tables(_options):
    print("| census | boards | 1 thread | 2 threads | ns a board | memory |")
    print("| --- " * 6 + "|")
    for text, counts in PUBLISHED.items():
        one, two = ours(text, 1), ours(text, 2)
        print(
            f"| `{text}` | {sum(counts):,} | {one.seconds:.2f} s | {two.seconds:.2f} s "
            f"| {two.seconds / sum(counts) * 1e9:.2f} | {two.peak_bytes / 1e6:.0f} MB |",
            flush=True,
        )


def report(text, run, name, peer):
    bound = "" if peer.status is not None else "over "
    print(
        f"{text}: {run.seconds:.2f} s, {run.peak_bytes / 1e6:.0f} MB; {name} {bound}"
        f"{peer.seconds:.1f} s, {peer.peak_bytes / 1e6:.0f} MB; "
        f"{bound}{peer.seconds / run.seconds:.1f} times as fast",
        flush=True,
    )


def twsearch(options):
    with tempfile.TemporaryDirectory() as folder:
        for text, flags in RACES:
            file = Path(folder, "puzzle.tws")
            measure([*SHORTLEX, "convert", *arguments(text)[:2], "-o", file])
            command = [options.twsearch, "-g", "-t", 2, "-M", 8192, "--nowrite", *flags, file]
            peer = measure(command, env=HUGE_PAGES, timeout=options.limit)
            counts = [int(n) for n in re.findall(r"^Dist \d+ cnt (\d+)", peer.output, re.M)]
            if peer.status is not None and [n for n in counts if n] != PUBLISHED[text]:
                sys.exit(f"twsearch counted something else for {text}:\n{peer.output}{peer.errors}")
            report(text, median_run(text), "twsearch", peer)


def cayleypy(options):
    moves = [move.action.perm for move in shortlex.load("magic:5").in_play]
    command = [options.cayleypy, "-c", CAYLEYPY, json.dumps(moves)]
    peer = measure(command, env=HUGE_PAGES, timeout=options.limit)
    if peer.status is not None and peer.output.strip() != str(PUBLISHED["-p magic:5"]):
        sys.exit(f"CayleyPy counted something else:\n{peer.output}{peer.errors}")
    report("-p magic:5", median_run("-p magic:5"), "CayleyPy", peer)


def arrays(options):
    """The CPU seconds of one call on one thread, after the imports on both sides."""
    if not options.cayleypy:
        return print("arrays: left out, since --cayleypy is not given")
    for name, what, rows, our_call, their_call in ARRAYS:
        moves, found = json.dumps(shortlex.load(name).move_table.perms), []
        own = sys.executable, OUR_GRAPH, our_call
        for python, *parts in (own, own, (options.cayleypy, THEIR_GRAPH, their_call)):
            run = measure([python, "-c", TIMED.format(*parts), moves], timeout=options.limit)
            if run.output.split()[:1] != [str(rows)]:
                sys.exit(f"{python} made something else of {name}:\n{run.output}{run.errors}")
            found.append((float(run.output.split()[1]), run.peak_bytes / 1e6))
        (seconds, size), (peer, peer_size) = found[1:]  # the first run warms the compile cache
        print(
            f"{name}, {what}: {seconds:.2f} s, {size:.0f} MB; CayleyPy {peer:.1f} s, "
            f"{peer_size:.0f} MB; {peer / seconds:.1f} times as fast",
            flush=True,
        )
    return None


def best_of(work):
    times = []
    for _ in range(5):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def bandwidth(_options):
    """A layer in which no coset is skipped, beside a plain copy of the same bitmap."""
    run = Run(2)
    for name, metric in (("magic:6", "quarter"), ("lrx:13", "listed")):
        puzzle = shortlex.load(name, metric=metric)
        transitions = Transitions.build(puzzle, board_chain(puzzle), backward=True)
        size, moves = transitions.layout.bitmap_bytes, transitions.moves
        search = BitmapSearch(transitions, [0], run)
        search.newer[:] = 0  # so that it stays empty, and no coset is ever full

        def sweep(search=search):
            search._grew[:] = True
            return sum(search._next_layer())

        halves = list(zip(*(np.split(a, 2) for a in (search.older, search.newer)), strict=True))
        pulling = best_of(sweep)
        copying = best_of(lambda h=halves: list(run.map(lambda pair: np.copyto(*pair), h)))
        kernel, copy = (moves + 2) * size / pulling, 2 * size / copying
        print(
            f"{name}: a full layer takes {pulling * 1e3:.0f} ms and moves {kernel / 1e9:.1f} GB/s; "
            f"a copy moves {copy / 1e9:.1f} GB/s; {kernel / copy:.0%}"
        )


def colours(_options):
    """Repeated labels, in memory and in a work folder."""
    text = f"-p lrx:32 --from {'0' * 16}{'1' * 16}"
    boards = sum(PUBLISHED[text])
    with tempfile.TemporaryDirectory() as folder:
        for where in ([], ["--work-dir", Path(folder, "warm")]):
            ours(f"-p topspin:22 --from {'01' * 11}", more=where)
        run = ours(text)
        print(f"{text}: {run.seconds:.1f} s, {run.peak_bytes / 1e6:.0f} MB", flush=True)
        work, sizes = Path(folder, "work"), [0]
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(ours, text, more=["--work-dir", work])
            while not wait([running], timeout=0.05).done:
                with suppress(OSError):
                    sizes.append(sum(file.stat().st_size for file in work.glob("shards/*")))
        run = running.result()
    print(
        f"with --work-dir: {run.seconds:.1f} s, {run.peak_bytes / 1e6:.0f} MB, and "
        f"{max(sizes) / 1e6:.0f} MB of disk: {8 * max(sizes) / boards:.2f} bits a board"
    )


def cosets(_options):
    """Kociemba's first phase, whose published figures are 2,217,093,120 cosets and 12 moves."""
    run = measure([*SHORTLEX, *shlex.split(f"census -p cube3 --into {DOMINO} --threads 2 --json")])
    found = json.loads(run.output)
    if (found["total"], found["diameter"]) != (2_217_093_120, 12):
        sys.exit(f"wrong: {found['counts']}")
    print(f"cosets of <{DOMINO}>: {run.seconds:.0f} s, {run.peak_bytes / 1e6:.0f} MB")


def main():
    every = tables, colours, cosets, twsearch, cayleypy, arrays, bandwidth
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--twsearch", help="the twsearch program")
    parser.add_argument("--cayleypy", help="a Python that has CayleyPy")
    parser.add_argument("--limit", type=float, default=300, help="seconds for each run of a peer")
    options = parser.parse_args()
    print(machine())
    ours("-p magic:5")  # warms the compile cache
    for name in options.parts or parts:
        if getattr(options, name, True):
            parts[name](options)
        else:
            print(f"{name}: left out, since --{name} is not given")


if __name__ == "__main__":
    main()
