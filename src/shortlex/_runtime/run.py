"""What one piece of work may use (threads, memory, time), and where it reports."""

from __future__ import annotations

import os
from _thread import LockType
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from math import inf
from time import monotonic, sleep

from shortlex._model.errors import LimitError
from shortlex._model.hints import ClassVar, Literal, NamedTuple, TypeVar
from shortlex._runtime import memory as ram

T = TypeVar("T")
R = TypeVar("R")


ADVICE = "advice"  # the detail of a note that is worth showing unasked

abandoned: set[str] = set()  # the pools whose work is no longer wanted, by their threads' prefix


def stop_if_abandoned() -> None:
    """Ctrl-C does not reach a worker thread, so a long task there calls this now and then."""
    from threading import current_thread

    if current_thread().name.partition("_")[0] in abandoned:
        raise KeyboardInterrupt  # Numba would take an `Exception` for a fault in a kernel


class Progress(NamedTuple):
    """A report to the `progress` callback. Raising from the callback cancels the work."""

    kind: Literal["note", "work", "done"]  # a decision; a task under way; that task's end
    text: str  # the note, or the task's name
    done: int = 0
    total: int | None = None  # None where it is not known
    unit: str = ""  # what `done` counts: "boards", "nodes"
    detail: str = ""  # where the task stands: "distance 17"


def usable_cores() -> int:
    """The cores that this process may run on, within any container's quota."""
    from shortlex._runtime.container import core_quotas

    affinity = getattr(os, "sched_getaffinity", None)
    return min([len(affinity(0)) if affinity else os.cpu_count() or 1, *core_quotas()])


class _Compiler:
    """Compiling is a cost of installing, not of one question, so the clock stands meanwhile."""

    def __init__(self) -> None:
        self.since: float | None = None  # while it is at work
        self.seconds = 0.0
        self.announce: Callable[[], None] | None = None  # called once, from any thread

    def start(self) -> None:
        self.since = monotonic()
        announce, self.announce = self.announce, None
        if announce:
            announce()

    def stop(self) -> None:
        if self.since is not None:
            self.seconds, self.since = self.seconds + monotonic() - self.since, None

    def clock(self) -> float:
        since = self.since
        return (monotonic() if since is None else since) - self.seconds


compiler = _Compiler()


