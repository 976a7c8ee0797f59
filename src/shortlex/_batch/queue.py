"""Parsed questions wait here, to be answered together and written in order.

Together, they can share one look-up in a complete table. All the output stands in a *backlog*,
which is written from the front as far as the outcomes are known. So an answer that needs a search
of its own is written as soon as it is found, and it makes no difference in what order they come.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable

from shortlex._model.hints import TYPE_CHECKING
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query
from shortlex._solver.dispatch import Dispatcher, Outcome
from shortlex._solver.planner import Interrupted

if TYPE_CHECKING:
    from shortlex._batch.kept import KeptAnswers

Write = Callable[[bytes | memoryview], None]
Record = Callable[[Outcome], bytes]  # what to write for an outcome


class Asked:
    """A question in the backlog."""

    def __init__(self, puzzle: Puzzle, query: Query, record: Record) -> None:
        self.puzzle, self.query, self.record = puzzle, query, record
        self.outcome: Outcome | None = None


class AnswerQueue:
    """The output of one run. `statuses` gathers the outcomes that were no word."""

    def __init__(
        self, dispatcher: Dispatcher, write: Write, kept: KeptAnswers | None = None
    ) -> None:
        self.dispatcher, self.write, self._kept = dispatcher, write, kept
        self.report: Callable[[], None] = lambda: None  # shows the progress
        self.answered = 0
        self.statuses: set[int] = set()
        self.backlog: deque[Asked | bytes] = deque()  # bytes may stand between the answers
        self.waiting: list[Asked] = []  # for the next `flush`

    def ask(self, query: Query, record: Record) -> None:
        """Queue a question."""
        self.waiting.append(asked := Asked(self.dispatcher.puzzle, query, record))
        self.backlog.append(asked)

    def flush(self, expected: int) -> None:
        """Answer all that waits, and write it. `expected` questions are to come, with these."""
        waiting, self.waiting = self.waiting, []
        found = self.dispatcher.looked_up([asked.query for asked in waiting], expected)
        try:
            for done, (asked, outcome) in enumerate(zip(waiting, found, strict=True)):
                if outcome is None and self._kept:
                    outcome = self._kept.get(asked.puzzle, asked.query)
                asked.outcome = outcome
                if outcome is None:
                    self._write_front()
                    self._search(asked, expected - done)
                    self._write_front()
        finally:
            self._write_front()

    def drain(self) -> None:
        """Wait for the searches that go on elsewhere, and write their answers."""

    def write_each(self, outcomes: Iterable[Outcome], record: Record) -> None:
        """Write the many outcomes of one question as they come. The backlog must be empty."""
        for outcome in outcomes:
            self.write(self._recorded(outcome, record))
        self.answered += 1

    def _search(self, asked: Asked, expected: int) -> None:
        """After Ctrl-C the outcome is the best word so far, which is not kept."""
        try:
            asked.outcome = self.dispatcher.search(asked.query, expected)
        except Interrupted as stop:
            asked.outcome = stop.best
            raise
        if self._kept:
            self._kept.put(asked.puzzle, asked.query, asked.outcome)

    def _recorded(self, outcome: Outcome, record: Record) -> bytes:
        if isinstance(outcome, int):
            self.statuses.add(outcome)
        return record(outcome)

    def _write_front(self) -> None:
        """If the writing fails, the rest is dropped: no row may stand in the place of another."""
        backlog, self.backlog, texts = self.backlog, deque(), []
        try:
            while backlog:
                if isinstance(front := backlog[0], Asked):
                    if front.outcome is None:
                        break
                    front = self._recorded(front.outcome, front.record)
                    self.answered += 1
                texts.append(front)
                backlog.popleft()
        finally:
            if text := b"".join(texts):
                self.write(text)
        self.backlog = backlog
        self.report()
