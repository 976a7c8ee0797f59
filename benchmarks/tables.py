"""Questions answered from complete tables: whole processes, with the compile cache warm.

python benchmarks/tables.py
"""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import SHORTLEX, machine, measure

import shortlex


def timed(what, cache, *arguments, stdout=None):
    run = measure([*SHORTLEX, *arguments], stdout=stdout, env={"SHORTLEX_CACHE_DIR": cache})
    if run.status != 0:
        sys.exit(f"{what} failed: {run.errors}")
    if what:
        print(f"{what}: {run.seconds:.2f} s, {run.peak_bytes / 1e6:.0f} MB", flush=True)
    return run


def magic_6(folder):
    cache, questions, answers = folder / "cache", folder / "pairs.txt", folder / "words.txt"
    boards = np.random.default_rng(1).permuted(np.tile(np.arange(1, 13), (2_000_000, 1)), axis=1)
    np.savetxt(questions, boards.reshape(-1, 24), fmt="\t".join([" ".join(["%d"] * 12)] * 2))
    timed("", folder / "warm-up", "batch", "-p", "magic:6", questions, stdout=answers)
    question = ["solve", "-p", "magic:6", *boards[1], "--from", " ".join(map(str, boards[0]))]
    searched = timed("one magic:6 question, no table", cache, *question)
    timed("building its table", cache, "cache", "build", "-p", "magic:6")
    print(f"the table: {sum(file.stat().st_size for file in cache.iterdir()) / 1e6:.1f} MB")
    looked_up = timed("one question, table stored", cache, *question)
    timed("a million pairs", cache, "batch", "-p", "magic:6", questions, stdout=answers)
    words, puzzle = answers.read_text().splitlines(), shortlex.load("magic:6")
    assert words[0] == searched.output.strip() == looked_up.output.strip()
    for row in range(0, 1_000_000, 1000):
        assert puzzle.apply(words[row], start=boards[2 * row]) == tuple(boards[2 * row + 1])


def eight(folder):
    rng = random.Random(1)
    starts = [" ".join(rng.sample("12345678x", 9)) for _ in range(10_000)]
    solvable = timed("", folder, "random", "-p", "slide:3x3", "--count", 400, "--seed", 1).output
    for judge, cases, text in (
        ("hdu3567", 200, "200\n" + solvable.upper()),
        ("hdu1043", 10_000, "\n".join(starts)),
    ):
        (folder / judge).write_text(text)
        timed("", folder / "warm-up", "judge", judge, folder / judge)
        empty = folder / f"cache-{judge}"
        timed(f"{cases:,} cases of {judge}, no table", empty, "judge", judge, folder / judge)


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        magic_6(Path(name))
        eight(Path(name))
