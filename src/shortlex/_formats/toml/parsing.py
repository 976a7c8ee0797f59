"""TOML as a tree of `Node`s. `tomllib` keeps no positions, so a second scan finds a key's line."""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from shortlex._formats.tree import Keys, Node, located
from shortlex._model.errors import InputError, quoted
from shortlex._runtime.reading import FileError, KeyPath, line_of

_OPAQUE = re.compile(  # strings and comments, closed or not
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_DEEP_KEY = re.compile(r"(?:\.[^.,=\n]*+){16}")  # tomllib's memory grows with the depth squared
_LOOK_ALIKES = re.compile("[\u201c\u201d\u2018\u2019\u00a0\u3000\uff01-\uff5e]")


@contextmanager
def toml_tree(text: str) -> Iterator[Node]:
    """The parsed text. Errors at its nodes leave the block with a line number."""
    if deep := _DEEP_KEY.search(_skeleton(text)):
        raise FileError(line_of(text, deep.start()), "not valid here: a key of so many parts")
    try:
        value = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(text, str(error)) from None
    except (RecursionError, ValueError):
        raise InputError("the TOML is nested too deeply, or holds too long a number") from None
    yield from located(value, text, _keys)


def _syntax_error(text: str, message: str) -> FileError:
    cause, _, position = message.rpartition(" (at ")
    lines = text.rstrip("\n").split("\n")
    found = re.match(r"line (\d+)", position)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1]
    key, equals, value = (part.strip() for part in line.partition("="))
    if cause.startswith("Cannot overwrite") and equals:
        return FileError(number, f"{quoted(key)} is given twice")
    hint = ""
    if mark := _LOOK_ALIKES.search(_skeleton(line)):
        hint = f"; retype {mark[0]!r} as a plain ASCII character"
    elif equals and not re.fullmatch(r"[A-Za-z0-9_. -]*|\".*\"|'.*'", key):
        hint = '; a name with other than letters and digits goes in "quotes"'
    elif value[:1] not in ("", '"', "'", "[", "{"):
        hint = '; text goes in "quotes"'
    cause = cause if cause.isprintable() and len(cause) < 200 else quoted(cause)
    return FileError(number, f"not valid TOML ({cause}) in {quoted(line.strip())}{hint}")


def _skeleton(text: str) -> str:
    """The text at the same length, with strings as runs of `s` and comments as spaces."""
    return _OPAQUE.sub(lambda found: (" " if found[0][0] == "#" else "s") * len(found[0]), text)


def _keys(text: str) -> Keys:
    """The path and offset of each table header and each key outside a value."""
    skeleton = _skeleton(text)
    header: KeyPath = ()
    repeats: Counter[KeyPath] = Counter()
    depth = 0
    for line in re.finditer(r"\S[^\n]*", skeleton):
        begin, code = line.start(), line[0].rstrip()
        if depth == 0 and code.startswith("["):
            header = _path(text[begin : begin + len(code)].strip("[]"))
            if code.startswith("[["):
                repeats[header] += 1
                header = (*header, repeats[header] - 1)
            yield header, begin
        elif depth == 0:
            yield (*header, *_path(text[begin : begin + code.index("=")])), begin
        depth += code.count("[") + code.count("{") - code.count("]") - code.count("}")


def _path(key: str) -> KeyPath:
    """The parts of a dotted key."""
    parts = []
    value: Any = tomllib.loads(f"{key} = 0")
    while isinstance(value, dict):
        ((part, value),) = value.items()
        parts.append(part)
    return tuple(parts)
