"""`shortlex random`: boards drawn from those that the solved board leads to, or from one layer."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice, repeat
from random import Random

from shortlex._cli import inputs, options
from shortlex._cli.output import as_json
from shortlex._model.board_text import board_text, public_board
from shortlex._model.pieces import Board
from shortlex._solver.exercises import boards_at, scramble_for


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", type=options.whole_number(), default=1, metavar="N", help="default: 1")
    add("--distance", type=options.whole_number(), metavar="N", help="exactly N moves from solved")
    add("--seed", type=options.whole_number(most=2**128), metavar="N", help="repeat a draw")
    add("--scramble", action="store_true", help="print a word that leads to the board instead")
    add("--json", action="store_true", help="print each board as JSON")


def run(args: Namespace) -> int:
    puzzle, rng = inputs.puzzle_from(args), Random(args.seed)
    is_slow = args.scramble or args.distance is not None  # each line may take a long search
    with inputs.planner_from(args, puzzle) as planner:
        limits = planner.run(args.timeout)
        if args.distance is None:
            boards: Iterator[Board] = map(planner.space.reach.random_board, repeat(rng))
        else:
            boards = boards_at(planner, args.distance, rng, limits)
        for board in islice(boards, args.count):
            if args.scramble:
                word = scramble_for(planner, board, args.distance is not None, limits)
                facts = {"scramble": str(word), "length": len(word), "board": word.reached}
                text = as_json(facts) if args.json else str(word)
            elif args.json:
                text = as_json(public_board(puzzle.pieces, board))
            else:
                text = board_text(puzzle.pieces, board)
            print(text, flush=is_slow)
    return 0
