"""Text from bytes, however an ordinary program saved them.

A byte order mark settles the encoding. Without one, zero bytes in every other place mean UTF-16;
otherwise the text is UTF-8 or, failing that, GBK, which a Chinese Windows writes.
"""

from __future__ import annotations

import codecs

from shortlex._model.errors import InputError

BYTE_ENCODINGS = ("utf-8", "gb18030")  # in the order tried; GB 18030 contains GBK

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark begins this one
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_ARCHIVES = {
    b"PK\x03\x04": "a workbook or a zip archive, not text: save it as CSV or plain text",
    b"\xd0\xcf\x11\xe0": "an Office file, not text: save it as CSV or plain text",
    b"\x1f\x8b": "compressed with gzip: unpack it first",
}


def sniff(head: bytes) -> tuple[str | None, int]:
    """The encoding that a file's first bytes prove, if any, and the size of its mark.

    >>> sniff("12".encode("utf-16-be")), sniff(b"12")
    (('utf-16-be', 0), (None, 0))
    """
    for signature, what in _ARCHIVES.items():
        if head.startswith(signature):
            raise InputError(f"the input is {what}")
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding, len(mark)
    even, odd = head[0:1024:2].count(0), head[1:1024:2].count(0)
    if abs(even - odd) * 8 > min(len(head), 1024):
        return ("utf-16-le" if odd > even else "utf-16-be"), 0
    return None, 0


def decode_text(data: bytes) -> str:
    """A whole file as text, without its mark. Line ends stay as they are.

    >>> decode_text("魔板".encode("gbk")), decode_text("魔板".encode("utf-16"))
    ('魔板', '魔板')
    """
    proved, mark = sniff(data)
    line = 1
    for encoding in (proved,) if proved else BYTE_ENCODINGS:
        try:
            text = data[mark:].decode(encoding)
        except UnicodeDecodeError as error:
            line = max(line, data.count(b"\n", 0, mark + error.start) + 1)
            continue
        if "\0" in text:
            raise InputError("the input is not text: it holds zero bytes")
        return text
    expected = proved.upper() if proved else "UTF-8, UTF-16 or GBK"
    raise InputError(f"line {line} is not {expected} text: save the file as UTF-8")
