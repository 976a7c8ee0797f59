"""`shortlex check`: test a program or a whole class, judge a saved output, or write the tests."""

from __future__ import annotations

import json
import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from shortlex._check import archive, classroom
from shortlex._check.marking import Verdict
from shortlex._check.oracle import Oracle
from shortlex._check.process import Program, anchored
from shortlex._check.report import attempt_line, findings, findings_text, unrun_findings
from shortlex._check.sources import Builder, CompileError, language_of
from shortlex._check.submissions import submissions_in
from shortlex._check.suite import Suite, build_suite, random_tests
from shortlex._check.trial import DEFAULT_BYTES, Attempt, Examiner, Trial, judge_output
from shortlex._check.wording import LANGUAGES, Wording
from shortlex._cli import inputs, options
from shortlex._cli.output import note, write_file
from shortlex._judges.definitions import squeezed
from shortlex._judges.reader import find_judge, judge_names
from shortlex._model.errors import InputError, quoted
from shortlex._runtime.memory import parse_size
from shortlex._runtime.reading import decode_text, naming
from shortlex._views.text import safe

TEXT_COPIES = 16  # bytes for each byte of a file, once it is cut into lines
MOST_TESTS, MOST_CASES = 10_000, 1_000_000

_FOR_RUNS = ("files", "time_limit", "memory_limit", "tests", "flags")
_REFUSED = {  # the options that have no meaning in each use
    "a source": ("count", "csv"),
    "a command": ("count", "csv", "flags"),
    "--class": ("count",),
    "--output": (*_FOR_RUNS, "count", "csv", "seed", "exhaustive", "cases"),
    "--write-tests": (*_FOR_RUNS, "csv", "lenient"),
}


def configure(parser: options.CommandParser) -> None:
    """The uses share the judge and the puzzle."""
    parser.usage = (
        "shortlex check JUDGE SOURCE [options]\n"
        "       shortlex check JUDGE [options] -- COMMAND...\n"
        "       shortlex check JUDGE --class DIR|FILE.zip\n"
        "       shortlex check JUDGE --input FILE --output FILE\n"
        "       shortlex check JUDGE --write-tests DIR|FILE.zip"
    )
    parser.timeout_help = "for the whole check"
    add, number = parser.add_argument, options.whole_number
    add("judge", metavar="JUDGE", help="a .toml file, or " + ", ".join(judge_names()))
    add("sources", nargs="*", metavar="SOURCE", help="a program in C, C++, Java or Python")
    add = parser.add_argument_group("running programs").add_argument
    add("--class", dest="folder", metavar="DIR", help="mark every submission in a folder or .zip")
    add("--flags", metavar="FLAGS", help="more for the C and C++ compilers")
    add("--files", action="store_true", help="use the judge's files, such as msquare.in")
    add("--time-limit", type=options.seconds, metavar="SECONDS", help="in place of the judge's")
    add("--memory-limit", metavar="SIZE", help="for the program (default: 2G)")
    add = parser.add_argument_group("the tests").add_argument
    add("--seed", type=number(), metavar="N", help="for random boards (default: 0)")
    add("--cases", type=number(0, MOST_CASES), metavar="N", help="add N random cases")
    add("--exhaustive", action="store_true", help="try every board, however slow the program")
    add("--tests", metavar="DIR", help="run your own instead: the .in files of a folder or .zip")
    add("--write-tests", metavar="DIR", help="write them as 1.in, 1.out, ... to a folder or .zip")
    add("--count", type=number(1, MOST_TESTS), metavar="N", help="write exactly N tests")
    add = parser.add_argument_group("judging a saved output").add_argument
    add("--input", metavar="FILE", help="what the program was given")
    add("--output", metavar="FILE", help="what it printed (- is standard input)")
    add = parser.add_argument
    add("--lenient", action="store_true", help="forgive any difference in white space")
    add("--lang", choices=LANGUAGES, default="en", help="the reports' language")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print the findings as one object")
    add("--csv", action="store_true", help="print a class's table for a spreadsheet")
    options.add_shared(parser, "--threads")


