"""Boards as the rows of an array, with one column for each cell.

A cell holds its label. Where pieces twist or there are several sets it holds its colour instead, so
a row of the cube is 48 stickers, numbered 0 to 47 when solved. The model imports no NumPy, and
takes its functions from the array that it is given.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from typing import Any

from shortlex._model.errors import InputError
from shortlex._model.pieces import Board, Pieces


def as_rows(pieces: Pieces, colours: Any) -> Any:
    """An array of colours as users see it: in the smallest signed integers, or else as text."""
    np = colours.__array_namespace__()
    if hasattr(pieces, "letters"):  # sliding blocks, whose labels are those of their segments
        boards = colours.reshape(-1, pieces.cells).tolist()
        return np.array([list(pieces.letters(board)) for board in boards]).reshape(colours.shape)
    meanings = enumerate(pieces.meanings[: pieces.colours])
    labels: list[Any] = [meaning.label if pieces.plain else colour for colour, meaning in meanings]
    if not all(isinstance(label, int) and abs(label) < 2**63 for label in labels):
        return np.array(list(map(str, labels)))[colours]
    kind = np.min_scalar_type(-1 - max(len(labels), *map(abs, labels)))
    if labels[-1] - labels[0] == len(labels) - 1:  # as usual; and adding is quicker than a look-up
        return colours.astype(kind) + labels[0]
    return np.array(labels, kind)[colours]


def colours_of(pieces: Pieces, rows: Any) -> Any:
    """The colours of an array of whole boards, as bytes. None leaves it to the one parser."""
    np = rows.__array_namespace__()
    if rows.shape[1:] != (pieces.cells,) or pieces.colours > 256:
        return None
    labels = as_rows(pieces, np.arange(pieces.colours))
    if not ({rows.dtype.kind, labels.dtype.kind} <= set("iu") or rows.dtype.kind == "U"):
        return None
    labels = labels.astype(str) if rows.dtype.kind == "U" else labels
    order = np.argsort(labels)
    colours = order.astype(np.uint8)[np.searchsorted(labels[order][:-1], rows)]
    if (labels[colours] != rows).any() or (np.sort(colours) != sorted(pieces.solved)).any():
        return None
    for number, one in enumerate(() if pieces.plain else pieces.sets):
        slots = colours[:, pieces.offsets[number] :][:, : one.slots * one.twists]
        whole = np.full((pieces.colours, one.twists), -1, np.int16)  # a piece, by its first colour
        for colour, (own, label, twist) in enumerate(pieces.meanings[: pieces.colours]):
            if own == number:
                whole[colour] = pieces.encode([[]] * number + [[(label, twist)]])
        if (whole[slots[:, :: one.twists]].reshape(slots.shape) != slots).any():
            return None
    return np.ascontiguousarray(colours)


def each_board(read: Callable[[Any], Any], boards: Any, role: str) -> list[Any]:
    """What a function makes of each of a user's boards. An error names the row."""
    if isinstance(boards, str | bytes | dict | Set) or not isinstance(boards, Iterable):
        raise InputError(f"the {role}s must be a list or an array of boards")
    rows = []
    for number, board in enumerate(boards):
        try:
            rows.append(read(board))
        except InputError as error:
            raise InputError(f"{role}s[{number}]: {error}") from None
    return rows


def each_row(rows: Any, change: Callable[[Any], Board]) -> Any:
    """The same for an array of starts, as an array."""
    np, boards = rows.__array_namespace__(), each_board(change, rows.tolist(), "start")
    return np.array(boards) if boards else np.zeros(rows.shape, int)