class Run:
    """The limits of one call. Engines report and check from the calling thread."""

    command: ClassVar[Run | None] = None  # a whole command's limits, within which all runs lie

    def __init__(
        self,
        threads: int | None = None,
        memory: int | None = None,
        timeout: float | None = None,
        progress: Callable[[Progress], None] | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        if threads:
            self.threads = threads
        self.memory = memory  # a cap on the whole process, in bytes; None is the default share
        self.timeout = timeout
        self.progress = progress
        self.clock = clock or compiler.clock  # in seconds; all timing goes by it
        self._deadline = None if timeout is None else self.clock() + timeout
        self.spare = 0.0  # seconds of the other questions of a batch, which `preparing` may use
        self.status: Progress | None = None  # reported at every check, until its task is done
        self.stopped = False  # whether its limit has been raised as an error
        self.turn: LockType | None = None  # held by it, where runs on several threads share engines

    @cached_property
    def threads(self) -> int:
        """How many threads the work may use."""
        return usable_cores()

    def note(self, text: str, detail: str = "") -> None:
        """Tell what was decided, and why."""
        if self.progress:
            self.progress(Progress("note", text, detail=detail))

    def work(self, task: str, done: int, total: int | None, unit: str, detail: str = "") -> None:
        """Tell how far a task has come, and stop if time is up."""
        if self.progress:
            self.progress(Progress("work", task, done, total, unit, detail))
        self.check()

    def done(self, task: str) -> None:
        """Tell that a task has ended."""
        if self.status and self.status.text == task:
            self.status = None
        if self.progress:
            self.progress(Progress("done", task))

    @contextmanager
    def task(self, task: str) -> Iterator[None]:
        """Tell that the task has ended, however it ends."""
        try:
            yield
        finally:
            self.done(task)

    @contextmanager
    def preparing(self) -> Iterator[None]:
        """Do work that later questions share, such as building a table, in their time.

        With 1 s of its own and 99 s to `spare`, a question that prepares for 10 s still has its
        whole second afterwards, and 89 s are left to spare.
        """
        if self._deadline is None or not self.spare:
            yield
            return
        began, lent, self.spare = self.clock(), self.spare, 0.0
        self._deadline += lent
        try:
            yield
        finally:
            self.spare = max(0.0, lent - (self.clock() - began))
            self._deadline -= self.spare

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Do work that changes nothing shared: on one thread, while other runs have their turns."""
        if self.turn is None:
            yield
            return
        threads, self.threads = self.threads, 1
        self.turn.release()
        try:
            yield
        finally:
            self.turn.acquire()
            self.threads = threads

    def wait(self, task: str, ready: Callable[[], T | None]) -> T:
        """What `ready()` gives once that is true. It stops if time is up."""
        if not (result := ready()):
            with self.task(task):
                while not (result := ready()):
                    self.work(task, 0, None, "")
                    sleep(0.02)
        return result

    def check(self) -> None:
        """Stop if time is up."""
        if self.status and self.progress:
            self.progress(self.status)
        for run in (Run.command, self):
            if run and run.is_late():
                raise run.out_of_time()

    def time_left(self) -> float:
        """The seconds until its time, or the command's, is up."""
        runs = filter(None, (Run.command, self))
        return min(
            (run._deadline - run.clock() for run in runs if run._deadline is not None), default=inf
        )

    def may_go_on(self) -> bool:
        """Whether a `LimitError` refused only one piece of work, and did not end the whole run."""
        return self.time_left() > 0 and not (Run.command and Run.command.stopped)

    def resume(self) -> None:
        """Go on after a stop for memory, if the work that was dropped has left room again."""
        if Run.command and self.time_left() > 0 and Run.command.room():
            Run.command.stopped = False

    def is_late(self) -> bool:
        """Whether its own time is up."""
        return self._deadline is not None and self.clock() > self._deadline

    def out_of_time(self) -> LimitError:
        """The error with which to stop then."""
        self.stopped = True
        return LimitError(f"stopped at the time limit of {self.timeout:g} s")

    def room(self) -> int:
        """How many more bytes the process may take now."""
        return max(0, ram.cap(self.memory) - ram.in_use())

    def fits(self, size: int, compiled: bool = False) -> bool:
        """Whether `size` more bytes fit; with `compiled`, beside the code that is yet to load."""
        return size + compiled * ram.compiler_bytes() <= self.room()

    def threads_that_fit(self, size: Callable[[int], int], what: str) -> int:
        """The most threads for which compiled work of `size(threads)` bytes fits; at least one."""
        self.need(size(1), what, compiled=True)
        threads = self.threads
        while threads > 1 and not self.fits(size(threads), compiled=True):
            threads -= 1
        return threads

    def need(self, size: int, what: str, hint: str = "", compiled: bool = False) -> None:
        """Refuse `what` unless it fits."""
        if not self.fits(size, compiled):
            whole = size + compiled * ram.compiler_bytes() + ram.in_use()
            raise LimitError(
                f"{what} needs {ram.size_text(whole)} of memory, "
                f"and the limit is {ram.size_text(ram.cap(self.memory))}{hint}"
            )

    def map(
        self, task: Callable[[T], R], items: Iterable[T], ahead: int = 2
    ) -> Generator[R, None, None]:
        """`task` of each item, in order, on the threads.

        So many for each thread are queued `ahead`. If each takes under 0.2 s, Ctrl-C is prompt.
        """
        if self.threads == 1:
            yield from map(task, items)
            return
        from collections import deque
        from concurrent.futures import Future, ThreadPoolExecutor

        queued: deque[Future[R]] = deque()
        name = f"shortlex-{id(queued)}"
        pool = ThreadPoolExecutor(self.threads, name)
        try:
            for item in items:
                queued.append(pool.submit(task, item))
                if len(queued) > ahead * self.threads:
                    yield queued.popleft().result()
            while queued:
                yield queued.popleft().result()
        finally:
            abandoned.add(name)
            pool.shutdown(cancel_futures=True)
            abandoned.remove(name)
