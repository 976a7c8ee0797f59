"""What 3-cycles cannot mend, as a small puzzle of its own: the quotient by their subgroup.

3-cycles leave two things as they are: the cells of the orbits that have none, and the signature,
which lists each orbit's parity and twist sum. So the small puzzle has those cells, and a ring of
cells for each entry of the signature, which every move turns by what it adds to that entry. Entries
that follow from others get no ring. The 2,166 cells of the 19x19x19 cube so come down to its 6
middle centres, and about ten rings of two cells.
"""

from __future__ import annotations

import numpy as np

from shortlex._engines.quick.cycles.letters import restricted
from shortlex._engines.quick.method import Problem, Solve
from shortlex._group.invariants import Invariants, occupants
from shortlex._group.random_chain import Array
from shortlex._model.moves import Word
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.run import Run


def opening(
    goes: Array, invariants: Invariants, problem: Problem, solve: Solve, work: float, run: Run
) -> Word | None:
    """Moves after which 3-cycles in the invariants' orbits do the rest; None if there are none."""
    start, target = np.array(problem.start), np.array(problem.target)
    is_left = (goes != np.arange(len(start))).any(0)
    if (start != target)[~is_left].any():
        return None
    for orbit in invariants.orbits:
        is_left[np.array(orbit.positions)] = False
        have, want = (sorted(one.kind for one in occupants(orbit, b)) for b in problem[:2])
        if have != want:
            return None
    lattice = invariants.visible(problem.target)
    needed = invariants.difference(problem.start, problem.target)
    if lattice.first_fault(needed) is not None:
        return None
    table = restricted(goes, np.flatnonzero(is_left))
    before, after = start[is_left].tolist(), target[is_left].tolist()
    signatures = np.array(invariants.signatures[: len(goes)])
    for column in sorted(lattice.rows):
        modulus, added = lattice.moduli[column], signatures[:, [column]]
        ring, colour = np.arange(modulus), len(start) + len(after)
        table = np.hstack([table, len(after) + (ring + added) % modulus])
        before += (colour + (ring + needed[column]) % modulus).tolist()
        after += (colour + ring).tolist()
    if before == after or sorted(before) != sorted(after):
        return () if before == after else None
    actions: dict[Word, int] = {}  # moves that do the same are one
    for move in np.flatnonzero((table != np.arange(len(after))).any(1)).tolist():
        actions.setdefault(tuple(np.argsort(table[move]).tolist()), move)
    puzzle = Puzzle({f"m{move}": perm for perm, move in actions.items()}, after)
    small = Problem(puzzle.read(before), puzzle.read(after))
    word, moves = solve(puzzle, small, work, run), list(actions.values())
    return None if word is None else tuple(moves[move] for move in word)
