"""Generators in GAP's notation, with PuzzleGeometry's conventions where a file uses them.

Cells are GAP's points, and labels their numbers. A generator and its inverse each cost one move.
Sage's groups are built on GAP, and are read by respelling them. Every line keeps its number, so an
error points into the user's own file:

    a = '(1,2,3)(4,5)'                       a := (1,2,3)(4,5);
    G = PermutationGroup([a, [(1,2)]])       G := PermutationGroup([a, [(1,2)]]);
"""

from __future__ import annotations

import re
from collections.abc import Container, Sequence

from shortlex._formats.gap.syntax import (
    Script,
    Value,
    parse,
    permutation,
    points_in,
    second_choice,
    widened,
)
from shortlex._formats.generators import METRIC_COMMENT
from shortlex._formats.moves import FileMoves
from shortlex._model.errors import InputError
from shortlex._model.limits import MAX_CELLS, check_limit, check_move_count
from shortlex._model.moves import Turn
from shortlex._model.perm import Perm, check_cells
from shortlex._model.pieces import PieceSet
from shortlex._model.puzzle import Definition
from shortlex._runtime.reading import FileError, at

# Of Sage's syntax.
_PROMPT = r"(?m)^[ \t]*+(?:sage:|\.\.\.\.?:)"
_IDLE = r"(?m)^[ \t]*+(?:from sage\b|print\b|show\b).*"
_SYMMETRIC = r"(?m)^[ \t]*+(\w++) *+= *+SymmetricGroup *+\( *+\d++ *+\)"
_SPELT = r"""'[^'\n]*+'|"[^"\n]*+"|#.*|\\\n|\*\*|\bgens *+=|(?<![=<>!])=(?!=)|[\[\]()\n]"""
_RESPELT = {"\\\n": " \n", "**": "^"}
_DEPTHS = {"(": 1, "[": 1, ")": -1, "]": -1}


def read(text: str, name: str) -> Definition:
    """The puzzle in the text, under this name."""
    script = parse(text)
    generators = _generators(script)
    played = [permutation(value) for value in generators]
    classes = _classes(script.variables.get("ip"))
    largest = max(1, *map(len, played), *(point for points in classes for point in points))
    cells = _degree(script.variables.get("degree"), largest)
    check_move_count(len(played), cells)
    played = [widened(perm, cells) for perm in played]
    one = PieceSet("", _labels(cells, classes, played))
    defined = FileMoves({"": one})
    for key, value, perm in zip(_names(generators), generators, played, strict=True):
        defined.add(key, Turn(perm), value.line)
    said = re.search(rf"^{METRIC_COMMENT}(\w+)", text, re.MULTILINE)
    metric = said[1] if said else "quarter"
    return Definition(name, (one,), defined.close(1)[0], metric, cycles_only=True)


def _generators(script: Script) -> list[Value]:
    """Those of the one Group, else the list `Gen`, else the one list of them, else all named."""
    variables = script.variables
    lists = [
        value
        for value in variables.values()
        if isinstance(value.content, list)
        and any(isinstance(entry.content, tuple) for entry in value.content[:1])
    ]
    choices = script.groups or ([variables["Gen"]] if "Gen" in variables else lists)
    if len(choices) > 1:
        raise second_choice(choices[0], choices[1].line)
    if not choices:
        named = [v._replace(name=key) for key, v in variables.items() if type(v.content) is tuple]
        if not named:
            raise InputError("the file defines no permutation, as in a := (1,2,3);")
        return named
    if not isinstance(choices[0].content, list) or not choices[0].content:
        raise FileError(choices[0].line, "expected a list of at least one generator")
    return choices[0].content


def _names(generators: Sequence[Value]) -> list[str]:
    """Their variables' names, less PuzzleGeometry's `M_`; `g3` for a third that has none."""
    names = [value.name or f"g{place}" for place, value in enumerate(generators, 1)]
    short = [re.sub("^(M_)+(?=.)", "", name) for name in names]
    prefixed = all(name.startswith("M_") for name in names)
    return short if prefixed and len(set(short)) == len(set(names)) else names


def _degree(given: Value | None, largest: int) -> int:
    if given is None:
        return largest
    with at(given.line):
        if not isinstance(given.content, int) or given.content < largest:
            raise InputError(f"degree must be a number, at least the largest point, {largest}")
        check_limit(given.content, MAX_CELLS, "cells")
    return given.content


def _classes(ip: Value | None) -> list[list[int]]:
    """The classes of identical pieces, each piece by its first point."""
    if ip is None:
        return []
    with at(ip.line):
        entries = ip.content if isinstance(ip.content, list) else [ip]
        sizes = (len(entry.content) for entry in entries if isinstance(entry.content, list))
        check_limit(sum(sizes), MAX_CELLS, "points in ip")
        classes = [points_in(entry, "ip must be a list of lists of points") for entry in entries]
        check_cells([point for points in classes for point in points], MAX_CELLS, 1)
    return classes


def _labels(cells: int, classes: list[list[int]], moves: list[Perm]) -> tuple[int, ...]:
    """Each point's label: its own number, or that of its twin in the first piece of its class.

    A piece's further points, one for each twist, run up to the next point that `ip` lists. That
    reading is used only where the moves bear it out, by keeping those points together.
    """
    labels = list(range(1, cells + 1))
    firsts = sorted(point for points in classes for point in points)
    spans = {
        first: end - first for first, end in zip(firsts, [*firsts[1:], cells + 1], strict=False)
    }
    for points in filter(None, classes):
        twists = min(spans[first] for first in points)
        if twists > 1 and not all(_is_piece(first, twists, spans, moves) for first in points):
            twists = 1
        for first in points:
            labels[first - 1 : first - 1 + twists] = range(min(points), min(points) + twists)
    return tuple(labels)


def _is_piece(first: int, twists: int, firsts: Container[int], moves: list[Perm]) -> bool:
    """Whether every move fills these points from those of a listed piece."""
    for move in moves:
        sources = move[first - 1 : first - 1 + twists]
        if min(sources) + 1 not in firsts or max(sources) - min(sources) != twists - 1:
            return False
    return True


def read_sage(text: str, name: str) -> Definition:
    """The puzzle in a script or a pasted session of Sage's, under this name."""
    if "sage:" in text and re.search(_PROMPT, text):  # the other lines are Sage's replies
        text = "\n".join("".join(re.split(_PROMPT, line)[1:]) for line in text.split("\n"))
    text = re.sub(_IDLE, "", text)
    if group := re.search(_SYMMETRIC, text):  # `S("(1,2)")` is an element of `S`
        text = re.sub(rf"\b{group[1]}\.subgroup\b", "PermutationGroup", text.replace(group[0], ""))
        text = re.sub(rf"\b{group[1]}(?=\()", "Permutation", text)
    depth = 0

    def respelt(found: re.Match[str]) -> str:
        nonlocal depth
        text, depth = found[0], depth + _DEPTHS.get(found[0], 0)
        if text[0] in "'\"":  # a cycle of one point needs a comma, or it would be a number
            is_cycles = re.fullmatch(r"(?: *+\([\d ,]*+\))++ *+", text[1:-1])
            return re.sub(r"\( *+(\d++) *+\)", r"(\1,)", text[1:-1]) if is_cycles else '""'
        if text[0] == "#" or (text[0] == "g" and depth):
            return ""
        return ";\n" if text == "\n" and not depth else _RESPELT.get(text, text.replace("=", ":="))

    return read(re.sub(_SPELT, respelt, text), name)
