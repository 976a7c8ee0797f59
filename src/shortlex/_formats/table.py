"""The formats, one line each, and which of them a file is in."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from shortlex._model.errors import InputError
from shortlex._model.metric import moves_in_play
from shortlex._model.moves import Move
from shortlex._model.puzzle import Definition, Puzzle
from shortlex._runtime.reading import naming, read_text


class Format(NamedTuple):
    """A kind of puzzle file."""

    name: str
    suffixes: tuple[str, ...]
    opening: str  # a pattern for its text, from the first line that is not a comment
    read: Callable[[str, str], Definition]  # from the text, and a name to use if it gives none
    write: Callable[[Definition], tuple[str, list[str]]] | None = None  # the text, and notes


def _in(module: str, function: str = "read") -> Callable[..., Any]:
    """A module's function, imported only when it is called, so that a file loads one reader."""
    return lambda *given: getattr(import_module(f"{__package__}.{module}"), function)(*given)


_GAP = r"gap>|\w+\s*:=|Group\w*\s*\("
_SAGE = r"(?:.*+\n)*? *+(?:sage:|(?:\w++ *+= *+)?PermutationGroup *+\()"
_TOML, _TWS = r"""\[|[\w."'-]+\s*=""", r"(Name|Set|Scramble\w*)\s"
FORMATS = (
    Format("json", (".json",), r"\{", _in("json"), _in("generators", "write_cayleypy")),
    Format("gap", (".gap", ".g"), _GAP, _in("gap.reader"), _in("generators", "write_gap")),
    Format("sage", (".sage",), _SAGE, _in("gap.reader", "read_sage")),
    Format("toml", (".toml",), _TOML, _in("toml.reader"), _in("toml.writer", "write")),
    Format("tws", (".tws", ".def"), _TWS, _in("tws.reader"), _in("tws.writer", "write")),
)


def format_by_suffix(path: str) -> Format | None:
    """The format that a file's name announces."""
    suffix = os.path.splitext(path)[1].lower()
    return next((each for each in FORMATS if suffix in each.suffixes), None)


def read_definition(path: str, data: bytes | None = None) -> Definition:
    """The puzzle in the file (or in `data`, if it is read already)."""
    with naming(path):
        if path.lower().endswith((".csv", ".csv.gz")):
            raise InputError("a table of puzzles serves only 'batch' and 'apply --submission'")
        text = read_text(path, data)
        opening = re.search(r"^[^\S\n]*+(?=[^\s#])", text, re.MULTILINE)
        if opening is None:
            raise InputError("the file is empty")
        by_content = (each for each in FORMATS if re.match(each.opening, text[opening.end() :]))
        chosen = format_by_suffix(path) or next(by_content, None)
        if chosen is None:
            suffixes = ", ".join(suffix for each in FORMATS for suffix in each.suffixes)
            raise InputError(f"not a puzzle file of a known kind ({suffixes})")
        return chosen.read(text, os.path.splitext(os.path.basename(path))[0])


def as_played(puzzle: Puzzle) -> Definition:
    """The puzzle's definition, with its metric as the default and only its picked moves played."""
    definition = puzzle.definition
    picked = moves_in_play(definition.moves, puzzle.extras, "listed", puzzle.picked)
    moves = tuple(Move(name.replace(" ", "."), action) for name, action in picked)  # algorithms
    names = {move.name for move in moves}
    rest = tuple(move for move in definition.moves + definition.extras if move.name not in names)
    metric = "half" if puzzle.metric == "slice" else puzzle.metric
    return definition._replace(moves=moves, extras=rest, metric=metric)
