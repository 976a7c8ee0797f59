"""The one wrapper round Numba, and beside it the machine operations that kernels share.

A kernel may use helpers and constants of any file. Numba's cache notices only a change to the
kernel's own file, and trusts what it reads. So each compiled kernel is kept in a file of our own,
under a checksum of its bytes and of everything that its code names.
"""

from __future__ import annotations

import gc
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from inspect import unwrap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from xxhash import xxh3_64_digest

from shortlex._runtime.files import replacing
from shortlex._runtime.jit.helpers import F, helper
from shortlex._runtime.run import compiler, stop_if_abandoned

__all__ = ["helper", "kernel"]

_OURS = "shortlex."
_RARER_COLLECTION = 30  # times; a choice


def kernel(function: F) -> F:
    """Compile on first call, release the GIL, and cache on disk where a folder is writable."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


class _Canceller(event.Listener):  # type: ignore[misc]
    """Stops compiling on a worker thread, where Ctrl-C does not reach, at the next pass."""

    def on_start(self, _: object) -> None:
        stop_if_abandoned()

    def on_end(self, _: object) -> None:
        """A pass that has ended needs no stopping."""


class _Timer(event.Listener):  # type: ignore[misc]
    """Tells the runs' clock while a kernel is compiled. Numba compiles one thing at a time.

    It also makes Python look for garbage less often meanwhile, which took a tenth of the time.
    """

    _outermost, _thresholds = None, gc.get_threshold()

    def on_start(self, began: Any) -> None:
        dispatcher = began.data["dispatcher"]
        if self._outermost is None and isinstance(getattr(dispatcher, "_cache", None), _Cache):
            self._outermost, self._thresholds = dispatcher, gc.get_threshold()
            gc.set_threshold(self._thresholds[0] * _RARER_COLLECTION)
            compiler.start()

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"] is self._outermost:
            self._outermost = None
            gc.set_threshold(*self._thresholds)
            compiler.stop()


event.register("numba:run_pass", _Canceller())
event.register("numba:compile", _Timer())


class _Cache(NullCache):  # type: ignore[misc]
    """A file that is stale, damaged or not writable costs a compilation, and nothing else."""

    def __init__(self, function: Any) -> None:
        self._function, self._format = function, None
        with suppress(RuntimeError):  # no folder is writable
            self._format = CompileResultCacheImpl(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load without the imports that only compiling needs: a fifth of a command's start-up."""
        if self._format is None:
            return None
        with suppress(OSError, AttributeError, ImportError):  # the last two: a class has moved
            content = self._path(self._format, signature, context.codegen()).read_bytes()
            if content[:8] == self._checksum(signature, content[8:]):
                rtsys.initialize(context)
                return self._format.rebuild(context, pickle.loads(content[8:]))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._format is not None and self._format.check_cachable(compiled):
            content = dumps(self._format.reduce(compiled))
            with suppress(OSError):
                self._format.locator.ensure_cache_path()
                with replacing(self._path(self._format, signature, compiled.codegen)) as file:
                    file.write(self._checksum(signature, content) + content)

    def _path(self, form: Any, signature: Any, codegen: Any) -> Path:
        """One file for each variant that may be in use beside the others."""
        variant = tuple(signature), codegen.magic_tuple(), sys.version, numba.config.BOUNDSCHECK
        name = f"{self._function.__module__.rpartition('.')[2]}.{self._function.__name__}"
        return Path(form.locator.get_cache_path(), f"{name}-{_digest(variant).hex()}.nbc")

    def _checksum(self, signature: Any, content: bytes) -> bytes:
        how = kernel, helper.__code__, numba.__version__
        return _digest(self._function, *signature, *how, more=content)


def _digest(*items: Any, more: bytes = b"") -> bytes:
    return xxh3_64_digest(repr([*_compiled_in(items, set())]).encode() + more)


def _compiled_in(item: Any, seen: set[object]) -> Iterator[object]:
    """The code and values that `item` stands for, following names through our own functions."""
    item, parts = unwrap(item), []
    if isinstance(item, FunctionType) and item.__module__.startswith(_OURS) and item not in seen:
        seen.add(item)
        codes = [item.__code__]
        for code in codes:
            codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        names = [name for code in codes for name in code.co_names]
        used = [item.__globals__[name] for name in names if name in item.__globals__]
        modules = [one for one in used if isinstance(one, ModuleType) and _OURS in one.__name__]
        used += [getattr(module, name, None) for module in modules for name in names]
        closure = [cell.cell_contents for cell in item.__closure__ or ()]
        parts = [item.__code__, item.__defaults__, *closure, *used]
    elif isinstance(item, CodeType):
        parts = [item.co_code, item.co_names, *item.co_consts]
    elif isinstance(item, tuple | numba.types.BaseTuple):
        yield type(item).__name__, len(item)
        parts = [*getattr(item, "fields", ()), *getattr(item, "_fields", ()), *item]
    elif isinstance(item, np.ndarray):
        yield item.dtype, item.shape, item.tobytes()
    elif hasattr(item, "__name__"):
        yield item.__name__, getattr(item, "_fields", ())
    else:  # the usual text of an object is its address, which differs from process to process
        yield type(item) if repr(item) == object.__repr__(item) else item
    for part in parts:
        yield from _compiled_in(part, seen)
