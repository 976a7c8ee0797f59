"""The stream of lines that the parser reads, less those that a scanner has answered.

The parser pulls lines and queues questions. The reader flushes the queue before it writes a
scanner's answers, to keep the order, and before it waits for input, to keep a dialogue going.
"""

from __future__ import annotations

import gc
from collections.abc import Iterator

from shortlex._batch.forms import Forms, Span
from shortlex._batch.plain import LaneScanner
from shortlex._batch.queue import AnswerQueue, Asked
from shortlex._batch.source import Source
from shortlex._model.errors import InputError
from shortlex._model.hints import TYPE_CHECKING
from shortlex._model.limits import MAX_LINE_BYTES
from shortlex._model.puzzle import Puzzle
from shortlex._tables.lanes import LaneTable
from shortlex._tables.space import RANKED_CELLS

if TYPE_CHECKING:
    from shortlex._batch.compiled import CompiledScanner

    Scanner = LaneScanner | CompiledScanner

# How many questions repay the 0.6 s of loading Numba, at 0.2 µs each in lanes or 30 µs parsed.
COMPILED_BEATS_LANES = 3_000_000
COMPILED_BEATS_PARSER = 20_000
THREAD_BLOCK = 2**19
THREAD_BYTES = 8 * 2**20  # the blocks and answers that a thread has in hand
MOST_THREADS = 8  # more would wait for the one that reads and writes, and hold blocks in memory
QUEUED_CELLS = 2**16  # of the starts that wait: a short line may stand for a huge board
PIPE_PATIENCE = 0.002  # seconds that the threads wait for a writer before they drain
TASK = "Answering"

Line = tuple[int, bytes]  # numbered from 1, with its line end


class Reader:
    """One run over a source. Leaving it, by an error too, writes the answers that are due."""

    def __init__(self, source: Source, queue: AnswerQueue, shows_progress: bool = False) -> None:
        self.source, self.queue = source, queue
        self.scanner: Scanner | None = None
        self._run = queue.dispatcher.planner.run()
        self._number = self._consumed = 0
        self._total: int | None = None  # of the questions, as far as it can be told
        self._mixed = False  # whether the questions to come may be of other puzzles
        if shows_progress:
            queue.report = lambda: self._run.work(TASK, queue.answered, self._total, "questions")

    def __enter__(self) -> Reader:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None or isinstance(error, InputError):
            self.drain()
        self._run.done(TASK)

    def lines(self) -> Iterator[Line]:
        """Every line."""
        while block := self.source.take():
            yield from self._numbered(block)
            self._end_block()

    def unclean_lines(self, forms: Forms) -> Iterator[Line]:
        """The lines that no scanner answers."""
        for block, spans in self._blocks(forms):
            at = 0
            for span in spans:
                if not span.questions or forms.midway():
                    yield from self._numbered(block[at : span.end])
                else:
                    self.drain()
                    self.queue.write(span.text)
                    self.queue.answered += span.questions
                    self.queue.statuses |= span.statuses
                    self._number += span.lines
                    self._consumed += span.end - at
                at = span.end
            self._end_block()

    def _end_block(self) -> None:
        """Answer what waits, and leave nothing with the workers if the next line is not at hand."""
        self._flush()
        if self.queue.backlog and not self.source.peek(wait=False):
            self.queue.drain()

    def _numbered(self, text: bytes) -> Iterator[Line]:
        for line in text.splitlines(keepends=True):
            self._number += 1
            self._consumed += len(line)
            if len(line) > MAX_LINE_BYTES:
                raise InputError(f"line {self._number} is over 1 MB long, so it is no question")
            yield self._number, line
            if len(self.queue.waiting) * self.queue.dispatcher.puzzle.cells > QUEUED_CELLS:
                self._flush()

    def drain(self) -> None:
        """Write the answers to all the questions so far."""
        self._flush()
        self.queue.drain()

    def _flush(self) -> None:
        """Answer what waits. A stream of unknown length may go on for as long as it has gone."""
        queue, size = self.queue, self.source.size
        asked = queue.answered + sum(isinstance(entry, Asked) for entry in queue.backlog)
        total = max(asked, asked * size // self._consumed) if size and self._consumed else None
        self._total, to_come = total, asked if total is None else total - queue.answered
        queue.flush(len(queue.waiting) if self._mixed else to_come)

    def use(self, puzzle: Puzzle) -> None:
        """Go on with this puzzle. Only one at a time keeps its tables."""
        if puzzle is not self.queue.dispatcher.puzzle:
            self._mixed = True
            self._flush()
            self.queue.dispatcher = self.queue.dispatcher.for_puzzle(puzzle)
            gc.collect()

    def _blocks(self, forms: Forms) -> Iterator[tuple[bytes, list[Span]]]:
        """Each block with its spans, on the threads once the compiled scanner is in use."""
        while block := self.source.take():
            if not (self.scanner and self.scanner.threaded):
                self._choose_scanner(block, forms)
            if self.scanner and self.scanner.threaded:
                blocks = self._at_hand(block, forms, forms.midway())
                yield from self._run.map(lambda each: _spans(forms, self.scanner, *each), blocks)
            else:
                yield _spans(forms, self.scanner, block, forms.midway())

    def _at_hand(self, block: bytes, forms: Forms, midway: bool) -> Iterator[tuple[bytes, bool]]:
        """This block and those that need no waiting for, and whether each begins inside a pair."""
        from shortlex._batch.compiled import count_label

        while block:
            yield block, midway
            midway ^= forms.across and count_label(block, forms.labels[0]) % 2 == 1
            block = self.source.take(THREAD_BLOCK, wait=False, patience=PIPE_PATIENCE)

    def _choose_scanner(self, block: bytes, forms: Forms) -> None:
        """Move to a faster one once the questions to come are enough to pay for it."""
        run, dispatcher = self._run, self.queue.dispatcher
        size, sample = self.source.size, block[:4096]
        questions = sample.count(forms.labels[0]) / 2 if forms.across else sample.count(b"\n")
        to_come = self._consumed + len(block) if size is None else size - self._consumed
        expected = round(questions / len(sample) * to_come)
        fits_lanes = forms.single and len(forms.labels) <= RANKED_CELLS
        table = dispatcher.small_table(expected) if fits_lanes else None
        enough = COMPILED_BEATS_LANES if isinstance(table, LaneTable) else COMPILED_BEATS_PARSER
        if expected >= enough and (bulk := dispatcher.bulk(expected)):
            from shortlex._batch.compiled import CompiledScanner

            run.note("the input is large: reading it with compiled code")
            run.threads = min(run.threads, MOST_THREADS)
            while run.threads > 1 and not run.fits(run.threads * THREAD_BYTES, compiled=True):
                run.threads -= 1
            self.scanner = CompiledScanner(forms, bulk)
        elif isinstance(table, LaneTable):
            self.scanner = self.scanner or LaneScanner(forms, table)


def _spans(
    forms: Forms, scanner: Scanner | None, block: bytes, midway: bool
) -> tuple[bytes, list[Span]]:
    """A block as spans, with the clean ones answered. A line that ends a pair is the parser's."""
    at = forms.line_end(block, 0) if midway else 0
    spans, answered = [Span(at)], 0
    # Where spans are only a few lines long, the parser is faster.
    while scanner and at < len(block) and len(spans) <= 64 + answered // 3:
        form, end = forms.at(block, at)
        span = scanner.answer(block, at, form) if form else None
        spans.append(span if span and span.questions else Span(end))
        at, answered = spans[-1].end, answered + spans[-1].questions
    return block, [*spans, Span(len(block))]
