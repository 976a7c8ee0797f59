"""A puzzle as a definition for twsearch, with a note for each way in which that changes it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from shortlex._formats.moves import UNNUMBERED, Sets, from_turn
from shortlex._formats.tws.text import UNNAMED_SET, can_name_a_set, is_rotation, rotations_in
from shortlex._model.cases import Need
from shortlex._model.errors import InputError, listed, quoted
from shortlex._model.limits import MAX_MOVES
from shortlex._model.metric import moves_in_play
from shortlex._model.moves import Move, power_name
from shortlex._model.pieces import Pieces, PieceSet, label_order
from shortlex._model.puzzle import Definition

# What twsearch can hold.
_MAX_NUMBER = 255
_MAX_TWISTS = 127
_MAX_ORDER = 999_999
_MAX_SEARCHED = 63
_MAX_ILLEGAL = 64
_WORD = re.compile(r"(?!#)[!-+\--~]+")  # printable ASCII, without commas


def write(definition: Definition) -> tuple[str, list[str]]:
    """The file's text, and the ways in which it means something else."""
    _check(definition)
    notes = list(_move_notes(definition))
    if definition.goals:
        notes.append("twsearch has one goal, the solved board: `goals` are left out")
    sets = [one._replace(name=one.name or UNNAMED_SET) for one in definition.sets]
    sizes = {one.name: one for one in sets}
    lines = [f"Name {re.sub(r'[^A-Za-z0-9_.:+-]+', '_', definition.name) or 'Unnamed'}", ""]
    lines += [f"Set {one.name} {one.slots} {one.twists}" for one in sets]
    lines += _goal(sets, definition, notes)
    blocks = [*definition.moves, *rotations_in(definition.extras)]
    for move in blocks:
        lines += _block(move, sizes)
    lost = []
    for move in definition.extras:
        if not is_rotation(move.name):
            power = _as_power(move, blocks) if _WORD.fullmatch(move.name) else None
            lines += [f"MoveAlias {move.name} {power}"] if power else []
            lost += [] if power else [move.name]
    lines += _illegal(Pieces(sets), definition.illegal)
    if lost:
        notes.append(f"left out, as twsearch would play them: {listed(lost)}")
    return "\n".join(lines) + "\n", notes


def _check(definition: Definition) -> None:
    if definition.blank is not None:
        raise InputError("a .tws file cannot hold sliding tiles, whose moves depend on the blank")
    if definition._replace(illegal=()).has_conditions:
        raise InputError("twsearch has no glued pieces and no moves with cases: write TOML")
    for one in definition.sets:
        name = one.name or UNNAMED_SET
        if not _WORD.fullmatch(name) or not can_name_a_set(name):
            raise InputError(f"a .tws file cannot name a set {quoted(name)}")
        if len(one.labels) > _MAX_NUMBER or one.twists > _MAX_TWISTS:
            raise InputError(
                f"a set in a .tws file has at most {_MAX_NUMBER} pieces and {_MAX_TWISTS} twists"
            )
        if set(one.moduli) - {1, one.twists}:
            raise InputError(
                f"a .tws file cannot count only part of a twist, as set {quoted(name)} does"
            )
    for name, action in definition.moves:
        if not _WORD.fullmatch(name):
            raise InputError(f"a .tws file cannot name a move {quoted(name)}")
        if (action.order() or 0) > _MAX_ORDER:
            raise InputError(f"twsearch cannot take move {quoted(name)}: its order is too high")
    if all(is_rotation(move.name) for move in definition.moves):
        raise InputError("twsearch would take every move for a rotation, by its name: rename them")


def _move_notes(definition: Definition) -> Iterator[str]:
    moves = definition.moves
    played = {move.action for move in moves_in_play(moves, (), definition.metric, None)}
    one_way = [name for name, action in moves if action.power(-1) not in played]
    if one_way:
        yield (
            f"twsearch has no forward-only moves: it will also undo {listed(one_way)} in one "
            "move, so its answers may be shorter"
        )
    elif any(
        action.power(exponent) not in played
        for _, action in moves
        for exponent in range(2, action.order() or 0)
    ):
        yield "a .tws file holds no metric: give twsearch -q, and shortlex --metric quarter"
    if rotations := [name for name, _ in moves if is_rotation(name)]:
        yield f"twsearch will not play {listed(rotations)}: such a name marks a rotation"
    if len(moves) - len(rotations) > _MAX_SEARCHED:
        yield f"twsearch searches with at most {_MAX_SEARCHED} moves: pick some with its --moves"


def _goal(sets: Sequence[PieceSet], definition: Definition, notes: list[str]) -> list[str]:
    """The goal, in the style that keeps the labels, so that scramble files still match it."""
    first = 0 if definition.from_zero or any(0 in one.labels for one in sets) else 1
    lines = ["", "Solved" if first else "StartState"]
    for one in sets:
        labels = sorted(set(one.labels) - {UNNUMBERED}, key=label_order)
        numbers = {label: str(label) for label in labels}
        most = len(labels) if definition.illegal else _MAX_NUMBER  # `Illegal` allows no gap
        if not all(label in range(first, first + most) for label in labels):
            numbers = {label: str(number) for number, label in enumerate(labels, first)}
            notes.append(f"the labels {listed(labels)} become numbers from {first}, in that order")
        lines += [one.name, _row(numbers.get(label, "?") for label in one.labels)]
        if one.twists > 1:
            moduli = one.moduli or (one.twists,) * one.slots
            lines.append(
                _row("?" if m == 1 else t for (_, t), m in zip(one.solved, moduli, strict=True))
            )
    return [*lines, "End"]


def _illegal(pieces: Pieces, needs: Sequence[Need]) -> list[str]:
    lines = []
    for need in needs:
        number, slot = pieces.slot_of(need.cell)
        name, labels, *_ = pieces.sets[number]
        ranked = list(map(str, sorted(set(labels) - {UNNUMBERED}, key=label_order)))[:_MAX_ILLEGAL]
        if not set(need.labels) <= set(ranked):
            raise InputError(f"twsearch can call only a set's first {_MAX_ILLEGAL} labels illegal")
        lines.append(f"Illegal {name} {slot + 1} {_row(ranked.index(x) + 1 for x in need.labels)}")
    return list(dict.fromkeys(lines))


def _block(move: Move, sizes: Sets) -> list[str]:
    lines = ["", f"Move {move.name}"]
    for name, (sources, added) in from_turn(sizes, move.perm).items():
        lines += [name, _row(source + 1 for source in sources)]
        if any(added):
            lines.append(_row(turn for _, turn in sorted(zip(sources, added, strict=True))))
    return [*lines, "End"]


def _as_power(alias: Move, moves: Sequence[Move]) -> str | None:
    """The name of a power of one of the moves that does the same, which an alias can point to."""
    wanted = alias.action.order() or 1
    for name, action in moves:
        order = action.order() or 1
        if wanted > 1 and order % wanted == 0 and order <= MAX_MOVES:
            for exponent in range(order // wanted, order, order // wanted):
                if action.power(exponent) == alias.action:
                    return power_name(name, exponent, order)
    return None


def _row(values: Iterable[object]) -> str:
    return " ".join(map(str, values))
