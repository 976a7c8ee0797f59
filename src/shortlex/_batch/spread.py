"""A queue whose searches run on Dask workers, a question to a task. Tables still serve here.

Dask redoes the task of a lost worker, which is harmless: the word depends on the question alone.
"""

from __future__ import annotations

import os
import pickle
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import dropwhile
from operator import call
from threading import get_ident
from time import monotonic, sleep
from typing import Any, NamedTuple

from shortlex._batch.kept import KeptAnswers, packed, unpacked
from shortlex._batch.queue import AnswerQueue, Asked, Write
from shortlex._model.errors import LimitError
from shortlex._model.query import Query
from shortlex._runtime.cluster import await_workers, check_version, cluster_errors, version
from shortlex._solver.dispatch import Dispatcher
from shortlex._solver.planner import Interrupted, Planner
from shortlex._tables.outcomes import UNKNOWN

MOST_BACKLOG = 2_000  # pieces of output behind a slow question, at which no more input is read
_TASKS_PER_THREAD = 2
_POLL_SECONDS = 0.005
_LAST_WORDS_SECONDS = 3.0  # that the workers have after Ctrl-C, to hand in their best
_HINT = "with --resume, the same batch goes on from here"


class _BatchSetup(NamedTuple):
    """What a worker needs beside the question. `token` is new for each batch."""

    token: str
    version: str
    memory: int | None
    timeout: float | None
    puzzle: bytes = b""


class _Searched(NamedTuple):
    """A task's result."""

    outcome: str  # packed
    finished: bool = True  # or else the batch was abandoned
    stop: str | None = None  # why a question was left unknown


class SpreadQueue(AnswerQueue):
    """`memory` is each worker's cap. Leaving it stops the searches that still run."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        write: Write,
        kept: KeptAnswers | None,
        client: Any,
        memory: int | None,
    ) -> None:
        super().__init__(dispatcher, write, kept)
        self._client, self._pickled = client, lru_cache(1)(pickle.dumps)
        self._setup = _BatchSetup(os.urandom(8).hex(), version(), memory, dispatcher.timeout)
        self._running: dict[Asked, Any] = {}  # each with its future
        with cluster_errors(client, _HINT):
            await_workers(client, dispatcher.planner.run())

    def __enter__(self) -> SpreadQueue:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with suppress(LimitError), cluster_errors(self._client, _HINT):
            if self._client.status == "running":
                self._client.run(_abandon, self._setup.token, on_error="ignore")
            deadline = monotonic() + _LAST_WORDS_SECONDS
            while isinstance(error, KeyboardInterrupt) and self._running and monotonic() < deadline:
                sleep(_POLL_SECONDS)
                self._collect()
        if isinstance(error, KeyboardInterrupt | LimitError):
            self._write_what_is_known()

    def flush(self, expected: int) -> None:
        """Return while the last searches still run, unless too much output waits for them."""
        super().flush(expected)
        self._wait(lambda: len(self.backlog) < MOST_BACKLOG)

    def drain(self) -> None:
        """Wait for the workers, and write their answers."""
        self._wait(lambda: False)

    def _search(self, asked: Asked, expected: int) -> None:
        """Hand it to the workers, and return once there is room for another."""
        setup = self._setup._replace(puzzle=self._pickled(asked.puzzle))
        # Not as arguments, which Dask would search for its own keys.
        task = partial(_search, setup, asked.query, expected)
        with cluster_errors(self._client, _HINT), warnings.catch_warnings(action="ignore"):
            most = _TASKS_PER_THREAD * max(1, sum(self._client.nthreads().values()))
            self._running[asked] = self._client.submit(call, task, pure=False)
        self._wait(lambda: len(self._running) < most)

    def _wait(self, ready: Callable[[], bool]) -> None:
        """Write the answers as they come, until all have come or `ready` says so."""
        while self._running:
            self._collect()
            self._write_front()
            if ready():
                return
            sleep(_POLL_SECONDS)

    def _collect(self) -> None:
        """Take in the replies that have come."""
        for asked, future in list(self._running.items()):
            if future.done():
                with cluster_errors(self._client, _HINT):
                    outcome, finished, stop = future.result()
                asked.outcome = unpacked(asked.puzzle, asked.query, outcome)
                if self._kept and finished:
                    self._kept.put(asked.puzzle, asked.query, asked.outcome)
                if stop and not self.dispatcher.first_stop:
                    self.dispatcher.first_stop = LimitError(stop)
                del self._running[asked]

    def _write_what_is_known(self) -> None:
        """Up to the last answer, with `unknown` in the gaps before it."""
        questions = (entry for entry in reversed(self.backlog) if isinstance(entry, Asked))
        for asked in dropwhile(lambda last: last.outcome in (None, UNKNOWN), questions):
            asked.outcome = asked.outcome or UNKNOWN
        self._write_front()


# In a worker: each thread's latest puzzle with its tables, and the batches that have ended.
_dispatchers: dict[int, tuple[_BatchSetup, Dispatcher]] = {}
_abandoned: set[str] = set()


def _abandon(token: str) -> None:
    _abandoned.add(token)
    for thread, (setup, _) in list(_dispatchers.items()):
        if setup.token == token:
            _dispatchers.pop(thread, None)


def _search(setup: _BatchSetup, query: Query, expected: int) -> _Searched:
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check(_: object = None) -> None:
        if task.state == "cancelled":  # the batch was killed, and so could not say so itself
            _abandon(setup.token)
        if setup.token in _abandoned:
            raise KeyboardInterrupt

    check_version("a worker", version(), setup.version)
    try:
        check()
        if (latest := _dispatchers.get(get_ident())) is None or latest[0] != setup:
            planner = Planner(pickle.loads(setup.puzzle), 1, setup.memory, check)
            latest = _dispatchers[get_ident()] = setup, Dispatcher(planner, setup.timeout)
        outcome, stop = latest[1].search(query, expected), latest[1].first_stop
    except KeyboardInterrupt as error:
        return _Searched(packed(error.best if isinstance(error, Interrupted) else UNKNOWN), False)
    return _Searched(packed(outcome), True, str(stop) if stop else None)
