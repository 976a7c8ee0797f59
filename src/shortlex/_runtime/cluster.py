"""Dask: a client of a scheduler or of workers started here, and the checks that any use needs."""

from __future__ import annotations

import logging
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from multiprocessing import active_children
from multiprocessing.process import BaseProcess
from typing import Any

from shortlex._model.errors import InputError, LimitError, counted, quoted
from shortlex._runtime.run import Run

WORKER_BYTES = 300 * 2**20  # one process: Dask, Numba and the buffers of a usual task

_CONNECT_SECONDS = 10
_START_SECONDS = 120
_POLL_SECONDS = 0.02
_SETTINGS = {"distributed.worker.profile.enabled": False}
_IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"


@contextmanager
def connected(address: str, run: Run) -> Iterator[Any]:
    """A client of the scheduler at `address`, or of new workers on this machine for `local`."""
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise InputError(
            "a cluster needs Dask: run 'pip install distributed', "
            "or install shortlex with its 'cluster' extra"
        ) from None
    if not address.strip():
        raise InputError("the cluster's address is empty")
    with dask.config.set(_SETTINGS), ExitStack() as stack:
        # Dask logs tracebacks for a lost connection, which we report in our own words.
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable()
        scheduler = address
        if address == "local":
            scheduler = stack.enter_context(_local_cluster(run))
        try:
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:  # the last, for TLS that is not set up
            raise InputError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
        yield stack.enter_context(client)


def await_workers(client: Any, run: Run) -> None:
    """Return once there is a worker, and refuse any that has another shortlex or none."""

    def inspect() -> str | None:
        """Sent as code and free of this module's names, so that any worker can answer."""
        from importlib import import_module, util

        return import_module("shortlex").__version__ if util.find_spec("shortlex") else None

    if not client.nthreads():
        run.note("waiting for a worker")
        run.wait("waiting for a worker", client.nthreads)
    versions = client.run(inspect, on_error="ignore")
    for worker, found in versions.items():
        check_version(f"worker {worker}", found, version())
    run.note(f"on {counted(len(versions), 'worker')}")


def version() -> str:
    """That of this process's shortlex."""
    return str(sys.modules["shortlex"].__version__)  # an import here would point upwards


def check_version(who: str, found: str | None, wanted: str) -> None:
    """Refuse a worker of another version. Each task checks again, for those that join later."""
    if found != wanted:
        has = "has no shortlex" if found is None else f"runs shortlex {found}"
        raise InputError(f"{who} {has}; every worker needs shortlex {wanted}")


@contextmanager
def cluster_errors(client: Any, hint: str) -> Iterator[None]:
    """Tell of a failing cluster as of a limit, with a hint on how to go on."""
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker:
        raise LimitError(f"one task lost several workers in turn; {hint}") from None
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise LimitError(f"the scheduler is gone; {hint}") from None


@contextmanager
def _local_cluster(run: Run) -> Iterator[Any]:
    """One process for each thread that the memory allows, reachable from this machine alone."""
    from distributed import LocalCluster

    workers = run.threads_that_fit(lambda count: count * WORKER_BYTES, "a local cluster")
    others = set(active_children())
    with ExitStack() as stack:
        with _ctrl_c_held_back():
            cluster = LocalCluster(
                n_workers=0,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                worker_dashboard_address=None,
                memory_limit=0,
                silence_logs=logging.CRITICAL,
                preload=[_IGNORE_CTRL_C],
            )
            stack.callback(_stop, cluster, others)
        cluster.scale(workers)
        try:
            cluster.wait_for_workers(workers, timeout=_START_SECONDS)
        except TimeoutError:
            raise LimitError(f"the local workers did not start in {_START_SECONDS} s") from None
        yield cluster


def _stop(cluster: Any, others: set[BaseProcess]) -> None:
    """A worker takes a second or more to leave by itself, and a task may be killed at any time."""
    for nanny in list(cluster.workers.values()):
        nanny.close_gracefully()  # or it would start a new worker
    with ThreadPoolExecutor(1) as pool:
        closed = pool.submit(cluster.close)
        while not closed.done():  # some may be starting still
            for process in set(active_children()) - others:
                process.kill()
            wait([closed], _POLL_SECONDS)
    closed.result()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Ctrl-C reaches the workers too, and each would print a traceback; this process stops them.

    The cluster's threads inherit this block and the workers inherit it from them, which covers the
    time before their preloaded line can run.
    """
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it later would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
