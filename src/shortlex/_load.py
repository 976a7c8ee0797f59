"""From a name or a path to a puzzle. A catalogue name never imports the file readers."""

from __future__ import annotations

import os
from collections.abc import Sequence

from shortlex import _catalog
from shortlex._model.errors import InputError, quoted
from shortlex._model.puzzle import Puzzle


def load(
    source: str | os.PathLike[str] = "magic",
    *,
    metric: str | None = None,
    moves: str | Sequence[str] | None = None,
) -> Puzzle:
    """The catalogue puzzle of that name, or the puzzle in that file.

    `metric` replaces the puzzle's own, and `moves` picks some of its moves or their powers.

    >>> load("magic", metric="quarter", moves="A,B").moves
    ('A', 'B', "B'")
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{quoted(source)} is neither a puzzle's name nor a path")
    if isinstance(source, str) and not is_path(source):
        return Puzzle.of(_catalog.define(source), metric, moves)

    from shortlex._formats.table import read_definition
    from shortlex._runtime.reading import naming

    path = os.fsdecode(source)
    definition = read_definition(path)
    with naming(path):
        return Puzzle.of(definition, metric, moves)


def is_path(text: str) -> bool:
    """A catalogue name wins over a file of the same name, which `./` reaches."""
    if "/" in text or "\\" in text or os.path.splitext(text)[1][1:].isalpha():
        return True
    return not _catalog.is_name(text) and os.path.exists(text)
