"""Counting boards up to rotation by holding one piece still, as a cuber does with a 2x2x2.

Take a cell that the rotations carry to as many places as there are rotations. After each move,
turn the puzzle so that what was in that cell is back in it. These *held moves* make a puzzle with
one board for each class of rotated boards, which any engine can count, provided that

- the held moves are the same whichever way up the puzzle is, so that distances agree; and
- that piece can be told from the others, so that no class has two such boards.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shortlex._model.errors import InputError
from shortlex._model.moves import Move, Turn
from shortlex._model.perm import Perm, apply, identity, inverse
from shortlex._model.puzzle import Definition, Puzzle
from shortlex._runtime.run import Run


def held_still(puzzle: Puzzle, run: Run) -> Puzzle | None:
    """The puzzle with one board for each class, at that class's distance, if there is one."""
    rotations, solved = puzzle.rotations, puzzle.pieces.solved
    if len(rotations) == 1:
        return puzzle
    if not puzzle.move_table.has_one_mode:
        raise InputError("--any-rotation cannot count a puzzle whose moves depend on the board")
    from shortlex._group.reach import Reach

    moves = list(puzzle.move_table.perms)
    tried: set[int] = set()
    for cell in sorted(range(puzzle.cells), key=lambda at: sum(move[at] != at for move in moves)):
        if cell in tried:
            continue
        run.check()
        bringing = {rotation[cell]: rotation for rotation in rotations}
        tried |= bringing.keys()
        held = _held_moves(moves, cell, bringing) if len(bringing) == len(rotations) else None
        if not held or not _is_alike_every_way_up(moves, cell, bringing):
            continue
        reduced = _with_moves(puzzle, held)
        if sum(solved[at] == solved[cell] for at in bringing) == 1:
            return reduced
        boards = Reach(reduced).boards()
        whole = boards and Reach(_with_moves(puzzle, [*held, *rotations[1:]])).boards()
        if boards and whole == boards * len(rotations):
            return reduced
    return None


def _held_moves(moves: Iterable[Perm], cell: int, bringing: dict[int, Perm]) -> list[Perm] | None:
    """Each move and then the rotation that brings the cell's piece back; None if none does."""
    held: dict[Perm, None] = {}
    for move in moves:
        if (rotation := bringing.get(move.index(cell))) is None:
            return None
        held[apply(move, rotation)] = None
    return [perm for perm in held if perm != identity(len(perm))]


def _is_alike_every_way_up(moves: Sequence[Perm], cell: int, bringing: dict[int, Perm]) -> bool:
    upright = set(_held_moves(moves, cell, bringing) or ())
    for rotation in bringing.values():
        back = inverse(rotation)
        turned = [apply(apply(rotation, move), back) for move in moves]
        if set(_held_moves(turned, cell, bringing) or ()) != upright:
            return False
    return True


def _with_moves(puzzle: Puzzle, perms: Sequence[Perm]) -> Puzzle:
    moves = tuple(Move(f"m{number}", Turn(perm)) for number, perm in enumerate(perms, 1))
    name = f"{puzzle.name} up to rotation"
    return Puzzle.of(Definition(name, puzzle.pieces.sets, moves))
