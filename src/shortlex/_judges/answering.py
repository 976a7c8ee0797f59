"""Answering a judge's input as it streams in."""

from __future__ import annotations

from functools import partial

from shortlex._batch.forms import Forms, has_forms
from shortlex._batch.questions import Pair, visible
from shortlex._batch.reader import Reader
from shortlex._batch.records import encoded
from shortlex._batch.source import decode_line
from shortlex._judges.definitions import Case, Judge
from shortlex._judges.tokens import Tokens
from shortlex._model.board_text import runs_together
from shortlex._model.query import Query, Terms
from shortlex._solver.dispatch import Outcome
from shortlex._tables.outcomes import UNKNOWN


def answer_judge(judge: Judge, reader: Reader) -> None:
    """Write the judge's output. Bad input raises, once the cases before it are written."""
    dispatcher, puzzle = reader.queue.dispatcher, judge.puzzle
    taken = 0  # tokens up to the end of the last case

    def parse(text: str) -> Pair | None:
        return next(((case.start, case.target) for case in judge.cases_in(text)), None)

    def record(number: int, case: Case, outcome: Outcome) -> bytes:
        if outcome == UNKNOWN and dispatcher.first_stop:
            raise dispatcher.first_stop  # no format has a way to say so
        word = None if isinstance(outcome, int) else outcome.word
        return encoded(judge.output(number, case, word))

    with reader:
        lines = reader.lines()
        if judge.bare_pairs and has_forms(puzzle) and runs_together(puzzle.pieces):
            lines = reader.unclean_lines(Forms(puzzle, parse, midway=lambda: tokens.taken != taken))
        tokens: Tokens = Tokens((number, visible(decode_line(line)[0])) for number, line in lines)
        for number, case in enumerate(judge.read(tokens), 1):
            query = Query(case.start, case.target if judge.has_target else None, Terms(case.limit))
            reader.queue.ask(query, partial(record, number, case))
            taken = tokens.taken
        reader.source.stop_waiting()  # a person or a program may be waiting for us to end
        tokens.end("the last case")
