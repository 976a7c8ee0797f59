"""How much memory the process has and may have. The cap counts its whole resident size."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from functools import cache

from shortlex._model.errors import InputError, as_text, quoted
from shortlex._model.hints import Any

DEFAULT_SHARE = 0.75  # of what is available when it is first asked
NUMBA_BYTES = 120 * 2**20  # what importing Numba and loading kernels adds
COMPILER_BYTES = 75 * 2**20  # and what compiling adds, for a kernel that is not cached yet

_UNITS = "KMGTPE"


def parse_size(size: int | str) -> int:
    """Bytes from a number or from text such as `300M`, `1.5GB` or `4GiB`. K is 1,024."""
    text = as_text(size).strip().upper()
    match = re.fullmatch(r"(\d{1,20}(?:\.\d+)?) ?(?:([KMGTP])I?)?B?", text)
    unit = 1024 ** (_UNITS.index(match[2]) + 1) if match and match[2] else 1
    if not match or float(match[1]) * unit < 1:
        raise InputError(f"{quoted(size)} is not a size; write it as in 300M or 4G")
    return int(float(match[1]) * unit)


def size_text(size: int) -> str:
    """A size in the units that `parse_size` reads.

    >>> size_text(3 * 2**29)
    '1.5G'
    """
    if size >= 1024**7:
        return f"about 2^{size.bit_length()} bytes"
    exponent = max(0, (size.bit_length() - 1) // 10)
    if exponent == 0:
        return f"{size} bytes"
    value = size / 1024**exponent
    return f"{value:.{int(value < 100)}f}".removesuffix(".0") + _UNITS[exponent - 1]


def in_use() -> int:
    """The process's resident size."""
    return int(_process(os.getpid()).memory_info().rss)


@cache
def _process(number: int) -> Any:
    import psutil

    return psutil.Process(number)


def huge_zeros(size: int) -> memoryview:
    """Memory in huge pages where the system has them, which halves the cost of a random read."""
    import mmap

    if sys.platform != "linux":
        return memoryview(mmap.mmap(-1, size))
    pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with suppress(OSError):  # a kernel that has none
        pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)


def compiler_bytes() -> int:
    """What running kernels may still add to the resident size.

    Nothing tells ahead whether a kernel is cached, so room is kept until the compiler has run.
    """
    if "numba.cpython.charseq" in sys.modules:  # only the compiler imports it
        return 0
    return COMPILER_BYTES + (0 if "numba" in sys.modules else NUMBA_BYTES)


def cap(chosen: int | None) -> int:
    """The user's cap, or the default one."""
    return _default_cap() if chosen is None else chosen


@cache
def _default_cap() -> int:
    import psutil

    from shortlex._runtime.container import memory_left

    available = min([psutil.virtual_memory().available, *memory_left()])
    return in_use() + int(DEFAULT_SHARE * available)
