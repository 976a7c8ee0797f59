"""A start or target that is given as the name of a file."""

from __future__ import annotations

from shortlex._formats.positions import merged_goal, read_positions
from shortlex._model.encoding import decode_text
from shortlex._model.errors import InputError, quoted
from shortlex._model.limits import MAX_FILE_BYTES
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle


def board_in_file(puzzle: Puzzle, path: str, target: bool) -> tuple[Board, Board | None]:
    """The file's one board, and the goal that its `?` marks imply where it is a start.

    The file is a scramble or pattern file, or holds a board as it would be typed.
    """
    name, data = quoted(path, 200), _read(path)
    positions = read_positions(puzzle, path, data)
    if positions is None:
        try:
            return puzzle.read(decode_text(data), target=target), None
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if len(positions) != 1:
        hint = "; 'shortlex batch' solves them all" if positions else ""
        raise InputError(f"{name} holds {len(positions):,} positions, not one{hint}")
    (position,) = positions
    return position.pattern if target else position.board, position.target


def goal_in_file(puzzle: Puzzle, path: str) -> Puzzle | None:
    """The puzzle with the file as its solved board, if that gives distinct pieces one number."""
    return merged_goal(puzzle, path, _read(path))


def _read(path: str) -> bytes:
    with open(path, "rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        size = f"{MAX_FILE_BYTES >> 20} MB"
        raise InputError(f"{quoted(path, 200)} is over {size}, too large for one board")
    return data
