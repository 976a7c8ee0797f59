"""The built-in puzzles, each generated from its geometry.

A new one is a function that returns a `Definition`, and a line in `ENTRIES`. A family's module is
imported when it is first asked for.
"""

from __future__ import annotations

import re
from importlib import import_module
from math import prod
from typing import NamedTuple

from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.limits import MAX_CELLS, MAX_MOVES
from shortlex._model.puzzle import Definition


class Entry(NamedTuple):
    """A puzzle, or a family of them. Its function has its name, and takes its sizes."""

    module: str
    summary: str
    sizes: str = ""  # how they are typed after the colon
    example: str = ""
    least: int = 2  # of each size
    most: int = MAX_CELLS  # of their product


ENTRIES = {
    "magic": Entry("magic", "Magic Squares: two rows of W tiles", "W", "4", most=MAX_CELLS // 2),
    "pancake": Entry("stacks", "a stack; a move reverses its top", "N", "8", most=MAX_MOVES),
    "burnt-pancake": Entry("stacks", "a move also turns them over", "N", "7", 1, MAX_MOVES),
    "lrx": Entry("rings", "a ring that shifts; X swaps two cells", "N", "8"),
    "topspin": Entry("rings", "a ring that shifts; X reverses four cells", "N", "20", least=4),
    "slide": Entry("slide", "sliding tiles, in R rows and C columns", "RxC", "4x4", least=1),
    "cube2": Entry("cubes", "the 2x2x2 cube"),
    "cube3": Entry("cubes", "the 3x3x3 cube"),
    "pyraminx": Entry("pyraminx", "the Pyraminx, without its tips"),
    "skewb": Entry("cubes", "the Skewb"),
}


def is_name(text: str) -> bool:
    """Whether the text asks for a catalogue puzzle, even with a wrong size, and not for a file."""
    return text.strip().lower().partition(":")[0] in ENTRIES


def define(name: str) -> Definition:
    """The definition that a catalogue name stands for."""
    typed = name.strip().lower()
    family, colon, size = ("magic:4" if typed == "magic" else typed).partition(":")
    if family not in ENTRIES:
        raise InputError(f"unknown puzzle {quoted(name)}{_hint(typed)}")
    entry = ENTRIES[family]
    if colon and not entry.sizes:
        raise InputError(f"{family} takes no size")
    sizes = _sizes(family, size) if entry.sizes else []
    build = getattr(import_module(f"{__name__}.{entry.module}"), family.replace("-", "_"))
    definition: Definition = build(*sizes)
    return definition


def _sizes(family: str, text: str) -> list[int]:
    entry = ENTRIES[family]
    parts = re.split("[x\u00d7]", text)
    if len(parts) != len(entry.sizes.split("x")) or not all(map(str.isdecimal, parts)):
        wrong = f", not {quoted(text)}" if text else ""
        raise InputError(f"{family} needs a size, as in {family}:{entry.example}{wrong}")
    sizes = [int(part.lstrip("0")[:12] or 0) for part in parts]
    form, product = f"{family}:{entry.sizes}", entry.sizes.replace("x", " times ")
    if min(sizes) < entry.least:
        raise InputError(f"the smallest size of {form} is {entry.least}")
    if prod(sizes) > entry.most:
        raise InputError(f"{form} is too large: the limit of {product} is {entry.most:,}")
    return sizes


def _hint(typed: str) -> str:
    """The closest name, with the size that was typed."""
    size = re.search(r"\d+(x\d+)?$", typed)
    names = [
        f"{family}:{size[0] if size else entry.example}" if entry.sizes else family
        for family, entry in ENTRIES.items()
    ]
    return suggestion(typed, ["magic", *names]) or "; 'shortlex info --list' shows the names"
