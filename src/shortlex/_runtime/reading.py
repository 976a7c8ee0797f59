"""Reading a user's file: its bytes, its text however it was saved, and errors that say where.

A reader raises `FileError` with a *place*: a line number, or the path of keys to a value, which the
tree that was parsed turns into a line. `naming` puts the file's name in front, once, at the end.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.limits import MAX_FILE_BYTES

FENCE = r"(?m)^[ \t]*+(?:```++|~~~++)[ \w+-]*+(?=\r?$)"  # a line of Markdown, round pasted code
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030"]  # the last includes GBK, of Chinese Windows
_ARCHIVES = {
    b"PK\x03\x04": "a workbook or a zip archive, not text: save it as CSV or plain text",
    b"\xd0\xcf\x11\xe0": "an Office file, not text: save it as CSV or plain text",
    b"\x1f\x8b": "compressed with gzip: unpack it first",
}
KeyPath = tuple[str | int, ...]
Place = int | KeyPath


def read_bounded(read: Callable[[int], bytes]) -> bytes:
    """All that `read` has to give, unless that is too much."""
    if len(data := read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise InputError(f"the file is too large: the limit is {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_file(path: str) -> bytes:
    """A file's bytes. The caller puts its name in front of any error."""
    if os.path.isdir(path):
        raise InputError("this is a folder, not a file")
    try:
        stream = open(path, "rb")  # noqa: SIM115
    except FileNotFoundError:
        folder, name = os.path.split(path)
        hint = ""
        with suppress(OSError):
            hint = suggestion(name, os.listdir(folder or ".")[:2000])
        raise InputError(f"no such file{hint}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
    with stream:
        return read_bounded(stream.read)


def refuse_archive(head: bytes) -> None:
    """Say what to do with a file that people take for text."""
    for signature, what in _ARCHIVES.items():
        if head.startswith(signature):
            raise InputError(f"the input is {what}")


def encoding_of(data: bytes) -> str | None:
    """The first of our encodings in which these bytes are text, if any."""
    if data.isascii():  # the library takes 37 ms to import, longer than a small question does
        return _ENCODINGS[0]
    from charset_normalizer import from_bytes

    # The library ranks its matches as prose, which boards are not, so the order is our own.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)


def decode_text(data: bytes) -> str:
    """A whole file as text, without its byte order mark. Line ends stay as they are.

    >>> decode_text("魔板".encode("gbk")), decode_text("魔板".encode("utf-16"))
    ('魔板', '魔板')
    """
    refuse_archive(data)
    encoding = encoding_of(data)
    if encoding is None or "\0" in (text := data.decode(encoding)):
        raise InputError("the input is not text in UTF-8, UTF-16 or GBK: save it as UTF-8")
    return text.removeprefix("\ufeff")


class FileError(InputError):
    """A fault at a known place in a file."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place = place


@contextmanager
def at(place: Place) -> Iterator[None]:
    """Give this place to any error inside that has none yet."""
    try:
        yield
    except FileError:
        raise
    except InputError as error:
        raise FileError(place, str(error)) from None


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Turn any error inside, the system's too, into `file, line 7: cause`."""
    try:
        yield
    except (InputError, OSError) as error:
        name = path if path.isprintable() and 0 < len(path) < 1000 else quoted(path, 200)
        line = f", line {error.place}" if isinstance(error, FileError) else ""
        raise InputError(f"{name}{line}: {getattr(error, 'strerror', None) or error}") from None


def read_text(path: str, data: bytes | None = None) -> str:
    """The text of the file (or of `data`, if it is read already), with `\\n` ending each line."""
    text = decode_text(read_file(path) if data is None else data)
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")  # Ctrl-Z, from DOS
    return re.sub(FENCE, "", text) if text.lstrip().startswith(("```", "~~~")) else text


def line_of(text: str, offset: int) -> int:
    """The number of the line that holds this character."""
    return text.count("\n", 0, offset) + 1


def whole_number(token: str) -> int:
    """A number without a sign, written in decimal."""
    if not token.isdecimal():
        raise InputError(f"{quoted(token)} is not a whole number")
    if len(token) > 18:
        raise InputError(f"the number {quoted(token, 20)} is too large")
    return int(token)
