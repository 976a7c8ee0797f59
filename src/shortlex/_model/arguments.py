"""The arguments of `Puzzle` in Python, as the fields of a definition. Cells count from 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count, product
from operator import index
from typing import Any

from shortlex._model.boards import as_label
from shortlex._model.cases import Conditional, MoveCase, Need
from shortlex._model.cycle_text import from_sympy, is_sympy
from shortlex._model.errors import InputError, quoted
from shortlex._model.moves import Action, Move, Turn
from shortlex._model.perm import Perm, check_cells
from shortlex._model.pieces import Pieces, PieceSet
from shortlex._model.rules import CASE_KEYS, glued_group, named_pieces, needs_at


def fields(moves: Any, solved: Any, illegal: Any, glued: Any) -> dict[str, Any]:
    """The fields of the `Definition` that they give."""
    if not (solved is None or isinstance(solved, Iterable)):
        raise InputError("the solved board must be a list of labels")
    try:
        named = moves.items() if hasattr(moves, "items") else zip(_names(), moves, strict=False)
        rows = [(key, row if is_sympy(row) else list(row)) for key, row in named]
        if solved is None:
            lists = (list(row[0].get("do", ()) if _has_cases(row) else row) for _, row in rows)
            solved = range(1, max(map(len, lists), default=0) + 1)
        pieces = Pieces([PieceSet("", tuple(map(as_label, solved)))])
        return {
            "sets": pieces.sets,
            "moves": tuple(Move(key, _action(pieces, row)) for key, row in rows),
            "illegal": tuple(_needs(pieces, {} if illegal is None else illegal, wanted=False)),
            "glued": tuple(glued_group([named_pieces(pieces, 0, each)]) for each in glued),
        }
    except TypeError:
        raise InputError(
            "moves must be lists of cell numbers: a list or an array of them, or a dict by "
            "name; `illegal` is a dict by cell number, and `glued` a list of lists of labels"
        ) from None


def _names() -> Iterator[str]:
    """Names without digits, which the metric's powers could repeat."""
    for length in count(1):
        yield from map("".join, product("ABCDEFGHIJKLMNOPQRSTUVWXYZ", repeat=length))


def _has_cases(row: Any) -> bool:
    return isinstance(row, list) and bool(row) and isinstance(row[0], Mapping)


def _action(pieces: Pieces, row: Any) -> Action:
    if _has_cases(row):
        return Conditional.of(_case(pieces, case) for case in row)
    return Turn(_perm(pieces, row))


def _perm(pieces: Pieces, row: Any) -> Perm:
    return from_sympy(row, pieces.cells) if is_sympy(row) else tuple(map(index, row))


def _case(pieces: Pieces, case: Any) -> MoveCase:
    if not isinstance(case, Mapping) or case.keys() - CASE_KEYS != {"do"}:
        raise InputError("a case is a dict with the key 'do', and perhaps 'if' and 'unless'")
    needs = (n for key in CASE_KEYS for n in _needs(pieces, case.get(key, {}), CASE_KEYS[key]))
    return MoveCase.of(_perm(pieces, case["do"]), needs)


def _needs(pieces: Pieces, given: Any, wanted: bool) -> list[Need]:
    if not isinstance(given, Mapping):
        raise InputError(f"a condition is a dict from cells to labels, not {quoted(given)}")
    check_cells(list(map(index, given)), pieces.cells)
    return [n for cell in given for n in needs_at(pieces, 0, index(cell), given[cell], wanted)]