def run(args: Namespace) -> int:
    """0 if everything is right, 1 if anything is wrong."""
    judge = find_judge(args.judge)
    judge = judge._replace(spacing=squeezed) if args.lenient else judge
    use = _use(args)
    with inputs.planner_from(args, inputs.judge_puzzle(args, judge)) as planner:
        oracle = Oracle(judge, planner, planner.run(args.timeout), Wording(args.lang))
        if use == "--write-tests":
            return _write_tests(args, oracle)
        if use == "--output":
            return _report(args, oracle, _findings(args, oracle, _saved_output(args, oracle)))
        scratch = TemporaryDirectory(prefix="shortlex-", ignore_cleanup_errors=True)
        with _ending_like_ctrl_c(), scratch as folder:
            builder = Builder(_examiner(args, oracle), Path(folder), (args.flags or "").split())
            return (_mark_class if use == "--class" else _try)(args, builder)


def _use(args: Namespace) -> str:
    """Which one the arguments ask for."""
    if odd := [name for name in args.sources if not language_of(name)]:
        folder = "; --class DIR marks a folder" if os.path.isdir(odd[0]) else ""
        raise InputError(
            f"{quoted(odd[0], 200)} is no .c, .cpp, .java or .py file: any other program "
            f"comes after --, as in: shortlex check usaco -- ./msquare{folder}"
        )
    if len(args.sources) > 1:
        raise InputError("give one program: --class DIR marks all that a folder holds")
    saved = args.input is not None or args.output is not None
    given = {"a source": args.sources, "a command": args.command, "--output": saved}
    given |= {"--class": args.folder is not None, "--write-tests": args.write_tests is not None}
    asked = [use for use in given if given[use]]
    if len(asked) != 1:
        raise InputError(
            "give one of: SOURCE, -- COMMAND, --class DIR, --input FILE --output FILE, "
            "--write-tests DIR"
        )
    if saved and None in (args.input, args.output):
        raise InputError("--input and --output go together")
    if args.input == args.output == "-":
        raise InputError("only one of --input and --output can be standard input")
    if args.tests is not None:
        options.refuse_beside(args, "--tests", "exhaustive")
    options.refuse_beside(args, asked[0], *_REFUSED[asked[0]])
    return asked[0]


def _examiner(args: Namespace, oracle: Oracle) -> Examiner:
    judge = oracle.judge
    if args.files and judge.files is None:
        raise InputError(
            f"--files is for usaco and its like; {judge.name} uses the standard streams"
        )
    if args.files and judge.streams_only:
        note(args, oracle.say("note.no-files", judge=judge.name))
    memory = parse_size(args.memory_limit) if args.memory_limit else DEFAULT_BYTES
    return Examiner(oracle, args.time_limit, memory, args.files, args.folder is not None)


def _suite(args: Namespace, oracle: Oracle) -> Suite:
    seed, more = args.seed or 0, args.cases or 0
    if args.tests is None:
        return build_suite(oracle, seed, args.exhaustive or None, more)
    return Suite(archive.read_tests(oracle, Path(args.tests)) + random_tests(oracle, seed, more))


def _try(args: Namespace, builder: Builder) -> int:
    oracle, numbers = builder.examiner.oracle, count(1)

    def report(attempt: Attempt) -> None:
        if args.verbose or sys.stderr.isatty():
            total = len(suite.tests) + len(suite.large)
            note(args, attempt_line(oracle.say, next(numbers), total, attempt))

    try:
        program = _program(args, builder)
    except CompileError as error:
        return _report(args, oracle, unrun_findings(oracle, Verdict.COMPILE_ERROR, str(error)))
    suite = _suite(args, oracle)
    trial = builder.examiner.trial(program, suite, report)
    failed = [len(one.test.cases) for one in (*trial.attempts, *trial.reruns) if one.failed]
    if args.exhaustive and failed and min(failed) > 1 and not oracle.judge.many:
        raise InputError(
            "the program fails only where --exhaustive puts many boards in one input, "
            f"which {oracle.judge.name} never does: leave out --exhaustive"
        )
    return _report(args, oracle, _findings(args, oracle, trial))


def _program(args: Namespace, builder: Builder) -> Program:
    if args.sources:
        with naming(quoted(args.sources[0], 200)):
            return builder.build(Path(args.sources[0]))
    program = Program(anchored(args.command, keep=builder.examiner.files or ()))
    sources = [name for name in args.command[1:] if language_of(name) and os.path.isfile(name)]
    if len(sources) > 1 and program.is_slow_language:
        first, second = (quoted(name, 200) for name in sources[:2])
        note(args, builder.examiner.oracle.say("note.first-only", first=first, second=second))
    return program


