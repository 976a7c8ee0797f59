"""Short words without proof: mean lengths within a time for each board.

    python benchmarks/quick.py [CASE ...] [--boards N] [--data DIR]
    python benchmarks/quick.py at-once [--kociemba PYTHON]
    python benchmarks/quick.py santa [--effort N]
    python benchmarks/quick.py samples --samples FOLDER [--effort N]

Each board has 2 threads, `--memory 4G`, and tables that another board has stored. `at-once` is one
whole `batch` of cubes within 21 moves, with tables stored, and `santa` one from an empty cache.
`samples` solves a long scramble of each .tws file in a folder, preparation included. Every word is
replayed here too, and a wrong one ends the run.
"""

import argparse
import csv
import json
import os
import random
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import mean
from time import perf_counter

from harness import ROOT, SHORTLEX, machine, measure

import shortlex

SEED = 2026
RESOURCES = "--threads", 2, "--memory", "4G"
CASES = {  # puzzle, its boards (by default ten random ones), seconds a board, the mean to reach
    "magic:12": ("magic:12", None, 10, 135),
    "magic:20": ("magic:20", None, 30, 650),
    "magic:50": ("magic:50", None, 60, 8_000),
    "lrx:30": ("lrx:30", None, 2, 310),
    "lrx:100": ("lrx:100", None, 30, 4_950),
    "cube3": ("cube3", "cube3-random.txt", 1, 20.5),
    "megaminx": ("cayleypy/megaminx.json", "cayleypy/megaminx.csv", 60, 115),
    "cube444": ("cayleypy/cube444.json", "cayleypy/cube444.csv", 60, 80),
    "cube:5": ("cube:5", None, None, 100),  # the default effort, and a target for each
    "slide:5x5": ("slide:5x5", "slide5x5.txt", 5, 97),
    "slide:7x7": ("slide:7x7", "slide7x7.txt", 10, 310),
    "grid6": ("../faults/search/grid6.toml", "../faults/search/grid6.txt", 5, 72),
}


def starts_of(name, puzzle, path):
    if path is None:
        draw = [*SHORTLEX, "random", "-p", name, "--count", 10, "--seed", SEED]
        return measure(draw).output.splitlines()
    lines = path.read_text(encoding="utf-8").splitlines()
    if path.suffix == ".csv":
        return [row["initial_state"] for row in csv.DictReader(lines)]
    if lines[0][0].isalpha():
        return list(map(puzzle.apply, lines))
    return [" ".join(line.split()[: len(puzzle.solved)]) for line in lines]


def verdict(figure, target):
    return f"target {target:,} {'met' if figure <= target else 'MISSED'}"


def boards(case, options):
    name, file, seconds, target = CASES[case]
    public = Path(options.data, "public")
    puzzle = shortlex.load(public / name if "/" in name else name)
    starts = starts_of(name, puzzle, file and public / file)
    solver, began = shortlex.Solver(puzzle, threads=2, memory="4G"), perf_counter()
    solver.solve(start=starts[-1], effort=0.02)
    preparing, began, answers = perf_counter() - began, perf_counter(), []
    for start in starts[: options.boards]:
        answers.append(solver.solve(start=start, quick=True, timeout=seconds))
        if puzzle.apply(answers[-1], start=start) != puzzle.solved:
            sys.exit(f"wrong: the word for {start}")
    each, length = (perf_counter() - began) / len(answers), mean(map(len, answers))
    print(
        f"{case:<10}{len(answers):4} boards {each:5.1f} s each, {preparing:5.1f} s to prepare: "
        f"mean {length:.1f}, longest {max(map(len, answers))}, "
        f"bound {mean(answer.lower_bound for answer in answers):.1f}; "
        f"{verdict(length if seconds else max(map(len, answers)), target)}",
        flush=True,
    )


