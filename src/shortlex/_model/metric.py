"""Which moves are in play: those picked from the puzzle's own, and what the metric adds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from shortlex._model.errors import InputError, as_text, quoted, suggestion
from shortlex._model.limits import MAX_MOVES, MAX_REPEATS, check_limit
from shortlex._model.moves import Move
from shortlex._model.words import Power, Vocabulary

METRICS = ("listed", "quarter", "half")
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


def moves_in_play(
    listed: Sequence[Move], extras: Sequence[Move], metric: str, picked: Sequence[str] | None
) -> tuple[Move, ...]:
    """The moves that a word may use, in the order that breaks ties."""
    if metric not in METRICS:
        known = (*METRICS, "slice")  # a cube turns the last into moves of the half metric
        hint = suggestion(as_text(metric), known) or f"; the metrics are {', '.join(known)}"
        raise InputError(f"unknown metric {quoted(metric)}{hint}")
    picks = [(move, 1) for move in listed] if picked is None else _picks([*listed, *extras], picked)
    chosen = [base.raised(exponent) for base, exponent in picks]
    taken = {move.action for move in chosen}
    moves = []
    for (base, exponent), move in zip(picks, chosen, strict=True):
        moves.append(move)
        for times in _exponents(move, metric):
            derived = base.raised(exponent * times)
            if derived.action not in taken and not derived.action.is_idle():
                taken.add(derived.action)
                moves.append(derived)
        check_limit(len(moves), MAX_MOVES, f"moves in the {metric} metric")
    _check_names([*listed, *extras, *moves], metric)
    return tuple(moves)


def split_picks(picked: str | Sequence[str], known: Sequence[Move]) -> list[str]:
    """The names in `U,R2`, `U R2`, `<U, R2>` or a list. An algorithm's name is one bracket."""
    names = {move.name for move in known}
    if isinstance(picked, str):
        if {"<", ">"}.isdisjoint("".join(names)):
            picked = picked.strip(" <>")
        picked = [
            name
            for part in _split(picked, r"\s", names)
            for name in ([part] if part in names else _split(part, ",\uff0c", names))
        ]
    if not isinstance(picked, Iterable):
        raise InputError(f"{quoted(picked)} names no moves: give text or a list of names")
    return [_enclosed(name) if is_algorithm(name, names) else name for name in map(as_text, picked)]


def is_algorithm(name: str, known: Collection[str]) -> bool:
    """Whether a picked move is a word in brackets. Where names hold brackets, none is."""
    return _BRACKETS.get(name[:1]) == 1 and _BRACKETS.keys().isdisjoint("".join(known))


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    return list(accumulate(_BRACKETS.get(character, 0) for character in text))


def _split(text: str, separators: str, known: Collection[str]) -> list[str]:
    """The parts between those of the separators that stand outside algorithms."""
    depths = _depths(text) if is_algorithm("(", known) else [0] * len(text)
    cuts = [at.start() for at in re.finditer(f"[{separators}]", text) if depths[at.start()] < 1]
    parts = (text[before + 1 : after] for before, after in pairwise([-1, *cuts, len(text)]))
    return list(filter(None, parts))


def _enclosed(algorithm: str) -> str:
    """As one group, so that a repeat or a prime after it applies to all of it."""
    text = " ".join(algorithm.split())
    return f"({text})" if 0 in _depths(text)[:-1] else text


def _picks(known: Sequence[Move], names: Sequence[str]) -> list[Power]:
    if not names:
        raise InputError("no moves are picked: name at least one")
    vocabulary = Vocabulary(known)
    places = {move.name: place for place, move in enumerate(known)}
    picks = {}
    for name in names:
        base, exponent = (known[places[name]], 1) if name in places else vocabulary.single(name)
        order = base.action.order()
        if exponent != 1 and base.action.power(exponent).is_idle():
            raise InputError(f"move {quoted(name)} changes nothing")
        if order is not None and order > 1:
            exponent %= order
        picks[places[base.name], exponent < 0, abs(exponent)] = base, exponent
    return [picks[key] for key in sorted(picks)]


def _exponents(move: Move, metric: str) -> Iterator[int]:
    """The powers that the metric adds, rising; a slide's negative ones stand for the highest."""
    if metric == "quarter":
        yield -1
    elif metric == "half":
        order = move.action.order()
        if order is None:
            reach, what = 1, f"repeats of {quoted(move.name)} in the half metric"
            while not move.action.power(reach + 1).is_idle():
                reach += 1
                check_limit(reach, MAX_REPEATS, what)
            yield from range(2, reach + 1)
            yield from range(-reach, 0)
        else:
            check_limit(order - 1, MAX_MOVES, f"powers of move {quoted(move.name)}")
            yield from range(2, order)


def _check_names(moves: Sequence[Move], metric: str) -> None:
    actions = {move.name: move.action for move in moves}
    for name, action in moves:
        if actions[name] != action:
            raise InputError(
                f"two different moves are named {quoted(name)}: the puzzle defines one, and the "
                f"other is a power in play in the {metric} metric; rename the first"
            )
