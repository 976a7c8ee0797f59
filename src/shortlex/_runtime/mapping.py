"""A large file read in place, in the system's own cache, where that is both fast and safe.

Copying a table of 3 GB into memory takes seconds, and holds it twice. Mapping it takes no time once
the system has it cached, and all processes share the one copy. But there are two conditions, and
this module is for Linux, which alone meets them.

It must be in huge pages, or each look-up costs twice as much. Recent file systems cache a file so
if asked, but keep the small pages of a part that they have already. Such a part is read afresh.

It must not change after it was checked. So we hold a *lease* on it (see `man fcntl`), which makes
anyone wait who would write to the file or cut it. The holder looks at `is_wanted` now and then, and
gives way in `detached`. Deleting or replacing the file does not touch a mapping.

A forked process takes a lease of its own. It shares its parent's, but that ends as soon as the
parent has given way, and the writer would then change the file while the child still reads it.
"""

from __future__ import annotations

import fcntl
import mmap
import os
import signal
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from shortlex._runtime.memory import in_use
from shortlex._runtime.run import Run

_HUGE_PAGE = 2**21
_PART = 32 * _HUGE_PAGE  # that is read between checks of the time limit
_POPULATE_READ, _FIXED = 22, 0x10  # flags of Linux that Python does not name


class LeasedFile:
    """It raises `OSError` where the system refuses a lease, as for another user's file."""

    def __init__(self, path: str) -> None:
        self._file, self._holder = self._leased(path), os.getpid()
        self.pages = mmap.mmap(self._file, 0, access=mmap.ACCESS_COPY)

    @property
    def path(self) -> str:
        """A way to this very file, even if it has been renamed."""
        return f"/proc/self/fd/{self._file}"

    def _leased(self, path: str) -> int:
        file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, file)
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual one ends the process
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        return file

    def in_huge_pages(self, run: Run) -> bool:
        """Read it all, and tell whether that gave huge pages. It stops at a part that gets none."""
        self.pages.madvise(mmap.MADV_HUGEPAGE)
        for first in range(0, len(self.pages), _PART):
            run.check()
            if not self._read(first):
                self.pages.madvise(mmap.MADV_DONTNEED, first, _PART)
                os.posix_fadvise(self._file, first, _PART, os.POSIX_FADV_DONTNEED)
                if not self._read(first):
                    return False
        return True

    def _read(self, first: int) -> bool:
        """Ask for one byte in each 2 MB. Only huge pages then add all of it to the process."""
        before, places = in_use(), range(first, min(first + _PART, len(self.pages)), _HUGE_PAGE)
        for place in places:
            self.pages.madvise(_POPULATE_READ, place, 1)
        return in_use() - before >= (len(places) - 2) * _HUGE_PAGE

    @property
    def is_wanted(self) -> bool:
        """Whether a writer is waiting, or has given up waiting, which takes 45 s."""
        held = self._file  # which alone can tell what happened before a child took its own lease
        if self._holder != os.getpid():
            try:
                self._file, self._holder = self._leased(self.path), os.getpid()
            except OSError:
                return True
        return fcntl.fcntl(held, fcntl.F_GETLEASE) != fcntl.F_RDLCK

    @contextmanager
    def detached(self) -> Iterator[None]:
        """Put zeros of our own at the pages' address. The writer waits until this block ends."""
        from ctypes import CDLL, byref, c_char, c_size_t

        place, size = byref(c_char.from_buffer(self.pages)), c_size_t(len(self.pages))
        flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _FIXED
        if CDLL(None).mmap(place, size, mmap.PROT_READ | mmap.PROT_WRITE, flags, -1, None) == -1:
            raise MemoryError
        self.pages.madvise(mmap.MADV_HUGEPAGE)
        try:
            yield
        finally:
            if self._holder == os.getpid():
                with suppress(OSError):  # it has run out already
                    fcntl.fcntl(self._file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
