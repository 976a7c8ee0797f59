"""Input as blocks of whole lines, in bounded memory, never waiting while a line is at hand.

UTF-16 and UTF-32 are turned into UTF-8 on the way in. Other bytes stay as they are until a line is
decoded, since a stream may show its first Chinese character after a million lines.
"""

from __future__ import annotations

import codecs
import os
import stat
from io import BufferedIOBase

from shortlex._model.encoding import BYTE_ENCODINGS, sniff
from shortlex._model.limits import MAX_LINE_BYTES

BLOCK = 2**16


def decode_line(line: bytes) -> tuple[str, str]:
    """A line's text, and an encoding that turns it back into the same bytes."""
    for encoding in BYTE_ENCODINGS:
        try:
            return line.decode(encoding), encoding
        except UnicodeDecodeError:
            pass
    return line.decode("latin-1"), "latin-1"


def _size(stream: BufferedIOBase) -> int | None:
    """The bytes left in a regular file; None for a pipe or a terminal."""
    try:
        status = os.fstat(stream.fileno())
        return status.st_size - stream.tell() if stat.S_ISREG(status.st_mode) else None
    except (OSError, ValueError):
        return None


class Source:
    """A file, pipe or terminal."""

    def __init__(self, stream: BufferedIOBase, name: str = "-") -> None:
        self.name = name
        self.size = _size(stream)  # once decoded, roughly
        self.is_terminal = stream.isatty()
        self.ended = False
        self._stream = stream
        self._decoder: codecs.IncrementalDecoder | None = None
        self._held = b""
        while len(self._held) < 4 and b"\n" not in self._held and not self.ended:
            self._read(BLOCK)
        encoding, mark = sniff(self._held)
        self.marked = encoding is not None  # a copy needs a mark, for Excel to read it as Unicode
        self._held = self._held[mark:]
        if encoding not in (None, "utf-8"):
            self._decoder = codecs.getincrementaldecoder(encoding)("replace")
            self._held = self._decoder.decode(self._held, self.ended).encode()
            self.size = self.size and self.size // len(" ".encode(encoding))

    def _read(self, size: int) -> None:
        chunk = self._stream.read1(size)
        self.ended = not chunk
        self._held += self._decoder.decode(chunk, self.ended).encode() if self._decoder else chunk

    def _ready(self, patience: float | None) -> bool:
        """Whether a read would return within `patience` seconds. False where nobody can tell."""
        if self.size is not None or patience is None:
            return True
        from select import select

        try:
            return bool(select([self._stream], [], [], patience)[0])
        except (OSError, ValueError):  # Windows can ask only sockets
            return False

    def _whole(self) -> int:
        """How many of the bytes held are whole lines. A last CR may be half of a CRLF."""
        if self.ended:
            return len(self._held)
        whole = self._held.rfind(b"\n") + 1 or self._held.rfind(b"\r", 0, -1) + 1
        if not whole and len(self._held) > MAX_LINE_BYTES:
            return len(self._held)  # for the reader to refuse, with its line number
        return whole

    def peek(self, size: int = BLOCK, *, wait: bool = True, patience: float | None = 0) -> bytes:
        """About `size` bytes of whole lines, or as many as have come. They stay to be taken.

        It is empty at the end of the input and, without `wait`, where no line has come yet.
        `patience` is how many seconds a pause may last; None is any.
        """
        while not self.ended and not ((whole := self._whole()) and len(self._held) >= size):
            if not self._ready(patience) and (whole or not wait):
                break
            self._read(size)
        return self._held[: self._whole()]

    def stop_waiting(self) -> None:
        """Take what has come from a pipe or a terminal to be all that there is."""
        self.ended |= self.size is None

    def take(self, size: int = BLOCK, *, wait: bool = True, patience: float = 0) -> bytes:
        """The next block, as `peek` would show it."""
        block = self.peek(size, wait=wait, patience=patience)
        self._held = self._held[len(block) :]
        return block
