"""`shortlex judge`: an online judge's exact input and output."""

from __future__ import annotations

import os
from argparse import Namespace

from shortlex._cli import inputs, options
from shortlex._cli.output import write_file
from shortlex._cli.streams import reader_from, write_out
from shortlex._judges.answering import answer_judge
from shortlex._judges.definitions import Judge
from shortlex._judges.reader import find_judge, judge_names


def configure(parser: options.CommandParser) -> None:
    what = "a .toml file, or " + ", ".join(judge_names())
    parser.add_argument("name", metavar="JUDGE", help=what)
    what = "the judge's input (default: standard input)"
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help=what)
    parser.timeout_help = "give up if one case takes this long"
    parser.set_defaults(resume=None, cluster=None)
    options.add_shared(parser, "--threads")


def run(args: Namespace) -> int:
    with args.loading():
        judge = find_judge(args.name)
    judge = judge.on(inputs.judge_puzzle(args, judge))
    out_file = _out_file(judge, args.file)
    written: list[bytes | memoryview] = []
    with reader_from(args, judge.puzzle, written.append if out_file else write_out) as reader:
        answer_judge(judge, reader)
    if out_file:
        try:
            write_file(out_file, b"".join(written))
        finally:
            write_out(b"".join(written))
    return 0  # "no word" is an answer like any other in a judge's format


def _out_file(judge: Judge, path: str) -> str | None:
    """The file that the judge's grader reads, if the input is the one that it writes."""
    folder, name = os.path.split(path)
    if judge.files is None or name.lower() != judge.files[0].lower():
        return None
    return os.path.join(folder, judge.files[1])
