"""From a name or a path to a puzzle."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike

from shortlex import _catalog
from shortlex._model.puzzle import Puzzle


def load(
    source: str | PathLike[str] = "magic",
    *,
    metric: str | None = None,
    moves: str | Sequence[str] | None = None,
) -> Puzzle:
    """The catalogue puzzle of that name, or the puzzle in that file."""
    return Puzzle.of(_catalog.define(str(source)), metric, moves)