def at_once(options):
    """The median of seven runs, by turns with the peer.

    The cubes are given as boards, since their scrambles would be answers already.
    """
    puzzle, path = shortlex.load("cube3"), Path(options.data, "public", "cube3-random.txt")
    starts = starts_of("cube3", puzzle, path)[: options.boards]
    cubes = [puzzle.facelets.text(puzzle.read(start)) for start in starts]
    with tempfile.TemporaryDirectory() as scratch:
        (rows := Path(scratch, "cubes.txt")).write_text("\n".join(cubes), encoding="utf-8")
        flags = "--to-solved", "--quick", "--max-length", 21, *RESOURCES
        command = [*SHORTLEX, "batch", rows, "-p", "cube3", *flags]
        commands = {"shortlex": command}
        if options.kociemba:
            script = "import sys, kociemba\nfor cube in sys.argv[1:]: print(kociemba.solve(cube))"
            commands["kociemba"] = [options.kociemba, "-c", script, *cubes]
        run = partial(measure, env={"SHORTLEX_CACHE_DIR": scratch})
        _, *rounds = ([*map(run, commands.values())] for _ in range(8))  # the first stores tables
    results = {name: sorted(runs)[3] for name, *runs in zip(commands, *rounds, strict=True)}
    words = results["shortlex"].output.splitlines()
    for word, start in zip(words, starts, strict=True):
        if len(word.split()) > 21 or puzzle.apply(word, start=start) != puzzle.solved:
            sys.exit(f"wrong: the word for {start}")
    for name, result in results.items():
        lengths = [len(line.split()) for line in result.output.splitlines()]
        print(
            f"{name:<10}{len(cubes):4} boards in {result.seconds:.2f} s: "
            f"mean {mean(lengths):.1f}, longest {max(lengths)}"
        )


def santa(options):
    folder = Path(options.data, "public", "santa2023")
    rows, puzzle = folder / "puzzles.csv", ("-p", folder / "puzzle_info.csv.gz")
    with tempfile.TemporaryDirectory() as scratch:
        submission, cache = Path(scratch, "submission.csv"), {"SHORTLEX_CACHE_DIR": scratch}
        flags = "--submission", "--effort", options.effort, *RESOURCES
        result = measure([*SHORTLEX, "batch", rows, *puzzle, *flags], stdout=submission, env=cache)
        flags = "--from", rows, "--submission", submission, "--json"
        replay = measure([*SHORTLEX, "apply", *puzzle, *flags])
    if result.status or replay.status:
        sys.exit(f"wrong: the submission does not replay\n{result.errors}{replay.errors}")
    lengths = {row["id"]: row["length"] for row in json.loads(replay.output)["rows"]}
    ours, winner = Counter(), Counter()
    for row in csv.DictReader((folder / "lengths_by_id.csv").read_text("utf-8").splitlines()):
        ours[row["puzzle_type"]] += lengths[row["id"]]
        winner[row["puzzle_type"]] += int(row["winner"])
    for kind in ours:
        print(f"  {kind:<16}{ours[kind]:8,} moves; the winner {winner[kind]:7,}")
    print(
        f"santa: {ours.total():,} moves, {verdict(ours.total(), 62_000)}; {result.seconds:.0f} s, "
        f"{verdict(result.seconds, 3600)}; {result.peak_bytes / 1e6:.0f} MB"
    )


def samples(options):
    outcomes = Counter()
    for path in sorted(Path(options.samples).rglob("*.tws")):
        if (puzzle := shortlex.load(path)).rules:  # random moves would not be legal
            continue
        scramble = " ".join(random.Random(SEED).choices(puzzle.moves, k=2_000))
        flags = "--scramble", scramble, "--effort", options.effort, "--json", *RESOURCES
        with tempfile.TemporaryDirectory() as cache:
            command = [*SHORTLEX, "solve", "-p", path, *flags]
            result = measure(command, env={"SHORTLEX_CACHE_DIR": cache}, timeout=60)
        outcome = "no word within a minute" if result.status is None else result.errors.strip()
        if result.status == 0:
            answer = json.loads(result.output)
            if puzzle.apply(f"{scramble} {answer['word']}") != puzzle.solved:
                sys.exit(f"wrong: the word for {path}")
            outcome = f"{answer['length']:,} moves{', optimal' * answer['optimal']}"
        outcomes[result.status == 0] += 1
        print(f"  {path.parent.name}/{path.name:<32}{result.seconds:5.1f} s  {outcome}", flush=True)
    print(f"samples: {outcomes[True]} of {outcomes.total()} got a word within a minute")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add, whole = parser.add_argument, {"at-once": at_once, "santa": santa, "samples": samples}
    add("cases", nargs="*", metavar="CASE", help=", ".join([*CASES, *whole]))
    add("--boards", type=int, metavar="N", help="only the first N of each set")
    add("--effort", type=float, default=1, help="for santa and samples")
    add("--samples", metavar="FOLDER", help="of twsearch's definitions")
    add("--kociemba", metavar="PYTHON", help="an interpreter that has that package, for at-once")
    data = os.environ.get("SHORTLEX_DATA", ROOT.parent / "shared" / "data")
    add("--data", metavar="DIR", default=data, help="other people's files")
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES | whole]:
        parser.error(f"no case is named {unknown[0]}")
    if "samples" in options.cases and not options.samples:
        parser.error("samples needs --samples")
    print(machine())
    for case in options.cases or CASES:
        whole[case](options) if case in whole else boards(case, options)


if __name__ == "__main__":
    main()
