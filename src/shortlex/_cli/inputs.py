"""What the shared options stand for: the puzzle, the question and the planner."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from shortlex._cli.output import is_screen, note
from shortlex._load import load
from shortlex._model.errors import InputError, quoted
from shortlex._model.hints import TYPE_CHECKING, Any
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms, free_words

if TYPE_CHECKING:
    from shortlex._formats.positions import Position
    from shortlex._judges.definitions import Judge
    from shortlex._solver.planner import Planner


def puzzle_from(args: Namespace) -> Puzzle:
    """The puzzle that the options name. A target pattern may give it another solved board."""
    source = "magic" if args.puzzle is None else args.puzzle
    with args.loading():
        puzzle = load(source, metric=args.metric, moves=args.moves)
    if puzzle.blocks and (start := getattr(args, "start", None)):
        puzzle = _level(puzzle, start)
    path = " ".join(getattr(args, "target", ()))
    if not (path.lower().endswith(".json") and os.path.isfile(path)):
        return puzzle
    from shortlex._formats.positions import merged_goal

    merged = merged_goal(puzzle, path)
    if merged is None:
        return puzzle
    fact = f"{quoted(path, 200)} gives distinct pieces one number, so it is the solved board"
    if args.start is None and args.scramble is None:
        raise InputError(f"{fact}: give --scramble, or --from with a pattern of the same pieces")
    note(args, fact)
    return merged


def _level(puzzle: Puzzle, text: str) -> Puzzle:
    """The sliding blocks of the level that is typed, or that a file of this name holds."""
    from shortlex._runtime.reading import naming, read_text

    with naming(text if os.path.isfile(text) else "--from"):
        return puzzle.for_start(read_text(text) if os.path.isfile(text) else text)


def judge_puzzle(args: Namespace, judge: Judge) -> Puzzle:
    """The judge's puzzle, unless the options name another."""
    if args.puzzle is not None:
        return puzzle_from(args)
    with args.loading():
        return Puzzle.of(judge.puzzle.definition, args.metric, args.moves)


def rankable_from(args: Namespace) -> Puzzle:
    """The puzzle, if its boards are permutations of its labels."""
    puzzle = puzzle_from(args)
    if not (puzzle.pieces.plain and puzzle.pieces.distinct):
        raise InputError(
            f"the boards of {quoted(puzzle.name)} have no rank: "
            "that takes one row of distinct labels, without twists"
        )
    return puzzle


def question_from(args: Namespace) -> tuple[Puzzle, Query]:
    """What the options ask. A scramble file's settings serve where they are silent."""
    puzzle = puzzle_from(args)
    start, target, entries = puzzle.pieces.solved, None, []
    if args.scramble is not None:
        start = puzzle.scrambled(_noted(args, puzzle, args.scramble))
    elif args.start is not None:
        start, entry = board_from(puzzle, args.start, "--from")
        target = entry.target if entry else None
        entries.append(entry)
    if args.target:
        target, entry = board_from(puzzle, " ".join(args.target), "the target", target=True)
        entries.append(entry)
    terms, metric = terms_from(args, puzzle), args.metric
    for entry in filter(None, entries):
        from shortlex._formats.positions import drawn_note, played

        if entry.drawn:
            note(args, drawn_note(puzzle, entry))
        terms, metric = entry.settings.applied(terms), metric or entry.settings.metric
        puzzle = played(puzzle, metric, entry.settings.left_out)
    return puzzle, Query(start, target, terms)


def step_from(args: Namespace, puzzle: Puzzle) -> Terms:
    """What --mask and --into ask. If one is repeated, all its values count."""
    mask, into = getattr(args, "mask", None), getattr(args, "into", None)
    if not (mask or into):
        return Terms()
    from shortlex._model.masks import step_terms

    return step_terms(puzzle, mask and ";".join(mask), into and " ".join(into))


def terms_from(args: Namespace, puzzle: Puzzle) -> Terms:
    """What the options ask of a word, beside its ends."""
    terms = step_from(args, puzzle)
    terms = terms._replace(max_length=args.max_length, slack=getattr(args, "slack", None))
    if "others" in args:
        others = tuple(board_from(puzzle, text, "--or", target=True)[0] for text in args.others)
        terms = terms._replace(
            alternatives=others, wrong=args.wrong, any_rotation=args.any_rotation
        )
        terms = terms._replace(free=free_words(puzzle, args.free))
    if getattr(args, "quick", False) or getattr(args, "effort", None):
        terms = terms._replace(quick=True, effort=args.effort)
    return terms


def word_from(args: Namespace, puzzle: Puzzle) -> str:
    """The typed word. `-` is standard input, unless a move has that name."""
    text = " ".join(args.word)
    if text == "-" and text not in puzzle.vocabulary:
        from shortlex._runtime.reading import decode_text

        text = decode_text(sys.stdin.buffer.read())
    return _noted(args, puzzle, text)


def _noted(args: Namespace, puzzle: Puzzle, word: str) -> str:
    if remark := puzzle.note_on(word):
        note(args, remark)
    return word


def board_from(
    puzzle: Puzzle, text: str, role: str, *, target: bool = False
) -> tuple[Board, Position | None]:
    """The board that is typed, or that a file of this name holds, with its entry in that file.

    A board wins over a file of the same name.
    """
    try:
        return puzzle.read(text, target=target), None
    except InputError as error:
        if not os.path.exists(text) or os.path.isdir(text):
            ending = os.path.splitext(text)[1][1:]
            if ending.isalpha() and len(ending) > 1 and " " not in text:
                raise InputError(f"{role}: there is no file {quoted(text, 200)}") from None
            raise InputError(f"{role}: {error}") from None
    return _board_in_file(puzzle, text, target)


def _board_in_file(puzzle: Puzzle, path: str, target: bool) -> tuple[Board, Position | None]:
    """The one board of a scramble or pattern file, or of a file that holds it as typed."""
    from shortlex._formats.positions import read_positions
    from shortlex._runtime.reading import naming, read_file, read_text

    with naming(path):
        data = read_file(path)
    positions = read_positions(puzzle, path, data)
    if positions is None:
        with naming(path):
            return puzzle.read(read_text(path, data), target=target), None
    if len(positions) != 1:
        hint = "; 'shortlex batch' solves them all" if positions else ""
        raise InputError(f"{quoted(path, 200)} holds {len(positions):,} positions, not one{hint}")
    (position,) = positions
    return position.pattern if target else position.board, position


@contextmanager
def planner_from(args: Namespace, puzzle: Puzzle) -> Iterator[Planner]:
    """A planner with the options' limits, whose progress shows on standard error."""
    from shortlex._cli.progress import Reporter
    from shortlex._runtime.memory import parse_size
    from shortlex._runtime.run import compiler
    from shortlex._solver.planner import Planner

    bars, advice = not args.quiet and is_screen(sys.stderr), not args.quiet and "quick" in args
    reporter = Reporter(bars, args.verbose, advice)
    threads, memory = getattr(args, "threads", None), getattr(args, "memory", None)
    if args.verbose or is_screen(sys.stderr) or getattr(args, "timeout", None):
        compiler.announce = lambda: note(args, "compiling for this machine, which happens once")
    try:
        yield Planner(puzzle, threads, None if memory is None else parse_size(memory), reporter)
    finally:
        compiler.announce = None
        reporter.close()


def client_from(args: Namespace, planner: Planner) -> AbstractContextManager[Any]:
    """A client of the cluster that --cluster names, or else None."""
    if args.cluster is None:
        return nullcontext()
    from shortlex._runtime.cluster import connected

    return connected(args.cluster, planner.run())