def _findings(args: Namespace, oracle: Oracle, trial: Trial) -> dict[str, Any]:
    found = findings(oracle, trial)
    unended = any(a.run.output[-1:] not in "\n" for a in trial.attempts)
    if found["passed"] and unended and oracle.judge.spacing("\n"):
        note(args, oracle.say("note.unended"))
    return found


def _report(args: Namespace, oracle: Oracle, found: dict[str, Any]) -> int:
    print(json.dumps(found) if args.json else findings_text(oracle.say, found))
    return 0 if found["passed"] else 1


def _mark_class(args: Namespace, builder: Builder) -> int:
    oracle, say = builder.examiner.oracle, builder.examiner.oracle.say
    submissions = submissions_in(Path(args.folder))
    rows: list[classroom.Row] = []
    with closing(classroom.mark_class(builder, _suite(args, oracle), submissions)) as marked:
        for row in marked:
            rows.append(row)
            if args.verbose or sys.stderr.isatty():
                done = {"number": len(rows), "total": len(submissions), "name": safe(row["name"])}
                note(args, say("report.marked", **done, outcome=say(f"brief.{row['verdict']}")))
    rows.sort(key=lambda row: archive.natural_order(row["name"]))
    passed = all(row["passed"] for row in rows)
    if args.json:
        names = {"judge": oracle.judge.name, "puzzle": oracle.puzzle.name}
        loose = (file.name for files in submissions for file in files if "/" not in file.name)
        others = [name for name in loose if not (language_of(name) or archive.is_zip(Path(name)))]
        print(json.dumps({**names, "passed": passed, "submissions": rows, "ignored": others}))
    else:
        print((classroom.table_csv if args.csv else classroom.table_text)(say, rows))
    return 0 if passed else 1


@contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """The program has a session of its own, so it would outlive a signal that simply ended us."""
    endings = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")]
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [s for s in endings if may_handle and signal.getsignal(s) == signal.SIG_DFL]
    for ending in taken:
        signal.signal(ending, signal.default_int_handler)
    try:
        yield
    finally:
        for ending in taken:
            signal.signal(ending, signal.SIG_DFL)


def _saved_output(args: Namespace, oracle: Oracle) -> Trial:
    with naming(f"--input {quoted(args.input, 200)}"):
        cases = archive.cases_of(oracle, _text_of(args.input, oracle))
    with naming(f"--output {quoted(args.output, 200)}"):
        output = _text_of(args.output, oracle)
    return judge_output(oracle, cases, output if "\n" in output else output.replace("\r", "\n"))


def _text_of(path: str, oracle: Oracle) -> str:
    data = bytearray()
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
        while block := stream.read(2**16):
            data += block
            oracle.run.need(TEXT_COPIES * len(data), f"reading {quoted(path, 200)}")
    return decode_text(bytes(data))


def _write_tests(args: Namespace, oracle: Oracle) -> int:
    judge, say, place = oracle.judge, oracle.say, Path(args.write_tests)
    suite = build_suite(oracle, args.seed or 0, args.exhaustive, args.cases or 0)
    tests = suite.tests + [make() for make in suite.large]
    if args.count is not None:
        tests = archive.exactly(oracle, tests, args.count, args.seed or 0)
    for path, data in archive.claim(place, archive.files_of(oracle, tests)).items():
        write_file(path, data)
    if args.json:
        listing = [
            {"input": f"{n}.in", "output": f"{n}.out", "test": test.title, "cases": len(test.cases)}
            for n, test in enumerate(tests, 1)
        ]
        print(json.dumps({"judge": judge.name, "folder": str(place), "files": listing}))
    else:
        cases = say.count(sum(len(test.cases) for test in tests), "case")
        written = say.count(len(tests), "test")
        print(safe(say("report.wrote", tests=written, cases=cases, place=place)))
    if args.exhaustive and not judge.many:
        note(args, say("note.exhaustive", judge=judge.name))
    if judge.any_word or judge.any_shortest:
        note(args, say("note.any-word"))
    return 0
