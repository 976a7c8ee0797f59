"""The built-in puzzles, each generated from its geometry."""

from __future__ import annotations

from shortlex._catalog.magic import magic
from shortlex._model.puzzle import Definition


def define(name: str) -> Definition:
    """The definition that a catalogue name stands for."""
    return magic(int(name.partition(":")[2] or 4))
