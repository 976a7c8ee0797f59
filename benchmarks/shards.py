"""A census in a work folder beside one in memory, and two Dask workers beside one.

    python benchmarks/shards.py [--folder DIR] [PART ...]

Each time is a whole process with the compile cache warm. Every count is checked.
"""

import argparse
import json
import sys
import tempfile
from statistics import median

from harness import PUBLISHED, SHORTLEX, machine, measure


def census(text, folder=None):
    """One run, in a new work folder inside `folder` if there is one."""
    with tempfile.TemporaryDirectory(dir=folder) as work:
        where = ["--work-dir", work] if folder else []
        run = measure([*SHORTLEX, "census", *text.split(), "--json", *where])
    if run.status != 0:
        sys.exit(f"{text} failed: {run.errors}")
    return run


def check(runs, counts=None):
    first = json.loads(runs[0].output)
    if len({run.output for run in runs}) > 1 or first["counts"] != (counts or first["counts"]):
        sys.exit(f"the censuses of {first['puzzle']} differ")


def disk(folder):
    for puzzle in ("-p magic:6", "-p magic:6 --metric quarter"):
        text = f"{puzzle} --threads 2"
        pairs = [(census(text), census(f"{text} --memory 300M", folder)) for _ in range(5)]
        check([run for pair in pairs for run in pair], PUBLISHED.get(puzzle))
        in_memory, on_disk = (median(pair[side].seconds for pair in pairs) for side in (0, 1))
        peak = max(run.peak_bytes for _, run in pairs)
        print(
            f"{puzzle}: {in_memory:.2f} s in memory; {on_disk:.2f} s and {peak / 1e6:.0f} MB from "
            f"disk under --memory 300M; {on_disk / in_memory:.2f} times as long (medians of 5)",
            flush=True,
        )


def workers(folder):
    text = "-p lrx:13 --cluster local --threads"
    pairs = [[census(f"{text} {count}", folder) for count in (1, 2)] for _ in range(3)]
    check([run for pair in pairs for run in pair], PUBLISHED["-p lrx:13"])
    for one, two in pairs:
        print(
            f"-p lrx:13: {one.seconds:.1f} s on one worker, {two.seconds:.1f} s on two; "
            f"{one.seconds / two.seconds:.2f} times as fast"
        )


def main():
    parts = {part.__name__: part for part in (disk, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--folder", default=tempfile.gettempdir(), help="on the disk to measure")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part {unknown.pop()!r}")
    print(machine())
    check([census("-p magic:5"), census("-p magic:5", options.folder)])  # warms the compile cache
    for name in options.parts or parts:
        parts[name](options.folder)


if __name__ == "__main__":
    main()
