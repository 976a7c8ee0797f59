"""The entry point: it picks the command, and turns every way of ending into an exit status.

Only the chosen command's module is imported and only its parser is built, since most of a small
question's time goes into starting up.
"""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib import import_module

from shortlex import __version__
from shortlex._cli.options import CommandParser
from shortlex._cli.output import NO_ROOM, tell
from shortlex._model.errors import InputError, LimitError, NoAnswerError, quoted, suggestion

COMMANDS = {  # each with what it takes beside its options, and what it does
    "solve": ("[TARGET ...]", "print the shortest word from one board to another"),
    "shorten": ("WORD ...", "print a shorter word that does what a given one does"),
    "batch": ("[FILE]", "answer many questions, one a line"),
    "apply": ("[WORD ...]", "print the board that a word makes"),
    "rank": ("BOARD ...", "print a board's Cantor rank"),
    "unrank": ("NUMBER", "print the board that has a Cantor rank"),
    "judge": ("JUDGE [FILE]", "answer in an online judge's exact format"),
    "info": ("", "describe a puzzle, or list the built-in ones"),
    "random": ("", "print uniformly random boards"),
    "convert": ("", "write a puzzle in another file format"),
    "census": ("", "count the boards at each distance, and find God's number"),
    "check": ("JUDGE SOURCE", "test your own program for a judge, and explain its mistakes"),
    "page": ("[TARGET ...]", "write an interactive web page, or serve it"),
    "cache": ("build|list|clear|path", "build, list or clear the stored tables"),
}
NO_ANSWER, BAD_INPUT, STOPPED, BUG, INTERRUPTED = 1, 2, 3, 70, 130
_LIMIT_EACH_QUESTION = ("batch", "judge", "check")  # in the others, the limits bind the whole
# New objects between searches for garbage. Against Python's usual 700, this saves 4% of a small
# question's time, and 12% of a batch that loads Numba.
_YOUNG_OBJECTS = 40_000
_AMPLE_MEMORY = 2**30  # under a lower limit the compiler's garbage must not pile up; an estimate
MAX_DIGITS = 10**6  # of a rank or a count; 1,600! is already past Python's own limit


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    _prepare_streams()
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(MAX_DIGITS)
    if argv is None:
        sys.unraisablehook = _repeat_lost_interrupt
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv), own_process=argv is None)
        finally:
            sys.set_int_max_str_digits(digits)
            if argv is None:  # the process is ending: a last search for garbage would add 10%
                gc.freeze()
            sys.stdout.flush()
    except SystemExit as stop:  # argparse, after --help
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _fail(INTERRUPTED, "interrupted")
    except NoAnswerError as error:
        return _fail(NO_ANSWER, str(error))
    except InputError as error:
        return _fail(BAD_INPUT, str(error))
    except LimitError as error:
        return _fail(STOPPED, str(error))
    except MemoryError:
        return _fail(STOPPED, "out of memory; a lower --memory makes the solver plan for less")
    except OSError as error:
        return _system_failure(error)
    except Exception:  # Python's own status would be 1, which here means a proof
        sys.excepthook(*sys.exc_info())
        return _fail(BUG, "this is a bug in shortlex, not a fault in the input")


def _repeat_lost_interrupt(lost: sys.UnraisableHookArgs) -> None:
    """Python drops a Ctrl-C that lands in a callback from C, and compiling is full of those."""
    if lost.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(lost)
        return
    from _thread import interrupt_main
    from threading import Timer

    again = Timer(0.02, interrupt_main)
    again.daemon = True
    again.start()


def _run(argv: list[str], own_process: bool) -> int:
    if not argv:
        print(_overview(), file=sys.stderr)
        return BAD_INPUT
    name, *rest = argv
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        print(_overview())
        return 0
    if name == "--version":
        print(f"shortlex {__version__}")
        return 0
    if name not in COMMANDS:
        raise InputError(_unknown_command(name))
    program: list[str] = []
    if name == "check" and "--" in rest:
        rest, program = rest[: rest.index("--")], rest[rest.index("--") + 1 :]
    usual_pace = gc.get_threshold()
    if own_process:
        gc.set_threshold(_YOUNG_OBJECTS)
    command = import_module(f"shortlex._cli.commands.{name}")
    parser = CommandParser(name, *COMMANDS[name])
    command.configure(parser)
    args = parser.parse(rest)
    args.command, args.loading = program, nullcontext
    if args.timeout is None and args.memory is None:
        return int(command.run(args))
    from shortlex._runtime.memory import parse_size
    from shortlex._runtime.watchdog import limited

    if args.memory is not None and parse_size(args.memory) < _AMPLE_MEMORY:
        gc.set_threshold(*usual_pace)
    if name in _LIMIT_EACH_QUESTION or getattr(args, "serve", False):
        args.loading = lambda: limited(args.memory, None, own_process)
        return int(command.run(args))
    with limited(args.memory, args.timeout, own_process):
        return int(command.run(args))


def _overview() -> str:
    commands = "\n".join(f"  {name:<9}{summary}" for name, (_, summary) in COMMANDS.items())
    return (
        "usage: shortlex COMMAND [options]\n\n"
        "Optimal answers to permutation puzzles: the shortest word, and the first among equals.\n\n"
        f"commands:\n{commands}\n\n"
        "examples:\n"
        "  shortlex solve 26845731\n"
        '  shortlex solve -p cube2 --scramble "R U2 F"\n\n'
        "shortlex COMMAND --help lists a command's options; shortlex --version prints the version."
    )


def _unknown_command(name: str) -> str:
    if name.startswith("-"):
        return f"the command comes before {quoted(name)}, as in: shortlex solve -p magic:5 ..."
    hint = suggestion(name, COMMANDS) or f"; the commands are {', '.join(COMMANDS)}"
    return f"unknown command {quoted(name)}{hint}"


def _prepare_streams() -> None:
    """Files and pipes get the same bytes on every system, and no character is an error."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by whoever started us
            mode = "r" if name == "stdin" else "w"
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        if not sys.stdout.isatty() and not os.environ.get("PYTHONIOENCODING"):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        sys.stdout.reconfigure(errors="backslashreplace")


def _system_failure(error: OSError) -> int:
    try:
        sys.stdout.flush()
    except OSError:  # or the interpreter would fail on the same bytes as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EINVAL:  # a closed pipe, on Windows
            return 0
    if isinstance(error, BrokenPipeError):
        return 0
    where = "" if error.filename is None else f"{quoted(error.filename, 200)}: "
    full = error.errno in NO_ROOM
    return _fail(STOPPED if full else BAD_INPUT, where + (error.strerror or str(error)))


def _fail(status: int, message: str) -> int:
    with suppress(OSError):
        tell(f"shortlex: {message}")
    return status
