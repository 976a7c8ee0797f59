"""Solve a twisty puzzle in stages, by bringing the board into ever smaller subgroups.

This is Thistlethwaite's method, with Kociemba's improvement of trying many ways through each stage.
They chose the cube's subgroups by hand. Here they are found from the moves, and for the cube the
choice comes out as Kociemba's:

    subgroup                            order                         index of the next
    G0 = <U, D, R, L, F, B>             43,252,003,274,489,856,000     2,217,093,120
    G1 = <U, D, R2, L2, F2, B2>                     19,508,428,800    19,508,428,800
    G2 = 1

A *stage* leads from one subgroup, the upper, into the next, the lower, by the upper one's moves. It
has to deal only with the cosets of the lower one, so two searches among 10**10 cases take the place
of one among 10**19. The Megaminx gets seven stages, and the 4x4x4 cube five. Read in this order:

    _group/power_subgroups   the candidates, which powers of the moves generate
    series                   how a series of them is chosen
    _group/cosets            the coordinates by which a stage tells the cosets apart
    patterns, stage          its tables of distances
    search, kernels          a beam search through all the stages
    method                   the whole, with the puzzle's symmetries and ever wider beams

Lengths in these modules are means over seeded boards, at 0.05 to 1 s of work for each.
"""

from __future__ import annotations

from itertools import chain

from shortlex._engines.quick.method import Method
from shortlex._model import perm as perms
from shortlex._model.modes import ModeReader
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle

_CELLS = range(8, 251)  # a board must fill 8 bytes, and have at most 256 with its parity cells
_MOST_ORDER, _MOST_POWERS = 32, 320  # limits, since a board has a child for each power
_MOST_CYCLIC = 62  # cyclic subgroups, since a subset has a bit for each and must fit an int64
_FEW_MOVES = 3  # with so few, one that moves every cell leaves no useful subgroup to pass through


def plan(puzzle: Puzzle, target: Board, mode_of: ModeReader) -> Method | None:
    """The method, if the moves form a group on few enough cells, with subgroups to go through."""
    table = puzzle.move_table
    if not table.has_one_mode or table.cells not in _CELLS or table.moves > _MOST_POWERS:
        return None
    supports = {frozenset(chain(*perms.cycles(perm))) for perm in table.perms}
    if len(supports) <= _FEW_MOVES and frozenset(chain(*supports)) in supports:
        return None
    if max(map(perms.order, table.perms)) > _MOST_ORDER:
        return None
    from shortlex._engines.quick.stages.method import Stages
    from shortlex._group.power_subgroups import Subgroups

    subgroups = Subgroups(table.perms)
    if len(subgroups.powers) > _MOST_POWERS or len(subgroups.generators) > _MOST_CYCLIC:
        return None
    return Stages(puzzle, subgroups, target)
