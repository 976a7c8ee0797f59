"""Typed access to parsed JSON or TOML. Every value knows its path, so every error has a place."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from shortlex._model.board_text import find_set, fold
from shortlex._model.errors import quoted, suggestion
from shortlex._model.hints import NamedTuple
from shortlex._model.pieces import Label
from shortlex._runtime.reading import FileError, KeyPath, at, line_of

Keys = Iterator[tuple[KeyPath, int]]  # the path of each key in a text, and its offset

_KINDS = {dict: "a table", list: "a list", type(None): "null"}


class Node(NamedTuple):
    """A value and the keys that lead to it."""

    value: Any
    path: KeyPath = ()

    def error(self, cause: str) -> FileError:
        """An error at this value."""
        return FileError(self.path, cause)

    def mismatch(self, expected: str) -> FileError:
        """The error for a value of the wrong kind."""
        found = _KINDS.get(type(self.value))
        if isinstance(self.value, str):
            found = f"the text {quoted(self.value)}"
        elif isinstance(self.value, int) and abs(self.value) >= 2**63:
            found = "so large a number"
        return self.error(f"expected {expected}, not {found or str(self.value).lower()}")

    def table(self) -> dict[str, Node]:
        """The entries of a table, in the order written."""
        if not isinstance(self.value, dict):
            raise self.mismatch("a table of names and values")
        return {key: Node(value, (*self.path, key)) for key, value in self.value.items()}

    def fields(self, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Node]:
        """The entries of a table that may hold only these keys."""
        entries = self.table()
        known = [*required, *optional]
        for key, node in entries.items():
            if key not in known:
                hint = suggestion(key, known) or f"; the keys here are {', '.join(known)}"
                raise node.error(f"unknown key{hint}")
        for key in required:
            if key not in entries:
                raise self.error(f"the key {key!r} is missing")
        return entries

    def by_set(self, sets: Collection[str]) -> dict[str, Node]:
        """The entries of a table whose keys name some of these sets."""
        parts: dict[str, Node] = {}
        for key, part in self.table().items():
            with at(part.path):
                parts[find_set(key, sets, taken=parts)] = part
        return parts

    def check_format(self, newest: int) -> None:
        """Refuse a newer file. Call it first, since that may have keys which we do not know."""
        node = self.table().get("format")
        if node is not None and node.number(least=1) > newest:
            raise node.error(
                f"the file is in format {node.value}, and this shortlex reads up to format "
                f"{newest}: upgrade shortlex"
            )

    def entries(self, most: int, what: str) -> list[Node]:
        """The entries of a list of at most `most` of `what`."""
        if not isinstance(self.value, list):
            raise self.mismatch(f"a list of {what}")
        if len(self.value) > most:
            raise self.error(f"{len(self.value):,} {what}: the limit is {most:,}")
        return [Node(value, (*self.path, place)) for place, value in enumerate(self.value)]

    def text(self) -> str:
        """A string."""
        if not isinstance(self.value, str):
            raise self.mismatch("text in quotes")
        if not self.value.isascii() and re.search("[\ud800-\udfff]", self.value):
            raise self.error("the text holds half of a surrogate pair")
        return self.value

    def one_of(self, choices: Collection[str]) -> str:
        """One of these words, in any letter case."""
        if (text := fold(self.text()).lower()) not in choices:
            raise self.error(f"{quoted(self.value)} is not one of {', '.join(choices)}")
        return text

    def number(self, least: int = 0) -> int:
        """A whole number."""
        if type(self.value) is not int or not least <= self.value < 2**63:
            raise self.mismatch(f"a whole number from {least} up")
        return self.value

    def numbers(self, length: int, least: int = 0) -> list[int]:
        """A list of exactly `length` numbers."""
        if not isinstance(self.value, list):
            raise self.mismatch("a list of whole numbers")
        if len(self.value) != length:
            raise self.error(f"the list has length {len(self.value):,}, expected {length:,}")
        for place, value in enumerate(self.value):
            if type(value) is not int or not least <= value < 2**63:
                raise Node(value, (*self.path, place)).mismatch(f"a whole number from {least} up")
        return self.value

    def label(self) -> Label:
        """Text or a whole number."""
        if isinstance(self.value, str):
            return self.text()
        if type(self.value) is not int or not -(2**63) <= self.value < 2**63:
            raise self.mismatch("a whole number or text in quotes")
        return self.value


def located(value: Any, text: str, keys: Callable[[str], Keys]) -> Iterator[Node]:
    """The root. An error that is raised while it is in use gets a line in place of its path."""
    try:
        yield Node(value)
    except FileError as error:
        if isinstance(error.place, int):
            raise
        path = error.place
        _, offset = max(keys(text), key=lambda key: _shared(key[0], path), default=((), 0))
        cause = f"{_dotted(path)}: {error}" if path else str(error)
        raise FileError(line_of(text, offset), cause) from None


def _shared(one: KeyPath, other: KeyPath) -> int:
    """The length of the start that two paths have in common."""
    return max(size for size in range(len(one) + 1) if one[:size] == other[:size])


def _dotted(path: KeyPath) -> str:
    """`moves.U.corners`, `layout, entry 2`."""
    parts = [
        f", entry {key + 1}"
        if isinstance(key, int)
        else "." + (key if re.fullmatch(r"[\w$-]{1,60}", key) else quoted(key))
        for key in path
    ]
    return "".join(parts).lstrip("., ")
