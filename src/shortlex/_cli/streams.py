"""What the commands that stream share: their input and output as bytes."""

from __future__ import annotations

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from shortlex._batch.queue import AnswerQueue, Write
from shortlex._batch.reader import Reader
from shortlex._batch.source import Source, decode_line
from shortlex._cli import inputs
from shortlex._cli.options import WIDER_GOALS, refuse_beside
from shortlex._cli.output import note, writing
from shortlex._model.errors import InputError, counted, quoted
from shortlex._model.hints import IO, TYPE_CHECKING, Any
from shortlex._model.puzzle import Puzzle
from shortlex._solver.dispatch import Dispatcher
from shortlex._views.text import safe

if TYPE_CHECKING:
    from shortlex._formats.kaggle import PuzzleInfo


def puzzle_info_from(args: Namespace) -> PuzzleInfo | None:
    """The table of puzzles that -p names, if it names one."""
    if not (args.puzzle or "").lower().endswith((".csv", ".csv.gz")):
        return None
    from shortlex._formats.kaggle import PuzzleInfo

    refuse_beside(args, "a table of puzzles", "metric", "moves", *WIDER_GOALS)
    return PuzzleInfo(args.puzzle)


@contextmanager
def reader_from(args: Namespace, puzzle: Puzzle, write: Write) -> Iterator[Reader]:
    """The input that the options name, to be answered within their limits."""
    # No kernel calls BLAS, and its idle threads would add 7% to a batch that loads NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ExitStack() as stack:
        file = sys.stdin.buffer if args.file == "-" else stack.enter_context(open(args.file, "rb"))
        source = Source(file, args.file)  # type: ignore[arg-type]
        planner, kept = stack.enter_context(inputs.planner_from(args, puzzle)), None
        if args.resume is not None:
            from shortlex._batch.kept import KeptAnswers

            kept = stack.enter_context(closing(KeptAnswers(args.resume, args.timeout)))
        queue = AnswerQueue(dispatcher := Dispatcher(planner, args.timeout), write, kept)
        # Rows that are kept, or that go to a cluster, must not be searched here in passing.
        dispatcher.overlaps &= kept is None and args.cluster is None
        if args.cluster is not None:
            from shortlex._batch.spread import SpreadQueue

            memory, room = planner.memory, planner.run().room()
            client = stack.enter_context(inputs.client_from(args, planner))
            if args.cluster == "local":  # these workers share the cap
                memory = room // len(client.nthreads())
            queue = stack.enter_context(SpreadQueue(dispatcher, write, kept, client, memory))
        on_screen = source.is_terminal or (write is write_out and sys.stdout.isatty())
        yield Reader(source, queue, shows_progress=not on_screen)
        if kept and kept.reused:
            note(args, f"{counted(kept.reused, 'answer')} came from {quoted(args.resume, 200)}")


@contextmanager
def writer_from(args: Namespace) -> Iterator[Write]:
    """Where a batch's answers go. The file of -o keeps its old text until there is new text."""
    if args.output == "-":
        _refuse_overwriting(args, sys.stdout, "standard output")
        yield write_out
        return
    with writing(args.output):
        file = open(args.output, "ab", buffering=0)  # noqa: SIM115
    has_old_text = os.fstat(file.fileno()).st_size > 0 and file.seekable()

    def write(data: bytes | memoryview) -> None:
        nonlocal has_old_text
        with writing(args.output):
            if has_old_text:
                file.truncate(0)
                has_old_text = False
            _write_all(file, data)

    with file:
        _refuse_overwriting(args, file, quoted(args.output, 200))
        yield write
        write(b"")  # an input with no question has an empty output


def _refuse_overwriting(args: Namespace, output: IO[Any], name: str) -> None:
    """Files are compared and not their names, so that a link or a redirection is noticed too."""
    read = [("the input", args.file), ("the puzzle", args.puzzle)]
    read += [("the file of --shorten", args.shorten), ("the file of --resume", args.resume)]
    for what, path in [*read, *(("the file of --or", other) for other in args.others)]:
        with suppress(OSError):  # there is no such file, or a stream is no file
            status = os.stat(sys.stdin.fileno() if path == "-" else path or "")
            if stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.fstat(output.fileno())):
                raise InputError(f"{name} is also {what}: write the answers to another file")


def write_out(data: bytes | memoryview) -> None:
    """Send bytes to standard output at once. A terminal gets them as text, with no escapes."""
    if sys.stdout.isatty():
        for line in bytes(data).splitlines():
            print("\t".join(map(safe, decode_line(line)[0].lstrip("\ufeff").split("\t"))))
    else:
        _write_all(sys.stdout.buffer, data)
    sys.stdout.flush()


def _write_all(stream: IO[bytes], data: bytes | memoryview) -> None:
    rest = memoryview(data)
    while rest:  # an unbuffered stream may take only a part
        rest = rest[stream.write(rest) or 0 :]
